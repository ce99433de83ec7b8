//! Checking claims: every source of them against a plain comparison.

use std::collections::BTreeMap;
use std::fmt::Write;

use bitfall::verify::{Report, Score, Strays, Verdict, Verify, VerifyError};
use bitfall::{Blocks, Board, Format, Friends, Input, Job, Output, Pitfall, Puzzle};

use crate::common::{self, Draw};
use crate::{convert, file, jobs, stream, trickle};

/// Three boards whose answers are 4, 0 and 6.
const BOARDS: &str = r#"{"id":7,"board":["AA","AA"]}
{"id":"b","board":["AB","CD"]}
{"id":"9","board":["AAA","AAA"]}
"#;

fn check(boards: &str, claims: &str) -> Result<Report, VerifyError> {
    let report = Job::new().verify(stream(boards), Verify::new().answers(stream(claims)));
    let trickled = Job::new().verify(stream(boards), Verify::new().answers(trickle(claims.as_bytes(), 3)));
    assert_eq!(format!("{report:?}"), format!("{trickled:?}"));
    report
}

/// A record for each board, with its index for an id.
fn records<P: Puzzle>(boards: &[Board<P>], claims: &[u16]) -> String {
    let mut records = String::new();
    for (id, (board, claim)) in boards.iter().zip(claims).enumerate() {
        let rows = format!("{board:?}").replace(' ', "");
        writeln!(records, r#"{{"id":{id},"board":{rows},"answer":{claim}}}"#).unwrap();
    }
    records
}

fn agrees_with_a_plain_comparison<P: Draw>() {
    let boards = common::boards::<P>(4, 1500, 12);
    let outcomes: Vec<_> = boards.iter().map(Board::solve_by_reference).collect();
    let claims: Vec<u16> =
        outcomes.iter().zip(0..).map(|(outcome, index)| outcome.answer + u16::from(index % 7 == 3)).collect();
    let (mut by_size, mut by_rounds) =
        (BTreeMap::<u8, BTreeMap<u8, Score>>::new(), BTreeMap::<u16, Score>::new());
    let mut wrong = Vec::new();
    for (index, ((board, outcome), &claim)) in boards.iter().zip(&outcomes).zip(&claims).enumerate() {
        let score = Score { checked: 1, right: (claim == outcome.answer).into() };
        *by_size.entry(board.height() as u8).or_default().entry(board.width() as u8).or_default() += score;
        *by_rounds.entry(outcome.rounds).or_default() += score;
        wrong.extend((score.right == 0).then(|| {
            format!(r#"{{"index":{index},"id":{index},"expected":{},"claimed":{claim}"#, outcome.answer)
        }));
    }

    let own = records(&boards, &claims);
    let in_order = claims.iter().map(u16::to_string).collect::<Vec<_>>().join("\n");
    let reversed = own.lines().rev().collect::<Vec<_>>().join("\n");
    let mut formats = vec![Format::Jsonl, Format::Packed, Format::Csv];
    formats.extend(cfg!(feature = "parquet").then_some(Format::Parquet));
    for format in formats {
        let [bytes, shuffled] =
            [&own, &reversed].map(|records| convert(&Job::new(), stream(records), format).unwrap());
        for job in jobs() {
            for verify in [
                Verify::new(),
                Verify::new().by_reference(true),
                Verify::new().answers(stream(&in_order)),
                Verify::new().answers(stream(&shuffled)),
                Verify::new().answers(stream(&bytes)).in_order(true),
            ] {
                let mut all = Vec::new();
                let report = job
                    .verify(stream(&bytes), verify.mismatches_to(Output::writer("all", &mut all)))
                    .unwrap();
                assert_eq!(
                    (report.checked, report.wrong, report.verdict()),
                    (1500, wrong.len() as u64, Verdict::Wrong)
                );
                assert_eq!((&report.by_size, &report.by_rounds), (&by_size, &by_rounds), "{format}");
                let all: Vec<&str> = str::from_utf8(&all).unwrap().lines().collect();
                assert!(
                    all.iter().map(|line| line.split_once(r#","line""#).unwrap().0).eq(&wrong),
                    "{format}"
                );
                let listed: Vec<_> =
                    report.mismatches.iter().map(|it| serde_json::to_string(it).unwrap()).collect();
                assert_eq!(listed, all[..Report::MAX_MISMATCHES]);
            }
        }
    }
}

#[test]
fn every_source_of_claims_agrees_with_a_plain_comparison() {
    agrees_with_a_plain_comparison::<Friends>();
    agrees_with_a_plain_comparison::<Blocks>();
}

#[test]
fn claims_read_the_same_in_every_layout() {
    for claims in [
        "4\n0\n6\n",
        "\u{feff}4.0\r\n \"0\" \r\n6\r\n\r\n\r\n",
        "4\r0\r6",
        "# my answers\n4\n0\n6",
        "answer\n4\n0\n6\n",
        "[4, \"0\", 6.0]",
        "[\n  4,\n  0,\n  6\n]\n",
        "```json\n[4 0 6]\n```\n",
        "{\"answer\":4}\n\n// next\n{\"answer\":0}\n{\"Answer\":\"6\",\"note\":NaN}",
        "```csv\nanswer,note\n4,a\n0,b\n6,c\n```\n",
        r#"[{"id":9.0,"answer":6},{"id":"7","answer":4},{"answer":0,"id":"\u0062"}]"#,
        "{\n \"id\": 9,\n \"answer\": 6\n}\n{\n \"id\": 7,\n \"answer\": 4\n}\n{\"id\":\"b\",\"answer\":0}",
        "Run 3;;\nID;note;Answer\n9;\"a;\nb\";6\n;;\nb;;0\n7;x;4\n",
        "\"Case\nno\",id,answer,\"Time\nin ms\"\n1,9,6,1\n2,b,0,1\n3,7,4,1\n",
        "answer,1) note\n4,a\n0,b\n6,c\n",
        " answer\n--------\n 4\n 0\n 6\n",
        "| answer | by |\n|--|--|\n| 4 | a |\n| answer | by |\n|--|--|\n| 0 | b |\n| 6 | b |\n",
        "answer\tid\n6\t9\n0\tb\n4\t7",
        "| id | answer |\n|---|---|\n| b | 0 |\n| 7 | **4** |\n| 9 | 6 |\n",
    ] {
        let report = check(BOARDS, claims).unwrap_or_else(|error| panic!("{claims}: {error}"));
        assert_eq!((report.verdict(), report.right), (Verdict::Right, 3), "{claims}");
    }
}

#[test]
fn free_text_is_not_taken_for_a_table_or_a_list() {
    for claims in [
        "The answer is 4\nThe answer is 0\nanswer, 6\n",
        "answer,4\nanswer,0\nanswer,6\n",
        "Well, guess, it is 4\n0\n6\n",
        "[case 1] 4\n[case 2] 0\n[case 3] 6\n",
        "[12:00, run 1] So 4.\n[12:01, run 1] 0\n[12:02, run 1] 6\n",
        // These are tables and lists all the same.
        "Run 3\nanswer,try 2\nSo 4,a\n0,b\n6,c\n",
        "Run 3\nid, answer\n9, So 6\nb, 0\n7, 4\n",
        "answer, note\nSo 4, 1\n0, 1\n6, 1\n",
        "[\"[a] 4\", \"0\", \"6\"]\n",
        "[4, 0, 6]\n",
    ] {
        let verify = Verify::new().answers(stream(claims)).last_number(true);
        let report =
            Job::new().verify(stream(BOARDS), verify).unwrap_or_else(|error| panic!("{claims}: {error}"));
        assert_eq!((report.verdict(), report.right), (Verdict::Right, 3), "{claims}");
    }
}

#[test]
fn nothing_passes_by_accident() {
    let places = |strays: &Strays| strays.first.iter().map(|stray| stray.line).collect::<Vec<_>>();
    let none = Vec::new;
    // The claims; how many are right, missing and no number; the surplus, unknown and duplicate ones.
    for (claims, counts, strays) in [
        ("4\n0\n", [2, 1, 0], [none(), none(), none()]),
        ("4\n\n6\n", [2, 1, 0], [none(), none(), none()]),
        ("answer\n4\n\n6\n", [2, 1, 0], [none(), none(), none()]),
        ("{}\n{\"answer\":0}\n{\"answer\":6}", [2, 1, 0], [none(), none(), none()]),
        ("[{}, {\"answer\":0}, {\"answer\":6}]", [2, 1, 0], [none(), none(), none()]),
        ("answer\n4\n--\n0\n6\n", [1, 0, 1], [vec![5], none(), none()]),
        ("answer\n::\n0\n6\n", [2, 0, 1], [none(), none(), none()]),
        ("answer,note\n4,\nanswer,\n---,---\n", [1, 0, 2], [none(), none(), none()]),
        ("| answer |\n|---|\n| 4 |\n| --- |\n| 6 |\n", [2, 0, 1], [none(), none(), none()]),
        ("[4, null, six]", [1, 1, 1], [none(), none(), none()]),
        ("4\n0\n6\n\n6\n", [3, 0, 0], [vec![5], none(), none()]),
        ("id,answer\n7,4\nb,0\n9,6\n07,4\n,1\n", [3, 0, 0], [none(), vec![5, 6], none()]),
        ("id,answer\n7,4\nb,0\n9,6\n7,4\n", [3, 0, 0], [none(), none(), vec![5]]),
        ("id,answer\n7,4\nB,0\n9,x\n", [1, 1, 1], [none(), vec![3], none()]),
    ] {
        let report = check(BOARDS, claims).unwrap();
        assert_eq!(
            (report.verdict(), [report.right, report.missing, report.non_numeric]),
            (Verdict::Wrong, counts),
            "{claims}"
        );
        assert_eq!(
            [&report.surplus_claims, &report.unknown_ids, &report.duplicate_ids].map(places),
            strays,
            "{claims}"
        );
    }
    let twice = check(&BOARDS.repeat(2), "id,answer\n7,4\nb,0\n9,6\n").unwrap();
    assert_eq!((twice.verdict(), twice.right, twice.shared_ids.count), (Verdict::Incomplete, 6, 3));

    for (boards, claims, message) in [
        (BOARDS, "", "holds no claims"),
        (BOARDS, "\n\n", "holds no claims"),
        (BOARDS, "[]", "holds no claims"),
        (BOARDS, "id,score\n7,4\n", "holds no claims in a field `answer`"),
        ("", "4\n", "holds no boards"),
        ("2 2\nAA\nAA\n", "id,answer\n0,4\n", "have none"),
        (BOARDS, "[4, 0, 6", "stream:1: the JSON array has no closing"),
        (BOARDS, r#"[{"answer":4},{"answer":0},{"answer":6}"#, "no closing"),
        (BOARDS, "[4, 0, 6]\n[1]", "stream:2: more follows"),
        (BOARDS, "{\"answer\":4}\n{\"answer\":", "stream:2: not a JSON record"),
        (BOARDS, "answer\n4\nanswer\n0\n6\n", "stream:3: this could be the header again or a claim"),
        (BOARDS, "id,answer\n7,4,1\n", "stream:2: the row has a value in column 3"),
    ] {
        let error = check(boards, claims).unwrap_err().to_string();
        assert!(error.contains(message), "{claims}: {error}");
    }
}

#[test]
fn ids_join_their_own_copies_in_every_format() {
    for ids in ["1.1 1.10 1.20", r#""1.0" "1.10" "-2.0" "07" "07.0" "v1" "v1.0""#] {
        let record = |id| format!("{{\"id\":{id},\"board\":[[0]],\"answer\":0}}\n");
        let boards = ids.split(' ').map(record).collect::<Vec<_>>().concat();
        for format in [Format::Csv, Format::Packed]
            .into_iter()
            .chain(cfg!(feature = "parquet").then_some(Format::Parquet))
        {
            let copy = convert(&Job::new(), stream(&boards), format).unwrap();
            let report = Job::new().verify(stream(&boards), Verify::new().answers(stream(&copy))).unwrap();
            assert_eq!(report.verdict(), Verdict::Right, "{ids} {format}");
        }
    }
}

#[test]
fn small_ids_join_as_any_others_do() {
    let spellings: [fn(u64) -> String; 3] =
        [|id| id.to_string(), |id| id.pow(3).to_string(), |id| format!("\"b{id}\"")];
    for spell in spellings {
        let record = |id, rest: &str| format!("{{\"id\":{},{rest}}}\n", spell(id));
        let boards = [0, 1, 2, 3, 5, 9].map(|id| record(id, r#""board":["AA","AA"]"#)).concat();
        let claims = [(5, 4), (0, 4), (4, 4), (2, 4), (0, 1), (3, 1), (5, 1)];
        let claims = claims.map(|(id, answer)| record(id, &format!("\"answer\":{answer}")));
        let report = check(&boards, &claims.concat()).unwrap();
        let lines = |strays: &Strays| strays.first.iter().map(|stray| stray.line).collect::<Vec<_>>();
        assert_eq!((report.right, report.wrong, report.missing), (3, 3, 2));
        assert_eq!((lines(&report.unknown_ids), lines(&report.duplicate_ids)), (vec![3], vec![5, 7]));
    }
}

#[test]
fn a_rival_field_must_be_settled_wherever_it_stands() {
    let late =
        "{\"board\":[\"AA\",\"AA\"],\"answer\":4}\n{\"board\":[\"AB\"],\"answer\":0,\"modelOutput\":\"0\"}\n";
    let empty = "board,answer,modelOutput\nAA/AA,4,\nAB/CD,0,\n\"AB/CC\",0,\n";
    let mut inputs = vec![late.into(), empty.into()];
    if cfg!(feature = "parquet") {
        inputs.push(convert(&Job::new(), stream(late), Format::Parquet).unwrap());
    }
    for bytes in &inputs {
        for from_another in [false, true] {
            let run = |verify: Verify<'_>| {
                let verify = if from_another { verify.answers(stream(bytes)) } else { verify };
                Job::new().verify(stream(bytes), verify)
            };
            assert!(
                matches!(run(Verify::new()), Err(VerifyError::Ambiguous { field, .. }) if field == "modelOutput")
            );
            assert_eq!(run(Verify::new().answer_field("answer")).unwrap().verdict(), Verdict::Right);
            match run(Verify::new().answer_field("MODELOUTPUT")) {
                Ok(report) => assert_eq!((report.right, report.missing), (1, 1)),
                Err(error) => {
                    assert!(matches!(error, VerifyError::NoClaims { .. }) && *bytes == empty.as_bytes());
                }
            }
        }
    }
}

#[test]
fn the_field_with_the_claims_may_not_be_repeated() {
    let json = "{\"board\":[\"AA\",\"AA\"],\"output\":3,\"Output\":4}\n".repeat(50);
    let mut inputs =
        vec![json.clone().into_bytes(), convert(&Job::new(), stream(&json), Format::Csv).unwrap()];
    inputs.push("board,output,output\nAA/AA,3,4\n".into());
    if cfg!(feature = "parquet") {
        inputs.push(convert(&Job::new(), stream(&json), Format::Parquet).unwrap());
    }
    for bytes in &inputs {
        for verify in [Verify::new(), Verify::new().answers(stream(bytes))] {
            let result = Job::new().verify(stream(bytes), verify.answer_field("output"));
            assert!(matches!(result, Err(VerifyError::Repeated { .. })), "{result:?}");
        }
    }
    // A record with `NaN` is read twice.
    let verify = Verify::new().answers(stream("{\"output\":4,\"loss\":NaN}\n")).answer_field("output");
    assert_eq!(Job::new().verify(stream("AA/AA\n"), verify).unwrap().right, 1);
}

#[test]
fn an_invalid_board_keeps_its_index_and_its_claim() {
    let boards = BOARDS.replace("\"CD\"", "\"C\"");
    for claims in ["4\ninvalid\n5\n", "id,answer\n9,5\nb,0\n7,4\n"] {
        let report = check(&boards, claims).unwrap();
        assert_eq!(
            (report.verdict(), report.right, report.wrong, report.invalid),
            (Verdict::Incomplete, 1, 1, 1)
        );
        assert_eq!(
            (report.mismatches[0].index, report.unknown_ids.count + report.surplus_claims.count),
            (2, 0)
        );
    }
}

#[test]
fn a_mismatch_has_the_first_line_of_its_board() {
    // What stands above the boards, a board with what follows it, and the lines before the board in that.
    for (top, record, offset) in [
        ("", "2 2\nAA\nAA\n", 0),
        ("Title\n\n", "2 2\r\nAA\r\nAA\r\n\r\n", 0),
        ("", "\n\n2, 2\nA A\n\nA A\n", 2),
        ("", "# a board\n2 2\nAA\nAA\n", 1),
        ("", "3\n0 0 0\n7 0 0\n7 7 7\n", 0),
        ("", "\nAA\nAA\n\n", 1),
        ("", "AA/AA\n", 0),
        ("", "{\"board\":[\"AA\",\"AA\"]}\n", 0),
        ("", "# a board\n\n{ \"board\" : [\"AA\",\"AA\"] }\n", 2),
        ("", "\n{\n\"board\": [\"AA\",\"AA\"]\n}\n", 1),
        ("board,note\n", "\"[\"\"AA\"\",\"\"AA\"\"]\",x\n", 0),
        ("board,note\n", "AA/AA,\"x\ny\"\n", 0),
        ("", "x = 1\nboard = [\n'AA', 'AA']\n", 1),
    ] {
        let (text, claims) = (top.to_owned() + &record.repeat(1100), "9\n".repeat(1100));
        let (mapped, height) = (file(&text), record.lines().count());
        for input in [Input::path(mapped.path()), trickle(text.as_bytes(), 3000)] {
            let mut all = Vec::new();
            let verify =
                Verify::new().answers(stream(&claims)).mismatches_to(Output::writer("all", &mut all));
            assert_eq!(Job::new().verify(input, verify).unwrap().wrong, 1100, "{record}");
            for (index, mismatch) in str::from_utf8(&all).unwrap().lines().enumerate() {
                let line = top.lines().count() + index * height + offset + 1;
                assert!(mismatch.ends_with(&format!(r#""line":{line}}}"#)), "{record}: {mismatch}");
            }
        }
    }
}

#[test]
fn a_pitfall_is_named_while_every_compared_claim_fits_it() {
    let boards = common::boards::<Friends>(1, 2500, 8);
    let pitfall =
        *Pitfall::all::<Friends>().iter().find(|it| it.name == "shared-cells-counted-twice").unwrap();
    let mistaken =
        |board: &Board<Friends>| board.mistaken_answers().find(|it| it.0 == pitfall).unwrap().1.unwrap();
    let mut claims: Vec<u16> = boards.iter().map(mistaken).collect();
    let run = |text: &str| Job::new().verify(trickle(text.as_bytes(), 2000), Verify::new()).unwrap();

    let text = records(&boards, &claims);
    let whole = run(&text);
    assert!(whole.wrong > whole.compared_with_pitfalls());
    assert_eq!(whole.pitfalls().collect::<Vec<_>>(), [pitfall]);
    assert_eq!(serde_json::from_str::<Report>(&serde_json::to_string(&whole).unwrap()).unwrap(), whole);

    let (first, second) = text.split_at(text.match_indices('\n').nth(150).unwrap().0);
    let (mut sum, mut later) = (run(first), run(second));
    for mismatch in &mut later.mismatches {
        (mismatch.index, mismatch.line) = (mismatch.index + 151, mismatch.line.map(|line| line + 150));
    }
    sum.append(later);
    assert_eq!(sum, whole);

    claims[whole.mismatches[99].index as usize] = 999;
    assert_eq!(run(&records(&boards, &claims)).pitfalls().count(), 0);
}

#[test]
fn a_large_packed_file_is_sampled_for_rounds_alone_and_alike_on_any_threads() {
    let some =
        "{\"board\":[\"AA\",\"AA\"],\"answer\":4}\n{\"board\":[\"AB\",\"AA\"],\"answer\":4}\n".repeat(40_000);
    let packed = convert(&Job::new(), stream(&some), Format::Packed).unwrap();
    let counted = |report: &Report| report.by_rounds.values().map(|score| score.checked).sum::<u64>();
    let report = Job::new().threads(1).verify(file(&packed).path(), Verify::new()).unwrap();
    assert_eq!((report.right, report.by_size[&2][&2].checked), (40_000, 80_000));
    assert!((20_000..40_000).contains(&counted(&report)));
    assert_eq!(Job::new().threads(3).verify(trickle(&packed, 9000), Verify::new()).unwrap(), report);
    assert_eq!(counted(&Job::new().verify(stream(&packed), Verify::new().all_rounds(true)).unwrap()), 80_000);

    let cut = Verify::new().answers(stream(&packed[..packed.len() - 1]));
    assert!(Job::new().verify(stream(&some), cut).unwrap_err().to_string().contains("cut short"));
}
