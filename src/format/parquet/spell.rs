//! What Parquet's values stand for, and how they are spelled as JSON.

use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::data_type::{ByteArray, FixedLenByteArray};
use parquet::errors::Result;
use parquet::record::Field;
use parquet::schema::types::ColumnDescPtr;
use serde::de::IgnoredAny;

use super::guard::damage;
use crate::buffer::Buffer;

/// What a column's stored values stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Signed,
    Unsigned,
    /// Floats that stand for integers, as a data frame makes of a column with gaps.
    Whole,
    /// Booleans, strings and other floats.
    Plain,
    Json,
    Decimal,
    /// Dates and times.
    Moment,
}

impl Style {
    /// The style of a column, unless JSON has nothing for it. `is_known` tells of bitfall's own fields.
    pub(super) fn of(column: &ColumnDescPtr, is_known: bool) -> Option<Self> {
        use ConvertedType as As;
        Some(match (column.physical_type(), column.converted_type()) {
            (_, As::DECIMAL) => Self::Decimal,
            (_, As::UINT_8 | As::UINT_16 | As::UINT_32 | As::UINT_64) => Self::Unsigned,
            (
                _,
                As::DATE | As::TIME_MILLIS | As::TIME_MICROS | As::TIMESTAMP_MILLIS | As::TIMESTAMP_MICROS,
            ) => Self::Moment,
            (Physical::INT32 | Physical::INT64, _) => Self::Signed,
            (Physical::FLOAT | Physical::DOUBLE, _) if is_known => Self::Whole,
            (Physical::BYTE_ARRAY, As::NONE) if is_known => Self::Plain,
            (Physical::BYTE_ARRAY, As::JSON) => Self::Json,
            (Physical::BOOLEAN | Physical::FLOAT | Physical::DOUBLE, _) | (_, As::UTF8 | As::ENUM) => {
                Self::Plain
            }
            _ => return None,
        })
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self, Self::Signed | Self::Unsigned | Self::Whole)
    }
}

/// A value as the library decodes it.
pub(super) trait Decoded {
    fn spell(&self, style: Style, column: &ColumnDescPtr, out: &mut Buffer) -> Result<()>;

    /// The value, if it is a whole number and not negative.
    fn integer(&self) -> Option<u64> {
        None
    }

    /// The bytes of a string.
    fn text(&self) -> Option<&[u8]> {
        None
    }

    /// The value cut down to a byte, and whether that is all of it.
    fn narrow(&self) -> (u8, bool) {
        (0, false)
    }
}

macro_rules! spell_integer {
    ($type:ty, $convert:path) => {
        impl Decoded for $type {
            #[inline]
            fn spell(&self, style: Style, column: &ColumnDescPtr, out: &mut Buffer) -> Result<()> {
                match style {
                    Style::Signed => out.push(itoa::Buffer::new().format(*self).as_bytes()),
                    Style::Unsigned => out.push_decimal(self.cast_unsigned().into()),
                    _ => push_described(&$convert(column, *self), column, out),
                }
                Ok(())
            }

            fn integer(&self) -> Option<u64> {
                (*self).try_into().ok()
            }

            #[inline(always)]
            fn narrow(&self) -> (u8, bool) {
                (self.cast_unsigned() as u8, self >> 8 == 0)
            }
        }
    };
}
spell_integer!(i32, Field::convert_int32);
spell_integer!(i64, Field::convert_int64);

macro_rules! spell_float {
    ($type:ty) => {
        impl Decoded for $type {
            fn spell(&self, style: Style, _: &ColumnDescPtr, out: &mut Buffer) -> Result<()> {
                if style == Style::Whole && is_whole(f64::from(*self)) {
                    out.push(itoa::Buffer::new().format(*self as i64).as_bytes());
                } else if self.is_infinite() {
                    // JSON has no infinity, but parsers round these to it.
                    out.push(if *self < 0.0 { b"-1e999" } else { b"1e999" });
                } else {
                    push_serialized(self, out);
                }
                Ok(())
            }

            fn integer(&self) -> Option<u64> {
                is_whole(f64::from(*self)).then(|| (*self as i64).integer())?
            }

            #[inline(always)]
            #[expect(clippy::cast_sign_loss, clippy::float_cmp, reason = "casting back checks the cast")]
            fn narrow(&self) -> (u8, bool) {
                (*self as u8, Self::from(*self as u8) == *self)
            }
        }
    };
}
spell_float!(f32);
spell_float!(f64);

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e18
}

impl Decoded for bool {
    fn spell(&self, _: Style, _: &ColumnDescPtr, out: &mut Buffer) -> Result<()> {
        push_serialized(self, out);
        Ok(())
    }
}

impl Decoded for ByteArray {
    #[inline]
    fn text(&self) -> Option<&[u8]> {
        Some(self.data())
    }

    #[expect(clippy::needless_bitwise_bool, reason = "without branches, the loop runs on vectors")]
    fn spell(&self, style: Style, column: &ColumnDescPtr, out: &mut Buffer) -> Result<()> {
        let bytes = self.data();
        let is_bare = |byte: u8| (b' '..0x80).contains(&byte) & (byte != b'"') & (byte != b'\\');
        if style == Style::Plain && bytes.iter().fold(true, |all, &byte| all & is_bare(byte)) {
            let room = out.room(bytes.len() + 2);
            (room[0], room[bytes.len() + 1]) = (b'"', b'"');
            room[1..=bytes.len()].copy_from_slice(bytes);
            out.advance(bytes.len() + 2);
        } else if style == Style::Decimal {
            push_described(&Field::convert_byte_array(column, self.clone())?, column, out);
        } else {
            let text = str::from_utf8(bytes).map_err(|_| damage("a string is not UTF-8"))?;
            if style == Style::Json { push_json(text, out) } else { push_serialized(text, out) }
        }
        Ok(())
    }
}

impl Decoded for FixedLenByteArray {
    fn spell(&self, style: Style, column: &ColumnDescPtr, out: &mut Buffer) -> Result<()> {
        ByteArray::spell(self, style, column, out)
    }
}

/// Appends a decimal as a number, and a date or a time as a string.
#[cold]
fn push_described(value: &Field, column: &ColumnDescPtr, out: &mut Buffer) {
    let text = value.to_string();
    match (value, column.logical_type_ref()) {
        (Field::Decimal(_), _) => push_json(text.trim_end_matches('.'), out),
        (_, Some(LogicalType::Timestamp(stamp))) if !stamp.is_adjusted_to_u_t_c => {
            push_serialized(text.trim_end_matches(" +00:00"), out);
        }
        _ => push_serialized(&text, out),
    }
}

/// Appends JSON on one line. Text that only claims to be JSON becomes a string.
fn push_json(json: &str, out: &mut Buffer) {
    match serde_json::from_str::<IgnoredAny>(json) {
        Ok(_) => json.lines().for_each(|line| out.push(line.as_bytes())),
        Err(_) => push_serialized(json, out),
    }
}

pub(super) fn push_serialized(value: &(impl serde::Serialize + ?Sized), out: &mut Buffer) {
    serde_json::to_writer(out, value).expect("a buffer takes any string, boolean or number");
}
