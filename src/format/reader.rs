//! Reads a chunk of any format into batches of boards.

use std::ops::ControlFlow;

use super::cells::Cells;
use super::detect::{Count, Spelling, Style};
use super::fields::{Field, Fields, Selection, Value};
use super::lines::{Line, Lines, Stop, excerpt};
use super::pasted::{lists, rows};
use super::tokens::Tokens;
use super::window::{Window, Windows};
use super::{Chunk, Dialect, csv, jsonl, packed, text};
use crate::board::encode;
use crate::buffer::Buffer;
use crate::grid::Size;
use crate::strip::{Batch, Boards};
use crate::{Backend, Cause, Damage, Puzzle, Unheld};

/// A batch ends after this much text, so that its planes are still in cache for the kernel.
const BATCH_BYTES: usize = 256 << 10;

/// What a reader finds, in input order.
pub(crate) enum Event<'a> {
    Boards(&'a Boards<'a>, &'a mut Fields),
    Fault(Fault),
}

/// Something wrong in a chunk. Lines count from 0 at the chunk's start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// An invalid board, with its id as JSON if that is known and wanted.
    Board { line: u64, cause: Cause, row: String, id: Vec<u8> },
    /// A row outside any board.
    Stray { line: u64, row: String },
    /// A field that the output cannot hold. Packed input has no lines.
    Field { line: Option<u64>, unheld: Unheld },
    /// The input has ended. That is a fault unless it held as many boards as its count gave.
    Ended(Count),
    /// Damage at this offset of a packed file.
    Damage { offset: u64, damage: Damage },
}

impl Fault {
    pub(super) fn at(line: Line<'_>, cause: Cause) -> Self {
        Self::Board { line: line.number, cause, row: excerpt(line.text), id: Vec::new() }
    }

    /// The record at `lines` has no end in sight.
    pub(super) fn too_long(lines: &Lines<'_>) -> Self {
        Self::at(lines.line_at(0), Cause::TooLong)
    }

    /// Whether stray rows after it belong to it, because it leaves the end of its board unknown.
    pub(crate) fn takes_following_rows(&self) -> bool {
        use Cause::{NoSizeLine, SizeOutOfRange, SurplusRow};
        matches!(
            self,
            Self::Stray { .. } | Self::Board { cause: NoSizeLine | SizeOutOfRange { .. } | SurplusRow, .. }
        )
    }

    /// Whether reading can go on after it.
    pub(crate) fn is_local(&self) -> bool {
        matches!(self, Self::Board { cause, .. } if *cause != Cause::TooLong)
            || matches!(self, Self::Stray { .. } | Self::Ended(_))
    }
}

/// One thread's reader, with its working memory.
#[derive(Debug)]
pub(crate) struct Reader<'a> {
    pub(super) backend: Backend,
    pub(super) selection: &'a Selection,
    pub(super) batch: Batch,
    pub(super) fields: Fields,
    pub(super) tokens: Tokens,
    pub(super) stream: Box<text::Stream>,
    pub(super) template: jsonl::Template,
    pub(super) cells: Cells,
    /// Room to respell a record or a value in.
    pub(super) scratch: Vec<u8>,
    windows: Windows,
}

impl<'a> Reader<'a> {
    /// With `canonical`, boards take the form that packed files store.
    pub(crate) fn new(backend: Backend, selection: &'a Selection, canonical: bool) -> Self {
        let mut batch = Batch::default();
        (batch.canonical, batch.is_only_to_solve) = (canonical, !selection.cells);
        Self {
            backend,
            selection,
            batch,
            fields: Fields::default(),
            tokens: Tokens::new(),
            stream: bytemuck::zeroed_box(),
            template: jsonl::Template::default(),
            cells: Cells::default(),
            scratch: Vec::new(),
            windows: Windows::default(),
        }
    }

