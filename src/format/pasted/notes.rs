//! Titles, labels and comments: the lines that stand among boards and are none.

use super::lists::Found;
use super::look::{has_pattern_of_tiles, make_rectangle};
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

/// Whether a line is a comment that does not announce a board, as `# Case 2` and `// next:` do.
pub(super) fn is_remark(line: &[u8]) -> bool {
    let mut names = line.split(|byte| !byte.is_ascii_alphabetic());
    is_comment(line)
        && !line.trim_ascii_end().ends_with(b":")
        && !names.find(|name| !name.is_empty()).is_some_and(|name| is_one_of(name, "case test board example"))
}

/// Whether some text could be a word of a title: `input`, `Input` or `INPUT`.
pub(super) fn is_word(text: &[u8]) -> bool {
    let is_varied = text.len() > 3 && text[1..] != text[..text.len() - 1];
    is_capitalised(text)
        || is_varied && (text.iter().all(u8::is_ascii_lowercase) || text.iter().all(u8::is_ascii_uppercase))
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
        _ => {
            count(b"]}") > count(b"[{") || rows_in_words(line).is_some_and(|rows| has_pattern_of_tiles(&rows))
        }
    };
    is_comment(line) || !is_data
}

/// The words of a line other than numbers, if they could be the rows of a board: `AAB AAC`.
pub(in crate::format) fn rows_in_words(line: &[u8]) -> Option<Vec<&[u8]>> {
    let rows: Vec<_> = words(line).filter(|word| !word.iter().all(u8::is_ascii_digit)).collect();
    let is_in_case = |case: fn(&u8) -> bool| rows.iter().copied().flatten().all(case);
    (make_rectangle(&rows) && (is_in_case(u8::is_ascii_uppercase) || is_in_case(u8::is_ascii_lowercase)))
        .then_some(rows)
}

/// Whether anything in a line looks like a board.
pub(in crate::format) fn holds_board(line: &[u8]) -> bool {
    Found::search(&Text::new(line, b'\n'), usize::MAX).is_some()
}
