//! What a round costs, from short games to the longest.

use serde_json::Value;

use crate::harness::table::{Table, nanoseconds, number};
use crate::harness::{Bench, Result};

/// Deep boards are slow to draw, so a file holds copies of some.
const BOARDS: usize = 2000;
const COPIES: usize = 50;

/// A puzzle, the options for its largest official size, and ranges of rounds.
const GAMES: [(&str, &str, &[&str]); 2] = [
    ("friends", "--rows 30 --cols 30 --tiles 8", &["10..19", "50..59", "100..119", "200..224"]),
    ("blocks", "--side 50", &["5..9", "40..49"]),
];

pub fn run(bench: &Bench) -> Result {
    bench.clear()?;
    let (count, baseline) = (bench.scaled(BOARDS), bench.baseline(bench.backend)?);
    let mut routes = Vec::new();
    for (puzzle, sizes, depths) in GAMES {
        for rounds in depths {
            let file = format!("{puzzle}-{rounds}.bfb");
            let recipe = format!("{puzzle} {sizes} --profile deep --rounds {rounds} --count {count}");
            bench.run(format!("bitfall gen {recipe} -o deep.txt"))?;
            bench.run(format!("bitfall convert {} -o {file}", "deep.txt ".repeat(COPIES)))?;
            let stats: Value = serde_json::from_str(&bench.run("bitfall stats deep.txt --json")?)?;
            let mean_rounds = stats["rounds"]["mean"].as_f64().ok_or("stats gives no rounds")?;
            let answers = bench.run(format!("{baseline} {puzzle} deep.txt"))?.repeat(COPIES);
            let route = bench.line(format!("bitfall solve --threads 1 {file}")).printing(answers);
            routes.push(((format!("{puzzle}, {rounds} rounds"), mean_rounds), route.per(count * COPIES)));
        }
    }
    let mut table = Table::new(&["Boards", "Mean rounds", "ns a board", "ns a round"]);
    for ((label, rounds), time) in bench.race_labelled(routes)? {
        table.push(label, [number(rounds), nanoseconds(time), nanoseconds(time / rounds)]);
    }
    bench.publish("cascades", &table)
}
