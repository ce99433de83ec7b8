//! Input that arrives piece by piece.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::source::Opened;
use crate::buffer::Buffer;

/// The most bytes asked for at once.
const READ_SIZE: usize = 256 << 10;

/// A pipe, a terminal or any reader, with what it has delivered and no chunk has taken yet.
pub(super) struct Stream<'a> {
    origin: Origin<'a>,
    pub(super) pending: Buffer,
    pub(super) has_ended: bool,
    /// Whether every read waits for all that it asked for, so that the pieces depend only on the content.
    pub(super) is_steady: bool,
    was_last_read_full: bool,
    /// If the stream is decoded, what it has used of the input as that is stored.
    tally: Option<Tally>,
    /// A copy of the error that has ended it.
    failure: Option<io::Error>,
    pub(super) decode_ahead: Option<DecodeAhead>,
}

/// Lets any thread share in decoding a stream. It takes the bytes that the thread has used up, and the
/// number of threads.
pub(super) type DecodeAhead = Arc<dyn Fn(usize, usize) + Send + Sync>;

pub(super) type AnyReader<'a> = Box<dyn Read + Send + 'a>;

enum Origin<'a> {
    File(File),
    Reader(AnyReader<'a>),
}

impl<'a> Stream<'a> {
    pub(super) fn from_file(file: File) -> Self {
        widen_pipe(&file);
        Self::new(Origin::File(file))
    }

    pub(super) fn from_reader(reader: AnyReader<'a>) -> Self {
        Self::new(Origin::Reader(reader))
    }

    /// What `decoder` makes of an input. Decoders return little at a time, so the stream is steady.
    pub(super) fn decoding<R: Read + Send + 'a>(
        input: Opened<'a>,
        decoder: impl FnOnce(AnyReader<'a>) -> R,
    ) -> Self {
        let (tally, decode_ahead) = match &input {
            Opened::Streamed(stream) => (stream.tally(), stream.decode_ahead.clone()),
            Opened::Mapped(_) => (None, None),
        };
        let mut bytes = input.into_reader();
        let is_stored = tally.is_none();
        let tally = tally.unwrap_or_default();
        if is_stored {
            bytes = Box::new(Counted(bytes, tally.clone()));
        }
        Self {
            is_steady: true,
            tally: Some(tally),
            decode_ahead,
            ..Self::from_reader(Box::new(decoder(bytes)))
        }
    }

    pub(super) fn tally(&self) -> Option<Tally> {
        self.tally.clone()
    }

    /// Reads some way further into a decoded stream, to see whether it is damaged. Damage comes out as
    /// nonsense first, and a checksum shows it only later.
    pub(super) fn find_damage(mut self) -> Option<io::Error> {
        const REACH: u64 = 64 << 20;
        self.tally.as_ref()?;
        self.failure.take().or_else(|| io::copy(&mut self.into_reader().take(REACH), &mut io::sink()).err())
    }

    /// All that no chunk has taken.
    pub(super) fn into_reader(self) -> AnyReader<'a> {
        let pending = io::Cursor::new(self.pending.to_vec());
        match self.origin {
            _ if self.has_ended => Box::new(pending),
            Origin::File(file) => Box::new(pending.chain(file)),
            Origin::Reader(reader) => Box::new(pending.chain(reader)),
        }
    }

    fn new(origin: Origin<'a>) -> Self {
        Self {
            origin,
            pending: Buffer::default(),
            has_ended: false,
            is_steady: false,
            was_last_read_full: false,
            tally: None,
            failure: None,
            decode_ahead: None,
        }
    }

    /// Whether a read would return at once, as far as can be told. A steady stream is always worth
    /// waiting for.
    pub(super) fn is_ready(&self) -> bool {
        if self.is_steady {
            return true;
        }
        #[cfg(unix)]
        if let Origin::File(file) = &self.origin {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let now = Timespec { tv_sec: 0, tv_nsec: 0 };
            let mut wanted = [PollFd::new(file, PollFlags::IN)];
            return poll(&mut wanted, Some(&now)).is_ok()
                && wanted[0].revents().intersects(PollFlags::IN | PollFlags::HUP);
        }
        self.was_last_read_full
    }

    /// Reads once, waiting if need be.
    pub(super) fn read_more(&mut self) -> io::Result<()> {
        // Starting small spares a single typed board the cost of a large buffer.
        let size = if self.is_steady || self.was_last_read_full || self.pending.capacity() > READ_SIZE {
            READ_SIZE
        } else {
            READ_SIZE / 16
        };
        let reader: &mut dyn Read = match &mut self.origin {
            Origin::File(file) => file,
            Origin::Reader(reader) => reader,
        };
        let end = self.pending.len() + size;
        loop {
            match reader.read(self.pending.room(end - self.pending.len())) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.failure = Some(io::Error::new(error.kind(), error.to_string()));
                    return Err(error);
                }
                Ok(len) => {
                    self.pending.advance(len);
                    (self.has_ended, self.was_last_read_full) = (len == 0, self.pending.len() == end);
                }
            }
            if !self.is_steady || self.has_ended || self.was_last_read_full {
                return Ok(());
            }
        }
    }
}

/// A larger pipe lets its writer run ahead of its reader. It fails harmlessly on anything else.
pub(super) fn widen_pipe(file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
    let _ = file;
}

/// A count of bytes, shared with the reader that a decoder has taken over.
#[derive(Clone, Default)]
pub(super) struct Tally(Arc<AtomicU64>);

impl Tally {
    /// The bytes since the last call.
    pub(super) fn take(&self) -> u64 {
        self.0.swap(0, Ordering::Relaxed)
    }
}

struct Counted<'a>(AnyReader<'a>, Tally);

impl Read for Counted<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let Self(reader, Tally(count)) = self;
        reader.read(into).inspect(|&len| _ = count.fetch_add(len as u64, Ordering::Relaxed))
    }
}
