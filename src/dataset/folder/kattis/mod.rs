//! A Kattis problem package, in the `legacy` format.

use std::fs;

use super::cases::{self, Places, Written};
use super::staging::Staging;
use super::{Folder, LayoutError};
use crate::batch::feed::Feed;
use crate::dataset::question::Wording;
use crate::{Job, PuzzleKind, Result, Summary};

const SECRET: Places = Places { folder: "data/secret", answer_extension: "ans", records: "cases.jsonl" };
const SAMPLE: Places = Places { folder: "data/sample", ..SECRET };

/// What differs between the puzzles.
struct Parts {
    /// The statement's section on the input.
    input: String,
    validator: String,
    solution: &'static str,
}

pub(super) fn write(job: &Job<'_>, feed: impl Feed, folder: &Folder, staging: &Staging) -> Result<Summary> {
    if !staging.name().bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        return Err(LayoutError::ProblemName { folder: folder.path.display().to_string() }.into());
    }
    let written = cases::write(job, feed, folder, &SECRET, staging)?;
    for (secret, sample) in SECRET.files(written.example).iter().zip(SAMPLE.files(written.example)) {
        let (from, to) = (staging.path(secret)?, staging.path(&sample)?);
        // A package needs a secret case, so a lone board is both.
        let made =
            if written.summary.boards == 1 { fs::copy(from, to).map(drop) } else { fs::rename(from, to) };
        made.map_err(staging.failed(&sample))?;
    }
    let Wording { title, rules, question } = Wording::of(written.puzzle);
    let Parts { input, validator, solution } = match written.puzzle {
        PuzzleKind::Friends => friends(&written),
        PuzzleKind::Blocks => blocks(&written),
    };
    let statement = format!(
        "\\problemname{{{title}}}\n\n{rules}\n\n{question}\n\n\\section*{{Input}}\n\n{input}\n\n\
         \\section*{{Output}}\n\nOutput that number.\n"
    );
    staging.write(
        "problem.yaml",
        format!("name: {title}\nuuid: {}\nvalidation: default\n", uuid(written.hash.digest128())),
    )?;
    staging.write("problem_statement/problem.en.tex", statement)?;
    staging.write("input_validators/validate/validate.cpp", validator)?;
    staging.write("input_validators/validate/validator.hpp", include_str!("validator.hpp"))?;
    staging.write("submissions/accepted/solution.cpp", solution)?;
    Ok(written.summary)
}

// The limits are the official ones, widened where the boards go beyond them.

fn friends(written: &Written) -> Parts {
    let (shortest, longest) = (written.sides.0.min(2), written.sides.1.max(30));
    let (last, letters) =
        if written.largest.is_ascii_lowercase() { ('z', "letters") } else { ('Z', "capital letters") };
    Parts {
        input: format!(
            "The first line has the number of rows $m$ and of columns $n$ (${shortest} \\le m, n \\le {longest}$). \
             Then come the $m$ rows from the top, each a line of $n$ {letters} from A to Z."
        ),
        validator: with_limits(
            include_str!("friends_validator.cpp"),
            &format!("SHORTEST = {shortest}, LONGEST = {longest}, LARGEST = '{last}'"),
        ),
        solution: include_str!("friends_solution.cpp"),
    }
}

fn blocks(written: &Written) -> Parts {
    let (shortest, longest, largest) =
        (written.sides.0.min(4), written.sides.1.max(50), written.largest.max(200));
    let (flag, oblong) = if written.are_square {
        (0, "")
    } else {
        (
            1,
            " If the board is not square, the line has the number of rows and then of columns, within the same limits.",
        )
    };
    Parts {
        input: format!(
            "The first line has the side $n$ of the board (${shortest} \\le n \\le {longest}$).{oblong} Then come the \
             rows from the top, each a line of integers from $0$ to ${largest}$. No two pieces have the same \
             number, and numbers may be skipped."
        ),
        validator: with_limits(
            include_str!("blocks_validator.cpp"),
            &format!(
                "SHORTEST = {shortest}, LONGEST = {longest}, LARGEST = {largest}, MAY_BE_OBLONG = {flag}"
            ),
        ),
        solution: include_str!("blocks_solution.cpp"),
    }
}

/// Replaces a validator's line of limits.
fn with_limits(validator: &str, limits: &str) -> String {
    let line = validator.lines().find(|line| line.starts_with("constexpr")).expect("a validator has limits");
    validator.replacen(line, &format!("constexpr int {limits};"), 1)
}

/// A hash as a UUID of version 8, so that the same boards make the same package.
fn uuid(hash: u128) -> String {
    let hex = format!("{hash:032x}");
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
