//! The options that choose the sizes of drawn boards.

use bitfall::dataset::{Recipe, Span};
use bitfall::{Blocks, Friends};

use super::Failure;
use super::builder::Builder;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Sizes")]
pub(super) struct SizeOptions {
    /// Friends: the rows, up to 64 [default: 2..30]
    #[arg(long, value_name = "RANGE")]
    pub(super) rows: Option<Span>,
    /// Friends: the columns, up to 64 [default: 2..30]
    #[arg(long, value_name = "RANGE")]
    pub(super) cols: Option<Span>,
    /// Friends: the size of a board's alphabet [default: 2..26, or 2 for exhaustive]
    #[arg(long, value_name = "RANGE")]
    pub(super) tiles: Option<Span>,
    /// Blocks: the rows and columns, up to 64 [default: 4..50]
    #[arg(long, value_name = "RANGE")]
    pub(super) side: Option<Span>,
    /// Blocks: the pieces, up to 255; a range is cut to what fits [default: 1..200]
    #[arg(long, value_name = "RANGE")]
    pub(super) pieces: Option<Span>,
}

impl SizeOptions {
    pub(super) fn friends(&self) -> Result<Recipe<Friends>, Failure> {
        if self.side.or(self.pieces).is_some() {
            return Err(Failure::Usage(
                "--side and --pieces are for blocks; friends takes --rows, --cols and --tiles".into(),
            ));
        }
        Ok(Recipe::new()
            .given(self.rows, Recipe::rows)
            .given(self.cols, Recipe::cols)
            .given(self.tiles, Recipe::tiles))
    }

    pub(super) fn blocks(&self) -> Result<Recipe<Blocks>, Failure> {
        if self.rows.or(self.cols).or(self.tiles).is_some() {
            return Err(Failure::Usage(
                "--rows, --cols and --tiles are for friends; blocks takes --side and --pieces".into(),
            ));
        }
        Ok(Recipe::new().given(self.side, Recipe::side).given(self.pieces, Recipe::pieces))
    }
}
