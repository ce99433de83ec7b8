//! A typical solution, with a switch for each way in which it goes wrong.
//!
//! It scans the pieces from the top, removes each that can go, and scans again until none does.

use super::Blocks;
use super::sketch::{Placed, Shape, Sketch};
use crate::grid::{Grid, Size};
use crate::pitfall::{Mistakes, catalogue};
use crate::{MAX_SIDE, Pitfall};

catalogue! {
    IdsAssumedContiguous, "ids-assumed-contiguous",
        "Ids are any numbers from 1 to 200, so do not expect a piece for each number up to the largest.";
    Id200OutOfRange, "id-200-out-of-range",
        "A table indexed by id needs 201 entries.";
    IdInSignedByte, "id-in-signed-byte",
        "Ids above 127 turn negative in a signed byte, and then fail a test such as `> 0`.";
    SingleScan, "single-scan",
        "A piece that comes later in the scan can free an earlier one, so scan until nothing changes.";
    SinglePassById, "single-pass-by-id",
        "Ids say nothing about the order in which pieces can go, so try the ones that stayed again.";
    StemOfTNotErased, "stem-of-t-not-erased",
        "Check that removing a piece empties all four of its cells, in every shape.";
    BlackNotDroppedAgain, "black-not-dropped-again",
        "Removing a piece opens its columns, so drop black cells again afterwards.";
    SidewaysTRemoved, "sideways-t-removed",
        "A T on its side has one hole under its stem and never goes; only five shapes can.";
    HolesUnderPieceFilled, "holes-under-piece-filled",
        "A piece's own cells keep black cells from the holes below them.";
    FarBlockerMissed, "far-blocker-missed",
        "Look all the way up from a hole: a piece anywhere above it is in the way.";
    FreedColumnAssumedOpen, "freed-column-assumed-open",
        "After a removal, a column may still be covered by a piece higher up.";
    TopRowNotChecked, "top-row-not-checked",
        "Check that the look upward from a hole reaches row 0.";
    HolesNotChecked, "holes-not-checked",
        "Another piece can sit in a hole itself, with nothing above the box.";
    OneHoleIsEnough, "one-hole-is-enough",
        "Black cells must reach both holes, and the two may be in different columns.";
    WholeBoxMustBeOpen, "whole-box-must-be-open",
        "Only the holes need a clear sky; what is above the piece's own stem does not matter.";
    UprightBoxesMissed, "upright-boxes-missed",
        "Look for boxes of three rows and two columns as well as two rows and three columns.";
    BottomRowMissed, "bottom-row-missed",
        "Check that the search for boxes reaches the last row.";
    LastColumnMissed, "last-column-missed",
        "Check that the search for boxes reaches the last column, for both kinds of box.";
}

impl Mistakes for Blocks {
    const PITFALLS: &'static [Pitfall] = PITFALLS;
    type Sketch = Sketch;

    fn sketch(grid: Grid<'_>) -> Sketch {
        Sketch::from_grid(grid)
    }

    fn play(sketch: &Sketch, pitfall: Option<usize>) -> Option<u16> {
        let mut pieces = [Placed::default(); 256];
        let pieces = &mut pieces[..sketch.pieces.len()];
        pieces.copy_from_slice(&sketch.pieces);
        let mistake = pitfall.map(|index| Mistake::ALL[index]);
        Game { size: sketch.size, columns: [0; MAX_SIDE + 2], mistake }.play(pieces)
    }
}

struct Game {
    size: Size,
    /// The cells that stop black ones, with bit 0 at the top.
    columns: [u64; MAX_SIDE + 2],
    mistake: Option<Mistake>,
}

/// A piece's cells in each column from [`Placed::col`] on, and then the holes of its box.
fn by_column(piece: Placed) -> ([u64; 3], [u64; 3]) {
    let ([top, middle, bottom], outline) = (piece.shape.outline().rows, piece.shape.outline());
    let cells = [0, 1, 2]
        .map(|col| (top >> col & 1 | (middle >> col & 1) << 1 | (bottom >> col & 1) << 2) << piece.row());
    let box_rows = ((1 << outline.height) - 1) << piece.row();
    (cells, cells.map(|cells| if cells == 0 { 0 } else { box_rows & !cells }))
}

