//! Writing a Parquet file: finished pages are gathered into row groups.

use std::io::{self, Write};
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
    slices: Vec<Slice>,
    bytes: usize,
    plain_bytes: usize,
}

impl Grouper {
    pub(crate) fn new(schema: &Schema) -> io::Result<Self> {
        let columns = schema.headings.iter().map(|heading| column_type(heading, schema.puzzle));
        let root = Type::group_type_builder("schema").with_fields(columns.collect::<Result<_>>()?).build()?;
        let properties = WriterProperties::builder().set_created_by("bitfall".into()).build();
        let file = SerializedFileWriter::new(Vec::new(), root.into(), properties.into())?;
        Ok(Self { file, slices: Vec::new(), bytes: 0, plain_bytes: 0 })
    }

    pub(crate) fn add(&mut self, slice: Slice, out: &mut impl Write) -> io::Result<()> {
        self.bytes += slice.pages.iter().map(CompressedPage::compressed_size).sum::<usize>();
        self.plain_bytes += slice.pages.iter().map(CompressedPage::uncompressed_size).sum::<usize>();
        self.slices.push(slice);
        if self.bytes >= GROUP_BYTES || self.plain_bytes >= GROUP_PLAIN_BYTES {
            self.end_group()?;
            self.pass_on(out)?;
        }
        Ok(())
    }

    /// Writes the last row group and the footer, without which no reader takes the file.
    pub(crate) fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        if !self.slices.is_empty() {
            self.end_group()?;
        }
        self.file.finish()?;
        self.pass_on(out)
    }

    fn pass_on(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&std::mem::take(self.file.inner_mut()))
    }

    fn end_group(&mut self) -> Result<()> {
        self.file.inner_mut().reserve_exact(self.bytes + self.bytes / 16);
        (self.bytes, self.plain_bytes) = (0, 0);
        let columns = self.file.schema_descr().columns().to_vec();
        let mut slices: Vec<_> =
            self.slices.drain(..).map(|slice| (slice.rows, slice.pages.into_iter())).collect();
        let mut group = self.file.next_row_group()?;
        for column in columns {
            let pages = slices.iter_mut().filter_map(|(rows, pages)| Some((*rows, pages.next()?)));
            let (bytes, summary) = join(column, pages.collect())?;
            group.append_column(&bytes, summary)?;
        }
        group.close().map(drop)
    }
}

/// Joins pages, each with its number of rows, into one column of a row group.
fn join(column: ColumnDescPtr, pages: Vec<(usize, CompressedPage)>) -> Result<(Bytes, ColumnCloseResult)> {
    /// More than a page's header takes.
    const HEADER: usize = 64;
    let dictionary =
        pages.iter().any(|(_, page)| page.encoding() == Encoding::RLE_DICTIONARY).then(dictionary);
    let all_pages = dictionary.iter().chain(pages.iter().map(|(_, page)| page));
    let encodings = all_pages.clone().map(CompressedPage::encoding).chain([Encoding::RLE]).collect();
    let mut bytes =
        TrackedWrite::new(Vec::with_capacity(all_pages.map(|page| page.compressed_size() + HEADER).sum()));

    let mut writer = SerializedPageWriter::new(&mut bytes);
    let dictionary = dictionary.map(|page| writer.write_page(page)).transpose()?;
    let (start, mut plain_len) =
        dictionary.map_or((0, 0), |page| (page.compressed_size, page.uncompressed_size));
    // The index lets a reader's threads go straight to their own pages.
    let (mut index, mut all_rows, mut values) = (OffsetIndexBuilder::new(), 0, 0);
    for (rows, page) in pages {
        let page = writer.write_page(page)?;
        index.append_offset_and_size(page.offset.try_into()?, page.compressed_size.try_into()?);
        index.append_row_count(rows.try_into()?);
        all_rows += rows as u64;
        values += i64::from(page.num_values);
        plain_len += page.uncompressed_size;
    }

    let bytes = Bytes::from(bytes.into_inner()?);
    let metadata = ColumnChunkMetaData::builder(column)
        .set_compression_codec(CompressionCodec::ZSTD)
        .set_encodings(encodings)
        .set_num_values(values)
        .set_total_compressed_size(bytes.len().try_into()?)
        .set_total_uncompressed_size(plain_len.try_into()?)
        .set_dictionary_page_offset((start > 0).then_some(0))
        .set_data_page_offset(start.try_into()?)
        .build()?;
    let summary = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written: all_rows,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: Some(index.build()),
    };
    Ok((bytes, summary))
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
