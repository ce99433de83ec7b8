//! Text that is known to be one board, in any spelling: a table's cell, or a string to parse.

use std::str::FromStr;

use super::lists::Found;
use super::literal::Literal;
use super::look::Look;
use super::token::{Text, Token};
use super::{notes, rows};
use crate::format::cells::Cells;
use crate::format::lines::{BYTE_ORDER_MARK, words};
use crate::format::text::{read_rows, size_line};
use crate::grid::Size;
use crate::{Board, Cause, Puzzle, PuzzleKind};

fn is_list(text: &[u8]) -> bool {
    memchr::memchr3(b'[', b'{', b'(', text).is_some()
}

/// The list at the first bracket, whatever it looks like, and whether anything but brackets follows it.
fn first_literal<'a>(text: &Text<'a>) -> Option<(Literal<'a>, bool)> {
    let at = memchr::memchr3(b'[', b'{', b'(', text.bytes)?;
    let literal = Literal::read(text.lexer(at + 1), text.bytes[at]);
    let is_followed = literal.flaw.is_none() && text.lexer(literal.end).next_in_list() != Token::End;
    Some((literal, is_followed))
}

/// The puzzle of a board.
pub(in crate::format) fn puzzle_of(text: &[u8]) -> Option<PuzzleKind> {
    if !is_list(text) {
        return rows::puzzle_of(text);
    }
    let text = Text::new(text, b'\n');
    Found::search(&text, usize::MAX).map(|found| found.puzzle).or_else(|| {
        let (literal, _) = first_literal(&text)?;
        Some(Look::of_row(&literal, literal.rows.first()?)?.puzzle)
    })
}

/// Puts the board of a table's cell in `cells`. A word such as `none` is not taken for one.
pub(in crate::format) fn read_cell(
    puzzle: PuzzleKind,
    text: &[u8],
    cells: &mut Cells,
) -> Result<Size, Cause> {
    read(puzzle, text, cells, rows::at_least_two)
}

/// Puts a board in `cells`. `check_bare` sees the size of one that has no size line or quotes.
fn read(
    puzzle: PuzzleKind,
    text: &[u8],
    cells: &mut Cells,
    check_bare: fn(Size) -> Result<Size, Cause>,
) -> Result<Size, Cause> {
    if is_list(text) {
        return read_list(puzzle, &Text::new(text, b'\n'), cells, check_bare);
    }
    let lines = text.split(|byte| b"\n\r".contains(byte));
    // With nothing else to read, a note is reported as the row that it is not.
    let has_rows = lines.clone().any(holds_rows);
    let lines = lines.filter(|line| !has_rows || holds_rows(line));
    let mut rows = lines
        .clone()
        .flat_map(|line| line.split(|&byte| byte == b'/'))
        .filter(|row| words(row).next().is_some());
    let mut ahead = rows.clone();
    let (first, second) = (ahead.next().unwrap_or_default(), ahead.next());
    let is_digit_row =
        Look::of_clean_line(first).is_some_and(|look| second.and_then(Look::of_clean_line) == Some(look));
    if let Some(size) = size_line(puzzle, first).filter(|_| !is_digit_row) {
        let size = size?;
        rows.next();
        read_rows(puzzle, size, rows.by_ref().take(size.rows()), cells)?;
        return if rows.next().is_some() { Err(Cause::SurplusRow) } else { Ok(size) };
    }
    if is_parted(text) {
        return Err(several());
    }
    if rows::word_in_other_case(lines).is_some() {
        return Err(Cause::BadRecord(rows::TITLE_OR_ROW.into()));
    }
    // On a line of their own, words are rows: `AB CD`.
    if puzzle == PuzzleKind::Friends && second.is_none() && words(first).any(|word| word.len() > 1) {
        return rows::read_cells(puzzle, words(first).map(without_quotes), cells).and_then(check_bare);
    }
    rows::read_cells(puzzle, rows, cells).and_then(check_bare)
}

/// Whether more rows follow a blank line, a note or a board on one line.
fn is_parted(text: &[u8]) -> bool {
    let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut lines = text.split(|&byte| byte == line_end).skip_while(|line| !holds_rows(line));
    let is_board =
        |line| rows::is_one_line(line) || notes::rows_in_words(line).is_some_and(|rows| rows[0].len() > 1);
    lines.any(|line| !holds_rows(line) || is_board(line)) && lines.any(holds_rows)
}

fn holds_rows(line: &[u8]) -> bool {
    !notes::is_note(line) && words(line).next().is_some()
}

fn several() -> Cause {
    Cause::BadRecord("expected one board, but more follows it".into())
}

fn without_quotes(word: &[u8]) -> &[u8] {
    if let [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] = word { inner } else { word }
}

fn read_list(
    puzzle: PuzzleKind,
    text: &Text<'_>,
    cells: &mut Cells,
    check_bare: fn(Size) -> Result<Size, Cause>,
) -> Result<Size, Cause> {
    if let Some(found) = Found::search(text, usize::MAX) {
        let size = found.read_cells(puzzle, cells)?;
        return if notes::holds_board(&text.bytes[found.end..]) { Err(several()) } else { Ok(size) };
    }
    let (literal, is_followed) = first_literal(text).unwrap_or_default();
    let size = literal.read_cells(puzzle, cells)?;
    match puzzle {
        _ if is_followed => Err(several()),
        PuzzleKind::Friends if !literal.has_quotes() => check_bare(size),
        _ => Ok(size),
    }
}

/// Parses one board, in the text format or as people paste it: bare rows, in which `/` may stand for
/// a line break, or a list in one of many languages. Sizes beside it are checked. (Bare Block Game
/// rows of one or two columns need their size line.)
///
/// ```
/// use bitfall::{Blocks, Board, Friends};
///
/// let board: Board<Friends> = "2 3\nAAB\nAAC\n".parse()?;
/// assert_eq!(board, "AAB/AAC".parse()?);
/// assert_eq!(board, "solution(2, 3, ['AAB', 'AAC'])".parse()?);
/// assert_eq!("{{7, 0, 0}, {7, 7, 7}}".parse::<Board<Blocks>>()?.solve().answer, 1);
/// # Ok::<(), bitfall::Cause>(())
/// ```
impl<P: Puzzle> FromStr for Board<P> {
    type Err = Cause;

    fn from_str(text: &str) -> Result<Self, Cause> {
        let (text, mut cells) = (text.as_bytes(), Cells::default());
        let size = read(P::KIND, text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text), &mut cells, Ok)?;
        Self::from_cells(size, cells.grid(size).bytes.to_vec())
    }
}
