//! The bytes that a fast reader works on.

use super::Chunk;
use super::lines::{Lines, exchange};
use super::tokens::MAX_SPAN;
use crate::buffer::Buffer;

/// The bytes copied at a time: few enough to stay in cache until they are read.
const COPY_LEN: usize = 256 << 10;

/// What a fast reader may need to see after a chunk's last board.
const LOOKAHEAD: usize = 512;

/// Part of a chunk, and a fast reader's position in it.
#[derive(Debug)]
pub(super) struct Window<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) at: usize,
    /// No board that starts here or later is to be read.
    pub(super) end: usize,
    /// The lines that have been read.
    pub(super) lines: u64,
    pub(super) is_stream: bool,
}

/// Shows a chunk to a fast reader in place or, where that is quicker or its lines end in CR, copied a
/// piece at a time. A fast reader stops by itself at the end of a piece, so pieces need not end with a board.
#[derive(Debug, Default)]
pub(super) struct Windows {
    copy: Buffer,
    /// Where in the chunk the copy starts.
    start: usize,
}

impl Windows {
    /// Forgets the last chunk.
    pub(super) fn clear(&mut self) {
        self.copy.clear();
        self.start = 0;
    }

    /// Runs a fast reader from `lines` towards `end` for as long as it can go. It returns whether it
    /// wants more.
    pub(super) fn read(
        &mut self,
        chunk: &Chunk<'_>,
        end: usize,
        lines: &mut Lines<'_>,
        mut read: impl FnMut(&mut Window<'_>) -> bool,
    ) {
        let is_copied = chunk.copy.is_some() || lines.line_end != b'\n';
        loop {
            let (bytes, start) = if is_copied { (&*self.copy, self.start) } else { (chunk.padded, 0) };
            let mut window = Window {
                bytes,
                at: lines.at - start,
                end: end - start,
                lines: lines.number,
                is_stream: chunk.is_stream,
            };
            let wants_more = read(&mut window);
            (lines.at, lines.number) = (start + window.at, window.lines);
            if !wants_more || lines.at >= end || !is_copied || !self.move_to(chunk, lines) {
                return;
            }
        }
    }

    /// Copies the piece that starts at `lines`, unless the present one shows all that a board can need.
    fn move_to(&mut self, chunk: &Chunk<'_>, lines: &Lines<'_>) -> bool {
        let (copied_to, last) = (self.start + self.copy.len(), chunk.known.min(chunk.len + LOOKAHEAD));
        let at = lines.at;
        if copied_to >= last.min(at + MAX_SPAN + LOOKAHEAD) {
            return false;
        }
        self.copy.clear();
        let piece = self.copy.room(COPY_LEN.min(last - at));
        let len = if let Some(copy) = chunk.copy {
            copy(chunk.offset + at as u64, piece)
        } else {
            piece.copy_from_slice(&chunk.padded[at..at + piece.len()]);
            piece.len()
        };
        if lines.line_end == b'\r' {
            // The fast readers know only lines that end in LF.
            exchange(piece, [b'\r', b'\n']);
        }
        self.copy.advance(len);
        self.start = at;
        at + len > copied_to.max(at)
    }
}
