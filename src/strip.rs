//! Boards as bit planes, many at a time. Kernels work on this form and the packed format stores it.
//!
//! A batch of boards is sorted into *strips*, one for each word width and number of planes. Where
//! a board's words go within a strip, and what its labels are, is up to the puzzle.

use std::ops::Range;

use crate::buffer::Buffer;
use crate::grid::Size;

/// The most boards in a batch.
pub(crate) const BATCH_LEN: usize = 1024;

/// The most planes in a strip.
pub(crate) const MAX_DEPTH: usize = 5;

/// The most strips in a batch: one for each of the four word widths and each depth.
pub(crate) const MAX_STRIPS: usize = 4 * MAX_DEPTH;

/// The bytes in the narrowest word that holds `bits` bits.
#[inline(always)]
pub(crate) fn word_for(bits: usize) -> usize {
    bits.div_ceil(8).next_power_of_two()
}

/// Boards whose planes have one word width and depth.
#[derive(Clone, Copy, Debug)]
pub struct Strip<'a> {
    /// The number of boards.
    pub(crate) len: usize,
    /// The bytes in a word: 1, 2, 4 or 8.
    pub(crate) word: usize,
    /// The number of planes.
    pub(crate) depth: usize,
    /// Each board's place in the batch, ascending. Empty when the strip is the whole batch.
    pub(crate) places: &'a [[u8; 2]],
    /// Each board's size, or one size for all of them.
    pub(crate) sizes: &'a [[u8; 2]],
    /// What turns the planes back into letters or piece ids. No kernel reads it.
    pub(crate) labels: &'a [u8],
    /// The first `depth` of these are the planes, all of one length.
    pub(crate) planes: [&'a [u8]; MAX_DEPTH],
}

impl Strip<'_> {
    #[inline(always)]
    pub(crate) fn size(&self, board: usize) -> Size {
        Size::from_bytes(self.sizes[board.min(self.sizes.len() - 1)])
    }

    /// The size of every board, if they share one.
    #[inline(always)]
    pub(crate) fn common_size(&self) -> Option<Size> {
        (self.sizes.len() == 1).then(|| self.size(0))
    }

    /// Each board's place in the batch, unless the strip is the whole batch.
    pub(crate) fn places(&self) -> impl Iterator<Item = usize> {
        self.places.iter().map(|&place| usize::from(u16::from_le_bytes(place)))
    }
}

/// Where the next board starts, for walking a strip.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub(crate) board: usize,
    /// A byte offset into each plane.
    pub(crate) words: usize,
    /// A byte offset into the labels.
    pub(crate) labels: usize,
}

/// A batch of boards, borrowed from a [`Batch`] or from a packed file.
#[derive(Debug)]
pub(crate) struct Boards<'a> {
    pub(crate) len: usize,
    pub(crate) strips: Vec<Strip<'a>>,
}

impl<'a> Boards<'a> {
    /// Steps through the boards in their order in the input. They must not be [only to
    /// solve](Batch::is_only_to_solve).
    pub(crate) fn walk(&self) -> Walk<'_, 'a> {
        let mut strip_of = [0; BATCH_LEN];
        for (index, strip) in self.strips.iter().enumerate() {
            strip.places().for_each(|place| strip_of[place % BATCH_LEN] = index as u8);
        }
        Walk { boards: self, strip_of, cursors: [Cursor::default(); MAX_STRIPS], place: 0 }
    }
}

/// See [`Boards::walk`].
pub(crate) struct Walk<'b, 'a> {
    boards: &'b Boards<'a>,
    strip_of: [u8; BATCH_LEN],
    cursors: [Cursor; MAX_STRIPS],
    place: usize,
}

impl<'b, 'a> Walk<'b, 'a> {
    /// The next board's place and strip, and that strip's cursor, which the caller must advance.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Option<(usize, &'b Strip<'a>, &mut Cursor)> {
        let place = self.place;
        let strip = usize::from(*self.strip_of[..self.boards.len].get(place)?);
        self.place += 1;
        Some((place, &self.boards.strips[strip], &mut self.cursors[strip]))
    }
}

/// A strip under construction.
#[derive(Debug, Default)]
pub(crate) struct StripBuilder {
    places: Vec<[u8; 2]>,
    sizes: Vec<[u8; 2]>,
    pub(crate) labels: Buffer,
    pub(crate) planes: Planes,
    /// Where in each plane the last group of interleaved boards starts (Block Game only).
    pub(crate) group_start: usize,
}

impl StripBuilder {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    /// Lists a board that has just been written, with its place in the batch.
    #[inline(always)]
    pub(crate) fn enter(&mut self, place: usize, size: Size) {
        self.places.push((place as u16).to_le_bytes());
        self.sizes.push(size.to_bytes());
    }

