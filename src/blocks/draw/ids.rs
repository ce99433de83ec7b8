//! Ways of handing out piece ids.

use crate::blocks::sketch::Sketch;
use crate::draw::Dice;

pub(super) const OFFICIAL_MAX: usize = 200;

const EVERY_ID: [u8; 255] = {
    let (mut ids, mut index) = ([0; 255], 0);
    while index < 255 {
        ids[index] = index as u8 + 1;
        index += 1;
    }
    ids
};

/// How ids run from the top of a board to its bottom.
#[derive(Clone, Copy, Debug)]
pub(super) enum Numbering {
    /// 1, 2, 3 and so on.
    Ascending,
    Descending,
    Shuffled,
    /// The last ids up to the limit, shuffled.
    Highest,
    /// Any ids, in any order.
    Scattered,
}

impl Numbering {
    pub(super) const ALL: [Self; 5] =
        [Self::Ascending, Self::Descending, Self::Shuffled, Self::Highest, Self::Scattered];

    /// Ids go past the official limit only on a board with more pieces than that.
    #[inline(always)]
    pub(super) fn apply(self, dice: &mut Dice, sketch: &mut Sketch) {
        let (mut every_id, count) = (EVERY_ID, sketch.pieces.len());
        let limit = count.max(OFFICIAL_MAX);
        let ids = &mut every_id[match self {
            Self::Ascending | Self::Descending | Self::Shuffled => 0..count,
            Self::Highest => limit - count..limit,
            Self::Scattered => 0..limit,
        }];
        match self {
            Self::Ascending => {}
            Self::Descending => ids.reverse(),
            Self::Shuffled | Self::Highest | Self::Scattered => dice.choose(ids, count),
        }
        sketch.pieces.iter_mut().zip(ids).for_each(|(piece, id)| piece.id = *id);
    }
}
