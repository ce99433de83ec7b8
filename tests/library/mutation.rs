//! Damaged files: the readers must accept and refuse exactly what a plain reading of the docs does.

use bitfall::{Blocks, Board, Format, Friends, Output, Puzzle, PuzzleKind, Solve};
use serde_json::Value;

use crate::common::{self, Draw, Rng};
use crate::faults::keep_going;
use crate::{file, jobs, solve, stream, trickle};

/// The answers before the first fault, and whether there is one.
type Reading = (Vec<u16>, bool);

fn until_fault<P: Puzzle>(boards: impl Iterator<Item = Option<Board<P>>>) -> Reading {
    let mut answers = Vec::new();
    for board in boards {
        let Some(board) = board else { return (answers, true) };
        answers.push(board.solve_by_reference().answer);
    }
    (answers, false)
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|&byte| byte == b'\n')
        .filter(|line| !line.iter().all(|byte| b" \t\r\x0b\x0c,;".contains(byte)))
}

fn words(line: &[u8]) -> Vec<&[u8]> {
    line.split(|byte| b" \t\r\x0b\x0c,;".contains(byte)).filter(|word| !word.is_empty()).collect()
}

fn numbers(line: &[u8]) -> Option<Vec<u8>> {
    words(line)
        .into_iter()
        .map(|word| str::from_utf8(word).ok().filter(|word| !word.starts_with('+'))?.parse().ok())
        .collect()
}

fn read_text<P: Puzzle>(bytes: &[u8], looks_ahead: bool) -> Reading {
    let is_friends = P::KIND == PuzzleKind::Friends;
    let is_surplus = |line: &&[u8]| match words(line)[..] {
        ref words if is_friends => {
            let count = |kind: fn(&u8) -> bool| line.iter().filter(|byte| kind(byte)).count();
            let has_number = words.iter().take(2).any(|word| word.iter().all(u8::is_ascii_digit));
            !has_number && count(u8::is_ascii_digit) <= count(u8::is_ascii_alphabetic)
        }
        ref words => words.len() > 2,
    };
    let mut rest = lines(bytes).peekable();
    until_fault::<P>(std::iter::from_fn(|| {
        let size = numbers(rest.next()?);
        let (height, width) = match size.as_deref() {
            Some(&[height, width]) => (height.into(), width.into()),
            Some(&[both]) if !is_friends => (both.into(), both.into()),
            _ => return Some(None),
        };
        let cells = |line| if is_friends { Some(words(line).concat()) } else { numbers(line) };
        let rows: Option<Vec<_>> = rest.by_ref().take(height).map(cells).collect();
        let board = rows.and_then(|rows| Board::from_rows(rows).ok());
        let has_surplus = looks_ahead && rest.peek().is_some_and(is_surplus);
        Some(board.filter(|board| (board.height(), board.width()) == (height, width) && !has_surplus))
    }))
}

