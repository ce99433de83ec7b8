//! One board, for the library's users.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use crate::buffer::Buffer;
use crate::friends::{self, MAX_SPOTS, Spot};
use crate::grid::{Canvas, Grid, Size};
use crate::simd::{VECTOR, dispatch};
use crate::solver::solve_strip;
use crate::strip::{Batch, Boards};
use crate::{Backend, Cause, Outcome, Puzzle, PuzzleKind};

/// A valid board of puzzle `P`.
///
/// Make one from its rows, or parse it from [text](#impl-FromStr-for-Board%3CP%3E). It displays
/// in the text format.
///
/// ```
/// use bitfall::{Blocks, Board, Friends};
///
/// let friends = Board::<Friends>::from_rows(["CCBDE", "AAADE", "AAABF", "CCBBF"])?;
/// assert_eq!(friends.solve().answer, 14);
///
/// let blocks = Board::<Blocks>::from_rows([[0, 2, 0, 0], [1, 2, 0, 4], [1, 2, 2, 4], [1, 1, 4, 4]])?;
/// assert_eq!((blocks.solve().answer, blocks.solve().rounds), (3, 2));
/// # Ok::<(), bitfall::Cause>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board<P: Puzzle> {
    size: Size,
    /// The cells in reading order, and then [`Grid::SLACK`] zeros.
    padded: Box<[u8]>,
    puzzle: PhantomData<P>,
}

impl<P: Puzzle> Board<P> {
    /// Makes a board from its rows, top first. A cell is an ASCII letter or a piece id.
    ///
    /// # Errors
    ///
    /// If the rows are not a valid board of this puzzle.
    ///
    /// ```
    /// use bitfall::{Board, Cause, Friends};
    ///
    /// let ragged = Board::<Friends>::from_rows(["AAB", "AA"]);
    /// assert_eq!(ragged, Err(Cause::RowLength { row: 2, expected: 3, found: 2 }));
    /// ```
    pub fn from_rows(rows: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Self, Cause> {
        let (mut cells, mut count, mut cols) = (Vec::new(), 0, 0);
        for row in rows {
            let row = row.as_ref();
            count += 1;
            if count == 1 {
                cols = row.len();
            } else if row.len() != cols {
                return Err(Cause::RowLength { row: count, expected: cols, found: row.len() });
            }
            Size::checked(count, cols)?;
            cells.extend_from_slice(row);
        }
        Self::from_cells(Size::checked(count, cols)?, cells)
    }

    pub(crate) fn from_cells(size: Size, mut cells: Vec<u8>) -> Result<Self, Cause> {
        cells.resize(size.cells() + Grid::SLACK, 0);
        P::check(Grid::dense(size, &cells))?;
        Ok(Self::from_valid_cells(size, cells))
    }

    /// Takes what [`Grid::to_padded`] gives for a valid board.
    pub(crate) fn from_valid_cells(size: Size, padded: Vec<u8>) -> Self {
        Self { size, padded: padded.into(), puzzle: PhantomData }
    }

    /// The number of rows.
    #[must_use]
    pub fn height(&self) -> usize {
        self.size.rows()
    }

    /// The number of columns.
    #[must_use]
    pub fn width(&self) -> usize {
        self.size.cols()
    }

    /// The rows, top first.
    #[must_use]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.grid().rows()
    }

    /// Solves the board with the vector kernel. For many boards,
    /// [`Job::solve_boards`](crate::Job::solve_boards) is much faster than a loop.
    #[must_use]
    pub fn solve(&self) -> Outcome {
        thread_local!(static BATCH: RefCell<Batch> = RefCell::default());
        let backend = Backend::best();
        let (mut answer, mut rounds) = ([0], [0]);
        BATCH.with_borrow_mut(|batch| {
            batch.clear();
            self.add_to(backend, batch);
            for strip in batch.strips() {
                solve_strip::<P>(backend, &strip, &mut answer, &mut rounds);
            }
        });
        Outcome { answer: answer[0], rounds: rounds[0] }
    }

    /// Solves the board by playing the rules out cell by cell. It is slow, and shares no logic
    /// with the kernel, so it serves as a second opinion.
    #[must_use]
    pub fn solve_by_reference(&self) -> Outcome {
        P::reference(self.grid())
    }

    /// Adds up to a batch of boards. Small Friends boards are copied into `cells`, to be encoded together.
    pub(crate) fn add_all(boards: &[Self], backend: Backend, cells: &mut Buffer, batch: &mut Batch) {
        for group in boards.chunks(MAX_SPOTS) {
            if P::KIND == PuzzleKind::Blocks || group.iter().any(|board| board.size.cells() > VECTOR) {
                for board in group {
                    board.add_to(backend, batch);
                }
                continue;
            }
            let mut spots = [Spot::default(); MAX_SPOTS];
            cells.clear();
            for (number, (spot, board)) in spots.iter_mut().zip(group).enumerate() {
                *spot = Spot::new(cells.len(), board.size, board.width(), number);
                cells.push_first(board.grid().padded_row(0), board.size.cells());
            }
            cells.push(&[0; Grid::SLACK]);
            let spots = &spots[..group.len()];
            let valid = dispatch!(backend, simd => friends::encode_all(simd, cells, spots, batch));
            assert_eq!(valid, group.len(), "the vector check accepts what the plain check does");
        }
    }

    fn add_to(&self, backend: Backend, batch: &mut Batch) {
        assert!(
            encode::<P>(backend, self.grid(), batch),
            "the vector check accepts what the plain check does"
        );
    }

    pub(crate) fn grid(&self) -> Grid<'_> {
        Grid::dense(self.size, &self.padded)
    }
}

/// See [`Rules::encode`](crate::puzzle::Rules::encode).
#[inline(never)]
pub(crate) fn encode<P: Puzzle>(backend: Backend, grid: Grid<'_>, batch: &mut Batch) -> bool {
    dispatch!(backend, simd => P::encode(simd, grid, batch))
}

impl Boards<'_> {
    /// Shows `each` the place and the cells of every board that is `wanted`, in order.
    #[inline(never)]
    pub(crate) fn for_each_grid<P: Puzzle>(
        &self,
        backend: Backend,
        wanted: &mut dyn FnMut(usize) -> bool,
        each: &mut dyn FnMut(usize, Grid<'_>),
    ) {
        let (mut canvas, mut walk) = (Canvas::new(), self.walk());
        dispatch!(backend, simd => while let Some((place, strip, cursor)) = walk.next() {
            if wanted(place) {
                let size = P::decode(simd, strip, cursor, &mut canvas);
                each(place, canvas.grid(size));
            } else {
                // Unused, the hash costs nothing.
                P::fingerprint(strip, cursor);
            }
        });
    }
}

impl<P: Puzzle> fmt::Debug for Board<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match P::KIND {
            PuzzleKind::Friends => f.debug_list().entries(self.rows().map(String::from_utf8_lossy)).finish(),
            PuzzleKind::Blocks => f.debug_list().entries(self.rows()).finish(),
        }
    }
}
