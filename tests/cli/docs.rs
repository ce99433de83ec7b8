//! The `console` examples of the docs print what the docs say they do.

use std::fs;
use std::path::Path;

use crate::Shell;

#[test]
fn console_examples_are_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let readmes = ["README.md", "README.ko.md"].map(|name| root.join(name));
    let mut tried = 0;
    for page in pages.chain(readmes).map(|path| fs::read_to_string(path).unwrap()) {
        let shell = Shell::new();
        let blocks = page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
        let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        tried += examples.len();
        for example in examples {
            let (script, expected) = example.split_once('\n').unwrap_or((example, ""));
            assert_eq!(shell.run(&format!("exec 2>&1; {script}")).1.trim_end(), expected, "{script}");
        }
    }
    assert!(tried > 0);
}
