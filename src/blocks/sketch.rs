//! One board as a list of placed shapes.

use bytemuck::{Pod, Zeroable};

use super::board::SHAPES;
use super::links::Links;
use crate::MAX_SIDE;
use crate::grid::{Grid, Size};

/// One of the 12 shapes, by its place in [`SHAPES`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Shape(u8);

/// A shape in the top left corner of a board.
#[derive(Clone, Copy, Debug)]
#[repr(align(128))]
pub(super) struct Outline {
    /// The cells of each row, with bit 0 on the left.
    pub(super) rows: [u64; 3],
    pub(super) links: [Links; 3],
    pub(super) height: usize,
    pub(super) width: usize,
    /// The row and the column of the middle of its line of three.
    centre: (usize, usize),
}

/// Padded to a power of two, so that a look-up needs no check.
static OUTLINES: [Outline; 16] = {
    let mut outlines = [Outline::of(SHAPES[0]); 16];
    let mut shape = 1;
    while shape < 12 {
        outlines[shape] = Outline::of(SHAPES[shape]);
        shape += 1;
    }
    outlines
};

impl Outline {
    const fn of(picture: &str) -> Self {
        let (picture, mut rows, mut at) = (picture.as_bytes(), [0; 3], 0);
        let (height, width) = if picture[3] == b'/' { (2, 3) } else { (3, 2) };
        while at < picture.len() {
            rows[at / (width + 1)] |= ((picture[at] == b'#') as u64) << (at % (width + 1));
            at += 1;
        }
        let [top, middle, bottom] = rows;
        Self {
            rows,
            links: [Links::of(top, middle), Links::of(middle, bottom), Links::of(bottom, 0)],
            height,
            width,
            centre: if height == 2 {
                ((top != 0b111) as usize, 1)
            } else {
                (1, (top & middle & bottom) as usize / 2)
            },
        }
    }
}

impl Shape {
    pub(super) const ALL: [Self; 12] = Self::list([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    /// The shapes whose holes are open to the sky.
    pub(super) const REMOVABLE: [Self; 5] = Self::list([0, 1, 2, 6, 9]);
    pub(super) const STUCK: [Self; 7] = Self::list([3, 4, 5, 7, 8, 10, 11]);
    /// The shapes before this place are two rows high, and the others three.
    pub(super) const LYING: u8 = 6;
    pub(super) const UPWARD_T: Self = Self(1);
    pub(super) const SIDEWAYS_T: [Self; 2] = Self::list([7, 10]);

    const fn list<const N: usize>(places: [u8; N]) -> [Self; N] {
        let (mut shapes, mut index) = ([Self(0); N], 0);
        while index < N {
            shapes[index] = Self(places[index]);
            index += 1;
        }
        shapes
    }

    #[inline(always)]
    pub(super) fn outline(self) -> &'static Outline {
        &OUTLINES[usize::from(self.0) % OUTLINES.len()]
    }
}

/// A shape, the top left cell of its box, and its id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub(super) struct Placed {
    pub(super) shape: Shape,
    row: u8,
    col: u8,
    pub(super) id: u8,
}

impl Placed {
    #[inline(always)]
    pub(super) fn new(shape: Shape, row: usize, col: usize) -> Self {
        Self { shape, row: row as u8, col: col as u8, id: 0 }
    }

    #[inline(always)]
    pub(super) fn row(self) -> usize {
        usize::from(self.row) % MAX_SIDE
    }

    #[inline(always)]
    pub(super) fn col(self) -> usize {
        self.col.into()
    }

    /// [`Placed::row`] and the two below. Past the last row, where it has no cells, they wrap. That
    /// also stops the compiler from merging three stores into one, which stalls later loads.
    #[inline(always)]
    pub(super) fn row_numbers(self) -> [usize; 3] {
        [self.row(), (self.row() + 1) % MAX_SIDE, (self.row() + 2) % MAX_SIDE]
    }

    /// The last row of its box.
    pub(super) fn bottom(self) -> usize {
        self.row() + self.shape.outline().height - 1
    }

    /// Its cells in each row from [`Placed::row`] down.
    #[inline(always)]
    pub(super) fn rows(self) -> [u64; 3] {
        let [top, middle, bottom] = self.shape.outline().rows;
        [top << self.col, middle << self.col, bottom << self.col]
    }

    /// The columns of its box.
    pub(super) fn cols(self) -> u64 {
        self.rows().into_iter().fold(0, |all, cells| all | cells)
    }

    /// The holes of its box in each row from [`Placed::row`] down.
    pub(super) fn holes(self) -> [u64; 3] {
        let (rows, cols) = (self.rows(), self.cols());
        std::array::from_fn(|row| if row < self.shape.outline().height { cols & !rows[row] } else { 0 })
    }
}

/// A Block Game board.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub(super) size: Size,
    pub(super) pieces: Vec<Placed>,
}

impl Default for Sketch {
    fn default() -> Self {
        Self { size: Size::from_bytes([1, 1]), pieces: Vec::new() }
    }
}

impl Sketch {
    pub(super) fn from_grid(grid: Grid<'_>) -> Self {
        let (mut found, mut tops) = ([[0_u64; 3]; 256], [usize::MAX; 256]);
        for (row, ids) in grid.rows().enumerate() {
            for (col, &id) in ids.iter().enumerate().filter(|&(_, &id)| id != 0) {
                let top = &mut tops[usize::from(id)];
                *top = row.min(*top);
                found[usize::from(id)][(row - *top).min(2)] |= 1 << col;
            }
        }
        let piece = |(id, (rows, top)): (u8, ([u64; 3], usize))| {
            let col = (top != usize::MAX).then(|| (rows[0] | rows[1] | rows[2]).trailing_zeros())?;
            let shape = Shape::ALL
                .into_iter()
                .find(|shape| shape.outline().rows == rows.map(|cells| cells >> col))?;
            Some(Placed { id, ..Placed::new(shape, top, col as usize) })
        };
        let pieces = (0..=u8::MAX).zip(found.into_iter().zip(tops)).filter_map(piece).collect();
        let mut sketch = Self { size: grid.size, pieces };
        sketch.sort();
        sketch
    }

    /// Puts the pieces in the reading order of their centres, which is the order of a label's ids.
    pub(super) fn sort(&mut self) {
        self.pieces.sort_unstable_by_key(|piece| {
            let (row, col) = piece.shape.outline().centre;
            (piece.row() + row) * MAX_SIDE + piece.col() + col
        });
    }
}
