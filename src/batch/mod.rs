//! Jobs over many boards.
//!
//! ```text
//! file | pipe  ->  chunks  ->  threads: read -> kernel -> format  ->  written in order
//! ```

mod export;
mod formatter;
mod input;
mod job;
mod ledger;
mod mapping;
mod output;
mod pipeline;
mod scan;
#[cfg(unix)]
mod sigbus;
mod sink;
mod source;
mod stream;
mod writer;

pub use export::{Convert, Solve};
pub use input::Input;
pub use job::{Job, Progress, Summary};
pub use output::Output;
