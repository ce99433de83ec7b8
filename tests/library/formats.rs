//! Reading and writing valid boards.

use bitfall::{Blocks, Board, Convert, Error, Format, Friends, Job, Output, Solve, Unheld};

use crate::common::{self, Draw};
use crate::{convert, file, jobs, stream, trickle};

fn check_round_trips<P: Draw>(seed: u64, count: usize, longest: usize) {
    let boards = common::boards::<P>(seed, count, longest);
    let (text, jsonl) = (common::text(&boards), common::jsonl(&boards));
    let packed = convert(&Job::new(), stream(&jsonl), Format::Packed).unwrap();
    let bare = convert(&Job::new(), stream(&text), Format::Packed).unwrap();
    for job in jobs() {
        assert!(convert(&job, &file(&jsonl), Format::Packed).unwrap() == packed, "{job:?}");
        assert!(convert(&job, trickle(text.as_bytes(), 3000), Format::Packed).unwrap() == bare, "{job:?}");
        assert!(convert(&job, &file(&packed), Format::Packed).unwrap() == packed, "{job:?}");
        assert!(convert(&job, stream(&packed), Format::Jsonl).unwrap() == jsonl.as_bytes(), "{job:?}");
        assert!(convert(&job, &file(&bare), Format::Text).unwrap() == text.as_bytes(), "{job:?}");
        assert!(convert(&job, stream(&text), Format::Text).unwrap() == text.as_bytes(), "{job:?}");

        let mut solved = Vec::new();
        let claims = jsonl.replace("\"answer\":", "\"answer\":1").replace("\"rounds\":", "\"rounds\":2");
        job.solve([stream(&claims)], Solve::to(Output::writer("memory", &mut solved)).format(Format::Packed))
            .unwrap();
        assert!(solved == packed, "{job:?}");
        assert_eq!(job.answers(trickle(&packed, 5000)).unwrap(), common::answers(&boards));
    }
}

#[test]
fn every_format_gives_back_every_board() {
    for (seed, count, longest) in [(0, 300, 64), (1, 2500, 10), (2, 2048, 18)] {
        check_round_trips::<Friends>(seed, count, longest);
        check_round_trips::<Blocks>(seed, count, longest);
    }
}

