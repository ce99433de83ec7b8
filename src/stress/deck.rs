//! Boards in the form that drivers read, with their answers beside them.

use crate::grid::{Grid, Size};
use crate::{Board, Puzzle};

/// The length and the stride of a request.
const HEADER: usize = 8;

#[derive(Debug)]
pub(super) struct Deck {
    bytes: Vec<u8>,
    starts: Vec<usize>,
    /// These never leave this process.
    pub(super) answers: Vec<u16>,
}

impl Default for Deck {
    fn default() -> Self {
        Self { bytes: vec![0; HEADER], starts: Vec::new(), answers: Vec::new() }
    }
}

impl Deck {
    pub(super) fn of<P: Puzzle>(board: &Board<P>) -> Self {
        let mut deck = Self::default();
        deck.push(board.grid(), board.solve().answer);
        deck
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn weight(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn clear(&mut self) {
        self.bytes.truncate(HEADER);
        self.starts.clear();
        self.answers.clear();
    }

    pub(super) fn push(&mut self, grid: Grid<'_>, answer: u16) {
        self.begin(grid.size, answer);
        grid.rows().for_each(|row| self.bytes.extend_from_slice(row));
    }

    pub(super) fn push_from(&mut self, other: &Self, place: usize) {
        let (size, cells) = other.cells(place);
        self.begin(size, other.answers[place]);
        self.bytes.extend_from_slice(cells);
    }

    fn begin(&mut self, size: Size, answer: u16) {
        self.starts.push(self.bytes.len());
        self.answers.push(answer);
        self.bytes.extend(size.to_bytes());
    }

    pub(super) fn cells(&self, place: usize) -> (Size, &[u8]) {
        let (size, rest) = self.bytes[self.starts[place]..].split_first_chunk().expect("a board has a size");
        let size = Size::from_bytes(*size);
        (size, &rest[..size.cells()])
    }

    /// The cells of the board that was added last.
    pub(super) fn last_cells(&mut self) -> &mut [u8] {
        let start = self.starts.last().map_or(HEADER, |start| start + 2);
        &mut self.bytes[start..]
    }

    pub(super) fn board<P: Puzzle>(&self, place: usize) -> Board<P> {
        let (size, cells) = self.cells(place);
        Board::from_valid_cells(size, [cells, &[0; Grid::SLACK]].concat())
    }

    /// See [`session`](super::session).
    pub(super) fn request(&mut self, stride: usize) -> &[u8] {
        let words = [self.bytes.len() - HEADER, stride].map(|word| (word as u32).to_le_bytes());
        self.bytes[..HEADER].copy_from_slice(words.as_flattened());
        &self.bytes
    }
}

/// Exchanges two letters or ids, which changes nothing about a game.
pub(super) fn swap_labels(cells: &mut [u8], [first, second]: [u8; 2]) {
    for cell in cells.iter_mut().filter(|cell| [first, second].contains(cell)) {
        *cell ^= first ^ second;
    }
}

pub(super) fn with_labels_swapped<P: Puzzle>(board: &Board<P>, labels: [u8; 2]) -> Board<P> {
    let mut padded = board.grid().to_padded();
    swap_labels(&mut padded, labels);
    Board::from_valid_cells(board.grid().size, padded)
}

/// The letters or ids among some cells, in order.
pub(super) fn labels<'a>(cells: impl IntoIterator<Item = &'a u8>) -> impl Iterator<Item = u8> {
    let mut is_present = [false; 256];
    cells.into_iter().for_each(|&cell| is_present[usize::from(cell)] = true);
    (1..=u8::MAX).filter(move |&label| is_present[usize::from(label)])
}
