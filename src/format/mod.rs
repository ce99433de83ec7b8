//! Bytes to boards, and back.
//!
//! Each line-based format has two readers. The *plain* one defines the format and words its errors.
//! The *fast* one takes the common spellings with vectors, and leaves any other record to the plain one.

pub(crate) mod answers;
mod cells;
mod chunk;
pub(crate) mod csv;
mod decimal;
mod detect;
pub(crate) mod fields;
pub(crate) mod jsonl;
mod lines;
mod numbers;
pub(crate) mod packed;
pub(crate) mod pasted;
mod reader;
pub(crate) mod text;
mod window;

use std::fmt;
use std::path::Path;

pub(crate) use chunk::{Chunk, CopyAt, Cutter};
pub(crate) use detect::{Detected, Dialect, Patience, detect};
pub(crate) use reader::{Event, Fault, Reader};

/// A way of storing boards. Readers recognise it from the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A judge's input: a size line and then the rows. It holds nothing but boards.
    Text,
    /// JSON Lines: an object a line, with `board` and any other fields.
    Jsonl,
    /// bitfall's own checksummed bitboards, with `id`, `answer` and `rounds`.
    Packed,
}

impl Format {
    /// The format that a file's extension stands for: `.txt`, `.jsonl` (or `.ndjson`) and `.bfb`.
    ///
    /// ```
    /// use bitfall::Format;
    ///
    /// assert_eq!(Format::from_path("boards.bfb"), Some(Format::Packed));
    /// assert_eq!(Format::from_path("boards"), None);
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "txt" => Some(Self::Text),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "bfb" => Some(Self::Packed),
            _ => None,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Text => "text",
            Self::Jsonl => "jsonl",
            Self::Packed => "packed",
        })
    }
}
