//! Titles, labels and comments: the lines that stand among boards and are none.

use super::lists::Found;
use super::token::{Text, is_one_of};
use crate::format::lines::words;
use crate::format::text::is_mostly_digits;

/// Whether a line starts as a comment or a Markdown heading or fence does.
pub(in crate::format) fn is_comment(line: &[u8]) -> bool {
    [&b"#"[..], b"//", b"/*", b"```"].iter().any(|marker| line.trim_ascii_start().starts_with(marker))
}

/// Whether a line is a comment in which nothing looks like a board.
pub(in crate::format) fn is_mere_comment(line: &[u8]) -> bool {
    is_comment(line) && !holds_board(line)
}

/// Whether a word is written as `Board` is, and as a row of tiles hardly ever is.
pub(super) fn is_capitalised(word: &[u8]) -> bool {
    matches!(word, [b'A'..=b'Z', rest @ ..]
        if rest.len() > 2 && rest.iter().all(u8::is_ascii_lowercase) && rest[1..] != rest[..rest.len() - 1])
}

/// Whether a line cannot be a mistyped row: it is a comment, a label, a rule or a sentence.
pub(in crate::format) fn is_note(line: &[u8]) -> bool {
    let (line, mut words) = (line.trim_ascii(), words(line));
    let is_rule = line.len() > 2 && line.iter().all(|byte| b"-=".contains(byte));
    let is_sentence = match (words.next(), words.next()) {
        (Some(first), _) if first.len() > 3 && !first.iter().any(u8::is_ascii) => true,
        (Some(first), Some([b'#' | b'0'..=b'9', ..])) if is_one_of(first, "case test board") => true,
        (Some(first), Some(_)) => is_capitalised(first) || first == b"The",
        _ => false,
    };
    let is_label = [&b":"[..], b"=", b"\"\"\"", b"'''", b"`"].iter().any(|end| line.ends_with(end));
    is_comment(line) || is_label || is_rule || is_sentence
}

/// Whether a line above the first board may be passed over. What is left of a record that was cut
/// in two may not, and nor may a mistyped size line.
pub(in crate::format) fn may_be_title(line: &[u8]) -> bool {
    let count = |brackets: &[u8]| line.iter().filter(|byte| brackets.contains(byte)).count();
    let is_data = match line.first() {
        Some(b'[') if !line.iter().any(u8::is_ascii_alphabetic) => true,
        Some(b'{') => true,
        Some(b'0'..=b'9') if is_mostly_digits(line, 0) => true,
        _ => count(b"]}") > count(b"[{"),
    };
    is_comment(line) || !is_data
}

/// Whether anything in a line looks like a board.
pub(in crate::format) fn holds_board(line: &[u8]) -> bool {
    Found::search(&Text::new(line, b'\n'), usize::MAX).is_some()
}
