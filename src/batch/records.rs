//! An input of claims, which is read on demand by one thread at a time.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::container::{Contents, unwrap};
use super::parts::JobFolder;
use super::source::Opened;
use super::stream::AnyReader;
use crate::buffer::Buffer;
use crate::format::fields::{Field, Fields, Selection};
use crate::format::records::{Pause, Records};
use crate::format::{Chunk, Cutter, Detected, Dialect, Event, Fault, Patience, Reader, detect, packed};
use crate::puzzle::with_puzzle;
use crate::{Backend, Cause, Error, Input, PuzzleKind, Result};

/// The bytes read at a time.
const PIECE: usize = 256 << 10;

/// Appends more text, and returns whether there was any. The binary formats give JSON Lines.
pub(super) type Supply<'a> = Box<dyn FnMut(&mut Buffer) -> Result<bool> + Send + 'a>;

/// Why claims cannot be read.
#[derive(Debug)]
pub(crate) enum Unread {
    Input(Error),
    /// Lines count from 1.
    Record {
        line: u64,
        cause: Cause,
        row: String,
    },
}

/// An open input of claims.
pub(crate) struct RecordFile<'a> {
    name: &'a str,
    supply: Supply<'a>,
    text: Buffer,
    is_last: bool,
    pub(crate) records: Records<'a>,
}

impl<'a> RecordFile<'a> {
    pub(crate) fn open(
        name: &'a str,
        input: Input<'a>,
        selection: &'a Selection,
        backend: Backend,
    ) -> Result<Self> {
        let mut parts = match input.file().filter(|path| path.is_dir()) {
            Some(folder) => JobFolder::list(folder)?.claims()?,
            None => vec![input],
        }
        .into_iter();
        let open = move |input: Input<'a>| match unwrap(name, input.open()?.1)? {
            Contents::Bytes(opened) => as_lines(name, opened, selection, backend),
            #[cfg(feature = "parquet")]
            Contents::Parquet(opened) => super::parquet::as_lines(name, opened, selection, backend),
        };
        let mut present = parts.next().map(open).transpose()?;
        let mut supply: Supply<'a> = Box::new(move |text| {
            while let Some(supply) = &mut present {
                if supply(text)? {
                    return Ok(true);
                }
                present = parts.next().map(open).transpose()?;
            }
            Ok(false)
        });
        let mut text = Buffer::default();
        loop {
            let is_last = !supply(&mut text)?;
            if let Some(records) = Records::detect(&text, is_last, selection) {
                return Ok(Self { name, supply, text, is_last, records });
            }
        }
    }

    /// Replaces `fields` by those of the next records, and returns their number: `most`, unless the
    /// input ends.
    pub(crate) fn read(&mut self, fields: &mut Fields, most: usize) -> Result<usize, Unread> {
        let mut len = 0;
        fields.clear();
        loop {
            match self.records.read(&self.text, self.is_last, fields, &mut len, most) {
                Ok(Pause::Full | Pause::Ended) => return Ok(len),
                Ok(Pause::NeedsBytes) => {
                    self.text.remove_first(std::mem::take(&mut self.records.at));
                    self.is_last = !(self.supply)(&mut self.text).map_err(Unread::Input)?;
                }
                Err(Fault::Board { line, cause, row, .. }) => {
                    return Err(Unread::Record { line: line + 1, cause, row });
                }
                Err(Fault::Field { line, unheld }) => {
                    let (file, line) = (self.name.into(), line.map(|line| line + 1));
                    return Err(Unread::Input(Error::Unheld { file, line, unheld }));
                }
                Err(fault) => unreachable!("only the readers of boards find {fault:?}"),
            }
        }
    }
}

fn failed(name: &str, error: io::Error) -> Error {
    Error::Read { file: name.into(), error }
}

fn read_piece(name: &str, reader: &mut AnyReader<'_>, into: &mut Buffer) -> Result<bool> {
    let len = io::copy(&mut reader.take(PIECE as u64), into).map_err(|error| failed(name, error))?;
    Ok(len > 0)
}

fn as_lines<'a>(
    name: &'a str,
    mut opened: Opened<'a>,
    selection: &'a Selection,
    backend: Backend,
) -> Result<Supply<'a>> {
    let start =
        opened.start(|start| start.len() < packed::HEADER_LEN).map_err(|error| failed(name, error))?;
    let detected = detect(&start[..start.len().min(packed::HEADER_LEN)], true, Patience::None)
        .map_err(|damage| Error::Damaged { file: name.into(), offset: 0, damage })?;
    let mut file = opened.into_reader();
    Ok(if let Some(Detected { dialect: Dialect::Packed, puzzle }) = detected {
        packed_as_lines(name, file, puzzle.unwrap_or(PuzzleKind::Friends), selection, backend)
    } else {
        Box::new(move |text| read_piece(name, &mut file, text))
    })
}

fn packed_as_lines<'a>(
    name: &'a str,
    mut file: AnyReader<'a>,
    puzzle: PuzzleKind,
    selection: &'a Selection,
    backend: Backend,
) -> Supply<'a> {
    let damaged = move |(offset, damage)| Error::Damaged { file: name.into(), offset, damage };
    let (mut cutter, mut reader) =
        (Cutter::new(&Dialect::Packed, puzzle), Reader::new(backend, selection, false));
    let (mut bytes, mut offset) = (Buffer::default(), 0);
    Box::new(move |text| {
        let is_last = !read_piece(name, &mut file, &mut bytes)?;
        let len = cutter.cut(&bytes, usize::MAX, is_last).map_err(damaged)?;
        let chunk = Chunk { padded: &bytes, len, known: len, is_last, is_stream: true, offset, copy: None };
        let mut damage = None;
        let _ = with_puzzle!(puzzle, P => reader.read::<P>(&Dialect::Packed, &chunk, &mut |event| {
            match event {
                Event::Boards(boards, fields) => (0..boards.len).for_each(|board| write_record(fields, board, text)),
                Event::Fault(Fault::Damage { offset, damage: found }) => _ = damage.get_or_insert((offset, found)),
                Event::Fault(fault) => unreachable!("no field of a packed file is refused, yet there is {fault:?}"),
            }
            ControlFlow::Continue(())
        }));
        bytes.remove_first(len);
        offset += len as u64;
        damage.map_or(Ok(!is_last || len > 0), |damage| Err(damaged(damage)))
    })
}

fn write_record(fields: &Fields, board: usize, text: &mut Buffer) {
    for (key, field) in [(&b"{\"id\":"[..], Field::Id), (b",\"answer\":", Field::Answer)] {
        text.push(key);
        fields.get(board, field).write_or_null(text);
    }
    text.push(b"}\n");
}
