//! Reads claimed answers, from records that need no board or from bare values.

mod layout;
mod table;
mod value;

use layout::Layout;

use super::fields::{Field, Fields, Selection};
use super::lines::{Line, Lines, Stop};
use super::pasted::notes;
use super::{Fault, csv, detect, jsonl};
use crate::Cause;

/// A reader's position in an input of claims.
#[derive(Debug)]
pub(crate) struct Records<'a> {
    selection: &'a Selection,
    layout: Layout,
    line_end: u8,
    /// The bytes that have been read of those at hand.
    pub(crate) at: usize,
    /// The lines of the input that have been read.
    line: u64,
    /// Whether records have ids, going by the header or the first of them.
    pub(crate) has_ids: bool,
    /// Room for an object on one line.
    object: Vec<u8>,
    scratch: Vec<u8>,
}

/// Why reading has paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    Full,
    NeedsBytes,
    Ended,
}

impl<'a> Records<'a> {
    /// Looks at the start of an input. Returns `None` if more of it must arrive first.
    pub(crate) fn detect(bytes: &[u8], is_last: bool, selection: &'a Selection) -> Option<Self> {
        let line_end = detect::line_end(bytes, is_last)?;
        let (layout, start) = Layout::detect(Lines::new(bytes, is_last, line_end), selection)?;
        let (at, line, [object, scratch]) = (start.at, start.number, Default::default());
        let mut records = Self { selection, layout, line_end, at, line, has_ids: false, object, scratch };
        records.has_ids = match &records.layout {
            Layout::Lines | Layout::Array { .. } => false,
            Layout::Table(table) => table.header.names().any(|name| name.eq_ignore_ascii_case("id")),
            Layout::Jsonl | Layout::Objects { .. } => {
                let mut first = Fields::default();
                // A fault is met again when the record is read in earnest.
                (records.read(bytes, is_last, &mut first, &mut 0, 1) != Ok(Pause::NeedsBytes))
                    .then_some(())?;
                (records.at, records.line) = (at, line);
                first.get(0, Field::Id).is_given()
            }
        };
        Some(records)
    }

    /// Whether the claims stand in a field, and are not bare values.
    pub(crate) fn has_fields(&self) -> bool {
        !matches!(self.layout, Layout::Lines | Layout::Array { .. })
    }

    /// Adds records to the `len` in `fields` until there are `most`. Lines count from the input's start.
    pub(crate) fn read(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        fields: &mut Fields,
        len: &mut usize,
        most: usize,
    ) -> Result<Pause, Fault> {
        let mut lines = Lines::new(bytes, is_last, self.line_end);
        (lines.at, lines.number) = (self.at, self.line);
        while *len < most {
            let before = lines;
            match self.next(&mut lines) {
                Ok(None) => {}
                Ok(Some(record)) => {
                    self.keep(record, fields, *len)?;
                    fields.places.note(*len, record.number, 0);
                    *len += 1;
                }
                Err(Stop::Pending) => return Ok(Pause::NeedsBytes),
                Err(Stop::TooLong) => return Err(Fault::too_long(&before)),
                Err(Stop::End) => return self.check_end(before).map(|()| Pause::Ended),
            }
            (self.at, self.line) = (lines.at, lines.number);
        }
        Ok(Pause::Full)
    }

    /// Takes the next record, or something that stands between records.
    fn next<'b>(&mut self, lines: &mut Lines<'b>) -> Result<Option<Line<'b>>, Stop> {
        Ok(match &mut self.layout {
            Layout::Lines => Some(lines.any_line(lines.at)?),
            Layout::Array { is_closed: true } => {
                return Err(if is_blank(lines) { lines.allowance().1 } else { Stop::End });
            }
            Layout::Array { is_closed } => {
                let item = value::next_item(lines)?;
                *is_closed = item.is_none();
                item
            }
            Layout::Jsonl => Some(lines.any_line(lines.at)?)
                .filter(|line| !line.is_blank() && !notes::is_mere_comment(line.text)),
            Layout::Objects { .. } => Some(jsonl::objects::next(lines)?),
            Layout::Table(table) => table.next(lines, self.has_ids)?,
        })
    }

    fn keep(&mut self, record: Line<'_>, fields: &mut Fields, place: usize) -> Result<(), Fault> {
        let Self { selection, object, scratch, .. } = self;
        match &self.layout {
            Layout::Lines | Layout::Array { .. } => {
                fields.set(place, Field::Answer, value::from_text(record.text, scratch));
                Ok(())
            }
            Layout::Jsonl => keep_object(record, selection, (fields, place), scratch),
            Layout::Objects { .. } => {
                // Values are written to JSON Lines as they are, so they may hold no line break.
                object.clear();
                jsonl::compact(record.text, object);
                keep_object(Line { text: object, ..record }, selection, (fields, place), scratch)
            }
            Layout::Table(table) => {
                table.check(record)?;
                csv::keep_fields(&table.header, record, selection, (fields, place), scratch)
            }
        }
    }

    /// Checks what is left at `lines` after the last record.
    fn check_end(&self, lines: Lines<'_>) -> Result<(), Fault> {
        const UNCLOSED: &str = "the JSON array has no closing `]`, so it may be cut short";
        let cause = match self.layout {
            Layout::Array { is_closed: false } => UNCLOSED,
            Layout::Array { .. } if !is_blank(&lines) => "more follows the end of the array",
            Layout::Objects { in_array: true } if !jsonl::objects::closes_array(lines.rest()) => UNCLOSED,
            _ => return Ok(()),
        };
        let gap = lines.rest().len() - lines.rest().trim_ascii_start().len();
        Err(Fault::at(lines.line_at(gap), Cause::BadRecord(cause.into())))
    }
}

fn keep_object(
    record: Line<'_>,
    selection: &Selection,
    (fields, place): (&mut Fields, usize),
    scratch: &mut Vec<u8>,
) -> Result<(), Fault> {
    jsonl::keep_fields(record, selection, fields, place).or_else(|fault| {
        let text = jsonl::without_nan(record.text, scratch).ok_or(fault)?;
        fields.truncate(place);
        jsonl::keep_fields(Line { text, ..record }, selection, fields, place)
    })
}

/// Whether nothing follows, as far as the input has arrived, but the fence that ends a block of Markdown.
fn is_blank(lines: &Lines<'_>) -> bool {
    lines.rest().iter().all(|&byte| byte.is_ascii_whitespace() || byte == b'`')
}
