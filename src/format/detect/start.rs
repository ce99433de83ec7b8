//! Finds an input's first record, past whatever stands above it.

use super::{Count, Spelling, Style};
use crate::PuzzleKind;
use crate::cause::MAX_RECORD;
use crate::format::cells::whole_number;
use crate::format::lines::{Line, Lines, Stop, words};
use crate::format::pasted::{Look, lists, notes, rows};
use crate::format::{csv, jsonl, text};

/// The style of the input at `lines`. Returns `None` if more of it must arrive first.
pub(super) fn find_style(lines: Lines<'_>) -> Option<Style> {
    let mut above = Above::default();
    let (spelling, preamble) = match above.search(lines) {
        Ok(found) => found,
        Err(Stop::Pending) => return None,
        // The reader of text says what is wrong with an input that holds no record.
        Err(Stop::End | Stop::TooLong) => (Spelling::Text, above.count.map_or(0, |(_, span)| span.0)),
    };
    let count = above.count.filter(|(_, span)| span.1 <= preamble).map(|(count, _)| count);
    Some(Style { spelling, line_end: lines.line_end, preamble, count })
}

/// What the lines above the first record have shown.
#[derive(Default)]
struct Above {
    /// The count, and where its line starts and ends.
    count: Option<(Count, (usize, usize))>,
    /// The first line that is no title. It is read as a record, which reports it.
    suspect: Option<usize>,
    /// The first of the lines since the last blank line or note. Bare rows would begin there.
    paragraph: Option<usize>,
    /// Whether a line has ended in an open bracket, as in code.
    is_code: bool,
}

impl Above {
    /// The spelling of the first record, and where reading starts.
    fn search(&mut self, mut lines: Lines<'_>) -> Result<(Spelling, usize), Stop> {
        while lines.at <= MAX_RECORD {
            let after_last = lines.at;
            lines.skip_blank(usize::MAX);
            if lines.at > after_last {
                self.paragraph = None;
            }
            let (before, start) = (lines, self.suspect.unwrap_or(lines.at));
            // An array or a run of lists may be one line of any length, so they cannot wait for its end.
            if !self.is_code
                && let Some(spelling) = jsonl::spelling_at(before)?
            {
                return Ok((spelling, start));
            }
            let line = lines.any_line(lines.at);
            if line.is_ok()
                && let Some((header, after)) = csv::header_at(before)?
            {
                return Ok((Spelling::Table(header), after.at));
            }
            if let Ok(line) = line
                && let Some(found) = self.examine(line, before.at, lines)?
            {
                return Ok(found);
            }
            if lists::starts_within(before, line.map_or(MAX_RECORD, |_| lines.at - before.at))? {
                return Ok((Spelling::Lists, self.count.map_or(0, |(_, span)| span.1)));
            }
            let text = line?.text.trim_ascii();
            let is_open = text.last().is_some_and(|last| b"([{".contains(last));
            if before.number == 0 && text.starts_with(b"{") && !is_open && !text.ends_with(b",") {
                return Ok((Spelling::Jsonl, start));
            }
            self.pass(text, before.at);
            self.is_code |= is_open;
        }
        Err(Stop::TooLong)
    }

    /// Whether the line from `at` to `after` is a size line or a board's first row.
    fn examine(
        &mut self,
        line: Line<'_>,
        at: usize,
        after: Lines<'_>,
    ) -> Result<Option<(Spelling, usize)>, Stop> {
        if rows::starts_board(line, after)? {
            let start = self.suspect.into_iter().chain(self.paragraph).fold(at, usize::min);
            return Ok(Some((Spelling::Rows, start)));
        }
        let numbers: Option<Vec<usize>> = words(line.text).take(3).map(whole_number).collect();
        match numbers.as_deref() {
            Some(&[boards]) if boards > 0 && self.count.is_none() && is_count(boards, after)? => {
                self.count = Some((Count { boards: boards as u64, line: line.number }, (at, after.at)));
                Ok(None)
            }
            Some([_] | [_, _]) => {
                let is_above_list = text::is_size(line.text)
                    && after.peek()?.is_some_and(|(next, _)| next.text.trim_ascii_start().starts_with(b"["));
                Ok((!is_above_list).then(|| (Spelling::Text, self.suspect.unwrap_or(at))))
            }
            _ => Ok(None),
        }
    }

    /// Takes note of a line that starts no record.
    fn pass(&mut self, text: &[u8], at: usize) {
        let is_count = self.count.is_some_and(|(_, span)| span.0 == at);
        if !is_count && !notes::may_be_title(text) {
            self.suspect.get_or_insert(at);
        }
        self.paragraph = if is_count || notes::is_note(text) { None } else { self.paragraph.or(Some(at)) };
    }
}

/// Whether a number alone on its line counts the boards, and is not the side of the first.
fn is_count(number: usize, after: Lines<'_>) -> Result<bool, Stop> {
    let Some((next, after_next)) = after.peek()? else { return Ok(false) };
    if text::is_size(next.text) {
        let Some((row, _)) = after_next.peek()? else { return Ok(false) };
        let cols = words(next.text).last().and_then(whole_number);
        return Ok(Look::of_clean_line(row.text).is_some_and(|look| look.puzzle == PuzzleKind::Friends)
            || Some(words(row.text).count()) == cols);
    }
    let mut at_next = after;
    at_next.skip_blank(usize::MAX);
    Ok(match Look::of_clean_line(next.text).map(|look| (look.puzzle, look.width)) {
        Some((PuzzleKind::Friends, cols)) => cols != number,
        Some((PuzzleKind::Blocks, cols)) => cols != number && at_next.at > after.at,
        None if lists::starts_within(at_next, next.text.len())? => {
            let first = lists::Found::next(&mut at_next)?;
            first.puzzle == PuzzleKind::Friends || first.rows() != number
        }
        None => notes::is_note(next.text) || rows::is_one_line(next.text) || next.text.starts_with(b"{"),
    })
}
