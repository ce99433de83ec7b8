//! An open input, handed out as chunks of whole records.

use std::fs::File;
use std::io;
use std::num::NonZero;
use std::ops::Range;

use super::mapping::{Copier, Mapping};
use super::pipeline::thread_count;
use super::stream::{AnyReader, Stream};
use crate::buffer::Buffer;
use crate::cause::MAX_RECORD;
use crate::format::{Chunk, CopyAt, Cutter, Detected, Patience, detect};
use crate::grid::Grid;
use crate::{Damage, Error, Format, Result, Undivided};

/// The bytes in a chunk of a mapped file: enough that threads seldom meet.
const MAPPED_CHUNK: usize = 2 << 20;

/// The bytes in a chunk of a stream: few enough to still be in cache after being copied in.
const STREAM_CHUNK: usize = 256 << 10;

/// An input that is ready to be read.
pub(super) enum Opened<'a> {
    Mapped(Mapping),
    Streamed(Stream<'a>),
}

impl<'a> Opened<'a> {
    pub(super) fn from_file(file: File) -> Self {
        Mapping::new(file).map_or_else(|file| Self::Streamed(Stream::from_file(file)), Self::Mapped)
    }

    /// The first bytes. A stream is read for as long as they are `too_few`, and no further.
    pub(super) fn start(&mut self, too_few: impl Fn(&[u8]) -> bool) -> io::Result<&[u8]> {
        match self {
            Self::Mapped(mapping) => Ok(mapping.bytes()),
            Self::Streamed(stream) => {
                while !stream.has_ended && too_few(&stream.pending) {
                    stream.read_more()?;
                }
                Ok(&stream.pending)
            }
        }
    }

    pub(super) fn into_reader(self) -> AnyReader<'a> {
        match self {
            Self::Mapped(mapping) => Box::new(Copier::new(mapping.into(), 0)),
            Self::Streamed(stream) => stream.into_reader(),
        }
    }

    /// See [`Stream::find_damage`].
    pub(super) fn find_damage(self) -> Option<io::Error> {
        if let Self::Streamed(stream) = self { stream.find_damage() } else { None }
    }
}

/// Where a chunk is. Its bytes are in the mapping, or in the buffer of the thread that took it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    offset: u64,
    len: usize,
    /// The bytes of the input that it stands for, which are others if the input is decoded.
    pub(super) stored: u64,
    known: usize,
    is_last: bool,
}

impl Span {
    pub(super) fn chunk<'a>(
        self,
        mapping: Option<&'a Mapping>,
        copy: Option<&'a CopyAt<'a>>,
        buffer: &'a Buffer,
    ) -> Chunk<'a> {
        let Self { offset, len, known, is_last, .. } = self;
        let padded = mapping.map_or(&**buffer, |mapping| &mapping.bytes()[offset as usize..]);
        Chunk { padded, len, known, is_last, is_stream: mapping.is_none(), offset, copy }
    }
}

/// The part of an input that no chunk has taken yet.
pub(super) struct Source<'s, 'a> {
    name: &'s str,
    supply: Supply<'s, 'a>,
    offset: u64,
    /// Where a shard's records end.
    end: u64,
}

enum Supply<'s, 'a> {
    Mapped(&'s Mapping),
    Streamed(&'s mut Stream<'a>),
}

impl<'s, 'a> Source<'s, 'a> {
    pub(super) fn new(name: &'s str, opened: &'s mut Opened<'a>) -> Self {
        let supply = match opened {
            Opened::Mapped(mapping) => Supply::Mapped(mapping),
            Opened::Streamed(stream) => Supply::Streamed(stream),
        };
        Self { name, supply, offset: 0, end: u64::MAX }
    }

    pub(super) fn mapping(&self) -> Option<&'s Mapping> {
        if let Supply::Mapped(mapping) = self.supply { Some(mapping) } else { None }
    }

    /// What each of several threads should do after a chunk of some length, if the input is compressed.
    pub(super) fn decode_ahead(&self, threads: Option<NonZero<usize>>) -> Option<impl Fn(usize) + use<>> {
        let Supply::Streamed(stream) = &self.supply else { return None };
        let (decode, threads) = (stream.decode_ahead.clone()?, thread_count(threads));
        (threads > 1).then_some(move |len| decode(len, threads))
    }

    /// The bytes at hand, and whether the input ends with them.
    fn available(&self) -> (&[u8], bool) {
        match &self.supply {
            Supply::Mapped(mapping) => (&mapping.bytes()[self.offset as usize..], true),
            Supply::Streamed(stream) => (&stream.pending, stream.has_ended),
        }
    }

