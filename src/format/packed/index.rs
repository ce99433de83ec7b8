//! The last block of a file, which proves it whole and says where boards are.

use super::frame::{FRAME_LEN, Frame, Tally, write_framed};
use super::header::HEADER_LEN;
use super::wire::{Wire, pad, put_number};
use crate::Damage;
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

/// The first board and the offset of each block that a whole file's index lists, and then of its last block.
pub(super) fn read(file: &[u8]) -> Result<Vec<[u64; 2]>, (u64, Damage)> {
    let offset = file.last_chunk().map_or(0, |&last| u64::from_le_bytes(last));
    let last = usize::try_from(offset).ok().and_then(|offset| Frame::read(file.get(offset..)?).ok());
    let (frame, block) = last
        .filter(|(frame, _)| frame.boards == 0 && offset + frame.len as u64 == file.len() as u64)
        .ok_or((file.len() as u64, Damage::Truncated))?;
    frame.verify(block).map_err(|damage| (offset, damage))?;
    let mut wire = Wire::new(block, FRAME_LEN + 4);
    let entries =
        wire.number(8).and_then(|len| (0..len).map(|_| Some([wire.number(8)?, wire.number(8)?])).collect());
    let mut entries: Vec<_> = entries.ok_or((offset, Damage::Malformed))?;
    entries.push([frame.first, offset]);
    let is_in_order =
        entries[0] == [0, HEADER_LEN as u64] && entries.is_sorted_by(|this, next| this[1] < next[1]);
    if is_in_order { Ok(entries) } else { Err((offset, Damage::Malformed)) }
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
