//! What a run may be told to do differently.

use std::path::{Path, PathBuf};

use bitfall::Backend;

use super::Workload;

/// The share of each input that is left when the benchmark runs as a test.
const TRIAL_SCALE: f64 = 0.002;

#[derive(clap::Args, Default, PartialEq)]
pub struct Options {
    /// Time these boards: 'friends ROWS COLS TILES' or 'blocks SIDE PIECES SHAPES'; it may be repeated
    #[arg(long = "workload", value_name = "WORKLOAD")]
    pub workloads: Vec<Workload>,
    /// Use this instruction set [default: the best]
    #[arg(long)]
    pub backend: Option<Backend>,
    /// Time another build of the command line; the library is still this one's
    #[arg(long, value_name = "FILE")]
    bin: Option<PathBuf>,
    /// Multiply the size of every input by this
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f64>,
    /// Rewrite speed.md and speed.svg in this folder
    #[arg(long, value_name = "DIR")]
    docs: Option<PathBuf>,
    /// `cargo bench` passes this, and `cargo test` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    pub fn binary(&self) -> &Path {
        self.bin.as_deref().unwrap_or(env!("CARGO_BIN_EXE_bitfall").as_ref())
    }

    pub fn scale(&self) -> f64 {
        self.scale.unwrap_or(if self.bench { 1.0 } else { TRIAL_SCALE })
    }

    pub fn runs(&self, wanted: usize) -> usize {
        if self.bench { wanted } else { 1 }
    }

    /// Where the figures go. The project's own docs take only those of the standard run.
    pub fn docs(&self) -> Option<&Path> {
        let is_standard = *self == Self { bench: true, ..Self::default() } && !cfg!(debug_assertions);
        self.docs.as_deref().or(is_standard.then_some(concat!(env!("CARGO_MANIFEST_DIR"), "/docs").as_ref()))
    }
}
