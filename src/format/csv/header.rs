//! The row that names a table's columns.

use super::split::{Cell, PIPE, cells, next_record};
use super::value::unguarded;
use crate::format::fields::Field;
use crate::format::jsonl::Key;
use crate::format::lines::{Lines, Stop};
use crate::format::pasted::notes;

/// Of two that give as many columns, the later is taken.
const SEPARATORS: [u8; 4] = [PIPE, b'\t', b';', b','];

/// The most lines in a header. A quote that a title leaves open is followed no further.
const MAX_LINES: usize = 100;

/// A table's separator and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::format) struct Header {
    pub(in crate::format) separator: u8,
    pub(super) columns: Vec<Column>,
    /// The place of the boards among the columns.
    pub(super) board: Option<usize>,
    /// Why no row under it can be read.
    pub(super) fault: Option<String>,
    /// Whether a name outside quotes has half a pair of parentheses, as a piece of a call does.
    pub(super) may_be_code: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Column {
    pub(super) name: String,
    /// The name as a JSON string.
    pub(super) json_name: String,
    pub(super) key: Option<Key>,
}

impl Header {
    /// Reads the record at `lines` as a header, if some separator gives it a column that is `wanted`.
    /// Also returns the position after it.
    pub(in crate::format) fn read(
        mut lines: Lines<'_>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<(Self, Lines<'_>)>, Stop> {
        // A board that is piped in must not wait for a quote beside it to be closed.
        let holds_board = notes::holds_board({ lines }.any_line(lines.at)?.text);
        let head = lines.up_to(if holds_board { 1 } else { MAX_LINES });
        let mut found = Vec::new();
        for separator in SEPARATORS {
            let mut after = head;
            let record = match next_record(separator, &mut after) {
                Err(Stop::Pending) => return Err(Stop::Pending),
                record => record.ok(),
            };
            let cells: Option<Vec<_>> =
                record.and_then(|record| cells(record.text, separator, None).map(Result::ok).collect());
            let header = cells.and_then(|cells| Self::of_cells(separator, &cells, &wanted));
            found.extend(header.map(|header| (header, after.at - head.at)));
        }
        Ok(found.into_iter().max_by_key(|(header, _)| header.columns.len()).map(|(header, len)| {
            lines.take(len);
            (header, lines)
        }))
    }

    /// Reads a line whose quotes are wrong as the header that it may be meant as, with that for its fault.
    pub(super) fn misquoted(line: &[u8], wanted: impl Fn(&str) -> bool) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut numbered = cells(line, separator, None).zip(1..);
            let (quotes, place) = numbered.find_map(|(cell, place)| Some((cell.err()?, place)))?;
            let bare: Vec<u8> = line.iter().copied().filter(|&byte| byte != b'"').collect();
            let cells: Vec<_> = cells(&bare, separator, None).flatten().collect();
            let header = Self::of_cells(separator, &cells, &wanted)?;
            Some(Self { fault: Some(format!("cell {place} of the header {quotes}")), ..header })
        })
    }

    fn of_cells(separator: u8, cells: &[Cell<'_>], wanted: impl Fn(&str) -> bool) -> Option<Self> {
        let name = |cell: &Cell<'_>| unguarded(&String::from_utf8_lossy(&cell.text())).trim().to_owned();
        let names: Vec<String> = cells.iter().map(name).collect();
        let first = names.iter().position(|name| wanted(name))?;
        let bare = |end: usize| cells[..end].iter().filter(|cell| !cell.is_quoted).map(|cell| cell.raw);
        let count = |mark: u8| bare(first).flatten().filter(|&&byte| byte == mark).count();
        let may_be_code = bare(cells.len()).any(|name| has_lone_parenthesis(name) && !is_numbered(name));
        // The arguments of a call are no header.
        (count(b'(') <= count(b')')).then(|| Self { may_be_code, ..Self::new(separator, names) })
    }

    fn new(separator: u8, names: Vec<String>) -> Self {
        // The statement of Block Game calls its answers `result`.
        let in_use = || names.iter().filter(|name| !name.is_empty()).map(|name| name.to_lowercase());
        let is_statement = in_use().eq(["board", "result"]) || in_use().eq(["m", "n", "board", "result"]);
        let (mut seen, mut fault) = (0, None);
        let column = |name: String| {
            let known = Key::named(name.as_bytes());
            if known.is_some_and(|(_, bit)| seen & bit != 0) {
                fault = Some(format!("the header has two columns named `{name}`"));
            }
            seen |= known.map_or(0, |(_, bit)| bit);
            let result = (is_statement && !name.is_empty()).then_some(Key::Field(Field::Answer));
            let json_name = serde_json::Value::from(name.as_str()).to_string();
            Column { name, json_name, key: known.map(|(key, _)| key).or(result) }
        };
        let columns: Vec<Column> = names.into_iter().map(column).collect();
        let board = columns.iter().position(|column| column.key == Some(Key::Board));
        Self { separator, columns, board, fault, may_be_code: false }
    }

    pub(in crate::format) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// Whether a row has only dashes and colons, as under a Markdown header.
    pub(in crate::format) fn is_rule(&self, record: &[u8]) -> bool {
        let is_dashes = |text: &[u8]| text.len() > 1 && text.iter().all(|byte| b"-:".contains(byte));
        cells(record, self.separator, self.board)
            .all(|cell| cell.is_ok_and(|Cell { raw, .. }| raw.is_empty() || is_dashes(raw)))
    }

    /// How many cells of a row repeat the names of their columns, if the others are empty.
    pub(in crate::format) fn names_in(&self, record: &[u8]) -> Option<usize> {
        let mut names = self.names();
        cells(record, self.separator, self.board).try_fold(0, |count, cell| {
            match (cell.ok()?.raw, names.next()) {
                (b"", _) => Some(count),
                (text, name) => name?.as_bytes().eq_ignore_ascii_case(text).then_some(count + 1),
            }
        })
    }
}

pub(super) fn has_lone_parenthesis(name: &[u8]) -> bool {
    name.contains(&b'(') != name.contains(&b')')
}

/// Whether a name starts as an item of a list does: `1) note`.
fn is_numbered(name: &[u8]) -> bool {
    matches!(name, [_, b')', b' ', next, ..] | [_, b'0'..=b'9', b')', b' ', next, ..] if !next.is_ascii_punctuation())
}
