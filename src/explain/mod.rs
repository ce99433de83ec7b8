//! One game, round by round: as text, as a picture, or as a page that steps through it.
//!
//! A [`Game`] is what the [reference solver](crate::Board::solve_by_reference) saw as it played, so
//! what is shown is what was solved.
//!
//! ```
//! use bitfall::explain::{Game, TextStyle};
//! use bitfall::{Board, Friends};
//!
//! let board: Board<Friends> = "CCBDE/AAADE/AAABF/CCBBF".parse()?;
//! let game = Game::play(&board).with_detail("claimed answer", 12);
//! assert_eq!(game.outcome().answer, 14);
//! assert!(game.text(TextStyle::new()).contains("[A  A  A] D  E"));
//! assert!(game.svg().starts_with("<svg"));
//! # Ok::<(), bitfall::Cause>(())
//! ```
//!
//! [`Job::explain`](crate::Job::explain) takes the board from a file and writes the result out.

mod blocks;
pub(crate) mod escape;
mod find;
mod frame;
mod friends;
mod game;
mod html;
mod job;
mod lines;
mod palette;
mod svg;
mod text;

pub use game::Game;
pub use job::{Explain, ExplainError, Explained, View};
pub use text::TextStyle;
