//! The known mistakes, and the statistics that say which of them a dataset catches.

use std::collections::{BTreeMap, HashSet};

use bitfall::dataset::{Profile, Recipe};
use bitfall::{Blocks, Board, Error, Format, Friends, Job, Pitfall, Puzzle};

use crate::common::{self, Draw};
use crate::{convert, jobs, stream};

/// Each line has a pitfall, a board, the right answer and the mistaken one.
fn check_witnesses<P: Puzzle>(table: &str, board: impl Fn(&str) -> Board<P>) {
    let mut names = Vec::new();
    for line in table.lines() {
        let [name, rows, right, got] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (_, answer) = board(rows).mistaken_answers().find(|(pitfall, _)| pitfall.name == name).unwrap();
        assert_eq!(
            (Some(board(rows).solve().answer), answer),
            (right.parse().ok(), got.parse().ok()),
            "{name}"
        );
        names.push(name);
    }
    assert_eq!(names, Pitfall::all::<P>().iter().map(|pitfall| pitfall.name).collect::<Vec<_>>());
}

#[test]
fn each_pitfall_gives_its_own_wrong_answer() {
    check_witnesses::<Friends>(include_str!("../cases/friends-pitfalls.tsv"), |rows| rows.parse().unwrap());
    let id = |cell: u8| if cell == b'Z' { 200 } else { cell - b'0' };
    check_witnesses::<Blocks>(include_str!("../cases/blocks-pitfalls.tsv"), |rows| {
        Board::from_rows(rows.split('/').map(|row| row.bytes().map(id).collect::<Vec<_>>())).unwrap()
    });
}

/// Where its mistake cannot matter, a variation is the rules themselves.
#[test]
fn the_variations_are_right_but_for_their_mistake() {
    fn check<P: Draw>(name: &str) {
        let mut compared = 0;
        for board in common::boards::<P>(3, 300, 64) {
            let answers: Vec<_> = board.mistaken_answers().collect();
            if let Some(&(_, Some(answer))) = answers.iter().find(|(pitfall, _)| pitfall.name == name) {
                assert_eq!(answer, board.solve_by_reference().answer, "{board}");
                compared += 1;
            }
        }
        assert!(compared > 30);
    }
    check::<Friends>("letter-z-out-of-range");
    check::<Blocks>("id-200-out-of-range");
}

fn check_exact_stats<P: Draw>() {
    let boards =
        [common::boards::<P>(1, 150, 40), common::boards::<P>(1, 40, 40), common::boards::<P>(2, 150, 5)]
            .concat();
    let distinct: HashSet<_> = boards.iter().collect();
    let tally = |value: fn(&Board<P>) -> usize| {
        let mut counts = BTreeMap::new();
        for board in &boards {
            *counts.entry(value(board)).or_insert(0) += 1;
        }
        Vec::from_iter(counts)
    };
    let (first, second) = boards.split_at(160);
    for job in jobs() {
        let packed = convert(&job, stream(&common::jsonl(second)), Format::Packed).unwrap();
        let stats = job.stats([stream(&common::text(first)), stream(&packed)]).unwrap();
        assert_eq!((stats.puzzle, stats.boards), (Some(P::KIND), boards.len() as u64));
        assert_eq!(
            (stats.duplicates, stats.duplicates_are_estimated),
            ((boards.len() - distinct.len()) as u64, false)
        );
        assert_eq!(stats.rows.iter().collect::<Vec<_>>(), tally(Board::height));
        assert_eq!(stats.cols.iter().collect::<Vec<_>>(), tally(Board::width));
        assert_eq!(stats.answers.iter().collect::<Vec<_>>(), tally(|board| board.solve().answer.into()));
        assert_eq!(stats.rounds.iter().collect::<Vec<_>>(), tally(|board| board.solve().rounds.into()));
        assert_eq!(stats.answers.bins(7).iter().map(|(_, boards)| boards).sum::<u64>(), stats.boards);
        let mut caught = vec![0; stats.pitfalls.len()];
        for board in &distinct {
            caught
                .iter_mut()
                .zip(board.mistaken_answers())
                .for_each(|(caught, (_, got))| *caught += u64::from(got != Some(board.solve().answer)));
        }
        assert_eq!(stats.pitfalls.iter().map(|catch| catch.caught).collect::<Vec<_>>(), caught);
        assert!(stats.pitfalls.iter().all(|catch| !catch.is_sampled && catch.tried == distinct.len() as u64));
    }
}

#[test]
fn the_stats_of_a_small_dataset_are_exact() {
    check_exact_stats::<Friends>();
    check_exact_stats::<Blocks>();
}

#[test]
fn a_sample_depends_on_neither_the_order_nor_the_threads() {
    let recipe = Recipe::<Friends>::new().profile(Profile::Uniform).rows(4).cols(4).tiles(3).count(40_000);
    let mut boards = Job::new().generate_boards(&recipe).unwrap();
    let forward = Job::new().threads(1).stats([stream(&common::text(&boards))]).unwrap();
    boards.reverse();
    assert_eq!(Job::new().threads(3).stats([stream(&common::text(&boards))]).unwrap(), forward);
    let swapped = forward.pitfalls.iter().find(|catch| catch.pitfall.name == "m-and-n-swapped").unwrap();
    assert_eq!((swapped.caught, swapped.tried, swapped.is_sampled), (0, 10_000, true));
}

#[test]
fn stats_take_no_boards_but_not_two_puzzles() {
    assert_eq!(Job::new().stats([stream("")]).map(|stats| (stats.puzzle, stats.boards)).unwrap(), (None, 0));
    assert!(matches!(
        Job::new().stats(["data/friends.txt", "data/blocks.txt"]),
        Err(Error::WrongPuzzle { .. })
    ));
}
