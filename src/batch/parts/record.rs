//! The record that says a part is finished. It is written last.

use serde::{Deserialize, Serialize};

use super::Digest;
use crate::Summary;

/// How a part went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Done {
    /// The valid boards.
    pub boards: u64,
    /// The faults that the part went on past.
    pub invalid: u64,
    /// The exit status of a command that runs only this part.
    pub status: u8,
    /// The report of `verify` or `stress`, or else null.
    pub report: serde_json::Value,
}

impl From<Summary> for Done {
    fn from(Summary { boards, invalid, .. }: Summary) -> Self {
        Self { boards, invalid, status: if invalid > 0 { 2 } else { 0 }, report: serde_json::Value::Null }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The checksum of the job's ticket.
    pub(super) job: String,
    pub(super) part: u32,
    /// Of the part's file, if it has one.
    pub(super) file: Option<Digest>,
    pub(super) done: Done,
}
