//! The examples that close each command's help.

/// A line of the help: a shell command, and after two or more spaces, what it is for.
pub(super) struct Example<'a> {
    pub(super) script: &'a str,
    pub(super) note: Option<&'a str>,
}

impl<'a> Example<'a> {
    /// The examples in a paragraph of the help, if it is the one that lists them.
    pub(super) fn list(paragraph: &'a str) -> Option<impl Iterator<Item = Self>> {
        let lines = paragraph.strip_prefix("Examples:\n")?.lines().map(str::trim);
        Some(lines.map(|line| match line.split_once("  ") {
            Some((script, note)) => Self { script, note: Some(note.trim_start()) },
            None => Self { script: line, note: None },
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::Example;
    use crate::cli::Cli;

    /// The arguments of each run of bitfall in a line of shell.
    fn runs(script: &str) -> Vec<Vec<String>> {
        // Outside a job array, `--shard slurm` is rightly refused.
        let script = script.replace("--shard slurm", "--shard 1/2");
        let words = shlex::split(&script.replace("<(", "; ").replace(')', " ;")).unwrap();
        let commands = words.split(|word| ["|", ">", "<", "&&", ";"].contains(&word.as_str()));
        commands.filter(|words| words.first().is_some_and(|word| word == "bitfall")).map(Vec::from).collect()
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        for command in Cli::definition().get_subcommands() {
            let name = command.get_name();
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples = help.split("\n\n").filter_map(Example::list).flatten();
            let runs: Vec<_> = examples.flat_map(|example| runs(example.script)).collect();
            assert!(runs.iter().any(|run| run[1] == name), "`bitfall {name} --help` has no example");
            for run in runs {
                if let Err(error) = Cli::definition().try_get_matches_from(&run) {
                    panic!("{}\n{error}", run.join(" "));
                }
            }
        }
    }
}
