//! The tokens that Python, Java, C++, JavaScript, Kotlin, Swift and prose have in common.

use std::cell::Cell;
use std::ops::Range;

use crate::MAX_SIDE;

/// The most bytes in a string or a comment. Past it, the quote or the marker is mere punctuation.
pub(super) const LONGEST: usize = 1024;

/// The most strings and comments with an opening bracket in them that one lexer steps over. Each such
/// bracket is tried as a list of its own, which would otherwise read all the later ones again.
const MAX_HIDING: usize = MAX_SIDE + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a [u8]),
    Number(&'a [u8]),
    /// What stands between quotes of any kind.
    Quoted(&'a [u8]),
    /// `[`, `{` or `(`.
    Open(u8),
    /// A closing bracket, as the one that it closes.
    Close(u8),
    /// `#`, `//` or `/*`. The comment's own tokens follow.
    Comment(u8),
    Newline,
    Mark(u8),
    End,
}

/// Some text, of which more may be yet to arrive.
#[derive(Debug)]
pub(super) struct Text<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) line_end: u8,
    /// Whether anything has looked past the end, so that more text could change what it found.
    pub(super) has_run_out: Cell<bool>,
}

impl<'a> Text<'a> {
    pub(super) fn new(bytes: &'a [u8], line_end: u8) -> Self {
        Self { bytes, line_end, has_run_out: Cell::new(false) }
    }

    pub(super) fn lexer(&self, at: usize) -> Lexer<'_, 'a> {
        Lexer { text: self, at, start: at, in_comment: false, hiding: 0 }
    }

    pub(super) fn get(&self, at: usize) -> Option<u8> {
        let byte = self.bytes.get(at).copied();
        if byte.is_none() {
            self.has_run_out.set(true);
        }
        byte
    }

    /// The length of the quote at `at`, straight or curly, and the straight quote that it stands for.
    pub(super) fn quote(&self, at: usize) -> Option<(usize, u8)> {
        match self.get(at)? {
            quote @ (b'"' | b'\'') => Some((1, quote)),
            0xe2 if self.get(at + 1)? == 0x80 => match self.get(at + 2)? {
                0x98..=0x9b => Some((3, b'\'')),
                0x9c..=0x9f => Some((3, b'"')),
                _ => None,
            },
            _ => None,
        }
    }

    /// The length of the blank at `at`: a space of any width, the backslash of an escape, or a backquote.
    fn blank(&self, at: usize) -> Option<usize> {
        match self.get(at)? {
            byte if byte == self.line_end => None,
            b' ' | b'\t'..=b'\r' | b'\\' | b'`' => Some(1),
            0xc2 => (self.get(at + 1)? == 0xa0).then_some(2),
            first @ (0xe2 | 0xe3 | 0xef) => {
                let character = [first, self.get(at + 1)?, self.get(at + 2)?];
                matches!(character, [0xe2, 0x80, 0x80..=0x8b] | [0xe3, 0x80, 0x80] | [0xef, 0xbb, 0xbf])
                    .then_some(3)
            }
            _ => None,
        }
    }

    fn is_in_word(&self, at: usize) -> bool {
        self.get(at).is_some_and(|byte| {
            byte.is_ascii_alphanumeric()
                || byte == b'_'
                || !byte.is_ascii() && self.quote(at).is_none() && self.blank(at).is_none()
        })
    }

    /// The bytes from `at` on that are of some kind, up to `most` of them.
    pub(super) fn run(&self, at: usize, most: usize, is_of_kind: impl Fn(u8) -> bool) -> &'a [u8] {
        let len = (at..).take(most).take_while(|&at| self.get(at).is_some_and(&is_of_kind)).count();
        &self.bytes[at..at + len]
    }
}

/// A position in some text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lexer<'t, 'a> {
    text: &'t Text<'a>,
    pub(super) at: usize,
    /// Where the last token began.
    pub(super) start: usize,
    /// Whether the code being read is itself commented out, line by line.
    pub(super) in_comment: bool,
    /// See [`MAX_HIDING`].
    hiding: usize,
}

