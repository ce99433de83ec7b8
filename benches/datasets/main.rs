//! Times `gen` in each profile and format, and `stats`. `docs/speed.md` explains the columns.

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use bitfall::{Backend, Job, PuzzleKind};

use common::{Result, build_baseline, workload};

const BITFALL: &str = env!("CARGO_BIN_EXE_bitfall");
const TEXT_BYTES: usize = 50_000_000;
const RUNS: usize = 3;

const WORKLOADS: [&str; 9] = [
    "friends 30 30 2",
    "friends 30 30 4",
    "friends 30 30 26",
    "friends 6 6 4",
    "friends 2..30 2..30 2..26",
    "friends 64 64 4",
    "blocks 50 200 12",
    "blocks 10 8 12",
    "blocks 4..50 1..200 12",
];

/// Each profile, and how many times fewer boards it is timed on.
const PROFILES: [(&str, usize); 4] = [("mixed", 2), ("edge", 2), ("deep", 8), ("pitfalls", 16)];

const FILES: [&str; 7] = ["bfb", "txt", "jsonl", "csv", "parquet", "jsonl.zst", "jsonl.gz"];

fn main() -> Result {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    build_baseline(folder.path(), Backend::best())?;
    println!("| | baseline | packed | jsonl | {} |", PROFILES.map(|(name, _)| name).join(" | "));
    println!("|---|{}", "--:|".repeat(3 + PROFILES.len()));
    WORKLOADS.iter().try_for_each(|workload| time_profiles(folder.path(), workload))?;
    println!("\n| | bytes a board | gen | solve | stats |\n|---|{}", "--:|".repeat(4));
    [("friends", 1_000_000), ("blocks", 200_000)]
        .iter()
        .try_for_each(|&(puzzle, boards)| time_formats(folder.path(), puzzle, boards))
}

/// The best of [`RUNS`], in nanoseconds.
fn time(mut run: impl FnMut() -> Result) -> Result<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |best, _| {
        let started = Instant::now();
        run().map(|()| best.min(started.elapsed().as_secs_f64() * 1e9))
    })
}

fn time_command(folder: &Path, program: &Path, args: &str) -> Result<f64> {
    time(|| {
        let status =
            Command::new(program).args(args.split(' ')).current_dir(folder).stdout(Stdio::null()).status()?;
        if status.success() { Ok(()) } else { Err(format!("`{args}` has failed").into()) }
    })
}

fn time_profiles(folder: &Path, workload: &str) -> Result {
    let (puzzle, text) = workload::draw(workload, TEXT_BYTES);
    fs::write(folder.join("boards"), text)?;
    let boards = Job::new().answers(folder.join("boards"))?.len();
    let drawing = time(|| {
        std::hint::black_box(workload::draw(workload, TEXT_BYTES));
        Ok(())
    })?;
    let solving =
        time_command(folder, &folder.join(Backend::best().to_string()), &format!("{puzzle} boards"))?;
    let baseline = (drawing + solving) / boards as f64;

    let options: &[&str] =
        if puzzle == PuzzleKind::Friends { &["rows", "cols", "tiles"] } else { &["side", "pieces"] };
    let sizes: Vec<_> = options
        .iter()
        .zip(workload.split(' ').skip(1))
        .map(|(name, size)| format!("--{name} {size}"))
        .collect();
    let generate = |profile: &str, format: &str, count: usize| {
        let args = format!(
            "gen {puzzle} {} --profile {profile} --format {format} --count {count} --threads 1",
            sizes.join(" ")
        );
        time_command(folder, BITFALL.as_ref(), &args).map(|time| time / count as f64)
    };
    let (packed, jsonl) =
        (generate("uniform", "packed", 8 * boards)?, generate("uniform", "jsonl", 8 * boards)?);
    print!(
        "| {workload} | {baseline:.0} | {packed:.0} ({:.1}x) | {jsonl:.0} ({:.1}x) |",
        baseline / packed,
        baseline / jsonl
    );
    for (profile, fewer) in PROFILES {
        print!(" {:.1} |", generate(profile, "jsonl", 2 * boards / fewer)? / jsonl);
    }
    println!();
    Ok(())
}

fn time_formats(folder: &Path, puzzle: &str, boards: usize) -> Result {
    for extension in FILES {
        let file = format!("boards.{extension}");
        let each = |args: String| {
            time_command(folder, BITFALL.as_ref(), &format!("{args} --threads 1"))
                .map(|time| time / boards as f64)
        };
        let generating = each(format!("gen {puzzle} --profile uniform --count {boards} -o {file}"))?;
        let (solving, measuring) = (each(format!("solve {file}"))?, each(format!("stats {file}"))?);
        let stats = Job::new().stats([folder.join(&file)])?;
        assert_eq!(stats.boards, boards as u64);
        let bytes = fs::metadata(folder.join(&file))?.len() / stats.boards;
        println!("| {puzzle} .{extension} | {bytes} | {generating:.0} | {solving:.0} | {measuring:.0} |");
        fs::remove_file(folder.join(file))?;
    }
    Ok(())
}
