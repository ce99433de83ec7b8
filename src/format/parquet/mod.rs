//! Parquet. The library handles the file's structure and decodes its pages.

mod pages;
mod write;

pub(crate) use pages::{Slice, encode};
pub(crate) use write::Grouper;
