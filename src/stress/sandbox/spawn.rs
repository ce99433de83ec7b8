//! Starts a program in a process group of its own, contained from its first instruction.
//!
//! This is the sandbox's only `unsafe`. Containment has to be set up in the child, between `fork` and
//! `exec`, and a few of the system calls have no safe wrapper. Another thread may have held a lock
//! at the fork, so the code that runs there makes system calls and allocates nothing.

#![expect(unsafe_code, reason = "there is no safe way to run code between fork and exec")]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::isolation::Cell;
use super::meter::MAX_SCRATCH_BYTES;

/// The first descriptor after the standard three.
const FIRST_EXTRA: i32 = 3;

/// A child and everything that it starts. Dropping it ends them all.
pub(super) struct Group {
    leader: Pid,
    /// The leader's exit status and peak of resident bytes, once it has been waited for.
    end: Option<(ExitStatus, u64)>,
    _lifeline: (io::PipeReader, io::PipeWriter),
}

impl Group {
    /// The child gets up to three `extra` descriptors, numbered from 3.
    pub(super) fn spawn(
        mut command: Command,
        extra: Vec<OwnedFd>,
        mut cell: Option<Cell>,
    ) -> io::Result<Self> {
        let lifeline = io::pipe()?;
        let ends = [lifeline.0.as_raw_fd(), lifeline.1.as_raw_fd()];
        let prepare = move || {
            // Without a terminal, it can neither read from one nor type into it.
            rustix::process::setsid()?;
            linux::tie(ends)?;
            cell.take().map_or(Ok(()), linux::confine)?;
            renumber(&extra)?;
            // A limit of one byte, unlike none, also keeps a core from any crash reporter.
            limit(Resource::Core, 1)?;
            limit(Resource::Fsize, MAX_SCRATCH_BYTES)?;
            limit(Resource::Stack, 64 << 20)?;
            limit(Resource::Nofile, 256)
        };
        // SAFETY: `prepare` makes system calls on what was made ready for it. It takes no lock, and
        // neither allocates nor frees.
        let child = unsafe { command.pre_exec(prepare) }.spawn()?;
        Ok(Self { leader: Pid::from_child(&child), end: None, _lifeline: lifeline })
    }

    pub(super) fn id(&self) -> u32 {
        self.leader.as_raw_pid().cast_unsigned()
    }

    /// If the leader has exited, ends the rest and gives its status.
    pub(super) fn try_end(&mut self) -> Option<ExitStatus> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if self.end.is_none() && !matches!(rustix::process::waitid(WaitId::Pid(self.leader), peek), Ok(None))
        {
            self.end();
        }
        self.end.map(|(status, _)| status)
    }

    /// The most bytes that the leader, or a child that it waited for, had resident. Zero until it has ended.
    pub(super) fn peak(&self) -> u64 {
        self.end.map_or(0, |(_, peak)| peak)
    }

    fn end(&mut self) {
        // Until the leader has been waited for, its id cannot pass to anyone else's group.
        let _ = rustix::process::kill_process_group(self.leader, Signal::KILL);
        let mut status = 0;
        // SAFETY: `rusage` is integers, for which zero is valid, and both pointers outlive their calls.
        let [theirs, ours] = unsafe {
            let [mut theirs, mut ours]: [libc::rusage; 2] = std::mem::zeroed();
            while libc::wait4(self.leader.as_raw_pid(), &raw mut status, 0, &raw mut theirs) < 0
                && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
            {}
            libc::getrusage(libc::RUSAGE_SELF, &raw mut ours);
            [theirs, ours].map(|usage| u64::try_from(usage.ru_maxrss).unwrap_or(0))
        };
        // A child starts as a copy of this process, so a peak no higher than ours says nothing of it.
        let peak = if cfg!(target_os = "linux") && theirs > ours { theirs << 10 } else { 0 };
        self.end = Some((ExitStatus::from_raw(status), peak));
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.end.is_none() {
            self.end();
        }
    }
}

fn check(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let most = Some(rustix::process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
    Ok(rustix::process::setrlimit(resource, Rlimit { current: most, maximum: most })?)
}

fn renumber(extra: &[OwnedFd]) -> io::Result<()> {
    // One of them may already have a number that another is to get.
    let mut clear = [None, None, None];
    for (clear, descriptor) in clear.iter_mut().zip(extra) {
        *clear = Some(rustix::io::fcntl_dupfd_cloexec(descriptor, FIRST_EXTRA + 3)?);
    }
    for (number, descriptor) in (FIRST_EXTRA..).zip(clear.iter().flatten()) {
        // SAFETY: whatever had that number is not used again before `exec`.
        check(unsafe { libc::dup2(descriptor.as_raw_fd(), number) })?;
    }
    Ok(())
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux {
    use std::io;

    use rustix::process::{Resource, getpid};
    use rustix::thread::{UnshareFlags, unshare_unsafe};

    use super::{Cell, FIRST_EXTRA, check, limit};
    use crate::stress::sandbox::MAX_TASKS;
    use crate::stress::sandbox::isolation::identity;

    const F_SETSIG: i32 = 10;

    /// Has the kernel kill this group as soon as either end of a pipe closes. Only the parent keeps
    /// them open, so that covers its every ending, `SIGKILL` included.
    pub(super) fn tie(lifeline: [i32; 2]) -> io::Result<()> {
        let group = -getpid().as_raw_pid();
        for end in lifeline {
            for (action, value) in
                [(libc::F_SETOWN, group), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC)]
            {
                // SAFETY: these actions take an integer, and the descriptor is open.
                check(unsafe { libc::fcntl(end, action, value) })?;
            }
        }
        // Fixed addresses make a stray pointer do the same on every run. A container may forbid this.
        // SAFETY: it takes an integer.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
        Ok(rustix::process::set_child_subreaper(Some(getpid()))?)
    }

    pub(super) fn confine(cell: Cell) -> io::Result<()> {
        let Cell { files, filter, system_tasks } = cell;
        // SAFETY: it takes integers, and closes nothing before `exec`.
        check(unsafe {
            libc::syscall(libc::SYS_close_range, FIRST_EXTRA, u32::MAX, libc::CLOSE_RANGE_CLOEXEC)
        })?;
        // The kernel counts tasks by user and never limits root, so the program needs a count of its own.
        // SAFETY: a new user namespace leaves memory and descriptors as they are.
        let is_counted_apart =
            identity::leave_root() || unsafe { unshare_unsafe(UnshareFlags::NEWUSER) }.is_ok();
        limit(Resource::Nproc, if is_counted_apart { MAX_TASKS } else { system_tasks + 8 * MAX_TASKS })?;
        files.enforce()?;
        identity::drop_capabilities()?;
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
        // SAFETY: the kernel only reads the program, which outlives the call.
        let result =
            unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &raw const program) };
        // The parent's copy is the one to free.
        std::mem::forget(filter);
        check(result)
    }
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod linux {
    #[expect(clippy::unnecessary_wraps, reason = "it can fail on Linux")]
    pub(super) fn tie(_: [i32; 2]) -> std::io::Result<()> {
        Ok(())
    }

    pub(super) fn confine(cell: super::Cell) -> std::io::Result<()> {
        match cell {}
    }
}
