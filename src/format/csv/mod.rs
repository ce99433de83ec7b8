//! CSV and TSV: a header, and then a record a row.

mod detect;
mod fast;
mod header;
mod plain;
pub(super) mod split;
mod value;
pub(crate) mod write;

pub(super) use detect::header_at;
pub(super) use fast::read_fast;
pub(super) use header::Header;
pub(super) use plain::{keep_fields, next_puzzle, read_plain};
