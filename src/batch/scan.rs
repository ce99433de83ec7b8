//! Takes inputs through the pipeline.

use std::io;
use std::ops::{ControlFlow, Range};

use super::container::{Contents, unwrap};
use super::feed::{Feed, Halt, Product, Task};
use super::ledger::{Ledger, Part};
use super::mapping::Mapping;
use super::pipeline::{Pipeline, Wait};
use super::share::{Share, shares};
use super::source::{Opened, Source};
use super::stage::Origin;
use crate::buffer::Buffer;
use crate::format::{Cutter, Dialect, Event, Fault, Patience, Reader};
use crate::puzzle::with_puzzle;
use crate::solver::Solver;
use crate::{Error, Input, InvalidBoard, Job, Progress, PuzzleKind, Result, Summary};

/// A chunk's results are delivered early once they hold this many faults.
const MAX_FAULTS: usize = 256;

/// A file of this many bytes is worth starting threads for.
const LONG_FILE: usize = 8 << 20;

/// Hears of each invalid board that a job goes on past.
pub(crate) type OnInvalid<'a> = dyn Fn(&InvalidBoard) + Sync + 'a;

/// One pass over a job's inputs.
pub(crate) struct Scan<'a, 'i> {
    pub(crate) job: &'a Job<'a>,
    pub(crate) inputs: Vec<Input<'i>>,
    pub(crate) on_invalid: Option<&'a OnInvalid<'a>>,
    /// Asked when all that has arrived of a stream is delivered. If it holds, the scan waits for no more.
    pub(crate) has_enough: &'a (dyn Fn() -> bool + Sync),
}

/// Hears what a reader finds.
pub(super) type OnEvent<'a> = dyn FnMut(Event<'_>) -> ControlFlow<()> + 'a;

/// A [`Scan`] under way.
pub(super) struct Pass<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) task: &'a dyn Task,
    on_invalid: Option<&'a OnInvalid<'a>>,
    has_enough: &'a (dyn Fn() -> bool + Sync),
    progress: Progress,
    /// The boards in the earlier parts of a job folder.
    boards_before: u64,
}

struct Worker<'a, Local> {
    reader: Reader<'a>,
    solver: Solver,
    /// What the thread keeps of the input.
    local: Local,
}

/// What a thread has made of a chunk, or of the rest of one.
struct Done<'a> {
    product: Box<dyn Product + 'a>,
    part: Part,
    failure: Option<io::Error>,
}

impl<'a, 'i> Scan<'a, 'i> {
    /// A scan that stops at the first invalid board.
    pub(crate) fn new(job: &'a Job<'a>, inputs: impl IntoIterator<Item: Into<Input<'i>>>) -> Self {
        Self {
            job,
            inputs: inputs.into_iter().map(Into::into).collect(),
            on_invalid: None,
            has_enough: &|| false,
        }
    }
}

impl Feed for Scan<'_, '_> {
    fn inputs(&self) -> &[Input<'_>] {
        &self.inputs
    }

    fn drive(self, task: &dyn Task) -> Result<Summary, Halt> {
        let Self { job, inputs, on_invalid, has_enough } = self;
        let shares = shares(inputs, job.shard)?;
        let len = |(input, range): &Share<'_>| {
            range.clone().map(|range| range.end - range.start).or_else(|| input.file_len())
        };
        let total_bytes = shares.iter().map(len).sum();
        let progress = Progress { done: Summary::default(), total_bytes, steps: None };
        let mut pass = Pass { job, task, on_invalid, has_enough, progress, boards_before: 0 };
        shares.into_iter().try_for_each(|share| pass.read(share))?;
        Ok(pass.progress.done)
    }
}

