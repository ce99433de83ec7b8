//! Results on their way from a [`Formatter`](super::formatter::Formatter) to a
//! [`Writer`](super::writer::Writer).
//!
//! Each step here takes what is ready and does nothing if nothing is. So the formatter does all that it
//! can on its own thread, and the writer repeats the steps for whatever had to wait its turn.

use std::sync::{Arc, OnceLock};

use crate::buffer::Buffer;
use crate::format::compression::Compression;
use crate::format::csv::write as csv;
#[cfg(feature = "parquet")]
use crate::format::parquet;
use crate::format::table::{Schema, Table};
use crate::{Format, Unheld};

/// What goes to the main output and to the file of answers.
#[derive(Default)]
pub(crate) struct Pages {
    pub(crate) main: Buffer,
    pub(crate) answers: Buffer,
    pub(crate) has_answers: bool,
    /// Records that need a table's columns before they can be laid out.
    pub(super) table: Table,
    /// Those columns, shared with the formatter. The first records to be written fix them.
    pub(super) schema: Arc<OnceLock<Schema>>,
    #[cfg(feature = "parquet")]
    pub(super) slices: Vec<parquet::Slice>,
    /// What `main` and `answers` have been compressed to.
    pub(super) archives: [Vec<u8>; 2],
}

impl Pages {
    /// Lays the table out, if its columns are known. One that does not fit them stays as it is.
    pub(super) fn lay_out(&mut self, format: Option<Format>, boards_before: u64) -> Result<(), Unheld> {
        let Some(schema) = self.schema.get().filter(|_| self.table.len() > 0) else { return Ok(()) };
        self.table.check_columns(schema, boards_before)?;
        if let Some(delimiter) = format.and_then(Format::delimiter) {
            csv::write(&self.table, schema, delimiter, &mut self.main);
        }
        #[cfg(feature = "parquet")]
        if format == Some(Format::Parquet) {
            self.slices.push(parquet::encode(&self.table, schema, boards_before)?);
        }
        self.table.clear();
        Ok(())
    }

    /// Compresses the main output and the answers, each if it is to be.
    pub(super) fn compress(&mut self, compressions: [Option<Compression>; 2]) {
        let pages = [&mut self.main, &mut self.answers].into_iter().zip(&mut self.archives);
        for ((plain, archive), compression) in pages.zip(compressions) {
            if let Some(compression) = compression.filter(|_| !plain.is_empty()) {
                compression.compress(plain, archive);
                plain.clear();
            }
        }
    }

    pub(super) fn weight(&self) -> usize {
        self.main.len() + self.answers.len() + self.table.weight()
    }

    /// Forgets the bytes that have been written.
    pub(super) fn clear(&mut self) {
        self.main.clear();
        self.answers.clear();
        self.archives.iter_mut().for_each(Vec::clear);
    }
}
