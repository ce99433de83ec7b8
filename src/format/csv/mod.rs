//! CSV and TSV: a header, and then a record a row.

pub(crate) mod write;
