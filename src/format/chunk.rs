//! The part of an input that one thread reads at a time.

/// The bytes that a page fault maps at least, on Linux.
pub(crate) const FAULT_SPAN: usize = 64 << 10;

/// Whole records, and a view of what follows them.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    /// The chunk, whatever else has arrived, and then any number of spaces for vectors to run into.
    pub(crate) padded: &'a [u8],
    /// The chunk's own bytes.
    pub(crate) len: usize,
    /// The bytes before the padding.
    pub(crate) known: usize,
    /// Whether the input ends with the known bytes.
    pub(crate) is_last: bool,
    /// Whether a board must be answered before the line after it is seen.
    pub(crate) is_stream: bool,
    /// The bytes of the input before the chunk.
    pub(crate) offset: u64,
    /// A quicker way to the same bytes than reading them in place, if there is one.
    pub(crate) copy: Option<&'a CopyAt<'a>>,
}

impl Chunk<'_> {
    /// Has the system map the pages that will be read in place, since a prefetch does not.
    pub(super) fn touch(&self) {
        let reach = if self.copy.is_none() && !self.is_stream { self.len + 4 * FAULT_SPAN } else { 0 };
        let bytes = self.padded.iter().take(reach).step_by(FAULT_SPAN);
        std::hint::black_box(bytes.fold(0, |sum, byte| sum ^ byte));
    }

    /// Whether the input ends with this chunk.
    pub(super) fn ends_input(&self) -> bool {
        self.is_last && self.len == self.known
    }
}

/// Copies bytes of the input from an offset on, and returns how many.
pub(crate) type CopyAt<'a> = dyn Fn(u64, &mut [u8]) -> usize + Sync + 'a;
