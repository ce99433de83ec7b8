//! A workload's boards in the scratch folder, with the baseline's answers to check routes by.

use std::fmt::Write;

use bitfall::Backend;

use super::{Bench, Result, Route, Workload};

pub const MEGABYTE: usize = 1_000_000;

/// The files `boards.txt` and `boards.bfb`.
pub struct Dataset<'a> {
    bench: &'a Bench,
    pub workload: Workload,
    pub count: usize,
    pub text: Vec<u8>,
    /// One a line.
    pub answers: String,
}

impl<'a> Dataset<'a> {
    /// Draws about this much text, in place of all earlier files.
    pub fn new(bench: &'a Bench, workload: &Workload, bytes: usize) -> Result<Self> {
        let count = workload.count_in(bench.scaled(bytes));
        let text = workload.text(count);
        bench.clear()?;
        bench.save("boards.txt", &text)?;
        bench.run("bitfall convert boards.txt -o boards.bfb")?;
        let answers =
            bench.run(format!("{} {} boards.txt", bench.baseline(bench.backend)?, workload.puzzle))?;
        Ok(Self { bench, workload: *workload, count, text, answers })
    }

    /// A line that must print the answers, timed for each board.
    pub fn solving(&self, line: impl Into<String>) -> Route<'_> {
        self.bench.line(line).printing(&self.answers).per(self.count)
    }

    /// `bitfall solve` on one thread.
    pub fn solve(&self, args: &str) -> Route<'_> {
        self.solving(format!("bitfall solve --threads 1 {args}"))
    }

    pub fn baseline(&self, backend: Backend) -> Result<Route<'_>> {
        Ok(self.solving(format!("{} {} boards.txt", self.bench.baseline(backend)?, self.workload.puzzle)))
    }

    pub fn are_answers(&self, answers: impl IntoIterator<Item = u16>) -> bool {
        answers.into_iter().map(Ok).eq(self.answers.lines().map(str::parse))
    }

    /// JSON Lines as `gen` writes them, with ids, answers and rounds.
    pub fn records(&self) -> Result<String> {
        let mut records = String::new();
        for (id, record) in self.bench.run("bitfall solve boards.bfb --format jsonl")?.lines().enumerate() {
            writeln!(records, r#"{{"id":{id},{}"#, &record[1..])?;
        }
        Ok(records)
    }
}
