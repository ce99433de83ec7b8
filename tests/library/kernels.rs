//! The kernels against known answers and against the reference solvers.

use bitfall::{Blocks, Board, Friends, MAX_SIDE, Outcome, Puzzle};

use crate::common::{self, Draw, Rng};
use crate::{jobs, stream};

fn check_cases<P: Puzzle>(cases: &str) {
    let mut expected = Vec::new();
    for line in cases.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let cells = |row: &serde_json::Value| {
            row.as_str().map_or_else(|| serde_json::from_value(row.clone()).unwrap(), Vec::<u8>::from)
        };
        let board = Board::<P>::from_rows(case["board"].as_array().unwrap().iter().map(cells)).unwrap();
        assert_eq!(board.solve_by_reference().answer, case["answer"], "{line}");
        assert_eq!(board.solve(), board.solve_by_reference(), "{line}");
        expected.push(board.solve().answer);
    }
    assert!(expected.len() > 10);
    for job in jobs() {
        assert_eq!(job.answers(stream(cases)).unwrap(), expected, "{job:?}");
    }
}

#[test]
fn known_cases() {
    check_cases::<Friends>(include_str!("../cases/friends.jsonl"));
    check_cases::<Blocks>(include_str!("../cases/blocks.jsonl"));
}

/// Checks every back end, from memory and from text, and returns the most rounds of any board.
fn check<P: Puzzle>(boards: &[Board<P>]) -> u16 {
    let expected: Vec<Outcome> = boards.iter().map(Board::solve_by_reference).collect();
    let text = common::text(boards);
    for job in jobs() {
        let (outcomes, answers) = (job.solve_boards(boards), job.answers(stream(&text)).unwrap());
        assert_eq!((outcomes.len(), answers.len()), (boards.len(), boards.len()));
        for (index, board) in boards.iter().enumerate() {
            assert_eq!(
                (outcomes[index], answers[index]),
                (expected[index], expected[index].answer),
                "{job:?}\n{board}"
            );
        }
    }
    expected.iter().map(|outcome| outcome.rounds).max().unwrap()
}

fn every_size() -> impl Iterator<Item = (usize, usize)> {
    (1..=MAX_SIDE).flat_map(|rows| (1..=MAX_SIDE).map(move |cols| (rows, cols)))
}

/// Each size is solved among other sizes, and then in a batch of its own.
fn check_every_size<P: Draw>() -> u16 {
    let rng = &mut Rng::new(1);
    let mixed: Vec<_> = every_size().map(|(rows, cols)| P::draw(rng, rows, cols)).collect();
    let alike = |(rows, cols): (usize, usize)| {
        check(&(0..2 + 200 / (rows * cols)).map(|_| P::draw(rng, rows, cols)).collect::<Vec<_>>())
    };
    every_size().map(alike).fold(check(&mixed), u16::max)
}

#[test]
fn friends_of_every_size() {
    assert!(check_every_size::<Friends>() >= 50, "the cascades are too shallow to test much");
}

#[test]
fn blocks_of_every_size() {
    assert!(check_every_size::<Blocks>() >= 25, "the stacks are too low to test much");
}

#[test]
fn long_runs_of_one_size() {
    let rng = &mut Rng::new(2);
    for (rows, cols) in [(2, 2), (6, 6), (8, 8), (7, 9), (12, 4), (13, 17), (30, 2), (64, 3), (5, 41)] {
        assert!(check(&(0..1100).map(|_| Friends::draw(rng, rows, cols)).collect::<Vec<_>>()) > 0);
        check(&(0..1100).map(|_| Blocks::draw(rng, rows, cols)).collect::<Vec<_>>());
    }
}

#[test]
fn even_boards_of_every_size() {
    let rng = &mut Rng::new(3);
    let sizes = || every_size().filter(|(rows, cols)| (rows + cols) % 3 == 0 || rows * cols <= 64);
    check(&sizes().map(|(rows, cols)| Friends::draw_evenly(rng, rows, cols)).collect::<Vec<_>>());
    check(&sizes().map(|(rows, cols)| Blocks::draw_evenly(rng, rows, cols)).collect::<Vec<_>>());
}

/// A board of many letters is passed over unless a quick look finds a square.
#[test]
fn a_lone_square_is_found_anywhere() {
    for (rows, cols) in [(9, 8), (17, 31), (10, 64)] {
        let board = |(top, left): (usize, usize)| {
            let cell = move |row: usize, col: usize| {
                let is_square = (top..top + 2).contains(&row) && (left..left + 2).contains(&col);
                if is_square { b'Z' } else { b'A' + ((7 * row + col) % 25) as u8 }
            };
            Board::<Friends>::from_rows(
                (0..rows).map(|row| (0..cols).map(|col| cell(row, col)).collect::<Vec<_>>()),
            )
            .unwrap()
        };
        let boards: Vec<_> =
            (0..rows).flat_map(|top| (0..cols).map(move |left| (top, left))).map(board).collect();
        assert_eq!(boards.iter().filter(|board| board.solve().answer == 0).count(), rows + cols - 1);
        check(&boards);
    }
}

#[test]
fn boards_of_one_letter_vanish_at_once() {
    let boards: Vec<_> = every_size()
        .map(|(rows, cols)| Board::<Friends>::from_rows(vec![vec![b'X'; cols]; rows]).unwrap())
        .collect();
    let cells = every_size().map(|(rows, cols)| if rows.min(cols) > 1 { (rows * cols) as u16 } else { 0 });
    let expected: Vec<_> = cells.map(|answer| Outcome { answer, rounds: answer.min(1) }).collect();
    for job in jobs() {
        assert_eq!(job.solve_boards(&boards), expected, "{job:?}");
    }
}

#[test]
fn every_two_letter_board_of_side_four() {
    let board =
        |bits: u32| (0..4).map(move |row| [0, 1, 2, 3].map(|col| b'A' + (bits >> (4 * row + col) & 1) as u8));
    let boards: Vec<_> = (0..1 << 16).map(|bits| Board::<Friends>::from_rows(board(bits)).unwrap()).collect();
    check(&boards);
    assert_eq!(boards.iter().filter(|board| board.solve().answer == 0).count(), 23_858);
}

/// The vector check counts centres; the plain one compares pictures. They must agree on any cells.
#[test]
fn block_validation_agrees_on_every_small_layout() {
    let job = bitfall::Job::new().threads(1).puzzle(bitfall::PuzzleKind::Blocks);
    let (mut text, mut expected) = (String::new(), String::new());
    for layout in 0..1_u32 << 16 {
        let rows = [0, 1, 2, 3].map(|row| [0, 1, 2, 3].map(|col| (layout >> (4 * row + col) & 1) as u8 * 7));
        if layout.count_ones() <= 5 || layout.count_ones() == 8 {
            text +=
                &rows.iter().fold("4\n".to_owned(), |text, [a, b, c, d]| format!("{text}{a} {b} {c} {d}\n"));
            expected += &Board::<Blocks>::from_rows(rows)
                .map_or("invalid\n".into(), |board| format!("{}\n", board.solve_by_reference().answer));
        }
    }
    assert_eq!(expected.lines().filter(|&line| line != "invalid").count(), 1 + 12 * 6);
    for job in jobs().chain([job]) {
        assert_eq!(crate::faults::keep_going(&job, stream(&text)).0, expected, "{job:?}");
    }
}
