//! Whether some text looks like a row, even a mistyped one.

use super::literal::{Atom, Literal, Row};
use crate::PuzzleKind;
use crate::format::lines::words;

/// What one row looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) struct Look {
    pub(in crate::format) puzzle: PuzzleKind,
    pub(in crate::format) width: usize,
    pub(super) has_lower_case: bool,
}

impl Look {
    /// The look of a row that is one piece of text: a word, or cells between separators. Most of it
    /// must be letters, or digits, so that a mistyped row still counts.
    pub(super) fn of_text(text: &[u8]) -> Option<Self> {
        let count = |kind: fn(&u8) -> bool| text.iter().filter(|byte| kind(byte)).count();
        let (words, len) = words(text).fold((0, 0), |(words, len), word| (words + 1, len + word.len()));
        let has_lower_case = count(u8::is_ascii_lowercase) > 0;
        let (puzzle, width) = if 2 * count(u8::is_ascii_digit) > len {
            (PuzzleKind::Blocks, if words == 1 { len } else { words })
        } else if len > 0 && 2 * count(u8::is_ascii_alphabetic) >= len && (words == 1 || words == len) {
            (PuzzleKind::Friends, len)
        } else {
            return None;
        };
        Some(Self { puzzle, width, has_lower_case })
    }

    /// The look of a line that is spelled just as a row is, and as no size line or statement is.
    pub(in crate::format) fn of_clean_line(line: &[u8]) -> Option<Self> {
        const STATEMENTS: [&[u8]; 6] = [b"break", b"continue", b"else", b"end", b"pass", b"return"];
        let look = Self::of_text(line).filter(|look| look.is_wide())?;
        let is_cell = |byte: &u8| match look.puzzle {
            PuzzleKind::Friends => byte.is_ascii_alphabetic(),
            PuzzleKind::Blocks => byte.is_ascii_digit(),
        };
        (words(line).flatten().all(is_cell) && !STATEMENTS.contains(&line.trim_ascii())).then_some(look)
    }

    /// Whether the row is wider than a lone letter or a pair of numbers, which could be anything.
    pub(super) fn is_wide(self) -> bool {
        self.width > if self.puzzle == PuzzleKind::Blocks { 2 } else { 1 }
    }

    /// Whether the row below could belong to the same board, if need be a ragged one.
    pub(super) fn goes_with(self, below: Self) -> bool {
        self.puzzle == below.puzzle
            && (self.width == below.width || below.is_wide() && self.has_lower_case == below.has_lower_case)
    }

    /// The look of a row of a list.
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

/// Whether there are several rows, all of one length.
pub(super) fn make_rectangle(rows: &[&[u8]]) -> bool {
    rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len())
}

/// Whether words repeat their letters as tiles do and names do not: they hold a square, or use each
/// letter three times on average.
pub(super) fn has_pattern_of_tiles<R: AsRef<[u8]>>(rows: &[R]) -> bool {
    let has_square = |[upper, lower]: &[R; 2]| {
        let mut pairs = upper.as_ref().array_windows::<2>().zip(lower.as_ref().array_windows::<2>());
        pairs.any(|(a, b)| a == b && a[0] == a[1])
    };
    let mut cells = rows.iter().flat_map(AsRef::as_ref);
    let alphabet = cells.clone().fold(0_u32, |seen, letter| seen | 1 << (letter % 32));
    let is_repetitive = 3 * alphabet.count_ones() as usize <= cells.clone().count();
    cells.all(u8::is_ascii_alphabetic) && (is_repetitive || rows.array_windows().any(has_square))
}
