//! One thread's drawing of boards, and its search for those that pass the filters.

use super::fingerprints;
use super::plan::Plan;
use crate::simd::dispatch;
use crate::solver::Solver;
use crate::strip::{BATCH_LEN, Batch};
use crate::{Backend, Puzzle};

/// One attempt at one board. It is all that is needed to draw that board again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    pub(super) index: u64,
    pub(super) attempt: u32,
}

impl Pick {
    pub(super) fn first(index: u64) -> Self {
        Self { index, attempt: 0 }
    }

    pub(super) fn later(self, attempts: usize) -> Self {
        Self { attempt: self.attempt + attempts as u32, ..self }
    }
}

/// A pick that has passed, or the first attempt past the cap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Find {
    pub(super) pick: Pick,
    /// Zero unless it was asked for.
    pub(super) fingerprint: u64,
    pub(super) has_passed: bool,
}

impl Find {
    /// A search that is to start at `pick`.
    pub(super) fn wanted(pick: Pick) -> Self {
        Self { pick, fingerprint: 0, has_passed: false }
    }
}

/// Tells from its fingerprint whether a board may be kept.
pub(super) type IsFresh<'a> = &'a dyn Fn(u64) -> bool;

pub(super) struct Studio<'a, P: Puzzle> {
    plan: &'a Plan<P>,
    backend: Backend,
    easel: P::Easel,
    pub(super) batch: Batch,
    pub(super) solver: Solver,
    /// The boards for [`Studio::draw`], up to a batch of them.
    pub(super) picks: Vec<Pick>,
    fingerprints: Vec<u64>,
    verdicts: Vec<bool>,
}

impl<'a, P: Puzzle> Studio<'a, P> {
    pub(super) fn new(plan: &'a Plan<P>, backend: Backend) -> Self {
        let (easel, mut batch, solver) = (P::Easel::default(), Batch::default(), Solver::new(backend));
        batch.canonical = true;
        Self {
            plan,
            backend,
            easel,
            batch,
            solver,
            picks: Vec::new(),
            fingerprints: Vec::new(),
            verdicts: Vec::new(),
        }
    }

    /// Replaces the batch with the boards of these picks.
    pub(super) fn draw(&mut self, picks: impl Iterator<Item = Pick>) {
        self.picks.clear();
        self.picks.extend(picks);
        self.draw_picks();
    }

    /// The one place where the generators are compiled for each back end.
    #[inline(never)]
    fn draw_picks(&mut self) {
        let Self { plan, easel, batch, picks, .. } = self;
        batch.clear();
        dispatch!(self.backend, simd => for &Pick { index, attempt } in &*picks {
            match &plan.census {
                Some(census) => P::draw_listed(simd, census, index, easel, batch),
                None => P::draw_random(simd, &plan.sizes, plan.profile, index, &mut plan.seed.dice(index, attempt, simd.level()), easel, batch),
            }
        });
    }

    /// Draws up to a batch of picks, and tells of each whether it passes.
    pub(super) fn judge(
        &mut self,
        picks: impl Iterator<Item = Pick>,
        is_fresh: Option<IsFresh<'_>>,
    ) -> impl Iterator<Item = Find> {
        self.draw(picks);
        let (boards, filter) = (self.batch.boards(), self.plan.filter);
        self.verdicts.clear();
        match (filter.rounds, filter.answer) {
            (Some(_), _) => {
                self.verdicts.extend(self.solver.outcomes::<P>(&boards).map(|it| filter.keeps(it)));
            }
            (None, Some(span)) => {
                self.verdicts
                    .extend(self.solver.answers::<P>(&boards).iter().map(|&it| span.contains(it.into())));
            }
            (None, None) => self.verdicts.resize(boards.len, true),
        }
        self.fingerprints.clear();
        if let Some(is_fresh) = is_fresh {
            fingerprints::append::<P>(&boards, &mut self.fingerprints);
            self.verdicts
                .iter_mut()
                .zip(&self.fingerprints)
                .for_each(|(passes, &it)| *passes = *passes && is_fresh(it));
        }
        self.fingerprints.resize(boards.len, 0);
        let judged = self.picks.iter().zip(&self.fingerprints).zip(&self.verdicts);
        judged.map(|((&pick, &fingerprint), &has_passed)| Find { pick, fingerprint, has_passed })
    }

    /// Moves each of `finds` on to its first attempt that passes, and stops at one that has none.
    ///
    /// A batch holds the next few attempts at each of the first boards still wanted. The rarer a
    /// pass, the more attempts and the fewer boards, so an impossible request costs one board's cap.
    pub(super) fn search(&mut self, finds: &mut [Find], is_fresh: Option<IsFresh<'_>>) {
        let cap = self.plan.max_attempts();
        let (mut wanted, mut tries): (Vec<usize>, _) = ((0..finds.len()).collect(), 1);
        while wanted.first().is_some_and(|&first| finds[first].pick.attempt < cap) {
            let front = &wanted[..wanted.len().min(BATCH_LEN / tries)];
            let picks = front.iter().flat_map(|&at| (0..tries).map(move |later| (at, later)));
            let picks: Vec<Pick> = picks.map(|(at, later)| finds[at].pick.later(later)).collect();
            let mut judged = self.judge(picks.into_iter(), is_fresh);
            let mut passed = 0;
            for &at in front {
                let good =
                    judged.by_ref().take(tries).filter(|find| find.has_passed && find.pick.attempt < cap);
                let failed = Find { pick: finds[at].pick.later(tries), ..finds[at] };
                finds[at] = good.reduce(|first, _| first).unwrap_or(failed);
                passed += usize::from(finds[at].has_passed);
            }
            tries = match 8 * passed / front.len() {
                0 => BATCH_LEN.min(2 * tries),
                1..4 => tries,
                _ => tries.div_ceil(2),
            };
            wanted.retain(|&at| !finds[at].has_passed);
        }
    }
}
