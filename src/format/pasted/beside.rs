//! The sizes and the claim that stand beside a list.

use super::token::{Text, Token, is_one_of, makes_list, mentions};
use crate::format::fields::Field;
use crate::format::jsonl::Key;

/// Words that may stand between a board and its answer.
const LINKS: &[&str] = &[
    "answer",
    "ans",
    "expected",
    "expect",
    "result",
    "output",
    "want",
    "return",
    "returns",
    "prints",
    "gives",
    "should",
    "shouldbe",
    "must",
    "is",
    "be",
    "to",
    "equal",
    "equals",
    "eq",
    "tobe",
    "toequal",
    "tostrictequal",
    "isequalto",
    "std",
    "endl",
    "n",
    "답",
    "정답",
    "결과",
];

/// The numbers beside a board, as they are written.
#[derive(Debug, Default)]
pub(super) struct Beside<'a> {
    pub(super) sides: [Option<&'a [u8]>; 2],
    pub(super) fields: [Option<&'a [u8]>; 3],
}

/// What a name before `=` or `:` stands for.
fn key(name: &[u8]) -> Option<Key> {
    const ALIASES: [(&[&str], Key); 3] = [
        (&["rows", "height"], Key::Side(0)),
        (&["cols", "columns", "width"], Key::Side(1)),
        (&["ans", "expected", "result", "output", "want"], Key::Field(Field::Answer)),
    ];
    let alias = || ALIASES.iter().find(|(names, _)| is_one_of(name, names)).map(|&(_, key)| key);
    Key::named(name).map(|(key, _)| key).or_else(alias).filter(|&key| key != Key::Board)
}

/// Whether a line that ends in this token leaves its statement unfinished.
fn continues(token: Token<'_>) -> bool {
    matches!(token, Token::Open(_) | Token::Mark(b',' | b'='))
}

/// A string as the word or the number that it holds.
fn unquoted(token: Token<'_>) -> Token<'_> {
    match token {
        Token::Quoted(text @ [b'0'..=b'9', ..]) if text.iter().all(u8::is_ascii_digit) => Token::Number(text),
        Token::Quoted(text) => Token::Word(text),
        token => token,
    }
}

impl<'a> Beside<'a> {
    fn slot(&mut self, key: Key) -> &mut Option<&'a [u8]> {
        match key {
            Key::Side(side) => &mut self.sides[side],
            Key::Field(field) => &mut self.fields[field as usize],
            Key::Board => unreachable!("no number is named as a board"),
        }
    }

    /// Reads the last lines before a list. Returns how many brackets its statement has left open.
    pub(super) fn read_before(&mut self, text: &Text<'a>) -> usize {
        use Token::{Close, Mark, Newline, Number, Open, Word};
        let (mut lexer, mut tokens, mut statement) = (text.lexer(0), vec![Newline], 1);
        loop {
            match unquoted(lexer.next()) {
                Token::End => break,
                Newline if tokens.last().copied().is_some_and(continues) => {}
                token @ (Newline | Mark(b';')) => {
                    tokens.push(token);
                    statement = tokens.len();
                }
                token => tokens.push(token),
            }
        }
        for at in 0..tokens.len() {
            match tokens[at..] {
                // `m, n = 4, 5`
                [Word(rows), Mark(b','), Word(cols), Mark(b'='), Number(m), Mark(b','), Number(n), ..] => {
                    if [key(rows), key(cols)] == [Some(Key::Side(0)), Some(Key::Side(1))] {
                        self.sides = [Some(m), Some(n)];
                    }
                }
                [Word(name), Mark(b'=' | b':'), Number(number), ref rest @ ..] => match (key(name), rest) {
                    (_, [Mark(b','), Number(_), ..]) => {}
                    (Some(key), _) if at >= statement || matches!(key, Key::Side(_)) => {
                        *self.slot(key) = Some(number)
                    }
                    _ => {}
                },
                // `assertEquals(14, solution(` and `assert 14 == solution(`
                [Word(name), Open(b'('), Number(claim), Mark(b',' | b'='), Word(_) | Mark(b'='), ..]
                | [Word(name), Number(claim), Mark(b'='), Mark(b'='), ..]
                    if at >= statement && mentions(name, &["assert", "expect", "equal"]) =>
                {
                    self.fields[Field::Answer as usize] = Some(claim);
                }
                _ => {}
            }
        }
        self.read_arguments(&tokens);
        tokens[statement..].iter().fold(0, |open, token| match token {
            Open(_) => open + 1,
            Close(_) => open.saturating_sub(1),
            _ => open,
        })
    }

    /// Takes the sizes from `solution(4, 5, `, from a row of a table, or from a size line.
    fn read_arguments(&mut self, tokens: &[Token<'a>]) {
        use Token::{Close, Mark, Newline, Number, Open, Word};
        let Some(last) = tokens.iter().rposition(|token| matches!(token, Number(_))) else { return };
        let (numbers, lead) = tokens.split_at(last + 1);
        let is_call = |pair: &[Token<'_>]| matches!(pair, [Word(name), Open(b'(')] if !makes_list(name));
        let is_direct = matches!(lead, [] | [Mark(b',' | b'|'), ..])
            && !lead.iter().any(|token| matches!(token, Newline | Mark(b';') | Close(b'(' | b'{')))
            && !lead.windows(2).any(is_call);
        self.sides = match (numbers, lead) {
            (&[.., Newline, Number(m), Number(n)], [Newline]) => [Some(m), Some(n)],
            (&[.., Number(m), Mark(b',' | b'|'), Number(n)] | &[.., Number(m), Number(n)], _)
                if is_direct =>
            {
                [Some(m), Some(n)]
            }
            (&[.., Word(name), Open(b'('), Number(side)], _)
                if is_direct && is_one_of(name, &["solution", "solve"]) =>
            {
                [Some(side); 2]
            }
            _ => return,
        };
    }

    /// Reads on from the end of a list, with `open` brackets still to close. Returns where its statement ends.
    pub(super) fn read_after(&mut self, text: &Text<'a>, mut end: usize, mut open: usize) -> usize {
        use Token::{Close, Comment, Mark, Newline, Number, Open, Word};
        let mut lexer = text.lexer(end);
        // Whether a number here would be the answer, and whether the line is the list's own or closes a bracket.
        let (mut is_linked, mut is_own_line, mut is_finished) = (true, true, false);
        let (mut before, mut name) = (Token::End, None);
        loop {
            let token = unquoted(lexer.next());
            match token {
                Newline if open == 0 || is_finished => return lexer.at,
                Newline => is_own_line = false,
                Close(_) => (open, end, is_own_line) = (open.saturating_sub(1), lexer.at, true),
                Comment(_) if is_own_line => is_linked = true,
                Open(b'(') if matches!(before, Word(word) if !is_finished && is_one_of(word, LINKS) && !is_one_of(word, &["expect"])) => {
                    open += 1
                }
                Token::End | Open(_) | Comment(_) => return end,
                Word(word) => {
                    name = key(word).filter(|_| !is_finished || is_linked);
                    // `should be 14` links, and `case 2` does not.
                    is_linked = is_one_of(word, LINKS) && (is_linked || name.is_some());
                }
                Mark(b';') => (is_linked, is_finished) = (false, true),
                Mark(b'>') if matches!(before, Mark(b'-' | b'=' | b'>')) => {}
                Mark(b'!' | b'<' | b'>' | b'+' | b'*' | b'/' | b'%') => is_linked = false,
                Number(number) => {
                    let is_label = match { lexer }.next() {
                        Mark(b':') => true,
                        Word(unit) => {
                            mentions(unit, &["round", "ms", "sec", "row"])
                                && key(unit).is_none_or(|_| before != Mark(b'='))
                        }
                        _ => false,
                    };
                    let unnamed =
                        (is_linked && is_own_line && !is_label).then_some(Key::Field(Field::Answer));
                    match name.take().filter(|_| matches!(before, Mark(b'=' | b':'))).or(unnamed) {
                        Some(key) if self.slot(key).is_none() => {
                            (*self.slot(key), end) =
                                (Some(number.strip_suffix(b".").unwrap_or(number)), lexer.at);
                        }
                        _ => {}
                    }
                    is_linked = false;
                }
                _ => {}
            }
            before = token;
        }
    }
}
