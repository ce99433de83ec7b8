//! The job that checks claims.

use std::sync::Mutex;

use super::findings::Judge;
use super::join::Join;
use super::log::Log;
use super::options::ids_and_lines;
use super::ordered::Ordered;
use super::part::Sources;
use super::recorder::Recorder;
use super::stage::{Check, Pairing};
use super::{Part, Report, Verify, VerifyError};
use crate::batch::feed::Feed;
use crate::batch::records::RecordFile;
use crate::batch::scan::Scan;
use crate::puzzle::with_puzzle;
use crate::{Error, Input, InvalidBoard, Job, Shard, Undivided};

const NO_PANIC: &str = "a panic ends the job";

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
        let inputs: Vec<_> = answers.iter().chain([&boards]).collect();
        let log = mismatches.map(|output| Log::open(output, &inputs)).transpose()?;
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
        let judge = &Judge::new(self.backend, last_number, log.is_some());
        let check = Check {
            selection: if is_own { selection.clone() } else { ids_and_lines() },
            pairing,
            judge,
            by_reference: verify.by_reference,
            all_rounds: verify.all_rounds || !is_own,
        };
        let (mut recorder, mut has_ids) = (Recorder::new(&boards_name, log), false);
        let first_invalid = Mutex::new(Vec::new());
        let remember = |board: &InvalidBoard| {
            let mut first = first_invalid.lock().expect(NO_PANIC);
            if first.len() < Part::MAX_INVALID {
                first.push(board.clone());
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
        Ok((Part::new(report, scanned, sources, claims, first_invalid.into_inner().expect(NO_PANIC)), log))
    }
}
