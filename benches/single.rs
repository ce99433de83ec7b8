//! One board at a time, through the command line and through the library.

use bitfall::{Blocks, Board, Friends, Puzzle, PuzzleKind};

use crate::harness::table::{Column, column, nanoseconds, number};
use crate::harness::{Bench, Dataset, MEGABYTE, Result, Route};

/// The library goes through many boards, so that the processor cannot learn the branches of one.
const BYTES: usize = 4 * MEGABYTE;
const PROCESSES: usize = 50;

pub fn run(bench: &Bench) -> Result {
    bench.tabulate("single", "One board", |workload| {
        let data = Dataset::new(bench, workload, BYTES)?;
        match workload.puzzle {
            PuzzleKind::Friends => measure::<Friends>(bench, &data),
            PuzzleKind::Blocks => measure::<Blocks>(bench, &data),
        }
    })
}

fn measure<P: Puzzle>(bench: &Bench, data: &Dataset<'_>) -> Result<Column> {
    let boards = data.workload.boards::<P>(data.count)?;
    let (text, answer) =
        (data.workload.text(1), data.answers.split_inclusive('\n').next().unwrap_or_default());
    bench.save("one.txt", &text)?;
    let solve_each = || Ok(boards.iter().map(Board::solve).map(|it| it.answer).collect::<Vec<_>>());
    let [command, cat, library] = bench.race(&[
        bench.line("bitfall solve one.txt").printing(answer).repeated(PROCESSES),
        bench.line("cat one.txt").printing(&text).repeated(PROCESSES),
        Route::call("Board::solve", solve_each, |answers| data.are_answers(answers)).per(data.count),
    ])?;
    Ok(column([
        ("`bitfall solve`, ms", number(command * 1e3)),
        ("`cat`, ms", number(cat * 1e3)),
        ("`Board::solve`, ns", nanoseconds(library)),
    ]))
}
