//! Games, round by round.

use bitfall::explain::{Explain, ExplainError, Explained, Game, TextStyle, View};
use bitfall::{Blocks, Board, Cause, Error, Format, Friends, Input, Job, Output, Puzzle};

use crate::common::{self, Draw};
use crate::{convert, file, jobs, stream, trickle};

fn explain<'a>(job: &Job<'_>, input: impl Into<Input<'a>>, index: usize) -> Result<Seen, ExplainError> {
    let mut text = Vec::new();
    let explain = Explain::to(Output::writer("memory", &mut text), View::Text(TextStyle::new()));
    let explained = job.explain(input, explain.index(index as u64))?;
    Ok((String::from_utf8(text).unwrap(), explained))
}

type Seen = (String, Explained);

fn invalid(result: Result<Seen, ExplainError>) -> (u64, u64, Cause) {
    let Err(ExplainError::Job(Error::Invalid(board))) = result else { panic!("{result:?}") };
    (board.line, board.board, board.cause)
}

/// The lines of the first round, with no other beside it.
fn first_round<P: Puzzle>(board: &Board<P>, width: usize) -> String {
    Game::play(board).text(TextStyle::new().width(width)).split("\n\n").nth(1).unwrap().into()
}

#[test]
fn squares_that_touch_are_told_apart_at_either_spacing() {
    let board: Board<Friends> = "CDCDE/AABBE/AABBF".parse().unwrap();
    let rounds = |rows: [&str; 3]| format!("Round 1: +8 = 8\n{}\n8 vanish, 4 fall", rows.join("\n"));
    assert_eq!(first_round(&board, 15), rounds([" C↓ D↓ C↓ D↓ E", "[A  A][B  B] E", "[A  A][B  B] F"]));
    assert_eq!(first_round(&board, 11), rounds([" C↓D↓C↓D↓E", "[A A|B B]E", "[A A|B B]F"]));
}

