//! What the sections share: boards, commands, timing, and the way to the docs.

pub mod chart;
mod dataset;
mod line;
mod machine;
mod options;
mod page;
mod race;
pub mod table;
mod workload;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{self, PathBuf};

use bitfall::Backend;
use tempfile::TempDir;

pub use dataset::{Dataset, MEGABYTE};
pub use line::Line;
pub use options::Options;
use page::Page;
pub use race::{Clock, Route};
use table::{Column, Table};
pub use workload::Workload;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A small, a large and a mixed workload of each puzzle.
const SAMPLE: [&str; 6] = [
    "friends 6 6 4",
    "friends 30 30 4",
    "friends 2..30 2..30 2..8",
    "blocks 10 8 12",
    "blocks 50 200 12",
    "blocks 4..50 1..200 5..12",
];

/// A run's settings, the folder that its commands work in, and the page that takes its figures.
pub struct Bench {
    pub backend: Backend,
    pub machine: String,
    options: Options,
    binary: PathBuf,
    folder: TempDir,
    page: Option<Page>,
}

impl Bench {
    pub fn new(options: Options, runs_every_section: bool) -> Result<Self> {
        let mut bench = Self {
            backend: options.backend.unwrap_or_default(),
            machine: String::new(),
            binary: path::absolute(options.binary())?,
            folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?,
            page: None,
            options,
        };
        bench.machine = machine::describe(&bench)?;
        println!("{}", bench.machine);
        if let Some(docs) = bench.options.docs() {
            bench.page = Page::open(docs, &bench.machine, runs_every_section)?;
        }
        Ok(bench)
    }

    /// The workloads that the user has named, or else the usual ones.
    pub fn workloads(&self, usual: &[&str]) -> Result<Vec<Workload>> {
        match &self.options.workloads[..] {
            [] => usual.iter().map(|name| Ok(name.parse()?)).collect(),
            named => Ok(named.to_vec()),
        }
    }

    pub fn has_usual_workloads(&self) -> bool {
        self.options.workloads.is_empty()
    }

    #[expect(clippy::cast_sign_loss, reason = "the result is at least 1")]
    pub fn scaled(&self, count: usize) -> usize {
        (count as f64 * self.options.scale()).max(1.0) as usize
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn read(&self, file: &str) -> Result<String> {
        Ok(fs::read_to_string(self.path(file))?)
    }

    /// Writes a file as most programs do, through a buffer of 1 MiB. Larger and aligned pieces, such as
    /// bitfall's own, are cached in huge pages and read faster.
    pub fn save(&self, file: &str, content: impl AsRef<[u8]>) -> Result {
        let mut file = BufWriter::with_capacity(1 << 20, File::create(self.path(file))?);
        content.as_ref().chunks(1000).try_for_each(|piece| file.write_all(piece))?;
        Ok(file.flush()?)
    }

    /// Removes the files so far, before the system spends time on writing them to disk.
    pub fn clear(&self) -> Result {
        for entry in fs::read_dir(self.folder.path())? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    /// The option that writes the format and compression of this extension to standard output, so
    /// that no disk is timed.
    pub fn to_stdout(&self, extension: &str) -> Result<String> {
        self.run(format!("ln -sf /dev/stdout stdout.{extension}"))?;
        Ok(format!("-o stdout.{extension}"))
    }

    /// The command of the baseline, built for the kind of processor that a back end stands for.
    pub fn baseline(&self, backend: Backend) -> Result<String> {
        let cpu = match backend.to_string().as_str() {
            "portable" => "generic",
            "avx2" if backend != Backend::best() => "x86-64-v3",
            _ => "native",
        };
        let program = format!("./{cpu}/baseline");
        if !self.path(&program).exists() {
            self.save("baseline.rs", include_str!("../baseline/main.rs"))?;
            let flags = "--edition=2024 -Copt-level=3 -Cpanic=abort -Ccodegen-units=1";
            self.run(format!("rustc baseline.rs {flags} -Ctarget-cpu={cpu} --out-dir {cpu}"))?;
        }
        Ok(program)
    }

    /// Publishes a table with a column for each workload of the sample.
    pub fn tabulate(
        &self,
        name: &str,
        corner: &str,
        measure: impl Fn(&Workload) -> Result<Column>,
    ) -> Result {
        let workloads = self.workloads(&SAMPLE)?;
        let columns = workloads.iter().map(|workload| Ok((workload.to_string(), measure(workload)?)));
        self.publish(name, &Table::from_columns(corner, &columns.collect::<Result<Vec<_>>>()?))
    }

    /// Prints a table, and puts it between the page's markers of this name.
    pub fn publish(&self, name: &str, table: &Table) -> Result {
        println!("\n{table}");
        self.page.as_ref().map_or(Ok(()), |page| page.fill(name, &table.to_string()))
    }

    pub fn publish_chart(&self, svg: &str) -> Result {
        self.page.as_ref().map_or(Ok(()), |page| page.set_chart(svg))
    }
}

/// A fixed random number for each index.
pub fn scramble(index: usize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&(index as u64).to_le_bytes())
}
