//! Reports, as a person reads them.

use bitfall::explain::TextStyle;
use bitfall::shell::printable;
use bitfall::stress::{Actual, Counterexample, Report, Verdict};
use console::{Alignment, Style, pad_str, style};
use indicatif::HumanCount;

use crate::cli::figures::boards;

/// A longer board is given by its size, in a table and in the news of a first failure.
const LONGEST_BOARD: usize = 72;

/// A game with more lines is cut short.
const LONGEST_GAME: usize = 80;

fn colour(verdict: Option<Verdict>) -> Style {
    match verdict {
        Some(Verdict::Passed) => Style::new().green().bold(),
        Some(_) => Style::new().red().bold(),
        None => Style::new().yellow().bold(),
    }
}

/// The board, and the two answers.
pub(super) fn brief(failure: &Counterexample) -> String {
    let (board, (rows, cols)) = (failure.board(), failure.size());
    // Ids of one digit need nothing between them.
    let board = Some(board.replace(' ', "")).filter(|tight| tight.len() < rows * (cols + 1)).unwrap_or(board);
    let board = if board.len() <= LONGEST_BOARD { board } else { format!("a board of {rows}x{cols}") };
    format!("{board}, expected {}, got {}", failure.expected, printable(&failure.actual.to_string()))
}

/// All there is to say about a solution that has a verdict.
pub(super) fn story(report: &Report, verdict: Verdict, replay: Option<String>, layout: TextStyle) -> String {
    let (name, shown) = (printable(&report.solution), colour(Some(verdict)).apply_to(verdict));
    let mut parts = vec![match (&report.counterexample, verdict) {
        (_, Verdict::Passed) => format!("{name}: {shown} {} (seed {})", boards(report.cases), report.seed),
        (Some(failure), _) => format!("{name}: {shown} on {}", brief(failure)),
        (None, _) => format!("{name}: {shown}"),
    }];
    parts[0].extend(report.message.iter().map(|message| format!("\n  {}", printable(message))));
    let titled = |title: &str, body: &str| {
        let lines = body.lines().map(|line| format!("\n  {}", printable(line)));
        format!("{}{}", style(title).bold(), lines.collect::<String>())
    };
    parts.extend(report.counterexample.iter().map(|failure| played_out(failure, layout)));
    parts.extend(report.pitfall.map(|it| titled(&format!("Likely mistake: {}", it.name), it.advice)));
    let title = if verdict == Verdict::CompileError { "The compiler said:" } else { "It printed:" };
    parts.extend((!report.output.is_empty()).then(|| titled(title, &report.output)));
    let call =
        report.counterexample.as_ref().and_then(|failure| Some((failure.call.as_ref()?, failure.expected)));
    parts.extend(call.map(|(call, expected)| titled(&format!("This call should give {expected}:"), call)));
    parts.extend(replay.map(|replay| titled("To replay:", &replay)));
    parts.join("\n\n") + "\n"
}

fn played_out(failure: &Counterexample, layout: TextStyle) -> String {
    let game = failure.game().text(layout);
    let mut shown = Vec::new();
    // The title, the first rounds, and as many more as there is room for.
    for (place, part) in game.trim_end().split("\n\n").enumerate() {
        if place > 1 && shown.len() > LONGEST_GAME {
            shown.push("(`bitfall explain` shows the later rounds)");
            break;
        }
        shown.extend(part.lines().chain([""]));
    }
    shown.join("\n").trim_end().into()
}

/// The lines of a table whose first column has this width.
pub(super) struct Table(pub(super) usize);

impl Table {
    pub(super) fn heading(&self) -> String {
        let heading =
            format!("{}  {:13}  {:>9}  Smallest failure", self.name("Solution"), "Verdict", "Boards");
        format!("{}\n", style(heading).bold())
    }

    pub(super) fn row(&self, report: &Report) -> String {
        let verdict = report.verdict.as_ref().ok().copied();
        let shown =
            colour(verdict).apply_to(verdict.map_or_else(|| "not tested".into(), |it| it.to_string()));
        let failure = report.counterexample.as_ref().map(|failure| match failure.actual {
            Actual::Nothing => brief(failure).replace(", got no answer", ""),
            _ => brief(failure),
        });
        let remarks: Vec<_> = failure.into_iter().chain(report.remark().as_deref().map(printable)).collect();
        let pitfall = report.pitfall.map(|pitfall| format!(" ({pitfall})")).unwrap_or_default();
        let (name, cases) = (self.name(&report.solution), HumanCount(report.cases).to_string());
        format!("{name}  {shown:13}  {cases:>9}  {}{pitfall}", remarks.join(": ")).trim_end().to_owned()
            + "\n"
    }

    fn name(&self, name: &str) -> String {
        pad_str(&printable(name), self.0, Alignment::Left, None).into()
    }
}
