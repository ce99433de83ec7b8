//! Rows that stand among lists but are in none: a list has lost a bracket or a quote, or a board is
//! spelled in another way. Finding them is what keeps such a board from being passed over as code.

use super::literal::Literal;
use super::look::{Look, has_pattern_of_tiles, make_rectangle};
use super::rows;
use super::token::{Text, Token, mentions};
use crate::format::lines::words;
use crate::{MAX_SIDE, PuzzleKind};

/// The most bytes that a row is taken to have.
const LONGEST_ROW: usize = 8 * MAX_SIDE;

/// The quotes of a string that may span lines.
const LONG_QUOTES: [&[u8]; 3] = [b"\"\"\"", b"'''", b"`"];

/// The puzzle of any rows that start at `at`, and the offset after them.
pub(super) fn rows_at(text: &Text<'_>, line_start: usize, at: usize) -> Option<(PuzzleKind, usize)> {
    let byte = text.bytes[at];
    if !byte.is_ascii_alphanumeric() {
        return (b"[{(".contains(&byte) || text.quote(at).is_some())
            .then(|| items(text, at).or_else(|| string(text, at)))?;
    }
    let before = &text.bytes[line_start..at];
    if before.last().is_some_and(u8::is_ascii_alphanumeric) {
        return None;
    }
    let starts_line = before.iter().rev().all(u8::is_ascii_whitespace);
    // Three backquotes open a block of Markdown, and the word after them is its language.
    let opens_long_string =
        LONG_QUOTES.iter().any(|quote| before.ends_with(quote)) && !before.ends_with(b"``");
    (byte.is_ascii_uppercase().then(|| items(text, at)).flatten())
        .or_else(|| slashes(text, at, starts_line))
        .or_else(|| (starts_line || opens_long_string).then(|| lines(text, at))?)
}

/// The items of a list without its brackets: `"AB", "CD"` or `[7, 0, 0], [7, 7, 7]`.
fn items(text: &Text<'_>, at: usize) -> Option<(PuzzleKind, usize)> {
    let (mut lexer, mut literal, mut first) = (text.lexer(at), Literal::default(), None);
    while literal.push_row(&mut lexer) {
        let row = literal.rows.last()?;
        let is_clean = literal.atoms(row).iter().flat_map(|atom| atom.text).all(u8::is_ascii_alphanumeric);
        let look =
            Look::of_row(&literal, row).filter(|look| is_clean && look.is_wide() && !look.has_lower_case)?;
        (look == *first.get_or_insert(look)).then_some(())?;
        // Two words in capitals are common in code and in titles.
        if literal.rows.len() == if row.is_list || literal.has_quotes() { 2 } else { 3 } {
            return Some((look.puzzle, literal.end));
        }
        let mut ahead = lexer;
        if ahead.next() == Token::Mark(b',') {
            lexer = ahead;
        }
    }
    None
}

/// A string of several rows: `"AB CD".split()`, `"AB\nCD"`, or words that repeat their letters as tiles do.
fn string(text: &Text<'_>, at: usize) -> Option<(PuzzleKind, usize)> {
    let mut lexer = text.lexer(at);
    let Token::Quoted(inside) = lexer.next() else { return None };
    let (end, has_escapes) = (lexer.at, inside.contains(&b'\\'));
    let mut rows: Vec<_> = if has_escapes {
        let mut lines = inside.split(|&byte| byte == b'\\');
        lines.next().into_iter().chain(lines.filter_map(|line| line.strip_prefix(b"n"))).collect()
    } else {
        words(inside).collect()
    };
    // What is left out may be a size line.
    rows.retain(|row| row.len() > 2 && words(row).count() != 2 || row.iter().any(u8::is_ascii_alphabetic));
    make_rectangle(&rows).then_some(())?;
    let look = Look::of_clean_line(rows[0])?;
    let is_board = rows.iter().all(|row| Look::of_clean_line(row) == Some(look))
        && (has_escapes && !look.has_lower_case
            || has_pattern_of_tiles(&rows)
            || lexer.next() == Token::Mark(b'.')
                && matches!(lexer.next(), Token::Word(method) if mentions(method, "split")));
    is_board.then_some((look.puzzle, end))
}

/// `AB/CD`. In lower case that is more likely a path or a division, unless it has a line to itself.
fn slashes(text: &Text<'_>, at: usize, starts_line: bool) -> Option<(PuzzleKind, usize)> {
    let word = text.run(at, LONGEST_ROW, |byte| byte.is_ascii_alphanumeric() || byte == b'/');
    let mut looks = word.split(|&byte| byte == b'/').map(Look::of_text);
    let (first, end) = (looks.next()??, at + word.len());
    let is_alone = || starts_line && matches!(text.lexer(end).next(), Token::Newline | Token::End);
    let is_board =
        looks.next()? == Some(first) && rows::is_one_line(word) && (!first.has_lower_case || is_alone());
    is_board.then_some((first.puzzle, end))
}

/// Two or more lines that are rows.
fn lines(text: &Text<'_>, mut at: usize) -> Option<(PuzzleKind, usize)> {
    let mut rows = std::iter::from_fn(|| {
        let is_in_row = |byte: u8| byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || byte == b',';
        let line = text.run(at, LONGEST_ROW, |byte| byte != text.line_end && is_in_row(byte));
        let end = at + line.len();
        let quotes = text.run(end, 3, |byte| b"\"'`".contains(&byte));
        let is_ended = text.get(end).is_none_or(|byte| byte == text.line_end)
            || LONG_QUOTES.contains(&quotes) && line.last().is_some_and(u8::is_ascii_alphanumeric);
        // A line that goes on after a comma is code.
        let is_whole = is_ended && !line.trim_ascii_end().ends_with(b",");
        at = text.bytes.len().min(end + 1);
        Some((Look::of_clean_line(line).filter(|_| is_whole)?, end))
    });
    let (first, _) = rows.next()?;
    let (_, end) = rows.take_while(|&(look, _)| first.goes_with(look)).last()?;
    Some((first.puzzle, end))
}

/// Where to go on after a broken list: at the first line end that no comma or open bracket precedes.
pub(super) fn end_of_wreck(text: &Text<'_>, mut at: usize) -> usize {
    loop {
        let line = text.run(at, usize::MAX, |byte| byte != text.line_end);
        at = text.bytes.len().min(at + line.len() + 1);
        if !line.trim_ascii_end().last().is_some_and(|last| b",[{(".contains(last)) {
            return at;
        }
    }
}
