//! What is installed beside the binary: completions and manual pages.

use std::fs;

use crate::{Shell, success};

/// The commands that `bitfall --help` lists.
fn commands(shell: &Shell) -> Vec<String> {
    let help = shell.run("bitfall --help").1;
    let lines = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line.split(' ').nth(2)).filter(|name| !["", "help"].contains(name));
    let names: Vec<String> = names.map(String::from).collect();
    assert!(names.iter().any(|name| name == "solve"), "{help}");
    names
}

#[test]
fn bash_completes_commands_options_and_values() {
    let shell = Shell::new();
    shell.write(
        "complete.bash",
        r#"eval "$(bitfall completions bash)"
        COMP_WORDS=(bitfall "$@") COMP_CWORD=$#
        _bitfall bitfall "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo "${COMPREPLY[@]}""#,
    );
    for (typed, offered) in [
        ("so", "solve\n"),
        ("--v", "--version\n"),
        ("solve --kee", "--keep-going\n"),
        ("gen --format p", "packed parquet\n"),
    ] {
        assert_eq!(shell.run(&format!("bash complete.bash {typed}")), success(offered), "{typed}");
    }
}

#[test]
fn every_shell_is_told_of_every_command() {
    let shell = Shell::new();
    let commands = commands(&shell);
    for name in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        let script = shell.run(&format!("bitfall completions {name}")).1;
        assert!(commands.iter().all(|command| script.contains(command)), "{name}");
    }
    assert!(shell.error("bitfall completions csh").contains("possible values: bash"));
}

#[test]
fn every_command_has_a_page_with_its_examples() {
    let shell = Shell::new();
    let commands = commands(&shell);
    assert_eq!(shell.run("bitfall man -o man/man1"), success(""));
    assert_eq!(fs::read_dir(shell.path("man/man1")).unwrap().count(), commands.len() + 1);
    let front = shell.read("man/man1/bitfall.1");
    assert_eq!(shell.run("bitfall man"), success(&front));
    assert!(front.contains(".SH \"EXIT STATUS\"\n0 "), "{front}");
    for name in commands {
        let page = shell.read(&format!("man/man1/bitfall-{name}.1"));
        assert_eq!(shell.run(&format!("bitfall man {name}")), success(&page));
        assert!(front.contains(&format!("bitfall\\-{name}(1)")), "{name}");
        assert!(page.split_once(".SH EXAMPLES\n").unwrap().1.contains(&format!("bitfall {name} ")), "{page}");
    }
}

#[test]
fn a_page_that_cannot_be_had_is_an_error() {
    let shell = Shell::new();
    assert!(shell.error("bitfall man sovle").starts_with("error: sovle is not a command; there are pages"));
    assert!(shell.error("bitfall man -o data/friends.txt").contains("cannot write data/friends.txt: "));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for command in ["man", "completions zsh"] {
        let message = Shell::new().error(&format!("bitfall {command} > /dev/full"));
        assert!(message.contains("cannot write <stdout>: No space left"), "{message}");
    }
}