impl<'a> Lexer<'_, 'a> {
    pub(super) fn next(&mut self) -> Token<'a> {
        let text = self.text;
        while let Some(len) = text.blank(self.at) {
            self.at += len;
        }
        self.start = self.at;
        let Some(first) = text.get(self.at) else { return Token::End };
        if let Some(quoted) = self.quoted() {
            return quoted;
        }
        let is_negative = first == b'-' && text.get(self.at + 1).is_some_and(|next| next.is_ascii_digit());
        if is_negative || text.is_in_word(self.at) {
            return self.word();
        }
        self.at += 1;
        match first {
            _ if first == text.line_end => Token::Newline,
            b'[' | b'{' | b'(' => Token::Open(first),
            b']' => Token::Close(b'['),
            b'}' => Token::Close(b'{'),
            b')' => Token::Close(b'('),
            b'#' => Token::Comment(first),
            b'/' if matches!(text.get(self.at), Some(b'/' | b'*')) => {
                self.at += 1;
                Token::Comment(text.bytes[self.at - 1])
            }
            _ => Token::Mark(first),
        }
    }

    /// The tokens from here on, without end.
    pub(super) fn tokens(mut self) -> impl Iterator<Item = Token<'a>> {
        std::iter::repeat_with(move || self.next())
    }

    /// The text of the last token.
    pub(super) fn last(&self) -> &'a [u8] {
        &self.text.bytes[self.start..self.at]
    }

    fn word(&mut self) -> Token<'a> {
        let text = self.text;
        let is_digits = |bytes: &[u8]| bytes.iter().all(|byte| byte.is_ascii_digit() || b"-.".contains(byte));
        self.at += 1;
        while text.is_in_word(self.at)
            || text.get(self.at) == Some(b'.') && text.bytes[self.at - 1].is_ascii_digit()
        {
            self.at += 1;
        }
        let word = &text.bytes[self.start..self.at];
        if is_digits(word) { Token::Number(word) } else { Token::Word(word) }
    }

    /// Takes a string that is closed on its own line. Its quotes may be doubled, as in a cell of CSV.
    fn quoted(&mut self) -> Option<Token<'a>> {
        let text = self.text;
        let (len, kind) = text.quote(self.at)?;
        let is_doubled =
            text.get(self.at + len) == Some(b'"') && kind == b'"' && text.is_in_word(self.at + len + 1);
        let start = self.at + len + usize::from(is_doubled);
        let mut within =
            (start..start + LONGEST).take_while(|&at| text.get(at).is_some_and(|byte| byte != text.line_end));
        let (end, (len, _)) =
            within.find_map(|at| Some(at).zip(text.quote(at).filter(|quote| quote.1 == kind)))?;
        self.may_step_over(start..end).then_some(())?;
        self.at = end + len + usize::from(is_doubled && text.get(end + len) == Some(b'"'));
        let inside = &text.bytes[start..end];
        Some(Token::Quoted(inside.strip_suffix(b"\\").unwrap_or(inside)))
    }

    /// The next token of code: no line end, no comment, and no prompt or marker in a line's margin.
    pub(super) fn next_in_list(&mut self) -> Token<'a> {
        let mut in_margin = false;
        loop {
            match self.next() {
                Token::Newline => in_margin = true,
                Token::Mark(b'.' | b'>' | b'*') if in_margin => {}
                Token::Comment(_) if in_margin && self.in_comment => in_margin = false,
                Token::Comment(marker) if self.skip_comment(marker) => {}
                token => return token,
            }
        }
    }

    fn skip_comment(&mut self, marker: u8) -> bool {
        let text = self.text;
        let end = (self.at..self.at + LONGEST).find_map(|at| match text.get(at) {
            None => Some(at),
            Some(b'*') if marker == b'*' => (text.get(at + 1) == Some(b'/')).then_some(at + 2),
            Some(byte) => (marker != b'*' && byte == text.line_end).then_some(at),
        });
        end.filter(|&end| self.may_step_over(self.at..end)).inspect(|&end| self.at = end).is_some()
    }

    fn may_step_over(&mut self, inside: Range<usize>) -> bool {
        let hides_bracket = memchr::memchr3(b'[', b'{', b'(', &self.text.bytes[inside]).is_some();
        self.hiding += usize::from(hides_bracket);
        !hides_bracket || self.hiding <= MAX_HIDING
    }
}

/// Whether a word is one of `names`, which spaces part, in any letter case.
pub(super) fn is_one_of(word: &[u8], names: &str) -> bool {
    names.split(' ').any(|name| name.as_bytes().eq_ignore_ascii_case(word))
}

/// Whether a word has one of `parts` in it, in any letter case.
pub(super) fn mentions(word: &[u8], parts: &str) -> bool {
    parts
        .split(' ')
        .any(|part| word.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes())))
}

/// Whether a function of this name makes a list of its arguments, as `arrayOf` and `List.of` do.
pub(super) fn makes_list(name: &[u8]) -> bool {
    mentions(name, "array list vec") || name == b"of"
}
