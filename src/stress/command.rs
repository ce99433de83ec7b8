//! What a shell command names, and so is allowed to read.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::StressError;
use super::language::LANGUAGES;
use super::sandbox::{Launch, search_path};
use super::toolchain::{Toolchain, Toolchains, which};
use crate::Error;

/// What can stand between names within one word of a command.
const JOINERS: [char; 7] = ['<', '|', ';', '&', '(', ')', '='];

/// It may read `allowed`, the files that it names, and the toolchains of the programs that it names.
pub(super) fn launch(
    line: &str,
    allowed: &[PathBuf],
    toolchains: &Toolchains,
) -> Result<Launch, StressError> {
    let command = vec!["/bin/sh".into(), "-c".into(), line.into()];
    let mut launch = Launch { command, keeps_working_folder: true, ..Launch::default() };
    for path in allowed {
        let found = fs::canonicalize(path)
            .map_err(|error| Error::Read { file: path.display().to_string(), error })?;
        launch.readable.push(found);
    }
    let words = shlex::split(line).ok_or_else(|| StressError::Command("a quote is not closed".into()))?;
    let parts = words.iter().flat_map(|word| word.split(JOINERS).chain([word.as_str()]));
    let mut real_folders = Vec::new();
    for part in parts {
        let path = PathBuf::from(part);
        if let Some(toolchain) = known(part, toolchains) {
            // The shim that the shell would find first cannot run in the sandbox.
            real_folders.extend(toolchain.program.parent().map(Path::to_owned));
            launch.readable.extend(toolchain.readable);
            launch.environment.extend(toolchain.environment);
        } else if let Some(program) = installed(part) {
            launch.readable.extend(Toolchain::around(program).readable);
        }
        launch.readable.extend(Some(path).filter(|path| path.is_file()));
    }
    let path = env::join_paths(real_folders.into_iter().chain(env::split_paths(&search_path())));
    launch.environment.extend(path.ok().map(|path| ("PATH".into(), path)));
    Ok(launch)
}

/// The files that a command names, also in a script that it quotes.
pub(super) fn named_files(line: &str) -> Vec<PathBuf> {
    let is_file = |name: &&str| Path::new(name).is_file();
    let is_joiner = |it: char| JOINERS.contains(&it);
    let is_gap = |it: char| it.is_whitespace() || it == '\'' || it == '"';
    let mut files = Vec::new();
    for word in shlex::split(line).unwrap_or_default() {
        let is_whole = Path::new(&word).is_file();
        for part in word.split(|it| !is_whole && is_joiner(it)) {
            let is_whole = is_file(&part);
            files.extend(part.split(|it| !is_whole && is_gap(it)).filter(is_file).map(PathBuf::from));
        }
    }
    files
}

/// A program on the `PATH`, or a language's that is named by its path, such as `.venv/bin/python`.
fn installed(word: &str) -> Option<PathBuf> {
    let Some((_, name)) = word.rsplit_once('/') else { return which(word) };
    let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    LANGUAGES.iter().any(|language| language.programs.contains(&name)).then(|| word.into())
}

fn known(name: &str, toolchains: &Toolchains) -> Option<Toolchain> {
    LANGUAGES
        .iter()
        .find_map(|language| toolchains.named(language, language.programs.iter().find(|&&it| it == name)?))
}
