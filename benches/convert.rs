//! `convert` into the packed format, and out of it into each of the others.

use crate::harness::table::{column, nanoseconds};
use crate::harness::{Bench, Dataset, MEGABYTE, Result};

const BYTES: usize = 100 * MEGABYTE;

/// A label, the input and the format to write.
const CONVERSIONS: [(&str, &str, &str); 5] = [
    ("Text to packed", "boards.txt", "packed"),
    ("Packed to text", "boards.bfb", "text"),
    ("Packed to JSON Lines", "boards.bfb", "jsonl"),
    ("Packed to CSV", "boards.bfb", "csv"),
    ("Packed to Parquet", "boards.bfb", "parquet"),
];

pub fn run(bench: &Bench) -> Result {
    bench.tabulate("convert", "ns a board", |workload| {
        let data = Dataset::new(bench, workload, BYTES)?;
        let has_the_boards = |output: &[u8]| {
            bench.save("converted", output)?;
            Ok(bench.line("bitfall convert converted --format text").output()? == data.text)
        };
        let routes = CONVERSIONS.map(|(label, input, format)| {
            let line = bench.line(format!("bitfall convert --threads 1 {input} --format {format}"));
            (label, line.checked(has_the_boards).per(data.count))
        });
        Ok(column(bench.race_labelled(routes)?.into_iter().map(|(label, time)| (label, nanoseconds(time)))))
    })
}
