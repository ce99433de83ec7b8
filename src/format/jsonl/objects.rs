//! JSON objects that are not one to a line: an array of them, or pretty-printed ones.

use serde::de::IgnoredAny;

use super::blanks::compact_fast;
use super::plain::read_object;
use super::{compact, read_fast, string_len};
use crate::format::detect::Spelling;
use crate::format::lines::{BYTE_ORDER_MARK, Line, Lines, Stop};
use crate::format::pasted::notes;
use crate::format::reader::give_up;
use crate::format::window::Window;
use crate::format::{Fault, Reader};
use crate::grid::Grid;
use crate::{Cause, Puzzle};

/// How JSON is laid out, if an object or an array of objects starts at `lines`.
pub(in crate::format) fn spelling_at(lines: Lines<'_>) -> Result<Option<Spelling>, Stop> {
    let (bytes, stop) = lines.allowance();
    let undecided = |otherwise| if stop == Stop::Pending { Err(stop) } else { Ok(otherwise) };
    let start = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start();
    let (in_array, object) =
        start.strip_prefix(b"[").map_or((false, start), |rest| (true, past_comments(rest, lines.line_end)));
    if in_array && object.trim_ascii_end() == b"]" {
        return undecided(Some(Spelling::Objects { in_array }));
    }
    let object = if in_array { past_empty_elements(object, lines.line_end) } else { object };
    // A colon after the first string tells an object from a list of C++ or Java.
    let after_key = match object.strip_prefix(b"{").map(<[u8]>::trim_ascii_start) {
        Some(key @ [b'"', ..]) => &key[string_len(key)..],
        Some([]) => &[],
        None if object.is_empty() => &[],
        _ => return Ok(None),
    };
    match after_key.trim_ascii_start().first() {
        None => return undecided(None),
        Some(b':') if in_array => return Ok(Some(Spelling::Objects { in_array })),
        Some(b':') => {}
        Some(_) => return Ok(None),
    }
    let line_len = memchr::memchr(lines.line_end, object);
    let line = object[..line_len.unwrap_or(object.len())].trim_ascii_end();
    let goes_on = line.last().is_some_and(|last| b",:[{".contains(last));
    match object_len(object) {
        Some(len) if len < line.len() || len > line.len() && goes_on => {
            Ok(Some(Spelling::Objects { in_array }))
        }
        _ if line_len.is_some() && !goes_on => Ok(Some(Spelling::Jsonl)),
        _ => undecided(Some(Spelling::Jsonl)),
    }
}

/// The length of the object that starts `json`, if it is closed.
fn object_len(json: &[u8]) -> Option<usize> {
    if let Some(len) = flat_object_len(json) {
        return Some(len);
    }
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        at += memchr::memchr3(b'"', b'{', b'}', &json[at..])?;
        match json[at] {
            b'"' => at += string_len(&json[at..]),
            b'{' => (at, depth) = (at + 1, depth + 1),
            _ if depth <= 1 => return Some(at + 1),
            _ => (at, depth) = (at + 1, depth - 1),
        }
    }
}

/// The same without a step for each string, if the object holds no brace and no escape.
fn flat_object_len(json: &[u8]) -> Option<usize> {
    let end = 1 + memchr::memchr3(b'}', b'{', b'\\', json.get(1..)?)?;
    // No string outlasts its line.
    let line = &json[memchr::memrchr(b'\n', &json[..end]).unwrap_or(0)..end];
    (json[end] == b'}' && memchr::memchr_iter(b'"', line).count().is_multiple_of(2)).then_some(end + 1)
}

/// What follows the blanks and the comments that start `bytes`.
fn past_comments(bytes: &[u8], line_end: u8) -> &[u8] {
    let mut rest = bytes.trim_ascii_start();
    while let [b'/', b'/', ..] | [b'#', ..] = rest {
        rest = rest[memchr::memchr(line_end, rest).unwrap_or(rest.len())..].trim_ascii_start();
    }
    rest
}

/// What follows the elements that start an array and show nothing of what it holds.
fn past_empty_elements(mut rest: &[u8], line_end: u8) -> &[u8] {
    while let Some(after) = rest.strip_prefix(b"null,").or_else(|| rest.strip_prefix(b"[],")) {
        rest = past_comments(after, line_end);
    }
    rest
}

