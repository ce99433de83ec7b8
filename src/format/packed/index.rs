//! The last block of a file, which proves it whole and says where boards are.

use super::frame::{FRAME_LEN, Tally, write_framed};
use super::wire::{Wire, pad, put_number};
use crate::buffer::Buffer;

/// The index never outgrows this, so writing a file takes bounded memory.
const MAX_ENTRIES: usize = 1 << 15;

/// The first board and the offset of every 2ⁿ-th block.
#[derive(Debug, Default)]
pub(super) struct Index {
    entries: Vec<[u64; 2]>,
    blocks: u64,
    thinnings: u32,
}

impl Index {
    /// Notes the block that is about to be written after those in `tally`.
    pub(super) fn add(&mut self, tally: &Tally) {
        if self.blocks.trailing_zeros() >= self.thinnings {
            if self.entries.len() == MAX_ENTRIES {
                self.entries = self.entries.iter().copied().step_by(2).collect();
                self.thinnings += 1;
            }
            self.entries.push([tally.boards, tally.offset]);
        }
        self.blocks += 1;
    }

    pub(super) fn write(&self, tally: &Tally, out: &mut Buffer) {
        write_framed(0, 0, out, |out| {
            put_number(tally.digest().into(), 4, out);
            put_number(self.entries.len() as u64, 8, out);
            self.entries.as_flattened().iter().for_each(|&number| put_number(number, 8, out));
            pad(8, out);
            put_number(tally.offset, 8, out);
        });
    }
}

/// Whether a last block was written for the blocks in `tally`.
pub(super) fn closes(block: &[u8], tally: &Tally) -> bool {
    Wire::new(block, FRAME_LEN).number(4) == Some(tally.digest().into())
        && block.ends_with(&tally.offset.to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_file_keeps_evenly_spaced_entries() {
        let (mut index, mut tally) = (Index::default(), Tally::default());
        for _ in 0..5 * MAX_ENTRIES {
            index.add(&tally);
            tally.add(640, 1024, 0);
        }
        let expected: Vec<_> =
            (0..5 * MAX_ENTRIES as u64).step_by(8).map(|block| [1024 * block, 640 * block]).collect();
        assert_eq!(index.entries, expected);
    }
}
