//! The report for people.

use std::fmt::{self, Formatter};
use std::path::Path;

use bitfall::Shard;
use bitfall::shell::{self, printable};
use bitfall::verify::{Json, Mismatch, Report, Stray, Strays};
use console::style;
use indicatif::HumanCount;

use super::table::{grouped, write_table, write_title};
use super::{MAX_SHOWN, Setup};
use crate::cli::figures::{self, percent};
use crate::cli::files::{self, is_dash};

/// A table with more rows than this groups them.
const MAX_ROWS: usize = 12;
const MISMATCHES_SHOWN: usize = 5;
const STRAYS_SHOWN: usize = 3;
/// The most characters that are shown of an id or a claim.
const VALUE_WIDTH: usize = 48;

pub(super) struct Page<'a> {
    pub(super) report: &'a Report,
    pub(super) setup: &'a Setup,
    pub(super) shard: Shard,
    /// Whether every mismatch has been written out.
    pub(super) is_listed: bool,
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_totals(f)?;
        self.write_sizes(f)?;
        self.write_rounds(f)?;
        self.write_mismatches(f)?;
        self.write_pitfalls(f)
    }
}

impl Page<'_> {
    fn write_totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let &Report { checked, right, wrong, invalid, missing, non_numeric, .. } = self.report;
        let puzzle = self.report.puzzle().map(|puzzle| format!(" of {puzzle}")).unwrap_or_default();
        write!(
            f,
            "{}{puzzle}: {}",
            figures::boards(checked),
            style(format!("{} right", HumanCount(right))).green().bold()
        )?;
        if checked > 0 {
            write!(f, " ({})", percent(right, checked))?;
        }
        let red = |count: u64, what: &str| {
            let text = style(format!("{} {what}", HumanCount(count)));
            if count > 0 { text.red().bold() } else { text }
        };
        write!(f, ", {}", red(wrong, "wrong"))?;
        if invalid > 0 {
            let shown = if invalid > MAX_SHOWN {
                format!(" (the first {MAX_SHOWN} are shown)")
            } else {
                String::new()
            };
            write!(f, "; {} and not checked{shown}", red(invalid, "invalid"))?;
        }
        writeln!(f, "\n{}", style(self.source()).dim())?;

        if missing > 0 {
            writeln!(
                f,
                "  {} no claim, which counts as wrong",
                counted(missing, "board has", "boards have")
            )?;
        }
        if non_numeric > 0 {
            let hint = if self.setup.last_number { "" } else { "; --last-number reads free text" };
            writeln!(
                f,
                "  {} no number, which counts as wrong{hint}",
                counted(non_numeric, "claim is", "claims are")
            )?;
        }
        let Report { surplus_claims, unknown_ids, duplicate_ids, shared_ids, .. } = self.report;
        write_strays(f, surplus_claims, ["claim is", "claims are"], "left over after the last board")?;
        write_strays(f, unknown_ids, ["claim has", "claims have"], "an unknown id")?;
        write_strays(f, duplicate_ids, ["claim has", "claims have"], "a duplicate id")?;
        write_strays(f, shared_ids, ["claim has", "claims have"], "an id that several boards share")
    }

    /// Where the claims came from, and how they were checked.
    fn source(&self) -> String {
        let Setup { file, answers, last_number, reference, .. } = self.setup;
        let field =
            self.report.answer_field.as_ref().map(|field| format!("the field `{}` of ", printable(field)));
        let pairing = match answers {
            None => "",
            Some(_) if self.report.joined => ", joined by id",
            Some(_) => ", in order",
        };
        format!(
            "Claims: {}{}{}{pairing}{}",
            if *last_number { "the last number in " } else { "" },
            field.unwrap_or_default(),
            name(answers.as_ref().unwrap_or(file).as_ref()),
            if *reference { "; checked by the reference solver" } else { "" },
        )
    }

    fn write_sizes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let by_size = &self.report.by_size;
        let sizes = by_size
            .iter()
            .flat_map(|(&rows, by_cols)| by_cols.iter().map(move |(&cols, &score)| (rows, cols, score)));
        if sizes.clone().count() <= MAX_ROWS {
            let rows: Vec<_> = sizes.map(|(rows, cols, score)| (format!("{rows}x{cols}"), score)).collect();
            return write_table(f, "By size", "", &rows);
        }
        let note =
            if sizes.clone().all(|(rows, cols, _)| rows == cols) { "the side" } else { "the longer side" };
        let by_longer_side = sizes.map(|(rows, cols, score)| (rows.max(cols).into(), score));
        write_table(f, "By size", note, &grouped(by_longer_side, |side| side.div_ceil(5)))
    }

    fn write_rounds(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { by_rounds, checked, .. } = self.report;
        let counted = by_rounds.values().map(|score| score.checked).sum();
        let note = format!("in a sample of {}; --all-rounds counts all", figures::boards(counted));
        // Most games are short, so the groups double in width.
        let group = |rounds: u16| {
            if by_rounds.len() <= MAX_ROWS || rounds <= 4 { rounds } else { rounds.next_power_of_two() }
        };
        let rows = grouped(by_rounds.iter().map(|(&rounds, &score)| (rounds, score)), group);
        write_table(f, "By rounds", if counted < *checked { &note } else { "" }, &rows)
    }

    fn write_mismatches(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { mismatches, wrong, .. } = self.report;
        let shown = &mismatches[..mismatches.len().min(MISMATCHES_SHOWN)];
        let note = match self.is_listed {
            _ if shown.is_empty() => return Ok(()),
            _ if shown.len() as u64 == *wrong => String::new(),
            false => format!("the first {} of {}; -o FILE lists all", shown.len(), HumanCount(*wrong)),
            true => format!("the first {} of {}", shown.len(), HumanCount(*wrong)),
        };
        write_title(f, "Mismatches", &note)?;
        let file = Path::new(&self.setup.file);
        let word = if is_dash(file) { "-".into() } else { shell::path(file) };
        let puzzle = &self.setup.explain_options;
        // Only a merge knows the indices of a later shard's boards, and so how to explain them.
        let knows_indices = self.shard.number() == 1;
        for Mismatch { index, id, expected, claimed, line, offset, .. } in shown {
            let place = match (offset, line) {
                (Some(offset), _) => format!("{}, byte {offset}", name(file)),
                (None, Some(line)) => format!("{}:{line}", name(file)),
                (None, None) if knows_indices => format!("{}, index {index}", name(file)),
                (None, None) => format!("{}, index {index} of shard {}", name(file), self.shard),
            };
            let id = id.as_ref().map(|id| format!(", id {}", value(id))).unwrap_or_default();
            let claimed = claimed.as_ref().map_or("nothing".into(), value);
            writeln!(
                f,
                "  {place}{id}: expected {}, claimed {}",
                style(expected).green(),
                style(claimed).red()
            )?;
            if knows_indices {
                writeln!(
                    f,
                    "    {}",
                    style(format!("bitfall explain {word} --index {index}{puzzle}")).dim()
                )?;
            }
        }
        Ok(())
    }

    fn write_pitfalls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let report = self.report;
        let pitfalls: Vec<_> = report.pitfalls().collect();
        let (compared, numbers) = (report.compared_with_pitfalls(), report.wrong_numbers());
        let kind = if numbers == report.wrong { "claim" } else { "number" };
        let claims = match compared {
            _ if pitfalls.is_empty() => return Ok(()),
            1 => format!("the one wrong {kind} fits"),
            2 => format!("both wrong {kind}s fit"),
            _ if compared == numbers => format!("all {compared} wrong {kind}s fit"),
            _ => format!(
                "the first {compared} of the {} wrong {kind}s were compared, and all fit",
                HumanCount(numbers)
            ),
        };
        let (title, which) = if pitfalls.len() == 1 {
            ("Pitfall", "this known mistake")
        } else {
            ("Pitfalls", "each of these known mistakes")
        };
        write_title(f, title, &format!("{claims} {which}"))?;
        pitfalls
            .iter()
            .try_for_each(|pitfall| writeln!(f, "  {}\n    {}", style(pitfall).yellow(), pitfall.advice))
    }
}

