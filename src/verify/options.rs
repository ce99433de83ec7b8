//! Where the claims are, and how they are read.

use std::fmt;

use super::VerifyError;
use super::claim::is_rival;
use crate::batch::scan::OnInvalid;
use crate::format::fields::{Claims, Fate, Field, Selection};
use crate::format::jsonl::Key;
use crate::{Input, InvalidBoard, Output};

/// Where [`Job::verify`](crate::Job::verify) finds the claims, and how it reads them. By default each
/// is the `answer` of its board's own record.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent settings")]
pub struct Verify<'a> {
    pub(super) answers: Option<Input<'a>>,
    pub(super) field: Option<String>,
    pub(super) in_order: bool,
    pub(super) last_number: bool,
    pub(super) by_reference: bool,
    pub(super) all_rounds: bool,
    pub(super) mismatches: Option<Output<'a>>,
    pub(super) on_invalid: Option<Box<OnInvalid<'a>>>,
}

impl<'a> Verify<'a> {
    /// Checks the answers that the boards come with.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the claims from another input: one a line, a list, or records in any format. Records that
    /// have ids are joined to the boards by them, and any other claims go by their order.
    #[must_use]
    pub fn answers(self, input: impl Into<Input<'a>>) -> Self {
        Self { answers: Some(input.into()), ..self }
    }

    /// Takes the claims from this field. It must be named if the records have one such as `prediction`.
    #[must_use]
    pub fn answer_field(self, name: impl Into<String>) -> Self {
        Self { field: Some(name.into()), ..self }
    }

    /// Pairs claims with boards by their order even if they have ids.
    #[must_use]
    pub fn in_order(self, in_order: bool) -> Self {
        Self { in_order, ..self }
    }

    /// Takes the last number of free text, such as "The answer is 14.", for its claim.
    #[must_use]
    pub fn last_number(self, last_number: bool) -> Self {
        Self { last_number, ..self }
    }

    /// Finds the answers with the plain solver, which is slow and shares no logic with the kernel.
    #[must_use]
    pub fn by_reference(self, by_reference: bool) -> Self {
        Self { by_reference, ..self }
    }

    /// Makes [`Report::by_rounds`](super::Report::by_rounds) cover every board of a large packed file
    /// that holds its own claims. By default that is a sample, since counting rounds can take longer
    /// than the check itself.
    #[must_use]
    pub fn all_rounds(self, all_rounds: bool) -> Self {
        Self { all_rounds, ..self }
    }

    /// Writes every [`Mismatch`](super::Mismatch) as a line of JSON.
    #[must_use]
    pub fn mismatches_to(self, output: impl Into<Output<'a>>) -> Self {
        Self { mismatches: Some(output.into()), ..self }
    }

    /// Calls `report` for each invalid board, in order.
    #[must_use]
    pub fn on_invalid(self, report: impl Fn(&InvalidBoard) + Sync + 'a) -> Self {
        Self { on_invalid: Some(Box::new(report)), ..self }
    }

    /// The fields to read where the claims are.
    pub(super) fn selection(&self) -> Result<Selection, VerifyError> {
        let (answer, claims) = match self.field.as_deref() {
            None => (Fate::Keep, Some(Claims::UnlessRivalled(is_rival))),
            Some(name) => match Key::of(name) {
                Some(Key::Field(Field::Answer)) => (Fate::Keep, None),
                Some(_) => return Err(VerifyError::Reserved(name.into())),
                None => (Fate::Drop, Some(Claims::Named(name.into()))),
            },
        };
        Ok(Selection {
            known: [Fate::Keep, answer, Fate::Drop],
            claims,
            last_number: self.last_number,
            ..ids_and_lines()
        })
    }
}

/// The fields to read of boards whose claims are elsewhere.
pub(super) fn ids_and_lines() -> Selection {
    Selection {
        known: [Fate::Keep, Fate::Drop, Fate::Drop],
        longest: usize::MAX,
        lines: true,
        ..Selection::NOTHING
    }
}

impl fmt::Debug for Verify<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verify")
            .field("answers", &self.answers)
            .field("field", &self.field)
            .finish_non_exhaustive()
    }
}
