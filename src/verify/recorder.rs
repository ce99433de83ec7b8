//! The ordered end of a check: it gives mismatches their places, and builds the report.

use std::sync::atomic::Ordering;

use super::Report;
use super::findings::{Counts, Findings, Judge};
use super::log::{Entry, Log};
use super::tally::Totals;
use crate::Result;
use crate::batch::stage::Origin;
use crate::puzzle::with_puzzle;

pub(super) struct Recorder<'f, 'a> {
    report: Report,
    totals: Totals,
    log: Option<Log<'a>>,
    /// The input's name. The lines of any other file, such as a part in a job folder, are not its own.
    file: &'f str,
}

impl<'f, 'a> Recorder<'f, 'a> {
    pub(super) fn new(file: &'f str, log: Option<Log<'a>>) -> Self {
        Self { report: Report::default(), totals: Totals::new(), log, file }
    }

    /// Takes in the next findings, and leaves them empty.
    pub(super) fn record(&mut self, origin: Origin<'_>, found: &mut Findings, judge: &Judge) -> Result<()> {
        let report = &mut self.report;
        report.diagnosis.puzzle = Some(origin.puzzle);
        for (compared, suspect) in (report.wrong_numbers()..).zip(found.suspects.drain(..)) {
            with_puzzle!(origin.puzzle, P => report.diagnosis.compare::<P>(compared, &suspect));
        }
        let Counts { right, wrong, missing, non_numeric } = std::mem::take(&mut found.counts);
        report.checked += right + wrong;
        report.right += right;
        report.wrong += wrong;
        report.missing += missing;
        report.non_numeric += non_numeric;
        self.totals.take_from(&mut found.tally);

        let (has_lines, mut start) = (origin.file == self.file, 0);
        for miss in found.misses.drain(..) {
            let [id_end, end] = miss.ends;
            let (id, claimed) = (&found.text[start..id_end], &found.text[id_end..end]);
            let (index, expected) = (origin.boards_before + miss.index, miss.expected);
            let line = miss.line.filter(|_| has_lines).map(|line| origin.lines_before + line + 1);
            let offset = line.and_then(|line| (origin.offset_of)(line - 1));
            let entry = Entry { index, id, expected, claimed, line, offset };
            if report.mismatches.len() < Report::MAX_MISMATCHES {
                report.mismatches.push(entry.into());
            }
            if let Some(log) = &mut self.log {
                log.push(entry);
            }
            start = end;
        }
        found.text.clear();

        let wants_misses = judge.lists_all || report.mismatches.len() < Report::MAX_MISMATCHES;
        judge.wants_misses.store(wants_misses, Ordering::Relaxed);
        judge.wants_suspects.store(report.diagnosis.is_open(report.wrong_numbers()), Ordering::Relaxed);
        self.log.as_mut().map_or(Ok(()), Log::write)
    }

    /// The report, and the output, which is yet to be committed.
    pub(super) fn finish(mut self) -> (Report, Option<Log<'a>>) {
        self.totals.add_to(&mut self.report);
        (self.report, self.log)
    }
}
