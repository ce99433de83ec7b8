//! One stored column, decoded some rows at a time.

use std::ops::Range;

use parquet::column::page::PageReader;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::Result;
use parquet::schema::types::ColumnDescPtr;

use super::guard::damage;
use super::spell::{Spell, Style};
use crate::buffer::Buffer;
use crate::format::decimal::push_ids;
use crate::simd::dispatch;
use crate::{Backend, MAX_SIDE};

/// A column's decoded rows, and a position in them. An *entry* is a value, a null or an empty list.
pub(super) struct Column {
    values: Box<dyn Values>,
    /// For each entry, how many of the lists and optional fields around it are there. Empty if there are none.
    definitions: Vec<i16>,
    /// For each entry, the list that it continues, or 0 at the start of a row. Empty outside lists.
    repetitions: Vec<i16>,
    entries: Range<usize>,
    next_value: usize,
}

impl Column {
    pub(super) fn new(
        column: ColumnDescPtr,
        style: Style,
        pages: Box<dyn PageReader>,
        backend: Backend,
    ) -> Self {
        fn typed<T: DataType<T: Spell>>(reader: ColumnReaderImpl<T>, how: How) -> Box<dyn Values> {
            Box::new(Typed { reader, values: Vec::new(), how })
        }
        let how = How { column: column.clone(), style, backend };
        let values = match get_column_reader(column, pages) {
            ColumnReader::BoolColumnReader(reader) => typed(reader, how),
            ColumnReader::Int32ColumnReader(reader) => typed(reader, how),
            ColumnReader::Int64ColumnReader(reader) => typed(reader, how),
            ColumnReader::FloatColumnReader(reader) => typed(reader, how),
            ColumnReader::DoubleColumnReader(reader) => typed(reader, how),
            ColumnReader::ByteArrayColumnReader(reader) => typed(reader, how),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => typed(reader, how),
            ColumnReader::Int96ColumnReader(_) => unreachable!("that type has no style"),
        };
        Self { values, definitions: Vec::new(), repetitions: Vec::new(), entries: 0..0, next_value: 0 }
    }

    /// Passes over up to `rows` rows, and returns how many there were.
    pub(super) fn skip(&mut self, rows: usize) -> Result<usize> {
        self.values.skip(rows)
    }

    /// Decodes up to `rows` rows in place of the last ones, and returns how many there were.
    pub(super) fn decode(&mut self, rows: usize) -> Result<usize> {
        self.definitions.clear();
        self.repetitions.clear();
        let (rows, entries) = self.values.decode(rows, &mut self.definitions, &mut self.repetitions)?;
        (self.entries, self.next_value) = (0..entries, 0);
        Ok(rows)
    }

    pub(super) fn is_used_up(&self) -> bool {
        self.entries.start == self.entries.end
    }

    #[inline]
    pub(super) fn definition(&self) -> i16 {
        self.definitions.get(self.entries.start).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn repetition(&self) -> i16 {
        self.repetitions.get(self.entries.start).copied().unwrap_or(0)
    }

    /// Steps over an entry that is no value.
    pub(super) fn pass(&mut self) {
        self.entries.start += 1;
    }

    /// The length of the list that starts here, if all its entries are values.
    #[inline]
    pub(super) fn full_list(&self, repetition: i16, definition: i16) -> Option<usize> {
        let start = self.entries.start;
        let len =
            1 + self.repetitions.get(start + 1..)?.iter().take_while(|&&level| level == repetition).count();
        let definitions = self.definitions.get(start..start + len)?;
        definitions.iter().fold(true, |all, &level| all & (level == definition)).then_some(len)
    }

    /// Writes the next `count` entries, which are values, with commas between them.
    #[inline]
    pub(super) fn write(&mut self, count: usize, out: &mut Buffer) -> Result<()> {
        self.entries.start += count;
        self.next_value += count;
        self.values.write(self.next_value - count..self.next_value, out)
    }
}

/// The part of a column that depends on its type.
trait Values: Send {
    fn skip(&mut self, rows: usize) -> Result<usize>;

    /// Returns the rows and the entries.
    fn decode(
        &mut self,
        rows: usize,
        definitions: &mut Vec<i16>,
        repetitions: &mut Vec<i16>,
    ) -> Result<(usize, usize)>;

    fn write(&self, values: Range<usize>, out: &mut Buffer) -> Result<()>;
}

struct Typed<T: DataType> {
    reader: ColumnReaderImpl<T>,
    values: Vec<T::T>,
    how: How,
}

/// How values are spelled.
struct How {
    column: ColumnDescPtr,
    style: Style,
    backend: Backend,
}

impl<T: DataType<T: Spell>> Values for Typed<T> {
    fn skip(&mut self, rows: usize) -> Result<usize> {
        self.reader.skip_records(rows)
    }

    fn decode(
        &mut self,
        rows: usize,
        definitions: &mut Vec<i16>,
        repetitions: &mut Vec<i16>,
    ) -> Result<(usize, usize)> {
        self.values.clear();
        let (rows, _, entries) =
            self.reader.read_records(rows, Some(definitions), Some(repetitions), &mut self.values)?;
        Ok((rows, entries))
    }

    fn write(&self, values: Range<usize>, out: &mut Buffer) -> Result<()> {
        let How { column, style, backend } = &self.how;
        let values = self.values.get(values).ok_or_else(|| damage("a column has too few values"))?;
        if style.is_integer() && (2..=MAX_SIDE).contains(&values.len()) && write_ids(*backend, values, out) {
            return Ok(());
        }
        for value in values {
            value.spell(*style, column, out)?;
            out.push(b",");
        }
        out.set_len(out.len() - 1);
        Ok(())
    }
}

/// Writes a row of a Block Game board with vectors, unless the numbers cannot be one.
fn write_ids(backend: Backend, values: &[impl Spell], out: &mut Buffer) -> bool {
    dispatch!(backend, simd => {
        let (mut ids, mut all_fit) = ([0; MAX_SIDE], true);
        for (id, value) in ids.iter_mut().zip(values) {
            let (byte, fits) = value.narrow();
            (*id, all_fit) = (byte, all_fit & fits);
        }
        if all_fit {
            push_ids(simd, &ids, values.len(), b',', out);
        }
        all_fit
    })
}
