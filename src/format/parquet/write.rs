//! Writing a Parquet file: finished pages are gathered into row groups.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{CompressionCodec, Encoding, LogicalType, Repetition, Type as Physical};
use parquet::column::page::{CompressedPage, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, OffsetIndexBuilder};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type, TypePtr};

use super::pages::{Slice, dictionary};
use crate::PuzzleKind;
use crate::format::table::{Heading, Kind, Schema};

/// A row group ends once it takes this much in the file. Until then it waits in memory.
const GROUP_BYTES: usize = 8 << 20;

/// It also ends once it takes this much uncompressed, since many readers load a whole group.
const GROUP_PLAIN_BYTES: usize = 64 << 20;

/// Takes slices of records in order, and writes a file.
pub(crate) struct Grouper {
    /// Its bytes are passed on after every row group.
    file: SerializedFileWriter<Vec<u8>>,
    columns: Vec<Column>,
    /// The sizes of the open row group's pages.
    bytes: usize,
    plain_bytes: usize,
}

impl Grouper {
    pub(crate) fn new(schema: &Schema) -> io::Result<Self> {
        let types = schema.headings.iter().map(|heading| column_type(heading, schema.puzzle));
        let root = Type::group_type_builder("schema").with_fields(types.collect::<Result<_>>()?).build()?;
        let properties = WriterProperties::builder().set_created_by("bitfall".into()).build();
        let file = SerializedFileWriter::new(Vec::new(), root.into(), properties.into())?;
        let columns = schema.headings.iter().map(|_| Column::default()).collect();
        Ok(Self { file, columns, bytes: 0, plain_bytes: 0 })
    }

    pub(crate) fn add(&mut self, slice: Slice, out: &mut impl Write) -> io::Result<()> {
        for (column, page) in self.columns.iter_mut().zip(slice.pages) {
            self.bytes += page.compressed_size();
            self.plain_bytes += page.uncompressed_size();
            column.add(slice.rows, page)?;
        }
        if self.bytes >= GROUP_BYTES || self.plain_bytes >= GROUP_PLAIN_BYTES {
            self.end_group()?;
            self.pass_on(out)?;
        }
        Ok(())
    }

    /// Writes the last row group and the footer, without which no reader takes the file.
    pub(crate) fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.bytes > 0 {
            self.end_group()?;
        }
        self.file.finish()?;
        self.pass_on(out)
    }

    fn pass_on(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(self.file.inner_mut().drain(..).as_slice())
    }

    fn end_group(&mut self) -> Result<()> {
        self.file.inner_mut().reserve_exact(self.bytes + self.bytes / 16);
        (self.bytes, self.plain_bytes) = (0, 0);
        let types = self.file.schema_descr().columns().to_vec();
        let mut group = self.file.next_row_group()?;
        for (column, of_type) in self.columns.iter_mut().zip(types) {
            let summary = column.summary(of_type)?;
            // A column that has shrunk gives back its room.
            column.bytes.shrink_to(2 * column.bytes.len());
            let bytes = Bytes::from(std::mem::take(&mut column.bytes));
            group.append_column(&bytes, summary)?;
            // The next row group takes over the memory, which saves its page faults.
            *column = Column { bytes: bytes.into(), ..Column::default() };
            column.bytes.clear();
        }
        group.close().map(drop)
    }
}

/// One column of the open row group.
#[derive(Default)]
struct Column {
    bytes: Vec<u8>,
    /// The rows of each data page, and where it is in `bytes`.
    pages: Vec<(usize, Range<usize>)>,
    values: i64,
    plain_bytes: usize,
}

impl Column {
    fn add(&mut self, rows: usize, page: CompressedPage) -> Result<()> {
        if self.pages.is_empty() && page.encoding() == Encoding::RLE_DICTIONARY {
            self.write(dictionary())?;
        }
        self.values += i64::from(page.num_values());
        let place = self.write(page)?;
        self.pages.push((rows, place));
        Ok(())
    }

    fn write(&mut self, page: CompressedPage) -> Result<Range<usize>> {
        let start = self.bytes.len();
        let mut out = TrackedWrite::new(&mut self.bytes);
        self.plain_bytes += SerializedPageWriter::new(&mut out).write_page(page)?.uncompressed_size;
        Ok(start..out.into_inner()?.len())
    }

    fn summary(&self, of_type: ColumnDescPtr) -> Result<ColumnCloseResult> {
        // The index lets a reader's threads go straight to their own pages.
        let mut index = OffsetIndexBuilder::new();
        for (rows, place) in &self.pages {
            index.append_offset_and_size(place.start.try_into()?, place.len().try_into()?);
            index.append_row_count((*rows).try_into()?);
        }
        let dictionary_bytes = self.pages.first().map_or(0, |(_, place)| place.start);
        let mut encodings = vec![Encoding::PLAIN, Encoding::RLE];
        encodings.extend((dictionary_bytes > 0).then_some(Encoding::RLE_DICTIONARY));
        let metadata = ColumnChunkMetaData::builder(of_type)
            .set_compression_codec(CompressionCodec::ZSTD)
            .set_encodings(encodings)
            .set_num_values(self.values)
            .set_total_compressed_size(self.bytes.len().try_into()?)
            .set_total_uncompressed_size(self.plain_bytes.try_into()?)
            .set_dictionary_page_offset((dictionary_bytes > 0).then_some(0))
            .set_data_page_offset(dictionary_bytes.try_into()?)
            .build()?;
        Ok(ColumnCloseResult {
            bytes_written: self.bytes.len() as u64,
            rows_written: self.pages.iter().map(|&(rows, _)| rows as u64).sum(),
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: Some(index.build()),
        })
    }
}

/// Everything is optional, as data frames have it, so that their tables and these can be joined.
fn column_type(heading: &Heading, puzzle: PuzzleKind) -> Result<TypePtr> {
    const ITEM: &str = "element";
    let leaf = |name, physical, logical| {
        let leaf = Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL);
        leaf.with_logical_type(logical).build().map(Arc::new)
    };
    let list = |name, item| {
        let items =
            Type::group_type_builder("list").with_repetition(Repetition::REPEATED).with_fields(vec![item]);
        let list = Type::group_type_builder(name).with_repetition(Repetition::OPTIONAL);
        list.with_logical_type(Some(LogicalType::List))
            .with_fields(vec![items.build()?.into()])
            .build()
            .map(Arc::new)
    };
    let name = heading.name();
    match heading {
        Heading::Board => match puzzle {
            PuzzleKind::Friends => list(name, leaf(ITEM, Physical::BYTE_ARRAY, Some(LogicalType::String))?),
            PuzzleKind::Blocks => list(name, list(ITEM, leaf(ITEM, Physical::INT32, None)?)?),
        },
        Heading::Rows | Heading::Cols | Heading::Field(_, Kind::Integer) => leaf(name, Physical::INT64, None),
        Heading::Field(_, Kind::Float) => leaf(name, Physical::DOUBLE, None),
        Heading::Field(_, Kind::Boolean) => leaf(name, Physical::BOOLEAN, None),
        Heading::Field(_, Kind::Text) => leaf(name, Physical::BYTE_ARRAY, Some(LogicalType::String)),
        Heading::Field(_, Kind::Json) => leaf(name, Physical::BYTE_ARRAY, Some(LogicalType::Json)),
    }
}