    /// Lists boards of one size that follow one another.
    #[inline(always)]
    pub(crate) fn enter_all(&mut self, places: Range<usize>, size: Size) {
        self.sizes.resize(self.len() + places.len(), size.to_bytes());
        self.places.extend(places.map(|place| (place as u16).to_le_bytes()));
    }

    /// Unlists the last board and gives its size, unless its place is before `place`.
    pub(crate) fn pop_from(&mut self, place: usize) -> Option<Size> {
        self.places.pop_if(|last| usize::from(u16::from_le_bytes(*last)) >= place)?;
        self.sizes.pop().map(Size::from_bytes)
    }
}

/// Planes of one length that grow together. Like a [`Buffer`], they have room after their end.
#[derive(Debug, Default)]
pub(crate) struct Planes {
    bytes: Vec<u8>,
    /// The distance from one plane to the next.
    stride: usize,
    pub(crate) len: usize,
}

impl Planes {
    /// The `count` bytes from `start` in each of the first `N` planes.
    #[inline(always)]
    pub(crate) fn windows<const N: usize>(&mut self, start: usize, count: usize) -> [&mut [u8]; N] {
        const fn no_bytes<'a>() -> &'a mut [u8] {
            &mut []
        }
        if self.stride < start + count {
            self.grow(start + count);
        }
        // A plain loop, since `array::from_fn` is not always inlined.
        let (mut rest, mut windows) = (&mut self.bytes[..], [const { no_bytes() }; N]);
        for window in &mut windows {
            let plane = rest.split_off_mut(..self.stride).expect("there is room for every plane");
            *window = &mut plane[start..start + count];
        }
        windows
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        // An odd number of cache lines keeps the planes from competing for the same cache sets.
        let stride = (needed + needed / 2).next_multiple_of(128) + 64;
        let mut bytes = vec![0; MAX_DEPTH * stride];
        for (index, plane) in bytes.chunks_exact_mut(stride).enumerate() {
            plane[..self.stride].copy_from_slice(&self.bytes[index * self.stride..][..self.stride]);
        }
        (self.bytes, self.stride) = (bytes, stride);
    }

    fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..][..self.len]
    }
}

/// Collects up to [`BATCH_LEN`] boards. It keeps its memory when cleared.
#[derive(Debug, Default)]
pub struct Batch {
    len: usize,
    strips: [[StripBuilder; MAX_DEPTH]; 4],
    /// Whether boards must take the one, smallest form that files store, rather than the quickest to make.
    pub(crate) canonical: bool,
    /// Whether the cells will never be asked for. A board on which nothing happens may then be in no strip.
    pub(crate) is_only_to_solve: bool,
}

impl Batch {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.len == BATCH_LEN
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
        for strip in self.strips.as_flattened_mut().iter_mut().filter(|strip| strip.len() > 0) {
            strip.places.clear();
            strip.sizes.clear();
            strip.labels.clear();
            strip.planes.len = 0;
        }
    }

    /// The strip for boards of this word width and depth.
    #[inline(always)]
    pub(crate) fn strip(&mut self, word: usize, depth: usize) -> &mut StripBuilder {
        &mut self.strips[word.trailing_zeros() as usize][depth - 1]
    }

    /// Counts in a board that has just been written to a [`Batch::strip`].
    #[inline(always)]
    pub(crate) fn commit(&mut self, word: usize, depth: usize, size: Size) {
        let place = self.len;
        self.len += 1;
        self.strip(word, depth).enter(place, size);
    }

    /// Counts in `count` boards whose strips [enter](StripBuilder::enter) them.
    #[inline(always)]
    pub(crate) fn advance(&mut self, count: usize) {
        self.len += count;
    }

    /// The strips that hold boards, by word width and then by depth.
    pub(crate) fn strips(&self) -> impl Iterator<Item = Strip<'_>> {
        let strips = self.strips.as_flattened().iter().enumerate();
        strips.filter(|(_, strip)| strip.len() > 0).map(|(index, strip)| {
            let (len, sizes) = (strip.len(), &strip.sizes[..]);
            Strip {
                len,
                word: 1 << (index / MAX_DEPTH),
                depth: index % MAX_DEPTH + 1,
                places: if len == self.len { &[] } else { &strip.places },
                sizes: if sizes[1..] == sizes[..len - 1] { &sizes[..1] } else { sizes },
                labels: &strip.labels,
                planes: std::array::from_fn(|plane| strip.planes.get(plane)),
            }
        })
    }

    pub(crate) fn boards(&self) -> Boards<'_> {
        Boards { len: self.len, strips: self.strips().collect() }
    }
}
