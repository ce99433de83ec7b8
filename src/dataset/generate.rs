//! The jobs that generate boards.

use super::generator::Generator;
use super::{Recipe, RecipeError};
use crate::batch::export::Export;
use crate::batch::feed::Feed;
use crate::batch::formatter::Content;
use crate::batch::stage::Stage;
use crate::format::fields::{Fields, Selection};
use crate::grid::Size;
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Backend, Board, Format, Job, Output, Puzzle, Result, Summary};

/// What [`Job::generate`] writes, and where.
#[derive(Debug)]
pub struct Generate<'a> {
    export: Export<'a>,
    format: Format,
    has_prompts: bool,
}

impl<'a> Generate<'a> {
    /// Writes each board with its `id`, `answer` and `rounds`. Text holds only the boards.
    pub fn to(output: impl Into<Output<'a>>, format: Format) -> Self {
        Self { export: Export::new(output.into(), Content::Copied(format)), format, has_prompts: false }
    }

    /// Also writes each board's answer on a line of its own.
    #[must_use]
    pub fn answers_to(mut self, output: impl Into<Output<'a>>) -> Self {
        self.export.answers = Some(output.into());
        self
    }

    /// Adds a `question` field with the rules and the board, for testing language models. Text and
    /// packed files have no place for it.
    #[must_use]
    pub fn prompts(self) -> Self {
        Self { has_prompts: true, ..self }
    }
}

impl Job<'_> {
    /// Writes the boards of a recipe. Memory does not grow with their count, unless they are to be
    /// [unique](Recipe::unique). The [module](super) has an example.
    ///
    /// # Errors
    ///
    /// If the recipe [cannot be followed](super::RecipeError), and on any other
    /// [`Error`](crate::Error). A file is then left as it was.
    pub fn generate<P: Puzzle>(&self, recipe: &Recipe<P>, generate: Generate<'_>) -> Result<Summary> {
        let Generate { export, format, has_prompts } = generate;
        if has_prompts && matches!(format, Format::Text | Format::Packed) {
            return Err(RecipeError::NoPlaceForPrompts(format).into());
        }
        let mut generator = Generator::new(self, recipe)?;
        generator.has_prompts = has_prompts;
        export.run(self, generator)
    }

    /// The boards of a recipe, in memory.
    ///
    /// # Errors
    ///
    /// If the recipe [cannot be followed](super::RecipeError), or a file that it excludes cannot be read.
    ///
    /// ```
    /// use bitfall::dataset::Recipe;
    /// use bitfall::{Friends, Job};
    ///
    /// let boards = Job::new().generate_boards(&Recipe::<Friends>::new().rows(2..=4).answer(8..))?;
    /// assert!(boards.iter().all(|board| board.height() <= 4 && board.solve().answer >= 8));
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn generate_boards<P: Puzzle>(&self, recipe: &Recipe<P>) -> Result<Vec<Board<P>>> {
        let mut boards = Vec::new();
        Generator::new(self, recipe)?.run(&Decode(self.backend), |_, some| {
            boards.extend(some.drain(..).map(|(size, cells)| Board::from_valid_cells(size, cells)));
            Ok(())
        })?;
        Ok(boards)
    }
}

struct Decode(Backend);

impl Stage for Decode {
    type Product = Vec<(Size, Vec<u8>)>;

    fn selection(&self) -> &Selection {
        Selection::nothing()
    }

    fn process<P: Puzzle>(
        &self,
        _: &mut Solver,
        boards: &Boards<'_>,
        _: &mut Fields,
        some: &mut Self::Product,
    ) {
        boards.for_each_grid::<P>(self.0, &mut |_| true, &mut |_, grid| {
            some.push((grid.size, grid.to_padded()));
        });
    }

    fn weight(_: &Self::Product) -> usize {
        // The caller keeps them all anyway.
        0
    }
}
