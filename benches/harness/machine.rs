//! The line that names the hardware.

use std::thread;

use super::{Bench, Result};

pub fn describe(bench: &Bench) -> Result<String> {
    let processor = bench.run("env LC_ALL=C lscpu")?;
    let field = |name: &str| {
        processor.lines().find_map(|line| Some(line.trim().strip_prefix(name)?.strip_prefix(':')?.trim()))
    };
    let name = field("Model name").ok_or("lscpu does not name the processor")?;
    // A virtual machine's processor may go by its brand alone.
    let model = field("CPU family").zip(field("Model"));
    let model = model.map(|(family, model)| format!(" (family {family}, model {model})")).unwrap_or_default();
    let cores = thread::available_parallelism()?;
    let kind = if field("Hypervisor vendor").is_some() { "virtual cores" } else { "cores" };
    let compiler = bench.run("rustc --version")?;
    let rust = compiler.split(' ').nth(1).ok_or("rustc does not give its version")?;
    Ok(format!("{name}{model}, {cores} {kind}, back end {}, Rust {rust}", bench.backend))
}
