//! Decompresses an input on every thread of the pipeline.
//!
//! ```text
//! input -> pieces of whole archives -> decoded by any thread -> read in order
//! ```
//!
//! That needs archives that state their lengths. From the first that does not, is too large or fails
//! to decode, one decoder reads the rest of the input. So only that one words errors.

use std::collections::VecDeque;
use std::io::{self, BufReader, Cursor, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::task::Poll;

use super::pipeline::lock;
use super::source::Opened;
use super::stream::{AnyReader, Stream};
use crate::buffer::Buffer;
use crate::format::compression::Compression;

/// Archives are gathered into a piece until it weighs this much.
const PIECE_BYTES: usize = 512 << 10;

/// The most bytes, stored or decoded, of an archive in a piece.
const MAX_ARCHIVE: usize = 8 << 20;

/// The weight of the pieces that may wait, for each thread.
const AHEAD_BYTES: usize = 3 << 20;

/// The largest buffer that is kept for another piece.
const MAX_SPARE: usize = 3 * PIECE_BYTES;

/// The bytes read from the input at a time.
const READ_SIZE: usize = 128 << 10;

/// What a compressed input holds.
pub(super) fn unpack(compression: Compression, input: Opened<'_>) -> Stream<'_> {
    let backlog = Arc::<Backlog>::default();
    let mut stream = Stream::decoding(input, |bytes| Unpacker::new(compression, bytes, Arc::clone(&backlog)));
    stream.decode_ahead = Some(Arc::new(move |bytes, threads| backlog.help(bytes, threads)));
    stream
}

/// The end that one thread at a time reads.
struct Unpacker<'a> {
    compression: Compression,
    input: AnyReader<'a>,
    /// What has been read of the input and is in no piece.
    unsplit: Vec<u8>,
    /// Whether more pieces may follow.
    is_splitting: bool,
    pieces: VecDeque<Arc<Piece>>,
    /// Their weight, and what has been read of the first.
    weight: usize,
    at: usize,
    backlog: Arc<Backlog>,
    /// The decoder of the rest of the input.
    rest: Option<AnyReader<'a>>,
}

/// What the threads share.
#[derive(Default)]
struct Backlog {
    /// The pieces that none has started on.
    pieces: Mutex<VecDeque<Arc<Piece>>>,
    /// The weight of the pieces that may wait. It grows as threads help.
    reach: AtomicUsize,
    /// What earlier pieces were decoded into.
    spare: Mutex<Vec<Buffer>>,
}

struct Piece {
    compression: Compression,
    stored: Vec<u8>,
    /// The length that it claims to decode to.
    len: usize,
    plain: OnceLock<Option<Buffer>>,
}

impl<'a> Unpacker<'a> {
    fn new(compression: Compression, input: AnyReader<'a>, backlog: Arc<Backlog>) -> Self {
        let (unsplit, pieces) = Default::default();
        Self {
            compression,
            input,
            unsplit,
            is_splitting: true,
            pieces,
            weight: 0,
            at: 0,
            backlog,
            rest: None,
        }
    }

    /// Moves the next archives into a piece.
    fn split(&mut self) {
        let (mut stored, mut len) = (0, 0);
        while self.is_splitting && stored.max(len) < PIECE_BYTES {
            match self.compression.measure(&self.unsplit[stored..], MAX_ARCHIVE) {
                Poll::Ready(Some((archive, content))) => (stored, len) = (stored + archive, len + content),
                Poll::Ready(None) => self.is_splitting = false,
                Poll::Pending => self.is_splitting = self.read_more(),
            }
        }
        if stored > 0 {
            let stored = self.unsplit.drain(..stored).as_slice().to_vec();
            let piece =
                Arc::new(Piece { compression: self.compression, stored, len, plain: OnceLock::new() });
            self.weight += piece.weight();
            lock(&self.backlog.pieces).push_back(Arc::clone(&piece));
            self.pieces.push_back(piece);
        }
    }

    /// Returns whether there was more. An error is kept for when reading gets that far.
    fn read_more(&mut self) -> bool {
        self.unsplit.reserve(READ_SIZE);
        match self.input.by_ref().take(READ_SIZE as u64).read_to_end(&mut self.unsplit) {
            Ok(0) => self.input = Box::new(io::empty()),
            Ok(_) => return true,
            Err(error) => self.input = Box::new(Failed(error)),
        }
        false
    }

    fn drop_first(&mut self) {
        let Some(piece) = self.pieces.pop_front() else { return };
        (self.weight, self.at) = (self.weight - piece.weight(), 0);
        let plain = Arc::into_inner(piece).and_then(|piece| piece.plain.into_inner()?);
        lock(&self.backlog.spare).extend(plain.filter(|plain| plain.capacity() <= MAX_SPARE));
    }

    /// Gives the waiting pieces and all after them to one decoder.
    fn decode_rest(&mut self) -> io::Result<AnyReader<'a>> {
        lock(&self.backlog.pieces).clear();
        let mut start: Vec<u8> = self.pieces.drain(..).flat_map(|piece| piece.stored.clone()).collect();
        start.append(&mut self.unsplit);
        if start.is_empty() && self.input.by_ref().take(1).read_to_end(&mut start)? == 0 {
            return Ok(Box::new(io::empty()));
        }
        let bytes = Cursor::new(start).chain(std::mem::replace(&mut self.input, Box::new(io::empty())));
        Ok(Box::new(self.compression.decoder(BufReader::with_capacity(READ_SIZE, bytes))?))
    }
}

