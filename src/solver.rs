//! Runs a puzzle's kernel over a batch and puts the results back in input order.

use crate::simd::dispatch;
use crate::strip::{BATCH_LEN, Boards, Strip};
use crate::{Backend, Outcome, Puzzle};

/// The kernels of one back end, with room for a batch's results.
pub(crate) struct Solver {
    backend: Backend,
    in_order: Results,
    of_strip: Results,
}

struct Results {
    answers: Vec<u16>,
    rounds: Vec<u16>,
}

impl Results {
    fn new() -> Self {
        Self { answers: vec![0; BATCH_LEN], rounds: vec![0; BATCH_LEN] }
    }
}

impl Solver {
    pub(crate) fn new(backend: Backend) -> Self {
        Self { backend, in_order: Results::new(), of_strip: Results::new() }
    }

    /// The answers alone, which are quicker to find than whole outcomes.
    pub(crate) fn answers<P: Puzzle>(&mut self, boards: &Boards<'_>) -> &[u16] {
        self.solve::<P>(boards, false);
        &self.in_order.answers[..boards.len]
    }

    pub(crate) fn outcomes<P: Puzzle>(
        &mut self,
        boards: &Boards<'_>,
    ) -> impl Iterator<Item = Outcome> + Clone {
        let (answers, rounds) = self.columns::<P>(boards, true);
        answers.iter().zip(rounds).map(|(&answer, &rounds)| Outcome { answer, rounds })
    }

    /// The answers and the rounds, which are none unless they are asked for.
    pub(crate) fn columns<P: Puzzle>(&mut self, boards: &Boards<'_>, with_rounds: bool) -> (&[u16], &[u16]) {
        self.solve::<P>(boards, with_rounds);
        let Results { answers, rounds } = &self.in_order;
        (&answers[..boards.len], &rounds[..if with_rounds { boards.len } else { 0 }])
    }

    fn solve<P: Puzzle>(&mut self, boards: &Boards<'_>, with_rounds: bool) {
        if boards.strips.iter().map(|strip| strip.len).sum::<usize>() < boards.len {
            self.in_order.answers[..boards.len].fill(0);
            self.in_order.rounds[..boards.len].fill(0);
        }
        for strip in &boards.strips {
            let results = if strip.places.is_empty() { &mut self.in_order } else { &mut self.of_strip };
            let rounds = &mut results.rounds[..if with_rounds { strip.len } else { 0 }];
            solve_strip::<P>(self.backend, strip, &mut results.answers[..strip.len], rounds);
            scatter(strip, &self.of_strip.answers, &mut self.in_order.answers);
            if with_rounds {
                scatter(strip, &self.of_strip.rounds, &mut self.in_order.rounds);
            }
        }
    }
}

/// The one place where a kernel is compiled for each back end.
#[inline(never)]
pub(crate) fn solve_strip<P: Puzzle>(
    backend: Backend,
    strip: &Strip<'_>,
    answers: &mut [u16],
    rounds: &mut [u16],
) {
    dispatch!(backend, simd => P::solve(simd, strip, answers, rounds));
}

fn scatter(strip: &Strip<'_>, of_strip: &[u16], in_order: &mut [u16]) {
    let in_order = &mut in_order[..BATCH_LEN];
    for (place, &value) in strip.places().zip(of_strip) {
        in_order[place % BATCH_LEN] = value;
    }
}
