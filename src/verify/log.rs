//! Every mismatch, as JSON Lines.

use super::{Json, Mismatch};
use crate::batch::byte_writer::ByteWriter;
use crate::format::fields::Value;
use crate::{Input, Output, Result};

/// A [`Mismatch`] that borrows its id and its claim, as JSON, so that listing one allocates nothing.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) index: u64,
    pub(super) id: &'a [u8],
    pub(super) expected: u16,
    pub(super) claimed: &'a [u8],
    pub(super) line: Option<u64>,
    pub(super) offset: Option<u64>,
}

impl From<Entry<'_>> for Mismatch {
    fn from(Entry { index, id, expected, claimed, line, offset }: Entry<'_>) -> Self {
        Self { index, id: Json::new(id), expected, claimed: Json::new(claimed), line, offset }
    }
}

impl<'a> From<&'a Mismatch> for Entry<'a> {
    fn from(&Mismatch { index, ref id, expected, ref claimed, line, offset }: &'a Mismatch) -> Self {
        let [id, claimed] = [id, claimed].map(|json| json.as_ref().map_or("null", Json::as_str).as_bytes());
        Self { index, id, expected, claimed, line, offset }
    }
}

pub(super) struct Log<'a>(ByteWriter<'a>);

impl<'a> Log<'a> {
    pub(super) fn open(output: Output<'a>, inputs: &[&Input<'_>]) -> Result<Self> {
        ByteWriter::open(output, inputs).map(Self)
    }

    /// Adds the line that its [`Mismatch`] serialises as.
    pub(super) fn push(&mut self, Entry { index, id, expected, claimed, line, offset }: Entry<'_>) {
        let lines = &mut self.0.pending;
        for (key, value) in [
            (&b"{\"index\":"[..], Value::Integer(index)),
            (b",\"id\":", Value::Json(id)),
            (b",\"expected\":", Value::Integer(expected.into())),
            (b",\"claimed\":", Value::Json(claimed)),
            (b",\"line\":", line.map_or(Value::Absent, Value::Integer)),
        ] {
            lines.push(key);
            value.write_or_null(lines);
        }
        if let Some(offset) = offset {
            lines.push(b",\"offset\":");
            lines.push_decimal(offset);
        }
        lines.push(b"}\n");
    }

    /// Writes out what has been added, as far as that is worth doing yet.
    pub(super) fn write(&mut self) -> Result<()> {
        self.0.write_pieces()
    }

    pub(super) fn commit(self) -> Result<()> {
        self.0.commit()
    }
}
