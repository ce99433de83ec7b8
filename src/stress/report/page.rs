//! The reports as a page.

use super::{Counterexample, Report};
use crate::explain::escape::markup;
use crate::shell::printable;
use crate::stress::Verdict;

/// A game with more cells than this, over all its rounds, is shown only as its call.
const MOST_DRAWN: usize = 20_000;

pub(super) fn write(reports: &[Report]) -> String {
    let count = |wanted: &str| reports.iter().filter(|report| class(report) == wanted).count();
    let untested = Some(count("untested")).filter(|&count| count > 0);
    format!(
        include_str!("page.html"),
        passed = count("passed"),
        failed = count("failed"),
        untested = untested.map_or_else(String::new, |count| format!(", {count} not tested")),
        seed = reports.first().map_or(0, |report| report.seed),
        rows = reports.iter().enumerate().map(row).collect::<String>(),
        sections = reports
            .iter()
            .enumerate()
            .filter(|(_, it)| class(it) != "passed")
            .map(section)
            .collect::<String>(),
        style = include_str!("page.css"),
    )
}

fn class(report: &Report) -> &'static str {
    match report.verdict {
        Ok(Verdict::Passed) => "passed",
        Ok(_) => "failed",
        Err(_) => "untested",
    }
}

fn verdict(report: &Report) -> String {
    let words = report.verdict.as_ref().map_or_else(|_| "not tested".into(), Verdict::to_string);
    format!("<span class=\"{}\">{words}</span>", class(report))
}

/// Anyone's text, as it was written.
fn text(text: &str) -> String {
    markup(&text.lines().map(printable).collect::<Vec<_>>().join("\n"))
}

fn row((place, report): (usize, &Report)) -> String {
    let name = text(&report.solution);
    format!(
        "<tr><td>{}<td>{}<td>{}<td class=\"number\">{}<td class=\"number\">{:.1} s<td>{}\n",
        if class(report) == "passed" { name } else { format!("<a href=\"#solution-{place}\">{name}</a>") },
        report.puzzle.map(|puzzle| puzzle.to_string()).unwrap_or_default(),
        verdict(report),
        report.cases,
        report.elapsed.as_secs_f64(),
        report.pitfall.map_or("", |pitfall| pitfall.name),
    )
}

fn section((place, report): (usize, &Report)) -> String {
    let failure = report.counterexample.as_ref();
    let parts = [
        failure.map(|it| {
            format!("<p>Expected <b>{}</b>, got <b>{}</b>.</p>", it.expected, text(&it.actual.to_string()))
        }),
        report.remark().map(|remark| format!("<p>{}</p>", text(&remark))),
        report.pitfall.map(|it| format!("<p>Likely mistake: <b>{}</b>. {}</p>", it.name, text(it.advice))),
        failure.and_then(picture),
        failure.map(|it| format!("<pre>{}</pre>", text(&it.call.clone().unwrap_or_else(|| it.text())))),
        (!report.output.is_empty()).then(|| format!("<h3>Output</h3><pre>{}</pre>", text(&report.output))),
    ];
    let (name, body) = (text(&report.solution), parts.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    format!("<section id=\"solution-{place}\">\n<h2>{name}: {}</h2>\n{body}\n</section>\n", verdict(report))
}

fn picture(failure: &Counterexample) -> Option<String> {
    let (game, (rows, cols)) = (failure.game(), failure.size());
    let cells = rows * cols * (usize::from(game.outcome().rounds) + 1);
    (cells <= MOST_DRAWN).then(|| format!("<figure>{}</figure>", game.svg()))
}
