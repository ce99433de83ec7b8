//! The plain reader of JSON Lines, which defines the format.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Key, nests_too_deep, unquoted, without_nan};
use crate::format::cells::{Cells, check_sides, number};
use crate::format::fields::{Fields, Selection, Value};
use crate::format::lines::{Line, Lines, excerpt};
use crate::format::pasted::notes;
use crate::format::reader::give_up;
use crate::format::{Fault, Reader};
use crate::grid::Size;
use crate::{Cause, MAX_SIDE, Puzzle, PuzzleKind, Unheld};

/// Reads the line at `lines` into the reader's batch, and steps past it.
pub(in crate::format) fn read_plain<P: Puzzle>(
    reader: &mut Reader<'_>,
    lines: &mut Lines<'_>,
) -> Result<(), Fault> {
    match lines.next_within(lines.at) {
        Ok(line) if notes::is_mere_comment(line.text) => Ok(()),
        Ok(line) => read_object::<P>(reader, line),
        Err(stop) => give_up(stop, lines),
    }
}

/// Reads an object that is all on one line into the reader's batch.
pub(super) fn read_object<P: Puzzle>(reader: &mut Reader<'_>, line: Line<'_>) -> Result<(), Fault> {
    let (mut unheld, mut room) = (None, Vec::new());
    let json = without_nan(line.text, &mut room).unwrap_or(line.text);
    let record = Record::parse(json, |key, name, value| {
        let Reader { selection, fields, batch, .. } = reader;
        if let Err(refusal) = keep_field(selection, fields, batch.len(), (key, name), value) {
            unheld.get_or_insert(refusal);
        }
    })
    .map_err(|cause| Fault::at(line, cause))?;
    let board = record.board.ok_or_else(|| Fault::at(line, bad("the record has no `board` field")))?;
    let rows = List::parse(board).ok_or_else(|| Fault::at(line, bad("`board` must be a list of rows")))?;
    let fault = |cause: Cause| {
        let row = cause.row().and_then(|row| rows.first.get(row - 1));
        Fault::at(Line { text: row.map_or(line.text, |row| row.get().as_bytes()), ..line }, cause)
    };
    let size = read_rows(P::KIND, &rows, &mut reader.cells).map_err(fault)?;
    check_sides(record.sides.map(|side| side.map(|side| side.get().as_bytes())), size).map_err(fault)?;
    if let Some(unheld) = unheld {
        return Err(Fault::Field { line: Some(line.number), unheld });
    }
    reader.accept_cells::<P>(size).map_err(fault)
}

/// Keeps the fields of an object that the job needs, as those of the record at `place`.
pub(in crate::format) fn keep_fields(
    line: Line<'_>,
    selection: &Selection,
    fields: &mut Fields,
    place: usize,
) -> Result<(), Fault> {
    let mut kept = Ok(());
    let keep = |key: &RawValue, name: &str, value: &RawValue| {
        if kept.is_ok() {
            kept = keep_field(selection, fields, place, (key, name), value);
        }
    };
    Record::parse(line.text, keep).map_err(|cause| Fault::at(line, cause))?;
    kept.map_err(|unheld| Fault::Field { line: Some(line.number), unheld })
}

fn keep_field(
    selection: &Selection,
    fields: &mut Fields,
    board: usize,
    (key, name): (&RawValue, &str),
    value: &RawValue,
) -> Result<(), Unheld> {
    let (key, name, value) = (key.get().as_bytes(), name.as_bytes(), value.get().as_bytes());
    match Key::named(name) {
        Some((Key::Field(field), _)) if selection.keeps(field, value.len())? => {
            fields.set(board, field, Value::from_json(value));
        }
        None => fields.offer(board, selection, (key, name), value)?,
        _ => {}
    }
    Ok(())
}

/// The puzzle of a line's board: Block Game if its first cell is a number.
pub(in crate::format) fn puzzle_of(line: &[u8]) -> Option<PuzzleKind> {
    let mut room = Vec::new();
    let board = Record::parse(without_nan(line, &mut room).unwrap_or(line), |_, _, _| {}).ok()?.board?.get();
    let cells = || board.bytes().skip_while(|&byte| byte == b'[' || byte.is_ascii_whitespace());
    let is_nested = board.bytes().filter(|byte| !byte.is_ascii_whitespace()).nth(1) == Some(b'[');
    match (cells().next()?, cells().nth(1)?) {
        (b'"', b'0'..=b'9') if is_nested => Some(PuzzleKind::Blocks),
        (b'"', _) => Some(PuzzleKind::Friends),
        (b'-' | b'0'..=b'9', _) => Some(PuzzleKind::Blocks),
        _ => None,
    }
}

