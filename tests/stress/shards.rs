//! Shards of a stress test, and their merge.

use crate::{BITFALL, JAVASCRIPT, Lab, PYTHON, python};

/// Runs a test whole and as three shards, and returns the shards' exit statuses.
fn compare(lab: &Lab, arguments: &str) -> Vec<i32> {
    let whole = lab.stress(&format!("{arguments} --json"));
    let statuses =
        (1..=3).map(|shard| lab.stress(&format!("{arguments} --shard {shard}/3 -o job/")).status).collect();
    let merged = lab.run("bitfall merge job --json -o grades.csv");
    assert_eq!((merged.status, merged.stdout), (whole.status, whole.stdout), "{}", merged.stderr);
    statuses
}

#[test]
fn one_solution_is_divided_by_its_cases() {
    assert_eq!(compare(&Lab::with([("right.py", PYTHON)]), "right.py --cases 100"), [0; 3]);

    // Of the 64 boards in order, only number 42 has these rows.
    let lab = Lab::with([("rare.py", python("return right + (board == ['BAB', 'ABA'])"))]);
    assert_eq!(compare(&lab, "rare.py --profile exhaustive --rows 2 --cols 3"), [0, 0, 1]);
    assert!(
        lab.run("bitfall merge job").stdout.contains("bitfall stress rare.py --rows 2 --cols 3 --boards -")
    );
    assert!(lab.error("rare.py --time 1s --shard 1/2").contains("give --cases"));
}

#[test]
fn an_earlier_result_stands_only_for_the_same_program_and_only_if_it_was_tested() {
    let lab = Lab::with([("right.py", PYTHON)]);
    for (name, folder) in [("four.sh", "plain"), ("my (four).sh", "quoted")] {
        let command = format!("--cmd 'sh \"{name}\"' --puzzle friends --rows 2 --cols 2 --tiles 1 --cases 2");
        lab.write(name, "echo 4");
        assert_eq!(lab.stress(&format!("{command} -o {folder}/")).status, 0);
        lab.write(name, "echo 5");
        assert!(lab.error(&format!("{command} -o {folder}/")).contains(&format!("{name} is not the input")));
    }

    assert_eq!(lab.run(&format!("PATH=/nonexistent {BITFALL} stress right.py --cases 5 -o job/")).status, 2);
    assert_eq!(lab.stress("right.py --cases 5 -o job/").status, 0);
}

#[test]
fn many_solutions_are_divided_among_the_shards() {
    let lab = Lab::with([("a.js", JAVASCRIPT.into()), ("b.py", python("return 0"))]);
    assert_eq!(compare(&lab, "a.js b.py --cases 50"), [0, 0, 1]);
    assert_eq!(lab.read("grades.csv").lines().count(), 3);
    lab.write("b.py", PYTHON);
    assert!(
        lab.error("a.js b.py --cases 50 -o job/").contains("b.py is not the input that its job started with")
    );
}
