//! Stands in for `isolation` on systems that have none.

use std::io;
use std::path::{Path, PathBuf};

pub(super) enum Isolation {}

pub(super) enum Cell {}

impl Isolation {
    pub(super) fn new() -> Result<Self, &'static str> {
        Err("isolation needs Linux on x86-64 or Arm64")
    }

    pub(super) fn cell(&self, _: &[PathBuf], _: &Path) -> io::Result<Cell> {
        match *self {}
    }
}
