//! Finds the machine's compilers and interpreters, and what they need to read.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs};

use super::StressError;
use super::language::Language;
use super::sandbox::search_path;

/// The parts of an installation, beside the folder of its program. Its prefix may be a home folder.
const PARTS: [&str; 7] = ["bin", "conf", "include", "lib", "lib64", "libexec", "pyvenv.cfg"];

#[derive(Clone, Debug)]
pub(super) struct Toolchain {
    pub(super) program: PathBuf,
    pub(super) readable: Vec<PathBuf>,
    pub(super) environment: Vec<(OsString, OsString)>,
}

/// The toolchains that have been looked for, by the name of their program.
#[derive(Default)]
pub(super) struct Toolchains(Mutex<HashMap<&'static str, Option<Toolchain>>>);

impl Toolchains {
    pub(super) fn of(&self, language: &Language) -> Result<Toolchain, StressError> {
        language.programs.iter().find_map(|program| self.named(language, program)).ok_or_else(|| {
            let program = language.programs[0];
            let problem = if which(program).is_some() {
                "and the one on the PATH is too old, incomplete or broken"
            } else {
                "which is not on the PATH"
            };
            StressError::NoToolchain { language: language.name, program, problem, package: language.package }
        })
    }

    pub(super) fn named(&self, language: &Language, program: &'static str) -> Option<Toolchain> {
        let mut known = self.0.lock().expect("looking for a toolchain does not panic");
        known.entry(program).or_insert_with(|| Toolchain::locate(language, &which(program)?)).clone()
    }
}

impl Toolchain {
    /// Asks the toolchain about itself. That involves no solution, so it runs as the user's own programs do.
    fn locate(language: &Language, found: &Path) -> Option<Self> {
        let mut script = Command::new("/bin/sh");
        script.args(["-c", language.locate]).arg(found).env("PATH", search_path()).stdin(Stdio::null());
        let output = script.output().ok().filter(|output| output.status.success())?.stdout;
        let mut lines = output.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
        let mut toolchain = Self::around(OsStr::from_bytes(lines.next()?).into());
        toolchain
            .environment
            .extend(language.environment.iter().map(|&(name, value)| (name.into(), value.into())));
        for line in lines {
            match line.iter().position(|&byte| byte == b'=').filter(|_| !line.starts_with(b"/")) {
                Some(at) => {
                    let [name, value] =
                        [&line[..at], &line[at + 1..]].map(|part| OsStr::from_bytes(part).into());
                    toolchain.environment.push((name, value));
                }
                None => toolchain.readable.push(OsStr::from_bytes(line).into()),
            }
        }
        Some(toolchain)
    }

    /// A program, and the installation that it or the file that it links to is a part of.
    pub(super) fn around(program: PathBuf) -> Self {
        let places = [Some(program.clone()), fs::canonicalize(&program).ok()];
        let folders = places.iter().flatten().filter_map(|place| place.parent());
        let prefixes = folders.filter(|folder| folder.ends_with("bin")).filter_map(Path::parent);
        let parts = prefixes.flat_map(|prefix| PARTS.map(|part| prefix.join(part)));
        Self { readable: parts.chain([program.clone()]).collect(), program, environment: Vec::new() }
    }
}

/// Where the shell would find a program.
pub(super) fn which(name: &str) -> Option<PathBuf> {
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    let found = env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(is_program)?;
    std::path::absolute(found).ok()
}
