//! The record that says a part is finished. It is written last.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::Digest;
use crate::Summary;

/// How a part went.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Done {
    /// The valid boards.
    pub boards: u64,
    /// The faults that the part went on past.
    pub invalid: u64,
    /// The exit status of a command that runs only this part.
    pub status: u8,
    report: Option<Box<RawValue>>,
}

impl Done {
    /// A part that has checked something, with what a merge will need of it.
    ///
    /// # Panics
    ///
    /// If the report does not serialise as JSON.
    pub fn with_report(boards: u64, status: u8, report: &impl Serialize) -> Self {
        Self {
            boards,
            invalid: 0,
            status,
            report: Some(to_raw_value(report).expect("a report is plain data")),
        }
    }

    pub(super) fn report<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.report.as_ref()?.get()).ok()
    }
}

impl From<Summary> for Done {
    fn from(Summary { boards, invalid, .. }: Summary) -> Self {
        Self { boards, invalid, status: if invalid > 0 { 2 } else { 0 }, report: None }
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
