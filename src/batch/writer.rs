//! The ordered end of `solve` and `convert`.

use std::io::Write;

use super::formatter::Pages;
use super::sink::Sink;
use super::stage::Origin;
use crate::format::packed::Packer;
use crate::puzzle::with_puzzle;
use crate::{Error, Format, Input, Output, PuzzleKind, Result, Summary};

/// Writes pages out, in order.
pub(crate) struct Writer<'a> {
    main: Sink<'a>,
    answers: Option<Sink<'a>>,
    has_answers: bool,
    format: Option<Format>,
    /// The puzzle of the records written so far.
    puzzle: Option<PuzzleKind>,
    packer: Packer,
}

impl<'a> Writer<'a> {
    pub(crate) fn open(
        main: Output<'a>,
        answers: Option<Output<'a>>,
        format: Option<Format>,
        inputs: &[Input<'_>],
    ) -> Result<Self> {
        let (main, answers) = (Sink::open(main)?, answers.map(Sink::open).transpose()?);
        answers.iter().try_for_each(|answers| answers.refuse_if_same(&main))?;
        if main.is_all_or_nothing() {
            // Nothing would be kept of the work before a missing input, so none is done.
            inputs.iter().try_for_each(Input::check_exists)?;
        }
        for input in inputs.iter().filter_map(Input::identity) {
            answers.iter().chain([&main]).try_for_each(|sink| sink.refuse_if_input(&input))?;
        }
        Ok(Self { main, answers, has_answers: false, format, puzzle: None, packer: Packer::default() })
    }

    pub(crate) fn write(&mut self, origin: Origin<'_>, pages: &mut Pages) -> Result<()> {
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
        if origin.is_awaited { self.show() } else { Ok(()) }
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

    pub(crate) fn commit(mut self, summary: Summary) -> Result<()> {
        if self.answers.is_some() && !self.has_answers && summary.boards > 0 {
            return Err(self.abandon(Error::NoAnswers));
        }
        if self.format == Some(Format::Packed) {
            self.main.attempt(|main| self.packer.finish(main))?;
        }
        // Both outputs are written in full before either replaces its file.
        self.sinks().try_for_each(|sink| sink.attempt(Write::flush))?;
        self.answers.into_iter().chain([self.main]).try_for_each(Sink::commit)
    }
}
