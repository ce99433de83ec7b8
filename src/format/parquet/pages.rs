//! Records to Parquet pages, on any thread.
//!
//! The library's column writer takes a value and two levels for every cell, and gives each column of a
//! row group to one thread. A board's levels are a few runs and its cells are bytes already, so they
//! are laid out here, in pages that need nothing from their neighbours.

use parquet::basic::Encoding;
use parquet::column::page::{CompressedPage, Page};

use crate::buffer::Buffer;
use crate::format::compression::zstd_frame;
use crate::format::fields::Value;
use crate::format::table::{Heading, Kind, Scalar, Schema, Table};
use crate::grid::{Grid, Size};
use crate::{PuzzleKind, Unheld};

/// Higher levels find little more in boards.
const ZSTD_LEVEL: i32 = 1;

/// Some records, as a page for each column.
pub(crate) struct Slice {
    pub(super) rows: usize,
    pub(super) pages: Vec<CompressedPage>,
}

/// Encodes a table of valid boards. `boards_before` numbers its rows for a message.
pub(crate) fn encode(table: &Table, schema: &Schema, boards_before: u64) -> Result<Slice, Unheld> {
    let mut body = Body::default();
    let sides = |side: fn(Size) -> usize| {
        table.grids().flatten().map(move |grid| Value::Integer(side(grid.size) as u64))
    };
    let pages = schema.headings.iter().map(|heading| {
        let filled = match (heading, schema.puzzle) {
            (Heading::Rows, _) => body.scalars(Kind::Integer, sides(Size::rows)),
            (Heading::Cols, _) => body.scalars(Kind::Integer, sides(Size::cols)),
            (Heading::Field(name, kind), _) => body.scalars(*kind, table.values(name)),
            (Heading::Board, PuzzleKind::Friends) => Ok(body.letter_rows(table.grids().flatten())),
            (Heading::Board, PuzzleKind::Blocks) => Ok(body.number_rows(table.grids().flatten())),
        };
        filled
            .map_err(|row| Unheld::OtherType { field: heading.name().into(), board: boards_before + row + 1 })
    });
    Ok(Slice { rows: table.len(), pages: pages.collect::<Result<_, _>>()? })
}

/// The dictionary of every Block Game column: each id stands for itself, so a cell's byte is its index.
pub(super) fn dictionary() -> CompressedPage {
    let ids: Vec<u8> = (0..=255_i32).flat_map(i32::to_le_bytes).collect();
    let buf = zstd_frame(&ids, ZSTD_LEVEL).into();
    CompressedPage::new(
        Page::DictionaryPage { buf, num_values: 256, encoding: Encoding::PLAIN, is_sorted: false },
        ids.len(),
    )
}

/// The parts of a page under construction.
#[derive(Default)]
struct Body {
    /// For each value, the list that it continues: 0 for none, which starts a record.
    repetitions: Levels,
    /// For each value, how many of the lists and optional fields around it are there.
    definitions: Levels,
    values: Buffer,
    whole: Buffer,
}

impl Body {
    /// The page of an optional column, or the first row whose value is not of its type.
    fn scalars<'a>(
        &mut self,
        kind: Kind,
        values: impl Iterator<Item = Value<'a>>,
    ) -> Result<CompressedPage, u64> {
        let mut booleans = 0;
        for (row, value) in (0_u64..).zip(values) {
            let scalar = kind.read(value).ok_or(row)?;
            self.definitions.push((!matches!(scalar, Scalar::Null)).into(), 1);
            match scalar {
                Scalar::Null => {}
                Scalar::Integer(integer) => self.values.push(&integer.to_le_bytes()),
                Scalar::Float(float) => self.values.push(&float.to_le_bytes()),
                Scalar::Text(text) => push_sized(text.as_bytes(), &mut self.values),
                Scalar::Boolean(boolean) => {
                    if booleans % 8 == 0 {
                        self.values.push(&[0]);
                    }
                    self.values.window(booleans / 8, 1)[0] |= u8::from(boolean) << (booleans % 8);
                    booleans += 1;
                }
            }
        }
        Ok(self.page(Encoding::PLAIN))
    }

    /// The page of a list of strings.
    fn letter_rows<'a>(&mut self, grids: impl Iterator<Item = Grid<'a>>) -> CompressedPage {
        for grid in grids {
            let (rows, cols) = (grid.size.rows(), grid.size.cols());
            self.repetitions.push(0, 1);
            self.repetitions.push(1, rows - 1);
            self.definitions.push(3, rows);
            for row in 0..rows {
                self.values.push(&(cols as u32).to_le_bytes());
                self.values.push_first(grid.padded_row(row), cols);
            }
        }
        self.page(Encoding::PLAIN)
    }

    /// The page of a list of lists of indices into the [`dictionary`].
    fn number_rows<'a>(&mut self, grids: impl Iterator<Item = Grid<'a>> + Clone) -> CompressedPage {
        // Eight bits an index, and then all of them as one bit-packed run of whole groups of eight.
        let groups = grids.clone().map(|grid| grid.size.cells()).sum::<usize>().div_ceil(8);
        self.values.push(&[8]);
        push_varint(groups << 1 | 1, &mut self.values);
        let end = self.values.len() + 8 * groups;
        for grid in grids {
            for row in 0..grid.size.rows() {
                self.repetitions.push((row > 0).into(), 1);
                self.repetitions.push(2, grid.size.cols() - 1);
                self.values.push_first(grid.padded_row(row), grid.size.cols());
            }
            self.definitions.push(5, grid.size.cells());
        }
        self.values.push_repeated([0], end - self.values.len());
        self.page(Encoding::RLE_DICTIONARY)
    }

    /// Joins and compresses the parts, and leaves them empty.
    fn page(&mut self, encoding: Encoding) -> CompressedPage {
        let num_values = self.definitions.total as u32;
        self.whole.clear();
        self.repetitions.move_to(&mut self.whole);
        self.definitions.move_to(&mut self.whole);
        self.whole.push(&self.values);
        self.values.clear();
        let page = Page::DataPage {
            buf: zstd_frame(&self.whole, ZSTD_LEVEL).into(),
            num_values,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        CompressedPage::new(page, self.whole.len())
    }
}

/// Levels of up to eight bits, as Parquet's run-length encoding.
#[derive(Default)]
struct Levels {
    runs: Buffer,
    /// The level and length of the run that is still open.
    last: (u8, usize),
    total: usize,
}

impl Levels {
    #[inline(always)]
    fn push(&mut self, level: u8, count: usize) {
        if level != self.last.0 && count > 0 {
            self.close_run();
            self.last.0 = level;
        }
        self.last.1 += count;
        self.total += count;
    }

    #[inline(always)]
    fn close_run(&mut self) {
        if let (level, count @ 1..) = std::mem::take(&mut self.last) {
            push_varint(count << 1, &mut self.runs);
            self.runs.push(&[level]);
        }
    }

    /// A column without lists has no repetition levels at all.
    fn move_to(&mut self, out: &mut Buffer) {
        self.close_run();
        if std::mem::take(&mut self.total) > 0 {
            push_sized(&self.runs, out);
        }
        self.runs.clear();
    }
}

fn push_sized(bytes: &[u8], out: &mut Buffer) {
    out.push(&(bytes.len() as u32).to_le_bytes());
    out.push(bytes);
}

#[inline(always)]
fn push_varint(mut number: usize, out: &mut Buffer) {
    while number >= 0x80 {
        out.push(&[number as u8 | 0x80]);
        number >>= 7;
    }
    out.push(&[number as u8]);
}
