//! The job that checks claims.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::claim::is_rival;
use super::findings::Judge;
use super::join::Join;
use super::ordered::Ordered;
use super::part::Sources;
use super::recorder::{Log, Recorder};
use super::stage::{Check, Pairing};
use super::{Part, Report, VerifyError};
use crate::batch::feed::Feed;
use crate::batch::records::RecordFile;
use crate::batch::scan::{OnInvalid, Scan};
use crate::format::fields::{Claims, Fate, Selection};
use crate::puzzle::with_puzzle;
use crate::{Error, Input, InvalidBoard, Job, Output, Shard, Undivided};

/// Where [`Job::verify`] finds the claims, and how it reads them. By default each is the `answer` of its
/// board's own record.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent settings")]
pub struct Verify<'a> {
    answers: Option<Input<'a>>,
    field: Option<String>,
    in_order: bool,
    last_number: bool,
    by_reference: bool,
    all_rounds: bool,
    mismatches: Option<Output<'a>>,
    on_invalid: Option<Box<OnInvalid<'a>>>,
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

    /// Makes [`Report::by_rounds`] cover every board of a large packed file that holds its own claims.
    /// By default that is a sample, since counting rounds can take longer than the check itself.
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
    fn selection(&self) -> Result<Selection, VerifyError> {
        let is_one_of =
            |name: &str, names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let (answer, claims) = match self.field.as_deref() {
            None => (Fate::Keep, Some(Claims::UnlessRivalled(is_rival))),
            Some(name) if is_one_of(name, &["answer"]) => (Fate::Keep, None),
            Some(name) if is_one_of(name, &["id", "m", "n", "board", "rounds"]) => {
                return Err(VerifyError::Reserved(name.into()));
            }
            Some(name) => (Fate::Drop, Some(Claims::Named(name.into()))),
        };
        Ok(Selection { known: [Fate::Keep, answer, Fate::Drop], claims, ..ids_and_lines() })
    }
}

