//! Batches put aside as they are. A board's index is known only when its batch is delivered, and
//! copying bit planes costs far less than turning each board back into cells.

use crate::format::fields::Fields;
use crate::grid::Canvas;
use crate::simd::dispatch;
use crate::strip::{Boards, MAX_DEPTH, Strip};
use crate::{Backend, Board, Cause, Puzzle};

/// The batches of part of an input, in order. It keeps its memory when cleared.
#[derive(Default)]
pub(crate) struct Shelf {
    /// The first `used` are on the shelf, and the rest are spare.
    batches: Vec<KeptBatch>,
    used: usize,
    /// The boards, valid or not.
    pub(crate) boards: u64,
    pub(crate) bytes: usize,
}

impl Shelf {
    /// Takes `fields`, and leaves stale ones in their place.
    pub(crate) fn push(&mut self, boards: &Boards<'_>, fields: &mut Fields) {
        self.batches.resize_with(self.batches.len().max(self.used + 1), KeptBatch::default);
        let batch = &mut self.batches[self.used];
        (batch.first, batch.len) = (self.boards, boards.len);
        std::mem::swap(&mut batch.fields, fields);
        batch.strips.resize_with(boards.strips.len(), KeptStrip::default);
        for (kept, strip) in batch.strips.iter_mut().zip(&boards.strips) {
            kept.copy_from(strip);
            self.bytes += strip.depth * strip.planes[0].len() + strip.labels.len();
        }
        self.used += 1;
        self.boards += boards.len as u64;
    }

    pub(crate) fn clear(&mut self) {
        (self.used, self.boards, self.bytes) = (0, 0, 0);
    }

    pub(crate) fn batches(&self) -> &[KeptBatch] {
        &self.batches[..self.used]
    }

    /// The batch that holds a board of the shelf and its place there, if the board is valid.
    pub(crate) fn get(&self, board: u64) -> Option<(&KeptBatch, usize)> {
        let holds = |batch: &&KeptBatch| (batch.first..batch.first + batch.len as u64).contains(&board);
        self.batches().iter().find(holds).map(|batch| (batch, (board - batch.first) as usize))
    }
}

#[derive(Default)]
pub(crate) struct KeptBatch {
    /// The boards of the shelf before this batch.
    pub(crate) first: u64,
    pub(crate) len: usize,
    strips: Vec<KeptStrip>,
    pub(crate) fields: Fields,
}

impl KeptBatch {
    pub(crate) fn boards(&self) -> Boards<'_> {
        Boards { len: self.len, strips: self.strips.iter().map(KeptStrip::view).collect() }
    }

    /// The board at `place`. Only a forged packed file can hold an invalid one.
    pub(crate) fn board<P: Puzzle>(&self, backend: Backend, place: usize) -> Result<Board<P>, Cause> {
        let boards = self.boards();
        let (mut canvas, mut walk) = (Canvas::new(), boards.walk());
        loop {
            let (reached, strip, cursor) = walk.next().expect("the place is within the batch");
            let size = dispatch!(backend, simd => P::decode(simd, strip, cursor, &mut canvas));
            if reached == place {
                return Board::from_rows(canvas.grid(size).rows());
            }
        }
    }
}

/// A [`Strip`] that owns its parts.
#[derive(Default)]
struct KeptStrip {
    len: usize,
    word: usize,
    depth: usize,
    places: Vec<[u8; 2]>,
    sizes: Vec<[u8; 2]>,
    labels: Vec<u8>,
    planes: [Vec<u8>; MAX_DEPTH],
}

impl KeptStrip {
    fn copy_from(&mut self, strip: &Strip<'_>) {
        (self.len, self.word, self.depth) = (strip.len, strip.word, strip.depth);
        strip.places.clone_into(&mut self.places);
        strip.sizes.clone_into(&mut self.sizes);
        strip.labels.clone_into(&mut self.labels);
        for (kept, plane) in self.planes.iter_mut().zip(&strip.planes[..strip.depth]) {
            (*plane).clone_into(kept);
        }
    }

    fn view(&self) -> Strip<'_> {
        let Self { len, word, depth, ref places, ref sizes, ref labels, ref planes } = *self;
        let planes = planes.each_ref().map(Vec::as_slice);
        Strip { len, word, depth, places, sizes, labels, planes }
    }
}
