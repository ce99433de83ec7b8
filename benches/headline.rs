//! `solve` from text and from packed, against the baseline and against merely reading the file.

use std::fs;

use crate::harness::table::{Table, geometric_mean, nanoseconds, times};
use crate::harness::{Bench, Clock, Dataset, MEGABYTE, Result, Workload, chart};

const BYTES: usize = 200 * MEGABYTE;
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

/// Sizes that fill no word or vector, drawn from another seed.
const ODD_WORKLOADS: [&str; 4] = ["friends 7 5 3", "friends 13 17 5", "friends 41 57 6", "blocks 23 45 9"];
const ODD_SEED: u64 = 2718;

const HEADINGS: [&str; 10] = [
    "Workload",
    "Baseline, ns",
    "Text, ns",
    "Speed-up",
    "÷ `cat`",
    "Two cores",
    "Packed, ns",
    "Speed-up",
    "÷ `cat`",
    "Two cores",
];

/// Seconds a board from one file.
#[derive(Clone, Copy)]
struct Times {
    baseline: f64,
    one_core: f64,
    two_cores: f64,
    cat: f64,
}

impl Times {
    fn speed_up(self) -> f64 {
        self.baseline / self.one_core
    }

    fn cells(self) -> [String; 4] {
        let Self { one_core, two_cores, cat, .. } = self;
        [nanoseconds(one_core), times(self.speed_up()), times(one_core / cat), times(one_core / two_cores)]
    }

    fn mean(all: &[Self]) -> Self {
        let mean = |time: fn(&Self) -> f64| geometric_mean(all.iter().map(time));
        Self {
            baseline: mean(|it| it.baseline),
            one_core: mean(|it| it.one_core),
            two_cores: mean(|it| it.two_cores),
            cat: mean(|it| it.cat),
        }
    }
}

pub fn run(bench: &Bench) -> Result {
    let bars = compare(bench, "headline", &bench.workloads(&WORKLOADS)?)?;
    bench.publish_chart(&chart::draw(&bars, &bench.machine)?)?;
    if bench.has_usual_workloads() {
        let workloads: Vec<_> = bench.workloads(&ODD_WORKLOADS)?.iter().map(|it| it.seed(ODD_SEED)).collect();
        compare(bench, "odd sizes", &workloads)?;
    }
    Ok(())
}

/// Publishes a table, and returns each workload's title and speed-ups.
fn compare(bench: &Bench, name: &str, workloads: &[Workload]) -> Result<Vec<(String, [f64; 2])>> {
    let cells = |[text, packed]: [Times; 2]| {
        [nanoseconds(text.baseline)].into_iter().chain(text.cells()).chain(packed.cells())
    };
    let (mut table, mut bars, mut texts, mut packeds) = (Table::new(&HEADINGS), vec![], vec![], vec![]);
    for workload in workloads {
        let [text, packed] = measure(bench, workload)?;
        table.push(workload, cells([text, packed]));
        bars.push((workload.title(), [text.speed_up(), packed.speed_up()]));
        texts.push(text);
        packeds.push(packed);
    }
    table.push("**Geometric mean**", cells([Times::mean(&texts), Times::mean(&packeds)]));
    bench.publish(name, &table)?;
    Ok(bars)
}

/// The times from text and from packed.
fn measure(bench: &Bench, workload: &Workload) -> Result<[Times; 2]> {
    let data = Dataset::new(bench, workload, BYTES)?;
    let two_cores = |file| data.solving(format!("bitfall solve --threads 2 {file}"));
    let cat = |file| {
        let line = bench.line(format!("cat {file}"));
        line.checked(move |output| Ok(output == fs::read(bench.path(file))?)).per(data.count)
    };
    let [baseline, text, packed, text_on_two, packed_on_two, cat_text, cat_packed] = bench.race_by(
        Clock::Wall,
        RUNS,
        &[
            data.baseline(bench.backend)?,
            data.solve("boards.txt"),
            data.solve("boards.bfb"),
            two_cores("boards.txt"),
            two_cores("boards.bfb"),
            cat("boards.txt"),
            cat("boards.bfb"),
        ],
    )?;
    Ok([
        Times { baseline, one_core: text, two_cores: text_on_two, cat: cat_text },
        Times { baseline, one_core: packed, two_cores: packed_on_two, cat: cat_packed },
    ])
}
