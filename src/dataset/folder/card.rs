//! The `README.md` of a Hugging Face dataset. Its front matter tells `datasets` where the splits are.

use std::fmt::{self, Formatter};

use super::Folder;
use super::huggingface::SPLITS;
use crate::dataset::question::Wording;
use crate::dataset::{Histogram, Stats};
use crate::{Format, PuzzleKind};

const BINS: usize = 10;

pub(super) struct Card<'a> {
    pub(super) puzzle: PuzzleKind,
    pub(super) stats: &'a Stats,
    /// The boards in each of [`SPLITS`].
    pub(super) splits: [u64; 3],
    pub(super) folder: &'a Folder,
    pub(super) format: Format,
    pub(super) command: &'a str,
}

impl fmt::Display for Card<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Wording { title, rules, question } = Wording::of(self.puzzle);
        writeln!(f, "---\npretty_name: {title}\ntags:\n- puzzle\n- reasoning\n- synthetic")?;
        writeln!(f, "configs:\n- config_name: default\n  data_files:")?;
        // `datasets` refuses a split without files.
        for (name, _) in self.splits().filter(|&(_, boards)| boards > 0) {
            writeln!(f, "  - split: {name}\n    path: data/{name}-*.{}", self.format)?;
        }
        writeln!(f, "---\n\n# {title}\n\n{rules} {question}\n")?;
        self.write_columns(f)?;
        self.write_statistics(f)?;
        self.write_pitfalls(f)?;
        // Nothing on an indented line is markup, and the command is one line.
        writeln!(f, "## Making it again\n\n    {}", self.command)
    }
}

impl Card<'_> {
    fn splits(&self) -> impl Iterator<Item = (&'static str, u64)> {
        SPLITS.into_iter().zip(self.splits)
    }

    fn write_columns(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "## Columns\n\n| Column | Content |\n|---|---|")?;
        writeln!(
            f,
            "{}",
            match self.puzzle {
                PuzzleKind::Friends =>
                    "| `m`, `n` | The rows and the columns |\n| `board` | The rows from the top, each a string |",
                PuzzleKind::Blocks => "| `board` | The rows from the top, each a list of piece numbers |",
            }
        )?;
        let is_kept =
            |name: &&(&str, &str)| !self.folder.dropped.iter().any(|it| it.eq_ignore_ascii_case(name.0));
        let outcomes = [
            ("answer", "The answer to the question above"),
            ("rounds", "The rounds that remove something, each all that can go at once"),
        ];
        outcomes
            .iter()
            .filter(is_kept)
            .try_for_each(|(name, content)| writeln!(f, "| `{name}` | {content} |"))?;
        if self.folder.has_prompts {
            writeln!(f, "| `question` | The rules and the board, as a prompt for a language model |")?;
        }
        writeln!(f, "\n## Splits\n\nNo board is in two splits.\n\n| Split | Boards |\n|---|--:|")?;
        self.splits().try_for_each(|(name, boards)| writeln!(f, "| {name} | {boards} |"))
    }

    fn write_statistics(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Stats { boards, duplicates, rows, cols, answers, rounds, .. } = self.stats;
        let about = if self.stats.duplicates_are_estimated { "an estimated " } else { "" };
        writeln!(
            f,
            "\n## Statistics\n\nThere are {boards} boards, of which {about}{duplicates} repeat an earlier one.\n"
        )?;
        writeln!(f, "| | Least | Mean | Most | Commonest |\n|---|--:|--:|--:|--:|")?;
        for (name, histogram) in [("Rows", rows), ("Columns", cols), ("Answer", answers), ("Rounds", rounds)]
        {
            let (least, most) = (histogram.min().unwrap_or(0), histogram.max().unwrap_or(0));
            let (mean, (mode, count)) =
                (histogram.mean().unwrap_or(0.0), histogram.mode().unwrap_or_default());
            writeln!(
                f,
                "| {name} | {least} | {mean:.1} | {most} | {mode} ({:.1}%) |",
                100.0 * count as f64 / *boards as f64
            )?;
        }
        [("Answer", answers), ("Rounds", rounds)]
            .into_iter()
            .try_for_each(|(name, histogram)| write_bins(f, name, histogram))
    }

    fn write_pitfalls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "\n## Known mistakes\n\nThe distinct boards on which a solution with each mistake fails.\n"
        )?;
        writeln!(f, "| Mistake | Boards |\n|---|--:|")?;
        for catch in &self.stats.pitfalls {
            let sampled = if catch.is_sampled { " sampled" } else { "" };
            writeln!(f, "| {} | {} of {}{sampled} |", catch.pitfall, catch.caught, catch.tried)?;
        }
        writeln!(f)
    }
}

fn write_bins(f: &mut Formatter<'_>, name: &str, histogram: &Histogram) -> fmt::Result {
    writeln!(f, "\n| {name} | Boards |\n|--:|--:|")?;
    histogram.bins(BINS).into_iter().try_for_each(|(values, boards)| writeln!(f, "| {values} | {boards} |"))
}
