//! Lines of input, for the readers of text.

use crate::cause::MAX_RECORD;

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The characters of a line that an error shows.
const EXCERPT: usize = 260;

/// How far back from the end of a chunk to look for the start of a record. The largest clean board
/// is a quarter of this.
const LOOK_BACK: usize = 64 << 10;

/// Space, tab, or one of the line-ending controls.
#[inline(always)]
pub(super) const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// What stands between cells. A line of nothing else, such as a spreadsheet's empty row, counts as blank.
pub(super) fn is_separator(byte: u8) -> bool {
    is_blank(byte) || matches!(byte, b',' | b';')
}

/// The words of a line.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|&byte| is_separator(byte)).filter(|word| !word.is_empty())
}

/// A line without its line end, or a record of several lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) text: &'a [u8],
    /// The lines before it in its chunk.
    pub(super) number: u64,
}

impl Line<'_> {
    /// Whether it holds only separators, or the fence that ends a block of Markdown.
    pub(super) fn is_blank(self) -> bool {
        self.text.iter().copied().all(is_separator) || self.text.trim_ascii_end() == b"```"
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

/// A position in some input. It is at the start of a line, unless records may share one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lines<'a> {
    bytes: &'a [u8],
    /// Whether the input ends with these bytes.
    is_last: bool,
    /// See [`Style::line_end`](super::detect::Style::line_end).
    pub(super) line_end: u8,
    pub(super) at: usize,
    /// The lines before `at`.
    pub(super) number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(bytes: &'a [u8], is_last: bool, line_end: u8) -> Self {
        Self { bytes, is_last, line_end, at: 0, number: 0 }
    }

    /// The bytes that are still to be read.
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// The bytes that a record which starts here may take, and what it means to run out of them.
    pub(super) fn allowance(&self) -> (&'a [u8], Stop) {
        match self.rest() {
            rest if rest.len() > MAX_RECORD => (&rest[..MAX_RECORD], Stop::TooLong),
            rest => (rest, if self.is_last { Stop::End } else { Stop::Pending }),
        }
    }

    /// The same position, in an input that ends after at most `count` more lines.
    pub(super) fn up_to(self, count: usize) -> Self {
        let end = memchr::memchr_iter(self.line_end, self.allowance().0).nth(count - 1);
        end.map_or(self, |end| Self { bytes: &self.bytes[..=self.at + end], is_last: true, ..self })
    }

    /// Steps over `len` bytes, whatever lines they hold.
    pub(super) fn take(&mut self, len: usize) -> Line<'a> {
        let taken = Line { text: &self.rest()[..len], number: self.number };
        self.at += len;
        self.number += memchr::memchr_iter(self.line_end, taken.text).count() as u64;
        taken
    }

    /// The number of the line that holds the byte at `offset` from here.
    pub(super) fn number_at(mut self, offset: usize) -> u64 {
        self.take(offset);
        self.number
    }

    /// The line that holds the byte at `offset` from here.
    pub(super) fn line_at(mut self, offset: usize) -> Line<'a> {
        self.take(memchr::memrchr(self.line_end, &self.rest()[..offset]).map_or(0, |end| end + 1));
        let rest = self.allowance().0;
        Line { text: &rest[..memchr::memchr(self.line_end, rest).unwrap_or(rest.len())], number: self.number }
    }

    /// The starts of the lines shortly before `end`, last first. Their numbers mean nothing.
    pub(super) fn starts_before(self, end: usize) -> impl Iterator<Item = Self> {
        let end = end.min(self.bytes.len());
        let from = end.saturating_sub(LOOK_BACK);
        memchr::memrchr_iter(self.line_end, &self.bytes[from..end])
            .map(move |line_end| Self { at: from + line_end + 1, ..self })
    }

    /// The bytes that have been read.
    pub(super) fn behind(&self) -> &'a [u8] {
        &self.bytes[..self.at]
    }

    /// The next line, blank or not, of a record that began at `start`.
    pub(super) fn any_line(&mut self, start: usize) -> Result<Line<'a>, Stop> {
        let (rest, allowed) = (self.rest(), (start + MAX_RECORD).saturating_sub(self.at));
        let (text, len) = match memchr::memchr(self.line_end, &rest[..rest.len().min(allowed)]) {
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

    /// The next line that is not blank, if there is one, and the position after it.
    pub(super) fn peek(mut self) -> Result<Option<(Line<'a>, Self)>, Stop> {
        match self.next_within(self.at) {
            Ok(line) => Ok(Some((line, self))),
            Err(Stop::Pending) => Err(Stop::Pending),
            Err(Stop::End | Stop::TooLong) => Ok(None),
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

/// Turns each of two bytes into the other, without a branch.
#[inline]
pub(super) fn exchange(text: &mut [u8], [one, other]: [u8; 2]) {
    for byte in text {
        *byte ^= u8::from(*byte == one || *byte == other) * (one ^ other);
    }
}
