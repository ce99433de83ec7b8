//! The job that tests many solutions at once.

use super::listed::Listed;
use super::site::Site;
use super::{Event, Report, Solution, Stress, StressError, Suite, suite, trial};
use crate::batch::byte_writer::ByteWriter;
use crate::{Error, Input, Job, Output, Shard, Undivided};

/// What [`Job::stress`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Findings {
    /// One for each solution of the [shard](Solution::share), in the order given.
    pub reports: Vec<Report>,
    /// The files that [`Stress::save_to`] asked for.
    pub suites: Vec<Suite>,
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
        let sources: Vec<_> = solutions.iter().flat_map(Solution::files).map(Input::path).collect();
        let (mut outputs, formats): (Vec<_>, Vec<_>) = outputs.into_iter().unzip();
        // A suite is opened now only to be refused early: its name is not settled until the end.
        if let Some((path, format)) = &suite {
            let output = Output::path(path);
            output.check_can_take(Some(*format))?;
            outputs.push(output);
        }
        let mut writers = open_apart(outputs, &sources.iter().chain(&boards).collect::<Vec<_>>())?;
        writers.truncate(formats.len());

        let solutions = Solution::share(solutions, self.shard);
        let listed = boards.map(|input| Listed::read(&self.quiet(), input, settings.sizes)).transpose()?;
        let site = Site::new(self, &settings, cases, listed)?;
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
        formats.into_iter().zip(writers).try_for_each(|(format, writer)| format.commit(&reports, writer))?;
        let culprits: Vec<_> = culprits.into_iter().flatten().collect();
        let suites = suite
            .map(|(path, format)| suite::save(&self.quiet(), &site, &culprits, &path, format))
            .transpose()?;
        Ok(Findings { reports, suites: suites.unwrap_or_default() })
    }
}

/// Opens outputs that may be neither an input nor one another.
fn open_apart<'a>(outputs: Vec<Output<'a>>, inputs: &[&Input<'_>]) -> crate::Result<Vec<ByteWriter<'a>>> {
    let mut writers: Vec<ByteWriter<'_>> = Vec::new();
    for output in outputs {
        let writer = ByteWriter::open(output, inputs)?;
        writers.iter().try_for_each(|other| writer.sink.refuse_if_same(&other.sink))?;
        writers.push(writer);
    }
    Ok(writers)
}
