//! The jobs that write their results out: solving and converting.

use std::fmt;

use super::feed::Feed;
use super::formatter::{Content, Formatter};
use super::scan::{OnInvalid, Scan};
use super::writer::Writer;
use crate::format::jsonl::Key;
use crate::{Error, Format, Input, InvalidBoard, Job, Output, Result, Summary};

/// What [`Job::solve`] writes, and where.
pub struct Solve<'a> {
    export: Export<'a>,
    on_invalid: Option<Box<OnInvalid<'a>>>,
}

impl fmt::Debug for Solve<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solve").field(&self.export).finish()
    }
}

impl<'a> Solve<'a> {
    /// Writes one answer a line.
    pub fn to(output: impl Into<Output<'a>>) -> Self {
        Self { export: Export::new(output.into(), Content::Answers), on_invalid: None }
    }

    /// Writes whole records instead, with the right `answer` and `rounds`. Text has no place for
    /// those, so [`Format::Text`] keeps to one answer a line.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.export.content = if format == Format::Text { Content::Answers } else { Content::Solved(format) };
        self
    }

    /// Leaves a field of the input out of the records.
    #[must_use]
    pub fn drop_field(mut self, name: impl Into<String>) -> Self {
        self.export.dropped.push(name.into());
        self
    }

    /// Goes on past invalid boards. Each is passed to `report`, and has `invalid` as its answer.
    #[must_use]
    pub fn keep_going(self, report: impl Fn(&InvalidBoard) + Sync + 'a) -> Self {
        Self { on_invalid: Some(Box::new(report)), ..self }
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

    /// Whether a field of this name can be left out. The board and its sizes cannot.
    #[must_use]
    pub fn can_drop(name: &str) -> bool {
        !Key::of(name).is_some_and(Key::is_of_board)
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
        let Solve { export, on_invalid } = solve;
        if let Some(format) =
            export.content.format().filter(|format| format.is_binary() && on_invalid.is_some())
        {
            return Err(Error::CannotKeepGoing(format));
        }
        export.run(self, Scan { on_invalid: on_invalid.as_deref(), ..Scan::new(self, inputs) })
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
        convert.0.run(self, Scan::new(self, inputs))
    }
}

/// Writes the boards of any feed to one output, and perhaps their answers to another.
pub(crate) struct Export<'a> {
    output: Output<'a>,
    content: Content,
    dropped: Vec<String>,
    pub(crate) answers: Option<Output<'a>>,
}

impl fmt::Debug for Export<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} to {:?}", self.content, self.output)
    }
}

impl<'a> Export<'a> {
    pub(crate) fn new(output: Output<'a>, content: Content) -> Self {
        Self { output, content, dropped: Vec::new(), answers: None }
    }

    pub(crate) fn run(self, job: &Job<'_>, feed: impl Feed) -> Result<Summary> {
        let stage = Formatter::new(job.backend, self.content, self.dropped, self.answers.is_some())
            .compressing_for(&self.output, self.answers.as_ref());
        let mut writer = Writer::open(self.output, self.answers, self.content.format(), feed.inputs())?;
        match feed.run(&stage, |origin, pages| writer.write(origin, pages)) {
            Ok(summary) => writer.commit().map(|()| summary),
            Err(error) => Err(writer.abandon(error)),
        }
    }
}