fn check_spellings<P: Draw>() {
    let boards = common::boards::<P>(3, 400, 12);
    let (text, jsonl) = (common::text(&boards), common::jsonl(&boards));
    let with_blank_between: String = boards.iter().map(|board| board.to_string() + "\n").collect();
    let mut spellings = vec![
        with_blank_between.replace('\n', "\r\n"),
        with_blank_between,
        text.replace(' ', "\t"),
        text.replace(' ', ","),
        text.replace(' ', "; "),
        text.replace(' ', "    ").replace('\n', "\n  "),
        text.chars().flat_map(|cell| [Some(cell), cell.is_alphabetic().then_some(' ')]).flatten().collect(),
        text.replace(' ', ", ").replace('\n', "\n\n\t"),
        jsonl.replace(',', ", ").replace(':', ": "),
        jsonl.replace(',', " ,\t").replace('[', "[ "),
        jsonl.replace("\"board\"", "\"Board\"").replace("\"id\"", "\"ID\""),
        jsonl.replace("{\"id\"", r#"{"note":"\"é\" [{","meta":{"board":[1.5e3,null]},"id""#),
    ];
    for clean in [&text, &jsonl] {
        spellings.extend(
            ["\r\n", "\r", "\r\r\n", " \n", "\n\n", " \t \r\n", "           \n", "\n,;,\n"]
                .map(|end| clean.replace('\n', end)),
        );
        spellings.extend(
            ["Week 3\n", "// exported 2027-01-02\n", "400\n", "# Boards\n\n400\n\n"]
                .map(|above| above.to_owned() + clean),
        );
        spellings.push(format!("```text\n{clean}```\n"));
        spellings.extend([clean.trim_end().into(), format!("\u{feff}{clean}"), format!("\n \n{clean}\n\n ")]);
    }
    let expected = common::answers(&boards);
    for spelling in spellings {
        for job in jobs() {
            assert_eq!(job.answers(&file(&spelling)).unwrap(), expected, "{job:?} {:?}", &spelling[..200]);
            assert_eq!(
                job.answers(trickle(spelling.as_bytes(), 700)).unwrap(),
                expected,
                "{job:?} {:?}",
                &spelling[..200]
            );
        }
    }
}

#[test]
fn line_ends_and_spacing_change_nothing() {
    check_spellings::<Friends>();
    check_spellings::<Blocks>();
}

fn check_straddling<P: Draw>(longest: usize) {
    let boards = common::boards::<P>(4, 120, longest);
    let expected = common::answers(&boards);
    let spaced: String = boards.iter().map(|board| board.to_string() + "\n\n").collect();
    for (records, lines) in [common::text(&boards), spaced, common::jsonl(&boards)]
        .map(|text| (text.clone(), text.lines().count()))
    {
        for most in [1, 7, 300] {
            assert_eq!(Job::new().threads(3).answers(trickle(records.as_bytes(), most)).unwrap(), expected);
        }
        // Large enough for several chunks of a mapped file. The fault shows that no line was miscounted.
        let copies = 7_000_000 / records.len();
        let last = if records.starts_with('{') { "{}\n" } else { "0 0\n" };
        let large = file(records.repeat(copies) + last);
        for threads in [1, 3] {
            let (answers, Some(Error::Invalid(board))) = crate::solve(&Job::new().threads(threads), &large)
            else {
                panic!("no fault")
            };
            assert!(answers == expected.repeat(copies));
            assert_eq!((board.line, board.board), ((lines * copies + 1) as u64, answers.len() as u64 + 1));
        }
    }
}

#[test]
fn records_may_straddle_chunk_ends() {
    check_straddling::<Friends>(30);
    check_straddling::<Blocks>(20);
    // Rows of one or two ids look like size lines.
    check_straddling::<Blocks>(2);
}

#[test]
fn blank_lines_after_equal_boards_are_counted_once() {
    let large = file("2 2\nAA\nAA\n\n\n\n".repeat(500_000) + "2 2\nAA\nA\n");
    let Err(Error::Invalid(board)) = Job::new().answers(&large) else { panic!("no fault") };
    assert_eq!((board.line, board.board), (3_000_003, 500_001));
}

#[test]
fn json_cells_may_be_spelled_as_other_tools_write_them() {
    let blocks = r#"{"m":"2","n":3.0,"board":[["7",0.0,"0"],[7.0,7,"7"]]}"#;
    assert_eq!(Job::new().answers(stream(blocks)).unwrap(), [1]);
    assert_eq!(Job::new().answers(stream(r#"{"board":[["A","A"],["A","A"]]}"#)).unwrap(), [4]);
}

#[test]
fn an_input_may_hold_no_boards() {
    let packed = convert(&Job::new(), stream(""), Format::Packed).unwrap();
    for empty in [&b""[..], b"\n \r\n", b"[ ]\n", b"id,board\n", &packed] {
        assert_eq!(Job::new().answers(stream(empty)).unwrap(), [0; 0]);
        assert_eq!(Job::new().answers(&file(empty)).unwrap(), [0; 0]);
    }
}

const FIELDS: &str = r#"{"id":"b\"7","m":2,"n":2,"board":["AA","AA"],"answer":4.0}
{"id":18446744073709551615,"m":1,"n":1,"board":["A"],"answer":"none","rounds":null}
{"m":1,"n":1,"board":["A"],"answer":-1,"rounds":[1, 2]}
{"id":18446744073709551616,"m":1,"n":1,"board":["A"],"rounds":70000}
"#;

#[test]
fn fields_are_copied_as_they_are() {
    let records = FIELDS.repeat(700);
    let packed = convert(&Job::new(), stream(&records), Format::Packed).unwrap();
    assert!(convert(&Job::new(), stream(&packed), Format::Jsonl).unwrap() == records.as_bytes());
    let extended = records.replace("}\n", ",\"é\\n\":{\"a\": [1]},\"b\":\"\"}\n");
    assert!(convert(&Job::new(), stream(&extended), Format::Jsonl).unwrap() == extended.as_bytes());
}

#[test]
fn no_field_is_lost_unless_it_is_dropped() {
    let refusal = |records: &[u8], format| match convert(&Job::new(), stream(records), format) {
        Err(Error::Unheld { line, unheld, .. }) => (line, unheld),
        other => panic!("{other:?}"),
    };
    let no_place = |field: &str| Unheld::NoPlace { field: field.into() };
    let packed = convert(&Job::new(), stream(FIELDS), Format::Packed).unwrap();
    assert_eq!(refusal(FIELDS.as_bytes(), Format::Text), (Some(1), no_place("id")));
    assert_eq!(refusal(&packed, Format::Text), (None, no_place("id")));
    let noted = format!("{FIELDS}{{\"board\":[\"A\"],\"note\":1}}\n{FIELDS}");
    assert_eq!(refusal(noted.as_bytes(), Format::Packed), (Some(5), no_place("note")));
    let long = format!("{{\"board\":[\"A\"],\"id\":\"{}\"}}\n", "x".repeat(1023));
    assert_eq!(
        refusal(long.as_bytes(), Format::Packed),
        (Some(1), Unheld::TooLong { field: "id".into(), limit: 1024 })
    );

    let (mut text, mut answers) = (Vec::new(), Vec::new());
    let to_text = Convert::to(Output::writer("text", &mut text), Format::Text)
        .answers_to(Output::writer("answers", &mut answers));
    Job::new().convert([stream(FIELDS)], to_text.drop_field("id").drop_field("rounds")).unwrap();
    assert_eq!(text, b"2 2\nAA\nAA\n1 1\nA\n1 1\nA\n1 1\nA\n");
    assert_eq!(answers, b"4.0\n\"none\"\n-1\n\n");
}

#[test]
fn inputs_of_different_puzzles_share_answers_but_not_records() {
    let inputs = || [stream("2 2\nAA\nAA\n"), stream("{\"board\":[[1,0,0],[1,1,1]]}")];
    let mut answers = Vec::new();
    Job::new().solve(inputs(), Solve::to(Output::writer("memory", &mut answers))).unwrap();
    assert_eq!(answers, b"4\n1\n");
    let mixed =
        Job::new().convert(inputs(), Convert::to(Output::writer("nowhere", std::io::sink()), Format::Jsonl));
    assert!(matches!(mixed, Err(Error::WrongPuzzle { .. })), "{mixed:?}");
}

#[test]
fn a_board_displays_as_text_that_parses_back() {
    for board in common::boards::<Friends>(6, 100, 64) {
        assert_eq!(board.to_string().parse::<Board<Friends>>().unwrap(), board);
    }
    for board in common::boards::<Blocks>(6, 100, 64) {
        assert_eq!(board.to_string(), common::text(std::slice::from_ref(&board)));
        assert_eq!(board.to_string().parse::<Board<Blocks>>().unwrap(), board);
    }
}
