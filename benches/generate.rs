//! `gen` in each format and each random profile.

use crate::harness::table::{column, nanoseconds};
use crate::harness::{Bench, MEGABYTE, Result, Route, Workload};

/// A label, the profile, the file's extension, and the megabytes that the boards would make as text.
const JOBS: [(&str, &str, &str, usize); 11] = [
    ("`uniform`, packed", "uniform", "bfb", 100),
    ("… text", "uniform", "txt", 100),
    ("… JSON Lines", "uniform", "jsonl", 100),
    ("… CSV", "uniform", "csv", 50),
    ("… Parquet", "uniform", "parquet", 25),
    ("… .jsonl.zst", "uniform", "jsonl.zst", 10),
    ("… .jsonl.gz", "uniform", "jsonl.gz", 10),
    ("`mixed`, JSON Lines", "mixed", "jsonl", 25),
    ("`edge`, JSON Lines", "edge", "jsonl", 25),
    ("`deep`, JSON Lines", "deep", "jsonl", 10),
    ("`pitfalls`, JSON Lines", "pitfalls", "jsonl", 5),
];

pub fn run(bench: &Bench) -> Result {
    bench.tabulate("gen", "ns a board", |workload| {
        bench.clear()?;
        let mut routes = Vec::new();
        for (label, profile, extension, megabytes) in JOBS {
            let count = workload.count_in(bench.scaled(megabytes * MEGABYTE));
            routes.push((label, route(bench, workload, profile, extension, count)?));
        }
        Ok(column(bench.race_labelled(routes)?.into_iter().map(|(label, time)| (label, nanoseconds(time)))))
    })
}

/// What it writes is right if the baseline gives its boards the answers that `gen` has claimed.
fn route<'a>(
    bench: &'a Bench,
    workload: &Workload,
    profile: &str,
    extension: &'a str,
    count: usize,
) -> Result<Route<'a>> {
    let generate = format!("bitfall gen {} --profile {profile} --count {count}", workload.gen_args());
    let solve = format!("{} {} drawn.txt", bench.baseline(bench.backend)?, workload.puzzle);
    let line = bench.line(format!("{generate} --threads 1 {}", bench.to_stdout(extension)?));
    let route = line.checked(move |output| {
        if extension == "txt" {
            // Text holds no answers, so they take another run.
            bench.save("drawn.txt", output)?;
            bench.line(format!("{generate} --answers claims.txt --format text")).discard()?;
        } else {
            bench.save("drawn", output)?;
            let split =
                bench.line("bitfall convert drawn --answers claims.txt --format text --drop id,rounds");
            bench.save("drawn.txt", split.output()?)?;
        }
        let answers = bench.run(&solve)?;
        Ok(answers.lines().count() == count && answers == bench.read("claims.txt")?)
    });
    Ok(route.per(count))
}
