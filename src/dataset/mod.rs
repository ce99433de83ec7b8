//! Making datasets, measuring them, and laying them out for other tools.
//!
//! ```
//! use bitfall::dataset::{Generate, Profile, Recipe};
//! use bitfall::{Format, Friends, Job};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("deep.bfb");
//! let recipe = Recipe::<Friends>::new().profile(Profile::Deep).rows(30).cols(30).rounds(200..).count(50);
//! let job = Job::new();
//! job.generate(&recipe, Generate::to(&path, Format::Packed))?;
//!
//! let stats = job.stats([&path])?;
//! assert_eq!(stats.boards, 50);
//! assert!(stats.rounds.min() >= Some(200));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod fingerprints;
mod folder;
mod generate;
mod generator;
mod minimal;
mod plan;
mod question;
#[cfg(all(feature = "stress", unix))]
mod range;
mod recipe;
mod stats;
mod studio;

pub use error::RecipeError;
pub use folder::{Folder, Layout, LayoutError};
pub use generate::Generate;
#[cfg(all(feature = "stress", unix))]
pub(crate) use plan::Plan;
pub use recipe::Recipe;
pub use stats::{Catch, Histogram, Stats};

pub use crate::draw::{Profile, SizeError, Span, SpanError};
