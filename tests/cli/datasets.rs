//! `gen`, `stats` and the folder layouts. `.ci/consumers` hands the folders to the real tools.

use std::collections::HashSet;

use serde_json::Value;

use crate::{Shell, success};

#[test]
fn every_format_holds_the_same_boards_and_answers() {
    let shell = Shell::new();
    for puzzle in ["friends", "blocks"] {
        let generate = format!("bitfall gen {puzzle} --count 3k --seed 9");
        assert_eq!(
            shell.run(&format!("{generate} > all.jsonl && {generate} -o all.txt --answers answers.txt")),
            success("")
        );
        assert_eq!(
            shell.run("bitfall solve all.txt | cmp - answers.txt && wc -l < answers.txt"),
            success("3000\n")
        );
        for file in ["all.bfb", "all.parquet", "all.jsonl.zst"] {
            let script =
                format!("{generate} -o {file} && bitfall convert {file} --format jsonl | cmp - all.jsonl");
            assert_eq!(shell.run(&script), success(""), "{file}");
        }
    }
}

#[test]
fn a_refused_request_says_why_and_keeps_the_old_file() {
    let shell = Shell::new();
    shell.write("old.jsonl", "old");
    for (options, cause) in [
        ("friends --side 5", "--side and --pieces are for blocks"),
        ("blocks --tiles 5", "are for friends"),
        ("friends --rows 9..3", "smaller number first"),
        ("friends --tiles 27", "tiles must lie within 1..26"),
        ("blocks --side 4 --pieces 5", "holds at most 4"),
        ("friends --count 1.5", "expected a whole number"),
        ("friends --profile exhaustive --rows 8 --cols 8", "about 1.8e19"),
        ("friends --answer 5", "the rules allow no game"),
        ("friends --rows 2 --cols 3 --tiles 1 --answer 4", "gave up on board 0"),
        ("friends --exclude missing.txt", "cannot read missing.txt"),
        ("friends --exclude old.jsonl", "both an output and an input"),
        ("friends --minimal --count 5", "cannot be used with"),
        ("friends --prompts --format packed", "no place for prompts"),
    ] {
        let message = shell.error(&format!("bitfall gen {options} -o old.jsonl"));
        assert!(message.contains(cause), "{options}: {message}");
        assert_eq!(shell.read("old.jsonl"), "old");
    }
}

#[test]
fn exhaustive_states_its_count_and_an_endless_job_ends_with_its_reader() {
    let seen = Shell::new()
        .run("bitfall gen friends --profile exhaustive --rows 6 --cols 6 --format text | head -n 2");
    assert_eq!(seen, (0, "6 6\nAAAAAA\n".into(), "68,719,476,736 boards of these sizes\n".into()));
}

#[test]
fn stats_for_programs_name_what_a_suite_misses() {
    let (exit, stdout, _) =
        Shell::new().run("printf '2 2\\nXX\\nXX\\n2 2\\nXX\\nXX\\n' | bitfall stats --json");
    let stats: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((exit, &stats["boards"], &stats["duplicates"]), (0, &2.into(), &1.into()));
    assert_eq!(stats["answer"]["counts"], serde_json::json!([[4, 2]]));
    let is_caught = |name: &str| {
        stats["pitfalls"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["caught"] == true
    };
    assert!(is_caught("tile-as-empty-marker") && !is_caught("single-round"));
}

#[test]
fn no_board_is_in_two_splits_and_the_card_remakes_the_folder() {
    let shell = Shell::new();
    shell.write("it's `mine`.txt", "2 2\nAA\nAA\n");
    let generate = "bitfall gen friends --rows 2 --cols 2 --tiles 2 --count 5k --exclude it*.txt --layout huggingface --format jsonl --prompts -o set";
    assert_eq!(shell.run(generate), success(""));
    let (mut earlier, mut count) = (HashSet::new(), 0);
    for split in ["train", "validation", "test"] {
        let lines = shell.read(&format!("set/data/{split}-00000.jsonl"));
        let records: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(records.iter().all(|record| record["question"].as_str().unwrap().contains("2x2 square")));
        let boards: HashSet<_> = records.iter().map(|record| record["board"].to_string()).collect();
        assert!(boards.len() > 50 && boards.is_disjoint(&earlier));
        earlier.extend(boards);
        count += records.len();
    }
    assert_eq!(count, 5000);
    assert_eq!(shell.run("mv set first && tail -n 1 first/README.md | sh && diff -r first set"), success(""));
}

#[test]
fn a_judges_folder_holds_each_board_its_answer_and_its_other_fields() {
    let shell = Shell::new();
    shell.write("in.jsonl", "{\"id\":\"../a\",\"board\":[\"AA\",\"AA\"],\"answer\":\"7\",\"note\":1}\n{\"board\":[\"AAA\",\"AAA\"]}\n");
    assert_eq!(
        shell
            .run(
                "mkdir here && cd here && bitfall convert ../in.jsonl --layout oj -o . && ls -A && cat test/*"
            )
            .1,
        "cases.jsonl\ntest\n2 2\nAA\nAA\n7\n2 3\nAAA\nAAA\n6\n"
    );
    assert!(
        shell
            .read("here/cases.jsonl")
            .starts_with(r#"{"id":"../a","m":2,"n":2,"board":["AA","AA"],"answer":"7","rounds":1,"note":1}"#)
    );
}

#[test]
fn a_folder_is_written_whole_or_not_at_all() {
    let shell = Shell::new();
    shell.write("bad.txt", "2 2\nAA\nAA\n2 2\nA\n");
    let listing = || shell.run("find . | sort");
    assert_eq!(shell.run("mkdir empty"), success(""));
    let before = listing();
    for layout in ["huggingface", "kattis", "oj"] {
        for (command, cause) in [
            ("gen blocks -o data", "already holds files"),
            ("gen blocks -o bad.txt", "cannot write bad.txt"),
            ("gen blocks -o no/parent", "cannot write no/parent"),
            ("gen blocks", "name it with -o"),
            ("gen blocks --count 0 -o new", "no boards"),
            ("gen blocks --format packed -o new", "cannot be written as packed"),
            ("convert bad.txt -o new", "bad.txt:5"),
            ("convert bad.txt -o empty", "bad.txt:5"),
        ] {
            let message = shell.error(&format!("bitfall {command} --layout {layout}"));
            assert!(message.contains(cause), "{command}: {message}");
        }
    }
    assert!(
        shell
            .error("bitfall gen blocks --layout kattis -o My-Problem")
            .contains("lower-case letters and digits")
    );
    assert!(shell.error("bitfall gen blocks --layout oj --count 2M -o new").contains("at most 1000000"));
    assert_eq!(listing(), before);
}

#[test]
fn a_judge_gets_no_answer_that_is_no_number_and_every_split_has_the_same_columns() {
    let shell = Shell::new();
    shell.write(
        "in.jsonl",
        "{\"board\":[\"AA\",\"AA\"]}\n{\"board\":[\"BB\",\"BB\"],\"answer\":\"abc\",\"note\":1}\n",
    );
    assert!(
        shell.error("bitfall convert in.jsonl --layout oj -o oj").contains("board 2 has the answer \"abc\"")
    );
    assert_eq!(
        shell.run("bitfall convert in.jsonl --layout oj --drop answer -o oj && cat oj/test/*.out"),
        success("4\n4\n")
    );
    let script =
        "bitfall convert in.jsonl --layout huggingface -o set && bitfall convert set/data/v* --format jsonl";
    assert!(shell.run(script).1.contains("\"note\":1"));
}
