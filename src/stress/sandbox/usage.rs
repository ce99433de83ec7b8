//! What a process and its descendants are using.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub(super) processor: Duration,
    /// In bytes, as is the peak.
    pub(super) resident: u64,
    /// The most that any one of them has had resident.
    pub(super) peak: u64,
    pub(super) tasks: u64,
    /// Whether any is running, or waiting for a processor or a disk.
    pub(super) is_busy: bool,
}

#[cfg(target_os = "linux")]
impl Usage {
    /// Reads `/proc`. Orphans are found too, since the first process adopts them.
    pub(super) fn of(first: u32, _age: Duration) -> Self {
        let (mut usage, mut pending) = (Self::default(), vec![first]);
        while let Some(pid) = pending.pop().filter(|_| usage.tasks <= super::MAX_TASKS) {
            let stat = read(format!("/proc/{pid}/stat"));
            // Its own time and that of the children that it has waited for.
            let ticks: u32 = after_name(&stat).skip(11).take(4).filter_map(|it| it.parse::<u32>().ok()).sum();
            usage.processor +=
                Duration::from_secs(ticks.into()) / rustix::param::clock_ticks_per_second() as u32;
            let (mut resident, mut peak) = (0, 0);
            for task in std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
                usage.tasks += 1;
                usage.is_busy = usage.is_busy
                    || matches!(after_name(&read(task.path().join("stat"))).next(), Some("R" | "D"));
                // The first thread, once it has ended, no longer shows the memory of the rest.
                if peak == 0 {
                    let status = read(task.path().join("status"));
                    (resident, peak) = (bytes(&status, "VmRSS:"), bytes(&status, "VmHWM:"));
                }
                let children = read(task.path().join("children"));
                pending.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            }
            usage.resident += resident;
            usage.peak = usage.peak.max(peak);
        }
        usage
    }
}

/// Without `/proc`, the clock on the wall stands in for the processor's.
#[cfg(not(target_os = "linux"))]
impl Usage {
    pub(super) fn of(_first: u32, age: Duration) -> Self {
        Self { processor: age, is_busy: true, ..Self::default() }
    }
}

/// Empty if the process has gone. A process chooses its own name, which need not be UTF-8.
#[cfg(target_os = "linux")]
fn read(path: impl AsRef<std::path::Path>) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into()
}

/// The fields of a `stat` file, from the state on.
#[cfg(target_os = "linux")]
fn after_name(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit_once(')').unwrap_or_default().1.split_whitespace()
}

#[cfg(target_os = "linux")]
fn bytes(status: &str, label: &str) -> u64 {
    let kib =
        status.lines().find_map(|line| line.strip_prefix(label)?.trim().strip_suffix(" kB")?.parse().ok());
    kib.unwrap_or(0_u64) << 10
}
