//! The library through its public interface. These tests also run on emulated processors.

mod api;
#[path = "../common/mod.rs"]
mod common;
mod containers;
mod explain;
mod faults;
mod formats;
mod generate;
mod kernels;
mod mutation;
mod packed;
mod parquet;
mod pitfalls;
mod second_reader;
mod shards;
mod spellings;
mod verify;

use std::io::{self, Read, Write};

use bitfall::{Backend, Convert, Error, Format, Input, Job, Output, Solve};
use tempfile::NamedTempFile;

/// A single-threaded job for each back end of this processor.
fn jobs() -> impl Iterator<Item = Job<'static>> {
    Backend::available().map(|backend| Job::new().backend(backend).threads(1))
}

fn stream(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Input<'_> {
    Input::reader("stream", bytes.as_ref())
}

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

/// Delivers bytes in pieces of up to `most`, as a pipe might.
fn trickle(bytes: &[u8], most: usize) -> Input<'_> {
    struct Trickle<'a>(&'a [u8], usize, common::Rng);
    impl Read for Trickle<'_> {
        fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
            let len = into.len().min(1 + self.2.below(self.1));
            self.0.read(&mut into[..len])
        }
    }
    Input::reader("stream", Trickle(bytes, most, common::Rng::new(most as u64)))
}

fn convert<'a>(job: &Job<'_>, input: impl Into<Input<'a>>, format: Format) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    job.convert([input], Convert::to(Output::writer("memory", &mut bytes), format))?;
    Ok(bytes)
}

/// The answers that are written, and the error that ends them.
fn solve<'a>(job: &Job<'_>, input: impl Into<Input<'a>>) -> (Vec<u16>, Option<Error>) {
    let mut bytes = Vec::new();
    let error = job.solve([input], Solve::to(Output::writer("memory", &mut bytes))).err();
    (String::from_utf8(bytes).unwrap().lines().map(|line| line.parse().unwrap()).collect(), error)
}
