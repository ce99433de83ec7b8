//! Little-endian numbers, counted byte strings and padding.

use super::ALIGN;
use crate::buffer::Buffer;

/// Reads a block from its start. Every method gives `None` if the block is too short.
pub(super) struct Wire<'a> {
    block: &'a [u8],
    at: usize,
}

impl<'a> Wire<'a> {
    pub(super) fn new(block: &'a [u8], at: usize) -> Self {
        Self { block, at }
    }

    pub(super) fn bytes(&mut self, len: usize) -> Option<&'a [u8]> {
        let bytes = self.block.get(self.at..)?.get(..len)?;
        self.at += len;
        Some(bytes)
    }

    /// An unsigned number of `width` bytes.
    pub(super) fn number(&mut self, width: usize) -> Option<u64> {
        self.bytes(width).map(number)
    }

    pub(super) fn count(&mut self, width: usize) -> Option<usize> {
        self.number(width)?.try_into().ok()
    }

    /// Bytes after a four-byte count of them.
    pub(super) fn part(&mut self) -> Option<&'a [u8]> {
        let len = self.count(4)?;
        self.bytes(len)
    }

    pub(super) fn skip_padding(&mut self) {
        self.at = self.at.next_multiple_of(ALIGN);
    }
}

#[inline]
pub(super) fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

#[inline]
pub(super) fn put_number(number: u64, width: usize, out: &mut Buffer) {
    out.push_first(&number.to_le_bytes(), width);
}

pub(super) fn put_part(bytes: &[u8], out: &mut Buffer) {
    put_number(bytes.len() as u64, 4, out);
    out.push(bytes);
}

/// Adds zeros until `spare` more bytes would reach a multiple of [`ALIGN`].
pub(super) fn pad(spare: usize, out: &mut Buffer) {
    out.push_first(&[0; ALIGN], (out.len() + spare).wrapping_neg() % ALIGN);
}
