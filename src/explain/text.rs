//! A game as lines of text. Marks carry the meaning, and colour only repeats it.

use std::ops::Range;

use super::Game;
use super::frame::{Cell, Frame, Mark};
use super::lines::{GUTTER, Line, how_many_fit, side_by_side};
use crate::PuzzleKind;

/// The width to fill when none is given.
const DEFAULT_WIDTH: usize = 100;

const BOLD: &str = "1";
const DIM: &str = "2";

/// How [`Game::text`] lays a game out.
///
/// ```
/// use bitfall::explain::TextStyle;
///
/// let for_a_log = TextStyle::new();
/// let for_a_terminal = TextStyle::new().width(80).colour(true);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextStyle {
    width: Option<usize>,
    has_colour: bool,
}

impl TextStyle {
    /// No colour, and rounds side by side up to 100 columns. A wider board stays whole.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Fits the rounds to this many columns. A wider board is shown in parts, one below the other.
    #[must_use]
    pub fn width(self, columns: usize) -> Self {
        Self { width: Some(columns), ..self }
    }

    /// Whether to use ANSI colours.
    #[must_use]
    pub fn colour(self, has_colour: bool) -> Self {
        Self { has_colour, ..self }
    }
}

pub(super) fn write(game: &Game, style: TextStyle) -> String {
    let layout = Layout::new(game, style);
    let mut lines = vec![layout.line(&game.title(), BOLD)];
    lines.extend(game.details().iter().map(|detail| layout.line(detail, "")));
    let mut rounds = game.rounds().peekable();
    while rounds.peek().is_some() {
        let abreast = rounds.by_ref().take(layout.abreast);
        let panels: Vec<_> = abreast.map(|(heading, frame)| layout.panel(&heading, frame)).collect();
        lines.push(Line::default());
        lines.extend(side_by_side(&panels, layout.panel_width));
    }
    lines.push(Line::default());
    lines.extend(layout.legend());
    lines.iter().flat_map(|line| [line.text.trim_end(), "\n"]).collect()
}

struct Layout<'a> {
    game: &'a Game,
    has_colour: bool,
    width: usize,
    label_width: usize,
    /// Whether there are two characters between cells, rather than one.
    is_roomy: bool,
    /// The board's columns that are shown together.
    part_cols: usize,
    panel_width: usize,
    /// The rounds that stand side by side.
    abreast: usize,
}

impl<'a> Layout<'a> {
    fn new(game: &'a Game, style: TextStyle) -> Self {
        let (width, cols) = (style.width.unwrap_or(DEFAULT_WIDTH), game.size.cols());
        let labels = game.frames[0].cells().map(|(.., cell)| game.label(cell).len());
        let label_width = labels.fold(1, usize::max);
        let is_roomy = game.puzzle == PuzzleKind::Friends && 3 * cols <= width;
        let (pitch, edge) = if is_roomy { (label_width + 2, 0) } else { (label_width + 1, 1) };
        let fitting = style.width.map_or(cols, |width| (width.saturating_sub(edge) / pitch).max(1));
        let part_cols = cols.div_ceil(cols.div_ceil(fitting));
        let panel_width = (part_cols * pitch + edge).max(game.longest_caption());
        let abreast = if part_cols < cols { 1 } else { how_many_fit(panel_width, width) };
        Self {
            game,
            has_colour: style.has_colour,
            width,
            label_width,
            is_roomy,
            part_cols,
            panel_width,
            abreast,
        }
    }

    /// Text with the parameters of an ANSI style.
    fn line(&self, text: &str, style: &str) -> Line {
        let is_styled = self.has_colour && !style.is_empty();
        let styled = if is_styled { format!("\x1b[{style}m{text}\x1b[0m") } else { text.into() };
        Line { text: styled, width: text.chars().count() }
    }

