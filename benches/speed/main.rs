//! Times every kernel, reader and writer on every back end, beside the baseline, and checks what
//! each one gives.
//!
//! ```text
//! cargo bench                                    every workload and back end
//! cargo bench -- avx2 'friends 9 21 3'           only these; see `workload::draw`
//! ```

#![allow(clippy::inline_always, reason = "the baseline must inherit each back end's instructions")]

mod baseline;
mod workload;

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use bitfall::{Backend, Blocks, Board, Convert, Format, Friends, Job, Output, Puzzle, PuzzleKind, Solve};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const TEXT_BYTES: usize = 100_000_000;
const RUNS: usize = 5;

const WORKLOADS: [&str; 10] = [
    "friends 30 30 2",
    "friends 30 30 4",
    "friends 30 30 26",
    "friends 6 6 4",
    "friends 2..30 2..30 2..8",
    "friends 64 64 4",
    "blocks 50 200 12",
    "blocks 50 200 5",
    "blocks 10 8 12",
    "blocks 4..50 1..200 5..12",
];

/// Solving a packed file is the kernel and a checksum. `slice` also counts rounds. `to jsonl` and
/// `to text` read packed, and `to packed` reads text.
const ROUTES: [&str; 8] =
    ["baseline", "packed", "text", "jsonl", "slice", "to packed", "to text", "to jsonl"];

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    let (workloads, backends): (Vec<&str>, Vec<&str>) =
        args.iter().map(String::as_str).partition(|arg| arg.contains(' '));
    let workloads = if workloads.is_empty() { WORKLOADS.to_vec() } else { workloads };
    let chosen =
        backends.iter().map(|name| name.parse()).collect::<std::result::Result<Vec<Backend>, _>>()?;
    let backends = if chosen.is_empty() { Backend::available().collect() } else { chosen };
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;

    println!("Nanoseconds a board on one thread, best of {RUNS}\n");
    println!("| workload | back end | {} |\n|---|---|{}", ROUTES.join(" | "), "--:|".repeat(ROUTES.len()));
    for workload in workloads {
        let (puzzle, text) = workload::draw(workload, TEXT_BYTES);
        match puzzle {
            PuzzleKind::Friends => {
                Dataset::<Friends>::new(folder.path(), &text)?.race(workload, &backends)?;
            }
            PuzzleKind::Blocks => Dataset::<Blocks>::new(folder.path(), &text)?.race(workload, &backends)?,
        }
    }
    Ok(())
}

/// The same boards in every form.
struct Dataset<P: Puzzle> {
    text: PathBuf,
    jsonl: PathBuf,
    packed: PathBuf,
    boards: Vec<Board<P>>,
}

impl<P: Puzzle> Dataset<P> {
    fn new(folder: &Path, boards: &[u8]) -> Result<Self> {
        let [text, jsonl, packed] =
            ["boards.txt", "boards.jsonl", "boards.bfb"].map(|name| folder.join(name));
        fs::write(&text, boards)?;
        Job::new().convert([&text], Convert::to(&jsonl, Format::Jsonl))?;
        Job::new().convert([&text], Convert::to(&packed, Format::Packed))?;
        let (mut lines, mut boards) = (str::from_utf8(boards)?.lines(), Vec::new());
        while let Some(size) = lines.next() {
            let rows = size.split(' ').next().unwrap_or(size).parse()?;
            boards.push(
                lines.by_ref().take(rows).fold(size.to_owned(), |board, row| board + "\n" + row).parse()?,
            );
        }
        Ok(Self { text, jsonl, packed, boards })
    }

    fn race(&self, workload: &str, backends: &[Backend]) -> Result {
        for &backend in backends {
            self.check(backend)?;
            let mut best = [f64::INFINITY; ROUTES.len()];
            for _ in 0..RUNS {
                for (route, best) in ROUTES.into_iter().zip(&mut best) {
                    let started = Instant::now();
                    self.run(route, backend, None)?;
                    *best = best.min(started.elapsed().as_secs_f64());
                }
            }
            let cells = best.map(|seconds| format!("{:.1}", seconds * 1e9 / self.boards.len() as f64));
            println!("| {workload} | {backend} | {} |", cells.join(" | "));
        }
        Ok(())
    }

    /// Every solver must give the baseline's answers, and every writer the file of its format.
    fn check(&self, backend: Backend) -> Result {
        let output = |route| -> Result<Vec<u8>> {
            let mut bytes = Vec::new();
            self.run(route, backend, Some(&mut bytes)).map(|()| bytes)
        };
        let answers = output("baseline")?;
        for route in &ROUTES[1..] {
            let expected = match *route {
                "to packed" => &fs::read(&self.packed)?,
                "to text" => &fs::read(&self.text)?,
                "to jsonl" => &fs::read(&self.jsonl)?,
                _ => &answers,
            };
            if output(route)? != *expected {
                return Err(format!("`{route}` is wrong on {backend}").into());
            }
        }
        Ok(())
    }

    fn run(&self, route: &str, backend: Backend, record: Option<&mut Vec<u8>>) -> Result {
        let job = Job::new().backend(backend).threads(1);
        let is_recorded = record.is_some();
        let mut out: Box<dyn Write + Send> =
            record.map_or_else(|| Box::new(io::sink()) as _, |bytes| Box::new(bytes) as _);
        let solve = |input: &Path, out| job.solve([input], Solve::to(Output::writer(route, out))).map(drop);
        let convert = |input: &Path, format, out| {
            job.convert([input], Convert::to(Output::writer(route, out), format)).map(drop)
        };
        match route {
            "baseline" => baseline::solve(backend, P::KIND, &self.text, &mut out)?,
            "packed" => solve(&self.packed, out)?,
            "text" => solve(&self.text, out)?,
            "jsonl" => solve(&self.jsonl, out)?,
            "to packed" => convert(&self.text, Format::Packed, out)?,
            "to text" => convert(&self.packed, Format::Text, out)?,
            "to jsonl" => convert(&self.packed, Format::Jsonl, out)?,
            _ => {
                let outcomes = std::hint::black_box(job.solve_boards(&self.boards));
                outcomes
                    .iter()
                    .take_while(|_| is_recorded)
                    .try_for_each(|outcome| writeln!(out, "{}", outcome.answer))?;
            }
        }
        Ok(())
    }
}
