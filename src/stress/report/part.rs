//! The reports of one shard, in a form that can be stored and joined with the others.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Counterexample, Report, Verdict};
use crate::puzzle::with_puzzle;
use crate::stress::{Actual, StressError};
use crate::{Board, Pitfall, PuzzleKind};

/// What one [`Shard`](crate::Shard) of a stress test found. It serialises as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Whether the shards have divided the cases of one solution, and not the solutions.
    divides_cases: bool,
    reports: Vec<Stored>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    solution: String,
    puzzle: Option<PuzzleKind>,
    verdict: Result<Verdict, String>,
    cases: u64,
    seed: u64,
    counterexample: Option<StoredBoard>,
    pitfall: Option<String>,
    message: Option<String>,
    output: String,
    keeps_state: bool,
    elapsed: Duration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredBoard {
    rows: Vec<Vec<u8>>,
    actual: Actual,
    call: Option<String>,
}

impl Part {
    /// The reports of one shard of a test of so many `solutions`.
    #[must_use]
    pub fn new(reports: &[Report], solutions: usize) -> Self {
        Self { divides_cases: solutions == 1, reports: reports.iter().map(Stored::from).collect() }
    }

    /// Joins all shards, in order, into the reports of the undivided test.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Vec<Report> {
        let mut all: Vec<Stored> = Vec::new();
        for Self { divides_cases, reports } in parts {
            for mut later in reports {
                match all.last_mut().filter(|_| divides_cases) {
                    None => all.push(later),
                    // The undivided test would have ended at its first failure.
                    Some(earlier) if earlier.verdict != Ok(Verdict::Passed) => {}
                    Some(earlier) => {
                        later.cases += earlier.cases;
                        later.elapsed += earlier.elapsed;
                        later.keeps_state |= earlier.keeps_state;
                        *earlier = later;
                    }
                }
            }
        }
        all.into_iter().map(Report::from).collect()
    }
}

impl From<&Report> for Stored {
    fn from(report: &Report) -> Self {
        let store = |Counterexample { rows, actual, call, .. }| StoredBoard { rows, actual, call };
        Self {
            solution: report.solution.clone(),
            puzzle: report.puzzle,
            verdict: report.verdict.as_ref().copied().map_err(ToString::to_string),
            cases: report.cases,
            seed: report.seed,
            counterexample: report.counterexample.clone().map(store),
            pitfall: report.pitfall.map(|pitfall| pitfall.name.into()),
            message: report.message.clone(),
            output: report.output.clone(),
            keeps_state: report.keeps_state,
            elapsed: report.elapsed,
        }
    }
}

impl From<Stored> for Report {
    fn from(stored: Stored) -> Self {
        let Stored { solution, puzzle, cases, seed, message, output, keeps_state, elapsed, .. } = stored;
        let restore = |(puzzle, StoredBoard { rows, actual, call })| with_puzzle!(puzzle, P => Some(Counterexample::new(&Board::<P>::from_rows(rows).ok()?, actual, call)));
        let known = puzzle.map_or(&[][..], |puzzle| with_puzzle!(puzzle, P => Pitfall::all::<P>()));
        let pitfall = known.iter().copied().find(|pitfall| Some(pitfall.name) == stored.pitfall.as_deref());
        let (verdict, counterexample) = (
            stored.verdict.map_err(StressError::Recorded),
            puzzle.zip(stored.counterexample).and_then(restore),
        );
        Self {
            solution,
            puzzle,
            verdict,
            cases,
            seed,
            counterexample,
            pitfall,
            message,
            output,
            keeps_state,
            elapsed,
        }
    }
}
