//! One stored column, decoded some rows at a time.

use std::ops::Range;

use parquet::column::page::PageReader;
use parquet::errors::Result;
use parquet::schema::types::ColumnDescPtr;

use super::spell::Style;
use super::values::{self, Values};
use crate::buffer::Buffer;
use crate::grid::Size;
use crate::{Backend, MAX_SIDE};

/// A column's decoded rows, and a position in them. An *entry* is a value, a null or an empty list.
pub(super) struct Column {
    values: Box<dyn Values>,
    /// For each entry, how many of the lists and optional fields around it are there. Empty if there
    /// are none.
    definitions: Vec<i16>,
    /// For each entry, the list that it continues, or 0 at the start of a row. Empty outside lists.
    repetitions: Vec<i16>,
    /// The definition level of a value.
    defined: i16,
    entries: usize,
    /// Whether every entry is a value.
    is_full: bool,
    at: Position,
    marked: Position,
}

#[derive(Clone, Copy, Default)]
struct Position {
    entry: usize,
    value: usize,
}

impl Column {
    pub(super) fn new(
        column: ColumnDescPtr,
        style: Style,
        pages: Box<dyn PageReader>,
        backend: Backend,
    ) -> Self {
        Self {
            defined: column.max_def_level(),
            values: values::open(column, style, pages, backend),
            definitions: Vec::new(),
            repetitions: Vec::new(),
            entries: 0,
            is_full: true,
            at: Position::default(),
            marked: Position::default(),
        }
    }

    /// Passes over up to `rows` rows, and returns how many there were.
    pub(super) fn skip(&mut self, rows: usize) -> Result<usize> {
        self.values.skip(rows)
    }

    /// Decodes up to `rows` rows in place of the last ones, and returns how many there were.
    pub(super) fn decode(&mut self, rows: usize) -> Result<usize> {
        self.definitions.clear();
        self.repetitions.clear();
        let (rows, values, entries) =
            self.values.decode(rows, &mut self.definitions, &mut self.repetitions)?;
        (self.entries, self.is_full, self.at) = (entries, values == entries, Position::default());
        Ok(rows)
    }

    pub(super) fn is_used_up(&self) -> bool {
        self.at.entry == self.entries
    }

    /// Remembers the position for [`Column::rewind`].
    pub(super) fn mark(&mut self) {
        self.marked = self.at;
    }

    pub(super) fn rewind(&mut self) {
        self.at = self.marked;
    }

    #[inline]
    pub(super) fn definition(&self) -> i16 {
        self.definitions.get(self.at.entry).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn repetition(&self) -> i16 {
        self.repetitions.get(self.at.entry).copied().unwrap_or(0)
    }

    /// Steps over an entry that is no value.
    pub(super) fn pass(&mut self) {
        self.at.entry += 1;
    }

    /// Takes a value, and writes it as JSON.
    #[inline]
    pub(super) fn write(&mut self, out: &mut Buffer) -> Result<()> {
        let value = self.take(1).start;
        self.values.write(value, out)
    }

    /// Takes a value if it is an integer that is not negative.
    #[inline]
    pub(super) fn integer(&mut self) -> Option<u64> {
        self.values.integer(self.at.value).inspect(|_| _ = self.take(1))
    }

    /// Takes a list of equally long strings into `cells`. They are not checked.
    pub(super) fn letter_rows(&mut self, cells: &mut [u8]) -> Option<Size> {
        let rows = 1 + run(self.repetitions.get(self.at.entry + 1..)?.iter(), 1);
        let values = self.take_if_values(rows)?;
        self.values.letter_rows(values, cells)
    }

    /// Takes a list of equally long lists of bytes into `cells`.
    ///
    /// ```text
    /// levels   0 2 2 2  1 2 2 2  1 2 2 2  0 ...      3 rows of 4
    /// ```
    pub(super) fn number_rows(&mut self, cells: &mut [u8]) -> Option<Size> {
        let levels = self.repetitions.get(self.at.entry + 1..)?;
        let cols = 1 + run(levels.iter(), 2);
        let size = Size::new(1 + run(levels[cols - 1..].iter().step_by(cols), 1), cols)?;
        let (levels, after) = levels.split_at_checked(size.cells() - 1)?;
        let is_regular = levels.get(cols..).is_none_or(|later| levels.starts_with(later));
        (is_regular && after.first().is_none_or(|&level| level == 0)).then_some(())?;
        let values = self.take_if_values(size.cells())?;
        self.values.narrow(values, cells).then_some(size)
    }

    fn take_if_values(&mut self, count: usize) -> Option<Range<usize>> {
        let definitions = self.definitions.get(self.at.entry..self.at.entry + count)?;
        (self.is_full || definitions.iter().all(|&level| level == self.defined)).then(|| self.take(count))
    }

    /// Steps over entries that are values, and returns their places.
    #[inline]
    fn take(&mut self, count: usize) -> Range<usize> {
        self.at = Position { entry: self.at.entry + count, value: self.at.value + count };
        self.at.value - count..self.at.value
    }
}

/// How many of the first levels are `level`, or enough to be too many for a board.
fn run<'a>(levels: impl Iterator<Item = &'a i16>, level: i16) -> usize {
    levels.take(MAX_SIDE).take_while(|&&found| found == level).count()
}
