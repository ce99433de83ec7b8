//! Lines of input, for the readers of text and JSON Lines.

use crate::cause::MAX_RECORD;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The characters of a line that an error shows.
const EXCERPT: usize = 260;

/// Space, tab, or one of the line-ending controls.
#[inline(always)]
pub(super) const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// What stands between cells. A line of nothing else, such as a spreadsheet's empty row, counts as blank.
pub(super) fn is_separator(byte: u8) -> bool {
    is_blank(byte) || matches!(byte, b',' | b';')
}

/// A line, without its newline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) text: &'a [u8],
    /// The lines before it in its chunk.
    pub(super) number: u64,
}

impl Line<'_> {
    fn is_blank(self) -> bool {
        self.text.iter().copied().all(is_separator)
    }
}

/// The start of some text, short enough for a message.
pub(super) fn excerpt(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * EXCERPT + 1)]);
    let mut chars = start.trim_end().chars();
    let shown: String = chars.by_ref().take(EXCERPT).collect();
    if chars.next().is_some() { shown + "…" } else { shown }
}

/// Why there is no next line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    End,
    /// The rest of the line has not arrived yet.
    Pending,
    /// The record has outgrown [`MAX_RECORD`].
    TooLong,
}

/// A position in some input, always at the start of a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lines<'a> {
    bytes: &'a [u8],
    /// Whether the input ends with these bytes.
    is_last: bool,
    pub(super) at: usize,
    /// The lines before `at`.
    pub(super) number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(bytes: &'a [u8], is_last: bool) -> Self {
        Self { bytes, is_last, at: 0, number: 0 }
    }

    /// The bytes that are still to be read.
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// The next line, blank or not, of a record that began at `start`.
    fn any_line(&mut self, start: usize) -> Result<Line<'a>, Stop> {
        let (rest, allowed) = (self.rest(), (start + MAX_RECORD).saturating_sub(self.at));
        let (text, len) = match memchr::memchr(b'\n', &rest[..rest.len().min(allowed)]) {
            Some(newline) => (&rest[..newline], newline + 1),
            None if rest.len() > allowed => return Err(Stop::TooLong),
            None if !self.is_last => return Err(Stop::Pending),
            None if rest.is_empty() => return Err(Stop::End),
            None => (rest, rest.len()),
        };
        let line = Line { text: text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text), number: self.number };
        self.at += len;
        self.number += 1;
        Ok(line)
    }

    /// Steps over blank lines, but not past `end`.
    pub(super) fn skip_blank(&mut self, end: usize) {
        let mut ahead = *self;
        while ahead.at < end && ahead.any_line(ahead.at).is_ok_and(Line::is_blank) {
            *self = ahead;
        }
    }

    /// The next line that is not blank, of a record that began at `start`.
    pub(super) fn next_within(&mut self, start: usize) -> Result<Line<'a>, Stop> {
        loop {
            let line = self.any_line(start)?;
            if !line.is_blank() {
                return Ok(line);
            }
        }
    }

    /// The next line that is not blank, however far ahead.
    pub(super) fn next(&mut self) -> Result<Line<'a>, Stop> {
        self.skip_blank(usize::MAX);
        self.next_within(self.at)
    }
}

/// For the fast readers: the offset after the line end at `at`, which a few blanks may precede.
#[inline(always)]
pub(super) fn after_line_end(bytes: &[u8], at: usize) -> Option<usize> {
    let ahead: &[u8; 8] = bytes.get(at..)?.first_chunk()?;
    if ahead[0] == b'\n' {
        return Some(at + 1);
    }
    let stop = ahead.iter().position(|&byte| byte == b'\n' || !is_blank(byte))?;
    (ahead[stop] == b'\n').then_some(at + stop + 1)
}
