//! Times every kernel, reader and writer on every back end, beside the baseline, and checks what
//! each one gives. `docs/speed.md` explains the routes.
//!
//! ```text
//! cargo bench --bench speed                             every workload and back end
//! cargo bench --bench speed -- avx2 'friends 9 21 3'    only these; see `workload::draw`
//! ```

#[path = "../common/mod.rs"]
mod common;
mod dataset;

use std::time::Instant;

use bitfall::{Backend, Blocks, Friends, Puzzle, PuzzleKind};

use common::{Result, build_baseline, workload};
use dataset::{Dataset, Route};

const TEXT_BYTES: usize = 200_000_000;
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

/// Nanoseconds a board, for each of [`Route::ALL`].
type Times = [f64; Route::ALL.len()];

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let (workloads, backends): (Vec<&str>, Vec<&str>) = args.iter().partition(|arg| arg.contains(' '));
    let workloads = if workloads.is_empty() { WORKLOADS.to_vec() } else { workloads };
    let chosen = backends.iter().map(|name| Ok(name.parse()?)).collect::<Result<Vec<Backend>>>()?;
    let backends = if chosen.is_empty() { Backend::available().collect() } else { chosen };

    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    backends.iter().try_for_each(|&backend| build_baseline(folder.path(), backend))?;
    let mut results = Vec::new();
    for workload in &workloads {
        eprintln!("timing {workload}");
        let (puzzle, text) = workload::draw(workload, TEXT_BYTES);
        results.push(match puzzle {
            PuzzleKind::Friends => time(&Dataset::<Friends>::new(folder.path(), &text)?, &backends)?,
            PuzzleKind::Blocks => time(&Dataset::<Blocks>::new(folder.path(), &text)?, &backends)?,
        });
    }
    for (index, &backend) in backends.iter().enumerate() {
        print_table(backend, &workloads, &results.iter().map(|times| times[index]).collect::<Vec<_>>());
    }
    Ok(())
}

/// The best of [`RUNS`] for each back end. Routes take turns, so that noise hits them alike.
fn time<P: Puzzle>(dataset: &Dataset<P>, backends: &[Backend]) -> Result<Vec<Times>> {
    let time_one = |&backend: &Backend| {
        dataset.check(backend)?;
        let mut best = [f64::INFINITY; Route::ALL.len()];
        for _ in 0..RUNS {
            for ((route, _), best) in Route::ALL.into_iter().zip(&mut best) {
                let started = Instant::now();
                dataset.run(route, backend, false)?;
                *best = best.min(started.elapsed().as_secs_f64() * 1e9 / dataset.len() as f64);
            }
        }
        Ok(best)
    };
    backends.iter().map(time_one).collect()
}

fn print_table(backend: Backend, workloads: &[&str], rows: &[Times]) {
    let names = Route::ALL.map(|(_, name)| name);
    println!("\n| {backend} | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len()));
    for (workload, times) in workloads.iter().zip(rows) {
        let cells = times.map(|time| format!("{time:.*}", usize::from(time < 100.0)));
        println!("| {workload} | {} |", cells.join(" | "));
    }
    let speed_ups: [String; Route::ALL.len()] = std::array::from_fn(|route| {
        let mean_log =
            rows.iter().map(|times| (times[0] / times[route]).ln()).sum::<f64>() / rows.len() as f64;
        format!("{:.1}x", mean_log.exp())
    });
    println!("| **speed-up, geometric mean** | {} |", speed_ups.join(" | "));
}
