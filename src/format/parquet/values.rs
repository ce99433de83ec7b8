//! The part of a column that depends on its type.

use std::ops::Range;

use parquet::column::page::PageReader;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::Result;
use parquet::schema::types::ColumnDescPtr;

use super::guard::damage;
use super::spell::{Decoded, Style};
use crate::Backend;
use crate::buffer::Buffer;
use crate::grid::Size;
use crate::simd::dispatch;

/// The library's decoder, and the values that it gave last.
pub(super) trait Values: Send {
    fn skip(&mut self, rows: usize) -> Result<usize>;

    /// Returns the rows, the values and the entries.
    fn decode(
        &mut self,
        rows: usize,
        definitions: &mut Vec<i16>,
        repetitions: &mut Vec<i16>,
    ) -> Result<(usize, usize, usize)>;

    fn write(&self, value: usize, out: &mut Buffer) -> Result<()>;

    fn integer(&self, value: usize) -> Option<u64>;

    /// Copies strings one after another, if they have the shape of a board.
    fn letter_rows(&self, values: Range<usize>, cells: &mut [u8]) -> Option<Size>;

    /// Copies integers as bytes, and returns whether they all fit.
    fn narrow(&self, values: Range<usize>, cells: &mut [u8]) -> bool;
}

pub(super) fn open(
    column: ColumnDescPtr,
    style: Style,
    pages: Box<dyn PageReader>,
    backend: Backend,
) -> Box<dyn Values> {
    macro_rules! typed {
        ($reader:expr) => {
            Box::new(Typed { reader: $reader, values: Vec::new(), column, style, backend })
        };
    }
    match get_column_reader(column.clone(), pages) {
        ColumnReader::BoolColumnReader(reader) => typed!(reader),
        ColumnReader::Int32ColumnReader(reader) => typed!(reader),
        ColumnReader::Int64ColumnReader(reader) => typed!(reader),
        ColumnReader::FloatColumnReader(reader) => typed!(reader),
        ColumnReader::DoubleColumnReader(reader) => typed!(reader),
        ColumnReader::ByteArrayColumnReader(reader) => typed!(reader),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => typed!(reader),
        ColumnReader::Int96ColumnReader(_) => unreachable!("that type has no style"),
    }
}

struct Typed<T: DataType> {
    reader: ColumnReaderImpl<T>,
    values: Vec<T::T>,
    column: ColumnDescPtr,
    style: Style,
    backend: Backend,
}

impl<T: DataType<T: Decoded>> Values for Typed<T> {
    fn skip(&mut self, rows: usize) -> Result<usize> {
        self.reader.skip_records(rows)
    }

    fn decode(
        &mut self,
        rows: usize,
        definitions: &mut Vec<i16>,
        repetitions: &mut Vec<i16>,
    ) -> Result<(usize, usize, usize)> {
        self.values.clear();
        self.reader.read_records(rows, Some(definitions), Some(repetitions), &mut self.values)
    }

    fn write(&self, value: usize, out: &mut Buffer) -> Result<()> {
        let value = self.values.get(value).ok_or_else(|| damage("a column has too few values"))?;
        value.spell(self.style, &self.column, out)
    }

    fn integer(&self, value: usize) -> Option<u64> {
        self.values.get(value).filter(|_| self.style.is_integer())?.integer()
    }

    fn letter_rows(&self, values: Range<usize>, cells: &mut [u8]) -> Option<Size> {
        let rows = self.values.get(values).filter(|_| self.style == Style::Plain)?;
        let size = Size::new(rows.len(), rows.first()?.text()?.len())?;
        for (row, cells) in rows.iter().zip(cells.chunks_mut(size.cols())) {
            cells.copy_from_slice(row.text().filter(|text| text.len() == size.cols())?);
        }
        Some(size)
    }

    fn narrow(&self, values: Range<usize>, cells: &mut [u8]) -> bool {
        let Some(values) = self.values.get(values).filter(|_| self.style.is_integer()) else { return false };
        dispatch!(self.backend, _simd => {
            let mut all_fit = true;
            for (cell, value) in cells.iter_mut().zip(values) {
                let (byte, fits) = value.narrow();
                (*cell, all_fit) = (byte, all_fit & fits);
            }
            all_fit
        })
    }
}