fn read_jsonl<P: Puzzle>(bytes: &[u8], _looks_ahead: bool) -> Reading {
    until_fault::<P>(lines(bytes).map(|line| {
        let text = str::from_utf8(line).ok()?;
        let record: Value = serde_json::from_str(text).ok()?;
        let field = |name: &str| {
            record.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        let is_repeated = |key: &&str| text.to_lowercase().matches(&format!("\"{key}\":")).count() > 1;
        let cells = |row: &Value| match P::KIND {
            PuzzleKind::Friends => row.as_str().map(Vec::from),
            PuzzleKind::Blocks => {
                let id = |cell: &Value| (0..=u8::MAX).find(|&id| cell.as_f64() == Some(id.into()));
                row.as_array()?
                    .iter()
                    .map(|cell| cell.as_u64().map_or_else(|| id(cell), |id| id.try_into().ok()))
                    .collect()
            }
        };
        let board =
            Board::from_rows(field("board")?.as_array()?.iter().map(cells).collect::<Option<Vec<_>>>()?)
                .ok()?;
        let agrees = |name, side: usize| field(name).is_none_or(|given| given.as_f64() == Some(side as f64));
        let is_sound = agrees("m", board.height())
            && agrees("n", board.width())
            && !["m", "n", "id", "board"].iter().any(is_repeated);
        is_sound.then_some(board)
    }))
}

/// Changes, adds, removes or swaps a byte or two after the first record.
fn mutate(rng: &mut Rng, text: &str, keep: usize) -> Vec<u8> {
    const BYTES: &[u8] = b"0000112559   \n\n\r\t,,[]]{}\"\":;AABZazq@`[-.\\\0\x89\xb0\xff";
    let mut bytes = text.as_bytes().to_vec();
    let at = keep + rng.below(bytes.len() - keep - 12);
    for at in [at, at + rng.below(8)].into_iter().take(1 + rng.below(2)) {
        match rng.below(6) {
            0 | 1 => bytes[at] = rng.pick(BYTES),
            2 => bytes.insert(at, rng.pick(BYTES)),
            3 => _ = bytes.remove(at),
            4 => bytes.swap(at, at + 1),
            _ => bytes[at] ^= 1 << rng.below(8),
        }
    }
    bytes
}

/// Short files of any boards, and then files long and even enough for the readers' shortcuts.
fn samples<P: Draw>(rng: &mut Rng) -> Vec<Vec<Board<P>>> {
    let mut samples: Vec<_> = (0..32)
        .map(|seed| {
            let (count, longest) = rng.pick(&[(40, 6), (14, 12), (4, 40)]);
            common::boards::<P>(seed, count, longest)
        })
        .collect();
    samples.push(common::boards(0, 60, 20));
    for (count, rows, cols) in
        [(300, 3, 4), (90, 8, 8), (120, 1, 9), (40, 12, 11), (24, 9, 31), (24, 10, 32), (20, 9, 64)]
    {
        samples.push((0..count).map(|_| P::draw_evenly(rng, rows, cols)).collect());
    }
    samples
}

fn check<P: Draw>(spell: impl Fn(&[Board<P>]) -> String, read: fn(&[u8], bool) -> Reading) {
    let (rng, mut accepted) = (&mut Rng::new(7), 0);
    for boards in samples::<P>(rng) {
        let (text, keep) = (spell(&boards), spell(&boards[..1]).len());
        for _ in 0..50 {
            let bytes = mutate(rng, &text, keep);
            let (input, as_file, as_stream) = (file(&bytes), read(&bytes, true), read(&bytes, false));
            let piece = rng.pick(&[9 + bytes.len() / 100, 400, 100_000]);
            accepted += usize::from(!as_file.1);
            for job in jobs() {
                for ((answers, error), expected) in
                    [(solve(&job, &input), &as_file), (solve(&job, trickle(&bytes, piece)), &as_stream)]
                {
                    assert_eq!(
                        &(answers, error.is_some()),
                        expected,
                        "{job:?} {error:?}\n{}",
                        bytes.escape_ascii()
                    );
                }
            }
        }
    }
    assert!((30..1900).contains(&accepted), "{accepted} of 2,000 were valid, which tests only one side");
}

/// Indented and double-spaced text, with commas between numbers and spaces between letters.
fn spaced_out<P: Puzzle>(boards: &[Board<P>]) -> String {
    let text = common::text(boards).replace(' ', ", ").replace('\n', "\n\n ");
    text.chars().flat_map(|cell| [Some(cell), cell.is_alphabetic().then_some(' ')]).flatten().collect()
}

#[test]
fn friends_text() {
    check::<Friends>(common::text, read_text::<Friends>);
    check::<Friends>(|boards| common::text(boards).replace('\n', "\r\n"), read_text::<Friends>);
    check::<Friends>(spaced_out, read_text::<Friends>);
}

#[test]
fn blocks_text() {
    check::<Blocks>(common::text, read_text::<Blocks>);
    check::<Blocks>(|boards| common::text(boards).replace('\n', " \r\n"), read_text::<Blocks>);
    check::<Blocks>(spaced_out, read_text::<Blocks>);
}

fn python_spacing<P: Puzzle>(boards: &[Board<P>]) -> String {
    common::jsonl(boards)
        .replace(',', ", ")
        .replace(':', ": ")
        .replace('}', r#", "tag": "a b", "share": 0.25, "ok": false, "more": [true]}"#)
}

#[test]
fn friends_jsonl() {
    check::<Friends>(common::jsonl, read_jsonl::<Friends>);
    check::<Friends>(python_spacing, read_jsonl::<Friends>);
}

#[test]
fn blocks_jsonl() {
    check::<Blocks>(common::jsonl, read_jsonl::<Blocks>);
    check::<Blocks>(python_spacing, read_jsonl::<Blocks>);
}

/// Lines that could each be a size or a row, in any order, are the hardest to cut into chunks.
#[test]
fn how_a_stream_arrives_changes_nothing() {
    let friends = ["2 2", "1 2", "3 2", "9 2", "0 0", "x 2", "AA", "AA", "AB", "A", "A1", "", " "];
    let blocks =
        ["1", "2", "3", "3 2", "1 3", "2 3", "9 2", "0", "0 0", "3 0", "3 3", "0 0 0", "3 0 0", "3 3 3", ""];
    let rng = &mut Rng::new(11);
    for (puzzle, lines) in [(PuzzleKind::Friends, &friends[..]), (PuzzleKind::Blocks, &blocks[..])] {
        let job = bitfall::Job::new().threads(1).puzzle(puzzle);
        for _ in 0..10_000 {
            let text: String = (0..rng.below(14)).flat_map(|_| [rng.pick(lines), "\n"]).collect();
            let whole = keep_going(&job, stream(&text));
            assert_eq!(keep_going(&job, trickle(text.as_bytes(), 1 + rng.below(12))), whole, "{text:?}");
        }
    }
}

/// Boards are encoded many at a time and out of order, so those after an invalid one must be taken back.
#[test]
fn an_invalid_board_leaves_the_others_as_they_are() {
    let boards = common::boards::<Friends>(4, 900, 40);
    let is_spoiled = |index: usize| index % 37 == 20;
    let rows = |board| Value::from(common::rows(board, ""));
    let expected: Vec<_> = boards
        .iter()
        .enumerate()
        .map(|(index, board)| if is_spoiled(index) { Value::Null } else { rows(board) })
        .collect();
    for spell in [common::text, common::jsonl] {
        let spoil = |(index, board): (usize, &Board<Friends>)| {
            let (mut text, last_row) =
                (spell(std::slice::from_ref(board)), common::rows(board, "").pop().unwrap());
            if is_spoiled(index) {
                let end = text.find("\"]").unwrap_or(text.len() - 1);
                text.replace_range(end - last_row.len()..=end - last_row.len(), "?");
            }
            text
        };
        let text: String = boards.iter().enumerate().map(spoil).collect();
        for job in jobs() {
            let mut records = Vec::new();
            let solve =
                Solve::to(Output::writer("memory", &mut records)).format(Format::Jsonl).keep_going(|_| {});
            job.solve([stream(&text)], solve).unwrap();
            let records = serde_json::Deserializer::from_slice(&records).into_iter::<Value>();
            assert_eq!(
                records.map(|record| record.unwrap()["board"].take()).collect::<Vec<_>>(),
                expected,
                "{job:?}"
            );
        }
    }
}

/// Text is turned into tokens in pieces, and a byte that no piece accepts may follow any of them.
#[test]
fn a_foreign_byte_after_any_board_is_placed_right() {
    for boards in (1000..1050).chain([2048]) {
        for foreign in [0xFF, 0, b'x'] {
            let clean = |count: usize| b"1\n0\n".repeat(count);
            let bytes = [clean(boards), vec![foreign, b'\n'], clean(2000)].concat();
            for job in jobs() {
                let (answers, error) = solve(&job, file(&bytes).path());
                assert_eq!(answers.len(), boards, "{job:?}");
                assert!(error.unwrap().to_string().contains(&format!(":{}:", 2 * boards + 1)), "{job:?}");
            }
        }
    }
}

/// Each of these lines would take all the later ones for its value, if a value could leave its line.
#[test]
fn a_value_ends_with_its_line() {
    let text = format!("{{\"board\":[\"A\"]}}\n{}", "{\"a\":\n".repeat(50_000));
    let job = bitfall::Job::new().threads(1);
    assert_eq!(keep_going(&job, stream(&text)).0, format!("0\n{}", "invalid\n".repeat(50_000)));
}

/// A number past 254 becomes the same token as a line end, and must not pass for one.
#[test]
fn a_large_id_does_not_end_a_row() {
    let clean = "2\n0 0\n0 0\n".repeat(600);
    for bad in ["2\n0 0 300 0 0\n", "2\n0 0 255 0 0\n", "2\n0 1000\n0 0\n", "2 3\n\n\n\n\n\n0 0\n"] {
        for job in jobs() {
            let (answers, error) = solve(&job, stream(&format!("{clean}{bad}{clean}")));
            assert_eq!((answers.len(), error.is_some()), (600, true), "{bad:?} {job:?}");
        }
    }
}

/// The fast readers classify bytes by tables of their low bits, in which other bytes could pass for good ones.
#[test]
fn every_byte_is_told_apart() {
    fn check<P: Puzzle>(board: &str, marked: &str) {
        let clean = board.repeat(12_000 / board.len());
        let (before, after) = marked.split_once('?').unwrap();
        for byte in 0..=u8::MAX {
            let bytes =
                [clean.as_bytes(), before.as_bytes(), &[byte], after.as_bytes(), clean.as_bytes()].concat();
            for job in jobs() {
                let (answers, error) = solve(&job, &file(&bytes));
                assert_eq!((answers, error.is_some()), read_text::<P>(&bytes, true), "{byte:#x} {job:?}");
            }
        }
    }
    let tall = |last: &str| format!("24 4\n{}{last}\n", "ABQZ\nAAZZ\nQQZZ\n".repeat(7) + "ABQZ\nBAZQ\n");
    check::<Friends>(&tall("BAZQ"), &tall("B?ZQ"));
    check::<Blocks>("3\n0 0 0\n0 0 0\n0 0 0\n", "3\n0 12 0\n12?12 12\n0 0 0\n");
}

/// Only the last three digits of an id are added up, so those before them must all be zeros.
#[test]
fn an_id_is_read_whole_however_long() {
    let clean = "3\n0 0 0\n0 0 0\n0 0 0\n".repeat(600);
    for start in
        ["", "0", "00", "1", "10", "100", "01", "0100", "9", &"0".repeat(70), &format!("1{}", "0".repeat(70))]
    {
        for end in ["007", "099", "100", "254", "255", "256", "999"] {
            let text = format!("{clean}3\n0 {end} 0\n{end} {start}{end} {end}\n0 0 0\n{clean}");
            let is_valid = end <= "255" && start.bytes().all(|digit| digit == b'0');
            for job in jobs() {
                let (answers, error) = solve(&job, &file(text.as_bytes()));
                let expected = if is_valid { (1201, Some(&1), false) } else { (600, None, true) };
                assert_eq!(
                    (answers.len(), answers.get(600), error.is_some()),
                    expected,
                    "{start}{end} {job:?}"
                );
            }
        }
    }
}