fn write_strays(f: &mut Formatter<'_>, strays: &Strays, [one, many]: [&str; 2], what: &str) -> fmt::Result {
    if strays.count == 0 {
        return Ok(());
    }
    let place = |Stray { id, line, .. }: &Stray| match id {
        Some(id) => format!("{} at line {line}", value(id)),
        None => format!("line {line}"),
    };
    let places: Vec<_> = strays.first.iter().take(STRAYS_SHOWN).map(place).collect();
    let more = if strays.count > places.len() as u64 { ", …" } else { "" };
    writeln!(f, "  {} {what}: {}{more}", counted(strays.count, one, many), places.join(", "))
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", style(HumanCount(count)).red().bold(), if count == 1 { one } else { many })
}

fn name(path: &Path) -> String {
    printable(&files::name(path))
}

/// Free text tends to end with its claim, so a long value loses its middle.
fn value(json: &Json) -> String {
    let characters: Vec<char> = json.as_str().chars().collect();
    if characters.len() <= VALUE_WIDTH {
        return printable(json.as_str());
    }
    let (start, end) =
        (&characters[..VALUE_WIDTH / 3], &characters[characters.len() - 2 * VALUE_WIDTH / 3..]);
    printable(&start.iter().chain(&['…']).chain(end).collect::<String>())
}
