//! A Parquet input, which is read from its end and then in any order.

use std::io::{self, BufReader, Read, Seek};
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use parquet::file::reader::{ChunkReader, Length};

use super::feed::Halt;
use super::ledger::Ledger;
use super::mapping::{Copier, Mapping};
use super::records::Supply;
use super::scan::Pass;
use super::source::Opened;
use crate::format::fields::{Claims, Selection};
use crate::format::parquet::{Cursor, RowFile};
use crate::puzzle::with_puzzle;
use crate::{Backend, Error, Result, Undivided};

impl Pass<'_> {
    pub(super) fn read_parquet(
        &mut self,
        name: &str,
        opened: Opened<'_>,
        range: Option<&Range<u64>>,
    ) -> Result<(), Halt> {
        if range.is_some() && matches!(opened, Opened::Streamed(_)) {
            return Err(Error::Undivided { what: name.into(), reason: Undivided::Stream }.into());
        }
        let (storage, stored) =
            Storage::new(opened).map_err(|error| Error::Read { file: name.into(), error })?;
        let mapping = Arc::clone(&storage.0);
        let file = RowFile::open(name, storage, "board", self.task.selection(), self.job.backend)?;
        let mut chunks = file
            .chunks(stored)
            .filter(|rows| range.is_none_or(|range| range.contains(&rows.offset)))
            .peekable();
        let mut ledger = Ledger::new(name);
        ledger.start_at_row(chunks.peek().map_or(0, |rows| rows.before));
        let puzzle = self.job.puzzle.unwrap_or(file.puzzle());
        self.read_chunks(
            puzzle,
            ledger,
            Some(&mapping),
            |_: &mut Cursor, _| Ok(chunks.next()),
            |cursor, rows, reader, on| {
                Ok((rows.bytes, with_puzzle!(puzzle, P => file.read_boards::<P>(cursor, &rows, reader, on))?))
            },
        )
    }
}

/// The rows of a file without their boards, as JSON Lines. It must have the column of the claims.
pub(super) fn as_lines<'a>(
    name: &'a str,
    opened: Opened<'_>,
    selection: &Selection,
    backend: Backend,
) -> Result<Supply<'a>> {
    let failed = move |error| Error::Read { file: name.into(), error };
    let (storage, stored) = Storage::new(opened).map_err(failed)?;
    let main = if let Some(Claims::Named(named)) = &selection.claims { named } else { "answer" };
    let file = RowFile::open(name, storage, main, selection, backend)?;
    let (mut chunks, mut cursor) = (file.chunks(stored).collect::<Vec<_>>().into_iter(), Cursor::default());
    Ok(Box::new(move |text| {
        let Some(rows) = chunks.next() else { return Ok(false) };
        file.read_lines(&mut cursor, &rows, text).map(|()| true).map_err(failed)
    }))
}

/// The bytes of a file, for any thread.
struct Storage(Arc<Mapping>);

impl Storage {
    /// A stream goes to a temporary file first. Also returns the bytes that the input took as it came.
    fn new(opened: Opened<'_>) -> io::Result<(Self, u64)> {
        let (mapping, stored) = match opened {
            Opened::Mapped(mapping) => (mapping, None),
            Opened::Streamed(stream) => {
                let spool = |error: io::Error| {
                    io::Error::new(error.kind(), format!("while copying it to a temporary file: {error}"))
                };
                let (mut file, tally) = (tempfile::tempfile().map_err(spool)?, stream.tally());
                io::copy(&mut BufReader::with_capacity(1 << 20, stream.into_reader()), &mut file).map_err(
                    |error| if error.kind() == io::ErrorKind::InvalidData { error } else { spool(error) },
                )?;
                file.rewind()?;
                let mapping =
                    Mapping::new(file).map_err(|_| spool(io::Error::other("it cannot be mapped")))?;
                (mapping, tally.map(|tally| tally.take()))
            }
        };
        let stored = stored.unwrap_or(mapping.bytes().len() as u64);
        Ok((Self(mapping.into()), stored))
    }
}

impl Length for Storage {
    fn len(&self) -> u64 {
        self.0.bytes().len() as u64
    }
}

impl ChunkReader for Storage {
    type T = BufReader<Copier>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::new(Copier::new(self.0.clone(), start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<Bytes> {
        if length as u64 > self.len().saturating_sub(start) {
            return Err(io::Error::other("a part lies beyond its end").into());
        }
        let mut bytes = vec![0; length];
        Copier::new(self.0.clone(), start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
