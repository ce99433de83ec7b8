//! The binary, as a shell sees it.

#![cfg(unix)]

mod commands;
mod containers;
mod datasets;
mod docs;
mod explain;
mod install;
mod jobs;
mod outputs;
mod spellings;
mod streams;
mod terminal;
mod verify;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const BITFALL: &str = env!("CARGO_BIN_EXE_bitfall");

/// A scratch folder with a copy of `data`, where scripts find `bitfall` on their path.
struct Shell(TempDir);

/// An exit status, standard output and standard error.
type Seen = (i32, String, String);

impl Shell {
    fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        assert_eq!(shell.run(&format!("cp -R '{}/data' .", env!("CARGO_MANIFEST_DIR"))), success(""));
        shell
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.path(name), content).unwrap();
    }

    fn command(&self, script: &str) -> Command {
        let path =
            format!("{}:{}", Path::new(BITFALL).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(&self.0).env("PATH", path).env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, script: &str) -> Seen {
        seen(self.command(script).output().unwrap())
    }

    /// Runs a script that must fail with nothing on standard output, and returns its message.
    fn error(&self, script: &str) -> String {
        let (status, stdout, stderr) = self.run(script);
        assert_eq!((status, stdout.as_str()), (2, ""), "{script}: {stderr}");
        stderr
    }
}

fn seen(output: Output) -> Seen {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn success(stdout: &str) -> Seen {
    (0, stdout.into(), String::new())
}
