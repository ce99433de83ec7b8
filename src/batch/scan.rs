//! Takes inputs through the pipeline.

use std::io;
use std::ops::{ControlFlow, Range};

use super::container::{Contents, unwrap};
use super::ledger::{Ledger, Part};
use super::mapping::Mapping;
use super::pipeline::Pipeline;
use super::share::{Share, shares};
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

/// Hears what a reader finds.
pub(super) type OnEvent<'a> = dyn FnMut(Event<'_>) -> ControlFlow<()> + 'a;

/// A [`Scan`] under way.
pub(super) struct Pass<'a, 'c, T: Stage> {
    pub(super) job: &'a Job<'a>,
    pub(super) stage: &'a T,
    on_invalid: Option<&'a OnInvalid<'a>>,
    progress: Progress,
    consume: &'a mut Consume<'c, T::Product>,
    /// The boards in the earlier parts of a job folder.
    boards_before: u64,
}

struct Worker<'a, Local> {
    reader: Reader<'a>,
    solver: Solver,
    /// What the thread keeps of the input.
    local: Local,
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
        let Self { job, inputs, on_invalid } = self;
        let shares = shares(inputs, job.shard)?;
        let len = |(input, range): &Share<'_>| {
            range.clone().map(|range| range.end - range.start).or_else(|| input.file_len())
        };
        let total_bytes = shares.iter().map(len).sum();
        let progress = Progress { done: Summary::default(), total_bytes, steps: None };
        let mut pass = Pass { job, stage, on_invalid, progress, consume, boards_before: 0 };
        shares.into_iter().try_for_each(|share| pass.read(share))?;
        Ok(pass.progress.done)
    }
}

impl<T: Stage> Pass<'_, '_, T> {
    fn read(&mut self, (input, range): Share<'_>) -> Result<()> {
        if !input.is_sequel() {
            self.boards_before = 0;
        }
        let (file, mut opened) = input.open()?;
        if let Opened::Streamed(stream) = &mut opened {
            stream.is_steady = self.stage.needs_steady_cuts();
        }
        match unwrap(&file, opened)? {
            Contents::Bytes(mut opened) => self.read_bytes(&file, &mut opened, range).map_err(|error| {
                let damage = matches!(error, Error::Invalid(_)).then(|| opened.find_damage()).flatten();
                damage.map_or(error, |error| Error::Read { file: file.clone(), error })
            }),
            #[cfg(feature = "parquet")]
            Contents::Parquet(opened) => self.read_parquet(&file, opened, range.as_ref()),
        }
    }

    fn read_bytes(&mut self, file: &str, opened: &mut Opened<'_>, range: Option<Range<u64>>) -> Result<()> {
        let patience = match (self.on_invalid, self.job.puzzle) {
            (None, _) => Patience::None,
            (Some(_), Some(_)) => Patience::ForFormat,
            (Some(_), None) => Patience::ForPuzzle,
        };
        let mut source = Source::new(file, opened);
        let detected = source.detect(patience)?;
        let (dialect, mapping) = (&detected.dialect, source.mapping());
        let puzzle = match (self.job.puzzle, detected.puzzle) {
            (Some(expected), Some(found)) if expected != found && *dialect == Dialect::Packed => {
                return Err(Error::WrongPuzzle { file: file.into(), expected, found });
            }
            (chosen, found) => chosen.or(found).unwrap_or(PuzzleKind::Friends),
        };
        let copy = mapping
            .filter(|mapping| *dialect != Dialect::Packed && !mapping.is_cheap_in_place())
            .map(|mapping| |offset, into: &mut [u8]| mapping.copy_at(offset, into));
        let mut cutter = Cutter::new(dialect, puzzle);
        let mut ledger = Ledger::new(file);
        if let Some(range) = range {
            let (bytes, start) = source.confine(&mut cutter, range)?;
            ledger.start_at(start, bytes, cutter.line_end());
        }
        with_puzzle!(puzzle, P => self.read_chunks::<P, Buffer, Span>(ledger, mapping,
            |buffer, wait| source.next(&mut cutter, buffer, wait),
            |buffer, span, reader, on| {
                let chunk = span.chunk(mapping, copy.as_ref().map(|copy| copy as _), buffer);
                Ok((span.stored, reader.read::<P>(dialect, &chunk, on).continue_value().unwrap_or(0)))
            },
        ))
    }