/// The lowest of these cells, and all that are above it.
fn up_from(cells: u64) -> u64 {
    u64::MAX.unbounded_shr(cells.leading_zeros())
}

impl Game {
    fn play(mut self, mut pieces: &mut [Placed]) -> Option<u16> {
        let largest = pieces.iter().map(|piece| usize::from(piece.id)).max().unwrap_or(0);
        match self.mistake {
            Some(Mistake::IdsAssumedContiguous) if largest != pieces.len() => return None,
            Some(Mistake::Id200OutOfRange) if largest >= 200 => return None,
            Some(Mistake::IdInSignedByte) => pieces = retain(pieces, |piece| piece.id < 128),
            Some(Mistake::SinglePassById) => pieces.sort_unstable_by_key(|piece| piece.id),
            _ => {}
        }
        for &piece in &*pieces {
            let columns = self.columns[piece.col()..].iter_mut();
            columns.zip(by_column(piece).0).for_each(|(column, cells)| *column |= cells);
        }
        pieces = retain(pieces, |piece| self.is_found(piece));
        let total = pieces.len();
        loop {
            let before = pieces.len();
            pieces = retain(pieces, |piece| !self.try_to_remove(piece));
            let is_last = matches!(self.mistake, Some(Mistake::SingleScan | Mistake::SinglePassById));
            if is_last || pieces.len() == before {
                return Some((total - pieces.len()) as u16);
            }
        }
    }

    /// Whether the solution takes the piece for one that might go.
    fn is_found(&self, piece: Placed) -> bool {
        let (outline, is_removable) = (piece.shape.outline(), Shape::REMOVABLE.contains(&piece.shape));
        match self.mistake {
            Some(Mistake::HolesUnderPieceFilled) => true,
            Some(Mistake::SidewaysTRemoved) => is_removable || Shape::SIDEWAYS_T.contains(&piece.shape),
            Some(Mistake::UprightBoxesMissed) => is_removable && outline.height == 2,
            Some(Mistake::BottomRowMissed) => is_removable && piece.bottom() + 1 < self.size.rows(),
            Some(Mistake::LastColumnMissed) => is_removable && piece.col() + outline.width < self.size.cols(),
            _ => is_removable,
        }
    }

    fn try_to_remove(&mut self, piece: Placed) -> bool {
        let ((cells, holes), mistake) = (by_column(piece), self.mistake);
        let columns = &mut self.columns[piece.col()..][..3];
        let above_box = (1 << piece.row()) - 1;
        let is_blocked = |col: usize| {
            let looked_at = match mistake {
                Some(Mistake::FarBlockerMissed) => up_from(holes[col]) & !(above_box >> 1),
                Some(Mistake::TopRowNotChecked) => up_from(holes[col]) & !1 | holes[col],
                Some(Mistake::HolesNotChecked) => up_from(holes[col]) & above_box,
                Some(Mistake::WholeBoxMustBeOpen) => up_from(holes[col] | cells[col]),
                _ => up_from(holes[col]),
            };
            columns[col] & !cells[col] & looked_at != 0
        };
        let stays = match mistake {
            Some(Mistake::OneHoleIsEnough) => (0..3).all(|col| holes[col] == 0 || is_blocked(col)),
            _ => (0..3).any(is_blocked),
        };
        if stays {
            return false;
        }
        for (column, cells) in columns.iter_mut().zip(cells) {
            *column &= !match mistake {
                Some(Mistake::BlackNotDroppedAgain) => 0,
                Some(Mistake::StemOfTNotErased) if piece.shape == Shape::UPWARD_T => {
                    cells & 1 << piece.bottom()
                }
                Some(Mistake::FreedColumnAssumedOpen) => up_from(cells),
                _ => cells,
            };
        }
        true
    }
}

/// Like [`Vec::retain`], for a slice on the stack.
fn retain(pieces: &mut [Placed], mut keep: impl FnMut(Placed) -> bool) -> &mut [Placed] {
    let mut kept = 0;
    for index in 0..pieces.len() {
        pieces[kept] = pieces[index];
        kept += usize::from(keep(pieces[index]));
    }
    &mut pieces[..kept]
}
