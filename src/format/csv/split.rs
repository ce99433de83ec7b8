//! Splits a table into records, and a record into cells, whatever they hold.
//!
//! A quote opens a cell only at its start, where spaces may precede it. Inside, a quote is doubled.

use std::borrow::Cow;

use crate::cause::MAX_RECORD;
use crate::format::lines::{BYTE_ORDER_MARK, Line, Lines, Stop};

/// The separator of a Markdown table.
pub(in crate::format) const PIPE: u8 = b'|';

/// Takes the next record. Its quoted cells may hold line ends.
pub(in crate::format) fn next_record<'a>(separator: u8, lines: &mut Lines<'a>) -> Result<Line<'a>, Stop> {
    let (bytes, stop) = lines.allowance();
    let start = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let (len, taken) = match record_len(&bytes[start..], 0, separator, lines.line_end) {
        Some(len) => (start + len, start + len + 1),
        None if stop == Stop::End && !bytes.is_empty() => (bytes.len(), bytes.len()),
        None => return Err(stop),
    };
    Ok(Line { text: &bytes[start..len], ..lines.take(taken) })
}

/// The offset of the first line end outside quotes, searching from an `at` that is outside them.
fn record_len(bytes: &[u8], mut at: usize, separator: u8, line_end: u8) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', line_end, &bytes[at..])?;
        if bytes[at] == line_end {
            return Some(at);
        }
        let opens = bytes[..at].iter().rfind(|&&byte| byte != b' ').is_none_or(|&byte| byte == separator);
        at += if opens { quoted_len(&bytes[at..])? } else { 1 };
    }
}

/// The length of the quoted cell that starts `bytes`, with its quotes, if it is closed.
fn quoted_len(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr(b'"', &bytes[at..])? + 1;
        if bytes.get(at) != Some(&b'"') {
            return Some(at);
        }
        at += 1;
    }
}

/// The start of a record shortly before `end`, found without reading the table from its top.
///
/// An odd number of quotes that do not start a cell either close one or are plain text. Both ways,
/// what follows them is outside quotes.
pub(in crate::format) fn last_record_start(separator: u8, lines: Lines<'_>, end: usize) -> Option<Lines<'_>> {
    let bytes = lines.rest();
    let mut starts = lines.starts_before(end);
    let mut next = starts.next()?;
    // A cell that was opened further back than this is too long, which its reader reports.
    if memchr::memrchr(b'"', &bytes[next.at.saturating_sub(MAX_RECORD)..next.at]).is_none() {
        return Some(next);
    }
    for start in starts {
        let line = &bytes[start.at..next.at];
        let ends_odd_run = |&last: &usize| {
            let Some(before) = line[..last].iter().rposition(|&byte| byte != b'"') else { return false };
            let may_start_cell = [separator, b' ', BYTE_ORDER_MARK[2]].contains(&line[before]);
            (last - before) % 2 == 1 && !may_start_cell
        };
        let is_last_of_run = |&last: &usize| line[last + 1] != b'"';
        let outside = memchr::memrchr_iter(b'"', line).filter(is_last_of_run).find(ends_odd_run);
        if outside.is_some_and(|last| record_len(line, last + 1, separator, lines.line_end).is_some()) {
            return Some(next);
        }
        next = start;
    }
    None
}

/// One cell, without its quotes or the blanks around it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::format) struct Cell<'a> {
    pub(super) raw: &'a [u8],
    /// Whether the quotes in it are doubled.
    pub(super) is_quoted: bool,
}

impl<'a> Cell<'a> {
    /// What the cell holds, using `room` if that differs from how it is written.
    pub(super) fn text_in<'r>(self, room: &'r mut Vec<u8>) -> &'r [u8]
    where
        'a: 'r,
    {
        if !self.is_quoted || !self.raw.contains(&b'"') {
            return self.raw;
        }
        room.clear();
        let mut is_second = true;
        room.extend(self.raw.iter().filter(|&&byte| {
            is_second ^= byte == b'"';
            byte != b'"' || is_second
        }));
        room
    }

    /// What the cell holds.
    pub(super) fn text(self) -> Cow<'a, [u8]> {
        if self.is_quoted && self.raw.contains(&b'"') {
            self.text_in(&mut Vec::new()).to_vec().into()
        } else {
            self.raw.into()
        }
    }
}

/// What is wrong with the quotes of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(in crate::format) enum BadQuotes {
    #[error("opens a quote that is never closed")]
    Unclosed,
    #[error("goes on after its closing quote; a quote inside a quoted cell must be doubled")]
    GoesOn,
}

/// The cells of a record. In `list_column`, a list needs no quotes to hold the separator.
pub(in crate::format) fn cells(
    record: &[u8],
    separator: u8,
    list_column: Option<usize>,
) -> impl Iterator<Item = Result<Cell<'_>, BadQuotes>> + Clone {
    let mut rest = Some(record);
    (0..).map_while(move |column| {
        let text = rest.take()?;
        let text = &text[text.iter().take_while(|&&byte| byte == b' ').count()..];
        let held = match text.first() {
            Some(b'"') => quoted_len(text),
            Some(b'[' | b'{') if list_column == Some(column) => Some(list_len(text).unwrap_or(0)),
            _ => Some(0),
        };
        let Some(held) = held else { return Some(Err(BadQuotes::Unclosed)) };
        let len = held + memchr::memchr(separator, &text[held..]).unwrap_or(text.len() - held);
        rest = text.get(len + 1..);
        Some(match text[..len].trim_ascii() {
            [b'"', raw @ .., b'"'] if raw.len() + 2 == held => Ok(Cell { raw, is_quoted: true }),
            _ if text.starts_with(b"\"") => Err(BadQuotes::GoesOn),
            raw if separator == PIPE => Ok(Cell { raw: without_emphasis(raw), is_quoted: false }),
            raw => Ok(Cell { raw, is_quoted: false }),
        })
    })
}

/// The length of the list that starts `text`, if it is closed.
pub(super) fn list_len(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let last = text.iter().position(|byte| {
        depth += isize::from(b"[{".contains(byte)) - isize::from(b"]}".contains(byte));
        depth == 0
    });
    last.map(|last| last + 1)
}

/// A Markdown cell without the marks that make it code or bold.
fn without_emphasis(mut text: &[u8]) -> &[u8] {
    while let [b'`', inner @ .., b'`'] | [b'*', inner @ .., b'*'] = text {
        text = inner;
    }
    text
}
