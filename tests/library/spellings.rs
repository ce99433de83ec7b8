//! Boards as people write them.

use std::fmt::Write;

use bitfall::{
    Blocks, Board, Cause, Convert, Error, Format, Friends, Input, Job, Output, Puzzle, PuzzleKind,
};
use serde_json::Value;

use crate::common::{self, Draw, Rng};
use crate::faults::keep_going;
use crate::{convert, file, jobs, solve, stream, trickle};

/// What an input reads as, in the notation of `tests/cases/pasted.txt`.
fn reading<'a>(input: impl Into<Input<'a>>) -> (Vec<String>, Option<Error>) {
    let mut records = Vec::new();
    let error =
        Job::new().convert([input], Convert::to(Output::writer("memory", &mut records), Format::Jsonl)).err();
    let describe = |record: &str| {
        let Ok(Value::Object(mut fields)) = record.parse() else { panic!("{record}") };
        let board = fields.remove("board").unwrap().to_string();
        let rows =
            board.replace("\",\"", "/").replace("],[", "/").replace(',', " ").replace(['[', ']', '"'], "");
        fields.retain(|name, _| name != "m" && name != "n");
        fields.iter().fold(rows, |line, (name, value)| format!("{line} {name}={value}"))
    };
    (String::from_utf8(records).unwrap().lines().map(describe).collect(), error)
}

/// Each case's name, input and expected reading.
fn cases() -> impl Iterator<Item = (&'static str, String, Vec<&'static str>)> {
    include_str!("../cases/pasted.txt").split("\n=== ").skip(1).map(|case| {
        let (name, rest) = case.split_once('\n').unwrap();
        let mut parts = rest.trim_end().split("\n--- ");
        (name, parts.next().unwrap().to_owned() + "\n", parts.collect())
    })
}

