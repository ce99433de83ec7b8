//! Runs untrusted programs under limits, and leaves nothing of them behind.
//!
//! | Guard | Means | File |
//! |---|---|---|
//! | Files | Landlock | `isolation/files.rs` |
//! | Network, signals, and what Landlock misses | seccomp | `isolation/syscalls.rs` |
//! | Time, memory, output | Sampling, several times within any limit | `meter.rs` |
//! | Processes | A limit in the kernel, and a group that none can leave | `spawn.rs` |
//! | Cleaning up | Pipes that close however this process ends | `spawn.rs`, `workspace.rs` |

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod isolation;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "no_isolation.rs"]
mod isolation;
mod meter;
mod process;
mod spawn;
mod usage;
mod workspace;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub(super) use meter::{Breach, Limits};
pub(super) use process::{Ending, Process, Wiring, search_path};
pub(super) use workspace::Folder;

use super::StressError;
use isolation::Isolation;
use workspace::Workspace;

/// The most processes and threads that a program may have at once.
const MAX_TASKS: u64 = 128;

/// A program, and all that it is given.
#[derive(Clone, Debug, Default)]
pub(super) struct Launch {
    /// The program's path, and then its arguments.
    pub(super) command: Vec<OsString>,
    pub(super) environment: Vec<(OsString, OsString)>,
    /// What it may read beside the system. Paths that do not exist are passed over.
    pub(super) readable: Vec<PathBuf>,
    /// Whether it starts in this process's working folder, and not in its scratch folder.
    pub(super) keeps_working_folder: bool,
}

pub(super) struct Sandbox<'a> {
    /// `None` if programs are trusted.
    isolation: Option<Isolation>,
    workspace: Workspace,
    stop: Option<&'a AtomicBool>,
}

impl<'a> Sandbox<'a> {
    pub(super) fn new(is_trusted: bool, stop: Option<&'a AtomicBool>) -> Result<Self, StressError> {
        let isolation = (!is_trusted).then(Isolation::new).transpose().map_err(StressError::NoIsolation)?;
        // Each thread holds a dozen pipes, which on many cores is more than the usual 1,024 descriptors.
        let most = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
        Ok(Self { isolation, workspace: Workspace::new().map_err(StressError::Scratch)?, stop })
    }

    /// A new, empty folder.
    pub(super) fn folder(&self) -> Result<Folder, StressError> {
        self.workspace.folder().map_err(StressError::Scratch)
    }

    /// Starts a program that can write only to `scratch`.
    pub(super) fn start(
        &self,
        launch: &Launch,
        scratch: Folder,
        wiring: Wiring,
    ) -> Result<Process<'_>, StressError> {
        self.check_stop()?;
        Process::start(self, launch, scratch, wiring)
            .map_err(|error| StressError::Start { program: launch.command[0].display().to_string(), error })
    }

    pub(super) fn check_stop(&self) -> Result<(), StressError> {
        if self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
            Err(StressError::Stopped)
        } else {
            Ok(())
        }
    }
}
