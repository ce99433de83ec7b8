//! Files as the command line names them. `-` is standard input or output.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use bitfall::{Input, Output};

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `-o` names a job folder: it ends in a slash, or is a folder already.
pub(super) fn is_folder(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().last().is_some_and(|&last| std::path::is_separator(last.into()))
        || path.is_dir()
}

pub(super) fn input(path: &Path) -> Input<'static> {
    if is_dash(path) { Input::stdin() } else { Input::path(path) }
}

pub(super) fn output(path: &Path) -> Output<'static> {
    if is_dash(path) { Output::stdout() } else { Output::path(path) }
}

/// No file at all is standard input too.
pub(super) fn inputs(files: &[PathBuf]) -> Vec<Input<'static>> {
    if files.is_empty() { vec![Input::stdin()] } else { files.iter().map(|path| input(path)).collect() }
}

pub(super) fn reads_stdin(files: &[PathBuf]) -> bool {
    files.is_empty() || files.iter().any(|path| is_dash(path))
}

/// Whether someone is typing the boards.
pub(super) fn is_typed(files: &[PathBuf]) -> bool {
    reads_stdin(files) && io::stdin().is_terminal()
}

/// An input's name, as the library's errors give it.
pub(super) fn name(path: &Path) -> String {
    if is_dash(path) { "<stdin>".into() } else { path.display().to_string() }
}
