//! Gives every fault its line and board number.

use std::cell::Cell;

use super::scan::OnInvalid;
use crate::format::Fault;
use crate::{Cause, Error, InvalidBoard, Result, Summary};

/// What has become of part of a chunk.
#[derive(Default)]
pub(super) struct Part {
    pub(super) valid: u64,
    /// Each fault, and the valid boards of this part before it.
    pub(super) faults: Vec<(u64, Fault)>,
    /// The bytes and lines of the chunk, once it is finished.
    pub(super) finished: (u64, u64),
}

/// What has been delivered of one input. Only here, in order, are line and board numbers known.
#[derive(Default)]
pub(super) struct Ledger<'a> {
    pub(super) file: &'a str,
    pub(super) boards_in_earlier_parts: u64,
    pub(super) bytes: u64,
    pub(super) lines: u64,
    valid: u64,
    invalid: u64,
    /// The valid boards before the last fault, if the rows after that fault are part of it.
    open_fault: Option<u64>,
    /// Whether `lines` counts from the top of the input even in a shard.
    knows_its_lines: bool,
    /// In a shard that does not start with the input.
    offsets: Option<Offsets<'a>>,
}

/// Finds where lines start, going on from the last that was asked for.
struct Offsets<'a> {
    bytes: &'a [u8],
    line_end: u8,
    /// The number and the offset of the last line found.
    last: Cell<(u64, usize)>,
}

impl Offsets<'_> {
    /// `chunk` is the number and the offset of an earlier line, to start from if that is nearer.
    fn find(&self, line: u64, chunk: (u64, u64)) -> u64 {
        let last = Some(self.last.get()).filter(|last| (chunk.0..=line).contains(&last.0));
        let (from, offset) = last.unwrap_or((chunk.0, chunk.1 as usize));
        let ends = memchr::memchr_iter(self.line_end, &self.bytes[offset..]);
        self.last.set((line, offset + ends.take((line - from) as usize).last().map_or(0, |end| end + 1)));
        self.last.get().1 as u64
    }
}

impl<'a> Ledger<'a> {
    pub(super) fn new(file: &'a str) -> Self {
        Self { file, ..Self::default() }
    }

    /// Starts at a shard's first record in the mapped `bytes`.
    pub(super) fn start_at(&mut self, offset: u64, bytes: &'a [u8], line_end: u8) {
        self.bytes = offset;
        if offset > 0 {
            self.offsets = Some(Offsets { bytes, line_end, last: Cell::new((0, offset as usize)) });
        }
    }

    /// Starts at a row of a Parquet file.
    #[cfg(feature = "parquet")]
    pub(super) fn start_at_row(&mut self, row: u64) {
        (self.lines, self.knows_its_lines) = (row, true);
    }

    /// In a shard that has not counted the lines before it: where a line of the present chunk starts.
    pub(super) fn offset_of(&self, line: u64) -> Option<u64> {
        self.offsets.as_ref().map(|offsets| offsets.find(line, (self.lines, self.bytes)))
    }

    /// The boards so far, valid or not.
    pub(super) fn boards(&self) -> u64 {
        self.boards_in_earlier_parts + self.valid + self.invalid
    }

    /// Reports a part's faults and counts it in, leaving it empty.
    pub(super) fn enter(
        &mut self,
        part: &mut Part,
        on_invalid: Option<&OnInvalid<'_>>,
        done: &mut Summary,
    ) -> Result<()> {
        let boards_before = self.boards();
        for (valid_before, fault) in part.faults.drain(..) {
            let is_local = fault.is_local();
            match (self.locate(self.valid + valid_before, fault), on_invalid) {
                (None, _) => {}
                (Some(Error::Invalid(board)), Some(on_invalid)) if is_local => {
                    on_invalid(&board);
                    done.invalid += 1;
                }
                (Some(error), _) => return Err(error),
            }
        }
        let (valid, (bytes, lines)) = (std::mem::take(&mut part.valid), std::mem::take(&mut part.finished));
        (self.valid, self.bytes, self.lines) = (self.valid + valid, self.bytes + bytes, self.lines + lines);
        (done.boards, done.bytes) = (done.boards + valid, done.bytes + bytes);
        done.records += self.boards() - boards_before;
        done.lines += if self.knows_its_lines { 0 } else { lines };
        Ok(())
    }

    /// The error for a fault, or `None` for a right count or a row that is merely left over from the
    /// last fault.
    fn locate(&mut self, valid_before: u64, fault: Fault) -> Option<Error> {
        let follows_fault = self.open_fault == Some(valid_before);
        self.open_fault = fault.takes_following_rows().then_some(valid_before);
        let (file, boards_before) = (self.file.into(), valid_before + self.invalid);
        let (line, board, cause, row) = match fault {
            Fault::Board { line, cause, row, .. } => {
                self.invalid += 1;
                (line, boards_before + 1, cause, row)
            }
            Fault::Stray { .. } if follows_fault => return None,
            Fault::Stray { line, row } if boards_before == 0 => (line, 1, Cause::NoSizeLine, row),
            Fault::Stray { line, row } => (line, boards_before, Cause::SurplusRow, row),
            Fault::Field { line, unheld } => {
                return Some(Error::Unheld {
                    file,
                    line: line.filter(|_| self.offsets.is_none()).map(|line| self.lines + line + 1),
                    unheld,
                });
            }
            Fault::Ended(count) if count.boards == boards_before => return None,
            Fault::Ended(count) => {
                let (line, board) = (count.line + 1, count.boards.min(boards_before) + 1);
                let cause = Cause::CountMismatch { given: count.boards, found: boards_before };
                return Some(
                    Box::new(InvalidBoard {
                        file,
                        line,
                        board,
                        cause,
                        row: count.boards.to_string(),
                        offset: None,
                    })
                    .into(),
                );
            }
            Fault::Damage { offset, damage } => return Some(Error::Damaged { file, offset, damage }),
        };
        let cause = match cause {
            Cause::NoSizeLine | Cause::SurplusRow | Cause::BadRecord(_) if row.contains(['\r', '\n']) => {
                Cause::CarriageReturns
            }
            Cause::NoSizeLine
                if boards_before == 0
                    && !row.trim_start().starts_with(|first: char| first.is_ascii_digit()) =>
            {
                Cause::UnknownFormat
            }
            cause => cause,
        };
        let (line, board) = (self.lines + line, self.boards_in_earlier_parts + board);
        let offset = self.offset_of(line);
        Some(Box::new(InvalidBoard { file, line: line + 1, board, cause, row, offset }).into())
    }
}
