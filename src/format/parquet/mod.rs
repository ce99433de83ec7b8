//! Parquet. The library handles the file's structure and decodes its pages.
//!
//! Rows are read by spelling them as JSON Lines, which costs less than decoding them does. So the two
//! formats accept the same records and word the same errors, with a row's number for its line.

#![expect(clippy::needless_bitwise_bool, reason = "without branches, the loops run on vectors")]

mod column;
mod guard;
mod pages;
mod read;
mod shape;
mod spell;
mod write;

pub(crate) use pages::{Slice, encode};
pub(crate) use read::{Cursor, RowFile, Rows};
pub(crate) use write::Grouper;

use super::Dialect;
use super::detect::{Spelling, Style};

/// What rows are spelled as.
pub(crate) const DIALECT: Dialect =
    Dialect::Written(Style { spelling: Spelling::Jsonl, line_end: b'\n', preamble: 0, count: None });
