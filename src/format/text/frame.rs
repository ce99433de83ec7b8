//! Which lines make up a board, decided without reading its cells.

use crate::format::cells::whole_number;
use crate::format::lines::{Line, Lines, Stop, is_separator};
use crate::grid::Size;
use crate::{Cause, PuzzleKind};

/// How far back from the end of a chunk to look for a size line. The largest clean board is a
/// quarter of this.
const SEARCH: usize = 64 << 10;

/// The words of a line.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_separator(byte)).filter(|word| !word.is_empty())
}

pub(in crate::format) fn is_numbers(line: &[u8]) -> bool {
    words(line).all(|word| whole_number(word).is_some())
}

/// Reads a line where a size is due. Returns `None` if it looks like a row instead.
pub(super) fn size_line(puzzle: PuzzleKind, line: &[u8]) -> Option<Result<Size, Cause>> {
    let mut words = words(line);
    let (first, second, third) = (words.next()?, words.next(), words.next());
    let looks_like_row = match puzzle {
        PuzzleKind::Friends => {
            !is_mostly_digits(line, 0)
                && [Some(first), second].into_iter().flatten().all(|word| whole_number(word).is_none())
        }
        PuzzleKind::Blocks => third.is_some(),
    };
    let cols = if puzzle == PuzzleKind::Blocks { second.or(Some(first)) } else { second };
    (!looks_like_row).then(|| match (whole_number(first), cols.and_then(whole_number), third) {
        (Some(rows), Some(cols), None) => Size::checked(rows, cols),
        _ => Err(Cause::NoSizeLine),
    })
}

/// Whether a line starts a board even where a row is due. `after` stands just past it.
///
/// A Block Game row of one or two cells can be spelled like a size, so there the next line must
/// also be a row of the width given, and wider than that.
pub(super) fn starts_board(puzzle: PuzzleKind, line: Line<'_>, mut after: Lines<'_>) -> Result<bool, Stop> {
    let Some(Ok(size)) = size_line(puzzle, line.text) else { return Ok(false) };
    if puzzle == PuzzleKind::Friends || size.cols() <= 2 {
        return Ok(puzzle == PuzzleKind::Friends);
    }
    match after.next_within(after.at) {
        Ok(next) => Ok(words(next.text).count() == size.cols()),
        Err(Stop::Pending) => Err(Stop::Pending),
        Err(Stop::End | Stop::TooLong) => Ok(false),
    }
}

/// The lines of one record.
pub(super) struct Frame<'a> {
    pub(super) first: Line<'a>,
    /// What the first line gives as a size. Without one, it is the record's only line.
    pub(super) size: Option<Result<Size, Cause>>,
    /// The position after the first line.
    body: Lines<'a>,
    rows: usize,
}

impl<'a> Frame<'a> {
    /// Takes the next record. On a stop, `lines` stays where it was.
    pub(super) fn next(puzzle: PuzzleKind, lines: &mut Lines<'a>) -> Result<Self, Stop> {
        let (start, mut end) = (lines.at, *lines);
        let first = end.next_within(start)?;
        let mut frame = Self { first, size: size_line(puzzle, first.text), body: end, rows: 0 };
        let mut previous = first.text;
        while let Some(Ok(size)) = frame.size
            && frame.rows < size.rows()
        {
            let mut after = end;
            let row = match after.next_within(start) {
                Err(Stop::End) => break,
                row => row?,
            };
            // A narrow board's last row can look like a size line, but its answer must not wait for the next line.
            let completes = frame.rows + 1 == size.rows()
                && puzzle == PuzzleKind::Blocks
                && !is_wide(previous)
                && words(row.text).count() == size.cols();
            if !completes && starts_board(puzzle, row, after)? {
                break;
            }
            previous = row.text;
            end = after;
            frame.rows += 1;
        }
        *lines = end;
        Ok(frame)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Line<'a>> {
        let mut body = self.body;
        (0..self.rows).map_while(move |_| body.next().ok())
    }
}

/// See [`Cutter::cut`](crate::format::Cutter::cut).
pub(in crate::format) fn cut(puzzle: PuzzleKind, bytes: &[u8], target: usize, is_last: bool) -> usize {
    let mut lines = Lines::new(bytes, is_last);
    lines.at = last_board_start(puzzle, bytes, target.min(bytes.len()), is_last).unwrap_or(0);
    loop {
        lines.skip_blank(target);
        if lines.at >= target {
            return lines.at;
        }
        match Frame::next(puzzle, &mut lines) {
            Ok(_) => {}
            // The reader reports it; any of the record's bytes will lead it there.
            Err(Stop::TooLong) => return lines.at + 1,
            Err(Stop::End | Stop::Pending) => return lines.at,
        }
    }
}

/// The start of a line shortly before `end` that begins a board, whatever precedes it.
fn last_board_start(puzzle: PuzzleKind, bytes: &[u8], end: usize, is_last: bool) -> Option<usize> {
    let from = end.saturating_sub(SEARCH);
    let starts = memchr::memrchr_iter(b'\n', &bytes[from..end]).map(|newline| from + newline + 1);
    // Skipping blank lines here keeps a long run of them from being crossed once for each.
    starts.filter(|&start| bytes.get(start).is_some_and(u8::is_ascii_digit)).find(|&start| {
        let mut lines = Lines::new(&bytes[start..], is_last);
        lines.next().and_then(|line| starts_board(puzzle, line, lines)) == Ok(true)
            && (puzzle == PuzzleKind::Friends || ends_with_wide_row(&bytes[..start]))
    })
}

/// Whether a line has more words than a size line can.
fn is_wide(line: &[u8]) -> bool {
    words(line).nth(2).is_some()
}

/// Whether the line after these bytes is sure not to be the last row of a narrow board.
fn ends_with_wide_row(bytes: &[u8]) -> bool {
    let bytes = bytes.trim_ascii_end();
    let last_line = &bytes[memchr::memrchr(b'\n', bytes).unwrap_or(0)..];
    Lines::new(last_line, true).next().is_ok_and(|line| is_wide(line.text))
}

/// The puzzle of the board that `first` starts, if it is a size line. `after` stands just past it.
pub(in crate::format) fn puzzle_of(
    first: Line<'_>,
    mut after: Lines<'_>,
) -> Result<Option<PuzzleKind>, Stop> {
    if !matches!(size_line(PuzzleKind::Blocks, first.text), Some(Ok(_))) {
        return Ok(None);
    }
    let is_one_side = words(first.text).count() == 1;
    let row = match after.next() {
        Err(Stop::End | Stop::TooLong) => &[],
        row => row?.text,
    };
    let has_ids = is_mostly_digits(row, is_one_side.into());
    Ok(Some(if has_ids { PuzzleKind::Blocks } else { PuzzleKind::Friends }))
}

/// Whether digits, with a head start, outnumber letters. A majority lets a mistyped cell be reported as one.
fn is_mostly_digits(line: &[u8], head_start: usize) -> bool {
    let count = |kind: fn(&u8) -> bool| line.iter().filter(|byte| kind(byte)).count();
    count(u8::is_ascii_digit) + head_start > count(u8::is_ascii_alphabetic)
}
