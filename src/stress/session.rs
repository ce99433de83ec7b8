//! A conversation with a language's driver, which has one solution loaded.
//!
//! The driver's last argument is `friends`, `blocks` or `any`. It writes lines to descriptor 4.
//!
//! | First line | Meaning |
//! |---|---|
//! | `friends` or `blocks`, and perhaps ` RECEIVER` | It is ready. A call is written `RECEIVERsolution(...)`. |
//! | `missing` | There is nothing to call. |
//! | `refused` | The source is malformed, and it has printed why. |
//! | `!SUMMARY` | Loading failed. |
//!
//! A request, on descriptor 3, is a length and a stride (32 bits each, little-endian), and then that
//! many bytes of boards: rows, columns, and a byte for each cell. Each run of `stride` boards starts
//! from the solution's state as loaded. A stride of 0 is for the only board that a process will get.
//!
//! | Line for each board | Meaning |
//! |---|---|
//! | A number | The answer |
//! | `?TEXT` | A value that is no whole number |
//! | `!SUMMARY` | An error, which ends the request |
//!
//! When it is ready, and at the end of each request, it rings the bell: it writes a line to
//! descriptor 5, with the most KiB that any child of its own had resident.

use std::time::Duration;

use super::deck::Deck;
use super::program::Source;
use super::response::{Actual, Fault, Response, excerpt};
use super::sandbox::{Breach, Ending, Launch, Limits, Process, Sandbox, Wiring};
use super::{StressError, Verdict};
use crate::PuzzleKind;

/// Starting a runtime and importing libraries is no part of any case.
const TIME_TO_LOAD: Duration = Duration::from_secs(5);

/// No driver leaves more than this without a line's end.
const LONGEST_LINE: usize = 4096;

/// Hears of each answer but the last, and says whether to go on.
pub(super) type GoesOn<'a> = dyn FnMut(usize, &Actual) -> bool + 'a;

pub(super) struct Session<'a> {
    process: Process<'a>,
    source: &'a Source,
    pub(super) puzzle: PuzzleKind,
    pub(super) receiver: String,
    /// Whether the driver is waiting for a request.
    pub(super) is_ready: bool,
}

/// How a wait for the bell has ended.
enum Close {
    /// With the line that ends the request, if there is one.
    Rung(Option<Vec<u8>>),
    Ended(Ending, Option<Vec<u8>>),
    Dismissed(Actual),
}

impl<'a> Session<'a> {
    /// The inner error is the solution's own.
    pub(super) fn start(
        sandbox: &'a Sandbox<'a>,
        launch: &Launch,
        source: &'a Source,
        limits: Limits,
    ) -> Result<Result<Self, Fault>, StressError> {
        let process = sandbox.start(launch, sandbox.folder()?, Wiring::Driver)?;
        let mut session =
            Self { process, source, puzzle: PuzzleKind::Friends, receiver: String::new(), is_ready: false };
        let limits = Limits::new(limits.processor.saturating_add(TIME_TO_LOAD), limits.memory);
        let (_, close) = session.converse(&[], 1, limits, &mut |_, _| true)?;
        let (Close::Rung(Some(line)) | Close::Ended(Ending::Exit(_), Some(line))) = &close else {
            return Ok(Err(session.fault(close, limits)));
        };
        let line = String::from_utf8_lossy(line).into_owned();
        let (word, receiver) = line.split_once(' ').unwrap_or((&line, ""));
        session.puzzle = match word {
            "friends" if session.is_ready => PuzzleKind::Friends,
            "blocks" if session.is_ready => PuzzleKind::Blocks,
            "missing" => {
                return Ok(Err(Fault::new(
                    Verdict::CompileError,
                    source.language.missing_function(source.wanted),
                )));
            }
            "refused" => return Ok(Err(Fault::refused(&session.log()))),
            _ => return Ok(Err(session.fault(close, limits))),
        };
        session.receiver = receiver.into();
        Ok(Ok(session))
    }

