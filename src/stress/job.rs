//! The job that tests many solutions at once.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

use same_file::Handle;

use super::arena::Arena;
use super::course::Course;
use super::listed::Listed;
use super::options::Settings;
use super::sandbox::Sandbox;
use super::toolchain::Toolchains;
use super::{Event, Report, Solution, Stress, StressError, Suite, suite, trial};
use crate::batch::sink::Sink;
use crate::puzzle::with_puzzle;
use crate::{Backend, Error, Job, Output, PuzzleKind, Shard, Undivided};

const PUZZLES: [PuzzleKind; 2] = [PuzzleKind::Friends, PuzzleKind::Blocks];

/// What [`Job::stress`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Findings {
    /// One for each solution of the [shard](Solution::share), in the order given.
    pub reports: Vec<Report>,
    /// The files that [`Stress::save_to`] asked for.
    pub suites: Vec<Suite>,
}

/// What the tests of one job share.
pub(super) struct Site<'a> {
    pub(super) settings: &'a Settings<'a>,
    pub(super) sandbox: Sandbox<'a>,
    pub(super) toolchains: Toolchains,
    pub(super) puzzle: Option<PuzzleKind>,
    /// The share of each solution's cases to try.
    pub(super) cases: Shard,
    pub(super) threads: usize,
    backend: Backend,
    listed: Option<Listed>,
}

impl Site<'_> {
    pub(super) fn course<P: Arena>(&self) -> Result<Course<'_, P>, StressError> {
        let sizes = self.settings.sizes;
        if self.listed.as_ref().is_some_and(|listed| listed.puzzle != P::KIND) {
            return Err(StressError::OtherPuzzle { solves: P::KIND, what: "boards" });
        }
        if !sizes.are_given_for(P::KIND) && PUZZLES.into_iter().any(|puzzle| sizes.are_given_for(puzzle)) {
            return Err(StressError::OtherPuzzle { solves: P::KIND, what: "sizes" });
        }
        Course::new(self.settings, self.backend, self.listed.as_ref().map(|listed| &listed.deck))
    }

    /// Works through `items` on every thread, and gives the results in order. Each item spends its
    /// time waiting for other processes, which is no work for a pool.
    pub(super) fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(usize, &T) -> R + Sync) -> Vec<R> {
        let (untaken, results) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
        let take = || untaken.lock().expect("taking an item does not panic").next();
        let lane = || {
            while let Some((place, item)) = take() {
                let result = work(place, item);
                results.lock().expect("adding a result does not panic").push((place, result));
            }
        };
        on_threads(self.threads.min(items.len()), lane);
        let mut results = results.into_inner().expect("adding a result does not panic");
        results.sort_by_key(|&(place, _)| place);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// Runs `lane` on so many threads, this one included, or on as many as the system gives.
pub(super) fn on_threads(threads: usize, lane: impl Fn() + Sync) {
    thread::scope(|scope| {
        for _ in 1..threads {
            let _ = thread::Builder::new().spawn_scoped(scope, &lane);
        }
        lane();
    });
}

impl Job<'_> {
    /// Tests solutions, and finds a smallest board on which each fails. The [module](super) has an
    /// example. One solution's trouble, a missing toolchain included, is in its [`Report`] and stops
    /// no other. A [shard](Job::shard) takes [its share](Solution::share) of them.
    ///
    /// # Errors
    ///
    /// If the options cannot be followed, a file of boards or an output is unusable, the system has
    /// no isolation, or the job is [stopped](Stress::stop_when).
    pub fn stress(&self, solutions: &[Solution], stress: Stress<'_>) -> Result<Findings, StressError> {
        let Stress { settings, boards, reports: outputs, suite } = stress;
        let cases = if solutions.len() == 1 { self.shard } else { Shard::WHOLE };
        if cases != Shard::WHOLE && settings.time.is_some() {
            return Err(Error::Undivided { what: "this test".into(), reason: Undivided::Timed }.into());
        }
        let sinks = outputs
            .into_iter()
            .map(|(output, format)| Ok((Sink::open(output)?, format)))
            .collect::<Result<Vec<_>, StressError>>()?;
        let trial_sink = suite.as_ref().map(|(path, _)| Sink::open(Output::path(path))).transpose()?;
        let sources = solutions.iter().filter_map(Solution::path).filter(|path| path.is_file());
        let inputs = sources
            .filter_map(|path| Handle::from_path(path).ok())
            .chain(boards.iter().flat_map(crate::Input::identities));
        refuse_overlap(&sinks.iter().map(|(sink, _)| sink).chain(&trial_sink).collect::<Vec<_>>(), inputs)?;
        drop(trial_sink);

        let solutions = Solution::share(solutions, self.shard);
        let listed = boards.map(|input| Listed::read(&self.quiet(), input, settings.sizes)).transpose()?;
        let site = Site {
            settings: &settings,
            sandbox: Sandbox::new(settings.is_trusted, settings.stop)?,
            toolchains: Toolchains::default(),
            puzzle: self.puzzle,
            cases,
            threads: self.threads.or(thread::available_parallelism().ok()).map_or(1, NonZero::get),
            backend: self.backend,
            listed,
        };
        for puzzle in PUZZLES.into_iter().filter(|&puzzle| settings.sizes.are_given_for(puzzle)) {
            with_puzzle!(puzzle, P => drop(Course::<P>::new(&settings, self.backend, None)?));
        }
        let lanes = site.threads.div_ceil(solutions.len().max(1));
        let tested = site.map(solutions, |place, solution| {
            (settings.on_event)(Event::Started { solution: place });
            let (report, culprit) = trial::run(&site, place, solution, lanes);
            if site.sandbox.check_stop().is_ok() {
                (settings.on_event)(Event::Finished { solution: place, report: &report });
            }
            (report, culprit.filter(|_| suite.is_some()))
        });
        site.sandbox.check_stop()?;
        let (reports, culprits): (Vec<_>, Vec<_>) = tested.into_iter().unzip();
        sinks.into_iter().try_for_each(|(sink, format)| format.commit(&reports, sink))?;
        let culprits: Vec<_> = culprits.into_iter().flatten().collect();
        let suites = suite
            .map(|(path, format)| suite::save(&self.quiet(), &site, &culprits, &path, format))
            .transpose()?;
        Ok(Findings { reports, suites: suites.unwrap_or_default() })
    }
}

fn refuse_overlap(sinks: &[&Sink<'_>], inputs: impl Iterator<Item = Handle>) -> crate::Result<()> {
    for input in inputs {
        sinks.iter().try_for_each(|sink| sink.refuse_if_input(&input))?;
    }
    (0..sinks.len())
        .try_for_each(|at| sinks[..at].iter().try_for_each(|other| sinks[at].refuse_if_same(other)))
}