#[test]
fn each_case_reads_as_it_says_however_it_arrives() {
    let mut wrong = String::new();
    for (name, text, mut boards) in cases() {
        let fault =
            boards.pop_if(|last| last.split_once(": ").is_some_and(|(line, _)| line.parse::<u64>().is_ok()));
        let mut spellings = vec![text.trim_end().to_owned(), format!("\u{feff}{text}"), text.clone()];
        if !boards.concat().contains("\\n") {
            spellings.extend(["\r\n", "\r"].map(|end| text.replace('\n', end)));
        }
        let inputs =
            spellings.iter().flat_map(|text| [reading(&file(text)), reading(trickle(text.as_bytes(), 1))]);
        for (spelling, (found, error)) in inputs.enumerate() {
            let is_right = match (&error, fault.and_then(|fault| fault.split_once(": "))) {
                (Some(Error::Invalid(board)), Some((line, cause))) => {
                    board.line.to_string() == line && board.cause.to_string().contains(cause)
                }
                (error, fault) => error.is_none() && fault.is_none(),
            };
            if found != boards || !is_right {
                writeln!(wrong, "{name} ({spelling}): {found:?} {error:?}").unwrap();
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

/// Damage must not crash a reader, and what it makes of the damage must not depend on the chunks.
#[test]
fn how_a_damaged_case_arrives_changes_nothing() {
    const BYTES: &[u8] = b"\n\n\n\r  ,,;|[]{}()\"\"'/#*=:\\0127AABab\xe2";
    let rng = &mut Rng::new(12);
    for (_, text, _) in cases() {
        for _ in 0..40 {
            let mut bytes = text.clone().into_bytes();
            for _ in 0..=rng.below(3) {
                let at = rng.below(bytes.len());
                bytes.splice(
                    at..at + rng.below(2),
                    (0..rng.below(2)).map(|_| rng.pick(BYTES)).collect::<Vec<_>>(),
                );
            }
            let job = Job::new().threads(1);
            let whole = keep_going(&job, stream(&bytes));
            assert_eq!(
                keep_going(&job, trickle(&bytes, 1 + rng.below(9))),
                whole,
                "{}",
                bytes.escape_ascii()
            );
        }
    }
}

#[test]
fn each_element_of_an_array_has_one_line_of_the_answers() {
    for (array, answers) in [
        ("[@,null,null,@]", "4 invalid invalid 4"),
        (
            "[null, @, [], [[0, 0], [7, 7]], \"a, {b\", 12, @, null]",
            "invalid 4 invalid invalid invalid invalid 4 invalid",
        ),
        ("[[], @, []]\n", "invalid 4 invalid"),
        ("[@, \"id\": 2, \"board\": [\"AA\", \"AA\"]}, @]", "4 invalid 4"),
    ] {
        let array = array.replace('@', r#"{"board":["AA","AA"]}"#);
        for input in [stream(&array), trickle(array.as_bytes(), 1)] {
            assert_eq!(keep_going(&Job::new(), input).0, answers.replace(' ', "\n") + "\n", "{array}");
        }
    }
}

/// A chunk may end after two lines that are lists, without the lines above them having been read.
#[test]
fn no_statement_is_cut_at_a_list_on_a_line_of_its_own() {
    const LISTS: [&str; 5] = ["['AA', 'AA']", "[[7,0,0],[7,7,7]]", "['A', 'A']", "['A A', 'A A']", "['AA']"];
    const CODE: [&str; 12] = [
        "[",
        "]",
        "solution(2, 3,",
        ") == 4",
        "['AB', /*",
        "*/ 'AB']",
        "'AB',",
        "array(",
        "m, n = 3, 3",
        "#",
        "",
        "2 2",
    ];
    let (job, rng) = (Job::new().threads(1), &mut Rng::new(14));
    for _ in 0..2000 {
        let mut line = |_| match rng.below(4) {
            0 => rng.pick(&CODE),
            1 => rng.pick(&LISTS),
            _ => rng.pick(&LISTS[..2]),
        };
        let text = format!("{}\n{}\nend", LISTS[0], (0..12).map(&mut line).collect::<Vec<_>>().join("\n"));
        let whole = keep_going(&job, stream(&text));
        assert_eq!(keep_going(&job, trickle(text.as_bytes(), 1 + rng.below(60))), whole, "{text}");
    }
}

fn json<P: Puzzle>(board: &Board<P>) -> String {
    match P::KIND {
        PuzzleKind::Friends => format!("[\"{}\"]", common::rows(board, "").join("\",\"")),
        PuzzleKind::Blocks => format!("[[{}]]", common::rows(board, ",").join("],[")),
    }
}

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// What stands before the first record, a way to spell each, and what ends the file.
type Spelling<P> = (&'static str, fn(usize, &Board<P>) -> String, &'static str);

fn spellings<P: Puzzle>() -> Vec<Spelling<P>> {
    vec![
        ("id,m,board\n", |id, board| format!("{id},{},{}\n", board.height(), quoted(&json(board))), ""),
        ("board\tid\r\n", |id, board| format!("{}\t\"b{id}\"\r\n", json(board).replace(',', ", ")), ""),
        ("note;board\r", |_, board| format!("a, b; {}\r", quoted(&json(board).replace(',', ", "))), ""),
        (
            "board,note\n",
            |_, board| {
                format!("{},\"\n\"\"a\"\"\nb,\"\"\n\"\n", quoted(&common::rows(board, " ").join("\n")))
            },
            "",
        ),
        ("board,id\n", |id, board| format!("{},{id}\n", common::rows(board, " ").join("/")), ""),
        ("[", |id, board| format!("{{\"id\":{id},\"board\":{}}},", json(board)), "]"),
        ("", |_, board| format!("{{\n  \"board\": {}\n}}\n", json(board).replace(',', ",\n    ")), ""),
        ("Boards\n\n", |_, board| common::rows(board, " ").join("\n") + "\n\n", ""),
        ("", |_, board| common::rows(board, ", ").join("\r") + "\r\r\r", ""),
        ("", |_, board| common::rows(board, " ").join("/") + "\n", ""),
        ("", |_, board| format!("assert solution({}) == 1\n", json(board).replace('"', "'")), ""),
        ("[", |_, board| json(board) + ", ", "]\n"),
        ("", |_, board| json(board) + "\n", ""),
        ("", |_, board| json(board).replace('"', "'").replace(',', ", ") + "\r\n", ""),
    ]
}

/// Boards that are large enough to need no size line.
fn roomy_boards<P: Draw>(seed: u64, count: usize, longest: usize) -> Vec<Board<P>> {
    let mut boards = common::boards::<P>(seed, count, longest);
    boards.retain(|board| board.height() > 1 && board.width() > 2);
    boards
}

fn records<P: Puzzle>(boards: &[Board<P>], spell: fn(usize, &Board<P>) -> String) -> String {
    boards.iter().enumerate().map(|(id, board)| spell(id, board)).collect()
}

fn check_spellings<P: Draw>() {
    let boards = [roomy_boards::<P>(8, 150, 12), roomy_boards(2, 12, 64)].concat();
    for (start, spell, end) in spellings::<P>() {
        let text = [start, &records(&boards, spell), end].concat();
        let saved = file(&text);
        for job in jobs() {
            for input in [Input::from(&saved), trickle(text.as_bytes(), 900)] {
                let mut read = Vec::new();
                let to_text = Convert::to(Output::writer("memory", &mut read), Format::Text);
                job.convert([input], to_text.drop_field("id").drop_field("note").drop_field("answer"))
                    .unwrap();
                assert!(read == common::text(&boards).as_bytes(), "{job:?} {:?}", &text[..200]);
            }
        }
    }
}

#[test]
fn every_spelling_gives_back_every_board() {
    check_spellings::<Friends>();
    check_spellings::<Blocks>();
}

#[test]
fn records_of_every_spelling_may_straddle_chunk_ends() {
    let boards = roomy_boards::<Friends>(4, 60, 64);
    let last = Board::from_rows(["QQQ", "QQQ"]).unwrap();
    for (start, spell, end) in spellings::<Friends>() {
        // Large enough for several chunks of a mapped file. The fault shows that no line was miscounted.
        let records = records(&boards, spell);
        let copies = 4_500_000 / records.len();
        let good = start.to_owned() + &records.repeat(copies);
        let large = file(good.clone() + &spell(0, &last).replacen("QQQ", "Q?Q", 1) + end);
        let (answers, Some(Error::Invalid(board))) = solve(&Job::new().threads(2), &large) else {
            panic!("no fault")
        };
        assert!(answers == common::answers(&boards).repeat(copies), "{board}");
        assert_eq!(
            board.line as usize,
            1 + good.matches(if good.contains('\n') { '\n' } else { '\r' }).count()
        );
    }
}

/// Puts so many spaces before each line end that no fast reader takes the line.
fn out_of_reach(bytes: &[u8], spaces: usize) -> Vec<u8> {
    bytes
        .split(|&byte| byte == b'\n')
        .collect::<Vec<_>>()
        .join(&[vec![b' '; spaces], vec![b'\n']].concat()[..])
}

/// Damages a record, and reads it as it is and where only the plain reader can.
fn check_against_plain<P: Draw>((start, spell, _): Spelling<P>, spaces: usize, rounds: u64) {
    const BYTES: &[u8] = b"00125  \n\n\t,,;[]/\"\"'AABab.-\r\xff";
    let rng = &mut Rng::new(13);
    for seed in 0..rounds {
        let boards = roomy_boards::<P>(2 * seed, 40, 5);
        let record = |id: usize| spell(id, &boards[id % boards.len()]).into_bytes();
        let mut damaged = record(1);
        let at = rng.below(damaged.len() - 1);
        damaged.splice(at..at + rng.below(2), (0..rng.below(2)).map(|_| rng.pick(BYTES)).collect::<Vec<_>>());
        let around = |middle: &[u8]| [start.as_bytes(), &record(0), middle, &record(2).repeat(20)].concat();
        let expected =
            convert(&Job::new(), stream(&around(&out_of_reach(&damaged, spaces))), Format::Jsonl).ok();
        for job in jobs() {
            let found = convert(&job, stream(&around(&damaged)), Format::Jsonl).ok();
            assert!(found == expected, "{job:?} {}", damaged.escape_ascii());
        }
    }
}

fn check_fast_readers<P: Draw>() {
    let spellings = spellings::<P>();
    check_against_plain(spellings[0], 9, 300);
    for lines in [7, 9, 12, 13] {
        check_against_plain(spellings[lines], 1 << 16, 60);
    }
}

#[test]
fn the_fast_readers_agree_with_the_plain_ones() {
    check_fast_readers::<Friends>();
    check_fast_readers::<Blocks>();
}

#[test]
fn a_list_that_is_too_large_is_refused() {
    let cause = |list: String| match solve(&Job::new(), stream(&list)) {
        (answers, Some(Error::Invalid(board))) if answers.is_empty() => board.cause.to_string(),
        other => panic!("{other:?}"),
    };
    let list = |item: &str, count: usize| format!("[{}]", vec![item; count].join(", "));
    assert!(cause(list("'AB'", 65)).contains("the board is 65x2"));
    assert!(cause(list(&list("0", 70), 2)).contains("the board is 2x70"));
    for row in ["'ab'", "AB", "[0, 0, 0]"] {
        assert!(cause(list(row, 5000)).contains("more than 64 rows"), "{row}");
    }
}

#[test]
fn a_board_parses_from_any_spelling() {
    let board = Board::<Friends>::from_rows(["AAB", "AAC"]);
    for text in [
        "AAB AAC",
        "A A B\r\nA A C",
        "Case 1:\nAAB\nAAC",
        "[AAB, AAC]",
        "x = [AAB AAC]",
        "f(2, 3, {\"AAB\", \"AAC\"}); // 4",
    ] {
        assert_eq!(text.parse(), board, "{text}");
    }
    let board = Board::<Blocks>::from_rows([[7, 0, 0], [7, 7, 7]]);
    for text in
        ["700/777", "2 3/7 0 0/7 7 7", "((7, 0, 0), (7, 7, 7))", "listOf(listOf(7,0,0), listOf(7,7,7))"]
    {
        assert_eq!(text.parse(), board, "{text}");
    }
    let swapped = "solution(3, 2, ['AAB', 'AAC'])".parse::<Board<Friends>>();
    assert!(matches!(swapped, Err(Cause::SizeMismatch { found: (2, 3), .. })));
    assert!("['AA', 'AA'] ['BB', 'BB']".parse::<Board<Friends>>().is_err());
}
