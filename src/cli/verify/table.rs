//! Tables of right and wrong claims.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use bitfall::verify::Score;
use console::style;
use indicatif::HumanCount;

use crate::cli::figures::percent;

const BAR_WIDTH: u64 = 30;

pub(super) fn write_title(f: &mut Formatter<'_>, title: &str, note: &str) -> fmt::Result {
    writeln!(f, "\n{}{}{note}", style(title).bold(), if note.is_empty() { "" } else { "  " })
}

/// Adds up the scores of each group, and labels it with the values that occur in it.
pub(super) fn grouped(
    scores: impl Iterator<Item = (u16, Score)>,
    group: impl Fn(u16) -> u16,
) -> Vec<(String, Score)> {
    let mut groups = BTreeMap::new();
    for (value, score) in scores {
        let (least, most, total) = groups.entry(group(value)).or_insert((value, value, Score::default()));
        (*least, *most) = (value.min(*least), value.max(*most));
        *total += score;
    }
    let label = |least, most| if least == most { format!("{least}") } else { format!("{least}..{most}") };
    groups.into_values().map(|(least, most, total)| (label(least, most), total)).collect()
}

pub(super) fn write_table(
    f: &mut Formatter<'_>,
    title: &str,
    note: &str,
    rows: &[(String, Score)],
) -> fmt::Result {
    let Some(most) = rows.iter().map(|(_, score)| score.checked).max() else { return Ok(()) };
    let digits = HumanCount(most).to_string().len();
    write_title(f, title, note)?;
    for &(ref label, score @ Score { checked, right }) in rows {
        let [of_all, of_right] = [checked, right].map(|count| HumanCount(count).to_string());
        writeln!(
            f,
            "  {label:>8}  {of_right:>digits$} of {of_all:>digits$}  {:>6}  {}",
            percent(right, checked),
            bar(score)
        )?;
    }
    Ok(())
}

/// The right claims, and then the wrong ones. Either shows if there is any.
fn bar(Score { checked, right }: Score) -> String {
    let share = (u128::from(right) * u128::from(BAR_WIDTH) / u128::from(checked)) as u64;
    let full = share.max((right > 0).into());
    format!(
        "{}{}",
        style("█".repeat(full as usize)).green(),
        style("░".repeat((BAR_WIDTH - full) as usize)).red()
    )
}
