//! Remakes the figures of `docs/speed.md`. Each module but `harness` is a section of that page.
//!
//! `cargo bench -- --help` lists the options. `cargo test --bench speed` tries every section on tiny inputs.

mod backends;
mod cascades;
mod convert;
mod generate;
mod harness;
mod headline;
mod routes;
mod scale;
mod single;
mod stats;
mod stress;
mod verify;

use std::process::ExitCode;
use std::time::Instant;

use clap::{Parser, ValueEnum};

use harness::{Bench, Options, Result};

/// Times bitfall, and rewrites the tables and the chart in docs/.
///
/// A run with any option only prints, unless it is given --docs.
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Args {
    /// The sections to run [default: all, or the headline for --workload]
    sections: Vec<Section>,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Section {
    Headline,
    Routes,
    Backends,
    Single,
    Cascades,
    Convert,
    Gen,
    Stats,
    Verify,
    Stress,
    Scale,
}

impl Section {
    fn run(self, bench: &Bench) -> Result {
        match self {
            Self::Headline => headline::run(bench),
            Self::Routes => routes::run(bench),
            Self::Backends => backends::run(bench),
            Self::Single => single::run(bench),
            Self::Cascades => cascades::run(bench),
            Self::Convert => convert::run(bench),
            Self::Gen => generate::run(bench),
            Self::Stats => stats::run(bench),
            Self::Verify => verify::run(bench),
            Self::Stress => stress::run(bench),
            Self::Scale => scale::run(bench),
        }
    }
}

fn run(Args { sections, options }: Args) -> Result {
    let all = Section::value_variants();
    let sections = match &sections[..] {
        [] if options.workloads.is_empty() => all,
        [] => &[Section::Headline],
        named => named,
    };
    let bench = Bench::new(options, sections.len() == all.len())?;
    for section in sections {
        let started = Instant::now();
        section.run(&bench)?;
        eprintln!("{section:?} took {:.0?}", started.elapsed());
    }
    Ok(())
}

fn main() -> ExitCode {
    let result = run(Args::parse()).inspect_err(|error| eprintln!("error: {error}"));
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
