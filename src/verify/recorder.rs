//! The ordered end of a check: it gives mismatches their places, and builds the report.

use std::io::Write;
use std::sync::atomic::Ordering;

use super::findings::{Counts, Findings, Judge};
use super::tally::Totals;
use super::{Json, Mismatch, Report};
use crate::batch::sink::Sink;
use crate::batch::stage::Origin;
use crate::buffer::Buffer;
use crate::format::compression::Compression;
use crate::format::fields::Value;
use crate::puzzle::with_puzzle;
use crate::{Input, Output, Result};

pub(super) struct Recorder<'f, 'a> {
    pub(super) report: Report,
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
            if report.mismatches.len() < Report::MAX_MISMATCHES {
                report.mismatches.push(Mismatch {
                    index,
                    id: Json::new(id),
                    expected,
                    claimed: Json::new(claimed),
                    line,
                    offset,
                });
            }
            if let Some(log) = &mut self.log {
                log.push(index, id, expected, claimed, [line, offset]);
            }
            start = end;
        }
        found.text.clear();

        let wants_misses = judge.lists_all || report.mismatches.len() < Report::MAX_MISMATCHES;
        judge.wants_misses.store(wants_misses, Ordering::Relaxed);
        judge.wants_suspects.store(report.diagnosis.is_open(report.wrong_numbers()), Ordering::Relaxed);
        self.log.as_mut().map_or(Ok(()), Log::write_pieces)
    }

    /// The report, and the output, which is yet to be committed.
    pub(super) fn finish(mut self) -> (Report, Option<Log<'a>>) {
        self.totals.add_to(&mut self.report);
        (self.report, self.log)
    }
}

/// An output for every mismatch, as JSON Lines.
pub(super) struct Log<'a> {
    sink: Sink<'a>,
    compression: Option<Compression>,
    lines: Buffer,
}

impl<'a> Log<'a> {
    /// It is written in pieces of one size, so that compressed bytes do not depend on how the input arrives.
    const PIECE: usize = 1 << 20;

    pub(super) fn open<'i>(
        output: Output<'a>,
        inputs: impl IntoIterator<Item = &'i Input<'i>>,
    ) -> Result<Self> {
        output.check_can_take(None)?;
        let compression = output.compression();
        let sink = Sink::open(output)?;
        inputs.into_iter().flat_map(Input::identities).try_for_each(|input| sink.refuse_if_input(&input))?;
        Ok(Self { sink, compression, lines: Buffer::default() })
    }

    /// Adds the line that a [`Mismatch`] serialises as, without allocating.
    fn push(
        &mut self,
        index: u64,
        id: &[u8],
        expected: u16,
        claimed: &[u8],
        [line, offset]: [Option<u64>; 2],
    ) {
        for (key, value) in [
            (&b"{\"index\":"[..], Value::Integer(index)),
            (b",\"id\":", Value::Json(id)),
            (b",\"expected\":", Value::Integer(expected.into())),
            (b",\"claimed\":", Value::Json(claimed)),
            (b",\"line\":", line.map_or(Value::Absent, Value::Integer)),
        ] {
            self.lines.push(key);
            value.write_or_null(&mut self.lines);
        }
        if let Some(offset) = offset {
            self.lines.push(b",\"offset\":");
            self.lines.push_decimal(offset);
        }
        self.lines.push(b"}\n");
    }

    pub(super) fn add(
        &mut self,
        Mismatch { index, id, expected, claimed, line, offset }: &Mismatch,
    ) -> Result<()> {
        let [id, claimed] = [id, claimed].map(|json| json.as_ref().map_or("null", Json::as_str).as_bytes());
        self.push(*index, id, *expected, claimed, [*line, *offset]);
        self.write_pieces()
    }

    fn write_pieces(&mut self) -> Result<()> {
        let whole = self.lines.len() / Self::PIECE * Self::PIECE;
        (0..whole).step_by(Self::PIECE).try_for_each(|start| self.write(start..start + Self::PIECE))?;
        self.lines.remove_first(whole);
        Ok(())
    }

    fn write(&mut self, piece: std::ops::Range<usize>) -> Result<()> {
        let (mut bytes, mut packed) = (&self.lines[piece], Vec::new());
        if let Some(compression) = self.compression {
            compression.compress(bytes, &mut packed);
            bytes = &packed;
        }
        self.sink.attempt(|sink| sink.write_all(bytes))
    }

    pub(super) fn commit(mut self) -> Result<()> {
        self.write(0..self.lines.len())?;
        self.sink.commit()
    }
}
