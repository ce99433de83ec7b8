//! The `id`, `answer` and `rounds` of a block's boards, each in the shortest of four encodings.

use super::wire::{Wire, number, put_number};
use crate::buffer::Buffer;
use crate::format::fields::{Field, Fields, Value};

/// The most bytes of JSON in one value. It bounds the size of a block.
pub(crate) const LONGEST_FIELD: usize = 1024;

const ABSENT: u8 = 0;
const COUNTING: u8 = 1;
const INTEGERS: u8 = 2;
const JSON: u8 = 3;

/// One field of every board in a block.
#[derive(Clone, Copy, Debug)]
pub(super) enum Column<'a> {
    Absent,
    /// Each board has one more than the board before.
    Counting {
        first: u64,
    },
    Integers {
        width: usize,
        bytes: &'a [u8],
    },
    /// Each value as JSON after a two-byte length, which is zero where a board has none.
    Json(&'a [u8]),
}

impl<'a> Column<'a> {
    pub(super) fn read(wire: &mut Wire<'a>, boards: usize) -> Option<Self> {
        let (encoding, bytes) = (wire.number(1)? as u8, wire.part()?);
        let width = bytes.len().checked_div(boards)?;
        match encoding {
            ABSENT => Some(Self::Absent),
            COUNTING if bytes.len() == 8 => Some(Self::Counting { first: number(bytes) }),
            INTEGERS if (1..=8).contains(&width) => Some(Self::Integers { width, bytes }),
            JSON => Some(Self::Json(bytes)),
            _ => None,
        }
    }

    /// Makes it a field of all boards at once, if it holds integers. Returns whether it does.
    #[inline(always)]
    pub(super) fn copy_integers(self, boards: usize, field: Field, fields: &mut Fields) -> bool {
        match self {
            Self::Counting { first } if first.checked_add(boards as u64).is_some() => {
                fields.integers_mut(field, boards).iter_mut().zip(first..).for_each(|(to, from)| *to = from);
            }
            Self::Integers { width: 1, bytes } => {
                fields
                    .integers_mut(field, boards)
                    .iter_mut()
                    .zip(bytes)
                    .for_each(|(to, &from)| *to = from.into());
            }
            Self::Integers { width: 2, bytes } => {
                let pairs = fields.integers_mut(field, boards).iter_mut().zip(bytes.as_chunks().0);
                pairs.for_each(|(to, &from)| *to = u16::from_le_bytes(from).into());
            }
            Self::Integers { width, bytes } => {
                fields.set_integers(field, bytes.chunks_exact(width).take(boards).map(number));
            }
            _ => return false,
        }
        true
    }

    /// Each board's value in turn, without end.
    pub(super) fn values(self) -> impl Iterator<Item = Value<'a>> {
        let mut wire = match self {
            Self::Integers { bytes, .. } | Self::Json(bytes) => Wire::new(bytes, 0),
            Self::Absent | Self::Counting { .. } => Wire::new(&[], 0),
        };
        (0..).map(move |board| {
            let value = match self {
                Self::Absent => None,
                Self::Counting { first } => first.checked_add(board).map(Value::Integer),
                Self::Integers { width, .. } => wire.number(width).map(Value::Integer),
                Self::Json(_) => wire.count(2).and_then(|len| wire.bytes(len)).map(Value::from_json),
            };
            value.unwrap_or(Value::Absent)
        })
    }
}

pub(super) fn write_column(fields: &Fields, field: Field, boards: usize, out: &mut Buffer) {
    let values = (0..boards).map(|board| fields.get(board, field));
    let start = out.len();
    out.push(&[0; 5]);
    let encoding = if let Some(integers) = fields.integers(field, boards) {
        write_integers(integers, out)
    } else if values.clone().all(|value| value == Value::Absent) {
        ABSENT
    } else {
        for value in values {
            let len_at = out.len();
            out.push(&[0; 2]);
            value.write(out);
            let len = (out.len() - len_at - 2) as u16;
            out.window(len_at, 2).copy_from_slice(&len.to_le_bytes());
        }
        JSON
    };
    let len = (out.len() - start - 5) as u32;
    out.window(start, 1)[0] = encoding;
    out.window(start + 1, 4).copy_from_slice(&len.to_le_bytes());
}

/// Returns the encoding.
fn write_integers(integers: &[u64], out: &mut Buffer) -> u8 {
    if integers.array_windows().all(|&[this, next]| this.checked_add(1) == Some(next)) {
        put_number(integers[0], 8, out);
        return COUNTING;
    }
    let width = integers.iter().fold(1, |bits, integer| bits | integer).ilog2() as usize / 8 + 1;
    // Each store's surplus bytes are overwritten by the next.
    let room = out.room(width * integers.len() + 8);
    for (index, integer) in integers.iter().enumerate() {
        room[index * width..][..8].copy_from_slice(&integer.to_le_bytes());
    }
    out.advance(width * integers.len());
    INTEGERS
}
