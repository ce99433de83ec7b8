//! Pieces, and what makes a Block Game board valid.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::Cause;
use crate::grid::Grid;

/// The 12 shapes, each drawn in its box.
pub(super) const SHAPES: [&str; 12] = [
    "#../###", ".#./###", "..#/###", "###/#..", "###/.#.", "###/..#", //
    "#./#./##", "#./##/#.", "##/#./#.", ".#/.#/##", ".#/##/.#", "##/.#/.#",
];

/// The cells that share an id, as (row, column) in reading order.
#[derive(Debug)]
pub(crate) struct Piece {
    pub(crate) id: u8,
    pub(crate) cells: Vec<(usize, usize)>,
}

impl Piece {
    /// The rows and columns of the smallest rectangle around the piece.
    fn bounds(&self) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let span = |axis: fn(&(usize, usize)) -> usize| {
            let values = self.cells.iter().map(axis);
            values.clone().fold(usize::MAX, usize::min)..=values.fold(0, usize::max)
        };
        (span(|cell| cell.0), span(|cell| cell.1))
    }

    /// The cells of its box that the piece leaves open.
    pub(crate) fn holes(&self) -> impl Iterator<Item = (usize, usize)> {
        let (rows, cols) = self.bounds();
        rows.flat_map(move |row| cols.clone().map(move |col| (row, col)))
            .filter(|cell| !self.cells.contains(cell))
    }

    fn is_a_shape(&self) -> bool {
        let (rows, cols) = self.bounds();
        let draw =
            |row| cols.clone().map(|col| if self.cells.contains(&(row, col)) { '#' } else { '.' }).collect();
        self.cells.len() == 4 && SHAPES.contains(&rows.map(draw).collect::<Vec<String>>().join("/").as_str())
    }
}

/// The pieces of a board, by id.
pub(crate) fn pieces(grid: Grid<'_>) -> Vec<Piece> {
    let mut cells_of = BTreeMap::<u8, Vec<_>>::new();
    for (row, ids) in grid.rows().enumerate() {
        for (col, &id) in ids.iter().enumerate().filter(|&(_, &id)| id != 0) {
            cells_of.entry(id).or_default().push((row, col));
        }
    }
    cells_of.into_iter().map(|(id, cells)| Piece { id, cells }).collect()
}

/// The cells of every id make one of the 12 shapes.
pub(crate) fn check(grid: Grid<'_>) -> Result<(), Cause> {
    let broken = pieces(grid).into_iter().filter(|piece| !piece.is_a_shape());
    broken.min_by_key(|piece| piece.cells[0]).map_or(Ok(()), |Piece { id, cells }| {
        Err(Cause::BrokenPiece { id, row: cells[0].0 + 1, col: cells[0].1 + 1, cells: cells.len() })
    })
}
