//! Tells a list that is meant as a board, valid or not, from the other lists of a program.

use super::literal::{Literal, Row};
use super::look::{Look, has_pattern_of_tiles};
use super::token::{Text, Token, is_one_of, makes_list, mentions};
use crate::PuzzleKind;

/// The most bytes before a bracket that are searched for a name.
const REACH: usize = 256;

/// What a bracket holds, as far as the text before it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    List,
    /// Brackets straight after a name, or parentheses after none. It takes two rows to make these a list.
    Doubtful,
}

/// What stands before an opening bracket on its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lead {
    role: Role,
    /// Whether nothing is named before it, or what is named is a board or a solution.
    is_announced: bool,
}

impl Lead {
    /// Returns `None` if the bracket holds the arguments of a call.
    pub(super) fn new(line: &[u8], bracket: u8) -> Option<Self> {
        let line = &line[line.len().saturating_sub(REACH)..];
        let mut names = line.rsplit(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
        let adjacent = names.clone().next().unwrap_or_default();
        let is_applied = !adjacent.is_empty() || line.last().is_some_and(|last| b"])".contains(last));
        let role = match bracket {
            b'(' if is_applied && !makes_list(adjacent) => return None,
            b'(' if !mentions(adjacent, "of aslist") => Role::Doubtful,
            b'[' if is_applied => Role::Doubtful,
            _ => Role::List,
        };
        let is_type = |name: &[u8]| makes_list(name) || is_one_of(name, "new string int char std np m n");
        let name = names.find(|name| name.first().is_some_and(u8::is_ascii_alphabetic) && !is_type(name));
        Some(Self {
            role,
            is_announced: name.is_none_or(|name| mentions(name, "board solution solve input")),
        })
    }

    /// The puzzle of the list that follows, if it is meant as a board.
    pub(super) fn puzzle_of(self, literal: &Literal<'_>, text: &Text<'_>) -> Option<PuzzleKind> {
        let Some(rows) = Rows::of(literal) else {
            return (self.is_announced && is_block_of_text(literal)).then_some(PuzzleKind::Friends);
        };
        let is_meant = match rows.puzzle {
            _ if self.role == Role::Doubtful && rows.count < 2 => false,
            PuzzleKind::Blocks if !rows.are_lists => {
                rows.are_regular && (self.is_announced || rows.widest > 2)
            }
            PuzzleKind::Blocks if self.is_announced => rows.count > 1 || rows.widest > 1,
            PuzzleKind::Blocks => rows.count > 1 && rows.widest > 1 && !is_directions(literal),
            PuzzleKind::Friends if literal.has_quotes() => {
                self.is_announced || rows.are_regular || rows.are_upper && rows.widest > 1
            }
            PuzzleKind::Friends if rows.count < 2 || rows.widest < 2 || self.role == Role::Doubtful => false,
            // Words in lower case are variables, as in `[nx, ny]`, unless all else says board.
            PuzzleKind::Friends => {
                let is_plain_list =
                    literal.commas + 1 >= literal.rows.len() && (rows.are_regular || literal.flaw.is_none());
                let is_vouched_for =
                    self.is_announced || rows.are_regular && has_pattern_of_tiles(&letters(literal));
                rows.are_upper || is_vouched_for && is_plain_list && !is_assigned(literal, text)
            }
        };
        let is_whole_or_broken = match literal.flaw {
            None => true,
            Some((Token::Mark(b':'), _)) => false,
            // It may be a test case, with a name or two before its board.
            Some((Token::Open(_) | Token::Word(_), _)) if !rows.are_lists => {
                rows.are_regular && rows.are_upper
            }
            Some(_) => rows.count > 1 || rows.are_upper && rows.widest > 1 + usize::from(rows.are_lists),
        };
        (is_meant && is_whole_or_broken).then_some(rows.puzzle)
    }
}

/// What the items of a list that look like rows have in common.
struct Rows {
    puzzle: PuzzleKind,
    count: usize,
    widest: usize,
    are_lists: bool,
    /// Whether none has a letter in lower case.
    are_upper: bool,
    /// Whether they make a rectangle of at least 2x2, but for a few.
    are_regular: bool,
}

impl Rows {
    /// Returns `None` unless at least half of the items look like rows.
    fn of(literal: &Literal<'_>) -> Option<Self> {
        let looks: Vec<Look> = literal.rows.iter().filter_map(|row| Look::of_row(literal, row)).collect();
        let (first, last, items) = (looks.first()?, looks.last()?, literal.rows.len());
        let is_usual =
            |width| width > 1 && 2 * looks.iter().filter(|look| look.width == width).count() > items;
        (2 * looks.len() >= items).then(|| Self {
            puzzle: first.puzzle,
            count: looks.len(),
            widest: looks.iter().map(|look| look.width).fold(0, usize::max),
            are_lists: literal.rows[0].is_list,
            are_upper: looks.iter().all(|look| !look.has_lower_case),
            are_regular: looks.len() > 1 && (is_usual(first.width) || is_usual(last.width)),
        })
    }
}

/// Whether a list is strings of one length, whatever their characters.
fn is_block_of_text(literal: &Literal<'_>) -> bool {
    let len = |row: &Row| match literal.atoms(row) {
        [string] if string.is_quoted && !string.text.contains(&b' ') => string.text.len(),
        _ => 0,
    };
    let [first, _, ..] = &literal.rows[..] else { return false };
    literal.flaw.is_none() && len(first) > 1 && literal.rows.iter().all(|row| len(row) == len(first))
}

/// The text of each row.
fn letters(literal: &Literal<'_>) -> Vec<Vec<u8>> {
    let letters = |row| literal.atoms(row).iter().flat_map(|atom| atom.text).copied().collect();
    literal.rows.iter().map(letters).collect()
}

/// Whether a list is a solution's steps to neighbouring cells, such as `[(0, 1), (1, 0), (1, 1)]`.
fn is_directions(literal: &Literal<'_>) -> bool {
    let cells = |row| literal.atoms(row).iter().map(|atom| atom.text);
    let is_step = |row| cells(row).len() == 2 && cells(row).all(|cell| is_one_of(cell, "-1 0 1"));
    let has = |step: [&[u8]; 2]| literal.rows.iter().any(|row| cells(row).eq(step));
    // No piece has rows of both kinds.
    literal.rows.iter().all(is_step) && has([b"0", b"1"]) && has([b"1", b"0"])
}

/// Whether a list is the target of an assignment.
fn is_assigned(literal: &Literal<'_>, text: &Text<'_>) -> bool {
    let mut lexer = text.lexer(literal.end);
    lexer.next() == Token::Mark(b'=') && !matches!(lexer.next(), Token::Mark(b'=' | b'>'))
}
