//! What Linux offers without root: Landlock for files, and seccomp for the rest.

mod files;
pub(super) mod identity;
mod syscalls;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use files::FileRules;

pub(super) struct Isolation {
    filter: Arc<[libc::sock_filter]>,
}

/// The isolation of one program, ready for its process to enter.
pub(super) struct Cell {
    pub(super) files: FileRules,
    pub(super) filter: Arc<[libc::sock_filter]>,
    /// The threads of the whole system, which is no fewer than this user has.
    pub(super) system_tasks: u64,
}

impl Isolation {
    /// Says what is missing if this system cannot isolate a program.
    pub(super) fn new() -> Result<Self, &'static str> {
        if !files::is_supported() {
            return Err("Landlock, from Linux 5.13 on, is missing or turned off");
        }
        if !Path::new("/proc/thread-self/children").exists() {
            return Err("/proc does not list a process's children");
        }
        Ok(Self { filter: syscalls::filter(files::can_scope_signals()).into() })
    }

    pub(super) fn cell(&self, readable: &[PathBuf], scratch: &Path) -> io::Result<Cell> {
        let load = fs::read_to_string("/proc/loadavg")?;
        let system_tasks = load.split([' ', '/']).nth(4).and_then(|tasks| tasks.parse().ok()).unwrap_or(0);
        Ok(Cell { files: FileRules::new(readable, scratch)?, filter: self.filter.clone(), system_tasks })
    }
}
