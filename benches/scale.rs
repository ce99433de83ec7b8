//! Time and memory for ten times the input, and a long run of `gen | verify`.

use bitfall::verify::Report;

use crate::harness::table::{Table, number, times};
use crate::harness::{Bench, Dataset, MEGABYTE, Result};

const WORKLOADS: [&str; 2] = ["friends 2..30 2..30 2..8", "blocks 4..50 1..200 5..12"];
const BYTES: usize = 100 * MEGABYTE;

/// Each puzzle, and the boards of its long run.
const STREAMS: [(&str, usize); 2] = [("friends", 50_000_000), ("blocks", 5_000_000)];

pub fn run(bench: &Bench) -> Result {
    bench.publish("tenfold", &tenfold(bench)?)?;
    bench.publish("stream", &stream(bench)?)
}

fn tenfold(bench: &Bench) -> Result<Table> {
    let mut table = Table::new(&["`solve`", "ms", "Tenfold, time", "Peak MiB", "Tenfold, peak MiB"]);
    for workload in bench.workloads(&WORKLOADS)? {
        let data = Dataset::new(bench, &workload, BYTES)?;
        bench.save("tenfold.txt", data.text.repeat(10))?;
        bench.run("bitfall convert tenfold.txt -o tenfold.bfb")?;
        let answers = data.answers.repeat(10);
        for (format, extension) in [("text", "txt"), ("packed", "bfb")] {
            let solve = |name| bench.line(format!("bitfall solve --threads 1 {name}.{extension}"));
            let routes = [solve("boards").printing(&data.answers), solve("tenfold").printing(&answers)];
            let [small, large] = bench.race(&routes)?;
            let peak = |name| solve(name).usage().map(|(_, usages)| number(usages[0].peak_mib));
            let cells = [number(small * 1e3), times(large / small), peak("boards")?, peak("tenfold")?];
            table.push(format!("{workload}, {format}"), cells);
        }
    }
    Ok(table)
}

fn stream(bench: &Bench) -> Result<Table> {
    bench.clear()?;
    let mut table = Table::new(&[
        "Boards",
        "Elapsed, s",
        "Processor, `gen`",
        "Processor, `verify`",
        "Peak MiB",
        "Core-hours for a trillion, extrapolated",
    ]);
    for (puzzle, count) in STREAMS {
        let count = bench.scaled(count);
        let generate = format!("bitfall gen {puzzle} --profile uniform --count {count} --format packed");
        let line = bench.line(format!("{generate} | bitfall verify --json"));
        let (report, usages) = line.usage()?;
        if serde_json::from_slice::<Report>(&report)?.right != count as u64 {
            return Err(format!("{line} gives a wrong result").into());
        }
        let (writer, reader) = (&usages[0], &usages[1]);
        let seconds_a_board = (writer.processor_seconds + reader.processor_seconds) / count as f64;
        let figures = [
            reader.seconds,
            writer.processor_seconds,
            reader.processor_seconds,
            writer.peak_mib.max(reader.peak_mib),
            seconds_a_board * 1e12 / 3600.0,
        ];
        table.push(format!("{} of {puzzle}", number(count as f64)), figures.map(number));
    }
    Ok(table)
}