fn bad(message: impl Into<String>) -> Cause {
    Cause::BadRecord(message.into())
}

/// What a line says about its board.
struct Record<'a> {
    board: Option<&'a RawValue>,
    sides: [Option<&'a RawValue>; 2],
}

impl<'a> Record<'a> {
    /// Parses a line, and shows `each` every key, its name and its value.
    fn parse(line: &'a [u8], mut each: impl FnMut(&RawValue, &str, &RawValue)) -> Result<Self, Cause> {
        if nests_too_deep(line, 0) {
            return Err(Cause::TooDeep);
        }
        let (mut board, mut sides, mut seen, mut repeated) = (None, [None; 2], 0, None);
        let members = Members(|key: &'a RawValue, value: &'a RawValue| {
            let name = unquoted(key.get());
            each(key, &name, value);
            let Some((known, bit)) = Key::named(name.as_bytes()) else { return };
            if seen & bit != 0 {
                repeated = Some(name.into_owned());
            }
            seen |= bit;
            match known {
                Key::Board => board = Some(value),
                Key::Side(side) => sides[side] = Some(value).filter(|value| value.get() != "null"),
                Key::Field(_) => {}
            }
        });
        let mut json = serde_json::Deserializer::from_slice(line);
        json.deserialize_map(members).and_then(|()| json.end()).map_err(|error| {
            // The line is the whole document, so serde's own line number would always be 1.
            bad(format!(
                "not a JSON record: {}",
                excerpt(error.to_string().replace(" line 1 ", " ").as_bytes())
            ))
        })?;
        if let Some(name) = repeated {
            return Err(bad(format!("the field `{name}` appears twice")));
        }
        Ok(Self { board, sides })
    }
}

/// A row is a string of letters, or a list of cells.
fn read_rows(puzzle: PuzzleKind, rows: &List<'_>, cells: &mut Cells) -> Result<Size, Cause> {
    cells.clear();
    let mut size = None;
    for (place, row) in (1..).zip(&rows.first) {
        let text = |json: &RawValue| {
            serde_json::from_str::<String>(json.get()).ok().filter(|_| puzzle == PuzzleKind::Friends)
        };
        let len = if let Some(letters) = text(row) {
            cells.push_letters(letters.as_bytes())?;
            cells.row_len()
        } else if let Some(list) = List::parse(row) {
            for cell in list.first {
                let id = number(cell.get().as_bytes())
                    .filter(|_| puzzle == PuzzleKind::Blocks)
                    .filter(|id| (0.0..256.0).contains(id))
                    .map(|id| id.abs().to_string());
                cells.push(puzzle, id.or_else(|| text(cell)).as_deref().unwrap_or(cell.get()).as_bytes())?;
            }
            list.len
        } else {
            let expected =
                if puzzle == PuzzleKind::Friends { "a string of letters" } else { "a list of ids" };
            return Err(bad(format!("row {place} of a {puzzle} board must be {expected}")));
        };
        let expected = size.map_or_else(|| Size::checked(rows.len, len), Ok)?;
        if len != expected.cols() {
            return Err(Cause::RowLength { row: place, expected: expected.cols(), found: len });
        }
        cells.end_row(len)?;
        size = Some(expected);
    }
    size.ok_or(Cause::SizeOutOfRange { rows: 0, cols: 0 })
}

/// Visits an object's keys and values as they were written.
struct Members<F>(F);

impl<'a, F: FnMut(&'a RawValue, &'a RawValue)> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a `board` field")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.0(key, value);
        }
        Ok(())
    }
}

/// A JSON array's length, and no more of its elements than a board can use.
#[derive(Default)]
struct List<'a> {
    len: usize,
    first: Vec<&'a RawValue>,
}

impl<'a> List<'a> {
    fn parse(json: &'a RawValue) -> Option<Self> {
        serde_json::from_str(json.get()).ok()
    }
}

impl<'a> Deserialize<'a> for List<'a> {
    fn deserialize<D: Deserializer<'a>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(Self::default())
    }
}

impl<'a> Visitor<'a> for List<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<Self, A::Error> {
        while let Some(element) = elements.next_element()? {
            self.len += 1;
            if self.len <= MAX_SIDE {
                self.first.push(element);
            }
        }
        Ok(self)
    }
}
