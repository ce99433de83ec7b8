//! Tests other people's solutions, and finds a smallest board on which each fails.
//!
//! A solution is a Python, Java, C++ or JavaScript file in the judge's function style, or any
//! command. It is built and run in a sandbox, with this machine's toolchains.
//!
//! ```no_run
//! use bitfall::Job;
//! use bitfall::stress::{Solution, Stress, Verdict};
//!
//! let solutions = [Solution::file("data/solutions/friends/EmptyMarker.java")];
//! let reports = Job::new().stress(&solutions, Stress::new().cases(1000))?.reports;
//! assert!(matches!(reports[0].verdict, Ok(Verdict::WrongAnswer)));
//!
//! let smallest = reports[0].counterexample.as_ref().unwrap();
//! assert_eq!(smallest.board(), "XX/XX");
//! assert_eq!(reports[0].pitfall.unwrap().name, "tile-as-empty-marker");
//! # Ok::<(), bitfall::stress::StressError>(())
//! ```
//!
//! `docs/stress.md` says what the sandbox guarantees on each system. A job leaves signal handlers
//! alone, and raises the process's limit on open files as far as it may.

mod arena;
mod bounds;
mod command;
mod course;
mod cover;
mod deck;
mod diagnose;
mod error;
mod job;
mod language;
mod listed;
mod options;
mod program;
mod report;
mod response;
mod runner;
mod sandbox;
mod search;
mod session;
mod shrink;
mod site;
mod solution;
mod suite;
mod toolchain;
mod trial;

pub use error::StressError;
pub use job::Findings;
pub use options::{Event, Stress};
pub use report::{Counterexample, Part, Report, ReportFormat, Verdict};
pub use response::Actual;
pub use solution::{Listing, Solution};
pub use suite::Suite;
