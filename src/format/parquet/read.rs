//! Reading rows. Each thread has decoders of its own, and skips the rows that others take.

use std::io;
use std::ops::ControlFlow;

use parquet::errors::Result;
use parquet::file::reader::ChunkReader;

use super::column::Column;
use super::fast;
use super::file::{RowFile, Rows};
use super::guard::{damage, guarded};
use super::shape::Member;
use crate::Puzzle;
use crate::buffer::Buffer;
use crate::format::detect::{Spelling, Style};
use crate::format::{Chunk, Dialect, Event, Fault, Reader};
use crate::grid::Grid;
use crate::strip::BATCH_LEN;

/// About how much is decoded at a time: little enough to stay in cache.
const STEP_BYTES: usize = 128 << 10;

/// About the most JSON in a batch. A dictionary can make a few stored bytes into a great deal of it.
pub(super) const MAX_SPELLED: usize = 4 * STEP_BYTES;

const JSON_LINES: Dialect =
    Dialect::Written(Style { spelling: Spelling::Jsonl, line_end: b'\n', preamble: 0, count: None });

/// One thread's place in a file.
#[derive(Default)]
pub(crate) struct Cursor {
    /// The row group and the row that `columns` stand at.
    place: Option<(usize, usize)>,
    columns: Vec<Column>,
    json: Buffer,
}

/// Rows that have been decoded and not read yet.
pub(super) struct Step<'a> {
    pub(super) members: &'a [Member],
    pub(super) columns: &'a mut [Column],
    /// The rows of the chunk before them.
    pub(super) before: u64,
    pub(super) left: usize,
    pub(super) json: &'a mut Buffer,
}

impl<R: ChunkReader + 'static> RowFile<R> {
    /// Reads rows as [`Reader::read`] does a chunk, and returns how many. Each counts as a line.
    pub(crate) fn read_boards<P: Puzzle>(
        &self,
        cursor: &mut Cursor,
        rows: &Rows,
        reader: &mut Reader<'_>,
        on: &mut dyn FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> io::Result<u64> {
        self.decode(cursor, rows, &mut |step| {
            let taken = step.take(|step| Ok(fast::read::<P>(reader, step)))?;
            if taken > 0 && on(Event::Boards(&reader.batch.boards(), &mut reader.fields)).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            // One odd row among others is spelled alone. Of two, more are likely to follow.
            let (before, most) = (step.before, if taken > 0 { 1 } else { usize::MAX });
            step.take(|step| step.spell(most))?;
            Ok(read_spelled::<P>(reader, step.json, before, on))
        })?;
        Ok(rows.range.len() as u64)
    }

    /// Appends rows as JSON Lines.
    pub(crate) fn read_lines(&self, cursor: &mut Cursor, rows: &Rows, out: &mut Buffer) -> io::Result<()> {
        self.decode(cursor, rows, &mut |step| {
            step.take(|step| step.spell(usize::MAX))?;
            out.push(step.json);
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Decodes rows a step at a time, and calls `read` until it has taken them all or breaks.
    fn decode(
        &self,
        cursor: &mut Cursor,
        rows: &Rows,
        read: &mut dyn FnMut(&mut Step<'_>) -> io::Result<ControlFlow<()>>,
    ) -> io::Result<()> {
        guarded(|| self.seek(cursor, rows))?;
        let Cursor { place, columns, json } = cursor;
        let step_len = STEP_BYTES.div_ceil(self.row_bytes(rows.group)).min(BATCH_LEN);
        for before in (0..rows.range.len()).step_by(step_len) {
            let left = step_len.min(rows.range.len() - before);
            guarded(|| expect_rows(columns, left, |column| column.decode(left)))?;
            let mut step = Step { members: &self.members, columns, before: before as u64, left, json };
            while step.left > 0 {
                if read(&mut step)?.is_break() {
                    return Ok(());
                }
            }
        }
        if rows.ends_group {
            guarded(|| expect_rows(columns, 0, |column| column.decode(1)))?;
        }
        *place = Some((rows.group, rows.range.end));
        Ok(())
    }

    fn seek(&self, cursor: &mut Cursor, rows: &Rows) -> Result<()> {
        let mut ahead = rows.range.start;
        match cursor.place.take() {
            Some((group, row)) if group == rows.group => ahead -= row,
            _ => cursor.columns = self.open_columns(rows.group)?,
        }
        expect_rows(&mut cursor.columns, ahead, |column| column.skip(ahead))
    }
}

impl Step<'_> {
    /// Runs `read`, which returns how many rows it has stepped over.
    fn take(&mut self, read: impl FnOnce(&mut Self) -> Result<usize>) -> io::Result<usize> {
        guarded(|| {
            let rows = read(self)?;
            (self.before, self.left) = (self.before + rows as u64, self.left - rows);
            let is_sound = self.left > 0 || self.columns.iter().all(Column::is_used_up);
            is_sound.then_some(rows).ok_or_else(|| damage("a column's lists do not fit together"))
        })
    }

    /// Spells up to `most` rows as JSON Lines, and returns how many.
    fn spell(&mut self, most: usize) -> Result<usize> {
        self.json.clear();
        let mut rows = 0;
        while rows < most.min(self.left) && self.json.len() < MAX_SPELLED {
            Member::write_all(self.members, true, self.columns, self.json)?;
            self.json.push(b"\n");
            rows += 1;
        }
        Ok(rows)
    }
}

/// Reads JSON Lines that stand for the rows of a chunk after the first `before`.
fn read_spelled<P: Puzzle>(
    reader: &mut Reader<'_>,
    lines: &mut Buffer,
    before: u64,
    on: &mut dyn FnMut(Event<'_>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let len = lines.len();
    lines.push(&[b' '; 2 * Grid::SLACK]);
    let chunk =
        Chunk { padded: lines, len, known: len, is_last: true, is_stream: false, offset: 0, copy: None };
    let read = reader.read::<P>(&JSON_LINES, &chunk, &mut |mut event| {
        match &mut event {
            Event::Fault(Fault::Board { line, .. } | Fault::Field { line: Some(line), .. }) => {
                *line += before;
            }
            Event::Boards(_, fields) => fields.places.shift(before),
            Event::Fault(_) => {}
        }
        on(event)
    });
    read.map_continue(drop)
}

fn expect_rows(
    columns: &mut [Column],
    rows: usize,
    take: impl Fn(&mut Column) -> Result<usize>,
) -> Result<()> {
    columns.iter_mut().try_for_each(|column| {
        (take(column)? == rows)
            .then_some(())
            .ok_or_else(|| damage("a column has not the rows that it should"))
    })
}
