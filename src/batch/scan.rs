//! Takes inputs through the pipeline.

use std::ops::ControlFlow;

use super::ledger::{Ledger, Part};
use super::mapping::Mapping;
use super::pipeline::Pipeline;
use super::source::{Source, Span};
use crate::buffer::Buffer;
use crate::format::fields::{Fields, Selection};
use crate::format::{Cutter, Event, Fault, Patience, Reader};
use crate::puzzle::with_puzzle;
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Cause, Error, Format, Input, InvalidBoard, Job, Progress, Puzzle, PuzzleKind, Result, Summary};

/// A chunk's results are delivered early once they take this many bytes, or hold this many faults.
const MAX_WEIGHT: usize = 3 << 20;
const MAX_FAULTS: usize = 256;

/// What a job does with each batch of boards. It runs on many threads at once.
pub(super) trait Stage: Sync {
    /// The results of a run of boards.
    type Product: Default + Send;

    /// The fields that the stage needs.
    fn selection(&self) -> &Selection;

    /// Whether the boards must be in the form that packed files store.
    fn needs_canonical(&self) -> bool {
        false
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        fields: &mut Fields,
        product: &mut Self::Product,
    );

    /// Marks the place of an invalid board that the job goes on past. `id` is JSON, or empty.
    fn mark_invalid(&self, _id: &[u8], _cause: &Cause, _product: &mut Self::Product) {}

    /// About how many bytes a product takes.
    fn weight(product: &Self::Product) -> usize;
}

/// Where a product came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin<'a> {
    pub(super) file: &'a str,
    pub(super) puzzle: PuzzleKind,
    /// Whether someone may be waiting for these results before sending more input.
    pub(super) is_awaited: bool,
}

/// Takes a product, in input order, and leaves it empty.
pub(super) type Consume<'a, Product> = dyn FnMut(Origin<'_>, &mut Product) -> Result<()> + Send + 'a;

/// Hears of each invalid board that a job goes on past.
pub(super) type OnInvalid<'a> = dyn Fn(&InvalidBoard) + Sync + 'a;

/// One pass over a job's inputs.
pub(super) struct Scan<'a, T: Stage> {
    pub(super) job: &'a Job<'a>,
    pub(super) stage: &'a T,
    pub(super) on_invalid: Option<&'a OnInvalid<'a>>,
}

struct Worker<'a> {
    reader: Reader<'a>,
    solver: Solver,
    buffer: Buffer,
}

impl<T: Stage> Scan<'_, T> {
    pub(super) fn run(
        &self,
        inputs: Vec<Input<'_>>,
        consume: &mut Consume<'_, T::Product>,
    ) -> Result<Summary> {
        let total_bytes: Option<u64> = inputs.iter().map(Input::file_len).sum();
        let patience = match (self.on_invalid, self.job.puzzle) {
            (None, _) => Patience::None,
            (Some(_), Some(_)) => Patience::ForFormat,
            (Some(_), None) => Patience::ForPuzzle,
        };
        let mut progress = Progress { done: Summary::default(), total_bytes };
        for input in inputs {
            let (name, mut opened) = input.open()?;
            let mut source = Source::new(&name, &mut opened);
            let detected = source.detect(patience)?;
            let puzzle = match (self.job.puzzle, detected.puzzle) {
                (Some(expected), Some(found)) if expected != found && detected.format == Format::Packed => {
                    return Err(Error::WrongPuzzle { file: name.clone(), expected, found });
                }
                (chosen, found) => chosen.or(found).unwrap_or(PuzzleKind::Friends),
            };
            let origin = Origin { file: &name, puzzle, is_awaited: total_bytes.is_none() };
            with_puzzle!(puzzle, P => self.run_one::<P>(source, detected.format, origin, &mut progress, consume))?;
        }
        Ok(progress.done)
    }

    fn run_one<P: Puzzle>(
        &self,
        mut source: Source<'_, '_>,
        format: Format,
        origin: Origin<'_>,
        progress: &mut Progress,
        consume: &mut Consume<'_, T::Product>,
    ) -> Result<()> {
        let (mapping, backend) = (source.mapping(), self.job.backend);
        let copy = mapping
            .filter(|mapping| format != Format::Packed && !mapping.is_cheap_in_place())
            .map(|mapping| |offset, into: &mut [u8]| mapping.copy_at(offset, into));
        let mut cutter = Cutter::new(format, P::KIND);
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
                let read = worker.reader.read::<P>(format, &chunk, &mut |event| {
                    self.handle::<P>(event, &mut worker.solver, part)?;
                    let is_heavy = T::weight(&part.product) > MAX_WEIGHT || part.faults.len() > MAX_FAULTS;
                    if is_heavy && !flush(part) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                part.finished = (span.len as u64, read.continue_value().unwrap_or(0));
            },
            deliver: |part: &mut Part<T::Product>| {
                if !mapping.is_none_or(Mapping::is_intact) {
                    return Err(Error::Changed { file: origin.file.into() });
                }
                if part.valid > 0 || !part.faults.is_empty() && self.on_invalid.is_some() {
                    consume(origin, &mut part.product)?;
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
