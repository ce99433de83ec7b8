//! The reports as CSV.

use super::Report;
use crate::buffer::Buffer;
use crate::format::csv::write::write_text;
use crate::shell::printable;
use crate::stress::{Actual, Verdict};

const HEADER: &str = "solution,puzzle,verdict,passed,cases,seed,board,expected,actual,pitfall,message\n";

pub(super) fn write(reports: &[Report], out: &mut Buffer) {
    out.push(HEADER.as_bytes());
    for report in reports {
        let (verdict, failure) = (report.verdict.as_ref().ok(), report.counterexample.as_ref());
        let cells = [
            Some(report.solution.clone()),
            report.puzzle.map(|puzzle| puzzle.to_string()),
            verdict.map(|verdict| verdict.name().into()),
            verdict.map(|&verdict| u8::from(verdict == Verdict::Passed).to_string()),
            Some(report.cases.to_string()),
            Some(report.seed.to_string()),
            failure.map(super::Counterexample::board),
            failure.map(|failure| failure.expected.to_string()),
            failure
                .filter(|failure| failure.actual != Actual::Nothing)
                .map(|it| printable(&it.actual.to_string())),
            report.pitfall.map(|pitfall| pitfall.name.into()),
            report.remark().as_deref().map(printable),
        ];
        for (place, cell) in cells.iter().enumerate() {
            match cell {
                // A negative number is no formula.
                Some(cell) if cell.starts_with('-') && cell.parse::<i64>().is_ok() => {
                    out.push(cell.as_bytes());
                }
                Some(cell) => write_text(cell.as_bytes(), out),
                None => {}
            }
            out.push(if place + 1 < cells.len() { b"," } else { b"\n" });
        }
    }
}