    /// Takes one input through the pipeline. `next` is as in [`Pipeline::next`], and `read` returns the
    /// bytes and the lines of a chunk.
    pub(super) fn read_chunks<P: Puzzle, Local: Default, Chunk>(
        &mut self,
        mut ledger: Ledger<'_>,
        mapping: Option<&Mapping>,
        mut next: impl FnMut(&mut Local, &dyn Fn() -> bool) -> Result<Option<Chunk>> + Send,
        read: impl Fn(&mut Local, Chunk, &mut Reader<'_>, &mut OnEvent<'_>) -> io::Result<(u64, u64)> + Sync,
    ) -> Result<()> {
        type Done<Product> = (Part<Product>, Option<io::Error>);
        let &mut Self { job, stage, on_invalid, ref mut progress, ref mut consume, boards_before } = self;
        let file = ledger.file;
        ledger.boards_in_earlier_parts = boards_before;
        let is_awaited = progress.total_bytes.is_none();
        Pipeline {
            threads: job.threads,
            new_worker: || Worker {
                reader: Reader::new(job.backend, stage.selection(), stage.needs_canonical()),
                solver: Solver::new(job.backend),
                local: Local::default(),
            },
            next: |worker: &mut Worker<'_, Local>, wait: &dyn Fn() -> bool| next(&mut worker.local, wait),
            work: |worker: &mut Worker<'_, Local>,
                   chunk: Chunk,
                   done: &mut Done<_>,
                   flush: &dyn Fn(&mut Done<_>) -> bool| {
                let read = read(&mut worker.local, chunk, &mut worker.reader, &mut |event| {
                    let part = &mut done.0;
                    handle::<P, T>(stage, event, on_invalid.is_some(), &mut worker.solver, part)?;
                    let is_heavy = T::weight(&part.product) > MAX_WEIGHT || part.faults.len() > MAX_FAULTS;
                    if is_heavy {
                        stage.finish(&mut part.product);
                    }
                    if is_heavy && !flush(done) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                stage.finish(&mut done.0.product);
                match read {
                    Ok(finished) => done.0.finished = finished,
                    Err(error) => done.1 = Some(error),
                }
            },
            deliver: |(part, failure): &mut Done<T::Product>| {
                if !mapping.is_none_or(Mapping::is_intact) {
                    return Err(Error::Changed { file: file.into() });
                }
                if part.valid > 0 || !part.faults.is_empty() && on_invalid.is_some() {
                    let (boards_before, lines_before, offset_of) =
                        (ledger.boards(), ledger.lines, &|line| ledger.offset_of(line));
                    consume(
                        Origin { file, puzzle: P::KIND, is_awaited, boards_before, lines_before, offset_of },
                        &mut part.product,
                    )?;
                }
                let start = ledger.bytes as usize;
                ledger.enter(part, on_invalid, &mut progress.done)?;
                failure.take().map_or(Ok(()), |error| Err(Error::Read { file: file.into(), error }))?;
                mapping.inspect(|mapping| mapping.release(start..ledger.bytes as usize));
                job.report(*progress);
                Ok(())
            },
        }
        .run()?;
        self.boards_before = ledger.boards();
        Ok(())
    }
}

fn handle<P: Puzzle, T: Stage>(
    stage: &T,
    event: Event<'_>,
    keeps_going: bool,
    solver: &mut Solver,
    part: &mut Part<T::Product>,
) -> ControlFlow<()> {
    match event {
        Event::Boards(boards, fields) => {
            stage.process::<P>(solver, boards, fields, &mut part.product);
            part.valid += boards.len as u64;
        }
        Event::Fault(fault) if keeps_going && fault.is_local() => {
            if let Fault::Board { cause, id, .. } = &fault {
                stage.mark_invalid(id, cause, &mut part.product);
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
