//! The files of `tests/cases/spellings`, with the outcomes that its `expected.tsv` gives.

use serde_json::Value;

use crate::{Shell, success};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/spellings");

/// How a message words what `expected.tsv` says it must name.
fn wording(named: &str) -> &str {
    match named {
        "the sizes given, 5 and 4, and those found, 4 and 5" => {
            "the sizes given are 5 and 4, but the board has 4 rows and 5 columns"
        }
        "piece 7 and its place" => "piece 7, first at row 2, column 2",
        named => named,
    }
}

/// Compares a file's claims with its answers.
fn verdict(shell: &Shell, path: &str) -> String {
    let answers = |command: &str| -> Vec<Value> {
        let (status, records, message) = shell.run(&format!("bitfall {command} '{path}' --format jsonl"));
        assert_eq!(status, 0, "{message}");
        records.lines().map(|record| record.parse::<Value>().unwrap()["answer"].take()).collect()
    };
    let (right, claimed) = (answers("solve"), answers("convert"));
    match right.iter().zip(&claimed).find(|(right, claimed)| right != claimed) {
        Some((right, claimed)) => format!("expected {right}, claimed {claimed}"),
        None => format!("{} right", claimed.len()),
    }
}

#[test]
fn each_case_has_its_outcome() {
    let (shell, table) = (Shell::new(), std::fs::read_to_string(format!("{CASES}/expected.tsv")).unwrap());
    assert_eq!(table.lines().count(), std::fs::read_dir(CASES).unwrap().count());
    for row in table.lines().skip(1) {
        let [file, command, status, outcome] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let path = format!("{CASES}/{file}");
        for script in [format!("bitfall solve '{path}'"), format!("cat '{path}' | bitfall solve")] {
            match (command, status) {
                ("verify", _) => assert_eq!(verdict(&shell, &path), outcome, "{file}"),
                (_, "0") => {
                    assert_eq!(shell.run(&script), success(&(outcome.replace(' ', "\n") + "\n")), "{file}");
                }
                _ => assert!(shell.error(&script).contains(wording(outcome)), "{file}"),
            }
        }
    }
}
