//! `stress` in each language, beside a bare loop and beside a process for each board.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::harness::table::{Column, Table, column, number, times};
use crate::harness::{Bench, Clock, Result, Route};

const RUNS: usize = 2;

/// The sides of the small and the large boards.
const SMALL: usize = 6;
const LARGE: usize = 30;

/// The boards that a bare loop goes round.
const BOARDS: usize = 4096;

struct Language {
    name: &'static str,
    /// A command whose last word of output is the toolchain's version.
    version: &'static str,
    /// A right solution in `data/solutions/friends`.
    file: &'static str,
    /// Changes that make its count of removed cells a global one.
    leak: &'static [(&'static str, &'static str)],
    /// A script that builds the bare loop, and prints the command that runs it.
    build: &'static str,
    /// About a second's worth of boards: small, large, with global state, and with a process for each.
    counts: [usize; 4],
}

const LANGUAGES: [Language; 4] = [
    Language {
        name: "Python",
        version: "python3 --version",
        file: "right.py",
        leak: &[("    removed = 0", "    global removed"), ("def solution", "removed = 0\ndef solution")],
        build: "python3 -c 'import sys; print(sys.executable, \"bare.py\")'",
        counts: [40_000, 2500, 600, 15],
    },
    Language {
        name: "Java",
        version: "javac --version",
        file: "Right.java",
        leak: &[("int removed = 0;", ""), ("static final char", "static int removed; static final char")],
        build: "javac Bare.java Right.java && echo java -XX:+UseSerialGC Bare",
        counts: [800_000, 60_000, 3000, 10],
    },
    Language {
        name: "C++, GCC",
        version: "g++ -dumpfullversion",
        file: "right.cpp",
        leak: &[("int removed = 0;", "static int removed = 0;")],
        build: "g++ -std=c++17 -O2 bare.cpp right.cpp -o bare && echo ./bare",
        counts: [800_000, 40_000, 5000, 300],
    },
    Language {
        name: "JavaScript, Node",
        version: "node -p process.versions.node",
        file: "right.js",
        leak: &[("let removed = 0;", ""), ("module.exports", "let removed = 0;\nmodule.exports")],
        build: "node -p 'process.execPath + \" bare.cjs\"'",
        counts: [200_000, 10_000, 6000, 10],
    },
];

pub fn run(bench: &Bench) -> Result {
    bench.clear()?;
    for folder in ["benches/stress/bare", "data/solutions/friends"] {
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))? {
            let entry = entry?;
            fs::copy(entry.path(), bench.path("").join(entry.file_name()))?;
        }
    }
    let inputs = [
        Boards::new(bench, LARGE, 1)?,
        Boards::new(bench, SMALL, BOARDS)?,
        Boards::new(bench, LARGE, BOARDS)?,
    ];
    let columns = LANGUAGES.iter().map(|it| Ok((it.heading(bench)?, it.measure(bench, &inputs)?)));
    bench.publish("stress", &Table::from_columns("Boards a second", &columns.collect::<Result<Vec<_>>>()?))
}

fn recipe(side: usize) -> String {
    format!("--profile uniform --rows {side} --cols {side} --tiles 3")
}

/// A file for a bare loop, with the first of the boards that `stress` tries.
struct Boards {
    file: String,
    answers: Vec<usize>,
}

impl Boards {
    fn new(bench: &Bench, side: usize, count: usize) -> Result<Self> {
        let file = format!("{count}-of-{side}.txt");
        bench.run(format!("bitfall gen friends {} --count {count} -o {file}", recipe(side)))?;
        let answers = bench.run(format!("bitfall solve {file}"))?;
        Ok(Self { answers: answers.lines().map(|line| Ok(line.parse()?)).collect::<Result<_>>()?, file })
    }
}

impl Language {
    fn heading(&self, bench: &Bench) -> Result<String> {
        let version = bench.run(self.version)?;
        Ok(format!("{} {}", self.name, version.split_whitespace().last().unwrap_or_default()))
    }

    fn measure(&self, bench: &Bench, [one, small, large]: &[Boards; 3]) -> Result<Column> {
        let leaky = format!("leaky-{}", self.file);
        bench.save(&leaky, self.leaky_source(bench)?)?;
        let command = bench.run(format!("sh -c {}", shlex::try_quote(self.build)?))?;
        let bare = |boards: &Boards, count: usize| {
            let sum: usize = boards.answers.iter().cycle().take(count).sum();
            bench.line(format!("{command} {} {count}", boards.file)).printing(format!("{sum}\n"))
        };
        let [small_count, large_count, stateful, processes] = self.counts.map(|count| bench.scaled(count));
        let routes = [
            bare(one, 1).repeated(processes),
            bare(small, small_count),
            bare(large, large_count),
            stress(bench, self.file, LARGE, 1),
            stress(bench, self.file, SMALL, small_count),
            stress(bench, self.file, LARGE, large_count),
            stress(bench, &leaky, LARGE, stateful),
        ];
        let [process, bare_small, bare_large, start, small, large, leaky] =
            bench.race_by(Clock::Processor, RUNS, &routes)?;

        let rate = |count: usize, seconds: f64| count as f64 / seconds;
        let beside = |count, bare: f64, stress: f64| {
            let (bare, stress) = (rate(count, bare - process), rate(count, stress - start));
            (number(bare), format!("{} ({:.0}%)", number(stress), 100.0 * stress / bare))
        };
        let (small, large) = (beside(small_count, bare_small, small), beside(large_count, bare_large, large));
        let leaky = rate(stateful, leaky - start);
        Ok(column([
            ("6x6, bare loop", small.0),
            ("… `stress`", small.1),
            ("30x30, bare loop", large.0),
            ("… `stress`", large.1),
            ("30x30, a process each", number(rate(1, process))),
            ("… `stress`, global state", format!("{} ({})", number(leaky), times(leaky * process))),
            ("Seconds to build and start", number(start)),
        ]))
    }

    fn leaky_source(&self, bench: &Bench) -> Result<String> {
        self.leak.iter().try_fold(bench.read(self.file)?, |source, (from, to)| {
            let (before, after) = source.split_once(from).ok_or(format!("{} has no {from:?}", self.file))?;
            Ok([before, to, after].concat())
        })
    }
}

fn stress<'a>(bench: &'a Bench, file: &str, side: usize, count: usize) -> Route<'a> {
    let line =
        bench.line(format!("bitfall stress {file} {} --cases {count} --threads 1 --json", recipe(side)));
    line.reporting(json!({ "verdict": "passed", "cases": count }))
}
