//! The jobs that write their results out: solving and converting.

use std::fmt;

use super::formatter::{Content, Formatter};
use super::scan::{OnInvalid, Scan};
use super::writer::Writer;
use crate::{Error, Format, Input, InvalidBoard, Job, Output, Result, Summary};

/// What [`Job::solve`] writes, and where.
#[derive(Debug)]
pub struct Solve<'a>(Export<'a>);

impl<'a> Solve<'a> {
    /// Writes one answer a line.
    pub fn to(output: impl Into<Output<'a>>) -> Self {
        Self(Export::new(output.into(), Content::Answers))
    }

    /// Writes whole records instead, with the right `answer` and `rounds`. Text has no place for
    /// those, so [`Format::Text`] keeps to one answer a line.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self(Export {
            content: if format == Format::Text { Content::Answers } else { Content::Solved(format) },
            ..self.0
        })
    }

    /// Leaves a field of the input out of the records.
    #[must_use]
    pub fn drop_field(mut self, name: impl Into<String>) -> Self {
        self.0.dropped.push(name.into());
        self
    }

    /// Goes on past invalid boards. Each is passed to `report`, and has `invalid` as its answer.
    #[must_use]
    pub fn keep_going(self, report: impl Fn(&InvalidBoard) + Sync + 'a) -> Self {
        Self(Export { on_invalid: Some(Box::new(report)), ..self.0 })
    }
}

/// What [`Job::convert`] writes, and where.
#[derive(Debug)]
pub struct Convert<'a>(Export<'a>);

impl<'a> Convert<'a> {
    /// Writes every board and field in this format.
    pub fn to(output: impl Into<Output<'a>>, format: Format) -> Self {
        Self(Export::new(output.into(), Content::Copied(format)))
    }

    /// Leaves a field of the input out. The job refuses to lose a field that is not named here.
    #[must_use]
    pub fn drop_field(mut self, name: impl Into<String>) -> Self {
        self.0.dropped.push(name.into());
        self
    }

    /// Also writes each board's `answer` on a line of its own, blank where it has none.
    #[must_use]
    pub fn answers_to(self, output: impl Into<Output<'a>>) -> Self {
        Self(Export { answers: Some(output.into()), ..self.0 })
    }
}

impl Job<'_> {
    /// Solves the boards of each input in turn, in constant memory.
    ///
    /// # Errors
    ///
    /// At the first invalid board, unless told to [keep going](Solve::keep_going), and on any other
    /// [`Error`]. A file is then left as it was; other outputs hold the results before the error.
    ///
    /// ```
    /// use bitfall::{Job, Output, Solve};
    ///
    /// let mut answers = Vec::new();
    /// let summary = Job::new().solve(["data/blocks.jsonl"], Solve::to(Output::writer("memory", &mut answers)))?;
    /// assert!(answers.starts_with(b"2\n3\n"));
    /// println!("solved {} boards", summary.boards);
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn solve<'i>(
        &self,
        inputs: impl IntoIterator<Item: Into<Input<'i>>>,
        solve: Solve<'_>,
    ) -> Result<Summary> {
        solve.0.run(self, inputs.into_iter().map(Into::into).collect())
    }

    /// Writes the boards of each input in another format, with their fields as they are.
    ///
    /// # Errors
    ///
    /// At the first invalid board, at a field that the format cannot hold, and on any other
    /// [`Error`]. A file is then left as it was.
    ///
    /// ```
    /// use bitfall::{Convert, Format, Job};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let packed = folder.path().join("friends.bfb");
    /// let job = Job::new();
    /// job.convert(["data/friends.txt"], Convert::to(&packed, Format::Packed))?;
    /// assert_eq!(job.answers(&packed)?, job.answers("data/friends.txt")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convert<'i>(
        &self,
        inputs: impl IntoIterator<Item: Into<Input<'i>>>,
        convert: Convert<'_>,
    ) -> Result<Summary> {
        convert.0.run(self, inputs.into_iter().map(Into::into).collect())
    }
}

struct Export<'a> {
    output: Output<'a>,
    content: Content,
    dropped: Vec<String>,
    answers: Option<Output<'a>>,
    on_invalid: Option<Box<OnInvalid<'a>>>,
}

impl fmt::Debug for Export<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} to {:?}", self.content, self.output)
    }
}

impl<'a> Export<'a> {
    fn new(output: Output<'a>, content: Content) -> Self {
        Self { output, content, dropped: Vec::new(), answers: None, on_invalid: None }
    }

    fn run(self, job: &Job<'_>, inputs: Vec<Input<'_>>) -> Result<Summary> {
        if self.on_invalid.is_some() && self.content.format() == Some(Format::Packed) {
            return Err(Error::CannotKeepGoing(Format::Packed));
        }
        let stage = Formatter::new(job.backend, self.content, self.dropped, self.answers.is_some());
        let mut writer = Writer::open(self.output, self.answers, self.content.format(), &inputs)?;
        let scan = Scan { job, stage: &stage, on_invalid: self.on_invalid.as_deref() };
        match scan.run(inputs, &mut |origin, pages| writer.write(origin, pages)) {
            Ok(summary) => writer.commit(summary).map(|()| summary),
            Err(error) => Err(writer.abandon(error)),
        }
    }
}
