//! `speed.md`, whose figures stand between `<!-- NAME -->` and `<!-- end -->`, and its chart.

use std::fs;
use std::path::{Path, PathBuf};

use super::Result;

const END: &str = "<!-- end -->";

pub struct Page(PathBuf);

impl Page {
    /// The page in a folder, if the figures of this machine may go there. It never mixes those of two
    /// machines: only a run of every section replaces another's, and that empties the tables first.
    pub fn open(folder: &Path, machine: &str, runs_every_section: bool) -> Result<Option<Self>> {
        let page = Self(folder.join("speed.md"));
        let (text, machine) = (page.read()?, format!("Measured on {machine}."));
        if !text.contains(&machine) {
            if !runs_every_section {
                eprintln!("{} names another machine, so only a whole run rewrites it", page.0.display());
                return Ok(None);
            }
            let markers = text.lines().filter(|&line| line != END);
            let mut names = markers.filter_map(|line| line.strip_prefix("<!-- ")?.strip_suffix(" -->"));
            names.try_for_each(|name| page.fill(name, ""))?;
            page.fill("machine", &machine)?;
        }
        Ok(Some(page))
    }

    pub fn fill(&self, name: &str, content: &str) -> Result {
        let (text, start) = (self.read()?, format!("<!-- {name} -->"));
        let missing = |marker| format!("{} has no {marker}", self.0.display());
        let (before, rest) = text.split_once(&start).ok_or_else(|| missing(start.as_str()))?;
        let (_, after) = rest.split_once(END).ok_or_else(|| missing(END))?;
        let content = if content.is_empty() { String::new() } else { format!("\n{content}\n\n") };
        Ok(fs::write(&self.0, format!("{before}{start}\n{content}{END}{after}"))?)
    }

    pub fn set_chart(&self, svg: &str) -> Result {
        Ok(fs::write(self.0.with_extension("svg"), svg)?)
    }

    fn read(&self) -> Result<String> {
        Ok(fs::read_to_string(&self.0).map_err(|error| format!("{}: {error}", self.0.display()))?)
    }
}
