//! The check of one shard, and the joining of such checks.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::log::Log;
use super::{Mismatch, Report, Stray, Verdict, VerifyError};
use crate::parts::Finished;
use crate::{Cause, Error, Input, InvalidBoard, Output, Summary};

/// What [`Job::verify_part`](crate::Job::verify_part) found. It serialises as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Its indices and lines count from the shard's start, and it knows of no unknown ids.
    pub report: Report,
    /// The boards, valid or not, and the lines by which those of later shards are moved.
    boards: u64,
    lines: u64,
    sources: Sources,
    claims: Option<ClaimsMet>,
    invalid: Vec<Invalid>,
}

/// An [`InvalidBoard`] with its cause in words.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Invalid {
    file: String,
    line: u64,
    offset: Option<u64>,
    board: u64,
    cause: String,
    row: String,
}

impl From<InvalidBoard> for Invalid {
    fn from(InvalidBoard { file, line, board, cause, row, offset }: InvalidBoard) -> Self {
        Self { file, line, offset, board, cause: cause.to_string(), row }
    }
}

/// What decides whether a check had anything to check.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sources {
    pub(super) boards: String,
    pub(super) claims: String,
    pub(super) boards_have_ids: bool,
}

/// A shard's part in a join. Claims are known by their places in their input.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ClaimsMet {
    /// Those that a board has taken, and again those that a second one has.
    pub(super) taken: Vec<u32>,
    /// This shard's share of all claims, so that a merge can name any of them without their file.
    pub(super) share: Vec<Stray>,
    /// Those of its share whose id an earlier claim has.
    pub(super) duplicates: Vec<u32>,
}

impl Part {
    /// The most invalid boards that a part remembers.
    pub const MAX_INVALID: usize = 10;

    pub(super) fn new(
        report: Report,
        scanned: Summary,
        sources: Sources,
        claims: Option<ClaimsMet>,
        invalid: Vec<InvalidBoard>,
    ) -> Self {
        let invalid = invalid.into_iter().map(Into::into).collect();
        Self { report, boards: scanned.records, lines: scanned.lines, sources, claims, invalid }
    }

    /// The first invalid boards of all shards, numbered as in the whole input. Each cause is only its words.
    #[must_use]
    pub fn first_invalid(parts: &[Self]) -> Vec<InvalidBoard> {
        let (mut found, mut boards, mut lines) = (Vec::new(), 0, 0);
        for part in parts {
            for Invalid { file, line, offset, board, cause, row } in part.invalid.iter().cloned() {
                // The lines of a job folder's file do not follow on from those of other shards.
                let (line, offset) =
                    if file == part.sources.boards { (lines + line, None) } else { (line, offset) };
                found.push(InvalidBoard {
                    file,
                    line,
                    offset,
                    board: boards + board,
                    cause: Cause::BadRecord(cause),
                    row,
                });
            }
            (boards, lines) = (boards + part.boards, lines + part.lines);
        }
        found.truncate(Self::MAX_INVALID);
        found
    }

    /// How the shard has ended. Unlike a whole check, it may well have no boards.
    #[must_use]
    pub fn verdict(&self) -> Verdict {
        if self.boards + self.report.invalid == 0 { Verdict::Right } else { self.report.verdict() }
    }

    /// The report on a whole input.
    pub(super) fn conclude(self) -> Result<Report, VerifyError> {
        let Self { report, sources: Sources { boards, claims, boards_have_ids }, .. } = self;
        match (report.checked, report.joined) {
            (0, _) if report.invalid == 0 => Err(VerifyError::NoBoards { file: boards }),
            (1.., true) if !boards_have_ids => Err(VerifyError::NoIds { boards, claims }),
            (1.., false) if report.missing == report.checked && report.surplus_claims.count == 0 => {
                Err(VerifyError::NoClaims { file: claims, field: report.answer_field })
            }
            _ => Ok(report),
        }
    }

    /// Moves a later shard's mismatch to its place after this part.
    fn place(&self, mismatch: &mut Mismatch) {
        mismatch.index += self.boards;
        (mismatch.line, mismatch.offset) = (mismatch.line.map(|line| line + self.lines), None);
    }

    fn copy_mismatches(&self, file: &Path, log: &mut Log<'_>) -> crate::Result<()> {
        let failed = |error: io::Error| Error::Read { file: file.display().to_string(), error };
        for line in BufReader::new(File::open(file).map_err(failed)?).lines() {
            let mut mismatch =
                serde_json::from_str(&line.map_err(failed)?).map_err(|error| failed(error.into()))?;
            self.place(&mut mismatch);
            log.push((&mismatch).into());
            log.write()?;
        }
        Ok(())
    }
}

impl Report {
    /// Joins the checks of all shards, in order, into the report of the undivided check. If each part's
    /// file in `folder` has its mismatches, `mismatches` receives them all.
    ///
    /// # Errors
    ///
    /// If there was nothing to verify, and if a part or the output fails.
    pub fn merge(
        parts: Vec<Part>,
        folder: &Finished,
        mismatches: Option<Output<'_>>,
    ) -> Result<Self, VerifyError> {
        let mut log =
            mismatches.map(|output| Log::open(output, &[&Input::path(folder.path())])).transpose()?;
        let mut whole = Part::new(Self::default(), Summary::default(), Sources::default(), None, Vec::new());
        let mut claims: Option<ClaimsMet> = None;
        for (mut part, (_, file)) in parts.into_iter().zip(folder.parts()) {
            log.iter_mut().try_for_each(|log| whole.copy_mismatches(&file, log))?;
            part.report.mismatches.iter_mut().for_each(|mismatch| whole.place(mismatch));
            whole.report.append(part.report);
            (whole.boards, whole.lines) = (whole.boards + part.boards, whole.lines + part.lines);
            part.sources.boards_have_ids |= whole.sources.boards_have_ids;
            whole.sources = part.sources;
            if let Some(met) = part.claims {
                claims.get_or_insert_default().append(met);
            }
        }
        if let Some(claims) = claims {
            claims.add_strays_to(&mut whole.report);
        }
        let report = whole.conclude()?;
        log.map(Log::commit).transpose()?;
        Ok(report)
    }
}

impl ClaimsMet {
    fn append(&mut self, later: Self) {
        self.taken.extend(later.taken);
        self.share.extend(later.share);
        self.duplicates.extend(later.duplicates);
    }

    /// Replaces what the shards could tell of the claims without a board of their own.
    fn add_strays_to(self, report: &mut Report) {
        let mut takers = vec![0_u8; self.share.len()];
        for place in self.taken {
            if let Some(takers) = takers.get_mut(place as usize) {
                *takers = takers.saturating_add(1);
            }
        }
        (report.unknown_ids, report.duplicate_ids, report.shared_ids) = Default::default();
        for (place, (stray, takers)) in (0..).zip(self.share.into_iter().zip(takers)) {
            match takers {
                1 => {}
                0 if self.duplicates.binary_search(&place).is_ok() => report.duplicate_ids.push(|| stray),
                0 => report.unknown_ids.push(|| stray),
                _ => report.shared_ids.push(|| stray),
            }
        }
    }
}
