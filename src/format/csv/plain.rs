//! The plain reader of tables, which defines the format.

use super::Header;
use super::split::{Cell, cells, next_record};
use super::value::Keeper;
use crate::format::cells::check_sides;
use crate::format::fields::{Fields, Selection};
use crate::format::jsonl::Key;
use crate::format::lines::{Line, Lines, Stop, words};
use crate::format::pasted::{notes, single};
use crate::format::reader::give_up;
use crate::format::{Fault, Reader};
use crate::{Cause, Puzzle, PuzzleKind};

/// Reads the record at `lines` into the reader's batch, and steps past it.
pub(in crate::format) fn read_plain<P: Puzzle>(
    reader: &mut Reader<'_>,
    header: &Header,
    lines: &mut Lines<'_>,
) -> Result<(), Fault> {
    let before = *lines;
    let record = match next_record(header.separator, lines) {
        Ok(record) => record,
        Err(stop) => return give_up(stop, lines),
    };
    if is_decoration(header, record.text) {
        return Ok(());
    }
    let line = Line {
        text: record.text.split(|&byte| byte == before.line_end).next().unwrap_or_default(),
        ..record
    };
    let bad = |message: String| Fault::at(line, Cause::BadRecord(message));
    if header.board.is_none() && header.fault.is_none() {
        return Err(bad("the header above this row has no `board` column".into()));
    }
    let Reader { selection, fields, scratch, batch, .. } = reader;
    let keeper = Keeper { selection, fields, scratch, board: batch.len() };
    let Row { board, sides, kept } = Row::read(header, record.text, line, keeper)?;
    if board.raw.is_empty() {
        return Err(bad("the row has no board".into()));
    }
    let fault = |cause| Fault::at(line, cause);
    let size =
        single::read_cell(P::KIND, board.text_in(&mut reader.scratch), &mut reader.cells).map_err(fault)?;
    check_sides(sides, size).map_err(fault)?;
    kept?;
    reader.accept_cells::<P>(size).map_err(fault)
}

/// Keeps the fields of a row that the job needs, as those of the record at `place`. It needs no board.
pub(in crate::format) fn keep_fields(
    header: &Header,
    record: Line<'_>,
    selection: &Selection,
    (fields, place): (&mut Fields, usize),
    scratch: &mut Vec<u8>,
) -> Result<(), Fault> {
    Row::read(header, record.text, record, Keeper { selection, fields, scratch, board: place })?.kept
}

/// What a record says about its board, and whether its fields could be kept.
struct Row<'a> {
    board: Cell<'a>,
    sides: [Option<&'a [u8]>; 2],
    kept: Result<(), Fault>,
}

impl<'a> Row<'a> {
    fn read(
        header: &Header,
        record: &'a [u8],
        line: Line<'_>,
        mut keeper: Keeper<'_>,
    ) -> Result<Self, Fault> {
        let bad = |message: String| Fault::at(line, Cause::BadRecord(message));
        if let Some(fault) = &header.fault {
            return Err(bad(fault.clone()));
        }
        let (mut board, mut sides, mut kept) = (Cell::default(), [None; 2], Ok(()));
        for (place, cell) in cells(record, header.separator, header.board).enumerate() {
            let cell = cell.map_err(|quotes| bad(format!("cell {} {quotes}", place + 1)))?;
            match header.columns.get(place).map(|column| (column, column.key)) {
                Some((_, Some(Key::Board))) => board = cell,
                Some((_, Some(Key::Side(side)))) => {
                    sides[side] = Some(cell.raw).filter(|&raw| !matches!(raw, b"" | b"null"));
                }
                Some((column, _)) => kept = kept.and(keeper.keep(column, cell, line)),
                None if cell.raw.is_empty() => {}
                None => {
                    let (place, last) = (place + 1, header.columns.len());
                    return Err(bad(format!(
                        "the row has a value in column {place}, but the header ends with column {last}; \
                     a cell that holds the separator needs quotes"
                    )));
                }
            }
        }
        Ok(Self { board, sides, kept })
    }
}

/// Whether a row is no record: it is empty, a title, the rule under a Markdown header, or the header again.
fn is_decoration(header: &Header, record: &[u8]) -> bool {
    let mut filled = cells(record, header.separator, header.board)
        .map(|cell| cell.map(|cell| cell.raw))
        .enumerate()
        .filter(|(_, cell)| !cell.is_ok_and(<[u8]>::is_empty));
    if is_ruling(header, record) {
        return true;
    }
    // One word could be the id of a record that has lost its board.
    let is_title = |place: usize, text: &[u8]| {
        let is_phrase = words(text).nth(1).is_some();
        notes::is_comment(text) && (is_phrase || text.len() < 4)
            || is_phrase && notes::is_note(text)
            || is_phrase
                && header.board != Some(place)
                && notes::may_be_title(text)
                && notes::rows_in_words(text).is_none()
    };
    match (filled.next(), filled.next()) {
        (Some((place, Ok(text))), None) => is_title(place, text) && !notes::holds_board(text),
        _ => record.starts_with(b"# ") && !notes::holds_board(record),
    }
}

/// Whether a row is empty, the rule under a Markdown header, or the header again.
pub(super) fn is_ruling(header: &Header, record: &[u8]) -> bool {
    header.is_rule(record) || header.names_in(record).is_some()
}

/// What the next record shows of the puzzle.
pub(in crate::format) fn next_puzzle(
    header: &Header,
    lines: &mut Lines<'_>,
) -> Result<Option<PuzzleKind>, Stop> {
    loop {
        lines.skip_blank(usize::MAX);
        let record = next_record(header.separator, lines)?.text;
        if !is_decoration(header, record) {
            let board =
                header.board.and_then(|place| cells(record, header.separator, header.board).nth(place)?.ok());
            return Ok(board.and_then(|board| single::puzzle_of(&board.text())));
        }
    }
}
