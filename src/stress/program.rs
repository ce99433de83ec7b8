//! A solution, made ready to run.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use super::language::Language;
use super::response::Fault;
use super::sandbox::{Ending, Folder, Launch, Limits, Wiring};
use super::site::Site;
use super::solution::Kind;
use super::toolchain::Toolchain;
use super::{Solution, StressError, Verdict, command};
use crate::{Error, PuzzleKind};

/// Real solutions are a few thousand bytes.
const MAX_SOURCE: u64 = 1 << 20;

const BUILD_TIME: Duration = Duration::from_secs(30);
const BUILD_MEMORY: u64 = 2 << 30;

pub(super) struct Program {
    pub(super) launch: Launch,
    /// `None` for a command.
    pub(super) source: Option<Source>,
}

pub(super) struct Source {
    pub(super) language: &'static Language,
    /// The puzzle whose function the driver is to call, if it is not to choose.
    pub(super) wanted: Option<PuzzleKind>,
    /// The file's own name.
    name: String,
    build: Folder,
}

impl Program {
    /// Compiles a solution, if its language needs that. The inner error is the solution's own.
    pub(super) fn build(site: &Site<'_>, solution: &Solution) -> Result<Result<Self, Fault>, StressError> {
        let path = match &solution.0 {
            Kind::File(path) => path,
            Kind::Command { line, readable } => {
                return Ok(Ok(Self {
                    launch: command::launch(line, readable, &site.toolchains)?,
                    source: None,
                }));
            }
        };
        let bytes = read(path).map_err(|error| Error::Read { file: path.display().to_string(), error })?;
        let language = Language::of(path)?;
        let toolchain = site.toolchains.of(language)?;
        if bytes.len() as u64 > MAX_SOURCE {
            return Ok(Err(Fault::new(Verdict::CompileError, "the file is larger than 1 MiB")));
        }
        let name = path.file_name().unwrap_or_default().display().to_string();
        let source = Source { language, wanted: site.puzzle, name, build: site.sandbox.folder()? };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        for (name, content) in [(language.source().as_str(), &*text)].iter().chain(language.driver) {
            fs::write(source.build.path().join(name), content).map_err(StressError::Scratch)?;
        }
        if let Some(fault) = source.compile(site, &toolchain)? {
            return Ok(Err(fault));
        }
        let mut launch = source.launch(language.run, site, &toolchain);
        launch.command.push(site.puzzle.map_or_else(|| "any".into(), |puzzle| puzzle.to_string()).into());
        if Path::new(&launch.command[0]).starts_with(source.build.path()) {
            // The linker is not allowed to change a file's mode.
            fs::set_permissions(&launch.command[0], fs::Permissions::from_mode(0o700))
                .map_err(StressError::Scratch)?;
        }
        Ok(Ok(Self { launch, source: Some(source) }))
    }
}

impl Source {
    /// If every way fails, the fault is that of the first.
    fn compile(&self, site: &Site<'_>, toolchain: &Toolchain) -> Result<Option<Fault>, StressError> {
        let (limits, mut first) = (Limits::new(BUILD_TIME, BUILD_MEMORY), None);
        let extra = if site.settings.is_sanitized { self.language.sanitizers } else { "" };
        for build in self.language.builds {
            let launch = self.launch(&format!("{build} {extra}"), site, toolchain);
            let mut compiler = site.sandbox.start(&launch, self.build.clone(), Wiring::Standard)?;
            match compiler.finish(&[], limits)? {
                Ending::Exit(status) if status.success() => return Ok(None),
                Ending::Exit(_) => first = first.or(Some(Fault::refused(&self.tidy(&compiler.take_log())))),
                Ending::Breach(breach) => {
                    let message = format!("the compiler {}", breach.describe(limits));
                    return Ok(first.or(Some(Fault::new(Verdict::CompileError, message))));
                }
            }
        }
        Ok(first)
    }

    fn launch(&self, template: &str, site: &Site<'_>, toolchain: &Toolchain) -> Launch {
        let mib = (site.settings.limits.memory >> 20).clamp(16, 1 << 20).to_string();
        let fill = |word: &str| match word.strip_prefix("{build}") {
            Some(rest) => OsString::from_iter([self.build.path().as_os_str(), OsStr::new(rest)]),
            None if word == "{tool}" => toolchain.program.clone().into(),
            None => word.replace("{mib}", &mib).into(),
        };
        Launch {
            command: template.split_whitespace().map(fill).collect(),
            environment: toolchain.environment.clone(),
            readable: toolchain.readable.iter().cloned().chain([self.build.path().into()]).collect(),
            keeps_working_folder: false,
        }
    }

    /// Has a compiler's or a runtime's words speak of the user's file, and not of its copy.
    pub(super) fn tidy(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.build.path().display()), "")
            .replace(&self.language.source(), &self.name)
    }
}

/// Up to a byte more than a source may have. Opening a FIFO would never return.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path.is_dir() {
        fs::read_dir(path)?;
    }
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SOURCE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
