//! What keeps a number beside a board from being a claim.

use super::token::Token::{Mark, Number, Open, Word};
use super::token::{Token, mentions};

/// Whether the start of a statement makes it say something other than what the answer is:
/// `assertNotEqual(`, `assert not`, `assert(!` or `2 * solution(`.
pub(super) fn denies(statement: &[Token<'_>]) -> bool {
    let is_check = |name| mentions(name, "assert expect check require");
    (0..statement.len()).any(|at| match statement[at..] {
        [Word(name), Open(b'('), Mark(b'!') | Word(b"not"), ..] | [Word(name), Word(b"not"), ..] => {
            is_check(name)
        }
        [Word(name), Open(b'('), ..] | [Word(name), Mark(b'!'), Open(b'('), ..] => {
            is_check(name) && mentions(name, "not false greater less _ne _gt _ge _lt _le")
        }
        [Number(_), Mark(b'+' | b'*'), Word(_), ..] => true,
        _ => false,
    })
}

/// Whether the tokens after a value make it part of a sum or a product. It looks no further than it must.
pub(super) fn starts_arithmetic<'a>(mut tokens: impl Iterator<Item = Token<'a>>) -> bool {
    match tokens.next() {
        Some(Number([b'-', ..])) => true,
        Some(Mark(sign @ (b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'<'))) => match tokens.next() {
            Some(Number(_)) => sign != b'<',
            // In prose, a dash or a slash may lead to a remark.
            Some(Word(_) | Open(_)) => matches!(sign, b'+' | b'*'),
            Some(Mark(second)) => second == sign && matches!(tokens.next(), Some(Number(_))),
            _ => false,
        },
        _ => false,
    }
}
