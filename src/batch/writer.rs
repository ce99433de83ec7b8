//! The ordered end of `solve` and `convert`.

use std::io::{self, Write};

use super::byte_writer::write_piece;
use super::pages::Pages;
use super::sink::Sink;
use super::stage::Origin;
use crate::buffer::Buffer;
use crate::format::compression::Compression;
use crate::format::csv::write::write_header;
use crate::format::packed::Packer;
#[cfg(feature = "parquet")]
use crate::format::parquet::Grouper;
use crate::format::table::Schema;
use crate::puzzle::with_puzzle;
use crate::{Error, Format, Input, Output, PuzzleKind, Result};

/// Writes pages out, in order.
pub(crate) struct Writer<'a> {
    main: Sink<'a>,
    answers: Option<Sink<'a>>,
    compressions: [Option<Compression>; 2],
    has_answers: bool,
    format: Option<Format>,
    /// The puzzle of the records written so far.
    puzzle: Option<PuzzleKind>,
    packer: Packer,
    /// Whether a table has been started.
    has_columns: bool,
    #[cfg(feature = "parquet")]
    grouper: Option<Grouper>,
}

impl<'a> Writer<'a> {
    pub(crate) fn open(
        main: Output<'a>,
        answers: Option<Output<'a>>,
        format: Option<Format>,
        inputs: &[Input<'_>],
    ) -> Result<Self> {
        main.check_can_take(format)?;
        answers.iter().try_for_each(|answers| answers.check_can_take(None))?;
        let compressions = [main.compression(), answers.as_ref().and_then(Output::compression)];
        let inputs: Vec<_> = inputs.iter().collect();
        let main = Sink::open(main, &inputs)?;
        let answers = answers.map(|answers| Sink::open(answers, &inputs)).transpose()?;
        answers.iter().try_for_each(|answers| answers.refuse_if_same(&main))?;
        if main.is_all_or_nothing() {
            // Nothing would be kept of the work before a missing input, so none is done.
            inputs.into_iter().try_for_each(Input::check_exists)?;
        }
        Ok(Self {
            main,
            answers,
            compressions,
            has_answers: false,
            format,
            puzzle: None,
            packer: Packer::default(),
            has_columns: false,
            #[cfg(feature = "parquet")]
            grouper: None,
        })
    }

    pub(crate) fn write(&mut self, origin: Origin<'_>, pages: &mut Pages) -> Result<()> {
        if self.format.is_some() {
            origin.expect(*self.puzzle.get_or_insert(origin.puzzle))?;
        }
        if pages.table.len() > 0 {
            pages.schema.get_or_init(|| Schema::of(&pages.table, origin.puzzle));
        }
        let unheld = |unheld| Error::Unheld { file: origin.file.into(), line: None, unheld };
        pages.lay_out(self.format, origin.boards_before).map_err(unheld)?;
        pages.schema.get().map_or(Ok(()), |schema| self.start_table(schema))?;
        pages.compress(self.compressions);

        self.main.attempt(|main| match self.format {
            Some(Format::Packed) => with_puzzle!(origin.puzzle, P => self.packer.add::<P>(&pages.main, main)),
            #[cfg(feature = "parquet")]
            Some(Format::Parquet) => self.grouper.iter_mut().try_for_each(|grouper| {
                pages.slices.drain(..).try_for_each(|slice| grouper.add(slice, main))
            }),
            _ => write_either(&pages.archives[0], &pages.main, main),
        })?;
        if let Some(answers) = &mut self.answers {
            answers.attempt(|answers| write_either(&pages.archives[1], &pages.answers, answers))?;
        }
        self.has_answers |= pages.has_answers;
        pages.clear();
        if origin.is_awaited { self.show() } else { Ok(()) }
    }

    /// Writes what comes before a table's first row, once. Other formats have nothing.
    fn start_table(&mut self, schema: &Schema) -> Result<()> {
        if std::mem::replace(&mut self.has_columns, true) {
            return Ok(());
        }
        #[cfg(feature = "parquet")]
        if self.format == Some(Format::Parquet) {
            return self.main.attempt(|_| Grouper::new(schema).map(|grouper| self.grouper = Some(grouper)));
        }
        let Some(delimiter) = self.format.and_then(Format::delimiter) else { return Ok(()) };
        let mut header = Buffer::default();
        write_header(schema, delimiter, &mut header);
        self.main.attempt(|main| write_piece(self.compressions[0], &header, main))
    }

    fn sinks(&mut self) -> impl Iterator<Item = &mut Sink<'a>> {
        self.answers.iter_mut().chain([&mut self.main])
    }

    /// Ends a job that has failed. Files stay as they were; other outputs get the results so far.
    pub(crate) fn abandon(mut self, error: Error) -> Error {
        // The first error is the one to report, whatever else then goes wrong.
        if self.format == Some(Format::Packed) && !matches!(error, Error::Write { .. }) {
            let _ = self.main.attempt(|main| self.packer.flush(main));
        }
        let _ = self.show();
        error
    }

    fn show(&mut self) -> Result<()> {
        self.sinks().try_for_each(Sink::show)
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        if self.answers.is_some() && !self.has_answers && self.puzzle.is_some() {
            return Err(self.abandon(Error::NoAnswers));
        }
        self.start_table(&Schema::bare())?;
        if self.format == Some(Format::Packed) {
            self.main.attempt(|main| self.packer.finish(main))?;
        }
        #[cfg(feature = "parquet")]
        if let Some(grouper) = &mut self.grouper {
            self.main.attempt(|main| grouper.finish(main))?;
        }
        for (sink, compression) in
            [&mut self.main].into_iter().chain(&mut self.answers).zip(self.compressions)
        {
            // No bytes at all would be no valid archive.
            if sink.is_empty() {
                sink.attempt(|sink| write_piece(compression, &[], sink))?;
            }
        }
        // Both outputs are written in full before either replaces its file.
        self.sinks().try_for_each(|sink| sink.attempt(Write::flush))?;
        self.answers.into_iter().chain([self.main]).try_for_each(Sink::commit)
    }
}

/// Writes whichever of the two has bytes.
fn write_either(archive: &[u8], plain: &[u8], out: &mut impl Write) -> io::Result<()> {
    out.write_all(if archive.is_empty() { plain } else { archive })
}
