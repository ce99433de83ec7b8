//! Times `stress` on one thread beside a bare loop and a process for each board, in every language.
//!
//! ```text
//! cargo bench --bench stress            every language
//! cargo bench --bench stress -- C++     only this one
//! ```
//!
//! Boards are 30x30, of three letters. Rates are for each second of processor time, that of every
//! process counted, less the time of a run of one board. It needs Linux.

use std::fs;
use std::path::Path;
use std::process::Command;

use bitfall::dataset::{Profile, Recipe};
use bitfall::{Board, Friends, Job};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The boards that a bare loop goes round.
const BOARDS: u64 = 4096;
const RUNS: usize = 3;

struct Language {
    name: &'static str,
    /// A right solution in `data/solutions/friends`.
    file: &'static str,
    /// Changes that make its count of removed cells a global one.
    leak: &'static [(&'static str, &'static str)],
    /// Builds the bare loop, and prints the command that runs it.
    build: &'static str,
    /// The boards for a loop, with global state, and with a process for each: a few seconds' worth.
    counts: [u64; 3],
}

const LANGUAGES: [Language; 4] = [
    Language {
        name: "Python",
        file: "right.py",
        leak: &[("    removed = 0", "    global removed"), ("def solution", "removed = 0\ndef solution")],
        build: "python3 -c 'import sys; print(sys.executable, \"bare.py\")'",
        counts: [20_000, 2000, 60],
    },
    Language {
        name: "Java",
        file: "Right.java",
        leak: &[("int removed = 0;", ""), ("static final char", "static int removed; static final char")],
        build: "javac Bare.java Right.java && echo java -XX:+UseSerialGC Bare",
        counts: [300_000, 4000, 40],
    },
    Language {
        name: "C++",
        file: "right.cpp",
        leak: &[("int removed = 0;", "static int removed = 0;")],
        build: "g++ -std=c++17 -O2 bare.cpp right.cpp -o bare && echo ./bare",
        counts: [300_000, 20_000, 1000],
    },
    Language {
        name: "JavaScript",
        file: "right.js",
        leak: &[("let removed = 0;", ""), ("module.exports", "let removed = 0;\nmodule.exports")],
        build: "node -p 'process.execPath + \" bare.cjs\"'",
        counts: [40_000, 10_000, 40],
    },
];

fn main() -> Result {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let folder = tempfile::tempdir()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for source in ["benches/stress/bare", "data/solutions/friends"] {
        for entry in fs::read_dir(root.join(source))? {
            let entry = entry?;
            fs::copy(entry.path(), folder.path().join(entry.file_name()))?;
        }
    }
    let recipe = Recipe::<Friends>::new().profile(Profile::Uniform).rows(30).cols(30).tiles(3).count(BOARDS);
    let boards = Job::new().generate_boards(&recipe)?;
    fs::write(folder.path().join("many.txt"), boards.iter().map(Board::to_string).collect::<String>())?;
    fs::write(folder.path().join("one.txt"), boards[0].to_string())?;
    let answers: Vec<u64> = boards.iter().map(|board| board.solve().answer.into()).collect();

    println!(
        "| Boards a second | Bare loop | `stress` | Share | A process each | `stress`, global state | Gain |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for language in
        LANGUAGES.iter().filter(|it| wanted.is_empty() || wanted.iter().any(|name| name == it.name))
    {
        let [bare, plain, apart, leaky] = language.rates(folder.path(), &answers)?;
        let (name, share, gain) = (language.name, 100.0 * plain / bare, leaky / apart);
        println!("| {name} | {bare:.0} | {plain:.0} | {share:.0}% | {apart:.0} | {leaky:.0} | {gain:.1}x |");
    }
    Ok(())
}

impl Language {
    /// The best of [`RUNS`] for each route. Routes take turns, so that noise hits them alike.
    fn rates(&self, folder: &Path, answers: &[u64]) -> Result<[f64; 4]> {
        let (plain, leaky) = (folder.join(self.file), folder.join(format!("leaky-{}", self.file)));
        let source = self
            .leak
            .iter()
            .fold(fs::read_to_string(&plain)?, |source, (from, to)| source.replacen(from, to, 1));
        fs::write(&leaky, source)?;
        let command = output(Command::new("sh").args(["-c", self.build]).current_dir(folder))?;
        let words: Vec<_> = command.split_whitespace().collect();
        let bare = |file: &str, count: u64| -> Result {
            let sum = output(
                Command::new(words[0]).args(&words[1..]).args([file, &count.to_string()]).current_dir(folder),
            )?;
            assert_eq!(sum.trim().parse::<u64>()?, answers.iter().cycle().take(count as usize).sum::<u64>());
            Ok(())
        };
        let [looped, with_state, apart] = self.counts;
        let mut best = [0.0; 4];
        for _ in 0..RUNS {
            let rates = [
                rate(looped, |count| bare("many.txt", count))?,
                rate(looped, |count| stress(&plain, count, false))?,
                rate(apart, |count| (0..count).try_for_each(|_| bare("one.txt", 1)))?,
                rate(with_state, |count| stress(&leaky, count, count > 1))?,
            ];
            best.iter_mut().zip(rates).for_each(|(best, rate)| *best = rate.max(*best));
        }
        Ok(best)
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

#[cfg(unix)]
fn stress(path: &Path, count: u64, keeps_state: bool) -> Result {
    use bitfall::stress::{Solution, Stress, Verdict};

    let options = Stress::new().profile(Profile::Uniform).rows(30).cols(30).tiles(3).cases(count);
    let report = Job::new().threads(1).stress(&[Solution::file(path)], options)?.reports.remove(0);
    assert_eq!((report.verdict?, report.cases, report.keeps_state), (Verdict::Passed, count, keeps_state));
    Ok(())
}

#[cfg(not(unix))]
fn stress(_: &Path, _: u64, _: bool) -> Result {
    Err("stress needs Unix".into())
}

fn rate(count: u64, run: impl Fn(u64) -> Result) -> Result<f64> {
    let time = |count| -> Result<f64> {
        let before = processor_time()?;
        run(count)?;
        Ok(processor_time()? - before)
    };
    Ok((count - 1) as f64 / (time(count)? - time(1)?))
}

/// The seconds of this process, and of the children that it has waited for.
fn processor_time() -> Result<f64> {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat")?;
    let ticks = stat.rsplit_once(')').unwrap_or_default().1.split_whitespace().skip(11).take(4);
    Ok(ticks.map(str::parse::<f64>).sum::<std::result::Result<f64, _>>()? / TICKS_A_SECOND)
}
