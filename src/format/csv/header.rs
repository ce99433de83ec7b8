//! The row that names a table's columns.

use super::split::{Cell, PIPE, cells, list_len};
use super::value::unguarded;
use crate::format::fields::Field;
use crate::format::jsonl::Key;
use crate::format::lines::{Line, Lines, Stop};

/// A table's separator and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::format) struct Header {
    pub(in crate::format) separator: u8,
    pub(super) columns: Vec<Column>,
    /// The place of the boards among the columns.
    pub(super) board: Option<usize>,
    /// A name that means something to bitfall and stands over two columns.
    pub(super) repeated: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Column {
    pub(super) name: String,
    /// The name as a JSON string.
    pub(super) json_name: String,
    pub(super) key: Option<Key>,
}

impl Header {
    /// Reads a line as a header, if some separator gives it a column that is `wanted`.
    pub(in crate::format) fn read(line: &[u8], wanted: impl Fn(&str) -> bool) -> Option<Self> {
        let split = |separator| {
            let name = |cell: Cell<'_>| unguarded(&String::from_utf8_lossy(&cell.text())).trim().to_owned();
            let names: Vec<String> =
                cells(line, separator, None).map(|cell| cell.ok().map(name)).collect::<Option<_>>()?;
            // The arguments of a call are no header.
            let is_code = names.iter().any(|name| name.contains('(') != name.contains(')'));
            (!is_code && names.iter().any(|name| wanted(name))).then_some((separator, names))
        };
        let splits = [PIPE, b'\t', b';', b','].into_iter().filter_map(split);
        splits.max_by_key(|(_, names)| names.len()).map(|(separator, names)| Self::new(separator, names))
    }

    fn new(separator: u8, names: Vec<String>) -> Self {
        // The statement of Block Game calls its answers `result`.
        let in_use = || names.iter().filter(|name| !name.is_empty()).map(|name| name.to_lowercase());
        let is_statement = in_use().eq(["board", "result"]) || in_use().eq(["m", "n", "board", "result"]);
        let (mut seen, mut repeated) = (0, None);
        let column = |name: String| {
            let known = Key::named(name.as_bytes());
            if known.is_some_and(|(_, bit)| seen & bit != 0) {
                repeated = Some(name.clone());
            }
            seen |= known.map_or(0, |(_, bit)| bit);
            let result = (is_statement && !name.is_empty()).then_some(Key::Field(Field::Answer));
            let json_name = serde_json::Value::from(name.as_str()).to_string();
            Column { name, json_name, key: known.map(|(key, _)| key).or(result) }
        };
        let columns: Vec<Column> = names.into_iter().map(column).collect();
        let board = columns.iter().position(|column| column.key == Some(Key::Board));
        Self { separator, columns, board, repeated }
    }

    pub(in crate::format) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// Reads a line as the header of a table of boards. `after` stands just past it.
    pub(in crate::format) fn above_boards(line: Line<'_>, after: Lines<'_>) -> Result<Option<Self>, Stop> {
        let Some(header) = Self::read(line.text, |name| name.eq_ignore_ascii_case("board")) else {
            // A table whose boards are lost or misnamed must not be read as something else.
            let is_field = |name: &str| matches!(Key::named(name.as_bytes()), Some((Key::Field(_), _)));
            let is_known =
                |header: &Self| header.columns.iter().filter(|column| column.key.is_some()).count() > 1;
            let is_code = line.text.iter().any(|byte| b"=:([{".contains(byte));
            return Ok(Self::read(line.text, is_field).filter(|header| !is_code && is_known(header)));
        };
        // The word alone is a title, unless a board in one cell follows it.
        let is_cell = |text: &[u8]| match text.first() {
            Some(b'[') => list_len(text).is_some(),
            first => first == Some(&b'"') || text.contains(&b'/'),
        };
        let is_alone = header.columns[1..].iter().all(|column| column.name.is_empty());
        let is_table = !is_alone || after.peek()?.is_none_or(|(next, _)| is_cell(next.text));
        Ok(is_table.then_some(header))
    }
}