impl Pass<'_> {
    fn read(&mut self, (input, range): Share<'_>) -> Result<(), Halt> {
        if !input.is_sequel() {
            self.boards_before = 0;
        }
        let (file, mut opened) = input.open()?;
        if let Opened::Streamed(stream) = &mut opened {
            stream.is_steady = self.task.needs_steady_cuts();
        }
        match unwrap(&file, opened)? {
            Contents::Bytes(mut opened) => self.read_bytes(&file, &mut opened, range).map_err(|halt| {
                let is_invalid = matches!(halt, Halt::Failed(Error::Invalid(_)));
                let damage = is_invalid.then(|| opened.find_damage()).flatten();
                damage.map_or(halt, |error| Error::Read { file: file.clone(), error }.into())
            }),
            #[cfg(feature = "parquet")]
            Contents::Parquet(opened) => self.read_parquet(&file, opened, range.as_ref()),
        }
    }

    fn read_bytes(
        &mut self,
        file: &str,
        opened: &mut Opened<'_>,
        range: Option<Range<u64>>,
    ) -> Result<(), Halt> {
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
                return Err(Error::WrongPuzzle { file: file.into(), expected, found }.into());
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
        let (has_enough, decode_ahead) = (self.has_enough, source.decode_ahead(self.job.threads));
        self.read_chunks(
            puzzle,
            ledger,
            mapping,
            |buffer: &mut Buffer, wait| source.next(&mut cutter, buffer, &|| wait() && !has_enough()),
            |buffer, span, reader, on| {
                let chunk = span.chunk(mapping, copy.as_ref().map(|copy| copy as _), buffer);
                let lines = with_puzzle!(puzzle, P => reader.read::<P>(dialect, &chunk, on));
                decode_ahead.as_ref().inspect(|decode| decode(chunk.len));
                Ok((span.stored, lines.continue_value().unwrap_or(0)))
            },
        )
    }

    /// Takes one input through the pipeline. `next` is as in [`Pipeline::next`], and `read` returns the
    /// bytes and the lines of a chunk.
    pub(super) fn read_chunks<Local: Default, Chunk>(
        &mut self,
        puzzle: PuzzleKind,
        mut ledger: Ledger<'_>,
        mapping: Option<&Mapping>,
        mut next: impl FnMut(&mut Local, &Wait<'_>) -> Result<Option<Chunk>> + Send,
        read: impl Fn(&mut Local, Chunk, &mut Reader<'_>, &mut OnEvent<'_>) -> io::Result<(u64, u64)> + Sync,
    ) -> Result<(), Halt> {
        let &mut Self { job, task, on_invalid, ref mut progress, boards_before, .. } = self;
        let file = ledger.file;
        ledger.boards_in_earlier_parts = boards_before;
        let is_awaited = progress.total_bytes.is_none();
        let is_long = mapping.is_some_and(|mapping| mapping.bytes().len() >= LONG_FILE);
        let pipeline = Pipeline::<_, _, _, Halt> {
            threads: job.threads,
            new_worker: &|| Worker {
                reader: Reader::new(job.backend, task.selection(), task.needs_canonical()),
                solver: Solver::new(job.backend),
                local: Local::default(),
            },
            new_result: &|| Done { product: task.new_product(), part: Part::default(), failure: None },
            next: &mut |worker, wait| Ok(next(&mut worker.local, wait)?),
            work: &|Worker { reader, solver, local }, chunk, done, flush| {
                let read = read(local, chunk, reader, &mut |event| {
                    done.take(puzzle, event, on_invalid.is_some(), solver)?;
                    if !done.is_heavy() {
                        return ControlFlow::Continue(());
                    }
                    done.product.finish();
                    if flush(done) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
                done.product.finish();
                match read {
                    Ok(finished) => done.part.finished = finished,
                    Err(error) => done.failure = Some(error),
                }
            },
            deliver: &mut |Done { product, part, failure }| {
                if !mapping.is_none_or(Mapping::is_intact) {
                    return Err(Error::Changed { file: file.into() }.into());
                }
                if part.valid > 0 || !part.faults.is_empty() && on_invalid.is_some() {
                    product.deliver(Origin {
                        file,
                        puzzle,
                        is_awaited,
                        boards_before: ledger.boards(),
                        lines_before: ledger.lines,
                        offset_of: &|line| ledger.offset_of(line),
                    })?;
                }
                let start = ledger.bytes as usize;
                ledger.enter(part, on_invalid, &mut progress.done)?;
                failure.take().map_or(Ok(()), |error| Err(Error::Read { file: file.into(), error }))?;
                mapping.inspect(|mapping| mapping.release(start..ledger.bytes as usize));
                job.report(*progress);
                Ok(())
            },
        };
        if is_long && !task.needs_steady_cuts() { pipeline.run_at_once() } else { pipeline.run() }?;
        self.boards_before = ledger.boards();
        Ok(())
    }
}

impl Done<'_> {
    /// Takes in what a reader has found, and breaks at a fault that ends the job.
    fn take(
        &mut self,
        puzzle: PuzzleKind,
        event: Event<'_>,
        keeps_going: bool,
        solver: &mut Solver,
    ) -> ControlFlow<()> {
        let Self { product, part, .. } = self;
        match event {
            Event::Boards(boards, fields) => {
                product.add(puzzle, solver, boards, fields);
                part.valid += boards.len as u64;
            }
            Event::Fault(fault) if keeps_going && fault.is_local() => {
                if let Fault::Board { cause, id, .. } = &fault {
                    product.mark_invalid(id, cause);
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

    fn is_heavy(&self) -> bool {
        self.product.is_heavy() || self.part.faults.len() > MAX_FAULTS
    }
}
