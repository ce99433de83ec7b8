//! A game as one picture.
//!
//! Cells are strokes with square caps between their centres, so one short path draws everything of
//! a colour, and a stroke from one cell to the next joins the two into a shape.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};

use super::Game;
use super::escape::markup;
use super::frame::{Cell, Frame, Mark};
use crate::PuzzleKind;

// Lengths in pixels.
const CELL: usize = 24;
const LINE: usize = 18;
const MARGIN: usize = 20;
/// The width of a character of a caption, rounded up.
const CHARACTER: usize = 8;
/// Rounds stand side by side up to this width, or further if there are very many.
const WIDTH: usize = 960;

const INK: &str = "#1f2328";
const FAINT: &str = "#59636e";

pub(super) struct Picture<'a> {
    game: &'a Game,
    panel_width: usize,
    /// The rounds that stand side by side.
    abreast: usize,
}

impl<'a> Picture<'a> {
    pub(super) fn new(game: &'a Game) -> Self {
        let panel_width = (game.size.cols() * CELL).max(game.longest_caption() * CHARACTER);
        let (fitting, frames) = (WIDTH / (panel_width + MARGIN), game.frames.len());
        Self { game, panel_width, abreast: fitting.max(frames.isqrt() / 3).clamp(1, frames) }
    }

    /// The width of a column of notes, and the notes in each.
    fn note_columns(&self, frame: &Frame) -> (usize, usize) {
        let width = (frame.notes.iter().map(String::len).fold(0, usize::max) + 2) * CHARACTER;
        (width, frame.notes.len().div_ceil((self.panel_width / width).max(1)))
    }

    /// The height of rounds that stand side by side, with the margin below them.
    fn height(&self, frames: &[Frame]) -> usize {
        let notes = frames.iter().map(|frame| self.note_columns(frame).1).fold(0, usize::max);
        LINE + self.game.size.rows() * CELL + notes * LINE + MARGIN
    }

