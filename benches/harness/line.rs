//! Command lines, run in the scratch folder without a shell to time.

use std::fmt;
use std::process::{Child, Command, Stdio};

use super::{Bench, Result};

/// Commands joined by `|`. The word `bitfall` stands for the binary under test, on the run's back end.
#[derive(Clone)]
pub struct Line<'a> {
    bench: &'a Bench,
    text: String,
    status: i32,
}

/// What one command of a line has used.
pub struct Usage {
    pub seconds: f64,
    pub processor_seconds: f64,
    pub peak_mib: f64,
}

impl Bench {
    pub fn line(&self, text: impl Into<String>) -> Line<'_> {
        Line { bench: self, text: text.into(), status: 0 }
    }

    /// Runs a line, and returns what it prints.
    pub fn run(&self, text: impl Into<String>) -> Result<String> {
        Ok(String::from_utf8(self.line(text).output()?)?)
    }
}

impl Line<'_> {
    /// Expects this exit status in place of 0.
    pub fn exiting(self, status: i32) -> Self {
        Self { status, ..self }
    }

    pub fn output(&self) -> Result<Vec<u8>> {
        self.execute(self.commands()?, Stdio::piped())
    }

    pub fn discard(&self) -> Result {
        self.execute(self.commands()?, Stdio::null()).map(drop)
    }

    /// Runs each command under GNU `time`. Started from here, it would count this process's memory as
    /// its own.
    pub fn usage(&self) -> Result<(Vec<u8>, Vec<Usage>)> {
        let mut commands = self.commands()?;
        let files: Vec<String> = (0..commands.len()).map(|index| format!("usage-{index}")).collect();
        for (words, file) in commands.iter_mut().zip(&files) {
            words.splice(
                ..0,
                ["time", "--quiet", "--format=[%e,%U,%S,%M]", "--output", file].map(String::from),
            );
        }
        let output = self.execute(commands, Stdio::piped())?;
        let usages = files.iter().map(|file| {
            let [seconds, user, system, kib]: [f64; 4] = serde_json::from_str(&self.bench.read(file)?)?;
            Ok(Usage { seconds, processor_seconds: user + system, peak_mib: kib / 1024.0 })
        });
        Ok((output, usages.collect::<Result<_>>()?))
    }

    fn commands(&self) -> Result<Vec<Vec<String>>> {
        let words = shlex::split(&self.text).ok_or_else(|| format!("{self} has an open quote"))?;
        let mut commands: Vec<Vec<String>> = words.split(|word| word == "|").map(Vec::from).collect();
        for words in &mut commands {
            if words[0] == "bitfall" {
                words[0] = self.bench.binary.display().to_string();
                if !words.iter().any(|word| word == "--backend") {
                    words.push(format!("--backend={}", self.bench.backend));
                }
            } else if words[0].starts_with("./") {
                words[0] = self.bench.path(&words[0]).display().to_string();
            }
        }
        Ok(commands)
    }

    fn execute(&self, commands: Vec<Vec<String>>, stdout: Stdio) -> Result<Vec<u8>> {
        let mut outputs: Vec<Stdio> = commands.iter().skip(1).map(|_| Stdio::piped()).collect();
        outputs.push(stdout);
        let mut children = Vec::<Child>::new();
        for (words, output) in commands.into_iter().zip(outputs) {
            let input = children.last_mut().and_then(|child| child.stdout.take());
            let child = Command::new(&words[0])
                .args(&words[1..])
                .current_dir(self.bench.folder.path())
                .stdin(input.map_or(Stdio::null(), Stdio::from))
                .stdout(output)
                .stderr(Stdio::piped())
                .spawn();
            children.push(child.map_err(|error| format!("cannot run {}: {error}", words[0]))?);
        }
        let mut printed = None;
        for child in children.into_iter().rev() {
            let ended = child.wait_with_output()?;
            if ended.status.code() != Some(self.status) {
                let message = String::from_utf8_lossy(&ended.stderr);
                return Err(format!("{self} ended with {}\n{}", ended.status, message.trim_end()).into());
            }
            printed.get_or_insert(ended.stdout);
        }
        Ok(printed.unwrap_or_default())
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.text)
    }
}
