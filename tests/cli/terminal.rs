//! What only a terminal gets: progress, the closing line and colour.

use std::fs::File;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::Shell;

/// Starts a script with a terminal for its standard error. Also returns what that shows.
fn start(shell: &Shell, script: &str) -> (Child, File) {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let terminal = rustix::fs::open(ptsname(&screen, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
    let child =
        shell.command(script).env("TERM", "xterm").env_remove("NO_COLOR").stderr(terminal).spawn().unwrap();
    (child, screen.into())
}

fn rest_of(mut screen: File) -> String {
    let mut shown = Vec::new();
    // Linux ends a terminal's output with an error, not with an empty read.
    let _ = screen.read_to_end(&mut shown);
    String::from_utf8_lossy(&shown).into()
}

fn on_terminal(shell: &Shell, script: &str) -> String {
    let (mut child, screen) = start(shell, script);
    let shown = rest_of(screen);
    child.wait().unwrap();
    shown
}

#[test]
fn ctrl_c_takes_the_bar_off_the_screen() {
    let shell = Shell::new();
    let (mut child, mut screen) =
        start(&shell, "exec bitfall gen friends --count 1T --threads 1 -o /dev/null");
    screen.read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let shown = rest_of(screen);
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    assert!(shown.contains(" left") && shown.ends_with("\x1b[2K"), "{shown:?}");
}

#[test]
fn a_slow_job_shows_progress_and_a_closing_line() {
    let shell = Shell::new();
    let slow_reader = "(sleep 0.5; cat > /dev/null)";
    shell.write("many.txt", &"2 2\nAA\nAA\n".repeat(1_000_000));
    let shown = on_terminal(&shell, &format!("bitfall solve many.txt | {slow_reader}"));
    assert!(shown.contains("% ") && shown.contains(" boards/s ") && shown.contains(" left"), "{shown}");
    assert!(shown.lines().last().unwrap().contains("Solved 1,000,000 boards in "), "{shown}");
}

#[test]
fn colour_follows_no_color() {
    let shell = Shell::new();
    assert!(on_terminal(&shell, "bitfall solve missing").contains('\x1b'));
    assert!(
        on_terminal(&shell, "NO_COLOR=1 bitfall solve missing").starts_with("error: cannot read missing")
    );
}

#[test]
fn packed_bytes_are_kept_off_a_terminal() {
    let shown = on_terminal(&Shell::new(), "bitfall convert data/friends.txt --format packed >&2");
    assert!(shown.contains("the packed format is binary"), "{shown}");
}
