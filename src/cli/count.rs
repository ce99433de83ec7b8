//! Counts as people type them.

const SUFFIXES: [(char, usize); 5] = [('k', 3), ('m', 6), ('g', 9), ('b', 9), ('t', 12)];

/// Reads `1000`, `1_000`, `1,000`, `1k`, `2.5M` or `1e6`, exactly.
pub(super) fn parse(text: &str) -> Result<u64, &'static str> {
    const MALFORMED: &str = "expected a whole number such as 500, 1_000, 10M or 1e6";
    let text = text.trim().to_ascii_lowercase().replace('_', "");
    let suffixed = SUFFIXES.iter().find_map(|&(suffix, zeros)| Some((text.strip_suffix(suffix)?, zeros)));
    let (number, zeros) = match (suffixed, text.split_once('e')) {
        (Some(suffixed), _) => suffixed,
        (None, Some((number, exponent))) => (number, exponent.parse::<u8>().map_err(|_| MALFORMED)?.into()),
        (None, None) => (text.as_str(), 0),
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    // In `1,5M` the comma could be a decimal one.
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    let (whole, fraction) = (whole.replace(',', ""), fraction.trim_end_matches('0'));
    let digits = format!("{whole}{fraction:0<zeros$}");
    if !is_grouped
        || whole.is_empty()
        || fraction.len() > zeros
        || !digits.bytes().all(|byte| byte.is_ascii_digit())
    {
        return Err(MALFORMED);
    }
    digits.parse().map_err(|_| "the count is too large")
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn every_spelling_is_exact() {
        for text in
            ["2500000", "2_500_000", "2,500,000", "2.5M", "2500k", "2.5e6", "25E5", "0.0025B", "2500000.0"]
        {
            assert_eq!(parse(text), Ok(2_500_000), "{text}");
        }
        assert_eq!(parse("18446744073709551615"), Ok(u64::MAX));
        for text in ["", "M", "-1", "+1", "1.5", "1,5M", "1e-3", "1e20", "1.2345k", "ten", "1e", "1kk"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