/// The length of what may stand between objects: the punctuation of an array, comments and a Markdown fence.
fn gap_len(bytes: &[u8], line_end: u8) -> usize {
    // Whether the last array has been closed, and whether an element is due.
    let (mut rest, mut is_closed, mut is_due) = (bytes, false, false);
    loop {
        rest = match past_comments(rest, line_end) {
            [b'[', inside @ ..] if is_due => {
                // Objects may come in groups. Any other list stands in an object's place.
                let depth =
                    inside.iter().take_while(|&&byte| byte == b'[' || byte.is_ascii_whitespace()).count();
                let first = past_comments(&inside[depth..], line_end);
                return bytes.len() - if first.starts_with(b"{") { first.len() } else { inside.len() + 1 };
            }
            [mark @ (b'[' | b']' | b','), rest @ ..] => {
                is_closed = *mark == b']' || is_closed && *mark == b',';
                is_due = !is_closed;
                rest
            }
            [b';' | b'`', rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            rest => return bytes.len() - rest.len(),
        };
    }
}

/// The length of what stands in an object's place: one element of an array, or else all up to the next object.
fn stray_len(bytes: &[u8], stop: Stop) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    let is_unfinished = match values.next()? {
        Ok(_) => {
            let after = bytes[values.byte_offset()..].trim_ascii_start();
            // The last bracket must be left for the chunk that ends the input.
            let is_last = memchr::memchr3(b']', b'{', b'}', after).is_none();
            if matches!(after, [b',' | b']', ..]) && !is_last {
                return Some(values.byte_offset());
            }
            is_last
        }
        Err(error) => error.is_eof(),
    };
    memchr::memchr(b'{', bytes).filter(|_| !is_unfinished || stop == Stop::End)
}

/// Takes the next object, or whatever stands in its place.
///
/// A byte must follow it. That leaves a chunk to end the input, in which [`closes_array`] is checked.
pub(in crate::format) fn next<'a>(lines: &mut Lines<'a>) -> Result<Line<'a>, Stop> {
    let (bytes, stop) = lines.allowance();
    let gap = gap_len(bytes, lines.line_end);
    let rest = &bytes[gap..];
    let len = match if rest.starts_with(b"{") { object_len(rest) } else { stray_len(rest, stop) } {
        Some(len) if len < rest.len() => len,
        _ if stop == Stop::End && !rest.is_empty() => rest.len(),
        _ => return Err(stop),
    };
    lines.take(gap);
    Ok(lines.take(len))
}

/// Whether a bracket follows the last object of an input that ends with `tail`.
pub(in crate::format) fn closes_array(tail: &[u8]) -> bool {
    let lines = tail.rsplit(|byte| b"\n\r".contains(byte)).filter(|line| !notes::is_comment(line));
    lines.flat_map(|line| line.iter().rev()).find(|byte| b"]{}".contains(byte)) == Some(&b']')
}

/// Reads the object at `lines` into the reader's batch, as a line of JSON Lines, and steps past it.
pub(in crate::format) fn read<P: Puzzle>(
    reader: &mut Reader<'_>,
    lines: &mut Lines<'_>,
) -> Result<(), Fault> {
    let object = match next(lines) {
        Ok(object) => object,
        Err(stop) => return give_up(stop, lines),
    };
    let mut line = std::mem::take(&mut reader.scratch);
    if !compact_fast(reader.backend, object.text, &mut line) {
        line.clear();
        compact(object.text, &mut line);
    }
    let len = line.len();
    line.push(b'\n');
    line.resize(len + 2 * Grid::SLACK, b' ');
    let mut window = Window { bytes: &line, at: 0, end: 1, lines: object.number, is_stream: false };
    read_fast::<P>(reader, &mut window);
    let record = Line { text: &line[..len], ..object };
    let read = match record.text {
        _ if window.at > 0 => Ok(()),
        [b'{', ..] => read_object::<P>(reader, record),
        _ => Err(Fault::at(record, Cause::BadRecord("expected a JSON object with a `board` field".into()))),
    };
    reader.scratch = line;
    read
}
