//! Records collected by column, on their way to CSV or Parquet.

mod schema;

use std::ops::Range;

pub(crate) use schema::Schema;
pub(super) use schema::{Heading, Kind, Scalar};

use super::fields::{Field, Fields, Value};
use super::jsonl::unquote;
use crate::buffer::Buffer;
use crate::grid::{Canvas, Grid, Size};
use crate::simd::dispatch;
use crate::strip::Boards;
use crate::{Backend, Puzzle, Unheld};

/// The most columns of fields. Every row pays for each, so records whose keys never repeat must be stopped.
const MAX_COLUMNS: usize = 1000;

/// A run of records. It keeps most of its memory when cleared.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub(super) backend: Backend,
    /// Each row's board, unless it is invalid.
    sizes: Vec<Option<Size>>,
    /// The cells of all boards in reading order.
    cells: Buffer,
    /// The fields, in the order in which they first appear.
    columns: Vec<Column>,
    /// The values that are no plain integers.
    json: Vec<u8>,
    /// The first field that no table could hold.
    refusal: Option<Unheld>,
}

#[derive(Debug)]
struct Column {
    name: String,
    /// The rows that have the field, ascending, with their values.
    entries: Vec<(u32, Stored)>,
}

#[derive(Debug)]
enum Stored {
    Integer(u64),
    /// A part of [`Table::json`].
    Json(Range<u32>),
}

impl Table {
    pub(crate) fn len(&self) -> usize {
        self.sizes.len()
    }

    /// About how many bytes the records take, here and written out.
    pub(crate) fn weight(&self) -> usize {
        2 * self.cells.len() + self.json.len() + self.len() * (1 + self.columns.len()) * size_of::<Stored>()
    }

    pub(crate) fn clear(&mut self) {
        self.sizes.clear();
        self.cells.clear();
        self.columns.clear();
        self.json.clear();
        self.refusal = None;
    }

    pub(crate) fn push<P: Puzzle>(&mut self, backend: Backend, boards: &Boards<'_>, fields: &Fields) {
        let first = self.len();
        self.push_boards::<P>(backend, boards);
        for field in Field::ALL {
            let values = (0..boards.len).map(|board| (first + board, fields.get(board, field)));
            let mut values = values.filter(|(_, value)| *value != Value::Absent).peekable();
            if let Some(column) = values.peek().and_then(|_| self.column(field.name(), 0)) {
                values.for_each(|(row, value)| self.set(row, column, value));
            }
        }
        let mut likely = 0;
        for board in 0..boards.len {
            for (key, value) in fields.each_other(board) {
                let name = unquote(key).unwrap_or_else(|| String::from_utf8_lossy(key));
                let Some(column) = self.column(&name, likely) else { return };
                self.set(first + board, column, Value::from_json(value));
                likely = column + 1;
            }
        }
    }

    /// Adds the row of an invalid board. `id` is JSON, or empty, and `outcomes` are the solved fields in use.
    pub(crate) fn push_invalid(&mut self, id: &[u8], outcomes: impl Iterator<Item = Field>) {
        let row = self.len();
        self.sizes.push(None);
        for field in (!id.is_empty()).then_some(Field::Id).into_iter().chain(outcomes) {
            let Some(column) = self.column(field.name(), 0) else { return };
            match field {
                Field::Id => self.set(row, column, Value::from_json(id)),
                Field::Answer => self.set(row, column, Value::Json(b"\"invalid\"")),
                Field::Rounds => {}
            }
        }
    }

    fn push_boards<P: Puzzle>(&mut self, backend: Backend, boards: &Boards<'_>) {
        let (mut canvas, mut walk) = (Canvas::new(), boards.walk());
        dispatch!(backend, simd => {
            while let Some((_, strip, cursor)) = walk.next() {
                let size = P::decode(simd, strip, cursor, &mut canvas);
                let grid = canvas.grid(size);
                for row in 0..size.rows() {
                    self.cells.push_first(grid.padded_row(row), size.cols());
                }
                self.sizes.push(Some(size));
            }
        });
        self.cells.room(Grid::SLACK);
        self.backend = backend;
    }

    /// Finds or adds a column, looking from `likely` on: records mostly keep their fields in one order.
    fn column(&mut self, name: &str, likely: usize) -> Option<usize> {
        let count = self.columns.len();
        if let Some(found) = (likely..count).chain(0..likely).find(|&at| self.columns[at].name == name) {
            return Some(found);
        }
        if count == MAX_COLUMNS {
            self.refusal.get_or_insert_with(|| Unheld::TooMany { field: name.into(), limit: MAX_COLUMNS });
            return None;
        }
        self.columns.push(Column { name: name.into(), entries: Vec::new() });
        Some(count)
    }

    #[inline]
    fn set(&mut self, row: usize, column: usize, value: Value<'_>) {
        let stored = match value {
            Value::Absent => return,
            Value::Integer(integer) => Stored::Integer(integer),
            Value::Json(json) => {
                let start = self.json.len() as u32;
                self.json.extend_from_slice(json);
                Stored::Json(start..self.json.len() as u32)
            }
        };
        let Column { name, entries } = &mut self.columns[column];
        if entries.last().is_some_and(|&(last, _)| last == row as u32) {
            self.refusal.get_or_insert_with(|| Unheld::Repeated { field: name.clone() });
        } else {
            entries.push((row as u32, stored));
        }
    }

    /// Each row's board.
    pub(super) fn grids(&self) -> impl Iterator<Item = Option<Grid<'_>>> + Clone {
        let mut rest = self.cells.with_room();
        self.sizes.iter().map(move |&size| {
            let grid = Grid::dense(size?, rest);
            rest = &rest[grid.size.cells()..];
            Some(grid)
        })
    }

    /// Each row's value of a field.
    pub(super) fn values(&self, name: &str) -> impl Iterator<Item = Value<'_>> + use<'_> {
        let column = self.columns.iter().find(|column| column.name == name);
        let mut entries = column.map_or(&[][..], |column| &column.entries).iter().peekable();
        (0..self.len() as u32).map(move |row| match entries.next_if(|entry| entry.0 == row) {
            None => Value::Absent,
            Some((_, Stored::Integer(integer))) => Value::Integer(*integer),
            Some((_, Stored::Json(at))) => Value::Json(&self.json[at.start as usize..at.end as usize]),
        })
    }

    /// Checks that `schema` has a column for every field. `boards_before` numbers the rows for a message.
    pub(crate) fn check_columns(&self, schema: &Schema, boards_before: u64) -> Result<(), Unheld> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let mut missing = self.columns.iter().filter(|column| !schema.has(&column.name));
        match missing.find_map(|column| Some((column, column.entries.first()?.0))) {
            Some((column, row)) => {
                Err(Unheld::Late { field: column.name.clone(), board: boards_before + u64::from(row) + 1 })
            }
            None => Ok(()),
        }
    }
}