    /// Draws a round, with the corner of its board at the origin.
    fn panel(&self, f: &mut Formatter<'_>, heading: &str, frame: &Frame) -> fmt::Result {
        let (width, height) = (self.game.size.cols() * CELL, self.game.size.rows() * CELL);
        write!(f, r#"<text y="-7" font-weight="bold">{heading}</text>"#)?;
        write!(f, r##"<rect width="{width}" height="{height}" rx="3" fill="#f1f3f5"/>"##)?;
        write!(f, r#"<g transform="scale({CELL}) translate(.5 .5)" fill="none" stroke-linecap="square">"#)?;
        self.shapes(f, frame)?;
        marks(f, frame)?;
        f.write_str("</g>")?;
        self.labels(f, frame)?;
        let (note_width, in_column) = self.note_columns(frame);
        for (place, note) in frame.notes.iter().enumerate() {
            let (x, y) = (place / in_column * note_width, height + (place % in_column + 1) * LINE);
            write!(f, r#"<text x="{x}" y="{y}">{note}</text>"#)?;
        }
        Ok(())
    }

    fn shapes(&self, f: &mut Formatter<'_>, frame: &Frame) -> fmt::Result {
        let mut paths = BTreeMap::<&str, String>::new();
        for (row, col, cell) in frame.cells() {
            let hue = self.game.palette.hue(cell.value);
            let colour = match cell.mark {
                Mark::Stays | Mark::Falls => hue.pale.0,
                Mark::Goes => hue.deep.0,
                Mark::Black => INK,
                Mark::Empty | Mark::Open | Mark::Covered => continue,
            };
            let may_join =
                cell.mark == Mark::Goes || cell.is_solid() && self.game.puzzle == PuzzleKind::Blocks;
            let joins = |other: Option<&Cell>| may_join && other == Some(&cell);
            let path = paths.entry(colour).or_default();
            write!(path, "M{col} {row}h{}", u8::from(joins(frame.rows[row].get(col + 1))))?;
            if joins(frame.rows.get(row + 1).map(|below| &below[col])) {
                write!(path, "M{col} {row}v1")?;
                if joins(frame.rows[row].get(col + 1)) && joins(frame.rows[row + 1].get(col + 1)) {
                    write!(path, "M{col}.5 {row}.5h0")?;
                }
            }
        }
        paths.iter().try_for_each(|(colour, path)| {
            write!(f, r#"<path stroke="{colour}" stroke-width=".84" d="{path}"/>"#)
        })
    }

    fn labels(&self, f: &mut Formatter<'_>, frame: &Frame) -> fmt::Result {
        let is_friends = self.game.puzzle == PuzzleKind::Friends;
        write!(f, r#"<g text-anchor="middle" font-size="{}">"#, if is_friends { 12 } else { 10 })?;
        for (row, cells) in frame.rows.iter().enumerate() {
            let y = row * CELL + CELL / 2 + if is_friends { 3 } else { 4 };
            for (goes, style) in [(false, ""), (true, r##" fill="#fff" font-weight="bold""##)] {
                let labels: Vec<_> = (0..cells.len())
                    .filter(|&col| cells[col].is_solid() && (cells[col].mark == Mark::Goes) == goes)
                    .map(|col| ((col * CELL + CELL / 2).to_string(), self.game.label(cells[col])))
                    .collect();
                // An element places each of its characters, so single letters can share one.
                for shared in labels.chunks(if is_friends { cells.len() } else { 1 }) {
                    let (xs, text): (Vec<&str>, String) =
                        shared.iter().map(|(x, text)| (&**x, &**text)).unzip();
                    write!(f, r#"<text x="{}" y="{y}"{style}>{text}</text>"#, xs.join(" "))?;
                }
            }
        }
        f.write_str("</g>")
    }
}

/// Draws arrows, holes and boxes, in units of a cell.
fn marks(f: &mut Formatter<'_>, frame: &Frame) -> fmt::Result {
    let mut path = String::new();
    for (row, col, cell) in frame.cells() {
        let sign = match cell.mark {
            Mark::Falls => "m-.12.24.12.1.12-.1",
            Mark::Covered => "m-.14-.14.28.28m0-.28-.28.28",
            Mark::Open => "m-.16 0a.16.16 0 0 0 .32 0a.16.16 0 0 0-.32 0",
            _ => continue,
        };
        write!(path, "M{col} {row}{sign}")?;
    }
    write!(f, r#"<path stroke="{FAINT}" stroke-width=".05" d="{path}"/>"#)?;
    let dotted = r#"stroke-width=".03" stroke-dasharray=".06 .12""#;
    for (is_filled, colour, style) in [(false, FAINT, dotted), (true, INK, r#"stroke-width=".07""#)] {
        let mut path = String::new();
        for piece in frame.boxes.iter().filter(|piece| piece.is_filled == is_filled) {
            let (across, down) = (piece.right - piece.left, piece.bottom - piece.top);
            write!(path, "M{} {}m-.47-.47h{across}.94v{down}.94h-{across}.94z", piece.left, piece.top)?;
        }
        if !path.is_empty() {
            write!(f, r#"<path stroke="{colour}" {style} d="{path}"/>"#)?;
        }
    }
    Ok(())
}

impl Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (title, details) = (self.game.title(), self.game.details());
        let legend = match self.game.puzzle {
            PuzzleKind::Friends => "Dark tiles are in a square. Tiles with an arrow fall.",
            PuzzleKind::Blocks => "Black cells fill a solid box. Holes: × covered, ○ open.",
        };
        // A character outside ASCII may be twice as wide, and takes at least two bytes.
        let longest = details.iter().map(String::len).fold(title.len().max(legend.len()), usize::max);
        let width = (self.abreast * (self.panel_width + MARGIN)).max(longest * CHARACTER + MARGIN) + MARGIN;
        let mut top = MARGIN + (details.len() + 2) * LINE;
        let rounds_height: usize = self.game.frames.chunks(self.abreast).map(|row| self.height(row)).sum();
        let height = top + rounds_height + LINE;

        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        write!(f, r#"viewBox="0 0 {width} {height}" role="img" fill="{INK}" font-size="13" "#)?;
        writeln!(f, r#"font-family="ui-monospace,Menlo,Consolas,monospace"><title>{title}</title>"#)?;
        writeln!(f, r##"<rect width="{width}" height="{height}" rx="8" fill="#fff"/>"##)?;
        writeln!(f, r#"<text x="{MARGIN}" y="{}" font-weight="bold">{title}</text>"#, MARGIN + LINE / 2)?;
        for (line, detail) in (1..).zip(details) {
            let y = MARGIN + LINE / 2 + line * LINE;
            writeln!(f, r#"<text x="{MARGIN}" y="{y}" fill="{FAINT}">{}</text>"#, markup(detail))?;
        }
        let mut rounds = self.game.rounds();
        for row in self.game.frames.chunks(self.abreast) {
            for (place, (heading, frame)) in rounds.by_ref().take(row.len()).enumerate() {
                let left = MARGIN + place * (self.panel_width + MARGIN);
                write!(f, r#"<g transform="translate({left} {})">"#, top + LINE - 4)?;
                self.panel(f, &heading, frame)?;
                writeln!(f, "</g>")?;
            }
            top += self.height(row);
        }
        writeln!(f, r#"<text x="{MARGIN}" y="{}" fill="{FAINT}">{legend}</text></svg>"#, top + 2)
    }
}
