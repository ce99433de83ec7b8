//! What is known of an input once its start has been seen.

use crate::format::csv::Header;

/// How an input spells its boards: all that a thread needs to know to read any chunk of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Written(Style),
    Packed,
}

/// How an input of text is laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub(in crate::format) spelling: Spelling,
    /// LF, or CR in an input whose lines end in CR alone. The other of the two is a blank.
    pub(in crate::format) line_end: u8,
    /// The bytes before the first record: titles, a count and a table's header.
    pub(in crate::format) preamble: usize,
    pub(in crate::format) count: Option<Count>,
}

/// The kinds of record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::format) enum Spelling {
    /// A size line, and then the rows.
    Text,
    /// A JSON object a line.
    Jsonl,
    /// JSON objects on any number of lines.
    Objects { in_array: bool },
    /// CSV, TSV or a Markdown table.
    Table(Header),
    /// Rows with no size line.
    Rows,
    /// List literals among code or prose.
    Lists,
}

impl Spelling {
    /// Whether every record is made of whole lines.
    pub(in crate::format) fn is_by_line(&self) -> bool {
        !matches!(self, Self::Objects { .. } | Self::Lists)
    }
}

/// The number of boards that an input says it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Count {
    pub(crate) boards: u64,
    /// The lines of the input before it.
    pub(crate) line: u64,
}
