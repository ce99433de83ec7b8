//! The sizes and the claim that stand beside a list.

use super::claim::{denies, starts_arithmetic};
use super::token::Token::{Close, Comment, Mark, Newline, Number, Open, Word};
use super::token::{Lexer, Text, Token, is_one_of, makes_list, mentions};
use crate::format::fields::Field;
use crate::format::jsonl::Key;

/// Words that may stand between a board and its answer, beside the answer's own names.
const LINKS: &str =
    "return returns prints gives should shouldbe must is be to equal equals eq std endl 답 정답 결과";

/// Functions whose argument is the answer.
const MATCHERS: &str = "tobe toequal tostrictequal isequalto equal equals be is";

/// The numbers beside a board, as they are written.
#[derive(Debug, Default)]
pub(super) struct Beside<'a> {
    pub(super) sides: [Option<&'a [u8]>; 2],
    pub(super) fields: [Option<&'a [u8]>; 3],
}

/// How the statement that holds a list stands where the list begins.
#[derive(Clone, Copy)]
pub(super) struct Statement {
    /// The brackets that it has yet to close.
    open: usize,
    /// Whether the list is a solution's first argument.
    is_in_call: bool,
    /// Whether it is known to say something other than what the answer is.
    has_no_claim: bool,
}

/// What a number without a name would be, at some point after a list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    Sizes,
    Answer,
    Nothing,
}

/// What a name before `=` or `:` stands for.
fn key(name: &[u8]) -> Option<Key> {
    const ALIASES: [(&str, Key); 3] = [
        ("rows height", Key::Side(0)),
        ("cols columns width", Key::Side(1)),
        ("ans expect expected result output want", Key::Field(Field::Answer)),
    ];
    let alias = || ALIASES.iter().find(|(names, _)| is_one_of(name, names)).map(|&(_, key)| key);
    Key::named(name).map(|(key, _)| key).or_else(alias).filter(|&key| key != Key::Board)
}

/// Whether a line that ends in this token leaves its statement unfinished.
fn continues(token: Token<'_>) -> bool {
    matches!(token, Open(_) | Mark(b',' | b'='))
}

