//! Games, round by round.

use crate::{Shell, success};

#[test]
fn the_picture_in_the_docs_is_what_the_command_draws() {
    let shell = Shell::new();
    assert_eq!(shell.run("bitfall explain data/friends.txt --index 1 -o game.svg"), success(""));
    assert_eq!(shell.read("game.svg"), include_str!("../../docs/explain.svg"));
}

#[test]
fn other_boards_are_mentioned_unless_an_index_was_given() {
    let shell = Shell::new();
    let (status, shown, note) = shell.run("bitfall explain data/blocks.txt");
    assert_eq!((status, &*note), (0, "note: this is the first of several boards; --index I shows another\n"));
    assert_eq!(shell.run("bitfall explain data/blocks.txt --index 0"), success(&shown));
    assert_eq!(shell.run("head -n 11 data/blocks.txt | bitfall explain"), success(&shown));
}

#[test]
fn an_endless_input_is_left_unread() {
    for record in [r#"{"board":["AA","AA"]}"#, "2 2\nAA\nAA"] {
        let (status, shown, _) =
            Shell::new().run(&format!("yes '{record}' | bitfall explain --index 100000"));
        assert!(status == 0 && shown.contains("\nindex: 100000\n"), "{shown}");
    }
}

#[test]
fn a_pipe_that_stays_open_is_answered_at_once() {
    let shell = Shell::new();
    // The command holds the writing end itself, so its input can never end.
    let explain = |text: &str| {
        shell.run(&format!("rm -f in; mkfifo in; exec 3<> in; printf '{text}' >&3; bitfall explain in"))
    };
    let (status, shown, _) = explain("2 2\nAA\nAA\n");
    assert!(status == 0 && shown.contains("End: answer 4"), "{shown}");
    let (status, _, message) = explain("2 2\nAA\nAA\nAA\n");
    assert!(status == 2 && message.contains("in:4: board 1: surplus row"), "{message}");
}

#[test]
fn an_id_and_an_answer_are_shown_as_text() {
    let shell = Shell::new();
    shell.write("one.jsonl", r#"{"id":"\ud55c\u001b[2J","board":["AA","AA"],"answer":4.0}"#);
    let shown = shell.run("bitfall explain one.jsonl").1;
    assert!(shown.contains("\nid: \"한\\u{1b}[2J\"\nanswer in the input: 4.0\n"), "{shown}");
}

#[test]
fn the_format_follows_the_option_and_then_the_extension() {
    let shell = Shell::new();
    let cases = [
        ("out.HTML", "", "<!doctype html>"),
        ("out.txt", "", "Friends 4 Block"),
        ("out", "", "Friends 4 Block"),
        ("out.xml", "--format svg", "<svg "),
    ];
    for (name, option, start) in cases {
        let script =
            format!("CLICOLOR_FORCE=1 bitfall explain data/friends.txt --index 0 -o {name} {option}");
        assert_eq!(shell.run(&script), success(""));
        assert!(shell.read(name).starts_with(start), "{script}");
    }
    assert!(
        shell.error("bitfall explain data/friends.txt -o out.png").contains("writes .txt, .svg and .html")
    );
}

#[test]
fn a_failure_leaves_files_as_they_were() {
    let shell = Shell::new();
    shell.write("boards.txt", "2 2\nAA\nAA\n2 2\nA?\nAA\n");
    shell.write("old.svg", "old");
    let cases = [
        ("boards.txt -o boards.txt", "boards.txt is both an output and an input"),
        ("-o boards.txt < boards.txt", "boards.txt is both an output and an input"),
        ("boards.txt --index 1 -o old.svg", "boards.txt:5: board 2: row 1, column 2"),
        (
            "boards.txt --index 2 -o old.svg",
            "boards.txt: there is no board at index 2: the input has 2 boards",
        ),
        ("boards.txt --puzzle blocks -o old.svg", "board 1: "),
    ];
    for (arguments, expected) in cases {
        let message = shell.error(&format!("bitfall explain {arguments}"));
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!((&*shell.read("old.svg"), &*shell.read("boards.txt")), ("old", "2 2\nAA\nAA\n2 2\nA?\nAA\n"));
}
