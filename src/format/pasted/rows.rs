//! Bare rows: a board is a paragraph with a row on each line, or one line such as `AB/CD`.

use super::look::Look;
use super::notes;
use crate::format::cells::{Cells, whole_number};
use crate::format::fields::Field;
use crate::format::lines::{Line, Lines, Stop};
use crate::format::reader::give_up;
use crate::format::text::is_mostly_digits;
use crate::format::{Fault, Reader};
use crate::grid::Size;
use crate::{Cause, Puzzle, PuzzleKind};

pub(super) const TITLE_OR_ROW: &str =
    "this could be a title or a row; end a title with a colon, or put a size line before the rows";

/// Whether a line is a whole board with a slash between its rows, and no date.
pub(in crate::format) fn is_one_line(line: &[u8]) -> bool {
    let mut rows = split_claim(line).0.split(|&byte| byte == b'/').map(Look::of_text);
    let (Some(Some(first)), Some(Some(second))) = (rows.next(), rows.next()) else { return false };
    let fits =
        |row: Look| first.goes_with(row) && (row.puzzle == PuzzleKind::Friends || row.width == first.width);
    first.is_wide()
        && fits(second)
        && rows.flatten().all(|row| row.puzzle == first.puzzle)
        && !notes::is_note(line)
}

/// Whether a line of an input whose spelling is not yet known is a bare board, or a row of one.
/// `after` stands just past it.
pub(in crate::format) fn starts_board(line: Line<'_>, after: Lines<'_>) -> Result<bool, Stop> {
    let Some(first) = Look::of_clean_line(line.text) else { return Ok(is_one_line(line.text)) };
    let Some((next, _)) = past_comments(after)?.peek()? else { return Ok(false) };
    let Some(second) = Look::of_text(next.text).filter(|&second| first.goes_with(second)) else {
        return Ok(false);
    };
    let is_adjacent = next.number == line.number + 1;
    let is_title = notes::is_capitalised(line.text.trim_ascii());
    Ok(if first.width == second.width {
        // Blank lines or comments between such rows are a fault to report.
        is_adjacent || !is_title
    } else {
        // One number above ids is their size.
        is_adjacent && !is_title && whole_number(line.text.trim_ascii()).is_none()
    })
}

/// The position after the comments at `lines`. One that names a board is not stepped over.
fn past_comments(mut lines: Lines<'_>) -> Result<Lines<'_>, Stop> {
    let (start, mut ahead) = (lines.at, lines);
    loop {
        match ahead.any_line(start) {
            Ok(line) if !line.is_blank() && notes::is_remark(line.text) => lines = ahead,
            Err(Stop::Pending) => return Err(Stop::Pending),
            _ => return Ok(lines),
        }
    }
}

/// A line of letters without the answer that follows them, and that answer.
fn split_claim(line: &[u8]) -> (&[u8], Option<&[u8]>) {
    let line = line.trim_ascii_end();
    let (rows, claim) =
        line.split_at(line.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1));
    let is_apart = rows.last().is_some_and(|last| b" \t,;".contains(last));
    let last_row = rows.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let is_letters = last_row.iter().any(u8::is_ascii_alphabetic);
    if is_apart && is_letters && whole_number(claim).is_some() { (rows, Some(claim)) } else { (line, None) }
}

/// The lines of one record: a paragraph, a board on one line, or a note.
pub(in crate::format) struct Frame<'a> {
    first: Line<'a>,
    start: Lines<'a>,
    lines: usize,
    /// The first comment with rows of one width straight above and below it.
    rift: Option<Line<'a>>,
}

impl<'a> Frame<'a> {
    /// Takes the next record. On a stop, `lines` stays where it was.
    pub(in crate::format) fn next(lines: &mut Lines<'a>) -> Result<Self, Stop> {
        let mut end = *lines;
        let mut frame = Self { first: end.any_line(lines.at)?, start: *lines, lines: 1, rift: None };
        while !stands_alone(frame.first) {
            let mut after = end;
            match after.any_line(lines.at) {
                Ok(line) if line.is_blank() => {
                    end = after;
                    break;
                }
                Ok(line) if !stands_alone(line) => (end, frame.lines) = (after, frame.lines + 1),
                Ok(line) => {
                    let Some(below) = frame.row_past_comments(end)? else { break };
                    frame.lines += (below.number - end.number) as usize;
                    (end, frame.rift) = (below, frame.rift.or(Some(line)));
                }
                Err(Stop::End) => break,
                Err(stop) => return Err(stop),
            }
        }
        *lines = end;
        Ok(frame)
    }

