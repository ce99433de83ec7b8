//! `bitfall stats`.

use std::fmt::{self, Formatter};
use std::path::PathBuf;

use bitfall::PuzzleKind;
use bitfall::dataset::{Catch, Histogram, Stats};
use console::style;
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::Failure;
use super::figures::{self, percent};
use super::files::{inputs, is_typed};
use super::meter::Meter;
use super::work::WorkOptions;

const EXAMPLES: &str = "\
Examples:
  bitfall stats data/friends.txt                  would these cases catch the usual mistakes?
  bitfall stats test/*.in                         several files count as one dataset
  bitfall gen blocks --count 1M | bitfall stats --json";

const BINS: usize = 10;
const BAR_WIDTH: u64 = 40;

/// Show what a dataset holds, and which known mistakes it would catch
///
/// Answers and rounds are worked out, not read from the file. On a large file, the duplicates and
/// the mistakes are measured on a sample, and marked as such.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files of boards, all of one puzzle; none, or -, reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    work: WorkOptions,
}

pub(super) fn run(Args { files, json, work }: Args) -> Result<(), Failure> {
    let meter = Meter::start("Read", is_typed(&files), false);
    let stats = work.job(&meter).stats(inputs(&files))?;
    drop(meter);
    super::print(if json { format!("{}\n", to_json(&stats)) } else { Report(&stats).to_string() })
}

fn to_json(stats: &Stats) -> Value {
    let histogram = |histogram: &Histogram| {
        let counts: Vec<_> = histogram.iter().collect();
        json!({ "min": histogram.min(), "mean": histogram.mean(), "max": histogram.max(), "counts": counts })
    };
    let pitfall = |&Catch { pitfall, caught, tried, is_sampled, .. }: &Catch| {
        json!({
            "name": pitfall.name,
            "caught": caught > 0,
            "boards": caught,
            "tried": tried,
            "sampled": is_sampled,
            "advice": pitfall.advice,
        })
    };
    json!({
        "puzzle": stats.puzzle,
        "boards": stats.boards,
        "duplicates": stats.duplicates,
        "duplicates_estimated": stats.duplicates_are_estimated,
        "rows": histogram(&stats.rows),
        "cols": histogram(&stats.cols),
        "answer": histogram(&stats.answers),
        "rounds": histogram(&stats.rounds),
        "pitfalls": stats.pitfalls.iter().map(pitfall).collect::<Vec<_>>(),
    })
}

struct Report<'a>(&'a Stats);

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Stats { puzzle, boards, rows, cols, answers, rounds, duplicates, .. } = self.0;
        let Some(puzzle) = puzzle else { return writeln!(f, "0 boards") };
        let plural = if *duplicates == 1 { "" } else { "s" };
        let estimate = if self.0.duplicates_are_estimated { " (an estimate)" } else { "" };
        writeln!(
            f,
            "{} of {puzzle}, with {} duplicate{plural}{estimate}",
            figures::boards(*boards),
            HumanCount(*duplicates)
        )?;
        if *puzzle == PuzzleKind::Blocks && rows == cols {
            self.write_histogram(f, "Side", rows)?;
        } else {
            self.write_histogram(f, "Rows", rows)?;
            self.write_histogram(f, "Columns", cols)?;
        }
        self.write_histogram(f, "Answer", answers)?;
        self.write_histogram(f, "Rounds", rounds)?;
        self.write_pitfalls(f)
    }
}

impl Report<'_> {
    fn write_histogram(&self, f: &mut Formatter<'_>, title: &str, histogram: &Histogram) -> fmt::Result {
        let (bins, all) = (histogram.bins(BINS), self.0.boards);
        let (Some(mean), Some((mode, count))) = (histogram.mean(), histogram.mode()) else { return Ok(()) };
        if count == all {
            return writeln!(f, "\n{}  always {mode}", style(title).bold());
        }
        writeln!(f, "\n{}  mean {mean:.1}, commonest {mode} ({})", style(title).bold(), percent(count, all))?;
        let tallest = bins.iter().fold(1, |tallest, &(_, boards)| boards.max(tallest));
        let digits = HumanCount(tallest).to_string().len();
        for (values, boards) in bins {
            let (values, count) = (values.to_string(), HumanCount(boards).to_string());
            let line = format!(
                "  {values:>10}  {count:>digits$} {:>6}  {}",
                percent(boards, all),
                style(bar(boards, tallest)).cyan()
            );
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }

    fn write_pitfalls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (caught, missed): (Vec<&Catch>, Vec<_>) =
            self.0.pitfalls.iter().partition(|catch| catch.caught > 0);
        writeln!(f, "\n{}  {} of {} caught", style("Pitfalls").bold(), caught.len(), self.0.pitfalls.len())?;
        let width = self.0.pitfalls.iter().fold(0, |width, catch| catch.pitfall.name.len().max(width));
        for &Catch { pitfall, caught, tried, is_sampled, .. } in caught {
            let by = if is_sampled {
                format!("about {} of the boards", percent(caught, tried))
            } else {
                figures::boards(caught)
            };
            writeln!(f, "  {}  {pitfall:width$}  by {by}", style("caught").green())?;
        }
        for &Catch { pitfall, tried, is_sampled, .. } in missed {
            let label = style("missed").red().bold();
            if is_sampled {
                writeln!(
                    f,
                    "  {label}  {pitfall:width$}  in a sample of {}; others may catch it",
                    figures::boards(tried)
                )?;
            } else {
                writeln!(f, "  {label}  {pitfall}")?;
            }
            writeln!(f, "          {}", style(pitfall.advice).dim())?;
        }
        if self.0.pitfalls.iter().any(|catch| catch.is_sampled) {
            writeln!(f, "  The shares are estimates, from a random sample of the distinct boards.")?;
        }
        Ok(())
    }
}

/// A bar in eighths of a character. Anything above zero shows.
fn bar(value: u64, most: u64) -> String {
    let eighths = (u128::from(value) * u128::from(8 * BAR_WIDTH)).div_ceil(most.into()) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
