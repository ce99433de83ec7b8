//! Jobs over many boards.
//!
//! ```text
//! file | pipe  ->  chunks  ->  threads: read -> kernel -> format  ->  written in order
//! ```

pub(crate) mod byte_writer;
mod container;
pub(crate) mod export;
pub(crate) mod feed;
pub(crate) mod formatter;
mod input;
mod job;
mod ledger;
mod mapping;
mod output;
mod pages;
#[cfg(feature = "parquet")]
mod parquet;
pub mod parts;
pub(crate) mod pipeline;
mod placement;
pub(crate) mod records;
mod replacement;
pub(crate) mod scan;
mod shard;
pub(crate) mod share;
pub(crate) mod shelf;
#[cfg(unix)]
mod sigbus;
pub(crate) mod sink;
mod source;
pub(crate) mod stage;
mod stream;
#[cfg(feature = "compression")]
mod unpack;
pub(crate) mod writer;

pub use export::{Convert, Solve};
pub use input::Input;
pub use job::{Job, Progress, Summary};
pub use output::Output;
pub use shard::{Shard, ShardError, Undivided};