    /// Reads a chunk until it ends or `on` breaks. Returns the number of lines read.
    pub(crate) fn read<P: Puzzle>(
        &mut self,
        dialect: &Dialect,
        chunk: &Chunk<'_>,
        on: &mut dyn FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<(), u64> {
        chunk.touch();
        let Dialect::Written(style) = dialect else {
            return packed::read::<P>(self.backend, chunk, self.selection, &mut self.fields, on)
                .map_continue(|()| 0);
        };
        let mut lines = Lines::new(&chunk.padded[..chunk.known], chunk.is_last, style.line_end);
        if chunk.offset < style.preamble as u64 {
            lines.take(chunk.len);
        }
        self.windows.clear();
        while lines.at < chunk.len {
            self.batch.clear();
            self.fields.clear();

            let filled = self.fill::<P>(&style.spelling, chunk, &mut lines);
            if self.batch.len() > 0 {
                on(Event::Boards(&self.batch.boards(), &mut self.fields))?;
            }
            if let Err(fault) = filled {
                on(Event::Fault(fault))?;
            }
        }
        if let Some(fault) = chunk.ends_input().then(|| fault_at_end(style, chunk, lines)).flatten() {
            on(Event::Fault(fault))?;
        }
        // The line end after the chunk's last record may have been kept back for the next chunk.
        ControlFlow::Continue(lines.number.saturating_sub((lines.at > chunk.len).into()))
    }

    /// Reads boards until the batch is full, the chunk ends, or there is a fault.
    fn fill<P: Puzzle>(
        &mut self,
        spelling: &Spelling,
        chunk: &Chunk<'_>,
        lines: &mut Lines<'_>,
    ) -> Result<(), Fault> {
        let end = chunk.len.min(lines.at + BATCH_BYTES);
        loop {
            if spelling.is_by_line() {
                let mut windows = std::mem::take(&mut self.windows);
                windows.read(chunk, end, lines, |window| {
                    self.read_fast::<P>(spelling, window);
                    !self.batch.is_full()
                });
                self.windows = windows;
                lines.skip_blank(chunk.len);
            }
            if self.batch.is_full() || lines.at >= end {
                return Ok(());
            }
            self.note_lines(lines.number, 0);
            let read = match spelling {
                Spelling::Text => text::read_plain::<P>(self, chunk, lines),
                Spelling::Jsonl => jsonl::read_plain::<P>(self, lines),
                Spelling::Objects { .. } => jsonl::objects::read::<P>(self, lines),
                Spelling::Table(header) => csv::read_plain::<P>(self, header, lines),
                Spelling::Rows => rows::read::<P>(self, lines),
                Spelling::Lists => lists::read::<P>(self, lines),
            };
            read.map_err(|fault| self.with_id(fault))?;
        }
    }

    /// Reads boards until the batch is full, the window ends, or one needs the plain reader.
    fn read_fast<P: Puzzle>(&mut self, spelling: &Spelling, window: &mut Window<'_>) {
        match spelling {
            Spelling::Text => {
                text::read_fast::<P>(self, window);
                text::read_spaced::<P>(self, window);
            }
            Spelling::Jsonl => jsonl::read_fast::<P>(self, window),
            Spelling::Table(header) => csv::read_fast::<P>(self, header, window),
            Spelling::Rows => text::read_bare::<P>(self, window),
            Spelling::Objects { .. } | Spelling::Lists => {}
        }
    }

    /// See [`Places::note`](super::places::Places::note).
    #[inline(always)]
    pub(super) fn note_lines(&mut self, line: u64, step: u64) {
        if self.selection.lines {
            self.fields.places.note(self.batch.len(), line, step);
        }
    }

    /// Forgets the fields of a record that has failed, but for its id, which goes to the fault.
    fn with_id(&mut self, mut fault: Fault) -> Fault {
        if let Fault::Board { id, .. } = &mut fault {
            let mut json = Buffer::default();
            self.fields.get(self.batch.len(), Field::Id).write(&mut json);
            *id = json.to_vec();
        }
        self.fields.truncate(self.batch.len());
        fault
    }

    /// Keeps a number that stands beside the next board, if the job needs it.
    pub(super) fn keep_number(&mut self, field: Field, number: &[u8]) -> Result<(), Unheld> {
        if self.selection.keeps(field, number.len() + 2)? {
            // One that JSON does not allow, such as `007`, stays as it is written, in a string.
            let is_json = serde_json::from_slice::<serde_json::Number>(number).is_ok();
            let string = (!is_json).then(|| [b"\"", number, b"\""].concat());
            self.fields.set(self.batch.len(), field, Value::from_json(string.as_deref().unwrap_or(number)));
        }
        Ok(())
    }

    /// Validates the board that a plain reader has put in `cells`, and adds it to the batch.
    pub(super) fn accept_cells<P: Puzzle>(&mut self, size: Size) -> Result<(), Cause> {
        let grid = self.cells.grid(size);
        if encode::<P>(self.backend, grid, &mut self.batch) {
            return Ok(());
        }
        Err(P::check(grid).expect_err("the plain check refuses what the vector check does"))
    }
}

/// What is left to check once the last chunk has been read to `end`.
fn fault_at_end(style: &Style, chunk: &Chunk<'_>, end: Lines<'_>) -> Option<Fault> {
    if style.spelling == (Spelling::Objects { in_array: true }) && !jsonl::objects::closes_array(end.behind())
    {
        let text = &chunk.padded[..chunk.len];
        let last = Lines::new(text, true, style.line_end).line_at(text.trim_ascii_end().len());
        return Some(Fault::at(
            last,
            Cause::BadRecord("the JSON array has no closing `]`, so it may be cut short".into()),
        ));
    }
    style.count.map(Fault::Ended)
}

/// Ends a chunk at a record that cannot be finished.
pub(super) fn give_up(stop: Stop, lines: &mut Lines<'_>) -> Result<(), Fault> {
    let fault = Fault::too_long(lines);
    lines.at += lines.rest().len();
    match stop {
        Stop::TooLong => Err(fault),
        Stop::End => Ok(()),
        Stop::Pending => unreachable!("a chunk holds only whole records"),
    }
}
