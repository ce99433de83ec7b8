//! The options that write a folder for another tool.

use bitfall::dataset::{Folder, Layout};

use super::Failure;
use super::builder::Builder;
use super::meter::Meter;
use super::output::OutputOptions;

#[derive(Debug, clap::Args)]
pub(super) struct LayoutOptions {
    /// Make OUT a folder that this tool takes as it is; it must be new or empty
    #[arg(long, ignore_case = true, value_enum)]
    layout: Option<Layout>,
    /// Add a `question` column with the rules and the board, for testing language models
    #[arg(long)]
    pub(super) prompts: bool,
}

impl LayoutOptions {
    /// The folder to write, if a layout was asked for.
    pub(super) fn folder(&self, output: &OutputOptions, meter: &Meter) -> Result<Option<Folder>, Failure> {
        let Some(layout) = self.layout else { return Ok(None) };
        let path = output
            .path()
            .ok_or_else(|| Failure::Usage("--layout writes a folder; name it with -o".into()))?;
        let folder = Folder::new(path, layout).stop_when(meter.stop_flag());
        Ok(Some(folder.given(output.named_format(), Folder::format).flagged(self.prompts, Folder::prompts)))
    }
}
