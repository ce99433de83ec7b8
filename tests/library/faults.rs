//! Invalid boards, limits, and files that change.

use std::io::{self, Read, Write};
use std::sync::Mutex;

use bitfall::{Cause, Error, Format, Friends, Input, Job, Output, Solve};

use crate::{common, convert, file, jobs, solve, stream, trickle};

/// What a job that keeps going writes, and the line and board number of each fault.
pub fn keep_going<'a>(job: &Job<'_>, input: impl Into<Input<'a>>) -> (String, Vec<(u64, u64)>) {
    let (mut bytes, faults) = (Vec::new(), Mutex::new(Vec::new()));
    let solve = Solve::to(Output::writer("memory", &mut bytes))
        .keep_going(|bad| faults.lock().unwrap().push((bad.line, bad.board)));
    let summary = job.solve([input], solve).unwrap();
    let faults = faults.into_inner().unwrap();
    assert_eq!(summary.invalid, faults.len() as u64);
    (String::from_utf8(bytes).unwrap(), faults)
}

const FRIENDS: &str = "2 2\nAA\nAA\n";
const BLOCKS: &str = "3\n0 0 0\n9 0 0\n9 9 9\n";
const FRIENDS_JSON: &str = "{\"board\":[\"AA\",\"AA\"]}\n";
const BLOCKS_JSON: &str = "{\"board\":[[9,0,0],[9,9,9]]}\n";

/// A good record, a bad one, the line of the bad one that is at fault, part of the cause, and the row shown.
const CASES: &[(&str, &str, u64, &str, &str)] = &[
    (FRIENDS, "2 2\nAA\nAAA\n", 3, "row 2 has 3 cells, but the board has 2 columns", "AAA"),
    (FRIENDS, "3 2\nAA\nAA\n", 1, "gives 3 rows, but the board ends after 2", "3 2"),
    (FRIENDS, "2 2\nAA\nAA\n\nBB\nCC\n", 5, "surplus row", "BB"),
    (FRIENDS, "2 2\nA1\nAA\n", 2, "row 1, column 2 holds \"1\", which is no tile", "A1"),
    (FRIENDS, "2 2\nAA\n가A\n", 3, "row 2, column 1 holds \"가\"", "가A"),
    (FRIENDS, "2 2\nAB\naB\n", 3, "both cases of A", "aB"),
    (FRIENDS, "65 2\nAA\nAA\n", 1, "the board is 65x2", "65 2"),
    (FRIENDS, "0 0\n", 1, "the board is 0x0", "0 0"),
    (FRIENDS, "x 2\nAA\nAA\n", 1, "expected a size line", "x 2"),
    (FRIENDS, "2x2\nAA\nAA\n", 1, "expected a size line", "2x2"),
    (FRIENDS, "2 2\nAA\nAA\n1A\n", 4, "surplus row", "1A"),
    (FRIENDS, "2 x\nAA\nAA\n", 1, "expected a size line", "2 x"),
    (
        BLOCKS,
        "3\n0 0 0\n0 7 7\n0 7 7\n",
        3,
        "piece 7, first at row 2, column 2, is not an L, J or T",
        "0 7 7",
    ),
    (BLOCKS, "2 7\n7 0 0 0 7 0 0\n7 7 7 0 7 7 7\n", 2, "it has 8 cells", "7 0 0 0 7 0 0"),
    (BLOCKS, "3\n0 0 0\n0 0\n0 0 0\n", 3, "row 2 has 2 cells", "0 0"),
    (BLOCKS, "3\n0 0 0\n1 1\n0 0 0\n", 3, "row 2 has 2 cells", "1 1"),
    (BLOCKS, "61 2\n0 0 0 0\n", 2, "row 1 has 4 cells", "0 0 0 0"),
    (BLOCKS, "61 1\n0\n", 1, "ends after 1", "61 1"),
    (BLOCKS, "3\n0 0 0\n0 0 0\n", 1, "ends after 2", "3"),
    (BLOCKS, "3\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n", 5, "surplus row", "0 0 0"),
    (BLOCKS, "2 3\n256 0 0\n256 256 256\n", 2, "\"256\", which is no piece id", "256 0 0"),
    (BLOCKS, "2 3\n1007 0 0\n7 7 7\n", 2, "\"1007\"", "1007 0 0"),
    (BLOCKS, "2 3\n0 0 0\n0 -1 0\n", 3, "\"-1\"", "0 -1 0"),
    (FRIENDS_JSON, "{\"board\":[\"AA\",\"A\"]}\n", 1, "row 2 has 1 cell,", "\"A\""),
    (
        FRIENDS_JSON,
        "{\"m\":2,\"n\":1,\"board\":[\"AA\"]}\n",
        1,
        "sizes given are 2 and 1, but the board has 1 row and 2 columns",
        "",
    ),
    (FRIENDS_JSON, "{\"board\":[\"AA\"],\"board\":[\"AA\"]}\n", 1, "`board` appears twice", ""),
    (FRIENDS_JSON, "{\"bored\":[\"AA\"]}\n", 1, "no `board` field", ""),
    (FRIENDS_JSON, "{\"board\":[]}\n", 1, "the board is 0x0", ""),
    (FRIENDS_JSON, "{\"board\":\"AA\"}\n", 1, "must be a list of rows", ""),
    (FRIENDS_JSON, "{\"board\":[\"AA\"]\n", 1, "not a JSON record", ""),
    (FRIENDS_JSON, BLOCKS_JSON, 1, "\"9\", which is no tile", "[9,0,0]"),
    (BLOCKS_JSON, FRIENDS_JSON, 1, "row 1 of a blocks board must be a list of ids", ""),
    (BLOCKS_JSON, "{\"board\":[[0,0],[0,1.5]]}\n", 1, "\"1.5\", which is no piece id", "[0,1.5]"),
    (BLOCKS_JSON, "{\"board\":[[0,0],[0,0,0],[0]]}\n", 1, "row 2 has 3 cells", "[0,0,0]"),
];

