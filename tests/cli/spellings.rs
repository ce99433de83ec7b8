//! The files of `tests/cases/spellings`, with the outcomes that its `expected.tsv` gives.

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

#[test]
fn each_case_has_its_outcome() {
    let (shell, table) = (Shell::new(), std::fs::read_to_string(format!("{CASES}/expected.tsv")).unwrap());
    assert_eq!(table.lines().count(), std::fs::read_dir(CASES).unwrap().count());
    for row in table.lines().skip(1) {
        let [file, command, status, outcome] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let path = format!("{CASES}/{file}");
        for script in [format!("bitfall {command} '{path}'"), format!("cat '{path}' | bitfall {command}")] {
            match (command, status) {
                ("verify", _) => {
                    let (ended, report, _) = shell.run(&script);
                    assert!(ended.to_string() == status && report.contains(outcome), "{file}: {report}");
                }
                (_, "0") => {
                    assert_eq!(shell.run(&script), success(&(outcome.replace(' ', "\n") + "\n")), "{file}");
                }
                _ => assert!(shell.error(&script).contains(wording(outcome)), "{file}"),
            }
        }
    }
}