    /// The position after a row like the first, if only comments stand between `lines` and it.
    fn row_past_comments(&self, lines: Lines<'a>) -> Result<Option<Lines<'a>>, Stop> {
        let width = |line: Line<'_>| Look::of_text(line.text).map(|look| look.width);
        let mut after = past_comments(lines)?;
        match after.any_line(self.start.at) {
            Ok(row) if !stands_alone(row) && width(row).is_some() && width(row) == width(self.first) => {
                Ok(Some(after))
            }
            Err(Stop::Pending) => Err(Stop::Pending),
            _ => Ok(None),
        }
    }

    fn lines(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        let mut lines = self.start;
        (0..self.lines).map_while(move |_| lines.any_line(lines.at).ok())
    }

    /// Whether it is a note, or a title of one word.
    fn is_title(&self) -> bool {
        let text = self.first.text;
        self.lines == 1
            && (notes::is_note(text) || notes::is_capitalised(text.trim_ascii()))
            && !notes::holds_board(text)
    }
}

/// Whether a line is a record by itself.
fn stands_alone(line: Line<'_>) -> bool {
    line.text.contains(&b'/') || notes::is_note(line.text)
}

/// The start of a record shortly before `end`.
pub(in crate::format) fn last_board_start(lines: Lines<'_>, end: usize) -> Option<Lines<'_>> {
    lines.starts_before(end).find_map(|mut lines| {
        let line = lines.any_line(lines.at).ok()?;
        (line.is_blank() || line.text.contains(&b'/') && !notes::is_comment(line.text)).then_some(lines)
    })
}

/// What the next record shows of the puzzle.
pub(in crate::format) fn next_puzzle(lines: &mut Lines<'_>) -> Result<Option<PuzzleKind>, Stop> {
    loop {
        lines.skip_blank(usize::MAX);
        let frame = Frame::next(lines)?;
        if !frame.is_title() {
            // The first line may be a title.
            let rows =
                frame.lines().take(2).filter(|line| Some(line.number) != frame.rift.map(|rift| rift.number));
            return Ok(rows.last().and_then(|line| puzzle_of(line.text)));
        }
    }
}

/// The puzzle that the last of some rows shows.
pub(super) fn puzzle_of(rows: &[u8]) -> Option<PuzzleKind> {
    let has_cells = |row: &&[u8]| row.iter().any(u8::is_ascii_alphanumeric);
    let row = split_claim(rows).0.rsplit(|byte| b"/\n\r".contains(byte)).find(has_cells)?;
    Some(if is_mostly_digits(row, 0) { PuzzleKind::Blocks } else { PuzzleKind::Friends })
}

/// Puts rows with no size line in `cells`.
pub(super) fn read_cells<'a>(
    puzzle: PuzzleKind,
    rows: impl Iterator<Item = &'a [u8]> + Clone,
    cells: &mut Cells,
) -> Result<Size, Cause> {
    cells.collect(rows, |cells, row| cells.push_bare(puzzle, row))
}

/// Reads the record at `lines` into the reader's batch, and steps past it.
pub(in crate::format) fn read<P: Puzzle>(
    reader: &mut Reader<'_>,
    lines: &mut Lines<'_>,
) -> Result<(), Fault> {
    let frame = match Frame::next(lines) {
        Ok(frame) if frame.is_title() => return Ok(()),
        Ok(frame) => frame,
        Err(stop) => return give_up(stop, lines),
    };
    let first = frame.first.text.trim_ascii();
    let mut rows = frame.lines();
    let unclear = |line, message: &str| Err(Fault::at(line, Cause::BadRecord(message.into())));
    if let Some(comment) = frame.rift {
        return unclear(
            comment,
            "this comment could be inside one board or between two; move it, or put a blank line between boards",
        );
    }
    if notes::is_capitalised(first) {
        let second = frame.lines().nth(1).map(|line| line.text).unwrap_or_default();
        if Look::of_text(second).is_none_or(|look| look.width != first.len()) {
            rows.next();
        }
    }
    if let Some(word) =
        word_in_other_case(rows.clone().map(|row| row.text)).and_then(|at| rows.clone().nth(at))
    {
        return unclear(word, TITLE_OR_ROW);
    }
    let fault = |cause: Cause| {
        Fault::at(cause.row().and_then(|row| rows.clone().nth(row - 1)).unwrap_or(frame.first), cause)
    };
    let (one_line, claim) = if frame.lines == 1 { split_claim(first) } else { (first, None) };
    let size = if frame.lines == 1 {
        read_cells(P::KIND, one_line.split(|&byte| byte == b'/'), &mut reader.cells)
    } else {
        read_cells(P::KIND, rows.clone().map(|row| row.text), &mut reader.cells)
    };
    let size = size.and_then(at_least_two).map_err(fault)?;
    if let Some(claim) = claim {
        let line = Some(frame.first.number);
        reader.keep_number(Field::Answer, claim).map_err(|unheld| Fault::Field { line, unheld })?;
    }
    reader.accept_cells::<P>(size).map_err(fault)
}

/// The index of the first row that is spelled as a word, and not in the letter case of most rows.
pub(super) fn word_in_other_case<'a>(mut rows: impl Iterator<Item = &'a [u8]> + Clone) -> Option<usize> {
    let is_upper: fn(&[u8]) -> bool = |row| !row.iter().any(u8::is_ascii_lowercase);
    let is_lower: fn(&[u8]) -> bool = |row| !row.iter().any(u8::is_ascii_uppercase);
    let count = |is_in_case: fn(&[u8]) -> bool| rows.clone().filter(|row| is_in_case(row)).count();
    let is_usual = if count(is_lower) > count(is_upper) { is_lower } else { is_upper };
    (count(is_usual) > 0).then_some(())?;
    rows.position(|row| !is_usual(row) && notes::is_word(row.trim_ascii()))
}

/// Refuses a word or a line of numbers as a board.
pub(super) fn at_least_two(size: Size) -> Result<Size, Cause> {
    if size.rows().min(size.cols()) < 2 { Err(Cause::TooSmall) } else { Ok(size) }
}
