//! Numbers, as a person reads them.

use std::time::Duration;

use indicatif::HumanCount;

pub(super) fn boards(count: u64) -> String {
    format!("{} board{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

pub(super) fn rate(boards: u64, elapsed: Duration) -> String {
    match boards as f64 / elapsed.as_secs_f64().max(1e-9) {
        rate if rate >= 1e6 => format!("{:.1}M boards/s", rate / 1e6),
        rate if rate >= 1e3 => format!("{:.1}k boards/s", rate / 1e3),
        rate => format!("{rate:.0} boards/s"),
    }
}

/// A share that never rounds to all or to nothing.
pub(super) fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole as f64 {
        ..0.05 if part > 0 => "<0.1%".into(),
        99.95.. if part < whole => ">99.9%".into(),
        share => format!("{share:.1}%"),
    }
}
