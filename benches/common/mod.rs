//! The speed to beat: a plain generator of boards, and a tuned solver.

pub mod workload;

use std::path::Path;
use std::process::Command;

use bitfall::Backend;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Compiles the baseline for the kind of processor that a back end stands for.
pub fn build_baseline(folder: &Path, backend: Backend) -> Result {
    let cpu = match backend.to_string().as_str() {
        "portable" => "generic",
        "avx2" => "x86-64-v3",
        _ => "native",
    };
    let mut rustc = Command::new("rustc");
    rustc.args([
        "--edition=2024",
        "-Copt-level=3",
        "-Cpanic=abort",
        "-Ccodegen-units=1",
        &format!("-Ctarget-cpu={cpu}"),
    ]);
    rustc
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baseline/main.rs"))
        .arg("-o")
        .arg(folder.join(backend.to_string()));
    if rustc.status()?.success() { Ok(()) } else { Err("the baseline does not compile".into()) }
}