fn ids_and_lines() -> Selection {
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

impl Job<'_> {
    /// Compares claimed answers with the right ones. It goes on past invalid boards, and counts them.
    /// Memory is constant, except that a join by id holds the claims.
    ///
    /// # Errors
    ///
    /// If there is nothing to verify, if it is unclear where the claims are, and if an input or the
    /// output fails. A file of mismatches is then left as it was.
    ///
    /// ```
    /// use bitfall::Job;
    /// use bitfall::verify::{Verdict, Verify};
    ///
    /// let report = Job::new().verify("data/friends.jsonl", Verify::new())?;
    /// assert_eq!((report.verdict(), report.right), (Verdict::Right, 8));
    /// # Ok::<(), bitfall::verify::VerifyError>(())
    /// ```
    pub fn verify<'i>(
        &self,
        boards: impl Into<Input<'i>>,
        verify: Verify<'_>,
    ) -> Result<Report, VerifyError> {
        let (part, log) = self.check(boards.into(), verify)?;
        let report = if self.shard == Shard::WHOLE { part.conclude()? } else { part.report };
        log.map(Log::commit).transpose()?;
        Ok(report)
    }

    /// Like [`Job::verify`] for a job with a [`Shard`], with all that [`Report::merge`] needs.
    ///
    /// # Errors
    ///
    /// As [`Job::verify`], and if the claims go by their order in another input.
    pub fn verify_part<'i>(
        &self,
        boards: impl Into<Input<'i>>,
        verify: Verify<'_>,
    ) -> Result<Part, VerifyError> {
        let (part, log) = self.check(boards.into(), verify)?;
        if self.shard == Shard::WHOLE {
            part.clone().conclude()?;
        }
        log.map(Log::commit).transpose()?;
        Ok(part)
    }

    fn check<'v>(
        &self,
        boards: Input<'_>,
        verify: Verify<'v>,
    ) -> Result<(Part, Option<Log<'v>>), VerifyError> {
        let selection = verify.selection()?;
        let Verify { answers, field, last_number, mismatches, on_invalid, .. } = verify;
        let boards_name = boards.name.clone();
        let claims_name = answers.as_ref().map_or(&boards_name, |answers| &answers.name).clone();
        let unread = |unread| VerifyError::unread(&claims_name, unread);

        boards.check_exists()?;
        let log = mismatches.map(|output| Log::open(output, answers.iter().chain([&boards]))).transpose()?;
        let file = answers
            .map(|input| RecordFile::open(&claims_name, input, &selection, self.backend))
            .transpose()?;
        let has_fields = file.as_ref().is_none_or(|file| file.records.has_fields());
        let field = has_fields.then(|| field.unwrap_or_else(|| "answer".into()));
        let no_claims = || VerifyError::NoClaims { file: claims_name.clone(), field: field.clone() };
        let (join, mut ordered) = match file {
            Some(file) if file.records.has_ids && !verify.in_order => {
                (Some(Join::read(&claims_name, file, last_number)?), None)
            }
            Some(_) if self.shard != Shard::WHOLE => {
                return Err(Error::Undivided { what: boards_name, reason: Undivided::OrderedClaims }.into());
            }
            file => (None, file.map(Ordered::new)),
        };
        let pairing = match (&join, &ordered) {
            (Some(join), _) if !join.has_claims() => return Err(no_claims()),
            (Some(join), _) => Pairing::ById(join),
            (None, Some(_)) => Pairing::InOrder,
            (None, None) => Pairing::Own,
        };

        let is_own = matches!(pairing, Pairing::Own);
        let (wants_misses, wants_suspects) = (AtomicBool::new(true), AtomicBool::new(true));
        let judge = &Judge {
            backend: self.backend,
            last_number,
            lists_all: log.is_some(),
            wants_misses,
            wants_suspects,
        };
        let check = Check {
            selection: if is_own { selection.clone() } else { ids_and_lines() },
            pairing,
            judge,
            by_reference: verify.by_reference,
            all_rounds: verify.all_rounds || !is_own,
        };
        let (mut recorder, mut has_ids) = (Recorder::new(&boards_name, log), false);
        let first_invalid: [OnceLock<InvalidBoard>; Part::MAX_INVALID] = Default::default();
        let remember = |board: &InvalidBoard| {
            if let Some(slot) = first_invalid.iter().find(|slot| slot.get().is_none()) {
                slot.get_or_init(|| board.clone());
            }
            if let Some(report) = &on_invalid {
                report(board);
            }
        };
        let scan = Scan { on_invalid: Some(&remember), ..Scan::new(self, [boards]) };
        let scanned = scan.try_run(&check, |origin, sheet| {
            if let Some(cause) = sheet.forged.take() {
                return Err(VerifyError::Forged { file: origin.file.into(), cause });
            }
            if let Some(ordered) = &mut ordered {
                with_puzzle!(origin.puzzle, P => ordered.compare::<P>(judge, sheet)).map_err(unread)?;
            }
            has_ids |= sheet.has_ids;
            sheet.shelf.clear();
            Ok(recorder.record(origin, &mut sheet.findings, judge)?)
        })?;

        let (mut report, log) = recorder.finish();
        report.surplus_claims =
            ordered.map(Ordered::surplus).transpose().map_err(unread)?.unwrap_or_default();
        (report.invalid, report.answer_field, report.joined) = (scanned.invalid, field, join.is_some());
        let claims = join.and_then(|join| join.finish(self.shard, &mut report));
        let sources = Sources { boards: boards_name, claims: claims_name.clone(), boards_have_ids: has_ids };
        let mut part = Part::new(report, scanned, sources, claims);
        part.invalid.extend(first_invalid.into_iter().filter_map(OnceLock::into_inner).map(Into::into));
        Ok((part, log))
    }
}
