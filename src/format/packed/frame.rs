//! The 20 bytes that start every block, and what a reader of all blocks can check with them.

use super::ALIGN;
use super::wire::{Wire, pad};
use crate::Damage;
use crate::buffer::Buffer;

pub(super) const FRAME_LEN: usize = 20;

/// No block is longer, so a damaged length cannot make a reader wait or allocate without bound.
const MAX_BLOCK: usize = 8 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// The CRC-32 of the rest of the block.
    pub(super) checksum: u32,
    /// The bytes in the block, these included.
    pub(super) len: usize,
    /// The boards in all earlier blocks.
    pub(super) first: u64,
    /// Zero in the last block, which holds the index.
    pub(super) boards: usize,
    pub(super) strips: usize,
}

impl Frame {
    /// The frame at the start of `bytes`, and its whole block.
    pub(super) fn read(bytes: &[u8]) -> Result<(Self, &[u8]), Damage> {
        let mut wire = Wire::new(bytes, 0);
        let mut read = || {
            let (checksum, len, first) = (wire.number(4)? as u32, wire.count(4)?, wire.number(8)?);
            Some(Self { checksum, len, first, boards: wire.count(2)?, strips: wire.count(2)? })
        };
        let frame = read().ok_or(Damage::Truncated)?;
        if !(ALIGN..=MAX_BLOCK).contains(&frame.len) || frame.len % ALIGN != 0 {
            return Err(Damage::Malformed);
        }
        Ok((frame, bytes.get(..frame.len).ok_or(Damage::Truncated)?))
    }

    pub(super) fn verify(&self, block: &[u8]) -> Result<(), Damage> {
        if crc32fast::hash(&block[4..]) == self.checksum { Ok(()) } else { Err(Damage::Checksum) }
    }
}

/// Appends a block whose content `body` writes. It still has to be [sealed](seal).
pub(super) fn write_framed(boards: usize, strips: usize, out: &mut Buffer, body: impl FnOnce(&mut Buffer)) {
    let start = out.len();
    out.push(&[0; FRAME_LEN - 4]);
    out.push(&(boards as u16).to_le_bytes());
    out.push(&(strips as u16).to_le_bytes());
    body(out);
    pad(0, out);
    let len = (out.len() - start) as u32;
    out.window(start + 4, 4).copy_from_slice(&len.to_le_bytes());
}

/// Gives a block its place in the file, and then its checksum, which it returns.
pub(super) fn seal(block: &mut [u8], first: u64) -> u32 {
    block[8..16].copy_from_slice(&first.to_le_bytes());
    let checksum = crc32fast::hash(&block[4..]);
    block[..4].copy_from_slice(&checksum.to_le_bytes());
    checksum
}

/// What the blocks so far add up to.
#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    /// Where the next block starts.
    pub(super) offset: u64,
    pub(super) boards: u64,
    checksums: crc32fast::Hasher,
}

impl Tally {
    pub(super) fn add(&mut self, len: usize, boards: usize, checksum: u32) {
        self.offset += len as u64;
        self.boards += boards as u64;
        self.checksums.update(&checksum.to_le_bytes());
    }

    /// A checksum of the blocks' checksums. It exposes a sound block that belongs to another file.
    pub(super) fn digest(&self) -> u32 {
        self.checksums.clone().finalize()
    }
}
