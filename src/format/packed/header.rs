//! The first 64 bytes of a packed file.

use super::ALIGN;
use super::wire::number;
use crate::{Damage, PuzzleKind};

pub(crate) const HEADER_LEN: usize = ALIGN;

/// As in PNG, these bytes expose a transfer that strips the high bit or rewrites line ends.
const MAGIC: [u8; 8] = *b"\x89BFB\r\n\x1a\n";
const VERSION: u16 = 1;
const VERSION_AT: usize = 8;
const PUZZLE_AT: usize = 10;
const CHECKSUM_AT: usize = HEADER_LEN - 4;

/// The puzzle for each value of the header's byte. A file without boards need not name one.
const PUZZLES: [Option<PuzzleKind>; 3] = [None, Some(PuzzleKind::Friends), Some(PuzzleKind::Blocks)];

pub(super) fn header(puzzle: Option<PuzzleKind>) -> [u8; HEADER_LEN] {
    let mut header = [0; HEADER_LEN];
    header[..VERSION_AT].copy_from_slice(&MAGIC);
    header[VERSION_AT..PUZZLE_AT].copy_from_slice(&VERSION.to_le_bytes());
    header[PUZZLE_AT] = PUZZLES.iter().take_while(|&&known| known != puzzle).count() as u8;
    let checksum = crc32fast::hash(&header[..CHECKSUM_AT]);
    header[CHECKSUM_AT..].copy_from_slice(&checksum.to_le_bytes());
    header
}

/// Whether these are the first bytes of a packed file, even one with a byte of its magic damaged.
pub(in crate::format) fn may_start(bytes: &[u8]) -> bool {
    let matching = bytes.iter().zip(MAGIC).filter(|&(&found, expected)| found == expected).count();
    matching >= MAGIC.len() - 1 || matching > 0 && matching == bytes.len()
}

pub(in crate::format) fn read_header(bytes: &[u8]) -> Result<Option<PuzzleKind>, Damage> {
    let header: &[u8; HEADER_LEN] = bytes.first_chunk().ok_or(Damage::Truncated)?;
    if number(&header[CHECKSUM_AT..]) != u64::from(crc32fast::hash(&header[..CHECKSUM_AT])) {
        return Err(Damage::Checksum);
    }
    match number(&header[VERSION_AT..PUZZLE_AT]) as u16 {
        VERSION => PUZZLES.get(usize::from(header[PUZZLE_AT])).copied().ok_or(Damage::Malformed),
        version => Err(Damage::UnknownVersion(version)),
    }
}
