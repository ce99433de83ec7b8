//! `stats` on a small dataset, where trying the pitfalls is most of the work, and on a large one.

use std::collections::BTreeMap;

use serde_json::json;

use crate::harness::table::{column, nanoseconds, number};
use crate::harness::{Bench, Dataset, MEGABYTE, Result};

const BYTES: usize = 100 * MEGABYTE;
const FEW: usize = 1000;

pub fn run(bench: &Bench) -> Result {
    bench.tabulate("stats", "`stats`", |workload| {
        let data = Dataset::new(bench, workload, BYTES)?;
        let few = data.count.min(FEW);
        bench.save("few.txt", workload.text(few))?;
        let stats = |file: &str, boards: usize| {
            let mut counts = BTreeMap::<u16, usize>::new();
            for answer in data.answers.lines().take(boards) {
                *counts.entry(answer.parse()?).or_default() += 1;
            }
            let expected = json!({ "boards": boards, "answer": { "counts": Vec::from_iter(counts) } });
            Result::Ok(bench.line(format!("bitfall stats --threads 1 --json {file}")).reporting(expected))
        };
        let [small, text, packed] = bench.race(&[
            stats("few.txt", few)?,
            stats("boards.txt", data.count)?,
            stats("boards.bfb", data.count)?,
        ])?;
        Ok(column([
            ("1,000 boards, ms", number(small * 1e3)),
            ("Text, ns a board", nanoseconds(text / data.count as f64)),
            ("Packed, ns a board", nanoseconds(packed / data.count as f64)),
        ]))
    })
}
