//! The boards that a solution meets. Each depends only on the options and its index.

use std::ops::Range;

use super::StressError;
use super::arena::Arena;
use super::bounds::Bounds;
use super::deck::{Deck, swap_labels};
use super::options::Settings;
use crate::dataset::{Plan, Profile, Recipe, RecipeError};
use crate::{Backend, Board, Puzzle};

/// The boards of a default test, unless its tour is longer.
const CASES: u64 = 40_000;

/// After the tour, each lap has so many boards with sides of up to so much.
const LAP: [(u64, usize); 3] = [(768, 9), (224, 16), (32, usize::MAX)];

/// The boards among which [`Pick::Longest`] chooses.
const CONTESTANTS: u64 = 256;

/// A run of boards of one kind.
pub(super) struct Leg {
    len: u64,
    profile: Profile,
    bounds: Bounds,
    pick: Pick,
}

#[derive(Clone, Copy)]
pub(super) enum Pick {
    AsDrawn,
    /// Each board is given the next letter or id, in place of one of its own.
    EveryLabel,
    /// Each is the one with the most rounds among many.
    Longest,
}

impl Leg {
    pub(super) fn new(len: u64, profile: Profile, bounds: Bounds) -> Self {
        Self { len, profile, bounds, pick: Pick::AsDrawn }
    }

    pub(super) fn picking(self, pick: Pick) -> Self {
        Self { pick, ..self }
    }
}

/// A leg in its place.
struct Stretch<P: Puzzle> {
    end: u64,
    plan: Plan<P>,
    pick: Pick,
}

pub(super) struct Course<'a, P: Puzzle> {
    pub(super) bounds: Bounds,
    /// The number of boards to try. `None` if only time ends the test.
    pub(super) len: Option<u64>,
    seed: u64,
    backend: Backend,
    listed: Option<&'a Deck>,
    /// The tour, and then one lap.
    stretches: Vec<Stretch<P>>,
    tour_len: u64,
}

impl<'a, P: Arena> Course<'a, P> {
    pub(super) fn new(
        settings: &Settings<'_>,
        backend: Backend,
        listed: Option<&'a Deck>,
    ) -> Result<Self, StressError> {
        let (bounds, seed, profile) = (settings.sizes.bounds(P::KIND), settings.seed, settings.profile);
        let recipe = P::recipe(&bounds).profile(profile).seed(seed);
        let whole = Plan::new(&settings.cases.into_iter().fold(recipe, Recipe::count))?;
        let there_are =
            listed.map(|deck| deck.len() as u64).or((profile == Profile::Exhaustive).then(|| whole.len()));
        let mut course =
            Self { bounds, len: None, seed, backend, listed, stretches: Vec::new(), tour_len: 0 };
        if profile == Profile::Mixed {
            course.lay(P::tour(&course.bounds));
            course.tour_len = course.end();
            course.lay(LAP.map(|(len, side)| Leg::new(len, profile, course.bounds.up_to(side))));
        } else {
            course.stretches.push(Stretch { end: u64::MAX, plan: whole, pick: Pick::AsDrawn });
        }
        let by_default = settings.time.is_none().then(|| CASES.max(course.tour_len));
        course.len = settings.cases.into_iter().chain(there_are).min().or(by_default);
        if course.len == Some(0) { Err(StressError::NoBoards) } else { Ok(course) }
    }

    /// Legs whose boards have no room for the pieces that were asked for are left out.
    fn lay(&mut self, legs: impl IntoIterator<Item = Leg>) {
        for Leg { len, profile, bounds, pick } in legs {
            if let Ok(plan) = self.plan(profile, &bounds) {
                self.stretches.push(Stretch { end: self.end() + len, plan, pick });
            }
        }
    }

    fn end(&self) -> u64 {
        self.stretches.last().map_or(0, |stretch| stretch.end)
    }

    fn plan(&self, profile: Profile, bounds: &Bounds) -> Result<Plan<P>, RecipeError> {
        Plan::new(&P::recipe(bounds).profile(profile).seed(self.seed))
    }

    /// Replaces a deck with the boards of these indices.
    pub(super) fn deal(&self, mut indices: Range<u64>, deck: &mut Deck) {
        deck.clear();
        if let Some(listed) = self.listed {
            return indices.for_each(|index| deck.push_from(listed, index as usize));
        }
        while !indices.is_empty() {
            let into_laps = indices.start.checked_sub(self.tour_len);
            let at = into_laps.map_or(indices.start, |it| self.tour_len + it % (self.end() - self.tour_len));
            let stretch = &self.stretches[self.stretches.partition_point(|stretch| stretch.end <= at)];
            let end = indices.end.min(indices.start.saturating_add(stretch.end - at));
            self.deal_from(stretch, indices.start..end, deck);
            indices.start = end;
        }
    }

    fn deal_from(&self, Stretch { plan, pick, .. }: &Stretch<P>, indices: Range<u64>, deck: &mut Deck) {
        match pick {
            Pick::AsDrawn => plan.draw(self.backend, indices, &mut |_, grid, answer| deck.push(grid, answer)),
            Pick::EveryLabel => plan.draw(self.backend, indices, &mut |index, grid, answer| {
                deck.push(grid, answer);
                let (labels, cells) = (&self.bounds.labels, deck.last_cells());
                let (turn, wanted) = (index as usize / labels.len(), index as usize % labels.len());
                // Turns alternate between the top of the board, where pieces are free to go, and the rest.
                let skipped = if turn % 2 == 0 { 0 } else { turn % cells.len() };
                if let Some(&own) = cells[skipped..].iter().find(|&&cell| cell != 0) {
                    swap_labels(cells, [own, labels.start() + wanted as u8]);
                }
            }),
            Pick::Longest => {
                for index in indices {
                    let boards = self.boards(plan, index * CONTESTANTS..(index + 1) * CONTESTANTS);
                    let longest =
                        boards.iter().max_by_key(|board| board.solve().rounds).expect("some were drawn");
                    deck.push(longest.grid(), longest.solve().answer);
                }
            }
        }
    }

    /// Further boards from the same seed. There are none if no board keeps to `bounds`.
    pub(super) fn sample(&self, profile: Profile, bounds: &Bounds, count: u64) -> Vec<Board<P>> {
        // Far past any index that a test reaches.
        const FIRST: u64 = 1 << 60;
        self.plan(profile, bounds)
            .map_or_else(|_| Vec::new(), |plan| self.boards(&plan, FIRST..FIRST + count))
    }

    fn boards(&self, plan: &Plan<P>, indices: Range<u64>) -> Vec<Board<P>> {
        let mut boards = Vec::new();
        plan.draw(self.backend, indices, &mut |_, grid, _| {
            boards.push(Board::from_valid_cells(grid.size, grid.to_padded()));
        });
        boards
    }
}
