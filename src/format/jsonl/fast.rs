//! The fast reader of JSON Lines. It takes compact JSON and Python's spacing, in any field order.
//!
//! The lines of a file differ in little but their values. So it makes a [`Template`] of one line, and
//! compares the next ones with that instead of parsing their keys.

use fearless_simd::prelude::*;

use super::scanner::{Placed, Scanner};
use super::template::{Hole, Layout, Template};
use crate::format::Reader;
use crate::format::by_line::{Record, read_records};
use crate::format::fields::{Fields, Selection, Value};
use crate::format::tokens::Tokens;
use crate::format::window::Window;
use crate::grid::{Grid, Size};
use crate::simd::{READ_AHEAD, VECTOR, dispatch, load, outlined, prefetch};
use crate::{Puzzle, PuzzleKind};

/// After so many Friends boards of one size, their layout becomes part of the template.
const STREAK: usize = 16;

/// Reads boards until the batch is full, the chunk ends, or one needs the plain reader.
#[inline(never)]
pub(in crate::format) fn read_fast<P: Puzzle>(reader: &mut Reader<'_>, window: &mut Window<'_>) {
    reader.note_lines(window.lines, 1);
    let Reader { backend, selection, batch, fields, tokens, template, .. } = reader;
    let mut streak = Streak::default();
    dispatch!(backend, simd => read_records::<_, P>(simd, window, (batch, fields, tokens), #[inline(always)] |record| {
        read_line::<_, P>(simd, record, selection, template, &mut streak)
    }));
}

/// Boards of one size in a row.
#[derive(Default)]
struct Streak {
    size: Option<Size>,
    len: usize,
}

/// Reads a line with the template. If it does not fit, or a streak is complete, the template is made
/// anew first.
#[inline(always)]
fn read_line<'a, S: Simd, P: Puzzle>(
    simd: S,
    Record { bytes, at, place, fields, tokens }: Record<'a, '_>,
    selection: &Selection,
    template: &mut Template,
    streak: &mut Streak,
) -> Option<(Grid<'a>, usize)> {
    let (line, mut is_new) = (bytes.get(at..)?, false);
    let (board, len) = loop {
        if streak.len != STREAK
            && let Some(found) = fill_in::<_, P>(simd, template, line, (selection, fields, place), tokens)
        {
            break found;
        }
        if std::mem::replace(&mut is_new, true) {
            return None;
        }
        fields.truncate(place);
        let fixes_layout = std::mem::take(&mut streak.len) == STREAK;
        let (template, tokens) = (&mut *template, &mut *tokens);
        outlined!(simd, template.learn::<_, P>(simd, line, selection, tokens, fixes_layout))?;
    };
    if P::KIND == PuzzleKind::Friends && template.layout.is_none() {
        // Among mixed sizes, a branch would mispredict.
        streak.len = usize::from(streak.size.replace(board.size) == Some(board.size)) * (streak.len + 1);
    }
    Some((board.grid(P::KIND, line, tokens)?, at + len))
}

/// Keeps the fields of a line that fits the template. Returns where its board is, and its length.
#[inline(always)]
fn fill_in<S: Simd, P: Puzzle>(
    simd: S,
    template: &Template,
    line: &[u8],
    (selection, fields, place): (&Selection, &mut Fields, usize),
    tokens: &mut Tokens,
) -> Option<(Placed, usize)> {
    let mut scanner = Scanner::new(simd, line);
    let (mut board, mut sides) = (None, [None; 2]);
    for step in &template.steps {
        // A narrow offset cannot overflow, which spares a check.
        let at = scanner.at as u32 as usize;
        let text = line.get(at..at + VECTOR)?;
        prefetch(simd, text, READ_AHEAD);
        (load(simd, text).simd_ne(load(simd, &step.text)).to_bitmask() & step.mask == 0).then_some(())?;
        scanner.at += usize::from(step.len);
        // The commonest hole is spared the jump.
        if matches!(step.then, Hole::Ignored) {
            scanner.value()?;
            continue;
        }
        match step.then {
            Hole::None | Hole::Ignored => {}
            Hole::Rows => {
                let Layout { board: mut placed, span, gap: (gap, mask) } = template.layout?;
                let found = u32::from_le_bytes(*line.get(scanner.at + placed.size.cols()..)?.first_chunk()?);
                ((found ^ gap) & mask == 0).then_some(())?;
                (placed.at, scanner.at) = (scanner.at, scanner.at + span);
                board = Some(placed);
            }
            Hole::Board => board = Some(scanner.board::<P>(tokens)?),
            Hole::Side(side) => sides[side % 2] = Some(scanner.side()?),
            Hole::Field(field) => {
                let value = scanner.value()?;
                selection.keeps(field, value.len()).ok()?;
                fields.set(place, field, Value::from_json(value));
            }
            Hole::Other { key } => {
                let key = &template.keys[key];
                fields.offer(place, selection, (key, &key[1..key.len() - 1]), scanner.value()?).ok()?;
            }
        }
    }
    let board = board?;
    board.has_sides(sides).then_some((board, scanner.at))
}
