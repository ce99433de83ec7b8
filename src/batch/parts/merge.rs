//! Joins the parts of `gen` or `solve` into what the undivided job would have written.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use super::folder::unreadable;
use super::{Content, Finished, FolderError};
use crate::batch::formatter::Pages;
use crate::batch::stage::Origin;
use crate::batch::writer::Writer;
use crate::format::fields::Field;
use crate::{Convert, Format, Input, Job, Output, PuzzleKind, Result, Solve, Summary};

/// The bytes copied at a time.
const PIECE: usize = 2 << 20;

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
        let content = folder.content();
        let lacks = |wanted: &str| {
            Err(folder.place.refusal(FolderError::OtherContent { content, wanted: wanted.into() }))
        };
        let (Content::Generated(own) | Content::Solved(own)) = content else {
            return lacks("boards or answers");
        };
        let (format, is_generated) = (format.unwrap_or(own), content == Content::Generated(own));
        let has_invalid = folder.parts().any(|(done, _)| done.invalid > 0);
        if answers.is_some() && (!is_generated || own == Format::Text) {
            lacks("generated boards with their answers")
        } else if own == Format::Text || has_invalid {
            // Neither answers nor the marks of invalid boards can be read as boards.
            if format == own {
                folder.concatenate(output)
            } else {
                lacks(&format!("whole records to write as {format}"))
            }
        } else if is_generated {
            let dropped = Field::ALL.into_iter().filter(|_| format == Format::Text).map(Field::name);
            let convert = answers.into_iter().fold(Convert::to(output, format), Convert::answers_to);
            self.convert([folder.path()], dropped.fold(convert, Convert::drop_field))
        } else if format == Format::Text {
            self.solve([folder.path()], Solve::to(output))
        } else {
            self.convert([folder.path()], Convert::to(output, format))
        }
    }
}

impl Finished {
    /// Writes the parts' lines one after another, with a table's header only once.
    pub(crate) fn concatenate(&self, output: Output<'_>) -> Result<Summary> {
        let table = self.content().boards().filter(|format| matches!(format, Format::Csv | Format::Tsv));
        let mut writer = Writer::open(output, None, None, &[Input::path(self.path())])?;
        let (mut pages, mut header, mut summary) = (Pages::default(), None, Summary::default());
        for (done, path) in self.parts().filter(|(done, _)| done.boards + done.invalid > 0) {
            let mut file = BufReader::new(File::open(&path).map_err(unreadable(&path))?);
            if let Some(format) = table {
                let mut line = Vec::new();
                file.read_until(b'\n', &mut line).map_err(unreadable(&path))?;
                match header.replace(line.clone()) {
                    None => pages.main.push(&line),
                    Some(first) if first == line => {}
                    Some(_) => return Err(self.place.refusal(FolderError::OtherColumns(format))),
                }
            }
            while let len @ 1.. = file.read(pages.main.room(PIECE)).map_err(unreadable(&path))? {
                pages.main.advance(len);
                writer.write(Origin::nowhere(PuzzleKind::Friends), &mut pages)?;
            }
            (summary.boards, summary.invalid) =
                (summary.boards + done.boards, summary.invalid + done.invalid);
        }
        writer.commit(summary).map(|()| summary)
    }
}
