//! The grammar of a list literal, in any of the languages. Commas are optional.
//!
//! ```text
//! list  =  open row* close
//! row   =  string | word | [constructor] open cell* close | constructor ( [ cell* ] [dtype = name] )
//! ```

use std::ops::Range;

use super::token::{Lexer, Token, makes_list};
use crate::format::cells::Cells;
use crate::format::lines::excerpt;
use crate::grid::Size;
use crate::{Cause, MAX_SIDE, PuzzleKind};

/// A list is given up after this many rows, or cells, which is far more than a board has.
const MAX_ROWS: usize = 2 * MAX_SIDE;
const MAX_CELLS: usize = MAX_ROWS * MAX_ROWS;

/// The most tokens in a constructor, such as `new int[]` or `std::vector<int>`.
const MAX_CONSTRUCTOR: usize = 8;

/// A string, a word or a number in a list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Atom<'a> {
    pub(super) text: &'a [u8],
    pub(super) is_quoted: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Where it starts in the text.
    pub(super) at: usize,
    atoms: Range<usize>,
    /// Whether it is a list of cells, and not one string or word.
    pub(super) is_list: bool,
}

/// As much of a list as follows the grammar.
#[derive(Debug, Default)]
pub(super) struct Literal<'a> {
    pub(super) rows: Vec<Row>,
    atoms: Vec<Atom<'a>>,
    pub(super) commas: usize,
    /// The offset after the closing bracket or, failing that, after the last row.
    pub(super) end: usize,
    /// The token that stands where a row or the closing bracket is due, and its place.
    pub(super) flaw: Option<(Token<'a>, usize)>,
}

impl<'a> Literal<'a> {
    /// Reads the list whose opening bracket `lexer` has just taken.
    pub(super) fn read(mut lexer: Lexer<'_, 'a>, bracket: u8) -> Self {
        let mut literal = Self { end: lexer.at, ..Self::default() };
        loop {
            let mut ahead = lexer;
            let token = ahead.next_in_list();
            if token == Token::Close(bracket) {
                return Self { end: ahead.at, ..literal };
            } else if matches!(token, Token::Mark(b',' | b';')) && literal.commas <= MAX_ROWS {
                (lexer, literal.commas) = (ahead, literal.commas + 1);
            } else if !literal.push_row(&mut lexer) {
                return Self { flaw: Some((token, ahead.start)), ..literal };
            }
        }
    }

    /// Takes a row like those before it, if one is next.
    pub(super) fn push_row(&mut self, lexer: &mut Lexer<'_, 'a>) -> bool {
        let (mut ahead, first) = (*lexer, self.atoms.len());
        let token = ahead.next_in_list();
        let at = ahead.start;
        let bracket = open_row(token, &mut ahead);
        let is_read = match bracket {
            _ if self.rows.first().is_some_and(|row| row.is_list != bracket.is_some()) => false,
            Some(b'(')
                if matches!(token, Token::Word(_)) && { ahead }.next_in_list() == Token::Open(b'[') =>
            {
                ahead.next_in_list();
                self.push_cells(&mut ahead, b'[') && close_array(&mut ahead)
            }
            Some(bracket) => self.push_cells(&mut ahead, bracket),
            None => self.push_atom(token),
        };
        // Several strings in a row are a board of their own, and this is a list of boards.
        let is_string =
            |atom: &&Atom<'_>| atom.text.len() > 1 && atom.text.iter().all(u8::is_ascii_alphabetic);
        let strings = self.atoms[first..].iter().filter(is_string).count();
        if !is_read || strings > 1 && 2 * strings > self.atoms.len() - first || self.rows.len() == MAX_ROWS {
            self.atoms.truncate(first);
            return false;
        }
        self.rows.push(Row { at, atoms: first..self.atoms.len(), is_list: bracket.is_some() });
        (*lexer, self.end) = (ahead, ahead.at);
        true
    }

    fn push_cells(&mut self, lexer: &mut Lexer<'_, 'a>, bracket: u8) -> bool {
        for _ in 0..MAX_CELLS {
            match lexer.next_in_list() {
                Token::Close(closed) => return closed == bracket,
                Token::Mark(b',') => {}
                // It stays as a cell, for the message to name.
                Token::Mark(_) => _ = self.push_atom(Token::Word(lexer.last())),
                token if self.push_atom(token) => {}
                _ => break,
            }
        }
        false
    }

