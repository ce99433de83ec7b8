//! `bitfall verify`. The examples of `docs/verify.md` show its report.

use serde_json::{Value, json};

use crate::Shell;

const RUN: &str = r#"{"id":"a","board":["AA","AA"],"answer":4,"output":"So 4."}
{"id":"b7","board":["CCBDE","AAADE","AAABF","CCBBF"],"answer":14,"output":"The answer is 12."}
{"id":"c","board":["AB","CD"],"answer":0,"output":0.0}
"#;

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("run.jsonl", RUN);
    shell
}

#[test]
fn json_has_the_totals_and_the_mismatches() {
    let shell = shell();
    let (status, report, _) =
        shell.run("bitfall verify run.jsonl --answer-field output --last-number --json -o all.jsonl");
    let report: Value = report.parse().unwrap();
    let mismatch = json!({"index": 1, "id": "b7", "expected": 14, "claimed": 12, "line": 2});
    assert_eq!(status, 1);
    assert_eq!(
        ["checked", "right", "wrong", "invalid"].map(|key| report[key].as_u64().unwrap()),
        [3, 2, 1, 0]
    );
    assert_eq!((&report["mismatches"], &report["answer_field"]), (&json!([mismatch]), &json!("output")));
    assert_eq!(shell.read("all.jsonl").parse::<Value>().unwrap(), mismatch);
}

#[test]
fn the_exit_status_tells_how_the_check_ended() {
    let shell = shell();
    for (script, status) in [
        ("bitfall verify run.jsonl --answer-field answer", 0),
        ("bitfall verify --reference < data/blocks.jsonl", 0),
        ("bitfall solve data/friends.txt | bitfall verify data/friends.txt --answers -", 0),
        ("bitfall solve data/blocks.txt -o a.txt.gz && bitfall verify data/blocks.txt --answers a.txt.gz", 0),
        (r"printf '\377\3764\0\r\0\n\0' > a.txt; echo AA/AA | bitfall verify --answers a.txt", 0),
        ("bitfall verify run.jsonl --answer-field output", 1),
        ("(bitfall solve data/friends.txt; echo 0) | bitfall verify data/friends.txt --answers -", 1),
        ("printf 'AA/AA 3\\nAA/A 4\\n' | bitfall verify", 2),
    ] {
        assert_eq!(shell.run(script).0, status, "{script}");
    }
}

#[test]
fn what_cannot_be_checked_is_refused_and_writes_nothing() {
    let shell = shell();
    for (args, message) in [
        ("run.jsonl -o all.jsonl", "--answer-field output"),
        ("data/friends.txt -o all.jsonl", "holds no claims"),
        ("data/friends.jsonl --answer-field guess", "no claims in a field `guess`"),
        ("data/friends.jsonl --answer-field rounds", "cannot hold the claims"),
        ("data/friends.txt --answers data/friends.jsonl", "--in-order"),
        ("data/friends.txt --answers nowhere", "cannot read nowhere"),
        ("--answers -", "both"),
        ("data/friends.txt --answers run.jsonl -o run.jsonl", "both an output and an input"),
        ("data/friends.jsonl -o all.csv", "JSON Lines"),
    ] {
        assert!(shell.error(&format!("bitfall verify {args}")).contains(message), "{args}");
    }
    assert!(!shell.path("all.jsonl").exists());
    assert_eq!(shell.read("run.jsonl"), RUN);
}

#[test]
fn a_closed_pipe_never_passes_a_check() {
    let shell = shell();
    shell.write("wrong.txt", &"AA/AA 3\n".repeat(50_000));
    for (args, status) in [("-o -", "2\n"), ("", "1\n")] {
        shell.run(&format!("(sleep 0.1; bitfall verify wrong.txt {args}; echo $? > status) | true"));
        assert_eq!(shell.read("status"), status, "{args}");
    }
}

#[test]
fn the_printed_command_explains_the_board_and_text_stays_text() {
    let shell = shell();
    shell.write(
        "-it's\x1b.jsonl",
        "{\"board\":[\"A\",\"BB\"]}\n{\"id\":\"\u{202e}\",\"board\":[\"QQ\",\"QQ\"],\"answer\":1}\n",
    );
    let (status, report, _) = shell.run("bitfall verify -- -it*");
    assert!(status == 2 && !report.contains(['\u{202e}', '\x1b']), "{report}");
    let (status, game, _) = shell.run(report.lines().find(|line| line.contains("bitfall explain")).unwrap());
    assert!(status == 0 && game.contains('Q'), "{game}");
}

#[test]
fn a_pretty_printed_claim_is_reported_on_one_line() {
    let shell = shell();
    shell.write("one.jsonl", "{\"id\":0,\"board\":[\"AA\",\"AA\"]}\n");
    shell.write("claims.json", &format!("{:#}", json!([{"id": 0, "output": {"text": "1 4"}}])));
    let verify = "bitfall verify one.jsonl --answers claims.json --answer-field output";
    let mismatch = r#"{"index":0,"id":0,"expected":4,"claimed":{"text":"1 4"},"line":1}"#;
    for script in [format!("{verify} -o -"), format!("{verify} -o job/ >&2; bitfall merge job -o -")] {
        assert_eq!(shell.run(&script).1, format!("{mismatch}\n"), "{script}");
    }
    assert!(shell.run(&format!("{verify} --json")).1.contains(mismatch));
}
