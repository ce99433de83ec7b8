//! Which lines make up a board, decided without reading its cells.

use crate::format::cells::whole_number;
use crate::format::lines::{Line, Lines, Stop, words};
use crate::grid::Size;
use crate::{Cause, PuzzleKind};

/// Whether a line gives the size of a board of either puzzle.
pub(in crate::format) fn is_size(line: &[u8]) -> bool {
    matches!(size_line(PuzzleKind::Blocks, line), Some(Ok(_)))
}

/// Reads a line where a size is due. Returns `None` if it looks like a row instead.
pub(in crate::format) fn size_line(puzzle: PuzzleKind, line: &[u8]) -> Option<Result<Size, Cause>> {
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
pub(in crate::format) struct Frame<'a> {
    pub(super) first: Line<'a>,
    /// What the first line gives as a size. Without one, it is the record's only line.
    pub(super) size: Option<Result<Size, Cause>>,
    /// The position after the first line.
    body: Lines<'a>,
    rows: usize,
}

impl<'a> Frame<'a> {
    /// Takes the next record. On a stop, `lines` stays where it was.
    pub(in crate::format) fn next(puzzle: PuzzleKind, lines: &mut Lines<'a>) -> Result<Self, Stop> {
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
            // A narrow board's last row can look like a size line, but its answer must not wait for the
            // next line.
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

    pub(in crate::format) fn has_size(&self) -> bool {
        matches!(self.size, Some(Ok(_)))
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Line<'a>> {
        let mut body = self.body;
        (0..self.rows).map_while(move |_| body.next().ok())
    }
}

/// A line shortly before `end` that begins a board, whatever precedes it.
pub(in crate::format) fn last_board_start(
    puzzle: PuzzleKind,
    lines: Lines<'_>,
    end: usize,
) -> Option<Lines<'_>> {
    // Skipping blank lines here keeps a long run of them from being crossed once for each.
    let starts_with_digit = |start: &Lines<'_>| {
        start.rest().iter().find(|&&byte| byte != b' ' && byte != b'\t').is_some_and(u8::is_ascii_digit)
    };
    lines.starts_before(end).filter(starts_with_digit).find(|&start| {
        let mut lines = start;
        lines.next().and_then(|line| starts_board(puzzle, line, lines)) == Ok(true)
            && (puzzle == PuzzleKind::Friends || follows_wide_row(start))
    })
}

/// Whether a line has more words than a size line can.
fn is_wide(line: &[u8]) -> bool {
    words(line).nth(2).is_some()
}

/// Whether the line at `start` is sure not to be the last row of a narrow board.
fn follows_wide_row(start: Lines<'_>) -> bool {
    let bytes = start.behind().trim_ascii_end();
    let last_line = &bytes[memchr::memrchr(start.line_end, bytes).unwrap_or(0)..];
    Lines::new(last_line, true, start.line_end).next().is_ok_and(|line| is_wide(line.text))
}

/// The puzzle of the board that `first` starts, if it is a size line. `after` stands just past it.
pub(in crate::format) fn puzzle_of(
    first: Line<'_>,
    mut after: Lines<'_>,
) -> Result<Option<PuzzleKind>, Stop> {
    if !is_size(first.text) {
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
pub(in crate::format) fn is_mostly_digits(line: &[u8], head_start: usize) -> bool {
    let count = |kind: fn(&u8) -> bool| line.iter().filter(|byte| kind(byte)).count();
    count(u8::is_ascii_digit) + head_start > count(u8::is_ascii_alphabetic)
}
