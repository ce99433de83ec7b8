//! The same boards in every form, and the routes through them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bitfall::{Backend, Board, Convert, Format, Job, Puzzle};

use crate::common::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Baseline,
    Read,
    Solve(Format),
    AllCores,
    Slice,
    Write(Format),
}

impl Route {
    pub const ALL: [(Self, &'static str); 10] = [
        (Self::Baseline, "baseline"),
        (Self::Read, "cat"),
        (Self::Solve(Format::Packed), "packed"),
        (Self::Solve(Format::Text), "text"),
        (Self::AllCores, "all cores"),
        (Self::Solve(Format::Jsonl), "jsonl"),
        (Self::Slice, "slice"),
        (Self::Write(Format::Packed), "to packed"),
        (Self::Write(Format::Text), "to text"),
        (Self::Write(Format::Jsonl), "to jsonl"),
    ];
}

pub struct Dataset<P: Puzzle> {
    folder: PathBuf,
    boards: Vec<Board<P>>,
}

impl<P: Puzzle> Dataset<P> {
    pub fn new(folder: &Path, text: &[u8]) -> Result<Self> {
        let (mut lines, mut boards) = (str::from_utf8(text)?.lines(), Vec::new());
        while let Some(size) = lines.next() {
            let rows = size.split(' ').next().unwrap_or(size).parse()?;
            boards.push(
                lines.by_ref().take(rows).fold(size.to_owned(), |board, row| board + "\n" + row).parse()?,
            );
        }
        let dataset = Self { folder: folder.into(), boards };
        // One large write would cache the file in huge pages, which few programs' output enjoys.
        let mut file = File::create(dataset.path(Format::Text))?;
        text.chunks(1_000_000).try_for_each(|piece| file.write_all(piece))?;
        for format in [Format::Jsonl, Format::Packed] {
            Job::new().convert([dataset.path(Format::Text)], Convert::to(dataset.path(format), format))?;
        }
        Ok(dataset)
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }

    fn path(&self, format: Format) -> PathBuf {
        self.folder.join(format.to_string())
    }

    /// Every solver must give the baseline's answers, and every writer the file of its format.
    pub fn check(&self, backend: Backend) -> Result {
        let answers = self.run(Route::Baseline, backend, true)?;
        for (route, name) in Route::ALL {
            let expected = match route {
                Route::Baseline | Route::Read => continue,
                Route::Write(format) => &fs::read(self.path(format))?,
                Route::Solve(_) | Route::AllCores | Route::Slice => &answers,
            };
            if self.run(route, backend, true)? != *expected {
                return Err(format!("`{name}` is wrong on {backend}").into());
            }
        }
        Ok(())
    }

    /// Runs a route, and returns its output if that is to be kept.
    pub fn run(&self, route: Route, backend: Backend, keep: bool) -> Result<Vec<u8>> {
        let bitfall = PathBuf::from(env!("CARGO_BIN_EXE_bitfall"));
        let (program, args, input) = match route {
            Route::Baseline => (self.folder.join(backend.to_string()), P::KIND.to_string(), Format::Text),
            Route::Read => ("cat".into(), String::new(), Format::Text),
            Route::Solve(format) => (bitfall, format!("solve --backend {backend} --threads 1"), format),
            Route::AllCores => (bitfall, format!("solve --backend {backend}"), Format::Text),
            Route::Write(format) => {
                let input = if format == Format::Packed { Format::Text } else { Format::Packed };
                (bitfall, format!("convert --backend {backend} --threads 1 --format {format}"), input)
            }
            Route::Slice => {
                let outcomes =
                    std::hint::black_box(Job::new().backend(backend).threads(1).solve_boards(&self.boards));
                let mut answers = Vec::new();
                outcomes
                    .iter()
                    .take_while(|_| keep)
                    .try_for_each(|outcome| writeln!(answers, "{}", outcome.answer))?;
                return Ok(answers);
            }
        };
        let stdout = if keep { Stdio::piped() } else { Stdio::null() };
        let output = Command::new(program)
            .args(args.split_whitespace())
            .arg(self.path(input))
            .stdout(stdout)
            .output()?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(String::from_utf8_lossy(&output.stderr).into())
        }
    }
}
