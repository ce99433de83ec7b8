//! JSON objects that are not one to a line: an array of them, or pretty-printed ones.

use super::blanks::compact_fast;
use super::plain::read_object;
use super::{compact, read_fast, string_len};
use crate::format::detect::Spelling;
use crate::format::lines::{BYTE_ORDER_MARK, Line, Lines, Stop};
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
        start.strip_prefix(b"[").map_or((false, start), |rest| (true, rest.trim_ascii_start()));
    if in_array && object.trim_ascii_end() == b"]" {
        return undecided(Some(Spelling::Objects { in_array }));
    }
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

/// The length of what may stand between objects: the punctuation of an array, comments and a Markdown fence.
fn gap_len(bytes: &[u8], line_end: u8) -> usize {
    let mut rest = bytes;
    loop {
        rest = match rest {
            [b'/', b'/', ..] | [b'#', ..] => {
                &rest[rest.iter().position(|&byte| byte == line_end || byte == b'{').unwrap_or(rest.len())..]
            }
            [b'[' | b']' | b',' | b';' | b'`', rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            [blank, rest @ ..] if blank.is_ascii_whitespace() => rest,
            _ => return bytes.len() - rest.len(),
        };
    }
}

/// Takes the next object, or whatever stands in its place, up to the next one.
///
/// A byte must follow it. That leaves a chunk to end the input, in which [`closes_array`] is checked.
pub(in crate::format) fn next<'a>(lines: &mut Lines<'a>) -> Result<Line<'a>, Stop> {
    let (bytes, stop) = lines.allowance();
    let gap = gap_len(bytes, lines.line_end);
    let rest = &bytes[gap..];
    let len = match if rest.starts_with(b"{") { object_len(rest) } else { memchr::memchr(b'{', rest) } {
        Some(len) if len < rest.len() => len,
        _ if stop == Stop::End && !rest.is_empty() => rest.len(),
        _ => return Err(stop),
    };
    lines.take(gap);
    Ok(lines.take(len))
}

/// Whether a bracket follows the last object of an input that ends with `tail`.
pub(in crate::format) fn closes_array(tail: &[u8]) -> bool {
    memchr::memrchr3(b']', b'{', b'}', tail).is_some_and(|last| tail[last] == b']')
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