    fn panel(&self, heading: &str, frame: &Frame) -> Vec<Line> {
        let (mut lines, cols) = (vec![self.line(heading, BOLD)], self.game.size.cols());
        for start in (0..cols).step_by(self.part_cols) {
            let part = start..cols.min(start + self.part_cols);
            if self.part_cols < cols {
                lines.push(self.line(&format!("columns {} to {}", part.start + 1, part.end), DIM));
            }
            lines.extend(frame.rows.iter().map(|cells| self.row(cells, part.clone())));
        }
        let notes: Vec<_> = frame.notes.iter().map(|note| self.line(note, "")).collect();
        let note_width = notes.iter().map(|note| note.width).fold(0, usize::max);
        let room = if self.abreast == 1 { self.width.max(self.panel_width) } else { self.panel_width };
        let columns: Vec<_> = notes.chunks(notes.len().div_ceil(how_many_fit(note_width, room))).collect();
        lines.extend(side_by_side(&columns, note_width));
        lines
    }

    fn row(&self, cells: &[Cell], part: Range<usize>) -> Line {
        let at = |col: Option<usize>| col.and_then(|col| cells.get(col)).copied().unwrap_or_default();
        let (_, opening) = signs(at(part.start.checked_sub(1)), cells[part.start]);
        let mut line = self.line(opening, "");
        for col in part.clone() {
            let (cell, next) = (cells[col], at(Some(col + 1)));
            line.append(&self.cell(cell));
            line.append(&self.gap(cell, next, col + 1 == part.end));
        }
        line
    }

    fn cell(&self, cell: Cell) -> Line {
        let label = match cell.mark {
            Mark::Empty => ".".into(),
            Mark::Black => "#".into(),
            Mark::Open => "o".into(),
            Mark::Covered => "x".into(),
            Mark::Stays | Mark::Goes | Mark::Falls => self.game.label(cell),
        };
        self.line(&format!("{label:>0$}", self.label_width), &self.style(cell))
    }

    fn gap(&self, left: Cell, right: Cell, is_last: bool) -> Line {
        let text: String = match signs(left, right) {
            (after, _) if is_last => after.into(),
            (after, before) if self.is_roomy => [after, before].concat(),
            ("]", "[") => "|".into(),
            (_, "[") => "[".into(),
            (after, _) => after.into(),
        };
        let is_inside = is_one_shape(left, right) || left == right && left.mark == Mark::Stays;
        let style = if is_inside { self.style(right) } else { String::new() };
        self.line(&text, if text.trim() == "↓" { DIM } else { &style })
    }

    fn style(&self, cell: Cell) -> String {
        let hue = self.game.palette.hue(cell.value);
        match (cell.mark, self.game.puzzle) {
            (Mark::Empty, _) => DIM.into(),
            (Mark::Open | Mark::Covered, _) => String::new(),
            (Mark::Black, _) => "1;38;5;231;48;5;16".into(),
            (Mark::Goes, _) => format!("1;38;5;231;48;5;{}", hue.deep.1),
            (_, PuzzleKind::Friends) => format!("38;5;{}", hue.deep.1),
            (_, PuzzleKind::Blocks) => format!("38;5;16;48;5;{}", hue.pale.1),
        }
    }

    fn legend(&self) -> Vec<Line> {
        let entries: &[&str] = match self.game.puzzle {
            PuzzleKind::Friends => &["[ ] in a square", "↓ falls"],
            PuzzleKind::Blocks => &["[ ] filled box", "# black cell", "x covered hole", "o open hole"],
        };
        let widest = entries.iter().map(|entry| entry.len()).fold(0, usize::max);
        let lines = entries.chunks(how_many_fit(widest, self.width));
        lines.map(|entries| self.line(&entries.join(&" ".repeat(GUTTER)), DIM)).collect()
    }
}

/// What follows one cell and what comes before the next: brackets around what goes, and an arrow
/// after what falls.
fn signs(left: Cell, right: Cell) -> (&'static str, &'static str) {
    let after = match left.mark {
        _ if is_one_shape(left, right) => return (" ", " "),
        Mark::Goes | Mark::Black => "]",
        Mark::Falls => "↓",
        _ => " ",
    };
    (after, if right.is_cleared() { "[" } else { " " })
}

fn is_one_shape(left: Cell, right: Cell) -> bool {
    left.is_cleared() && right.is_cleared() && left.value == right.value
}
