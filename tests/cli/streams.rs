//! Pipes that stay open, and pipes that close.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::{Shell, seen, success};

/// Sends each record only after the answer to the one before. The last must end the run by itself.
fn converse(records: &[(&str, &str)], last: &str) -> String {
    let shell = Shell::new();
    let mut command = shell.command("exec bitfall solve --threads 3");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    // The limit only turns a hang into a failure.
    let next_line = || lines.recv_timeout(Duration::from_mins(1));
    for &(record, answer) in records.iter().cycle().take(20) {
        stdin.write_all(record.as_bytes()).unwrap();
        assert_eq!(next_line().as_deref(), Ok(answer));
    }
    stdin.write_all(last.as_bytes()).unwrap();
    assert_eq!(next_line(), Err(mpsc::RecvTimeoutError::Disconnected));
    let (status, _, message) = seen(child.wait_with_output().unwrap());
    assert_eq!(status, 2);
    message
}

#[test]
fn each_board_is_answered_without_waiting_for_more() {
    let message = converse(&[("2 2\nAA\nAA\n", "4"), ("\n1 2\r\nAB\r\n", "0")], "CC\n");
    assert!(message.starts_with("error: <stdin>:61: board 20: surplus row"), "{message}");
    let message = converse(&[("2 3\n1 0 0\n1 1 1\n", "1"), ("3 2\n5 0\n5 0\n5 5\n", "1")], "500\n");
    assert!(message.starts_with("error: <stdin>:71: board 21: the board is 500x500"), "{message}");
    let message = converse(&[("{\"board\":[\"AA\",\"AA\"]}\n", "4")], "{}\n");
    assert!(message.starts_with("error: <stdin>:21: board 21: the record has no `board`"), "{message}");
}

#[test]
fn a_pasted_board_is_answered_once_it_is_whole() {
    let lists = [("[\"AA\", \"AA\"]\n", "4"), ("assert solution(2, 2, [\n  'AB',\n  'AB',\n]) == 0\n", "0")];
    let message = converse(&lists, "['AA', 'A']\n");
    assert!(message.starts_with("error: <stdin>:51: board 21: row 2 has 1 cell"), "{message}");
    let message = converse(&[("AA\nAA\n\n", "4"), ("AB/AB\n", "0")], "AB\n\n");
    assert!(message.starts_with("error: <stdin>:41: board 21: without a size line"), "{message}");
    let message = converse(&[("{\n  \"board\": [[1, 0, 0], [1, 1, 1]]\n}\n", "1")], "{}\n");
    assert!(message.starts_with("error: <stdin>:61: board 21: the record has no `board`"), "{message}");
    let message = converse(&[("id,board\n1,\"AA\nAA\"\n", "4")], "2,\n");
    assert!(message.starts_with("error: <stdin>:61: board 21: the row has no board"), "{message}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let shell = Shell::new();
    let script = r#"yes '{"board":["AA","AA"]}' 2> /dev/null | (bitfall solve; echo $? > status) | head -n 1; cat status"#;
    for script in [script.into(), script.replace("solve", "solve -o /dev/stdout")] {
        assert_eq!(shell.run(&script), success("4\n0\n"));
    }
}
