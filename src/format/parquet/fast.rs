//! The fast reader of rows. It takes boards and integers straight from the decoded values.

use super::column::Column;
use super::read::{MAX_SPELLED, Step};
use super::shape::Member;
use crate::board::encode;
use crate::buffer::Buffer;
use crate::format::Reader;
use crate::format::fields::Value;
use crate::format::jsonl::{Key, nests_too_deep};
use crate::grid::Grid;
use crate::{MAX_SIDE, Puzzle, PuzzleKind};

/// The most digits in an integer.
const MAX_DIGITS: usize = 20;

/// Makes a batch of rows, up to the first that needs the plain reader. Returns how many.
pub(super) fn read<P: Puzzle>(reader: &mut Reader<'_>, step: &mut Step<'_>) -> usize {
    reader.batch.clear();
    reader.fields.clear();
    reader.note_lines(step.before, 1);
    step.json.clear();
    let mut cells = [0; MAX_SIDE * MAX_SIDE + Grid::SLACK];
    for taken in 0..step.left {
        step.columns.iter_mut().for_each(Column::mark);
        if row::<P>(reader, step, &mut cells).is_none() {
            step.columns.iter_mut().for_each(Column::rewind);
            reader.fields.truncate(taken);
            return taken;
        }
    }
    step.left
}

/// Adds the next row's board and fields to the reader.
fn row<P: Puzzle>(reader: &mut Reader<'_>, step: &mut Step<'_>, cells: &mut [u8]) -> Option<()> {
    let Reader { backend, selection, batch, fields, .. } = reader;
    let Step { members, columns, json, .. } = step;
    let (mut size, mut given, mut seen) = (None, [None; 2], 0);
    for member in *members {
        if member.skip_null(columns) {
            continue;
        }
        let Some((key, bit)) = member.known else {
            let value = spell(member, columns, json)?;
            fields.offer(batch.len(), selection, (&member.key, member.name.as_bytes()), value).ok()?;
            continue;
        };
        (seen & bit == 0).then_some(())?;
        seen |= bit;
        match (key, P::KIND) {
            (Key::Board, PuzzleKind::Friends) => size = Some(member.lists(1, columns)?.letter_rows(cells)?),
            (Key::Board, PuzzleKind::Blocks) => size = Some(member.lists(2, columns)?.number_rows(cells)?),
            (Key::Side(axis), _) => given[axis] = Some(member.lists(0, columns)?.integer()?),
            (Key::Field(field), _) => {
                let (value, len) = match member.lists(0, columns).and_then(Column::integer) {
                    Some(integer) => (Value::Integer(integer), MAX_DIGITS),
                    None => spell(member, columns, json).map(|json| (Value::from_json(json), json.len()))?,
                };
                if selection.keeps(field, len).ok()? {
                    fields.set(batch.len(), field, value);
                }
            }
        }
    }
    let size = size?;
    let mut sides = given.into_iter().zip([size.rows(), size.cols()]);
    let has_its_size = sides.all(|(given, found)| given.is_none_or(|given| given == found as u64));
    (has_its_size && encode::<P>(*backend, Grid::dense(size, cells), batch)).then_some(())
}

/// Takes a member's value as JSON, unless it comes near a limit. `json` gathers all of a batch's.
fn spell<'j>(member: &Member, columns: &mut [Column], json: &'j mut Buffer) -> Option<&'j [u8]> {
    json.push(&member.key);
    let start = json.len();
    member.write(columns, json).ok()?;
    let value = json[start..].trim_ascii();
    (json.len() < MAX_SPELLED && (value.starts_with(b"\"") || !nests_too_deep(value, 1))).then_some(value)
}
