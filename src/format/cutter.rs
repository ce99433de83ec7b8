//! Cutting input into chunks of whole records, which threads can read independently.

use std::ops::Range;

use super::detect::{Spelling, Style};
use super::lines::{Lines, Stop};
use super::packed::Framer;
use super::pasted::{listing, lists, rows};
use super::{Dialect, csv, jsonl, text};
use crate::{Damage, PuzzleKind, Undivided};

/// Finds where chunks end. Where records are made of whole lines, it reads little more than the last of each.
#[derive(Debug)]
pub(crate) enum Cutter {
    Written(Style, PuzzleKind),
    Packed(Framer),
}

impl Cutter {
    pub(crate) fn new(dialect: &Dialect, puzzle: PuzzleKind) -> Self {
        match dialect {
            Dialect::Written(style) => Self::Written(style.clone(), puzzle),
            Dialect::Packed => Self::Packed(Framer::default()),
        }
    }

    pub(crate) fn line_end(&self) -> u8 {
        if let Self::Written(style, _) = self { style.line_end } else { b'\n' }
    }

    /// Refuses an input whose records cannot be read from its middle.
    pub(crate) fn check_divisible(&self) -> Result<(), Undivided> {
        match self {
            Self::Written(style, _) if !style.spelling.is_by_line() => Err(Undivided::Pasted),
            Self::Written(style, _) if style.count.is_some() => Err(Undivided::Counted),
            _ => Ok(()),
        }
    }

    /// Moves both ends of a range on to where a record of the whole input `bytes` starts, and gets
    /// ready to cut from the first. Ranges that meet still do.
    pub(crate) fn confine(&mut self, bytes: &[u8], range: Range<u64>) -> Result<Range<u64>, (u64, Damage)> {
        let (style, puzzle) = match self {
            Self::Packed(framer) => return framer.confine(bytes, range),
            Self::Written(style, puzzle) => (style, *puzzle),
        };
        let records = Lines::new(&bytes[style.preamble..], true, style.line_end);
        let [start, end] = [range.start, range.end].map(|offset| match offset as usize {
            0 => 0,
            offset if offset >= bytes.len() => bytes.len() as u64,
            offset if offset <= style.preamble => style.preamble as u64,
            offset => {
                (style.preamble + shard_start(&style.spelling, puzzle, records, offset - style.preamble))
                    as u64
            }
        });
        if start > 0 {
            style.preamble = 0;
        }
        Ok(start..end)
    }

    /// The length of the next chunk: about `target` bytes, or fewer if no more are whole yet.
    /// Zero means that no record is whole, or that the input is finished.
    pub(crate) fn cut(&mut self, bytes: &[u8], target: usize, is_last: bool) -> Result<usize, (u64, Damage)> {
        match self {
            Self::Packed(framer) => framer.cut(bytes, target, is_last),
            Self::Written(style, _) if style.preamble > 0 => Ok(std::mem::take(&mut style.preamble)),
            Self::Written(..) if is_last && bytes.len() <= target => Ok(bytes.len()),
            Self::Written(style, puzzle) => {
                let len = whole_records(
                    &style.spelling,
                    *puzzle,
                    Lines::new(bytes, is_last, style.line_end),
                    target,
                );
                // A count is checked in the chunk that ends the input, so a line end is kept back for that.
                let is_all = !is_last && len == bytes.len() && bytes.ends_with(&[style.line_end]);
                Ok(len - usize::from(is_all && style.count.is_some()))
            }
        }
    }
}

/// The first place from `target` on where nothing that is read depends on what came before. In text
/// that is a size line, since whether a stray row is a fault of its own does.
fn shard_start(spelling: &Spelling, puzzle: PuzzleKind, first: Lines<'_>, target: usize) -> usize {
    let mut lines = first;
    lines.at = whole_records(spelling, puzzle, first, target);
    if *spelling != Spelling::Text {
        return lines.at;
    }
    loop {
        lines.skip_blank(usize::MAX);
        let mut after = lines;
        match text::Frame::next(puzzle, &mut after) {
            Ok(frame) if !frame.has_size() => lines = after,
            _ => return lines.at,
        }
    }
}

/// Finds a record shortly before `target`, or else takes the first, and steps from there to the target.
fn whole_records(spelling: &Spelling, puzzle: PuzzleKind, first: Lines<'_>, target: usize) -> usize {
    let near = match spelling {
        Spelling::Text => text::last_board_start(puzzle, first, target),
        Spelling::Jsonl => first.starts_before(target).next(),
        Spelling::Table(header) => csv::split::last_record_start(header.separator, first, target),
        Spelling::Rows => rows::last_board_start(first, target),
        Spelling::Lists => listing::last_record_start(first, target),
        Spelling::Objects { .. } => None,
    };
    let mut lines = near.unwrap_or(first);
    loop {
        if spelling.is_by_line() {
            lines.skip_blank(target);
        }
        let start = lines.at;
        let stepped = match spelling {
            _ if start >= target => return start,
            Spelling::Text => text::Frame::next(puzzle, &mut lines).map(drop),
            Spelling::Jsonl => lines.next_within(start).map(drop),
            Spelling::Table(header) => csv::split::next_record(header.separator, &mut lines).map(drop),
            Spelling::Rows => rows::Frame::next(&mut lines).map(drop),
            Spelling::Objects { .. } => jsonl::objects::next(&mut lines).map(drop),
            Spelling::Lists => lists::Found::next(&mut lines).map(drop),
        };
        match stepped {
            Ok(()) => {}
            // The reader reports it; any of the record's bytes will lead it there.
            Err(Stop::TooLong) => return start + 1,
            Err(Stop::End) => return first.rest().len(),
            Err(Stop::Pending) => return start,
        }
    }
}