#[test]
fn an_invalid_board_is_named_after_the_answers_before_it() {
    for &(good, bad, line, cause, row) in CASES {
        let input = file(good.repeat(40) + bad + &good.repeat(40));
        for job in jobs() {
            let (answers, Some(Error::Invalid(board))) = solve(&job, &input) else {
                panic!("{bad} was accepted")
            };
            assert_eq!(answers.len(), 40, "{board}");
            assert_eq!((board.line, board.board), (40 * good.lines().count() as u64 + line, 41), "{board}");
            assert!(board.cause.to_string().contains(cause), "{board}");
            assert_eq!(board.row, if row.is_empty() { bad.trim_end() } else { row });
            assert_eq!(board.file, input.path().to_str().unwrap());
        }
    }
}

#[test]
fn keeping_going_gives_each_board_one_line() {
    for &(good, bad, line, ..) in CASES {
        let answer = if [FRIENDS, FRIENDS_JSON].contains(&good) { "4\n" } else { "1\n" };
        let (round, lines) =
            (format!("{bad}{good}{good}"), (bad.lines().count() + 2 * good.lines().count()) as u64);
        let expected = format!("{answer}{}", format!("invalid\n{answer}{answer}").repeat(300));
        let faults = (0..300)
            .map(|round| (good.lines().count() as u64 + round * lines + line, 2 + 3 * round))
            .collect();
        let text = good.to_owned() + &round.repeat(300);
        let expected = (expected, faults);
        assert_eq!(keep_going(&Job::new(), &file(&text)), expected, "{bad}");
        if keep_going(&Job::new(), stream(&format!("{good}{bad}"))).0.ends_with("invalid\n") {
            assert_eq!(keep_going(&Job::new(), trickle(text.as_bytes(), 20)), expected, "{bad}");
        }
    }
}

#[test]
fn keeping_going_looks_past_a_bad_first_board_for_the_puzzle() {
    assert_eq!(keep_going(&Job::new(), stream(&format!("99\n0 0 0\n{BLOCKS}"))).0, "invalid\n1\n");
    assert_eq!(keep_going(&Job::new(), stream(&format!("{{oops\n{BLOCKS_JSON}"))).0, "invalid\n1\n");
}

#[test]
fn keeping_going_looks_past_a_bad_first_line_for_the_format() {
    let cut = format!("9]]}}\n{BLOCKS_JSON}");
    for job in [Job::new(), Job::new().puzzle(bitfall::PuzzleKind::Blocks)] {
        assert_eq!(keep_going(&job, stream(&cut)), ("invalid\n1\n".into(), vec![(1, 1)]));
    }
}