    fn push_atom(&mut self, token: Token<'a>) -> bool {
        let (Token::Quoted(text) | Token::Word(text) | Token::Number(text)) = token else { return false };
        self.atoms.push(Atom { text, is_quoted: matches!(token, Token::Quoted(_)) });
        self.atoms.len() <= MAX_CELLS
    }

    pub(super) fn atoms(&self, row: &Row) -> &[Atom<'a>] {
        &self.atoms[row.atoms.clone()]
    }

    pub(super) fn has_quotes(&self) -> bool {
        self.atoms.iter().any(|atom| atom.is_quoted)
    }

    /// Puts the board in `cells`.
    pub(super) fn read_cells(&self, puzzle: PuzzleKind, cells: &mut Cells) -> Result<Size, Cause> {
        if let Some((token, _)) = &self.flaw {
            if self.rows.len() > MAX_SIDE {
                return Err(Cause::BadRecord(format!("the list has more than {MAX_SIDE} rows")));
            }
            let found = match *token {
                Token::End => "the end of the input".into(),
                Token::Open(_) => "a bracket that opens no row like those above".into(),
                Token::Close(_) => "another kind of closing bracket".into(),
                Token::Mark(b'"' | b'\'') => "a quote that is not closed".into(),
                Token::Mark(mark) | Token::Comment(mark) => format!("`{}`", char::from(mark)),
                Token::Word(text) | Token::Number(text) | Token::Quoted(text) => {
                    format!("`{}`", excerpt(text))
                }
                Token::Newline => "the end of the line".into(),
            };
            let row = self.rows.len() + 1;
            return Err(Cause::BadRecord(format!(
                "expected row {row} or the end of the list, but found {found}"
            )));
        }
        cells.collect(self.rows.iter(), |cells, row| match (self.atoms(row), puzzle) {
            ([whole], _) if !row.is_list || puzzle == PuzzleKind::Friends => {
                cells.push_bare(puzzle, whole.text)
            }
            (atoms, PuzzleKind::Friends) => atoms.iter().try_for_each(|atom| cells.push(puzzle, atom.text)),
            (atoms, PuzzleKind::Blocks) => {
                atoms.iter().try_for_each(|atom| cells.push(puzzle, without_point(atom.text)))
            }
        })
    }
}

/// Takes the constructor and the bracket that open a row, if `token` is the first of them.
fn open_row<'a>(mut token: Token<'a>, lexer: &mut Lexer<'_, 'a>) -> Option<u8> {
    let (mut ahead, mut before) = (*lexer, Token::End);
    for _ in 0..MAX_CONSTRUCTOR {
        match (before, token) {
            (Token::Word(name), Token::Open(b'(')) if !makes_list(name) => return None,
            (Token::End | Token::Word(b"new") | Token::Mark(_), Token::Word(_))
            | (Token::Word(_) | Token::Mark(_), Token::Mark(b'.' | b':' | b'<' | b'>' | b'!'))
            | (Token::Word(_), Token::Open(b'['))
            | (Token::Open(b'['), Token::Close(b'[')) => {}
            (_, Token::Open(bracket)) => {
                *lexer = ahead;
                return Some(bracket);
            }
            _ => return None,
        }
        (before, token) = (token, ahead.next());
    }
    None
}

/// Takes what follows the cells of `array([0, 7], dtype=uint8)`.
fn close_array(lexer: &mut Lexer<'_, '_>) -> bool {
    let mut tokens = std::iter::repeat_with(|| lexer.next_in_list()).take(MAX_CONSTRUCTOR);
    let is_in_option = |token: &Token<'_>| {
        matches!(token, Token::Mark(b',' | b'=' | b'.') | Token::Word(_) | Token::Quoted(_))
    };
    tokens.find(|token| !is_in_option(token)) == Some(Token::Close(b'('))
}

/// A whole number without the `.0` that a data frame gives it.
fn without_point(number: &[u8]) -> &[u8] {
    match number.iter().position(|&byte| byte == b'.') {
        Some(point) if number[point + 1..].iter().all(|&digit| digit == b'0') => &number[..point],
        _ => number,
    }
}
