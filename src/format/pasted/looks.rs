//! Tells a list that is meant as a board from the other lists of a program.

use super::literal::{Atom, Literal, Row};
use super::token::{Text, Token, is_one_of, makes_list, mentions};
use crate::PuzzleKind;
use crate::format::lines::words;

/// What one row looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Look {
    pub(super) puzzle: PuzzleKind,
    pub(super) width: usize,
    pub(super) has_lower_case: bool,
}

impl Look {
    /// The look of a row that is one piece of text: a word, or cells between separators. Most of it
    /// must be letters, or digits, so that a mistyped row still counts.
    pub(super) fn of_text(text: &[u8]) -> Option<Self> {
        let count = |kind: fn(&u8) -> bool| text.iter().filter(|byte| kind(byte)).count();
        let (words, len) = words(text).fold((0, 0), |(words, len), word| (words + 1, len + word.len()));
        let has_lower_case = count(u8::is_ascii_lowercase) > 0;
        if 2 * count(u8::is_ascii_digit) > len {
            return Some(Self {
                puzzle: PuzzleKind::Blocks,
                width: if words == 1 { len } else { words },
                has_lower_case,
            });
        }
        let is_row = len > 0 && 2 * count(u8::is_ascii_alphabetic) >= len && (words == 1 || words == len);
        is_row.then_some(Self { puzzle: PuzzleKind::Friends, width: len, has_lower_case })
    }

    pub(super) fn of_row(literal: &Literal<'_>, row: &Row) -> Option<Self> {
        let atoms = literal.atoms(row);
        let is_number = |atom: &Atom<'_>| {
            atom.text.last().is_some_and(|&last| last.is_ascii_digit() || last == b'.')
                && !atom.text[0].is_ascii_alphabetic()
        };
        let is_letter = |atom: &Atom<'_>| matches!(atom.text, [letter] if letter.is_ascii_alphabetic());
        let most = |kind: &dyn Fn(&Atom<'_>) -> bool| {
            2 * atoms.iter().filter(|atom| kind(atom)).count() > atoms.len()
        };
        let puzzle = match atoms {
            [number] if !row.is_list && !number.is_quoted && is_number(number) => return None,
            _ if row.is_list && most(&is_number) => PuzzleKind::Blocks,
            [whole] => return Self::of_text(whole.text),
            _ => most(&is_letter).then_some(PuzzleKind::Friends)?,
        };
        let has_lower_case = atoms.iter().any(|atom| atom.text.iter().any(u8::is_ascii_lowercase));
        Some(Self { puzzle, width: atoms.len(), has_lower_case })
    }
}

/// What stands before an opening bracket on its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lead {
    /// Whether the bracket holds the arguments of a call.
    pub(super) is_call: bool,
    /// Whether it holds a subscript, or a tuple. With one item, neither is a list.
    needs_two: bool,
    /// Whether nothing is named before it, or what is named is a board or a solution.
    is_announced: bool,
}

impl Lead {
    pub(super) fn new(line: &[u8], bracket: u8) -> Self {
        const TYPES: &[&str] = &["new", "string", "int", "char", "std", "np", "m", "n"];
        let line = &line[line.len().saturating_sub(256)..];
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut names = line.rsplit(|byte| !is_in_name(byte));
        let adjacent = names.clone().next().unwrap_or_default();
        let is_applied = !adjacent.is_empty() || line.last().is_some_and(|last| b"])".contains(last));
        let name = names.find(|name| {
            name.first().is_some_and(u8::is_ascii_alphabetic) && !is_one_of(name, TYPES) && !makes_list(name)
        });
        Self {
            is_call: bracket == b'(' && is_applied && !makes_list(adjacent),
            needs_two: if bracket == b'(' { !is_applied } else { bracket == b'[' && is_applied },
            is_announced: name.is_none_or(|name| mentions(name, &["board", "solution", "solve", "input"])),
        }
    }
}

