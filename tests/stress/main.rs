//! `bitfall stress`, with real toolchains: `python3`, a JDK, `g++` and `node`.

#![cfg(target_os = "linux")]

mod commands;
mod containment;
mod fairness;
mod finding;
mod languages;
mod limits;
mod many;
mod shards;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const BITFALL: &str = env!("CARGO_BIN_EXE_bitfall");

const PYTHON: &str = include_str!("../../data/solutions/friends/right.py");
const JAVA: &str = include_str!("../../data/solutions/friends/Right.java");
const CPP: &str = include_str!("../../data/solutions/friends/right.cpp");
const JAVASCRIPT: &str = include_str!("../../data/solutions/friends/right.js");
const PYTHON_BLOCKS: &str = include_str!("../../data/solutions/blocks/right.py");

/// A source with one change, which must apply.
fn patched(source: &str, from: &str, to: &str) -> String {
    assert!(source.contains(from), "{from}");
    source.replacen(from, to, 1)
}

/// A Python solution with this body, which can use `right`, the right answer.
fn python(body: &str) -> String {
    let body = body.replace('\n', "\n    ");
    let solve = patched(PYTHON, "def solution(", "def solve(");
    format!(
        "{solve}\nimport os, sys, time\ndef solution(m, n, board):\n    right = solve(m, n, board)\n    {body}\n"
    )
}

/// A working folder, with a temporary folder of its own.
struct Lab(TempDir);

struct Seen {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Lab {
    fn new() -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        fs::create_dir(lab.path(".tmp")).unwrap();
        lab
    }

    fn with<'a>(files: impl IntoIterator<Item = (&'a str, impl AsRef<[u8]>)>) -> Self {
        let lab = Self::new();
        files.into_iter().for_each(|(name, content)| lab.write(name, content));
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A script that finds `bitfall` on its path, and the examples in `$EXAMPLES`.
    fn script(&self, script: &str) -> Command {
        let path =
            format!("{}:{}", Path::new(BITFALL).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("/bin/sh");
        command.args(["-c", script]).current_dir(&self.0).env("PATH", path).env("TMPDIR", self.path(".tmp"));
        command
            .env("EXAMPLES", concat!(env!("CARGO_MANIFEST_DIR"), "/data/solutions"))
            .env_remove("CLICOLOR_FORCE");
        command
    }

    fn is_clean(&self) -> bool {
        fs::read_dir(self.path(".tmp")).unwrap().next().is_none()
    }

    /// However a run ends, it must leave nothing behind.
    fn see(&self, command: &mut Command) -> Seen {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(self.is_clean(), "{command:?}");
        Seen { status: output.status.code().unwrap(), stdout, stderr }
    }

    fn run(&self, script: &str) -> Seen {
        self.see(&mut self.script(script))
    }

    fn stress(&self, arguments: &str) -> Seen {
        self.run(&format!("bitfall stress {arguments}"))
    }

    fn reports(&self, arguments: &str) -> Vec<Value> {
        self.stress(&format!("--json {arguments}")).reports()
    }

    fn report(&self, arguments: &str) -> Value {
        let [report] = self.reports(arguments).try_into().unwrap();
        report
    }

    /// The message of a run that must be refused.
    fn error(&self, arguments: &str) -> String {
        let Seen { status, stdout, stderr } = self.stress(arguments);
        assert_eq!((status, stdout.as_str()), (2, ""), "{arguments}: {stderr}");
        stderr
    }

    /// Each file's name, up to its first dash, is the verdict that it must get.
    fn check_verdicts(&self, arguments: &str) -> Vec<Value> {
        let reports = self.reports(&format!(". {arguments}"));
        let is_wrong = |report: &&Value| {
            let name = report["solution"].as_str().unwrap().trim_start_matches("./");
            report["verdict"] != name.split('-').next().unwrap()
        };
        let wrong: Vec<_> = reports.iter().filter(is_wrong).map(Value::to_string).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
        reports
    }
}

impl Seen {
    fn reports(&self) -> Vec<Value> {
        assert!(!self.stdout.is_empty(), "{}", self.stderr);
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