impl Read for Unpacker<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(rest) = &mut self.rest {
                return rest.read(into);
            }
            while self.is_splitting && self.weight <= self.backlog.reach.load(Ordering::Relaxed) {
                self.split();
            }
            let first = self.pieces.front();
            // Decoding a later piece beats waiting for another thread to finish this one.
            while first.is_some_and(|piece| piece.plain.get().is_none())
                && self.backlog.decode_one().is_some()
            {}
            match first.and_then(|piece| self.backlog.decode(piece)) {
                Some(plain) if self.at < plain.len() => {
                    return (&plain[self.at..]).read(into).inspect(|len| self.at += len);
                }
                Some(_) => self.drop_first(),
                None => self.rest = Some(self.decode_rest()?),
            }
        }
    }
}

impl Backlog {
    /// Decodes a little more than the `bytes` that the calling thread, one of `threads`, has used up.
    fn help(&self, bytes: usize, threads: usize) {
        let reach = self.reach.load(Ordering::Relaxed) + bytes;
        self.reach.store(reach.min((threads + 1) * AHEAD_BYTES), Ordering::Relaxed);
        let mut done = 0;
        while done <= bytes
            && let Some(weight) = self.decode_one()
        {
            done += weight;
        }
    }

    /// Returns the weight of the piece, if there was one.
    fn decode_one(&self) -> Option<usize> {
        let piece = lock(&self.pieces).pop_front()?;
        self.decode(&piece);
        Some(piece.weight())
    }

    /// What a piece holds, unless it is damaged. This waits if another thread is decoding it.
    fn decode<'p>(&self, piece: &'p Piece) -> Option<&'p [u8]> {
        let decode = || {
            let mut decoder = piece.compression.decoder(&*piece.stored).ok()?;
            let mut plain = lock(&self.spare).pop().unwrap_or_default();
            plain.clear();
            decoder.read_exact(plain.room(piece.len)).ok()?;
            plain.advance(piece.len);
            (decoder.read(&mut [0]).ok()? == 0).then_some(plain)
        };
        piece.plain.get_or_init(decode).as_deref()
    }
}

impl Piece {
    fn weight(&self) -> usize {
        self.len.max(self.stored.len())
    }
}

/// An input that has ended in an error.
struct Failed(io::Error);

impl Read for Failed {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0.kind(), self.0.to_string()))
    }
}