    /// Reads until `enough` bytes are at hand or the next read would wait. With `wait`, it reads at
    /// least once, and returns false if `wait` does before a read that may block.
    fn fill(&mut self, enough: usize, wait: Option<&dyn Fn() -> bool>) -> Result<bool> {
        let Supply::Streamed(stream) = &mut self.supply else { return Ok(true) };
        let failed = |error| Error::Read { file: self.name.into(), error };
        if let Some(wait) = wait {
            if !stream.is_ready() && !wait() {
                return Ok(false);
            }
            stream.read_more().map_err(failed)?;
        }
        while !stream.has_ended && stream.pending.len() < enough && stream.is_ready() {
            stream.read_more().map_err(failed)?;
        }
        Ok(true)
    }

    /// Recognises the input, reading no more of it than that takes.
    pub(super) fn detect(&mut self, patience: Patience) -> Result<Detected> {
        loop {
            let (bytes, is_last) = self.available();
            // Only its name can show that an empty file is a packed one cut down to nothing.
            if bytes.is_empty() && is_last && Format::from_path(self.name) == Some(Format::Packed) {
                return Err(self.damaged((0, Damage::Truncated)));
            }
            // Blank lines without end must not fill the memory.
            let is_enough = is_last || bytes.len() > 2 * MAX_RECORD;
            match detect(bytes, is_enough, patience) {
                Ok(Some(detected)) => return Ok(detected),
                Ok(None) => self.fill(2 * bytes.len().min(MAX_RECORD), Some(&|| true))?,
                Err(damage) => return Err(self.damaged((0, damage))),
            };
        }
    }

    /// Keeps to the records that start within `range`. Returns the whole input, and where the first is.
    pub(super) fn confine(&mut self, cutter: &mut Cutter, range: Range<u64>) -> Result<(&'s [u8], u64)> {
        let undivided = |reason| Error::Undivided { what: self.name.into(), reason };
        let bytes = match self.mapping() {
            Some(mapping) => mapping.bytes(),
            // An empty file cannot be mapped.
            None if self.available() == (&[], true) => return Ok((&[], 0)),
            None => return Err(undivided(Undivided::Stream)),
        };
        cutter.check_divisible().map_err(undivided)?;
        Range { start: self.offset, end: self.end } =
            cutter.confine(bytes, range).map_err(|fault| self.damaged(fault))?;
        Ok((bytes, self.offset))
    }

    /// Takes the next chunk. A stream's chunk moves into `buffer`. See
    /// [`Pipeline::next`](super::pipeline::Pipeline::next) for `wait`.
    pub(super) fn next(
        &mut self,
        cutter: &mut Cutter,
        buffer: &mut Buffer,
        wait: &dyn Fn() -> bool,
    ) -> Result<Option<Span>> {
        let left = usize::try_from(self.end.saturating_sub(self.offset)).unwrap_or(usize::MAX);
        if left == 0 {
            return Ok(None);
        }
        // A steady stream is cut where the same bytes would be in a mapped file.
        let is_steady = !matches!(&self.supply, Supply::Streamed(stream) if !stream.is_steady);
        self.fill(STREAM_CHUNK + if is_steady { MAPPED_CHUNK } else { 0 }, None)?;
        loop {
            let (bytes, is_last) = self.available();
            let known = bytes.len();
            // Any other takes all that is whole, so that little has to be copied to the next chunk.
            let target = if is_steady { MAPPED_CHUNK.min(left) } else { known.max(1) };
            let len = cutter.cut(bytes, target, is_last).map_err(|fault| self.damaged(fault))?.min(left);
            if len > 0 {
                let span = Span { offset: self.offset, len, stored: self.stored(len), known, is_last };
                self.take(len, buffer);
                return Ok(Some(span));
            }
            if is_last && known > 0 {
                // Some record always ends by the end of the input, unless the bytes are changing.
                return Err(Error::Changed { file: self.name.into() });
            }
            if is_last || !self.fill(known + STREAM_CHUNK, Some(wait))? {
                return Ok(None);
            }
        }
    }

    fn stored(&self, len: usize) -> u64 {
        let Supply::Streamed(stream) = &self.supply else { return len as u64 };
        stream.tally().map_or(len as u64, |tally| tally.take())
    }

    fn take(&mut self, len: usize, buffer: &mut Buffer) {
        self.offset += len as u64;
        if let Supply::Streamed(stream) = &mut self.supply {
            std::mem::swap(buffer, &mut stream.pending);
            stream.pending.clear();
            stream.pending.push(&buffer[len..]);
            buffer.push(&[b' '; 2 * Grid::SLACK]);
        }
    }

    fn damaged(&self, (offset, damage): (u64, Damage)) -> Error {
        let file = self.name.into();
        if self.mapping().is_none_or(Mapping::is_intact) {
            Error::Damaged { file, offset, damage }
        } else {
            Error::Changed { file }
        }
    }
}
