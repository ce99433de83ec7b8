//! `-o` is all or nothing.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::{Shell, success};

fn with_old_output() -> Shell {
    let shell = Shell::new();
    shell.write("out.jsonl", "old\n");
    shell
}

fn assert_untouched(shell: &Shell) {
    assert_eq!(shell.read("out.jsonl"), "old\n");
    // Elsewhere a killed process leaves its hidden temporary file behind.
    let list = if cfg!(target_os = "linux") { "ls -A" } else { "ls" };
    assert_eq!(shell.run(list), success("data\nout.jsonl\n"));
}

#[test]
fn an_invalid_board_leaves_the_old_file() {
    let shell = with_old_output();
    shell.error("(cat data/friends.txt; echo 0 0) | bitfall convert -o out.jsonl");
    shell.error("(cat data/friends.txt; echo 0 0) | bitfall convert -o new.bfb");
    assert_untouched(&shell);
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let shell = with_old_output();
    let message = shell.error("trap '' XFSZ; ulimit -f 1; bitfall solve data/blocks.txt -o out.jsonl");
    assert!(message.starts_with("error: cannot write out.jsonl: "), "{message}");
    #[cfg(target_os = "linux")]
    assert!(
        shell
            .error("bitfall convert data/blocks.jsonl -o out.jsonl --answers /dev/full")
            .contains("No space left")
    );
    assert_untouched(&shell);
}

#[test]
fn a_signal_leaves_the_old_file() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let shell = with_old_output();
        let mut child =
            shell.command("exec bitfall solve -o out.jsonl").stdin(Stdio::piped()).spawn().unwrap();
        // This is far more than a pipe holds, so once it is written, results have reached the disk.
        child.stdin.as_ref().unwrap().write_all("2 2\nAA\nAA\n".repeat(600_000).as_bytes()).unwrap();
        let _still_open = child.stdin.take();
        kill_process(Pid::from_child(&child), signal).unwrap();
        // A background job inherits an ignored SIGINT, and must not hang the test.
        std::thread::sleep(std::time::Duration::from_millis(50));
        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().code(), None);
        assert_untouched(&shell);
    }
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let shell = Shell::new();
    shell.write("in.txt", "1 1\nA\n");
    assert_eq!(shell.run("ln in.txt hard.txt; ln -s in.txt soft.txt"), success(""));
    for rest in [
        "in.txt -o ./in.txt",
        "in.txt -o hard.txt",
        "in.txt -o soft.txt",
        "-o in.txt < in.txt",
        "in.txt >> in.txt",
    ] {
        assert!(
            shell.error(&format!("bitfall solve {rest}")).contains("is both an output and an input"),
            "{rest}"
        );
    }
    assert!(shell.error("bitfall convert in.txt -o new.bfb --answers in.txt").contains("an input"));
    assert!(
        shell.error("bitfall convert in.txt -o new.txt --answers ./new.txt").contains("the other output")
    );
    assert_eq!(shell.read("in.txt"), "1 1\nA\n");
    assert_eq!(shell.run("mkfifo fifo"), success(""));
    for command in ["solve fifo", "explain fifo", "verify in.txt --answers fifo", "solve 0<> fifo"] {
        assert!(shell.error(&format!("bitfall {command} -o ./fifo")).contains("an input"), "{command}");
    }
}

#[test]
fn a_name_may_be_as_long_as_the_system_allows() {
    for len in [247, 248, 255] {
        let (shell, name) = (Shell::new(), "x".repeat(len));
        let solve = format!("echo AA/AA | bitfall solve -o {name}");
        let script =
            format!("{solve} && chmod 600 x* && {solve} && cat x* && ls -l x* | cut -c1-10 && ls -A");
        assert_eq!(shell.run(&script), success(&format!("4\n-rw-------\ndata\n{name}\n")));
    }
}

#[test]
fn ctrl_c_leaves_nothing_of_a_layout() {
    for layout in ["oj", "huggingface"] {
        let shell = Shell::new();
        let mut convert = shell.command(&format!("exec bitfall convert --layout {layout} -o set"));
        let mut child = convert.stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.as_ref().unwrap().write_all(b"2 2\nAA\nAA\n").unwrap();
        while shell.run("ls -d .bitfall-*").0 != 0 {
            assert!(child.try_wait().unwrap().is_none());
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        // Waiting ends the input, as the death of its writer would.
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
        assert_eq!(shell.run("ls -A"), success("data\n"));
    }
}

#[test]
fn devices_and_fifos_are_written_in_place() {
    let shell = Shell::new();
    shell.write("in.txt", "2 2\nAA\nAA\n");
    assert_eq!(
        shell.run("mkfifo fifo; bitfall solve in.txt -o fifo & cat fifo; wait; test -p fifo"),
        success("4\n")
    );
    assert_eq!(shell.run("cat in.txt > fifo & bitfall solve fifo -o /dev/stdout"), success("4\n"));
    assert_eq!(
        shell.run("echo first > log; bitfall solve in.txt -o /dev/stdout >> log; cat log"),
        success("first\n4\n")
    );
    assert_eq!(shell.run("bitfall solve in.txt -o /dev/fd/3 3>> log; cat log"), success("first\n4\n4\n"));
}

#[test]
fn links_and_permissions_survive() {
    let shell = with_old_output();
    let script = "chmod 600 out.jsonl; ln -s out.jsonl link; ln -s later dangling
        for out in link dangling; do echo '1 1\nA' | bitfall solve -o $out; test -L $out || exit; done
        cat out.jsonl later; ls -l out.jsonl | cut -c1-10";
    assert_eq!(shell.run(script), success("0\n0\n-rw-------\n"));
    assert!(
        shell
            .error("bitfall solve data/friends.txt -o nowhere/out.txt")
            .starts_with("error: cannot write nowhere/out.txt")
    );
    assert!(
        shell.error("bitfall convert data/friends.txt --format text -o folder/").contains("is a directory")
    );
}

#[test]
fn answers_are_not_written_under_the_name_of_another_format() {
    let shell = Shell::new();
    for command in ["gen friends", "convert data/friends.jsonl"] {
        for name in ["a.parquet", "a.bfb", "a.JSON", "a.json.gz", "a.xlsx"] {
            let message = shell.error(&format!("bitfall {command} -o b.jsonl --answers {name}"));
            assert!(message.contains("--answers writes plain text"), "{message}");
            assert!(!shell.path(name).exists() && !shell.path("b.jsonl").exists());
        }
    }
}
