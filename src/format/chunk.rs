//! Cutting input into chunks of whole records, which threads can read independently.

use super::packed::Framer;
use super::{Dialect, jsonl, text};
use crate::{Damage, PuzzleKind};

/// Whole records, and a view of what follows them.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    /// The chunk, whatever else has arrived, and then any number of spaces for vectors to run into.
    pub(crate) padded: &'a [u8],
    /// The chunk's own bytes.
    pub(crate) len: usize,
    /// The bytes before the padding.
    pub(crate) known: usize,
    /// Whether the input ends with the known bytes.
    pub(crate) is_last: bool,
    /// Whether a board must be answered before the line after it is seen.
    pub(crate) is_stream: bool,
    /// The bytes of the input before the chunk.
    pub(crate) offset: u64,
    /// A quicker way to the same bytes than reading them in place, if there is one.
    pub(crate) copy: Option<&'a CopyAt<'a>>,
}

/// Copies bytes of the input from an offset on, and returns how many.
pub(crate) type CopyAt<'a> = dyn Fn(u64, &mut [u8]) -> usize + Sync + 'a;

/// Finds where chunks end. It reads little more than the last record of each.
#[derive(Debug)]
pub(crate) enum Cutter {
    Text(PuzzleKind),
    Jsonl,
    Packed(Framer),
}

impl Cutter {
    pub(crate) fn new(dialect: &Dialect, puzzle: PuzzleKind) -> Self {
        match dialect {
            Dialect::Text => Self::Text(puzzle),
            Dialect::Jsonl => Self::Jsonl,
            Dialect::Packed => Self::Packed(Framer::default()),
        }
    }

    /// The length of the next chunk: about `target` bytes, or fewer if no more are whole yet.
    /// Zero means that no record is whole, or that the input is finished.
    pub(crate) fn cut(&mut self, bytes: &[u8], target: usize, is_last: bool) -> Result<usize, (u64, Damage)> {
        match self {
            Self::Packed(framer) => framer.cut(bytes, target, is_last),
            _ if is_last && bytes.len() <= target => Ok(bytes.len()),
            Self::Text(puzzle) => Ok(text::cut(*puzzle, bytes, target, is_last)),
            Self::Jsonl => Ok(jsonl::cut(bytes, target, is_last)),
        }
    }
}
