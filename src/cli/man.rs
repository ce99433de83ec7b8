//! `bitfall man`.

use std::fs;
use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use bitfall::Error;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::examples::Example;
use super::{Cli, Failure};

const EXAMPLES: &str = "\
Examples:
  bitfall man gen | man -l -                read one page
  bitfall man -o ~/.cargo/share/man/man1    install every page, for `man bitfall-gen`";

/// Print a manual page, or write them all to a folder
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print the page of this command [default: the page that lists the commands]
    command: Option<String>,
    /// Write every page to DIR, which is made if it is missing
    #[arg(short, long, value_name = "DIR", conflicts_with = "command", value_hint = clap::ValueHint::DirPath)]
    output: Option<PathBuf>,
}

pub(super) fn run(Args { command, output }: &Args) -> Result<(), Failure> {
    let mut root = Cli::definition().disable_help_subcommand(true);
    // This gives each command its full name.
    root.build();
    if let Some(folder) = output {
        return write_pages(&root, folder).map_err(Failure::Job);
    }
    let command = match command {
        Some(name) => root.find_subcommand(name).ok_or_else(|| unknown(name, &root))?,
        None => &root,
    };
    let mut page = Vec::new();
    render(command, &mut page).expect("memory takes every write");
    super::print(String::from_utf8_lossy(&page))
}

fn unknown(name: &str, root: &Command) -> Failure {
    let names: Vec<_> = root.get_subcommands().map(Command::get_name).collect();
    Failure::Usage(format!("{name} is not a command; there are pages for {}", names.join(", ")))
}

fn write_pages(root: &Command, folder: &Path) -> Result<(), Error> {
    let unwritten = |path: &Path, error| Error::Write { file: path.display().to_string(), error };
    fs::create_dir_all(folder).map_err(|error| unwritten(folder, error))?;
    for command in iter::once(root).chain(root.get_subcommands()) {
        let path = folder.join(Man::new(command.clone()).get_filename());
        let written = AtomicWriteFile::open(&path).and_then(|mut file| {
            render(command, &mut file)?;
            file.commit()
        });
        written.map_err(|error| unwritten(&path, error))?;
    }
    Ok(())
}

fn render(command: &Command, page: &mut dyn Write) -> io::Result<()> {
    let title = command.get_display_name().unwrap_or(command.get_name()).to_uppercase();
    let man = Man::new(command.clone()).title(title).source(concat!("bitfall ", env!("CARGO_PKG_VERSION")));
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_description_section(page)?;
    man.render_options_section(page)?;
    if command.has_subcommands() {
        man.render_subcommands_section(page)?;
    }
    closing_sections(&command.get_after_help().map(ToString::to_string).unwrap_or_default()).to_writer(page)
}

/// A section for each `Heading:` at the end of the help. `clap_mangen` would run their lines together.
fn closing_sections(help: &str) -> Roff {
    let mut roff = Roff::new();
    for paragraph in help.split("\n\n") {
        if let Some(examples) = Example::list(paragraph) {
            roff.control("SH", ["EXAMPLES"]);
            for Example { script, note } in examples {
                roff.control("PP", []).control("nf", []).text([bold(script)]).control("fi", []);
                if let Some(note) = note {
                    roff.control("RS", []).text([roman(note)]).control("RE", []);
                }
            }
        } else {
            let (heading, text) = paragraph.split_once(':').unwrap_or(("Notes", paragraph));
            roff.control("SH", [heading.to_uppercase().as_str()]).text([roman(text.trim())]);
        }
    }
    roff
}
