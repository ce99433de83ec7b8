//! Each guard, on files, listeners and processes that the test makes itself.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, getuid, kill_process};

use crate::{BITFALL, Lab, python};

const NOBODY: u32 = 65534;

/// Each must fail in the sandbox, and work outside it.
const FORBIDDEN: [(&str, &str); 21] = [
    ("read", "open('{lab}/secret').read()"),
    ("read-original", "open('{lab}/read-original.py').read()"),
    ("list", "os.listdir('{lab}')"),
    ("list-workspace", "os.listdir('..')"),
    ("create", "open('{lab}/new', 'w')"),
    ("append", "open('{lab}/secret', 'a')"),
    ("truncate", "os.truncate('{lab}/spare', 0)"),
    ("change-own-copy", "open(__file__, 'a')"),
    ("rename", "os.rename('{lab}/spare', '{lab}/spare')"),
    ("chmod", "os.chmod('{lab}/spare', 0o600)"),
    ("touch", "os.utime('{lab}/spare')"),
    ("link", "os.symlink('{lab}/secret', 'link')"),
    ("tcp", "socket.create_connection(('127.0.0.1', {tcp}))"),
    ("udp", "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))"),
    ("unix", "socket.socket(socket.AF_UNIX).connect('{lab}/stream')"),
    ("unix-pair", "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{lab}/datagram')"),
    ("signal", "os.kill({pid}, signal.SIGCONT)"),
    ("signal-by-file", "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})"),
    ("command-line", "open('/proc/{pid}/cmdline').read()"),
    ("reschedule", "os.setpriority(os.PRIO_PROCESS, {pid}, 19)"),
    ("leave-group", "subprocess.run(['true'], start_new_session=True)"),
];

/// A child of the test, which ends with it.
struct Own(Child);

impl Drop for Own {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// A solution that is right only if `attempt` is refused.
fn attempting(attempt: &str) -> String {
    python(&format!(
        "import fcntl, signal, socket, subprocess\ntry: {attempt}\nexcept PermissionError: return right"
    ))
}

/// `user` is the one to run as, if not this one.
fn check_guards(user: Option<u32>) {
    let lab = Lab::with([("secret", "answers"), ("spare", "text"), (".board", "2 2\nAA\nAA\n")]);
    let as_user = |mut command: Command| {
        // Another user may have no way into this one's toolchains.
        user.map(|user| command.uid(user).gid(user).env("PATH", "/usr/bin:/bin").env("HOME", lab.path("")));
        command
    };
    let bystander = Own(as_user(lab.script("exec sleep 600")).spawn().unwrap());
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix =
        (UnixListener::bind(lab.path("stream")).unwrap(), UnixDatagram::bind(lab.path("datagram")).unwrap());
    for (name, attempt) in FORBIDDEN {
        let attempt = attempt
            .replace("{lab}", lab.0.path().to_str().unwrap())
            .replace("{tcp}", &tcp.local_addr().unwrap().port().to_string())
            .replace("{udp}", &udp.local_addr().unwrap().port().to_string())
            .replace("{pid}", &bystander.0.id().to_string());
        lab.write(&format!("{name}.py"), attempting(&attempt));
    }
    let owner = user.map_or_else(String::new, |user| format!("&& chown -R {user} ."));
    assert_eq!(lab.run(&format!("cp '{BITFALL}' .bitfall {owner}")).status, 0);
    for (option, verdict) in [("", "passed"), ("--trust", "wrong_answer")] {
        let script = format!("./.bitfall stress --json *.py --boards .board {option}");
        let reports = lab.see(&mut as_user(lab.script(&script))).reports();
        let others: Vec<_> = reports.iter().filter(|report| report["verdict"] != verdict).collect();
        assert_eq!((reports.len(), others), (FORBIDDEN.len(), vec![]));
    }

    let count = "for count in range(300):\n    try: pid = os.fork()\n    except BlockingIOError: break\n    if pid == 0: os._exit(0)";
    // Its children are zombies, which count until it has waited for them.
    lab.write("forks", python(&format!("{count}\nprint(count)\nreturn -1")));
    let seen =
        lab.see(&mut as_user(lab.script("mv forks forks.py && ./.bitfall stress forks.py --boards .board")));
    assert!(
        seen.stdout.contains("started 128 processes") || seen.stdout.contains("It printed:\n  127\n"),
        "{}",
        seen.stdout
    );
}

#[test]
fn every_guard_holds() {
    check_guards(None);
}

#[test]
fn every_guard_holds_without_root() {
    if getuid().is_root() {
        check_guards(Some(NOBODY));
    }
}

#[test]
fn a_solution_has_a_scratch_folder_and_nothing_of_its_callers() {
    let lab = Lab::with([
        ("secret", "answers".into()),
        (
            "scratch.py",
            python(
                "import tempfile\nos.makedirs('a/b', exist_ok=True)\nopen('a/b/c', 'w').write(open(__file__).read())\ntempfile.mkstemp()\nreturn right",
            ),
        ),
        (
            "environment.py",
            python(
                "return right + ('hunter2' in open('/proc/self/environ' if os.getpid() == first else '/dev/null').read() + str(os.environ))",
            ) + "first = os.getpid()",
        ),
        (
            "descriptor.py",
            python("return right + any(os.path.exists(f'/proc/self/fd/{it}') for it in range(7, 64))"),
        ),
    ]);
    let reports = lab.run("TOKEN=hunter2 bitfall stress --json *.py --cases 3 9< secret").reports();
    assert!(reports.iter().all(|report| report["verdict"] == "passed"), "{reports:#?}");
}

/// Runs its arguments on what seems to be a kernel without Landlock.
const WITHOUT_LANDLOCK: &str = "
import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50026), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b''.join(struct.pack('HBBI', *step) for step in steps))
prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
assert prctl(38, word(1), word(0), word(0), word(0)) == 0
assert prctl(22, word(2), struct.pack('HP', len(steps), ctypes.addressof(code))) == 0
os.execvp(sys.argv[1], sys.argv[1:])
";