/// The puzzle of a list that is meant as a board, valid or not.
pub(super) fn puzzle_of(
    literal: &Literal<'_>,
    bracket: u8,
    lead: Lead,
    text: &Text<'_>,
) -> Option<PuzzleKind> {
    let looks = || literal.rows.iter().filter_map(|row| Look::of_row(literal, row));
    let (first, rows) = (looks().next()?, literal.rows.len());
    let (fitting, widest) = looks().fold((0, 0), |(count, widest), look| (count + 1, look.width.max(widest)));
    let is_shared = |width| 2 * looks().filter(|look| look.width == width).count() > rows;
    let is_regular =
        fitting > 1 && widest > 1 && (is_shared(first.width) || is_shared(looks().next_back()?.width));
    let (is_upper, is_nested) = (looks().all(|look| !look.has_lower_case), literal.rows[0].is_list);
    let is_meant = match first.puzzle {
        _ if 2 * fitting < rows || lead.needs_two && fitting < 2 => false,
        PuzzleKind::Blocks if !is_nested => is_regular && (lead.is_announced || widest > 2),
        PuzzleKind::Blocks if lead.is_announced => fitting > 1 || widest > 1,
        PuzzleKind::Blocks => fitting > 1 && widest > 1 && !is_directions(literal),
        PuzzleKind::Friends if literal.has_quotes() => {
            lead.is_announced || is_regular || is_upper && widest > 1
        }
        PuzzleKind::Friends if fitting < 2 || widest < 2 || lead.needs_two && bracket == b'(' => false,
        // Names in lower case are variables, as in `[nx, ny]`, unless all else says board.
        PuzzleKind::Friends => {
            is_upper
                || lead.is_announced
                    && !lead.needs_two
                    && literal.commas + 1 >= rows
                    && is_regular
                    && !is_assigned(literal, text)
        }
    };
    let is_broken_board = match literal.flaw {
        None => true,
        Some((Token::Mark(b':'), _)) => false,
        // It may be a test case, with a name or two before its board.
        Some((Token::Open(_) | Token::Word(_), _)) if !is_nested => is_regular && is_upper,
        Some(_) => fitting > 1 || is_upper && widest > if is_nested { 2 } else { 1 },
    };
    (is_meant && is_broken_board).then_some(first.puzzle)
}

/// Whether a list is a solution's steps to neighbouring cells, such as `[(0, 1), (1, 0), (1, 1)]`.
fn is_directions(literal: &Literal<'_>) -> bool {
    let is_step = |row| matches!(literal.atoms(row), step @ [_, _] if step.iter().all(|atom| is_one_of(atom.text, &["-1", "0", "1"])));
    let has = |step: [&[u8]; 2]| {
        literal.rows.iter().any(|row| literal.atoms(row).iter().map(|atom| atom.text).eq(step))
    };
    // No piece is so shaped, since one with cells in both columns has three in one of them.
    literal.rows.iter().all(is_step) && has([b"0", b"1"]) && has([b"1", b"0"])
}

/// Whether a list is the target of an assignment.
fn is_assigned(literal: &Literal<'_>, text: &Text<'_>) -> bool {
    let mut lexer = text.lexer(literal.end);
    lexer.next() == Token::Mark(b'=') && !matches!(lexer.next(), Token::Mark(b'=' | b'>'))
}

/// Whether rows stand at `at` outside any list, as they do when a bracket or a quote is lost.
/// Returns the puzzle and the offset after them.
pub(super) fn stray_rows(text: &Text<'_>, at: usize) -> Option<(PuzzleKind, usize)> {
    let (mut lexer, mut literal, mut first) = (text.lexer(at), Literal::default(), None);
    while literal.push_row(&mut lexer) {
        let row = literal.rows.last()?;
        let is_plain = |atom: &Atom<'_>| atom.text.iter().all(u8::is_ascii_alphanumeric);
        let look = Look::of_row(&literal, row).filter(|look| {
            let narrowest = if look.puzzle == PuzzleKind::Blocks { 3 } else { 2 };
            !look.has_lower_case && look.width >= narrowest && literal.atoms(row).iter().all(is_plain)
        })?;
        (look == *first.get_or_insert(look)).then_some(())?;
        // Two names in capitals are common in code and in titles.
        if literal.rows.len() == if row.is_list || literal.has_quotes() { 2 } else { 3 } {
            return Some((look.puzzle, literal.end));
        }
        let mut ahead = lexer;
        if matches!(ahead.next(), Token::Mark(b',')) {
            lexer = ahead;
        }
    }
    None
}
