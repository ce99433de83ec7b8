//! Boards as people paste them: [`lists`] among code or prose, and bare [`rows`].
//!
//! What might be a board is read as one, so that a fault in it is reported. Only what cannot be
//! one is passed over.

mod beside;
mod claim;
pub(super) mod listing;
pub(super) mod lists;
mod literal;
mod look;
mod meant;
pub(super) mod notes;
pub(super) mod rows;
pub(super) mod single;
mod stray;
mod token;

pub(super) use look::Look;
