//! A running program and its pipes. Nothing here blocks for longer than a tick.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;

use super::meter::Meter;
use super::spawn::Group;
use super::{Breach, Folder, Launch, Limits, Sandbox};
use crate::stress::StressError;

/// How much of the end of a program's output is kept.
const KEPT: usize = 16 << 10;

/// How a program gets its requests and gives its replies. Whatever else it prints is its log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::stress) enum Wiring {
    /// By standard input and output.
    Standard,
    /// By descriptors 3 and 4, which printing cannot disturb. Replies wake nobody, and so cost
    /// little; a line on descriptor 5, the bell, does.
    Driver,
}

/// How a program has stopped.
#[derive(Clone, Copy, Debug)]
pub(in crate::stress) enum Ending {
    Exit(ExitStatus),
    Breach(Breach),
}

/// A pipe from the program.
struct Inflow {
    /// `None` once it has closed.
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

impl Inflow {
    fn new() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        ioctl_fionbio(&reader, true)?;
        Ok((Self { pipe: Some(reader), bytes: Vec::new() }, writer))
    }

    /// Takes up to a full pipe's worth, and says how much that was.
    fn drain(&mut self) -> usize {
        const MOST: usize = 1 << 20;
        let Some(pipe) = &self.pipe else { return 0 };
        let before = self.bytes.len();
        // Any error is that there is no more yet.
        if pipe.take(MOST as u64).read_to_end(&mut self.bytes).is_ok_and(|len| len < MOST) {
            self.pipe = None;
        }
        self.bytes.len() - before
    }
}

/// Dropping it ends the program and all that it has started.
pub(in crate::stress) struct Process<'a> {
    // The program goes before its folder does.
    group: Group,
    scratch: Folder,
    sandbox: &'a Sandbox<'a>,
    wiring: Wiring,
    meter: Meter,
    requests: Option<PipeWriter>,
    replies: Inflow,
    bell: Inflow,
    log: Inflow,
    /// How long to wait for an exit once every pipe has closed.
    patience: Duration,
}

impl<'a> Process<'a> {
    pub(super) fn start(
        sandbox: &'a Sandbox<'a>,
        launch: &Launch,
        scratch: Folder,
        wiring: Wiring,
    ) -> io::Result<Self> {
        let mut command = Command::new(&launch.command[0]);
        command.args(&launch.command[1..]).env_clear().env("PATH", search_path()).env("LC_ALL", "C.UTF-8");
        command
            .env("HOME", scratch.path())
            .env("TMPDIR", scratch.path())
            .envs(launch.environment.iter().cloned());
        if !launch.keeps_working_folder {
            command.current_dir(scratch.path());
        }
        let (their_requests, requests) = io::pipe()?;
        ioctl_fionbio(&requests, true)?;
        let ((replies, their_replies), (bell, their_bell)) = (Inflow::new()?, Inflow::new()?);
        let (log, their_log) = Inflow::new()?;
        command.stderr(their_log.try_clone()?);
        let extra: Vec<OwnedFd> = match wiring {
            Wiring::Standard => {
                command.stdin(their_requests).stdout(their_replies);
                drop(their_bell);
                Vec::new()
            }
            Wiring::Driver => {
                command.stdin(Stdio::null()).stdout(their_log);
                vec![their_requests.into(), their_replies.into(), their_bell.into()]
            }
        };
        let cell =
            sandbox.isolation.as_ref().map(|it| it.cell(&launch.readable, scratch.path())).transpose()?;
        let group = Group::spawn(command, extra, cell)?;
        let (meter, requests, patience) = (Meter::new(group.id()), Some(requests), Duration::from_micros(25));
        Ok(Self { group, scratch, sandbox, wiring, meter, requests, replies, bell, log, patience })
    }

    /// Sends what it can of `unsent`, and waits until there is news or a sample is due. Returns the
    /// exit status if the program has ended, and then all that it wrote has been taken in.
    pub(in crate::stress) fn exchange(
        &mut self,
        unsent: &mut &[u8],
        limits: Limits,
    ) -> Result<Option<ExitStatus>, StressError> {
        self.sandbox.check_stop()?;
        self.send(unsent);
        self.wait(!unsent.is_empty(), self.meter.until_sample(limits));
        let status = self.group.try_end();
        // The bell comes first: whatever was written before it rang is then there to read.
        let printed = self.bell.drain() + self.replies.drain() + self.log.drain();
        self.meter.count_output(printed);
        self.log.bytes.drain(..self.log.bytes.len().saturating_sub(KEPT));
        Ok(status)
    }

    fn send(&mut self, unsent: &mut &[u8]) {
        if let Some(requests) = self.requests.as_mut().filter(|_| !unsent.is_empty()) {
            match requests.write(unsent) {
                Ok(len) => *unsent = &unsent[len..],
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => *unsent = &[],
                Err(_) => {}
            }
        }
        if unsent.is_empty() && self.wiring == Wiring::Standard {
            self.requests = None;
        }
    }

    fn wait(&mut self, has_unsent: bool, mut timeout: Duration) {
        let news = if self.wiring == Wiring::Driver { &self.bell } else { &self.replies };
        let inflows = [news, &self.log].into_iter().filter_map(|inflow| inflow.pipe.as_ref());
        let mut pipes: Vec<_> =
            inflows.map(|pipe| PollFd::from_borrowed_fd(pipe.as_fd(), PollFlags::IN)).collect();
        if pipes.is_empty() {
            timeout = timeout.min(self.patience);
            self.patience = self.patience.saturating_mul(2);
        }
        pipes.extend(
            self.requests.iter().filter(|_| has_unsent).map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
        );
        // An interruption only makes for an early look.
        let _ = poll(&mut pipes, Timespec::try_from(timeout).ok().as_ref());
    }

    /// Sends `input`, and waits for the end.
    pub(in crate::stress) fn finish(
        &mut self,
        mut input: &[u8],
        limits: Limits,
    ) -> Result<Ending, StressError> {
        loop {
            if let Some(status) = self.exchange(&mut input, limits)? {
                return Ok(self.audit(limits, 0).map_or(Ending::Exit(status), Ending::Breach));
            }
            if let Some(breach) = self.check(limits) {
                return Ok(Ending::Breach(breach));
            }
        }
    }

    /// Starts the count towards each limit again.
    pub(in crate::stress) fn begin_case(&mut self) {
        self.meter.begin_case();
    }

    pub(in crate::stress) fn check(&mut self, limits: Limits) -> Option<Breach> {
        self.meter.check(limits, &self.scratch)
    }

    /// See [`Meter::audit`].
    pub(in crate::stress) fn audit(&self, limits: Limits, peak: u64) -> Option<Breach> {
        self.meter.audit(limits, &self.scratch, peak.max(self.group.peak()))
    }

    /// What has come in and has not been taken away yet.
    pub(in crate::stress) fn replies(&mut self) -> &mut Vec<u8> {
        &mut self.replies.bytes
    }

    /// What the bell has said since it was last asked, if it has rung.
    pub(in crate::stress) fn take_bell(&mut self) -> Option<Vec<u8>> {
        (!self.bell.bytes.is_empty()).then(|| std::mem::take(&mut self.bell.bytes))
    }

    /// The end of what the program has printed since it was last asked.
    pub(in crate::stress) fn take_log(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.log.bytes)).into()
    }
}

/// The user's `PATH`, and then the usual places.
pub(in crate::stress) fn search_path() -> OsString {
    let mut path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin".into());
    path.push(":/usr/bin:/bin");
    path
}
