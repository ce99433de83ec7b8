//! Takes inputs through the pipeline.

use std::ops::ControlFlow;

use super::ledger::{Ledger, Part};
use super::mapping::Mapping;
use super::pipeline::Pipeline;
use super::source::{Opened, Source, Span};
use super::stage::{Consume, Feed, MAX_WEIGHT, Origin, Stage};
use crate::buffer::Buffer;

use crate::format::{Cutter, Dialect, Event, Fault, Patience, Reader};
use crate::puzzle::with_puzzle;
use crate::solver::Solver;

use crate::{Error, Input, InvalidBoard, Job, Progress, Puzzle, PuzzleKind, Result, Summary};

/// A chunk's results are delivered early once they hold this many faults.
const MAX_FAULTS: usize = 256;

/// Hears of each invalid board that a job goes on past.
pub(crate) type OnInvalid<'a> = dyn Fn(&InvalidBoard) + Sync + 'a;

/// One pass over a job's inputs.
pub(crate) struct Scan<'a, 'i> {
    pub(crate) job: &'a Job<'a>,
    pub(crate) inputs: Vec<Input<'i>>,
    pub(crate) on_invalid: Option<&'a OnInvalid<'a>>,
}

/// A [`Scan`] under way.
struct Pass<'a, T: Stage> {
    job: &'a Job<'a>,
    stage: &'a T,
    on_invalid: Option<&'a OnInvalid<'a>>,
}

struct Worker<'a> {
    reader: Reader<'a>,
    solver: Solver,
    buffer: Buffer,
}

impl<'a, 'i> Scan<'a, 'i> {
    /// A scan that stops at the first invalid board.
    pub(crate) fn new(job: &'a Job<'a>, inputs: impl IntoIterator<Item: Into<Input<'i>>>) -> Self {
        Self { job, inputs: inputs.into_iter().map(Into::into).collect(), on_invalid: None }
    }
}

impl Feed for Scan<'_, '_> {
    fn inputs(&self) -> &[Input<'_>] {
        &self.inputs
    }

    fn run<T: Stage>(self, stage: &T, consume: &mut Consume<'_, T::Product>) -> Result<Summary> {
        Pass { job: self.job, stage, on_invalid: self.on_invalid }.run(self.inputs, consume)
    }
}

impl<T: Stage> Pass<'_, T> {
    fn run(&self, inputs: Vec<Input<'_>>, consume: &mut Consume<'_, T::Product>) -> Result<Summary> {
        let total_bytes: Option<u64> = inputs.iter().map(Input::file_len).sum();
        let patience = match (self.on_invalid, self.job.puzzle) {
            (None, _) => Patience::None,
            (Some(_), Some(_)) => Patience::ForFormat,
            (Some(_), None) => Patience::ForPuzzle,
        };
        let mut progress = Progress { done: Summary::default(), total_bytes };
        for input in inputs {
            let (name, mut opened) = input.open()?;
            if let Opened::Streamed(stream) = &mut opened {
                stream.is_steady = self.stage.needs_steady_cuts();
            }
            let mut source = Source::new(&name, &mut opened);
            let detected = source.detect(patience)?;
            let puzzle = match (self.job.puzzle, detected.puzzle) {
                (Some(expected), Some(found)) if expected != found && detected.dialect == Dialect::Packed => {
                    return Err(Error::WrongPuzzle { file: name.clone(), expected, found });
                }
                (chosen, found) => chosen.or(found).unwrap_or(PuzzleKind::Friends),
            };
            let origin = Origin { file: &name, puzzle, is_awaited: total_bytes.is_none(), boards_before: 0 };
            with_puzzle!(puzzle, P => self.run_one::<P>(source, &detected.dialect, origin, &mut progress, consume))?;
        }
        Ok(progress.done)
    }

    fn run_one<P: Puzzle>(
        &self,
        mut source: Source<'_, '_>,
        dialect: &Dialect,
        origin: Origin<'_>,
        progress: &mut Progress,
        consume: &mut Consume<'_, T::Product>,
    ) -> Result<()> {
        let (mapping, backend) = (source.mapping(), self.job.backend);
        let copy = mapping
            .filter(|mapping| *dialect != Dialect::Packed && !mapping.is_cheap_in_place())
            .map(|mapping| |offset, into: &mut [u8]| mapping.copy_at(offset, into));
        let mut cutter = Cutter::new(dialect, P::KIND);
        let mut ledger = Ledger::new(origin.file);
        Pipeline {
            threads: self.job.threads,
            new_worker: || Worker {
                reader: Reader::new(backend, self.stage.selection(), self.stage.needs_canonical()),
                solver: Solver::new(backend),
                buffer: Buffer::default(),
            },
            next: |worker: &mut Worker<'_>, wait: &dyn Fn() -> bool| {
                source.next(&mut cutter, &mut worker.buffer, wait)
            },
            work: |worker: &mut Worker<'_>,
                   span: Span,
                   part: &mut Part<_>,
                   flush: &dyn Fn(&mut Part<_>) -> bool| {
                let chunk = span.chunk(mapping, copy.as_ref().map(|copy| copy as _), &worker.buffer);
                let read = worker.reader.read::<P>(dialect, &chunk, &mut |event| {
                    self.handle::<P>(event, &mut worker.solver, part)?;
                    let is_heavy = T::weight(&part.product) > MAX_WEIGHT || part.faults.len() > MAX_FAULTS;
                    if is_heavy {
                        self.stage.finish(&mut part.product);
                    }
                    if is_heavy && !flush(part) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                self.stage.finish(&mut part.product);
                part.finished = (span.len as u64, read.continue_value().unwrap_or(0));
            },
            deliver: |part: &mut Part<T::Product>| {
                if !mapping.is_none_or(Mapping::is_intact) {
                    return Err(Error::Changed { file: origin.file.into() });
                }
                if part.valid > 0 || !part.faults.is_empty() && self.on_invalid.is_some() {
                    consume(Origin { boards_before: ledger.boards(), ..origin }, &mut part.product)?;
                }
                let start = ledger.bytes as usize;
                ledger.enter(part, self.on_invalid, &mut progress.done)?;
                mapping.inspect(|mapping| mapping.release(start..ledger.bytes as usize));
                self.job.on_progress.as_ref().inspect(|on_progress| on_progress(*progress));
                Ok(())
            },
        }
        .run()
    }

    fn handle<P: Puzzle>(
        &self,
        event: Event<'_>,
        solver: &mut Solver,
        part: &mut Part<T::Product>,
    ) -> ControlFlow<()> {
        match event {
            Event::Boards(boards, fields) => {
                self.stage.process::<P>(solver, boards, fields, &mut part.product);
                part.valid += boards.len as u64;
            }
            Event::Fault(fault) if self.on_invalid.is_some() && fault.is_local() => {
                if let Fault::Board { cause, id, .. } = &fault {
                    self.stage.mark_invalid(id, cause, &mut part.product);
                }
                part.faults.push((part.valid, fault));
            }
            Event::Fault(fault) => {
                part.faults.push((part.valid, fault));
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}
