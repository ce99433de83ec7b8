//! What only a terminal gets: progress, the closing line and colour.

use std::fs::File;
use std::io::Read;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::Shell;

/// What a script shows on a terminal that is its standard error.
fn on_terminal(shell: &Shell, script: &str) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let terminal = rustix::fs::open(ptsname(&screen, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
    let mut child =
        shell.command(script).env("TERM", "xterm").env_remove("NO_COLOR").stderr(terminal).spawn().unwrap();
    let mut shown = Vec::new();
    // Linux ends a terminal's output with an error, not with an empty read.
    let _ = File::from(screen).read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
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
