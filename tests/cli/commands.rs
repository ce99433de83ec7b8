//! Arguments, messages and exit statuses.

use bitfall::Backend;

use crate::{Shell, success};

const FRIENDS: &str = "14\n15\n10\n0\n8\n0\n0\n4\n";
const BLOCKS: &str = "2\n3\n6\n9\n3\n5\n2\n6\n";

#[test]
fn files_and_standard_input_are_solved_in_turn() {
    let shell = Shell::new();
    let script =
        "cat data/blocks.jsonl | bitfall solve data/friends.txt - data/blocks.txt data/friends.jsonl";
    assert_eq!(shell.run(script), success(&[FRIENDS, BLOCKS, BLOCKS, FRIENDS].concat()));
    assert_eq!(shell.run("bitfall convert data/blocks.txt --format packed | bitfall solve"), success(BLOCKS));
    // Standard input is read from where it stands, and only once.
    assert_eq!(
        shell.run("(echo title; cat data/friends.txt) > t; (read -r _; bitfall solve - -) < t"),
        success(FRIENDS)
    );
}

#[test]
fn the_extension_chooses_what_solve_writes() {
    let shell = Shell::new();
    assert_eq!(
        shell.run("for out in a.txt a.out a.JSONL a.bfb; do bitfall solve data/friends.jsonl -o $out; done"),
        success("")
    );
    assert_eq!([shell.read("a.txt"), shell.read("a.out")], [FRIENDS, FRIENDS]);
    assert_eq!(shell.read("a.JSONL"), shell.read("data/friends.jsonl"));
    assert_eq!(shell.run("bitfall convert a.bfb --format jsonl"), success(&shell.read("data/friends.jsonl")));
    assert!(
        shell.error("bitfall solve data/friends.txt -o a.json.gz").contains("does not write .json files")
    );
    assert!(shell.error("bitfall convert data/friends.txt -o a.dat").contains("give --format"));
}

#[test]
fn an_invalid_board_is_shown_after_the_answers_before_it() {
    let shell = Shell::new();
    shell.write("bad.txt", "2 2\nAA\nAA\n2 2\nAA\nA\x1b[2J\n2 2\nAB\nBA\n");
    let message = "error: bad.txt:6: board 2: row 2, column 2 holds \"\\u{1b}\", which is no tile; \
                   Friends tiles are the letters A to Z\n  6 | A\\u{1b}[2J\n";
    assert_eq!(shell.run("bitfall solve bad.txt"), (2, "4\n".into(), message.into()));
    assert_eq!(
        shell.run("bitfall solve bad.txt --keep-going"),
        (2, "4\ninvalid\n0\n".into(), message.into())
    );
    assert_eq!(shell.run("bitfall solve bad.txt --keep-going -o out.jsonl").0, 2);
    assert!(
        shell.read("out.jsonl").lines().nth(1).unwrap().starts_with(r#"{"answer":"invalid","error":"row 2"#)
    );
    assert!(
        shell.error("bitfall solve bad.txt --keep-going -o out.bfb").contains("cannot mark an invalid board")
    );
}

#[test]
fn an_invalid_record_keeps_its_id() {
    let (_, line, _) = Shell::new()
        .run(r#"echo '{"board":["A","?"],"id":"k"}' | bitfall solve --keep-going --format jsonl"#);
    assert!(line.starts_with(r#"{"id":"k","answer":"invalid","error":"row 2"#), "{line}");
}

#[test]
fn a_packed_file_cut_to_nothing_or_by_an_error_does_not_pass_for_whole() {
    let shell = Shell::new();
    assert!(shell.error(": > empty.bfb; bitfall solve empty.bfb").contains("cut short"));
    for (boards, answers) in [("0 0\n", ""), ("2 2\nAA\nAA\n0 0\n", "4\n")] {
        shell.write("bad.txt", boards);
        let (status, stdout, stderr) =
            shell.run("bitfall convert bad.txt --format packed 2> log | bitfall solve");
        assert_eq!((status, stdout.as_str()), (2, answers));
        assert!(stderr.contains("cut short"), "{stderr}");
    }
}

#[test]
fn unreadable_inputs_are_named() {
    let shell = Shell::new();
    assert!(
        shell.error("bitfall solve missing.txt").starts_with("error: cannot read missing.txt: No such file")
    );
    assert!(shell.error("bitfall solve data").starts_with("error: data: it is a folder"));
    assert!(
        shell
            .error("bitfall solve /dev/zero")
            .starts_with("error: /dev/zero:1: board 1: the line or board is longer than 1 MiB")
    );
    assert!(
        shell
            .error("bitfall solve data/friends.txt --puzzle blocks")
            .contains("\"CCBDE\", which is no piece id")
    );
}

#[test]
fn convert_asks_before_it_loses_a_field() {
    let shell = Shell::new();
    let refusal = shell.error("bitfall convert data/friends.jsonl -o f.txt");
    assert_eq!(
        refusal,
        "error: data/friends.jsonl:1: the output format cannot hold the field \"id\"\n  hint: --drop id leaves it out\n"
    );
    assert_eq!(
        shell.run("bitfall convert data/friends.jsonl -o f.txt --answers f.ans --drop id,rounds"),
        success("")
    );
    assert_eq!([shell.read("f.txt"), shell.read("f.ans")], [shell.read("data/friends.txt"), FRIENDS.into()]);
    assert!(
        shell
            .error("bitfall convert f.txt -o g.bfb --answers g.ans")
            .contains("no board of the input has an answer")
    );
    assert!(!shell.path("g.bfb").exists() && !shell.path("g.ans").exists());

    shell.write("odd.jsonl", "{\"board\":[\"A\"],\"$(it's, odd)\":1}\n");
    let refusal = shell.error("bitfall convert odd.jsonl --format text");
    let hint = refusal.split_once("hint: ").unwrap().1.trim_end().trim_end_matches(" leaves it out");
    assert_eq!(shell.run(&format!("bitfall convert odd.jsonl --format text {hint}")), success("1 1\nA\n"));
}

#[test]
fn the_version_names_the_back_end_and_a_missing_one_is_an_error() {
    let shell = Shell::new();
    let version = format!("bitfall {} (back end: {})\n", env!("CARGO_PKG_VERSION"), Backend::best());
    assert_eq!(shell.run("bitfall --version"), success(&version));
    for name in Backend::NAMES {
        let script = format!("bitfall solve data/friends.txt --backend {name}");
        if name.parse::<Backend>().is_ok() {
            assert_eq!(shell.run(&script), success(FRIENDS));
        } else {
            assert!(shell.error(&script).contains(&format!("this processor cannot run the {name} back end")));
        }
    }
}

#[test]
fn a_field_is_dropped_by_the_name_that_the_input_gives_it_in_any_case() {
    let shell = Shell::new();
    for (input, name) in [
        (r#"{"board":[[0]],"Note":1}"#, "note"),
        (r"board,note\n[[0]],1", "NOTE"),
        (r"board,Result\n[[0]],0", "result"),
        (r"board,result\n[[0]],0", "answer"),
    ] {
        let script = format!("printf '{input}' | bitfall convert --format jsonl --drop {name}");
        assert_eq!(shell.run(&script), success("{\"board\":[[0]]}\n"), "{script}");
    }
}