#[test]
fn rows_after_a_whole_invalid_board_are_reported_too() {
    let text = format!("2 2\nA?\nAA\nAB\nBA\n{FRIENDS}");
    assert_eq!(keep_going(&Job::new(), &file(text)), ("invalid\n4\n".into(), vec![(2, 1), (4, 1)]));
}

#[test]
fn a_stream_answers_a_board_before_it_sees_a_surplus_row() {
    let text = "2 2\nAA\nAA\nBB\nCC\n2 2\nAB\nAB\n";
    for input in [stream(text), trickle(text.as_bytes(), 1)] {
        let (answers, Some(Error::Invalid(board))) = solve(&Job::new(), input) else { panic!("no fault") };
        assert_eq!((answers, board.line, board.board, board.cause), (vec![4], 4, 1, Cause::SurplusRow));
    }
    assert_eq!(keep_going(&Job::new(), stream(text)), ("4\n0\n".into(), vec![(4, 1)]));
}

fn cause_of(input: impl Read + Send) -> Cause {
    match Job::new().answers(Input::reader("endless", input)) {
        Err(Error::Invalid(board)) => board.cause,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_file_of_another_kind_is_named_as_such() {
    assert_eq!(cause_of(&b"Dear reader,\nthere is no board here.\n"[..]), Cause::UnknownFormat);
    for records in [FRIENDS, BLOCKS, FRIENDS_JSON] {
        let mixed = records.to_owned() + &records.repeat(2).replace('\n', "\r");
        assert_eq!(cause_of(mixed.as_bytes()), Cause::CarriageReturns);
    }
}

#[test]
fn endless_input_is_refused() {
    for (start, filler) in [
        ("", b'A'),
        ("", 0),
        ("", b' '),
        ("2 2\nAA\n", b'A'),
        ("2 2\nAA\n", b'\n'),
        ("3\n0 0", b' '),
        ("{\"a\":\"", b'x'),
    ] {
        assert_eq!(cause_of(start.as_bytes().chain(io::repeat(filler))), Cause::TooLong, "{start:?}");
        let long = file([FRIENDS_JSON.as_bytes(), &vec![filler.max(b' '); 5 << 20], b"\n"].concat());
        assert!(
            matches!(solve(&Job::new(), &long), (answers, Some(Error::Invalid(board))) if answers == [4] && board.cause == Cause::TooLong)
        );
    }
    let huge = cause_of(b"1000000 1000000\n".chain(io::repeat(b'A')));
    assert_eq!(huge, Cause::SizeOutOfRange { rows: 1_000_000, cols: 1_000_000 });
}

#[test]
fn nesting_is_limited() {
    let nested = |depth: usize| {
        format!("{{\"board\":[\"A\"],\"x\":{}{}}}\n", "[".repeat(depth), "]".repeat(depth)).repeat(2)
    };
    assert_eq!(Job::new().answers(stream(&nested(63))).unwrap(), [0, 0]);
    assert_eq!(cause_of(nested(64).as_bytes()), Cause::TooDeep);
    assert_eq!(cause_of(nested(400_000).as_bytes()), Cause::TooDeep);
}

#[cfg(unix)]
#[test]
fn a_file_that_shrinks_or_changes_is_an_error() {
    /// Sets the file's length and dates it when the first answers arrive.
    struct Saboteur<'a>(&'a std::fs::File, u64, Vec<u8>);
    impl Write for Saboteur<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.set_len(self.1)?;
            self.0.set_modified(std::time::UNIX_EPOCH)?;
            self.2.write(bytes)
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let boards = common::boards::<Friends>(5, 100, 64);
    let text = common::text(&boards).repeat(400);
    let expected: String =
        common::answers(&boards).repeat(400).iter().map(|answer| answer.to_string() + "\n").collect();
    for content in [convert(&Job::new(), stream(&text), Format::Packed).unwrap(), text.into_bytes()] {
        for (threads, left) in [(1, 0), (2, content.len() / 2), (2, content.len() - 1), (1, content.len())] {
            let input = file(&content);
            let mut saboteur = Saboteur(input.as_file(), left as u64, Vec::new());
            let result = Job::new()
                .threads(threads)
                .solve([&input], Solve::to(Output::writer("saboteur", &mut saboteur)));
            assert!(matches!(result, Err(Error::Changed { .. })), "{result:?}");
            assert!(expected.as_bytes().starts_with(&saboteur.2));
        }
    }
}
