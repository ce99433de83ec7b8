//! A cell as the value of a field.

use serde::de::IgnoredAny;

use super::header::Column;
use super::split::Cell;
use crate::Cause;
use crate::format::Fault;
use crate::format::fields::{Fields, Selection, Value};
use crate::format::jsonl::{Key, compact, nests_too_deep};
use crate::format::lines::Line;

/// Where the cells of one record go.
pub(super) struct Keeper<'a> {
    pub(super) selection: &'a Selection,
    pub(super) fields: &'a mut Fields,
    pub(super) scratch: &'a mut Vec<u8>,
    /// The record's place in its batch.
    pub(super) board: usize,
}

impl Keeper<'_> {
    /// Keeps a cell that is no board or size, if the job needs it. An empty cell is an absent field,
    /// and one with just its quotes is an empty string.
    #[inline(always)]
    pub(super) fn keep(&mut self, column: &Column, cell: Cell<'_>, line: Line<'_>) -> Result<(), Fault> {
        let unheld = |unheld| Fault::Field { line: Some(line.number), unheld };
        let name = column.name.as_bytes();
        let is_claim = self.selection.has_claims_in(name);
        let is_wanted = match column.key {
            None if cell.raw.is_empty() && (!cell.is_quoted || name.is_empty()) => {
                self.selection.check_rival(name).map_err(unheld)?;
                false
            }
            _ if cell.raw.is_empty() && !cell.is_quoted => false,
            _ if is_claim => true,
            // The statement's `result` is the answer, and is dropped by either name.
            Some(Key::Field(_)) if self.selection.drops(name) && Key::named(name).is_none() => false,
            Some(Key::Field(field)) => self.selection.keeps(field, 0).map_err(unheld)?,
            Some(Key::Board | Key::Side(_)) => false,
            None => self.selection.keeps_other(name).map_err(unheld)?,
        };
        if !is_wanted {
            return Ok(());
        }
        let json = match cell.raw {
            b"0" => cell.raw,
            [b'1'..=b'9', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => cell.raw,
            _ => to_json(cell, self.scratch).ok_or_else(|| {
                let message =
                    format!("the `{}` cell is not UTF-8; save the file in that encoding", column.name);
                Fault::at(line, Cause::BadRecord(message))
            })?,
        };
        if is_claim {
            self.fields.claim(self.board, name, json).map_err(unheld)?;
        } else if let Some(Key::Field(field)) = column.key {
            self.selection.keeps(field, json.len()).map_err(unheld)?;
            self.fields.set(self.board, field, Value::from_json(json));
        } else {
            self.fields.push_other(self.board, column.json_name.as_bytes(), json);
        }
        Ok(())
    }
}

/// The JSON that a cell spells, or else its text as a JSON string. Returns `None` unless it is UTF-8.
fn to_json<'a>(cell: Cell<'_>, out: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    let text = cell.text();
    let text = str::from_utf8(&text).ok()?;
    out.clear();
    if !is_json(text) {
        serde_json::to_writer(&mut *out, unguarded(text)).ok()?;
    } else if text.contains(['\n', '\r']) {
        compact(text.as_bytes(), out);
    } else {
        out.extend_from_slice(text.as_bytes());
    }
    Some(out)
}

/// Whether text is a JSON value other than a string.
fn is_json(text: &str) -> bool {
    matches!(text, "true" | "false" | "null")
        || text.starts_with(|first: char| first.is_ascii_digit() || "-[{".contains(first))
            && text.trim_ascii_end() == text
            && !nests_too_deep(text.as_bytes(), 1)
            && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Text without the apostrophe that keeps a spreadsheet from running it as a formula.
pub(super) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|text| needs_guard(text.as_bytes())).unwrap_or(text)
}

/// Whether text starts as a formula does. Apostrophes before that get one more too, so that a reader can
/// always take one away.
pub(super) fn needs_guard(text: &[u8]) -> bool {
    matches!(text.iter().find(|&&byte| byte != b'\''), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r'))
}
