//! The `console` examples of the docs print what the docs say they do.

use crate::Shell;

#[test]
fn console_examples_are_true() {
    for page in [
        include_str!("../../README.md"),
        include_str!("../../docs/commands.md"),
        include_str!("../../docs/formats.md"),
    ] {
        let shell = Shell::new();
        let blocks = page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
        let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let (script, expected) = example.split_once('\n').unwrap_or((example, ""));
            assert_eq!(shell.run(&format!("exec 2>&1; {script}")).1.trim_end(), expected, "{script}");
        }
    }
}
