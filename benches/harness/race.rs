//! Timing. A route has no time until its result has been checked.

use std::fs;
use std::hint::black_box;
use std::time::Instant;

use serde_json::Value;

use super::{Bench, Line, Result};

/// Short routes are the noisy ones, so only they get the most runs.
const FEWEST_RUNS: usize = 2;
const MOST_RUNS: usize = 5;
const SHORT_SECONDS: f64 = 0.15;

/// A way to do some work, and a check of what it gives.
pub struct Route<'a> {
    name: String,
    is_right: Box<dyn Fn() -> Result<bool> + 'a>,
    run: Box<dyn Fn() -> Result + 'a>,
    repeats: usize,
    items: usize,
}

impl<'a> Route<'a> {
    pub fn call<T>(
        name: &str,
        work: impl Fn() -> Result<T> + Copy + 'a,
        is_right: impl Fn(T) -> bool + 'a,
    ) -> Self {
        Self::new(name.into(), move || work().map(&is_right), move || work().map(|it| drop(black_box(it))))
    }

    fn new(name: String, is_right: impl Fn() -> Result<bool> + 'a, run: impl Fn() -> Result + 'a) -> Self {
        Self { name, is_right: Box::new(is_right), run: Box::new(run), repeats: 1, items: 1 }
    }

    /// Divides the time among this many boards.
    pub fn per(self, items: usize) -> Self {
        Self { items, ..self }
    }

    /// Takes the mean of this many runs in a row, for work that is too short to time alone.
    pub fn repeated(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }
}

impl<'a> Line<'a> {
    /// A route whose output must pass a check. When it is timed, it writes to `/dev/null`.
    pub fn checked(self, is_right: impl Fn(&[u8]) -> Result<bool> + 'a) -> Route<'a> {
        let line = self.clone();
        Route::new(self.to_string(), move || is_right(&line.output()?), move || self.discard())
    }

    pub fn printing(self, expected: impl AsRef<[u8]> + 'a) -> Route<'a> {
        self.checked(move |output| Ok(output == expected.as_ref()))
    }

    /// A route that must print a JSON object with at least the fields of `expected`.
    pub fn reporting(self, expected: Value) -> Route<'a> {
        self.checked(move |output| Ok(includes(&serde_json::from_slice(output)?, &expected)))
    }
}

fn includes(report: &Value, expected: &Value) -> bool {
    match expected {
        Value::Object(fields) => fields.iter().all(|(name, value)| includes(&report[name], value)),
        _ => report == expected,
    }
}

#[derive(Clone, Copy)]
pub enum Clock {
    Wall,
    /// The processor time of the commands, and of all that they start, to a hundredth of a second.
    Processor,
}

impl Clock {
    fn time(self, work: impl FnOnce() -> Result) -> Result<f64> {
        match self {
            Self::Wall => {
                let started = Instant::now();
                work().map(|()| started.elapsed().as_secs_f64())
            }
            Self::Processor => {
                let before = seconds_of_children()?;
                work()?;
                Ok(seconds_of_children()? - before)
            }
        }
    }
}

fn seconds_of_children() -> Result<f64> {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat")?;
    // `cutime` and `cstime`, counted from the end of the program's name.
    let ticks = stat.rsplit_once(')').unwrap_or_default().1.split_whitespace().skip(13).take(2);
    ticks.map(|ticks| Ok(ticks.parse::<f64>()? / TICKS_A_SECOND)).sum()
}

impl Bench {
    /// Each route's best time in seconds, by the wall clock.
    pub fn race<const N: usize>(&self, routes: &[Route<'_>; N]) -> Result<[f64; N]> {
        self.race_by(Clock::Wall, FEWEST_RUNS, routes)
    }

    /// The same by any clock, with at least this many runs of each.
    pub fn race_by<const N: usize>(
        &self,
        clock: Clock,
        runs: usize,
        routes: &[Route<'_>; N],
    ) -> Result<[f64; N]> {
        Ok(self.best_times(clock, runs, routes)?[..].try_into()?)
    }

    /// [`Self::race`] for routes with labels, which stay with their times.
    pub fn race_labelled<'a, L>(
        &self,
        routes: impl IntoIterator<Item = (L, Route<'a>)>,
    ) -> Result<Vec<(L, f64)>> {
        let (labels, routes): (Vec<L>, Vec<Route<'_>>) = routes.into_iter().unzip();
        Ok(labels.into_iter().zip(self.best_times(Clock::Wall, FEWEST_RUNS, &routes)?).collect())
    }

    /// Routes take turns, so that noise hits them alike.
    fn best_times(&self, clock: Clock, runs: usize, routes: &[Route<'_>]) -> Result<Vec<f64>> {
        for route in routes {
            if !(route.is_right)()? {
                return Err(format!("{} gives a wrong result", route.name).into());
            }
        }
        let mut best = vec![f64::INFINITY; routes.len()];
        for run in 0..self.options.runs(MOST_RUNS) {
            for (route, best) in routes.iter().zip(&mut best) {
                if run < runs || *best < SHORT_SECONDS {
                    *best = clock.time(|| (0..route.repeats).try_for_each(|_| (route.run)()))?.min(*best);
                }
            }
        }
        Ok(routes.iter().zip(best).map(|(route, best)| best / (route.repeats * route.items) as f64).collect())
    }
}
