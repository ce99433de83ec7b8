//! Job folders: the parts of a long job, each written whole, so that it survives a crash and can be
//! spread over many machines. `docs/jobs.md` specifies the files.
//!
//! ```
//! use bitfall::dataset::{Generate, Recipe};
//! use bitfall::parts::{Content, Done, JobFolder, Merge, Ticket};
//! use bitfall::{Format, Friends, Job};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let (path, merged) = (scratch.path().join("set"), scratch.path().join("all.bfb"));
//! let recipe = Recipe::<Friends>::new().count(5000);
//! let ticket = Ticket::new(format!("gen {recipe}"), Content::Generated(Format::Packed));
//! let folder = JobFolder::open(&path, ticket, 4)?;
//! for shard in folder.shards() {
//!     // This does nothing for a part that is there already.
//!     folder.run(shard, |file| Job::new().shard(shard).generate(&recipe, Generate::to(file, Format::Packed)).map(Done::from))?;
//! }
//! assert_eq!(Job::new().answers(&path)?.len(), 5000);
//! Job::new().merge(&JobFolder::read(&path)?, Merge::to(&merged))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod digest;
mod finished;
mod folder;
mod merge;
mod place;
mod record;
mod sealed;
mod ticket;

use std::fmt;

use digest::Digest;
pub use finished::Finished;
pub use folder::JobFolder;
pub use merge::Merge;
pub use record::Done;
pub use ticket::{Content, Ticket};

use crate::Format;

/// Why a job folder cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum FolderError {
    /// The folder has no `job.json`.
    #[error("it is a folder, but not a job's; name the files in it instead")]
    NoJob,
    /// A new job was to start among other files.
    #[error("it already holds other files; write to a new or an empty folder")]
    NotEmpty,
    /// `job.json` does not match its checksum.
    #[error("its job.json is damaged")]
    DamagedTicket,
    /// A later release wrote the folder.
    #[error("it has format version {0}, which needs a newer bitfall")]
    UnknownVersion(u64),
    /// The folder was started with other options.
    #[error("it holds another job, `{command}`; write to another folder, or delete this one")]
    OtherJob { command: String },
    /// The folder was started with another number of parts.
    #[error("its job is divided into {parts} parts, not {asked}")]
    OtherParts { parts: u32, asked: u32 },
    /// The folder was started on other input.
    #[error(
        "{input} is not the input that its job started with, or has changed since; write to another folder, or delete this one"
    )]
    OtherInput { input: String },
    /// An input is a pipe, so a later run could not tell whether it is the same.
    #[error("its input must be files that can be read again, and {input} is not")]
    NotAFile { input: String },
    /// Some parts have to be run.
    #[error("the job is incomplete: of its {parts} parts,{}{} run {} again, or the whole job", list("missing", .missing), list("damaged", .damaged), if .missing.len() + .damaged.len() == 1 { "it" } else { "them" })]
    Incomplete { parts: u32, missing: Vec<u32>, damaged: Vec<u32> },
    /// The parts are not what was asked for.
    #[error("its parts hold {content}, not {wanted}")]
    OtherContent { content: Content, wanted: String },
    /// The parts' tables do not line up.
    #[error("its parts have different columns, so their {0} files cannot be joined")]
    OtherColumns(Format),
}

/// Ascending numbers as ` 1-3, 7 are missing;`, or nothing.
fn list(state: &str, numbers: &[u32]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        for (index, run) in numbers.chunk_by(|this, next| this + 1 == *next).enumerate() {
            write!(f, "{} {}", if index > 0 { "," } else { "" }, run[0])?;
            run[1..].last().map_or(Ok(()), |last| write!(f, "-{last}"))?;
        }
        match numbers.len() {
            0 => Ok(()),
            1 => write!(f, " is {state};"),
            _ => write!(f, " are {state};"),
        }
    })
}
