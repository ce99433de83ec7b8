//! Where a job's boards come from, and how a feed sees the rest of the job.
//!
//! A feed knows neither the type of the stage nor that of its products, so it is compiled only once.
//! That costs an indirect call for each batch.

use std::sync::Mutex;

use super::pipeline::lock;
use super::stage::{Origin, Stage};
use crate::format::fields::{Fields, Selection};
use crate::puzzle::with_puzzle;
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Cause, Error, Input, PuzzleKind, Result, Summary};

/// A product is delivered early once it takes this many bytes.
const MAX_WEIGHT: usize = 3 << 20;

/// Files, or a generator.
pub(crate) trait Feed: Sized {
    /// The inputs that it will read, which no output may replace.
    fn inputs(&self) -> &[Input<'_>];

    /// Adds every board to a product of `task`, and delivers the products in order.
    fn drive(self, task: &dyn Task) -> Result<Summary, Halt>;

    /// Takes every board through `stage`. `consume` gets the products in order, and leaves each empty.
    fn run<T: Stage>(
        self,
        stage: &T,
        consume: impl FnMut(Origin<'_>, &mut T::Product) -> Result<()> + Send,
    ) -> Result<Summary> {
        self.try_run(stage, consume)
    }

    /// Like [`Feed::run`], for a consumer that has reasons of its own to stop it.
    fn try_run<T: Stage, E: From<Error> + Send>(
        self,
        stage: &T,
        mut consume: impl FnMut(Origin<'_>, &mut T::Product) -> Result<(), E> + Send,
    ) -> Result<Summary, E> {
        let mut reason = None;
        let mut consume = |origin: Origin<'_>, product: &mut T::Product| {
            reason = consume(origin, product).err();
            if reason.is_some() { Err(Halt::Stopped) } else { Ok(()) }
        };
        let consume = Mutex::new(&mut consume as &mut Consume<'_, T::Product>);
        let driven = self.drive(&Route { stage, consume });
        driven.map_err(|halt| match halt {
            Halt::Failed(error) => error.into(),
            Halt::Stopped => reason.expect("only the consumer stops a feed"),
        })
    }
}

/// Why a feed ends before its last board.
pub(crate) enum Halt {
    Failed(Error),
    /// The consumer wants no more.
    Stopped,
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// A [`Stage`] and its consumer. The first three methods are the stage's.
pub(crate) trait Task: Sync {
    fn selection(&self) -> &Selection;

    fn needs_canonical(&self) -> bool;

    fn needs_steady_cuts(&self) -> bool;

    fn new_product(&self) -> Box<dyn Product + '_>;
}

/// A [`Stage::Product`] that knows its stage and its consumer.
pub(crate) trait Product: Send {
    /// See [`Stage::process`].
    fn add(&mut self, puzzle: PuzzleKind, solver: &mut Solver, boards: &Boards<'_>, fields: &mut Fields);

    /// See [`Stage::mark_invalid`].
    fn mark_invalid(&mut self, id: &[u8], cause: &Cause);

    /// Whether it should be delivered before it takes more, to bound memory.
    fn is_heavy(&self) -> bool;

    /// See [`Stage::finish`].
    fn finish(&mut self);

    /// Hands it to the consumer, which leaves it empty.
    fn deliver(&mut self, origin: Origin<'_>) -> Result<(), Halt>;
}

type Consume<'a, P> = dyn FnMut(Origin<'_>, &mut P) -> Result<(), Halt> + Send + 'a;

struct Route<'a, T: Stage> {
    stage: &'a T,
    /// Products are delivered one at a time, so no thread ever waits for it.
    consume: Mutex<&'a mut Consume<'a, T::Product>>,
}

impl<T: Stage> Task for Route<'_, T> {
    fn selection(&self) -> &Selection {
        self.stage.selection()
    }

    fn needs_canonical(&self) -> bool {
        self.stage.needs_canonical()
    }

    fn needs_steady_cuts(&self) -> bool {
        self.stage.needs_steady_cuts()
    }

    fn new_product(&self) -> Box<dyn Product + '_> {
        Box::new(Routed { route: self, product: T::Product::default() })
    }
}

struct Routed<'r, 'a, T: Stage> {
    route: &'r Route<'a, T>,
    product: T::Product,
}

impl<T: Stage> Product for Routed<'_, '_, T> {
    fn add(&mut self, puzzle: PuzzleKind, solver: &mut Solver, boards: &Boards<'_>, fields: &mut Fields) {
        with_puzzle!(puzzle, P => self.route.stage.process::<P>(solver, boards, fields, &mut self.product));
    }

    fn mark_invalid(&mut self, id: &[u8], cause: &Cause) {
        self.route.stage.mark_invalid(id, cause, &mut self.product);
    }

    fn is_heavy(&self) -> bool {
        T::weight(&self.product) > MAX_WEIGHT
    }

    fn finish(&mut self) {
        self.route.stage.finish(&mut self.product);
    }

    fn deliver(&mut self, origin: Origin<'_>) -> Result<(), Halt> {
        lock(&self.route.consume)(origin, &mut self.product)
    }
}