#[test]
fn every_piece_that_stays_names_what_blocks_it() {
    let rows =
        [[1, 0, 0, 0, 2, 0], [1, 1, 1, 2, 2, 2], [0, 0, 3, 0, 4, 4], [0, 3, 3, 3, 0, 4], [0, 0, 0, 0, 0, 4]];
    let expected = "\
Round 1: +2 = 2
[1 # #|# 2 #]
[1 1 1|2 2 2]
 . x 3 x 4 4
 . 3 3 3 x 4
 . . . . x 4
1 goes
2 goes
3 blocked by 1, 2
4 blocks itself";
    assert_eq!(first_round(&Board::<Blocks>::from_rows(rows).unwrap(), 20), expected);
}

#[test]
fn a_board_too_wide_comes_in_parts_with_its_brackets_left_open() {
    let board: Board<Friends> = "BAAC/CAAB".parse().unwrap();
    let expected = "Round 1: +4 = 4\ncolumns 1 to 2\n B[A\n C[A\ncolumns 3 to 4\n A]C\n A]B\n4 vanish";
    assert_eq!(first_round(&board, 5), expected);
}

fn without_colour(text: &str) -> String {
    let mut parts = text.split('\x1b');
    let plain: String =
        parts.next().into_iter().chain(parts.map(|part| part.split_once('m').unwrap().1)).collect();
    plain.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn views_agree_with_the_kernel<P: Draw>() {
    let boards = [common::boards::<P>(2, 40, 12), common::boards(4, 4, 64)].concat();
    for (board, width) in boards.iter().zip([60, 80, 131].into_iter().cycle()) {
        let (game, outcome, style) = (Game::play(board), board.solve(), TextStyle::new().width(width));
        assert_eq!(game.outcome(), outcome, "{board:?}");
        let text = game.text(style);
        assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
        assert_eq!(without_colour(&game.text(style.colour(true))), text);
        for view in [text, game.svg(), game.html()] {
            let rounds = (1..=1024).take_while(|round| view.contains(&format!("Round {round}: +"))).count();
            assert_eq!(rounds, usize::from(outcome.rounds), "{board:?}");
            assert!(view.contains(&format!("End: answer {}", outcome.answer)), "{board:?}");
        }
    }
}

#[test]
fn every_view_has_every_round_and_text_keeps_to_its_width() {
    views_agree_with_the_kernel::<Friends>();
    views_agree_with_the_kernel::<Blocks>();
}

#[test]
fn a_users_text_stays_text() {
    let board: Board<Friends> = "AA/AA".parse().unwrap();
    let game = Game::play(&board).with_detail("<i>", "</script>&\x1b[2J\n\u{202e}\u{ffff}한글");
    let escaped = r"\u{1b}[2J\n\u{202e}\u{ffff}한글";
    assert!(game.text(TextStyle::new()).contains(&format!("\n<i>: </script>&{escaped}\n")));
    for markup in [game.svg(), game.html()] {
        assert!(markup.contains(&format!(">&lt;i&gt;: &lt;/script&gt;&amp;{escaped}<")));
    }
    let long = Game::play(&board).with_detail("id", "x".repeat(1000)).text(TextStyle::new());
    assert!(long.contains(&format!("\nid: {}...\n", "x".repeat(80))));
}

#[test]
fn a_picture_has_nothing_that_could_clash_with_another() {
    let svg = Game::play(&common::boards::<Blocks>(6, 1, 20)[0]).svg();
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
    assert!([" id=", " class=", "<style", "<script", "href"].iter().all(|shared| !svg.contains(shared)));
}

fn finds_each_board<P: Draw>() {
    let boards = common::boards::<P>(8, 2100, 10);
    let jsonl = common::jsonl(&boards);
    let packed = convert(&Job::new(), stream(&jsonl), Format::Packed).unwrap();
    let (text, last) = (file(common::text(&boards)), boards.len() - 1);
    for index in [0, 1023, 1024, 1500, last] {
        let bare = Game::play(&boards[index]).with_detail("index", index);
        let whole =
            bare.clone().with_detail("id", index).with_detail("answer in the input", bare.outcome().answer);
        for job in jobs() {
            let inputs = [Input::from(&text), trickle(jsonl.as_bytes(), 5000), stream(&packed)];
            for (input, expected) in inputs.into_iter().zip([&bare, &whole, &whole]) {
                let (shown, explained) = explain(&job, input, index).unwrap();
                assert_eq!((shown, explained.has_more), (expected.text(TextStyle::new()), index < last));
            }
        }
    }
}

#[test]
fn an_index_finds_its_board_in_every_format() {
    finds_each_board::<Friends>();
    finds_each_board::<Blocks>();
}

#[test]
fn invalid_boards_count_on_any_number_of_threads() {
    let record = |id| format!("{{\"id\":{id},\"board\":[\"A{}\"]}}\n", if id % 7 == 0 { '?' } else { 'B' });
    let input = file((0..150_000).map(record).collect::<String>());
    for job in [Job::new().threads(1), Job::new().threads(3)] {
        assert!(explain(&job, &input, 140_001).unwrap().0.contains("\nid: 140001\n"));
    }
    assert!(matches!(invalid(explain(&Job::new(), &input, 700)), (701, 701, Cause::NotATile { .. })));
}

#[test]
fn a_surplus_row_spoils_its_own_board_alone_however_it_arrives() {
    let (job, text) = (Job::new(), "2 2\nAA\nAA\n2 2\nBB\nBB\nBB\n1 1\nC\n1 1\nD\n");
    let saved = file(text);
    let inputs = || [Input::from(&saved), stream(text), trickle(text.as_bytes(), 1)];
    for input in inputs() {
        assert_eq!(invalid(explain(&job, input, 1)), (7, 2, Cause::SurplusRow));
    }
    for (index, row) in [(0, "[A  A]"), (2, "\n C\n")] {
        assert!(
            inputs()
                .map(|input| explain(&job, input, index).unwrap().0)
                .iter()
                .all(|text| text.contains(row))
        );
    }
}

#[test]
fn an_index_past_the_end_gives_the_number_of_boards() {
    for (text, index, count) in [("", 0, 0), ("1 1\nA\n1 1\n?\n", 2, 2), ("1 1\nA\n", usize::MAX, 1)] {
        let result = explain(&Job::new(), stream(text), index);
        assert!(
            matches!(result, Err(ExplainError::NoSuchBoard { boards, .. }) if boards == count),
            "{result:?}"
        );
    }
}

#[test]
fn an_input_in_no_format_says_so_at_any_index() {
    for index in [0, 3] {
        assert_eq!(invalid(explain(&Job::new(), stream("<?xml?>\n"), index)), (1, 1, Cause::UnknownFormat));
    }
}
