//! Every layout of a rectangle, counted without listing them, and found by its index.
//!
//! Go through the cells in reading order. A free cell either stays empty or is the first cell of a
//! piece. What can follow depends only on the cells already taken ahead and on the pieces so far,
//! so those states make a small graph, whose paths are the layouts.

use std::collections::HashMap;
use std::ops::Range;

use crate::blocks::sketch::{Placed, Shape, Sketch};
use crate::draw::Span;
use crate::grid::Size;

/// The most states. Boards that need more have far too many layouts to list.
const MAX_STATES: usize = 3 << 20;

/// The state in which no more pieces come.
const END: u32 = 0;
const START: u32 = 1;

#[derive(Debug)]
pub struct Census {
    size: Size,
    /// The steps out of each state. They all lead to later states, or to the end.
    states: Vec<Range<u32>>,
    steps: Vec<(Option<Placed>, u32)>,
    /// The layouts that can be finished from each state, or `u64::MAX` for more.
    counts: Vec<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State {
    /// The cells taken in this row from the present one on, and in the next two rows.
    ahead: [u64; 3],
    pieces: usize,
}

impl Census {
    /// `None` if the graph is too large.
    pub(super) fn new(rows: usize, cols: usize, pieces: Span) -> Option<Self> {
        let size = Size::from_bytes([rows as u8, cols as u8]);
        let mut census = Self { size, states: vec![Range::default()], steps: Vec::new(), counts: Vec::new() };
        let mut layer = vec![State::default()];
        for cell in 0..size.cells() {
            let first_of_next = census.states.len() + layer.len();
            (first_of_next <= MAX_STATES).then_some(())?;
            let (mut next_layer, mut numbers) = (Vec::new(), HashMap::new());
            let cells_left = size.cells() - cell - 1;
            for state in layer {
                let first_step = census.steps.len() as u32;
                for (piece, next) in state.steps(size, cell / cols, cell % cols) {
                    let taken = next.ahead.iter().map(|row| row.count_ones() as usize).sum::<usize>();
                    let could_reach = next.pieces + (cells_left - taken) / 4;
                    if next.pieces > pieces.high() || could_reach < pieces.low() {
                        continue;
                    }
                    let is_finished = next.pieces == pieces.high().min(could_reach);
                    let number = || {
                        next_layer.push(next);
                        (first_of_next + next_layer.len() - 1) as u32
                    };
                    census.steps.push((
                        piece,
                        if is_finished { END } else { *numbers.entry(next).or_insert_with(number) },
                    ));
                }
                census.states.push(first_step..census.steps.len() as u32);
            }
            layer = next_layer;
        }
        census.counts = vec![1; census.states.len()];
        for state in (START..census.states.len() as u32).rev() {
            let onward = census.steps_from(state).iter().map(|&(_, next)| census.counts[next as usize]);
            census.counts[state as usize] = onward.fold(0, u64::saturating_add);
        }
        Some(census)
    }

    /// The number of layouts, or `u64::MAX` for more.
    pub(super) fn len(&self) -> u64 {
        self.counts[START as usize]
    }

    /// Draws layout `index`, without ids.
    pub(super) fn draw(&self, mut index: u64, sketch: &mut Sketch) {
        sketch.size = self.size;
        sketch.pieces.clear();
        let mut state = START;
        while state != END {
            let mut steps = self.steps_from(state).iter();
            state = loop {
                let &(piece, next) = steps.next().expect("the index is below the count");
                if let Some(rest) = index.checked_sub(self.counts[next as usize]) {
                    index = rest;
                } else {
                    sketch.pieces.extend(piece);
                    break next;
                }
            };
        }
    }

    fn steps_from(&self, state: u32) -> &[(Option<Placed>, u32)] {
        let Range { start, end } = self.states[state as usize];
        &self.steps[start as usize..end as usize]
    }
}

impl State {
    /// The ways past a cell: without a new piece, and with each that has its first cell there.
    fn steps(self, size: Size, row: usize, col: usize) -> impl Iterator<Item = (Option<Placed>, Self)> {
        let starting = Shape::ALL.into_iter().filter_map(move |shape| {
            let outline = shape.outline();
            let left = col.checked_sub(outline.rows[0].trailing_zeros() as usize)?;
            (row + outline.height <= size.rows() && left + outline.width <= size.cols()).then_some(())?;
            let piece = Placed::new(shape, row, left);
            self.ahead
                .iter()
                .zip(piece.rows())
                .all(|(taken, cells)| taken & cells == 0)
                .then_some(Some(piece))
        });
        [None].into_iter().chain(starting).map(move |piece| {
            let cells = piece.map_or([0; 3], Placed::rows);
            let [this, next, after] = std::array::from_fn(|row| self.ahead[row] | cells[row]);
            let ahead =
                if col + 1 == size.cols() { [next, after, 0] } else { [this & !(1 << col), next, after] };
            (piece, Self { ahead, pieces: self.pieces + usize::from(piece.is_some()) })
        })
    }
}
