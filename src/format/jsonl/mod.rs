//! JSON Lines: an object a line, with the board in `board`.

mod blanks;
mod fast;
pub(super) mod objects;
mod plain;
pub(super) mod rows;
mod scanner;
mod template;
mod write;

pub(super) use fast::read_fast;
pub(super) use objects::spelling_at;
pub(super) use plain::{keep_fields, puzzle_of, read_plain};
pub(super) use template::Template;
pub(super) use write::write_rows;
pub(crate) use write::{write, write_invalid};

use std::borrow::Cow;

use super::fields::Field;
use crate::cause::MAX_NESTING;

/// A key or a column that means something to bitfall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Board,
    /// `m` (0) or `n` (1).
    Side(usize),
    Field(Field),
}

impl Key {
    const ALL: [(&'static str, Self); 6] = [
        ("board", Self::Board),
        ("m", Self::Side(0)),
        ("n", Self::Side(1)),
        (Field::Id.name(), Self::Field(Field::Id)),
        (Field::Answer.name(), Self::Field(Field::Answer)),
        (Field::Rounds.name(), Self::Field(Field::Rounds)),
    ];

    /// The key with this name in any letter case, and a bit of its own for spotting repeats.
    #[inline(always)]
    pub(super) fn named(name: &[u8]) -> Option<(Self, u8)> {
        let index = Self::ALL.iter().position(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name))?;
        Some((Self::ALL[index].1, 1 << index))
    }

    /// The key with this name in any letter case.
    pub(crate) fn of(name: &str) -> Option<Self> {
        Self::named(name.as_bytes()).map(|(key, _)| key)
    }

    /// Whether it is the board or one of its sizes.
    pub(crate) fn is_of_board(self) -> bool {
        !matches!(self, Self::Field(_))
    }
}

/// Whether `json`, found `depth` levels down, takes the nesting past the limit.
pub(super) fn nests_too_deep(json: &[u8], mut depth: usize) -> bool {
    let (mut bytes, mut in_string) = (json.iter(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if in_string => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return true;
        }
    }
    false
}

/// Appends JSON without the spaces and line breaks between its tokens.
pub(super) fn compact(json: &[u8], out: &mut Vec<u8>) {
    let is_bare = |byte: &u8| !b"\"[]{},:".contains(byte);
    let mut rest = json.trim_ascii_start();
    while let Some(&first) = rest.first() {
        let len = match first {
            b'"' => string_len(rest),
            _ => rest.iter().take_while(|&&byte| byte != b'"' && !byte.is_ascii_whitespace()).count(),
        };
        let (token, after) = rest.split_at(len);
        out.extend_from_slice(token);
        rest = after.trim_ascii_start();
        // Joining `1 2` would make invalid JSON valid.
        if token.last().is_some_and(is_bare) && rest.first().is_some_and(is_bare) {
            out.push(b' ');
        }
    }
}

/// The text of a JSON string. Other JSON has none, nor has a string with half of a surrogate pair.
pub(super) fn unquote(json: &[u8]) -> Option<Cow<'_, str>> {
    let text = json.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    if memchr::memchr(b'\\', text).is_some() {
        serde_json::from_slice(json).ok().map(Cow::Owned)
    } else {
        str::from_utf8(text).ok().map(Cow::Borrowed)
    }
}

/// Like [`unquote`], but what has no text stays as it is written between its quotes.
pub(crate) fn unquoted(json: &str) -> Cow<'_, str> {
    unquote(json.as_bytes()).unwrap_or_else(|| json.trim_matches('"').into())
}

/// The length of the string that starts `json`, with its quotes. One that is not closed ends with its line.
pub(super) fn string_len(json: &[u8]) -> usize {
    let mut at = 1;
    while let Some(found) = json.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
        at += found + 1;
        if json[at - 1] != b'\\' {
            return at;
        }
        at += 1;
    }
    json.len()
}

/// An object with `null` for each `NaN`, which Python writes for a gap. Returns `None` if it has none.
pub(super) fn without_nan<'a>(json: &[u8], room: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    memchr::memmem::find(json, b"NaN")?;
    let mut rest = json;
    room.clear();
    while let Some(&first) = rest.first() {
        let (token, after) = match rest {
            [b'N', b'a', b'N', after @ ..] => (&b"null"[..], after),
            _ => rest.split_at(if first == b'"' { string_len(rest) } else { 1 }),
        };
        room.extend_from_slice(token);
        rest = after;
    }
    (room.len() > json.len()).then_some(room)
}
