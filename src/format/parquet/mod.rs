//! Parquet. The library handles the file's structure and decodes its pages.
//!
//! A row that the fast reader leaves is spelled as JSON and read as a line of JSON Lines. So the two
//! formats accept the same records and word the same errors, with a row's number for its line.

mod column;
mod fast;
mod file;
mod guard;
mod pages;
mod read;
mod shape;
mod spell;
mod values;
mod write;

pub(crate) use file::RowFile;
pub(crate) use pages::{Slice, encode};
pub(crate) use read::Cursor;
pub(crate) use write::Grouper;
