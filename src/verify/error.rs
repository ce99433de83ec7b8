//! Why claims cannot be checked.

use crate::batch::records::Unread;
use crate::{Cause, Error};

/// Why [`Job::verify`](crate::Job::verify) has no report to give.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum VerifyError {
    /// An input or the output failed.
    #[error(transparent)]
    Job(Error),
    /// The input is empty.
    #[error("{file} holds no boards, so there is nothing to verify")]
    NoBoards { file: String },
    /// Every claim is missing. Bare claims have no field.
    #[error("{file} holds no claims{}, so there is nothing to verify", field.as_ref().map(|field| format!(" in a field `{field}`")).unwrap_or_default())]
    NoClaims { file: String, field: Option<String> },
    /// No field was named, and the claims may be in another than `answer`.
    #[error("{file} has a field `{field}`, so the claims may not be in `answer`")]
    Ambiguous { file: String, field: String },
    /// A record has the field that was named twice.
    #[error("{file} has two fields named `{field}`, so it is unclear which holds the claims")]
    Repeated { file: String, field: String },
    /// The field that was named means something else to bitfall.
    #[error("the field `{0}` describes a board, so it cannot hold the claims")]
    Reserved(String),
    /// The claims are to be joined by id, but no board has one.
    #[error("the claims of {claims} have ids, but the boards of {boards} have none")]
    NoIds { boards: String, claims: String },
    /// A record of claims is malformed. `row` is its start, and may hold control characters.
    #[error("{file}:{line}: {cause}")]
    BadRecord { file: String, line: u64, cause: Cause, row: String },
    /// There are more claims than a join can index.
    #[error("{file} holds more than {} claims, which is too many to join by id", u32::MAX)]
    TooManyClaims { file: String },
    /// The reference solver met an invalid board in a packed file whose checksums are right.
    #[error("{file}: the packed file holds an invalid board: {cause}")]
    Forged { file: String, cause: Cause },
}

impl From<Error> for VerifyError {
    fn from(error: Error) -> Self {
        match error {
            // The only fields that this job refuses are the rivals of `answer`, and a second one with claims.
            Error::Unheld { file, unheld: crate::Unheld::NoPlace { field }, .. } => {
                Self::Ambiguous { file, field }
            }
            Error::Unheld { file, unheld: crate::Unheld::Repeated { field }, .. } => {
                Self::Repeated { file, field }
            }
            error => Self::Job(error),
        }
    }
}

impl VerifyError {
    pub(super) fn unread(file: &str, unread: Unread) -> Self {
        match unread {
            Unread::Input(error) => error.into(),
            Unread::Record { line, cause, row } => Self::BadRecord { file: file.into(), line, cause, row },
        }
    }
}
