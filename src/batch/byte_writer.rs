//! An output for bytes that are no records of boards, such as a report or a picture.

use std::io::Write;
use std::ops::Range;

use super::sink::Sink;
use crate::buffer::Buffer;
use crate::format::compression::Compression;
use crate::{Input, Output, Result};

/// Bytes are written in pieces of one size, so that compressed ones do not depend on how they arrive.
const PIECE: usize = 1 << 20;

/// It compresses if the output's name says so. Dropping it without a commit leaves a file as it was.
pub(crate) struct ByteWriter<'a> {
    pub(crate) sink: Sink<'a>,
    compression: Option<Compression>,
    /// What is yet to be written.
    pub(crate) pending: Buffer,
}

impl<'a> ByteWriter<'a> {
    /// The output may be none of `inputs`.
    pub(crate) fn open(output: Output<'a>, inputs: &[&Input<'_>]) -> Result<Self> {
        output.check_can_take(None)?;
        let compression = output.compression();
        Ok(Self { sink: Sink::open(output, inputs)?, compression, pending: Buffer::default() })
    }

    /// Writes as much of what is pending as makes whole pieces.
    pub(crate) fn write_pieces(&mut self) -> Result<()> {
        let whole = self.pending.len() / PIECE * PIECE;
        (0..whole).step_by(PIECE).try_for_each(|start| self.write(start..start + PIECE))?;
        self.pending.remove_first(whole);
        Ok(())
    }

    /// Writes the rest, and puts a file in its place.
    pub(crate) fn commit(mut self) -> Result<()> {
        self.write(0..self.pending.len())?;
        self.sink.commit()
    }

    fn write(&mut self, piece: Range<usize>) -> Result<()> {
        self.sink.attempt(|sink| write_piece(self.compression, &self.pending[piece], sink))
    }
}

/// Writes bytes as they are, or as an archive of their own.
pub(super) fn write_piece(
    compression: Option<Compression>,
    plain: &[u8],
    out: &mut impl Write,
) -> std::io::Result<()> {
    let Some(compression) = compression else { return out.write_all(plain) };
    let mut archive = Vec::new();
    compression.compress(plain, &mut archive);
    out.write_all(&archive)
}
