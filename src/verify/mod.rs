//! Checks claimed answers in bulk.
//!
//! ```
//! use bitfall::verify::{Verdict, Verify};
//! use bitfall::{Input, Job};
//!
//! let boards = Input::reader("boards", "2 2\nAA\nAA\n2 2\nXX\nXX\n".as_bytes());
//! let claims = Input::reader("claims", "4\n0\n".as_bytes());
//! let report = Job::new().verify(boards, Verify::new().answers(claims))?;
//! assert_eq!((report.verdict(), report.right, report.wrong), (Verdict::Wrong, 1, 1));
//! assert_eq!((report.mismatches[0].index, report.mismatches[0].expected), (1, 4));
//! assert!(report.pitfalls().any(|pitfall| pitfall.name == "tile-as-empty-marker"));
//! # Ok::<(), bitfall::verify::VerifyError>(())
//! ```
//!
//! Claims that come with their boards, or are joined to them by id, are compared on every thread.
//! Claims that go by their order are compared as each chunk is delivered, when its place is known.

mod claim;
mod diagnosis;
mod error;
mod findings;
mod id;
mod job;
mod join;
mod log;
mod options;
mod ordered;
mod part;
mod recorder;
mod report;
mod stage;
mod tally;

pub use error::VerifyError;
pub use options::Verify;
pub use part::Part;
pub use report::{Json, Mismatch, Report, Score, Stray, Strays, Verdict};