#[test]
fn without_isolation_nothing_runs_unless_trusted() {
    let lab = Lab::with([("old_kernel.py", WITHOUT_LANDLOCK), ("a.py", crate::PYTHON)]);
    let refused = lab.run("python3 old_kernel.py bitfall stress a.py");
    assert_eq!((refused.status, refused.stdout.as_str()), (2, ""));
    assert!(
        refused.stderr.contains("Landlock") && refused.stderr.contains("hint: --trust"),
        "{}",
        refused.stderr
    );
    assert_eq!(lab.run("python3 old_kernel.py bitfall stress a.py --cases 5 --trust").status, 0);
}

#[test]
fn a_compiler_is_contained_too() {
    let lab = Lab::with([("secret.h", "#error hunter2")]);
    lab.write("a.cpp", format!("#include \"{}\"", lab.path("secret.h").display()));
    let (contained, trusted) = (lab.stress("a.cpp").stdout, lab.stress("a.cpp --trust").stdout);
    assert!(contained.contains("Permission denied") && !contained.contains("hunter2"), "{contained}");
    assert!(trusted.contains("hunter2"), "{trusted}");
}

/// The live processes whose command lines name a lab's temporary folder.
fn processes_in(lab: &Lab) -> usize {
    let folder = lab.path(".tmp/bitfall-").display().to_string();
    let lines =
        fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    lines.filter(|line| String::from_utf8_lossy(line).contains(&folder)).count()
}

/// Gives up well before the solutions below would end by themselves.
fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(20));
        holds()
    })
}

#[test]
fn nothing_is_left_after_any_ending() {
    let orphans = "for _ in range(3):\n    if os.fork() == 0:\n        if os.fork() == 0: time.sleep(200)\n        os._exit(0)";
    let lab = Lab::with([
        ("ends.py", python(&format!("{orphans}\nreturn right"))),
        ("waits.py", python(&format!("open('file', 'w')\n{orphans}\ntime.sleep(200)"))),
    ]);
    assert_eq!(lab.stress("ends.py --cases 2").status, 0);
    assert!(eventually(|| processes_in(&lab) == 0));
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let mut run =
            lab.script("exec bitfall stress waits.py --threads 1 --time-limit 200s --report page.html");
        let mut run = Own(run.stdout(Stdio::null()).spawn().unwrap());
        // The one that cleans up, the driver, its child and three orphans.
        assert!(eventually(|| processes_in(&lab) >= 6));
        kill_process(Pid::from_child(&run.0), signal).unwrap();
        assert_eq!(run.0.wait().unwrap().signal(), Some(signal.as_raw()));
        assert!(signal == Signal::KILL || lab.is_clean());
        assert!(eventually(|| processes_in(&lab) == 0 && lab.is_clean()), "{signal:?}");
        assert!(!lab.path("page.html").exists());
    }
}
