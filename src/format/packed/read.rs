//! Reading a packed file: one thread hops from frame to frame, and any thread opens the blocks.

use std::ops::{ControlFlow, Range};

use super::block::read_block;
use super::columns::Column;
use super::frame::{Frame, Tally};
use super::header::HEADER_LEN;
use super::index;
use crate::format::fields::{Fate, Field, Fields, Selection, Value};
use crate::format::{Chunk, Event, Fault};
use crate::simd::dispatch;
use crate::{Backend, Damage, Puzzle, Unheld};

/// Cuts a file at the ends of blocks, and checks that all of them are there and in order.
#[derive(Debug, Default)]
pub(crate) struct Framer {
    tally: Tally,
    is_closed: bool,
    /// For a shard: the first board and the offset of the block after its own.
    stop: Option<[u64; 2]>,
}

impl Framer {
    /// See [`Cutter::confine`](crate::format::Cutter::confine). It finds the blocks by the file's index.
    pub(in crate::format) fn confine(
        &mut self,
        file: &[u8],
        range: Range<u64>,
    ) -> Result<Range<u64>, (u64, Damage)> {
        let entries = index::read(file)?;
        let [start, stop] = [range.start, range.end]
            .map(|offset| entries[entries.partition_point(|entry| entry[1] < offset).min(entries.len() - 1)]);
        [self.tally.boards, self.tally.offset] = start;
        self.stop = Some(stop);
        Ok(start[1]..stop[1])
    }
    /// See [`Cutter::cut`](crate::format::Cutter::cut). The file's header must have been checked.
    pub(in crate::format) fn cut(
        &mut self,
        bytes: &[u8],
        target: usize,
        is_last: bool,
    ) -> Result<usize, (u64, Damage)> {
        let mut len = if self.tally.offset == 0 { HEADER_LEN } else { 0 };
        self.tally.offset += len as u64;
        while len < target && !(self.is_closed && len == bytes.len()) {
            match self.hop(&bytes[len..]) {
                Ok(block_len) => len += block_len,
                // The sound blocks go first; the next call meets the damage again.
                Err(damage) if len > 0 || damage == Damage::Truncated && !is_last => break,
                Err(damage) => return Err((self.tally.offset, damage)),
            }
        }
        Ok(len)
    }

    fn hop(&mut self, bytes: &[u8]) -> Result<usize, Damage> {
        if self.is_closed {
            return Err(Damage::TrailingBytes);
        }
        let (frame, block) = Frame::read(bytes)?;
        if frame.first != self.tally.boards || frame.boards == 0 && !index::closes(block, &self.tally) {
            frame.verify(block)?;
            return Err(Damage::Sequence);
        }
        let [boards, end] = [frame.first + frame.boards as u64, self.tally.offset + frame.len as u64];
        if self.stop.is_some_and(|stop| end >= stop[1] && [boards, end] != stop) {
            frame.verify(block)?;
            return Err(Damage::Sequence);
        }
        self.tally.add(frame.len, frame.boards, frame.checksum);
        self.is_closed = frame.boards == 0;
        Ok(frame.len)
    }
}

/// See [`Reader::read`](crate::format::Reader::read).
pub(in crate::format) fn read<P: Puzzle>(
    backend: Backend,
    chunk: &Chunk<'_>,
    selection: &Selection,
    fields: &mut Fields,
    on: &mut dyn FnMut(Event<'_>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut at = if chunk.offset == 0 { HEADER_LEN } else { 0 };
    while at < chunk.len {
        let damaged = |damage| Fault::Damage { offset: chunk.offset + at as u64, damage };
        let opened = Frame::read(&chunk.padded[at..chunk.len]).map_err(damaged).and_then(|(frame, block)| {
            frame.verify(block).map_err(damaged)?;
            if frame.boards == 0 {
                return Ok((frame.len, None));
            }
            let (boards, columns) =
                read_block::<P>(&frame, block).ok_or_else(|| damaged(Damage::Malformed))?;
            select(backend, &columns, boards.len, selection, fields)
                .map_err(|unheld| Fault::Field { line: None, unheld })?;
            fields.places.first_index = Some(frame.first);
            Ok((frame.len, Some(boards)))
        });
        match opened {
            Ok((len, boards)) => {
                boards.map_or(ControlFlow::Continue(()), |boards| on(Event::Boards(&boards, fields)))?;
                at += len;
            }
            Err(fault) => return on(Event::Fault(fault)),
        }
    }
    ControlFlow::Continue(())
}

fn select(
    backend: Backend,
    columns: &[Column<'_>; 3],
    boards: usize,
    selection: &Selection,
    fields: &mut Fields,
) -> Result<(), Unheld> {
    fields.clear();
    for (field, column) in Field::ALL.into_iter().zip(columns) {
        if selection.known[field as usize] == Fate::Drop || matches!(column, Column::Absent) {
            continue;
        }
        if dispatch!(backend, _simd => column.copy_integers(boards, field, fields)) {
            selection.keeps(field, 0)?;
            continue;
        }
        for (board, value) in (0..boards).zip(column.values()) {
            let len = if let Value::Json(json) = value { json.len() } else { 0 };
            if selection.keeps(field, len)? {
                fields.set(board, field, value);
            }
        }
    }
    Ok(())
}
