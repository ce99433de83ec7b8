//! Bytes to boards, and back.
//!
//! Each line-based format has two readers. The *plain* one defines the format and words its errors.
//! The *fast* one takes the common spellings with vectors, and leaves any other record to the plain one.

pub(crate) mod answers;
mod by_line;
mod cells;
mod chunk;
pub(crate) mod compression;
pub(crate) mod csv;
mod cutter;
mod decimal;
mod detect;
pub(crate) mod fields;
mod grids;
pub(crate) mod jsonl;
mod lines;
mod numbers;
pub(crate) mod packed;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
pub(crate) mod pasted;
mod places;
mod reader;
pub(crate) mod records;
mod selection;
#[cfg_attr(
    not(feature = "parquet"),
    expect(dead_code, unused_imports, reason = "only Parquet has typed columns")
)]
pub(crate) mod table;
pub(crate) mod text;
mod tokens;
mod window;

use std::fmt;
use std::path::Path;

pub(crate) use chunk::{Chunk, CopyAt, FAULT_SPAN};
use compression::Compression;
pub(crate) use cutter::Cutter;
pub(crate) use detect::{Detected, Dialect, Patience, detect};
pub(crate) use reader::{Event, Fault, Reader};

/// A way of storing boards. Readers recognise it from the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A judge's input: a size line and then the rows. It holds nothing but boards.
    Text,
    /// JSON Lines: an object a line, with `board` and any other fields.
    Jsonl,
    /// bitfall's own checksummed bitboards, with `id`, `answer` and `rounds`.
    Packed,
    /// Comma-separated values: a header, and then a record a row with its board as JSON.
    Csv,
    /// The same with tabs.
    Tsv,
    /// Apache Parquet, with the board as a list of strings or of lists of integers.
    Parquet,
}

impl Format {
    /// The format that a file's extension stands for: `.txt`, `.jsonl` (or `.ndjson`), `.csv`, `.tsv`,
    /// `.parquet` and `.bfb`. A last `.gz` or `.zst` is passed over.
    ///
    /// ```
    /// use bitfall::Format;
    ///
    /// assert_eq!(Format::from_path("boards.bfb"), Some(Format::Packed));
    /// assert_eq!(Format::from_path("boards.csv.gz"), Some(Format::Csv));
    /// assert_eq!(Format::from_path("boards"), None);
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        let path = if Compression::from_path(path).is_some() { Path::new(path.file_stem()?) } else { path };
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "txt" => Some(Self::Text),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "bfb" => Some(Self::Packed),
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }

    /// Whether its files are no text.
    #[must_use]
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Packed | Self::Parquet)
    }

    /// What stands between the cells of a row, in the formats that have such rows.
    pub(crate) fn delimiter(self) -> Option<u8> {
        match self {
            Self::Csv => Some(b','),
            Self::Tsv => Some(b'\t'),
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
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Parquet => "parquet",
        })
    }
}
