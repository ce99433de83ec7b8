//! Writing a packed file.

use std::io::{self, Write};

use super::block::{read_block, write_block};
use super::columns::Column;
use super::frame::{Frame, Tally, seal};
use super::header::{HEADER_LEN, header};
use super::index::Index;
use crate::buffer::Buffer;
use crate::format::fields::{Field, Fields};
use crate::puzzle::with_puzzle;
use crate::strip::{BATCH_LEN, Batch, Boards};
use crate::{Damage, Puzzle, PuzzleKind};

/// Takes blocks of any length and writes full ones, so that a file's bytes depend only on its
/// records and not on how the input happened to be cut.
#[derive(Debug, Default)]
pub(crate) struct Packer {
    puzzle: Option<PuzzleKind>,
    pending: Batch,
    pending_fields: Fields,
    block: Buffer,
    tally: Tally,
    index: Index,
}

impl Packer {
    /// Adds blocks from [`write_block`], all of one puzzle.
    pub(crate) fn add<P: Puzzle>(&mut self, mut blocks: &[u8], out: &mut impl Write) -> io::Result<()> {
        while !blocks.is_empty() {
            self.puzzle = Some(P::KIND);
            let (frame, block) = Frame::read(blocks).map_err(io::Error::other)?;
            blocks = &blocks[frame.len..];
            if frame.boards == BATCH_LEN && self.pending.len() == 0 {
                self.block.push(block);
                self.emit(BATCH_LEN, out)?;
            } else {
                let (boards, columns) =
                    read_block::<P>(&frame, block).ok_or_else(|| io::Error::other(Damage::Malformed))?;
                self.regroup::<P>(&boards, columns, out)?;
            }
        }
        Ok(())
    }

    /// Writes the header and every board so far. Without [`Packer::finish`], the file reads as cut short.
    pub(crate) fn flush(&mut self, out: &mut impl Write) -> io::Result<()> {
        match self.puzzle.filter(|_| self.pending.len() > 0) {
            Some(puzzle) => with_puzzle!(puzzle, P => self.emit_pending::<P>(out)),
            None => self.start(out),
        }
    }

    /// Writes the last boards and the index.
    pub(crate) fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.flush(out)?;
        self.emit(0, out)
    }

    fn start(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.tally.offset == 0 {
            out.write_all(&header(self.puzzle))?;
            self.tally.offset = HEADER_LEN as u64;
        }
        Ok(())
    }

    fn regroup<P: Puzzle>(
        &mut self,
        boards: &Boards<'_>,
        columns: [Column<'_>; 3],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let present =
            Field::ALL.into_iter().zip(columns).filter(|(_, column)| !matches!(column, Column::Absent));
        let mut columns: Vec<_> = present.map(|(field, column)| (field, column.values())).collect();
        let mut walk = boards.walk();
        while let Some((_, strip, cursor)) = walk.next() {
            for (field, values) in &mut columns {
                if let Some(value) = values.next() {
                    self.pending_fields.set(self.pending.len(), *field, value);
                }
            }
            P::copy(strip, cursor, &mut self.pending);
            if self.pending.is_full() {
                self.emit_pending::<P>(out)?;
            }
        }
        Ok(())
    }

    fn emit_pending<P: Puzzle>(&mut self, out: &mut impl Write) -> io::Result<()> {
        let boards = self.pending.len();
        write_block::<P>(&self.pending.boards(), &self.pending_fields, &mut self.block);
        self.pending.clear();
        self.pending_fields.clear();
        self.emit(boards, out)
    }

    /// Writes the block in `self.block`, or the index if it has no boards.
    fn emit(&mut self, boards: usize, out: &mut impl Write) -> io::Result<()> {
        self.start(out)?;
        if boards == 0 {
            self.index.write(&self.tally, &mut self.block);
        } else {
            self.index.add(&self.tally);
        }
        let len = self.block.len();
        let checksum = seal(self.block.window(0, len), self.tally.boards);
        self.tally.add(len, boards, checksum);
        out.write_all(&self.block)?;
        self.block.clear();
        Ok(())
    }
}