/// A string as the word or the number that it holds.
fn unquoted(token: Token<'_>) -> Token<'_> {
    match token {
        Token::Quoted(text @ [b'0'..=b'9', ..]) if text.iter().all(u8::is_ascii_digit) => Number(text),
        Token::Quoted(text) => Word(text),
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

    /// Reads the last lines before a list.
    pub(super) fn read_before(&mut self, text: &Text<'a>) -> Statement {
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
        self.read_names(&tokens, statement);
        self.read_arguments(&tokens);
        let open = tokens[statement..].iter().fold(0_usize, |open, token| match token {
            Open(_) => open + 1,
            Close(_) => open.saturating_sub(1),
            _ => open,
        });
        Statement {
            open,
            is_in_call: matches!(tokens[..], [.., Word(name), Open(b'(')] if is_solution(name)),
            has_no_claim: denies(&tokens[statement..]),
        }
    }

    /// Takes the numbers that a name or an assertion explains. Only sizes may precede the `statement`.
    fn read_names(&mut self, tokens: &[Token<'a>], statement: usize) {
        for at in 0..tokens.len() {
            match tokens[at..] {
                // `m, n = 4, 5`
                [Word(rows), Mark(b','), Word(cols), Mark(b'='), Number(m), Mark(b','), Number(n), ..]
                    if [key(rows), key(cols)] == [Some(Key::Side(0)), Some(Key::Side(1))] =>
                {
                    self.sides = [Some(m), Some(n)];
                }
                [Word(name), Mark(b'=' | b':'), Number(number), ref rest @ ..] => match (key(name), rest) {
                    (_, [Mark(b','), Number(_), ..]) => {}
                    _ if starts_arithmetic(rest.iter().copied()) => {}
                    (Some(key), _) if at >= statement || matches!(key, Key::Side(_)) => {
                        *self.slot(key) = Some(number);
                    }
                    _ => {}
                },
                // `assertEquals(14, solution(` and `assert 14 == solution(`
                [Word(name), Open(b'('), Number(claim), Mark(b',' | b'='), Word(_) | Mark(b'='), ..]
                | [Word(name), Number(claim), Mark(b'='), Mark(b'='), ..]
                    if at >= statement && mentions(name, "assert expect equal") =>
                {
                    self.fields[Field::Answer as usize] = Some(claim);
                }
                _ => {}
            }
        }
    }

    /// Takes the sizes from `solution(4, 5, `, from a row of a table, or from a size line.
    fn read_arguments(&mut self, tokens: &[Token<'a>]) {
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
            (&[.., Word(name), Open(b'('), Number(side)], _) if is_direct && is_solution(name) => {
                [Some(side); 2]
            }
            _ => return,
        };
    }

    /// Reads on from the `end` of a list. Returns where its statement ends.
    pub(super) fn read_after(&mut self, text: &Text<'a>, end: usize, statement: Statement) -> usize {
        let end = self.read_numbers(text, end, statement);
        if statement.has_no_claim {
            self.fields[Field::Answer as usize] = None;
        }
        end
    }

    fn read_numbers(&mut self, text: &Text<'a>, mut end: usize, statement: Statement) -> usize {
        let (mut lexer, mut open) = (text.lexer(end), statement.open);
        let mut due = if statement.is_in_call { Due::Sizes } else { Due::Answer };
        // A comment on a line of its own belongs to the next board, and so does code after a semicolon.
        let (mut is_own_line, mut is_finished) = (true, false);
        let (mut before, mut name) = (Token::End, None);
        loop {
            let token = unquoted(lexer.next());
            match (before, token) {
                (_, Newline) if open == 0 || is_finished => return lexer.at,
                (_, Newline) => is_own_line = false,
                (_, Close(_)) => {
                    (open, end, is_own_line) = (open.saturating_sub(1), lexer.at, true);
                    due = if due == Due::Sizes { Due::Answer } else { due };
                    if starts_arithmetic(lexer.tokens()) {
                        (due, self.fields[Field::Answer as usize]) = (Due::Nothing, None);
                    }
                }
                (_, Comment(_)) if is_own_line => due = Due::Answer,
                (Word(word), Open(b'(')) if !is_finished && is_one_of(word, MATCHERS) => open += 1,
                (_, Token::End | Open(_) | Comment(_)) => return end,
                (Mark(b'='), Word(_)) if is_finished => return end,
                (_, Word(word)) => {
                    name = key(word).filter(|_| !is_finished || due == Due::Answer);
                    // `should be 14` leads to the answer, and `case 2` does not.
                    if name == Some(Key::Field(Field::Answer)) {
                        due = Due::Answer;
                    } else if !is_one_of(word, LINKS) && !is_one_of(word, MATCHERS) {
                        due = Due::Nothing;
                    }
                }
                (_, Mark(b';')) => (due, is_finished) = (Due::Nothing, true),
                (Mark(b'-' | b'=' | b'>'), Mark(b'>')) => {}
                (_, Mark(b'!' | b'<' | b'>' | b'+' | b'*' | b'/' | b'%')) => {
                    (due, name) = (Due::Nothing, None);
                }
                (_, Number(_)) if starts_arithmetic(lexer.tokens()) => (due, name) = (Due::Nothing, None),
                (_, Number(number)) => {
                    let named = name.take().filter(|_| matches!(before, Mark(b'=' | b':')));
                    let key = named.or(match due {
                        Due::Sizes => Some(Key::Side(self.sides[0].is_some().into())),
                        Due::Answer if is_own_line && !is_label(lexer) => Some(Key::Field(Field::Answer)),
                        _ => None,
                    });
                    if let Some(slot @ None) = key.map(|key| self.slot(key)) {
                        (*slot, end) = (Some(number.strip_suffix(b".").unwrap_or(number)), lexer.at);
                    }
                    due = if due == Due::Sizes { due } else { Due::Nothing };
                }
                _ => {}
            }
            before = token;
        }
    }
}

/// Whether the number that `lexer` has just taken names or measures something else: `2:`, `2 rounds`.
fn is_label(mut lexer: Lexer<'_, '_>) -> bool {
    match lexer.next() {
        Word(unit) => is_one_of(unit, "round rounds row rows ms s x"),
        token => token == Mark(b':'),
    }
}

fn is_solution(name: &[u8]) -> bool {
    is_one_of(name, "solution solve")
}
