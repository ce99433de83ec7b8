//! The examples that close each command's help.

/// A shell command and what it is for, which follows two or more spaces or is indented below it.
pub(super) struct Example<'a> {
    pub(super) script: &'a str,
    pub(super) note: Option<&'a str>,
}

impl<'a> Example<'a> {
    /// The examples in a paragraph of the help, if it is the one that lists them.
    pub(super) fn list(paragraph: &'a str) -> Option<Vec<Self>> {
        let mut examples: Vec<Self> = Vec::new();
        for line in paragraph.strip_prefix("Examples:\n")?.lines() {
            let line = line.strip_prefix("  ").unwrap_or(line);
            let (script, note) = line.split_once("  ").unzip();
            let note = note.map(str::trim_start);
            match (script.unwrap_or(line), examples.last_mut()) {
                ("", Some(above)) => above.note = note,
                (script, _) => examples.push(Self { script, note }),
            }
        }
        Some(examples)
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
        let mut definition = Cli::definition().disable_help_subcommand(true);
        definition.build();
        for command in definition.get_subcommands() {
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
