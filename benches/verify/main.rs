//! Times `verify` beside `solve` on the same files, and the two ways of pairing claims from another
//! file. Every run's result is checked. `docs/verify.md` explains the routes.
//!
//! ```text
//! cargo bench --bench verify               everything
//! cargo bench --bench verify -- blocks     only what has this in its name; `join` is the last part
//! ```

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use bitfall::verify::Report;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const RUNS: usize = 7;

/// Arguments of `gen`, and as many boards as make about 100 MB of JSON Lines.
const WORKLOADS: [(&str, u64); 7] = [
    ("friends --rows 2 --cols 2 --tiles 2", 1_500_000),
    ("friends --rows 6 --cols 6 --tiles 4", 1_000_000),
    ("friends --rows 30 --cols 30 --tiles 4", 100_000),
    ("friends --rows 2..30 --cols 2..30", 300_000),
    ("blocks --side 10", 400_000),
    ("blocks --side 50", 16_000),
    ("blocks --side 4..50", 40_000),
];

/// A packed file holds a workload this many times, so that starting the process is a small part of its time.
const PACKED_COPIES: u64 = 16;

const JOINED: u64 = 10_000_000;

fn main() -> Result {
    let filters: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let is_chosen = |name: &str| filters.iter().all(|filter| name.contains(filter));
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let bench = Bench(folder.path());
    println!("| workload | format | solve, ns a board | all right | half wrong |\n|---|---|--:|--:|--:|");
    for (workload, count) in WORKLOADS.into_iter().filter(|(workload, _)| is_chosen(workload)) {
        bench.compare_with_solve(workload, count)?;
    }
    if is_chosen("join") { bench.pair_claims() } else { Ok(()) }
}

/// A folder to run `bitfall` in.
struct Bench<'a>(&'a Path);

impl Bench<'_> {
    fn compare_with_solve(&self, workload: &str, count: u64) -> Result {
        self.time(&format!("gen {workload} --profile uniform --count {count} -o right.jsonl"), 0)?;
        let (records, wrong) = spoil_half(&fs::read_to_string(self.0.join("right.jsonl"))?)?;
        fs::write(self.0.join("spoiled.jsonl"), records)?;
        // What bitfall has written is cached in huge pages, so it must write both files.
        self.time("convert spoiled.jsonl -o half.jsonl", 0)?;
        for name in ["right", "half"] {
            self.time(
                &format!("convert {} -o {name}.bfb", format!("{name}.jsonl ").repeat(PACKED_COPIES as usize)),
                0,
            )?;
        }
        for (format, extension, copies) in [("packed", "bfb", PACKED_COPIES), ("jsonl", "jsonl", 1)] {
            self.expect(&format!("half.{extension}"), copies * (count - wrong), copies * wrong)?;
            let routes = [("solve right", 0), ("verify right", 0), ("verify half", 1)];
            let mut best = [f64::INFINITY; 3];
            // Routes take turns, so that noise hits them alike.
            for _ in 0..RUNS {
                for ((route, status), best) in routes.into_iter().zip(&mut best) {
                    *best = best.min(self.time(&format!("{route}.{extension} --threads 1"), status)?);
                }
            }
            let [solve, right, half] = best;
            let nanoseconds = solve * 1e9 / (copies * count) as f64;
            println!(
                "| {workload} | {format} | {nanoseconds:.1} | {:.2}x | {:.2}x |",
                right / solve,
                half / solve
            );
        }
        Ok(())
    }

    fn pair_claims(&self) -> Result {
        self.time(
            &format!(
                "gen {} --profile uniform --count {JOINED} -o boards.bfb --answers claims.txt",
                WORKLOADS[1].0
            ),
            0,
        )?;
        let answers = fs::read_to_string(self.0.join("claims.txt"))?;
        let mut shuffled: Vec<(u64, &str)> = (0..).zip(answers.lines()).collect();
        shuffled.sort_unstable_by_key(|&(id, _)| scramble(id));
        let (mut jsonl, mut csv) = (String::new(), "id,answer\n".to_owned());
        for (id, answer) in shuffled {
            writeln!(jsonl, r#"{{"id":{id},"answer":{answer}}}"#)?;
            writeln!(csv, "{id},{answer}")?;
        }
        fs::write(self.0.join("shuffled.jsonl"), jsonl)?;
        fs::write(self.0.join("shuffled.csv"), csv)?;
        println!("\n| {JOINED} claims | seconds, on all cores |\n|---|--:|");
        for claims in ["claims.txt", "shuffled.jsonl", "shuffled.csv"] {
            let started = Instant::now();
            self.expect(&format!("boards.bfb --answers {claims}"), JOINED, 0)?;
            println!("| {claims} | {:.2} |", started.elapsed().as_secs_f64());
        }
        Ok(())
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bitfall"));
        command.args(args.split_whitespace()).current_dir(self.0);
        command
    }

    /// The seconds of a run that must end with `status`.
    fn time(&self, args: &str, status: i32) -> Result<f64> {
        let started = Instant::now();
        let ended = self.command(args).stdout(Stdio::null()).output()?;
        if ended.status.code() != Some(status) {
            return Err(format!("`{args}` failed: {}", String::from_utf8_lossy(&ended.stderr)).into());
        }
        Ok(started.elapsed().as_secs_f64())
    }

    fn expect(&self, args: &str, right: u64, wrong: u64) -> Result {
        let report: Report =
            serde_json::from_slice(&self.command(&format!("verify --json {args}")).output()?.stdout)?;
        if (report.right, report.wrong) == (right, wrong) {
            Ok(())
        } else {
            Err(format!("`verify {args}` is wrong").into())
        }
    }
}

/// The records with a random half of their answers one too high, and how many those are.
fn spoil_half(records: &str) -> Result<(String, u64)> {
    let (mut spoiled, mut wrong) = (String::new(), 0);
    for (index, record) in (0..).zip(records.lines()) {
        let (before, rest) = record.split_once(r#""answer":"#).ok_or("a record has no answer")?;
        let (answer, after) = rest.split_once(',').ok_or("a record has no rounds")?;
        let error = scramble(index) % 2;
        writeln!(spoiled, r#"{before}"answer":{},{after}"#, answer.parse::<u64>()? + error)?;
        wrong += error;
    }
    Ok((spoiled, wrong))
}

fn scramble(number: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes())
}
