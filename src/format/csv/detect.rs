//! Tells the header of a table of boards from a title or a line of code.

use super::Header;
use super::plain::is_ruling;
use super::split::{Cell, cells, list_len, next_record};
use crate::format::jsonl::Key;
use crate::format::lines::{Lines, Stop};
use crate::format::pasted::{notes, rows};

/// The header of a table of boards, if one starts at `lines`, and the position after it.
pub(in crate::format) fn header_at(lines: Lines<'_>) -> Result<Option<(Header, Lines<'_>)>, Stop> {
    let mut after_line = lines;
    let line = after_line.any_line(lines.at)?.text;
    if let Some((header, after)) = Header::read(lines, |name| Key::of(name) == Some(Key::Board))? {
        let is_table =
            if header.may_be_code { heads_boards(&header, line, after)? } else { !is_title(&header, after)? };
        return Ok(is_table.then_some((header, after)));
    }
    // A table whose boards are lost or misnamed must not be read as something else.
    if let Some((header, after)) = Header::read(lines, |name| matches!(Key::of(name), Some(Key::Field(_))))? {
        let is_plain = !header.may_be_code && !line.iter().any(|byte| b"=:([{".contains(byte));
        let is_known = header.columns.iter().filter(|column| column.key.is_some()).count() > 1;
        let is_table = is_plain && is_known || heads_boards(&header, line, after)?;
        return Ok(is_table.then_some((header, after)));
    }
    let Some(header) = Header::misquoted(line, |name| Key::of(name).is_some()) else { return Ok(None) };
    Ok(heads_boards(&header, line, after_line)?.then_some((header, after_line)))
}

/// The word `board` alone is a title, unless a board in one cell follows it.
fn is_title(header: &Header, after: Lines<'_>) -> Result<bool, Stop> {
    let is_cell = |text: &[u8]| match text.first() {
        Some(b'[') => list_len(text).is_some(),
        first => first == Some(&b'"') || text.contains(&b'/'),
    };
    let is_alone = header.columns[1..].iter().all(|column| column.name.is_empty());
    Ok(is_alone && after.peek()?.is_some_and(|(next, _)| !is_cell(next.text)))
}

/// Settles a doubt about the header in `line`: whether the next row fits under it, and has a board.
fn heads_boards(header: &Header, line: &[u8], mut after: Lines<'_>) -> Result<bool, Stop> {
    let is_comment =
        header.names().next().is_some_and(|name| name != "#" && notes::is_comment(name.as_bytes()));
    if is_comment || line.contains(&b'=') || notes::holds_board(line) {
        return Ok(false);
    }
    let row = loop {
        after.skip_blank(usize::MAX);
        match next_record(header.separator, &mut after) {
            Ok(row) if is_ruling(header, row.text) => {}
            Ok(row) => break row.text,
            Err(Stop::Pending) => return Err(Stop::Pending),
            Err(Stop::End | Stop::TooLong) => return Ok(false),
        }
    };
    let is_board = |Cell { raw, .. }: Cell<'_>| {
        matches!(raw, [b'[' | b'{', .., b']' | b'}'])
            || raw.contains(&after.line_end)
            || rows::is_one_line(raw)
    };
    let list =
        cells(row, header.separator, None).position(|cell| cell.is_ok_and(|cell| cell.raw.starts_with(b"[")));
    let cells = cells(row, header.separator, list);
    Ok((2..=header.columns.len()).contains(&cells.clone().count()) && cells.flatten().any(is_board))
}
