//! Joins the parts of `gen` or `solve` into what the undivided job would have written.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use super::place::unreadable;
use super::{Content, Finished, FolderError};
use crate::batch::byte_writer::ByteWriter;
use crate::format::fields::Field;
use crate::{Convert, Format, Input, Job, Output, Result, Solve, Summary};

/// The bytes copied at a time.
const PIECE: usize = 1 << 20;

/// What [`Job::merge`] writes, and where.
#[derive(Debug)]
pub struct Merge<'a> {
    output: Output<'a>,
    format: Option<Format>,
    answers: Option<Output<'a>>,
}

impl<'a> Merge<'a> {
    /// Writes the parts' own format.
    pub fn to(output: impl Into<Output<'a>>) -> Self {
        Self { output: output.into(), format: None, answers: None }
    }

    /// Writes this format instead.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Also writes the answers of generated boards, one a line.
    #[must_use]
    pub fn answers_to(self, output: impl Into<Output<'a>>) -> Self {
        Self { answers: Some(output.into()), ..self }
    }
}

impl Job<'_> {
    /// Joins the parts of a job that generates or solves. The [module](super) has an example.
    ///
    /// # Errors
    ///
    /// If the parts do not hold what the format needs, and on any other [`Error`](crate::Error).
    pub fn merge(&self, folder: &Finished, Merge { output, format, answers }: Merge<'_>) -> Result<Summary> {
        let own = folder.content().format().ok_or_else(|| folder.lacks("boards or answers"))?;
        let (format, is_generated) = (format.unwrap_or(own), folder.content() == Content::Generated(own));
        answers
            .iter()
            .chain([&output])
            .filter_map(Output::file)
            .try_for_each(|path| folder.protect_inputs(path))?;
        if answers.is_some() && (!is_generated || own == Format::Text) {
            return Err(folder.lacks("generated boards with their answers"));
        }
        // Neither answers nor the marks of invalid boards can be read as boards.
        if own == Format::Text || folder.parts().any(|(done, _)| done.invalid > 0) {
            if format != own {
                return Err(folder.lacks(&format!("whole records to write as {format}")));
            }
            return folder.concatenate(output);
        }
        if format == Format::Text && !is_generated {
            return self.solve(folder.boards()?, Solve::to(output));
        }
        let mut convert = Convert::to(output, format);
        if let Some(answers) = answers {
            convert = convert.answers_to(answers);
        }
        if format == Format::Text {
            convert = Field::ALL.map(Field::name).into_iter().fold(convert, Convert::drop_field);
        }
        self.convert(folder.boards()?, convert)
    }
}

impl Finished {
    /// Writes the parts' lines one after another, with a table's header only once.
    fn concatenate(&self, output: Output<'_>) -> Result<Summary> {
        let table = self.content().boards().filter(|format| format.delimiter().is_some());
        let mut writer = ByteWriter::open(output, &[&Input::path(self.path())])?;
        let (mut header, mut summary) = (None, Summary::default());
        for (done, path) in self.parts().filter(|(done, _)| done.boards + done.invalid > 0) {
            let mut file = BufReader::new(File::open(&path).map_err(unreadable(&path))?);
            if let Some(format) = table {
                let mut line = Vec::new();
                file.read_until(b'\n', &mut line).map_err(unreadable(&path))?;
                match header.replace(line.clone()) {
                    None => writer.pending.push(&line),
                    Some(first) if first == line => {}
                    Some(_) => return Err(self.place.refusal(FolderError::OtherColumns(format))),
                }
            }
            while let len @ 1.. = file.read(writer.pending.room(PIECE)).map_err(unreadable(&path))? {
                writer.pending.advance(len);
                writer.write_pieces()?;
            }
            summary.boards += done.boards;
            summary.invalid += done.invalid;
        }
        writer.commit().map(|()| summary)
    }
}
