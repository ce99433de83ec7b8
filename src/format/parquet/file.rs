//! An open Parquet file: which of its columns a job reads, and how its rows are shared out.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use parquet::basic::{CompressionCodec, Type as Physical};
use parquet::file::metadata::{PageIndexPolicy, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::page_index::offset_index::PageLocation;
use parquet::file::reader::ChunkReader;
use parquet::file::serialized_reader::SerializedPageReader;

use super::column::Column;
use super::guard::{CheckedPages, damage, guarded};
use super::shape::{Depth, Member};
use super::spell::Style;
use crate::cause::{MAX_NESTING, MAX_RECORD};
use crate::format::fields::{Fate, Selection};
use crate::format::jsonl::Key;
use crate::{Backend, Error, PuzzleKind, Unheld};

/// About how much a thread takes at a time, as decoded bytes.
const CHUNK_BYTES: usize = 2 << 20;

/// An open file, and the columns of it that a job needs.
pub(crate) struct RowFile<R> {
    storage: Arc<R>,
    metadata: ParquetMetaData,
    pub(super) members: Vec<Member>,
    /// The place in the file and the style of each column that is read.
    columns: Vec<(usize, Style)>,
    /// The place of the main column, such as that of the boards' cells.
    cells: usize,
    backend: Backend,
}

/// Some rows of one row group.
pub(crate) struct Rows {
    pub(super) group: usize,
    pub(super) range: Range<usize>,
    pub(super) ends_group: bool,
    /// The rows of the file before them.
    pub(crate) before: u64,
    /// Their share of the file's bytes, and where that starts.
    pub(crate) bytes: u64,
    pub(crate) offset: u64,
}

impl<R: ChunkReader + 'static> RowFile<R> {
    /// `main` is the column that the file must have. Boards are read only if it is theirs.
    pub(crate) fn open(
        file: &str,
        storage: R,
        main: &str,
        selection: &Selection,
        backend: Backend,
    ) -> crate::Result<Self> {
        let failed = |error| Error::Read { file: file.into(), error };
        let refused = |cause: String| failed(io::Error::new(io::ErrorKind::InvalidData, cause));
        let metadata = guarded(|| read_metadata(&storage)).map_err(failed)?;
        let schema = metadata.file_metadata().schema_descr();
        let mut places = (0..schema.num_columns()).peekable();
        let (mut members, mut columns, mut cells) = (Vec::new(), Vec::new(), None);
        for (index, field) in schema.root_schema().get_fields().iter().enumerate() {
            let own: Vec<_> =
                std::iter::from_fn(|| places.next_if(|&place| schema.get_column_root_idx(place) == index))
                    .collect();
            let known = Key::of(field.name());
            let name =
                &*if known.is_some() { field.name().to_ascii_lowercase() } else { field.name().into() };
            if known.is_none() {
                let refused = |unheld| Error::Unheld { file: file.into(), line: None, unheld };
                selection.check_rival(name.as_bytes()).map_err(refused)?;
            }
            let is_known = known.is_some() || selection.has_claims_in(name.as_bytes());
            if !is_wanted(name, is_known, selection) || main != "board" && known.is_some_and(Key::is_of_board)
            {
                continue;
            }
            let mut next_column = columns.len();
            for place in own {
                let column = schema.column(place);
                let style =
                    Style::of(&column, is_known).filter(|_| column.path().parts().len() <= 2 * MAX_NESTING);
                let unheld = || Error::Unheld {
                    file: file.into(),
                    line: None,
                    unheld: Unheld::Opaque { field: name.into() },
                };
                columns.push((place, style.ok_or_else(unheld)?));
                cells = cells.or(name.eq_ignore_ascii_case(main).then_some(place));
            }
            if columns.len() > next_column {
                members.push(Member::new(name, field, Depth::default(), &mut next_column));
            }
        }
        let cells = cells.ok_or_else(|| refused(format!("the Parquet file has no `{main}` column")))?;
        let mut codecs = metadata.row_groups().iter().map(|group| group.column(cells).compression_codec());
        if let Some(codec) =
            codecs.find(|codec| matches!(codec, CompressionCodec::BROTLI | CompressionCodec::LZO))
        {
            return Err(refused(format!(
                "the Parquet file is compressed with {codec:?}; save it with snappy, zstd, gzip or lz4"
            )));
        }
        Ok(Self { storage: storage.into(), metadata, members, columns, cells, backend })
    }

    pub(crate) fn puzzle(&self) -> PuzzleKind {
        let cells = self.metadata.file_metadata().schema_descr().column(self.cells);
        if cells.physical_type() == Physical::BYTE_ARRAY { PuzzleKind::Friends } else { PuzzleKind::Blocks }
    }

    /// Cuts the file into chunks, at the ends of the boards' pages where those are known and near.
    /// They share `bytes` between them.
    pub(crate) fn chunks(&self, bytes: u64) -> impl Iterator<Item = Rows> + Send {
        let all_rows = self.metadata.file_metadata().num_rows().unsigned_abs();
        let bytes_for = move |rows: usize| (u128::from(bytes) * rows as u128 / u128::from(all_rows)) as u64;
        let (mut group, mut start, mut done) = (0, 0, 0);
        std::iter::from_fn(move || {
            while start == rows_in(self.metadata.row_groups().get(group)?) {
                (group, start) = (group + 1, 0);
            }
            let (target, pages) = (
                CHUNK_BYTES.div_ceil(self.row_bytes(group)),
                self.pages(group, self.cells).unwrap_or_default(),
            );
            let page_starts = pages.iter().filter_map(|page| usize::try_from(page.first_row_index).ok());
            let rows = rows_in(self.metadata.row_group(group));
            let end = page_starts
                .chain([rows])
                .find(|end| (start + target.div_ceil(2)..start + 3 * target).contains(end));
            let range = start..end.unwrap_or(start + target).min(rows);
            let (before, offset) = (done as u64, bytes_for(done));
            let bytes = bytes_for(done + range.len()) - offset;
            (start, done) = (range.end, done + range.len());
            Some(Rows { group, ends_group: range.end == rows, range, before, bytes, offset })
        })
    }

    /// The columns that are read, at the start of a row group.
    pub(super) fn open_columns(&self, group: usize) -> parquet::errors::Result<Vec<Column>> {
        let stored = self.metadata.row_group(group);
        let columns = self.columns.iter().map(|&(place, style)| {
            let (column, locations) = (stored.column(place), self.pages(group, place).map(<[_]>::to_vec));
            let pages = SerializedPageReader::new(self.storage.clone(), column, rows_in(stored), locations)?;
            Ok(Column::new(column.column_descr_ptr(), style, Box::new(CheckedPages(pages)), self.backend))
        });
        columns.collect()
    }

    fn pages(&self, group: usize, column: usize) -> Option<&[PageLocation]> {
        Some(self.metadata.page_index()?.page_locations(group, column)?)
    }

    /// About how many bytes a row of this group takes once it is decoded.
    pub(super) fn row_bytes(&self, group: usize) -> usize {
        let group = self.metadata.row_group(group);
        let bytes = self.columns.iter().map(|&(place, _)| {
            let stored = group.column(place);
            let bytes = stored.uncompressed_size().max(stored.num_values().saturating_mul(2));
            (usize::try_from(bytes).unwrap_or(0) / rows_in(group)).clamp(1, MAX_RECORD)
        });
        bytes.sum()
    }
}

fn read_metadata(storage: &impl ChunkReader) -> parquet::errors::Result<ParquetMetaData> {
    let reader = ParquetMetaDataReader::new().with_offset_index_policy(PageIndexPolicy::Optional);
    let metadata = reader.parse_and_finish(storage)?;
    let mut counts = metadata.row_groups().iter().map(RowGroupMetaData::num_rows);
    if counts.try_fold(0, |sum: i64, rows| sum.checked_add(rows).filter(|_| rows >= 0))
        != Some(metadata.file_metadata().num_rows())
    {
        return Err(damage("its counts of rows disagree"));
    }
    Ok(metadata)
}

fn rows_in(group: &RowGroupMetaData) -> usize {
    usize::try_from(group.num_rows()).unwrap_or(0)
}

/// Whether a column must be decoded. One that the output will refuse must, as it may hold only nulls.
fn is_wanted(name: &str, is_known: bool, selection: &Selection) -> bool {
    match Key::of(name) {
        Some(Key::Field(field)) => selection.known[field as usize] != Fate::Drop,
        _ => is_known || selection.keeps_other(name.as_bytes()) != Ok(false),
    }
}
