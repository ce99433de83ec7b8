//! A byte buffer that vector code can write past the end of.

/// Like `Vec<u8>`, but the room after its end is initialised, so a writer may store a whole vector
/// there and then keep only part of it.
#[derive(Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer {
    /// The `count` bytes after the end. They hold whatever was last written there.
    #[inline(always)]
    pub(crate) fn room(&mut self, count: usize) -> &mut [u8] {
        self.window(self.len, count)
    }

    /// The `count` bytes from `start`, which may reach past the end.
    #[inline(always)]
    pub(crate) fn window(&mut self, start: usize, count: usize) -> &mut [u8] {
        if self.bytes.len() < start + count {
            self.grow(start + count);
        }
        &mut self.bytes[start..start + count]
    }

    /// The bytes, and whatever room has been made after them.
    pub(crate) fn with_room(&self) -> &[u8] {
        &self.bytes
    }

    /// Grows by a quarter rather than doubling: these buffers are most of a job's memory.
    #[cold]
    fn grow(&mut self, needed: usize) {
        let size = needed + needed / 4;
        self.bytes.reserve_exact(size - self.bytes.len());
        self.bytes.resize(size, 0);
    }

    /// Keeps the first `count` bytes of the room.
    #[inline(always)]
    pub(crate) fn advance(&mut self, count: usize) {
        self.len += count;
    }

    /// Moves the end, back or into room that has been written.
    #[inline(always)]
    pub(crate) fn set_len(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    /// Appends the first `count` bytes. Copying a fixed length is quicker than copying only those.
    #[inline(always)]
    pub(crate) fn push_first<const N: usize>(&mut self, bytes: &[u8; N], count: usize) {
        self.room(N).copy_from_slice(bytes);
        self.advance(count);
    }

    #[inline(always)]
    pub(crate) fn push_repeated<const N: usize>(&mut self, bytes: [u8; N], times: usize) {
        self.room(N * times).as_chunks_mut().0.fill(bytes);
        self.advance(N * times);
    }

    /// Appends a number in decimal.
    #[inline(always)]
    pub(crate) fn push_decimal(&mut self, number: u64) {
        if number >= 100_000_000 {
            return self.push_long_decimal(number);
        }
        // Splits the eight digits in halves three times, within one word, so that nothing branches
        // on their number. Multiplying and shifting divides exactly in these ranges.
        //   1234 | 5678  ->  12 | 34 | 56 | 78  ->  1 | 2 | 3 | 4 | 5 | 6 | 7 | 8
        let fours = (number / 10_000) | ((number % 10_000) << 32);
        let hundreds = ((fours * 5243) >> 19) & 0x7F_0000_007F;
        let twos = hundreds | ((fours - 100 * hundreds) << 16);
        let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
        let digits = tens | ((twos - 10 * tens) << 8);
        let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
        self.push_first(&((digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros)).to_le_bytes(), 8 - zeros);
    }

    #[inline(never)]
    fn push_long_decimal(&mut self, number: u64) {
        self.push(itoa::Buffer::new().format(number).as_bytes());
    }

    /// Drops the first `count` bytes.
    pub(crate) fn remove_first(&mut self, count: usize) {
        if count > 0 {
            self.bytes.copy_within(count..self.len, 0);
            self.len -= count;
        }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }
}

impl std::io::Write for Buffer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl std::ops::Deref for Buffer {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

#[cfg(test)]
mod tests {
    use super::Buffer;

    #[test]
    fn numbers_are_written_as_the_standard_library_would() {
        // Every value of each half, and then both ends of the range.
        for number in (0..=10_000).flat_map(|half| [half, half * 10_001]).chain([100_000_000, u64::MAX]) {
            let mut out = Buffer::default();
            out.push_decimal(number);
            assert_eq!(&*out, number.to_string().as_bytes());
        }
    }
}