    /// Plays a deck until `goes_on` or a fault ends it. Returns the last board's place and response.
    pub(super) fn play(
        &mut self,
        deck: &mut Deck,
        stride: usize,
        limits: Limits,
        goes_on: &mut GoesOn<'_>,
    ) -> Result<(usize, Response), StressError> {
        self.process.take_log();
        self.process.begin_case();
        let count = deck.len();
        let (place, close) = self.converse(deck.request(stride), count, limits, goes_on)?;
        let response = match close {
            Close::Dismissed(actual) => Response::Answer(actual, String::new()),
            Close::Rung(Some(line)) if !line.starts_with(b"!") => {
                Response::Answer(parse(&line), excerpt(&self.log()))
            }
            close => Response::Fault(self.fault(close, limits)),
        };
        Ok((place, response))
    }

    /// Sends a request, and follows the replies to its `count` boards.
    fn converse(
        &mut self,
        mut request: &[u8],
        count: usize,
        limits: Limits,
        goes_on: &mut GoesOn<'_>,
    ) -> Result<(usize, Close), StressError> {
        let (mut place, mut last) = (0, None);
        self.is_ready = false;
        loop {
            let status = self.process.exchange(&mut request, limits)?;
            let bell = self.process.take_bell();
            let (before, mut dismissed, replies) = (place, None, self.process.replies());
            let whole = memchr::memrchr(b'\n', replies).map_or(0, |end| end + 1);
            for line in replies[..whole].split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end) {
                if last.is_some() || dismissed.is_some() {
                    break;
                } else if place + 1 == count || line.starts_with(b"!") {
                    last = Some(line.to_vec());
                } else {
                    dismissed = Some(parse(line)).filter(|actual| !goes_on(place, actual));
                    place += usize::from(dismissed.is_none());
                }
            }
            replies.drain(..whole);
            let is_garbled = replies.len() > LONGEST_LINE;
            if place > before {
                self.process.begin_case();
            }
            let close = match (dismissed, bell, status) {
                (Some(actual), ..) => Close::Dismissed(actual),
                (None, Some(bell), _) => {
                    let peak_kib = String::from_utf8_lossy(&bell).trim().parse().unwrap_or(0_u64);
                    let breach = self.process.audit(limits, peak_kib.saturating_mul(1 << 10));
                    self.is_ready = breach.is_none() && status.is_none() && last.is_some();
                    breach.map_or(Close::Rung(last), |breach| Close::Ended(Ending::Breach(breach), None))
                }
                (None, None, Some(status)) => Close::Ended(
                    self.process.audit(limits, 0).map_or(Ending::Exit(status), Ending::Breach),
                    last,
                ),
                (None, None, None) => {
                    match self.process.check(limits).or(is_garbled.then_some(Breach::Output)) {
                        Some(breach) => Close::Ended(Ending::Breach(breach), None),
                        None => continue,
                    }
                }
            };
            return Ok((place, close));
        }
    }

    fn fault(&mut self, close: Close, limits: Limits) -> Fault {
        let log = self.log();
        let mut fault = match close {
            Close::Rung(Some(line)) | Close::Ended(Ending::Exit(_), Some(line)) if line.starts_with(b"!") => {
                Fault::thrown(&self.source.tidy(&String::from_utf8_lossy(&line[1..])), &log)
            }
            Close::Ended(ending, _) => Fault::ended(ending, limits, &log),
            Close::Rung(_) | Close::Dismissed(_) => Fault::thrown("exited before it answered", &log),
        };
        if fault.verdict == Verdict::RuntimeError
            && self.source.language.out_of_memory.iter().any(|it| log.contains(it))
        {
            fault = Fault::ended(Ending::Breach(Breach::Memory), limits, &log);
        }
        fault
    }

    fn log(&mut self) -> String {
        self.source.tidy(&self.process.take_log())
    }
}

fn parse(line: &[u8]) -> Actual {
    match line.strip_prefix(b"?") {
        Some(text) => Actual::Other(String::from_utf8_lossy(text).into()),
        None => Actual::parse(line),
    }
}
