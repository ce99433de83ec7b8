//! How solutions are tested.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::bounds::Sizes;
use super::sandbox::Limits;
use super::{Counterexample, Report, ReportFormat};
use crate::dataset::{Profile, Span};
use crate::{Format, Input, Output};

/// News from a running stress test. `solution` is a place in the list that was given.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's description covers its fields")]
pub enum Event<'a> {
    /// A solution is about to be built.
    Started { solution: usize },
    /// A solution has passed so many boards. There is no total where the test is for a time.
    Progress { solution: usize, boards: u64, total: Option<u64> },
    /// A solution has failed on the board of this index, which is yet to be shrunk.
    Failed { solution: usize, index: u64, failure: &'a Counterexample },
    /// A solution's test is over. Solutions finish in any order.
    Finished { solution: usize, report: &'a Report },
}

/// The options of [`Job::stress`](crate::Job::stress).
///
/// ```
/// use std::time::Duration;
///
/// use bitfall::stress::Stress;
///
/// let strict = Stress::new().seed(7).cases(100_000).time_limit(Duration::from_millis(500));
/// ```
#[derive(Debug, Default)]
pub struct Stress<'a> {
    pub(super) settings: Settings<'a>,
    pub(super) boards: Option<Input<'a>>,
    pub(super) reports: Vec<(Output<'a>, ReportFormat)>,
    pub(super) suite: Option<(PathBuf, Format)>,
}

/// The options that every thread reads.
pub(super) struct Settings<'a> {
    pub(super) sizes: Sizes,
    pub(super) profile: Profile,
    pub(super) seed: u64,
    pub(super) cases: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) limits: Limits,
    pub(super) is_sanitized: bool,
    pub(super) is_trusted: bool,
    pub(super) stop: Option<&'a AtomicBool>,
    pub(super) on_event: Box<dyn Fn(Event<'_>) + Sync + 'a>,
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Self {
            sizes: Sizes::default(),
            profile: Profile::default(),
            seed: 0,
            cases: None,
            time: None,
            limits: Limits::new(Duration::from_secs(2), 512 << 20),
            is_sanitized: false,
            is_trusted: false,
            stop: None,
            on_event: Box::new(|_| {}),
        }
    }
}

impl fmt::Debug for Settings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sizes, profile, seed, cases, time, limits, .. } = self;
        write!(f, "{:?}", (sizes, profile, seed, cases, time, limits))
    }
}

impl<'a> Stress<'a> {
    /// The default boards from seed 0, with 2 seconds and 512 MiB for each, in isolation.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    fn with(mut self, change: impl FnOnce(&mut Settings<'a>)) -> Self {
        change(&mut self.settings);
        self
    }

    /// Tries at most this many boards.
    #[must_use]
    pub fn cases(self, cases: u64) -> Self {
        self.with(|it| it.cases = Some(cases))
    }

    /// Tries boards for this long, on each solution. [`Report::cases`] says how many that came to.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        self.with(|it| it.time = Some(time))
    }

    /// Draws boards from this seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        self.with(|it| it.seed = seed)
    }

    /// Draws this kind of board. [`Profile::Mixed`], the default, goes from small boards to large
    /// ones; the others give the boards of the same [`Recipe`](crate::dataset::Recipe).
    #[must_use]
    pub fn profile(self, profile: Profile) -> Self {
        self.with(|it| it.profile = profile)
    }

    /// Tries the boards of an input, in any format, and holds them in memory. They must keep to the sizes.
    #[must_use]
    pub fn boards(self, input: impl Into<Input<'a>>) -> Self {
        Self { boards: Some(input.into()), ..self }
    }

    /// The rows of a Friends board, 2 to 30 by default. Shrinking keeps to the sizes too.
    #[must_use]
    pub fn rows(self, rows: impl Into<Span>) -> Self {
        self.with(|it| it.sizes.rows = Some(rows.into()))
    }

    /// The columns of a Friends board, 2 to 30 by default.
    #[must_use]
    pub fn cols(self, cols: impl Into<Span>) -> Self {
        self.with(|it| it.sizes.cols = Some(cols.into()))
    }

    /// The size of a Friends board's alphabet.
    #[must_use]
    pub fn tiles(self, tiles: impl Into<Span>) -> Self {
        self.with(|it| it.sizes.tiles = Some(tiles.into()))
    }

    /// The side of a Block Game board, 4 to 50 by default.
    #[must_use]
    pub fn side(self, side: impl Into<Span>) -> Self {
        self.with(|it| it.sizes.side = Some(side.into()))
    }

    /// The pieces of a Block Game board.
    #[must_use]
    pub fn pieces(self, pieces: impl Into<Span>) -> Self {
        self.with(|it| it.sizes.pieces = Some(pieces.into()))
    }

    /// The processor time that one board may take.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        self.with(|it| it.limits = Limits::new(limit, it.limits.memory))
    }

    /// The bytes that a solution may have resident, its runtime included.
    #[must_use]
    pub fn memory_limit(self, bytes: u64) -> Self {
        self.with(|it| it.limits.memory = bytes)
    }

    /// Builds C++ with the address and undefined-behaviour sanitizers.
    #[must_use]
    pub fn sanitize(self) -> Self {
        self.with(|it| it.is_sanitized = true)
    }

    /// Runs solutions without isolation: they can do whatever this process can. The limits still hold.
    #[must_use]
    pub fn trust(self) -> Self {
        self.with(|it| it.is_trusted = true)
    }

    /// Also writes a report. It may be called more than once.
    #[must_use]
    pub fn report_to(mut self, output: impl Into<Output<'a>>, format: ReportFormat) -> Self {
        self.reports.push((output.into(), format));
        self
    }

    /// Also writes a smallest [`Suite`](super::Suite) that fails every wrong solution.
    #[must_use]
    pub fn save_to(self, path: impl Into<PathBuf>, format: Format) -> Self {
        Self { suite: Some((path.into(), format)), ..self }
    }

    /// Ends the job, and all that it has started, soon after `flag` is set.
    #[must_use]
    pub fn stop_when(self, flag: &'a AtomicBool) -> Self {
        self.with(|it| it.stop = Some(flag))
    }

    /// Tells `listener` of each [`Event`], from any thread.
    #[must_use]
    pub fn on_event(self, listener: impl Fn(Event<'_>) + Sync + 'a) -> Self {
        self.with(|it| it.on_event = Box::new(listener))
    }
}
