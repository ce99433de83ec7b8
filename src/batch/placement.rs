//! Gets new threads off their parent's core.
//!
//! In a virtual machine, Linux can take ten milliseconds to do that by itself, which is as long as a
//! job of a few hundred megabytes runs.

/// The core of the thread that starts others.
#[derive(Clone, Copy)]
pub(super) struct ParentCore(#[cfg(target_os = "linux")] usize);

impl ParentCore {
    pub(super) fn of_this_thread() -> Self {
        Self(
            #[cfg(target_os = "linux")]
            rustix::thread::sched_getcpu(),
        )
    }

    /// Moves the calling thread to any other of its cores. It may then use all of them, as before.
    pub(super) fn leave(self) {
        #[cfg(target_os = "linux")]
        {
            use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
            if sched_getcpu() == self.0
                && self.0 < CpuSet::MAX_CPU
                && let Ok(all) = sched_getaffinity(None)
            {
                let mut others = all;
                others.unset(self.0);
                // It fails if there is no other, and the thread then stays.
                let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &all));
            }
        }
    }
}
