//! Times and sizes of memory, as people type them.

use std::time::Duration;

/// `500ms`, `1.5s`, `1m`, or plain seconds.
pub(super) fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    // In capitals, `1M` would be a month.
    let time = seconds.or_else(|| humantime::parse_duration(&text.to_ascii_lowercase()).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a time above zero, such as 500ms, 2s or 1m")
}

/// `512M`, `512MiB`, `1.5G` or `65536K`, all in powers of two, or plain mebibytes.
pub(super) fn mebibytes(text: &str) -> Result<u64, &'static str> {
    const MALFORMED: &str = "expected a size from 1M to 1024G, such as 256M or 1G";
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(|it: char| it.is_ascii_alphabetic()).unwrap_or(text.len()));
    let scale = match unit {
        "k" | "kb" | "kib" => 1.0 / 1024.0,
        "" | "m" | "mb" | "mib" => 1.0,
        "g" | "gb" | "gib" => 1024.0,
        _ => return Err(MALFORMED),
    };
    let size = number.trim().parse::<f64>().map_err(|_| MALFORMED)? * scale;
    #[expect(clippy::cast_sign_loss, reason = "the range is positive")]
    (1.0..=1_048_576.0).contains(&size).then_some(size as u64).ok_or(MALFORMED)
}
