//! Recognising how an input spells its claims.

use super::table::Table;
use crate::cause::MAX_RECORD;
use crate::format::csv::Header;
use crate::format::detect::Spelling;
use crate::format::fields::{Claims, Selection};
use crate::format::jsonl;
use crate::format::lines::{BYTE_ORDER_MARK, Lines, Stop};
use crate::format::pasted::notes;

/// The most lines of titles above a header or a first object.
const MAX_TITLES: usize = 8;

#[derive(Debug)]
pub(super) enum Layout {
    /// A bare claim on each line.
    Lines,
    /// A list of bare claims.
    Array {
        is_closed: bool,
    },
    Jsonl,
    Objects {
        in_array: bool,
    },
    Table(Table),
}

impl Layout {
    /// The layout, and the position of the first record. Returns `None` if more must arrive first.
    pub(super) fn detect<'a>(start: Lines<'a>, selection: &Selection) -> Option<(Self, Lines<'a>)> {
        match Self::search(start, selection) {
            Ok(found) => Some(found),
            Err(Stop::Pending) if start.rest().len() <= 2 * MAX_RECORD => None,
            Err(_) => Some((Self::Lines, after_comments(start))),
        }
    }

    fn search<'a>(mut lines: Lines<'a>, selection: &Selection) -> Result<(Self, Lines<'a>), Stop> {
        // A first line of free text may well start with the word "answer".
        let is_column = |name: &str| {
            ["id", "answer"].iter().any(|known| known.eq_ignore_ascii_case(name))
                || selection.has_claims_in(name.as_bytes())
                || selection.check_rival(name.as_bytes()).is_err()
                    && name.chars().all(|character| character.is_alphabetic() || character == '_')
        };
        // Among sentences with numbers, one such word between commas makes no header, unless a field is named.
        let is_sentence = |header: &Header, line: &[u8]| {
            let is_number = |name: &str| name.parse::<f64>().is_ok();
            selection.last_number
                && matches!(selection.claims, Some(Claims::UnlessRivalled(_)))
                && header.names().filter(|name| is_column(name)).count() == 1
                && (line.windows(2).any(|pair| matches!(pair, b", " | b"; "))
                    || header.names().any(is_number))
        };
        let (mut is_below_text, mut has_digits) = (false, false);
        for _ in 0..=MAX_TITLES {
            lines.skip_blank(usize::MAX);
            match jsonl::spelling_at(lines)? {
                Some(Spelling::Objects { in_array }) => return Ok((Self::Objects { in_array }, lines)),
                Some(_) => return Ok((Self::Jsonl, lines)),
                None => {}
            }
            let may_be_list = !(is_below_text || selection.last_number && is_labelled(lines.line_at(0).text));
            if let Some(len) = array_start(lines.allowance().0).filter(|_| may_be_list) {
                if lines.rest()[len..].trim_ascii_start().starts_with(b"{") {
                    return Ok((Self::Objects { in_array: true }, lines));
                }
                lines.take(len);
                return Ok((Self::Array { is_closed: false }, lines));
            }
            let (before, line) = (lines, lines.any_line(lines.at)?.text);
            // An empty or a broken record is no title.
            if !is_below_text && line.trim_ascii_start().starts_with(b"{") {
                return Ok((Self::Jsonl, before));
            }
            has_digits |= !notes::is_comment(line) && line.iter().any(u8::is_ascii_digit);
            let header = Header::read(before, is_column)?;
            match header.filter(|(header, _)| !(has_digits && is_sentence(header, line))) {
                Some((header, after)) if !is_below_text || header.names().len() > 1 => {
                    return Ok((Self::Table(Table::new(header)), after));
                }
                _ if line.trim_ascii().iter().all(u8::is_ascii_digit) => break,
                _ => is_below_text |= !notes::is_comment(line),
            }
        }
        Err(Stop::End)
    }
}

/// The length up to and with the bracket, if a list starts here. The label of `[0] 14` is no list.
fn array_start(bytes: &[u8]) -> Option<usize> {
    let inside =
        bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start().strip_prefix(b"[")?;
    let word = inside.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"/_".contains(byte)).count();
    let is_label = inside[word..].strip_prefix(b"]").is_some_and(|rest| !rest.trim_ascii_start().is_empty());
    (!is_label).then_some(bytes.len() - inside.len())
}

/// Whether words or numbers follow the first bracket that a line closes, as in `[case 1] 14`.
fn is_labelled(line: &[u8]) -> bool {
    let mut parts = line.splitn(2, |&byte| byte == b']');
    parts.next().is_some_and(|label| !label.iter().any(|byte| b"\"{".contains(byte)))
        && parts.next().is_some_and(|rest| rest.iter().any(u8::is_ascii_alphanumeric))
}

/// Steps over the comments at the top. One with a digit may be a claim, as `#### 14` is.
fn after_comments(mut lines: Lines<'_>) -> Lines<'_> {
    let mut ahead = lines;
    while ahead
        .any_line(ahead.at)
        .is_ok_and(|line| notes::is_comment(line.text) && !line.text.iter().any(u8::is_ascii_digit))
    {
        lines = ahead;
    }
    lines
}
