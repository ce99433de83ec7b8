//! The jobs that write their results out: solving and converting.

use std::fmt;
use std::io::Write;

use super::output::Sink;
use super::scan::{OnInvalid, Origin, Scan, Stage};
use crate::buffer::Buffer;
use crate::format::fields::{Fate, Field, Fields, Selection, Value};
use crate::format::packed::{self, Packer};
use crate::format::{answers, jsonl, text};
use crate::puzzle::with_puzzle;
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{
    Backend, Cause, Error, Format, Input, InvalidBoard, Job, Output, Puzzle, PuzzleKind, Result, Summary,
};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    Answers,
    /// Records with the kernel's answers and rounds.
    Solved(Format),
    /// Records as they were read.
    Copied(Format),
}

impl Content {
    fn format(self) -> Option<Format> {
        match self {
            Self::Answers => None,
            Self::Solved(format) | Self::Copied(format) => Some(format),
        }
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
        let stage = self.formatter(job.backend);
        let mut writer = Writer::open(self.output, self.answers, self.content.format(), &inputs)?;
        let scan = Scan { job, stage: &stage, on_invalid: self.on_invalid.as_deref() };
        match scan.run(inputs, &mut |origin, pages| writer.write(origin, pages)) {
            Ok(summary) => writer.commit(summary).map(|()| summary),
            Err(error) => writer.show().and(Err(error)),
        }
    }

    fn formatter(&self, backend: Backend) -> Formatter {
        let is_dropped =
            |field: Field| self.dropped.iter().any(|name| name.eq_ignore_ascii_case(field.name()));
        let fate = |field: Field| match self.content {
            _ if field == Field::Answer && self.answers.is_some() => Fate::Keep,
            Content::Solved(_) if field != Field::Id => Fate::Drop,
            Content::Answers => Fate::Drop,
            _ if is_dropped(field) => Fate::Drop,
            Content::Copied(Format::Text) => Fate::Refuse,
            _ => Fate::Keep,
        };
        let (others, longest) = match self.content.format() {
            None => (Fate::Drop, 0),
            Some(Format::Jsonl) => (Fate::Keep, usize::MAX),
            Some(Format::Text) => (Fate::Refuse, usize::MAX),
            Some(Format::Packed) => (Fate::Refuse, packed::LONGEST_FIELD),
        };
        Formatter {
            backend,
            content: self.content,
            selection: Selection {
                known: Field::ALL.map(fate),
                others,
                dropped: self.dropped.clone(),
                longest,
            },
            copies_answers: self.answers.is_some(),
            left_out: Field::ALL.into_iter().filter(|&field| is_dropped(field)).collect(),
        }
    }
}

/// Turns batches into bytes, on any thread.
struct Formatter {
    backend: Backend,
    content: Content,
    selection: Selection,
    copies_answers: bool,
    /// Dropped fields that a batch may still carry: solved ones, and answers bound for their own file.
    left_out: Vec<Field>,
}

/// Bytes for the main output and for the file of answers.
#[derive(Default)]
struct Pages {
    main: Buffer,
    answers: Buffer,
    has_answers: bool,
}

impl Stage for Formatter {
    type Product = Pages;

    fn selection(&self) -> &Selection {
        &self.selection
    }

    fn needs_canonical(&self) -> bool {
        self.content.format() == Some(Format::Packed)
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        fields: &mut Fields,
        pages: &mut Pages,
    ) {
        let Some(format) = self.content.format() else {
            return answers::write(self.backend, solver.answers::<P>(boards), &mut pages.main);
        };
        if self.content == Content::Solved(format) {
            solver
                .outcomes::<P>(boards)
                .enumerate()
                .for_each(|(board, outcome)| fields.set_outcome(board, outcome));
        }
        if self.copies_answers {
            for answer in (0..boards.len).map(|board| fields.get(board, Field::Answer)) {
                pages.has_answers |= answer != Value::Absent;
                answer.write(&mut pages.answers);
                pages.answers.push(b"\n");
            }
        }
        self.left_out.iter().for_each(|&field| fields.remove(field));
        match format {
            Format::Text => text::write::<P>(self.backend, boards, &mut pages.main),
            Format::Jsonl => jsonl::write::<P>(self.backend, boards, fields, &mut pages.main),
            Format::Packed => packed::write_block::<P>(boards, fields, &mut pages.main),
        }
    }

    fn mark_invalid(&self, cause: &Cause, pages: &mut Pages) {
        match self.content {
            Content::Answers => pages.main.push(answers::INVALID),
            _ => jsonl::write_invalid(cause, &mut pages.main),
        }
    }

    fn weight(pages: &Pages) -> usize {
        pages.main.len() + pages.answers.len()
    }
}

/// Writes pages out, in order.
struct Writer<'a> {
    main: Sink<'a>,
    answers: Option<Sink<'a>>,
    has_answers: bool,
    format: Option<Format>,
    /// The puzzle of the records written so far.
    puzzle: Option<PuzzleKind>,
    packer: Packer,
}

impl<'a> Writer<'a> {
    fn open(
        main: Output<'a>,
        answers: Option<Output<'a>>,
        format: Option<Format>,
        inputs: &[Input<'_>],
    ) -> Result<Self> {
        let (main, answers) = (main.open()?, answers.map(Output::open).transpose()?);
        answers.iter().try_for_each(|answers| answers.refuse_if_same(&main))?;
        for (input, _) in inputs.iter().filter_map(Input::regular_file) {
            answers.iter().chain([&main]).try_for_each(|sink| sink.refuse_if_input(&input))?;
        }
        Ok(Self { main, answers, has_answers: false, format, puzzle: None, packer: Packer::default() })
    }

    fn write(&mut self, origin: Origin<'_>, pages: &mut Pages) -> Result<()> {
        let expected = *self.puzzle.get_or_insert(origin.puzzle);
        if self.format.is_some() && expected != origin.puzzle {
            return Err(Error::WrongPuzzle { file: origin.file.into(), expected, found: origin.puzzle });
        }
        self.main.attempt(|main| match self.format {
            Some(Format::Packed) => with_puzzle!(origin.puzzle, P => self.packer.add::<P>(&pages.main, main)),
            _ => main.write_all(&pages.main),
        })?;
        self.answers
            .iter_mut()
            .try_for_each(|answers| answers.attempt(|answers| answers.write_all(&pages.answers)))?;
        self.has_answers |= pages.has_answers;
        pages.main.clear();
        pages.answers.clear();
        if origin.is_stream { self.show() } else { Ok(()) }
    }

    fn sinks(&mut self) -> impl Iterator<Item = &mut Sink<'a>> {
        self.answers.iter_mut().chain([&mut self.main])
    }

    fn show(&mut self) -> Result<()> {
        self.sinks().try_for_each(Sink::show)
    }

    fn commit(mut self, summary: Summary) -> Result<()> {
        if self.answers.is_some() && !self.has_answers && summary.boards > 0 {
            return self.show().and(Err(Error::NoAnswers));
        }
        if self.format == Some(Format::Packed) {
            self.main.attempt(|main| self.packer.finish(main))?;
        }
        // Both outputs are written in full before either replaces its file.
        self.sinks().try_for_each(|sink| sink.attempt(Write::flush))?;
        self.answers.into_iter().chain([self.main]).try_for_each(Sink::commit)
    }
}
