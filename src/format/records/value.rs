//! Claims that are written by themselves, or not quite as JSON.

use serde::de::IgnoredAny;

use crate::format::fields::Value;
use crate::format::jsonl::string_len;
use crate::format::lines::{Line, Lines, Stop};

/// The value that some text spells as JSON, or else the text as a string.
pub(super) fn from_text<'a>(text: &'a [u8], room: &'a mut Vec<u8>) -> Value<'a> {
    let text = text.trim_ascii();
    match Value::from_json(text) {
        Value::Json(_) => {}
        value => return value,
    }
    let text = String::from_utf8_lossy(text);
    room.clear();
    if !text.starts_with(['[', '{']) && serde_json::from_str::<IgnoredAny>(&text).is_ok() {
        room.extend_from_slice(text.as_bytes());
    } else {
        serde_json::to_writer(&mut *room, &text).expect("memory takes any string");
    }
    Value::Json(room)
}

/// Takes the next item of a list, or else its closing bracket. Commas are optional, as an array prints
/// with none.
pub(super) fn next_item<'a>(lines: &mut Lines<'a>) -> Result<Option<Line<'a>>, Stop> {
    let (bytes, stop) = lines.allowance();
    let is_gap = |byte: &u8| byte.is_ascii_whitespace() || *byte == b',';
    let start = bytes.iter().position(|byte| !is_gap(byte)).ok_or(stop)?;
    let (mut end, mut depth) = (start, 0_usize);
    loop {
        match *bytes.get(end).ok_or(stop)? {
            b'"' => end += string_len(&bytes[end..]) - 1,
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth > 0 => depth -= 1,
            byte if depth == 0 && (byte == b']' || is_gap(&byte)) => break,
            _ => {}
        }
        end += 1;
    }
    lines.take(start);
    let item = lines.take((end - start).max(1));
    Ok((end > start).then_some(item))
}
