//! Input that arrives piece by piece.

use std::fs::File;
use std::io::{self, Read};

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
}

enum Origin<'a> {
    File(File),
    Reader(Box<dyn Read + Send + 'a>),
}

impl<'a> Stream<'a> {
    pub(super) fn from_file(file: File) -> Self {
        // A larger pipe lets its writer run ahead. It fails harmlessly on anything else.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        Self::new(Origin::File(file))
    }

    pub(super) fn from_reader(reader: Box<dyn Read + Send + 'a>) -> Self {
        Self::new(Origin::Reader(reader))
    }

    fn new(origin: Origin<'a>) -> Self {
        Self {
            origin,
            pending: Buffer::default(),
            has_ended: false,
            is_steady: false,
            was_last_read_full: false,
        }
    }

    /// Whether a read would return at once, as far as can be told. A steady stream is always worth waiting for.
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
                result => {
                    let len = result?;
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
