//! A smallest suite that catches every pitfall: an exact set cover over a pool of small boards.

use std::collections::BTreeMap;

use super::RecipeError;
use super::plan::Plan;
use super::studio::{IsFresh, Pick, Studio};
use crate::strip::BATCH_LEN;
use crate::{Backend, Puzzle};

const POOL_BATCHES: u64 = 32;

/// A set of pitfalls, a bit each.
type Caught = u32;

#[derive(Clone, Copy)]
struct Candidate {
    caught: Caught,
    cells: usize,
    pick: Pick,
}

/// The fewest boards of the pool that catch everything, and among such suites the fewest cells.
pub(super) fn suite<P: Puzzle>(
    plan: &Plan<P>,
    backend: Backend,
    is_fresh: IsFresh<'_>,
) -> Result<Vec<Pick>, RecipeError> {
    let pool = pool(plan, backend, is_fresh);
    let caught = pool.iter().fold(0, |all, candidate| all | candidate.caught);
    let missed: Vec<_> =
        (0..).zip(P::PITFALLS).filter(|(bit, _)| caught >> bit & 1 == 0).map(|(_, &it)| it).collect();
    if !missed.is_empty() {
        return Err(RecipeError::Uncaught(missed));
    }
    let mut suite = (1..=P::PITFALLS.len())
        .find_map(|boards| cover(&pool, caught, boards))
        .expect("a board for each would do");
    suite.sort_by_key(|candidate| candidate.cells);
    Ok(suite.into_iter().map(|candidate| candidate.pick).collect())
}

/// The mined boards, less any whose catches are all made by one that is no larger.
fn pool<P: Puzzle>(plan: &Plan<P>, backend: Backend, is_fresh: IsFresh<'_>) -> Vec<Candidate> {
    let (mut studio, mut smallest) = (Studio::new(plan, backend), BTreeMap::<Caught, Candidate>::new());
    for first in (0..POOL_BATCHES).map(|batch| batch * BATCH_LEN as u64) {
        let finds: Vec<_> =
            studio.judge((first..).take(BATCH_LEN).map(Pick::first), Some(is_fresh)).collect();
        studio.batch.boards().for_each_grid::<P>(
            backend,
            &mut |place| finds[place].has_passed,
            &mut |place, grid| {
                let sketch = P::sketch(grid);
                let right = P::play(&sketch, None);
                let catches =
                    (0..P::PITFALLS.len()).filter(|&pitfall| P::play(&sketch, Some(pitfall)) != right);
                let caught = catches.fold(0, |all, pitfall| all | 1 << pitfall);
                let candidate = Candidate { caught, cells: grid.size.cells(), pick: finds[place].pick };
                let best = smallest.entry(caught).or_insert(candidate);
                if candidate.cells < best.cells {
                    *best = candidate;
                }
            },
        );
    }
    let is_outdone = |it: &Candidate| {
        smallest.values().any(|other| {
            other.caught != it.caught && it.caught & !other.caught == 0 && other.cells <= it.cells
        })
    };
    smallest.values().copied().filter(|it| !is_outdone(it)).collect()
}

/// The suite of fewest cells that catches `wanted` with at most `boards` boards.
fn cover(pool: &[Candidate], wanted: Caught, boards: usize) -> Option<Vec<Candidate>> {
    if wanted == 0 {
        return Some(Vec::new());
    }
    let catchers = |pitfall: u32| pool.iter().filter(move |candidate| candidate.caught >> pitfall & 1 == 1);
    // Some board must catch the rarest pitfall, and it leaves the fewest to try.
    let pitfalls = (0..Caught::BITS).filter(|pitfall| wanted >> pitfall & 1 == 1 && boards > 0);
    let rarest = pitfalls.min_by_key(|&pitfall| if boards == 1 { 0 } else { catchers(pitfall).count() })?;
    let suites = catchers(rarest).filter_map(|&candidate| {
        let mut suite = cover(pool, wanted & !candidate.caught, boards - 1)?;
        suite.push(candidate);
        Some(suite)
    });
    suites.min_by_key(|suite| suite.iter().map(|candidate| candidate.cells).sum::<usize>())
}
