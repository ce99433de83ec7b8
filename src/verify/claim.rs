//! What a value claims, and which fields may hold claims.

use std::borrow::Cow;

use crate::buffer::Buffer;
use crate::format::fields::Value;
use crate::format::jsonl::unquoted;

/// A claimed answer. The three largest values stand for what can be no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Claim(pub(super) u16);

impl Claim {
    /// A number that is negative, fractional or huge.
    pub(super) const IMPOSSIBLE: Self = Self(u16::MAX - 2);
    pub(super) const NO_NUMBER: Self = Self(u16::MAX - 1);
    pub(super) const MISSING: Self = Self(u16::MAX);

    #[inline(always)]
    pub(super) fn of_integer(integer: u64) -> Self {
        Self(integer.min(Self::IMPOSSIBLE.0.into()) as u16)
    }

    /// With `last_number`, a string claims the last number in it.
    #[inline(always)]
    pub(super) fn read(value: Value<'_>, last_number: bool) -> Self {
        match value {
            Value::Integer(integer) => Self::of_integer(integer),
            Value::Absent | Value::Json(b"null") => Self::MISSING,
            Value::Json(json) => Self::of_json(json, last_number),
        }
    }

    fn of_json(json: &[u8], last_number: bool) -> Self {
        let Ok(json) = str::from_utf8(json) else { return Self::NO_NUMBER };
        let text = unquoted(json);
        let within = || {
            // Typeset text has a minus sign of its own, and often a dash in its place.
            let text = if text.is_ascii() {
                Cow::from(&*text)
            } else {
                text.replace(['−', '–', '－'], "-").into()
            };
            find_last_number(&text).and_then(|number| Self::of_number(&number.replace(',', "")))
        };
        match text.trim() {
            "" => Self::MISSING,
            whole => Self::of_number(whole)
                .or_else(|| (last_number && json.starts_with('"')).then(within)?)
                .unwrap_or(Self::NO_NUMBER),
        }
    }

    /// The claim of a decimal number. It is exact, although a float rounds `14.00000000000000001`.
    #[expect(clippy::cast_sign_loss, clippy::float_cmp, reason = "casting back checks the cast")]
    fn of_number(text: &str) -> Option<Self> {
        let mantissa =
            text.split(['e', 'E']).next().filter(|start| start.bytes().any(|byte| byte.is_ascii_digit()))?;
        let number: f64 = text.parse().ok()?;
        let significant = mantissa.trim_matches(['+', '-', '0', '.']).len();
        let is_exact = significant <= f64::DIGITS as usize && (number == 0.0) == (significant == 0);
        let is_whole = is_exact && f64::from(number as u16) == number;
        Some(if is_whole { Self::of_integer(number as u64) } else { Self::IMPOSSIBLE })
    }

    /// The answer that it claims, if a board could have it.
    pub(super) fn answer(self) -> Option<u16> {
        (self.0 < Self::IMPOSSIBLE.0).then_some(self.0)
    }

    #[inline(always)]
    pub(super) fn is_number(self) -> bool {
        self.0 <= Self::IMPOSSIBLE.0
    }

    /// Appends it as JSON: the answer, or else the `value` that it was read from.
    pub(super) fn write(self, value: Value<'_>, out: &mut Buffer) {
        match self.answer() {
            Some(answer) => out.push_decimal(answer.into()),
            None if self == Self::MISSING => out.push(b"null"),
            None => value.write(out),
        }
    }
}

/// The last number in some text, with its sign, its fraction and any commas between its thousands.
fn find_last_number(text: &str) -> Option<&str> {
    let end = text.rfind(|character: char| character.is_ascii_digit())? + 1;
    let digits_before = |at: usize| text[..at].bytes().rev().take_while(u8::is_ascii_digit).count();
    // The mark of `10-14` or `so...14` belongs to what is before it.
    let follows = |at: usize, mark: char| {
        let before = text[..at].strip_suffix(mark);
        before.is_some_and(|before| !before.ends_with(|last: char| last.is_alphanumeric() || last == mark))
    };
    let mut start = end - digits_before(end);
    if follows(start, '.') || text[..start].ends_with('.') && digits_before(start - 1) > 0 {
        start -= 1 + digits_before(start - 1);
    }
    while text[start..].bytes().take_while(u8::is_ascii_digit).count() == 3
        && text[..start].ends_with(',')
        && (1..=3).contains(&digits_before(start - 1))
    {
        start -= 1 + digits_before(start - 1);
    }
    // The 4 of `3/4` is no answer.
    let is_denominator = text[..start].ends_with('/') && digits_before(start - 1) > 0;
    (!is_denominator).then(|| &text[start - usize::from(follows(start, '-'))..end])
}

/// Whether a field's name suggests a model's or a program's answers, as `prediction` or `llm_output` do.
pub(super) fn is_rival(name: &[u8]) -> bool {
    const STEMS: [&str; 18] = [
        "pred",
        "preds",
        "prediction",
        "predictions",
        "predicted",
        "guess",
        "output",
        "outputs",
        "response",
        "responses",
        "completion",
        "generation",
        "generated",
        "reply",
        "claim",
        "actual",
        "result",
        "answer",
    ];
    STEMS.iter().map(|stem| stem.as_bytes()).any(|stem| {
        let Some(rest) = name.len().checked_sub(stem.len()) else { return false };
        name[..stem.len()].eq_ignore_ascii_case(stem) || name[rest..].eq_ignore_ascii_case(stem)
    }) && !name.eq_ignore_ascii_case(b"answer")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str, last_number: bool) -> Claim {
        Claim::read(Value::from_json(json.as_bytes()), last_number)
    }

    #[test]
    fn a_number_is_the_same_claim_however_it_is_spelled() {
        for last_number in [false, true] {
            for (claim, spellings) in [
                (
                    Claim(14),
                    r#"14|14.0|1.4e1|140E-1|"14"|" 14\n"|"014"|"+14"|"14."|"\u0031\u0034"|14.00000000000000000000"#,
                ),
                (Claim(0), "0|-0|0.0|0e9"),
                (
                    Claim::IMPOSSIBLE,
                    "-14|14.5|14.00000000000000000001|1e-999|1e999|65550|65535|18446744073709551630",
                ),
                (Claim::NO_NUMBER, r#"true|"NaN"|"inf"|"fourteen"|[14]|{"a":14}|"e""#),
                (Claim::MISSING, r#"|null|""|" ""#),
            ] {
                for json in spellings.split('|') {
                    assert_eq!(read(json, last_number), claim, "{json}");
                }
            }
        }
    }

    #[test]
    fn free_text_claims_its_last_number() {
        for (text, claim) in [
            ("The answer is 14.", Claim(14)),
            ("First 6, then 8: **14** cells\\u2026", Claim(14)),
            ("\\\\boxed{14}", Claim(14)),
            ("답은 14개", Claim(14)),
            ("10-14", Claim(14)),
            ("so...14", Claim(14)),
            ("6,8,14", Claim(14)),
            ("it is 14.0!", Claim(14)),
            ("all 1,024 go", Claim(1024)),
            ("about 13.14", Claim::IMPOSSIBLE),
            ("about .14", Claim::IMPOSSIBLE),
            ("it is -14", Claim::IMPOSSIBLE),
            ("it is −14", Claim::IMPOSSIBLE),
            ("it is 3/14", Claim::NO_NUMBER),
            ("no idea", Claim::NO_NUMBER),
        ] {
            assert_eq!(read(&format!("\"{text}\""), true), claim, "{text}");
            assert_eq!(read(&format!("\"{text}\""), false), Claim::NO_NUMBER, "{text}");
        }
    }
}
