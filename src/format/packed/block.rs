//! The content of a block: strips of boards, and then their fields.

use super::columns::{Column, write_column};
use super::frame::{FRAME_LEN, Frame, write_framed};
use super::wire::{Wire, pad, put_number, put_part};
use crate::buffer::Buffer;
use crate::format::fields::{Field, Fields};
use crate::strip::{BATCH_LEN, Boards, MAX_DEPTH, MAX_STRIPS, Strip};
use crate::{MAX_SIDE, Puzzle};

/// Appends a batch as a block, for a [`Packer`](super::Packer) to take.
pub(crate) fn write_block<P: Puzzle>(boards: &Boards<'_>, fields: &Fields, out: &mut Buffer) {
    write_framed(boards.len, boards.strips.len(), out, |out| {
        for strip in &boards.strips {
            put_number(strip.len as u64, 2, out);
            out.push(&[strip.word as u8, strip.depth as u8]);
            put_part(strip.places.as_flattened(), out);
            put_part(strip.sizes.as_flattened(), out);
            put_part(P::shortest_labels(strip.labels), out);
            put_number(strip.planes[0].len() as u64, 4, out);
            for plane in &strip.planes[..strip.depth] {
                pad(0, out);
                out.push(plane);
            }
        }
        for field in Field::ALL {
            write_column(fields, field, boards.len, out);
        }
    });
}

/// A block's boards and its three columns, in place. `None` if its parts do not fit together.
pub(super) fn read_block<'a, P: Puzzle>(
    frame: &Frame,
    block: &'a [u8],
) -> Option<(Boards<'a>, [Column<'a>; 3])> {
    (frame.boards <= BATCH_LEN && frame.strips <= MAX_STRIPS).then_some(())?;
    let mut wire = Wire::new(block, FRAME_LEN);
    let mut strips = Vec::with_capacity(frame.strips);
    for _ in 0..frame.strips {
        strips.push(read_strip(&mut wire, frame).filter(P::is_consistent)?);
    }
    (strips.iter().map(|strip| strip.len).sum::<usize>() == frame.boards).then_some(())?;
    let mut column = || Column::read(&mut wire, frame.boards);
    Some((Boards { len: frame.boards, strips }, [column()?, column()?, column()?]))
}

fn read_strip<'a>(wire: &mut Wire<'a>, frame: &Frame) -> Option<Strip<'a>> {
    let (len, word, depth) = (wire.count(2)?, wire.count(1)?, wire.count(1)?);
    let (places, sizes, labels, plane_len) = (wire.part()?, wire.part()?, wire.part()?, wire.count(4)?);
    let fits = (1..=BATCH_LEN).contains(&len)
        && matches!(word, 1 | 2 | 4 | 8)
        && (1..=MAX_DEPTH).contains(&depth)
        && places.len() == if frame.strips == 1 { 0 } else { 2 * len }
        && (sizes.len() == 2 || sizes.len() == 2 * len)
        && usize::from(sizes.iter().fold(0, |most, side| side.wrapping_sub(1).max(most))) < MAX_SIDE;
    fits.then_some(())?;
    let mut bitboards = [&[][..]; MAX_DEPTH];
    for plane in &mut bitboards[..depth] {
        wire.skip_padding();
        *plane = wire.bytes(plane_len)?;
    }

    Some(Strip {
        len,
        word,
        depth,
        places: places.as_chunks().0,
        sizes: sizes.as_chunks().0,
        labels,
        planes: bitboards,
    })
}
