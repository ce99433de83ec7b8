//! Tables and compressed files in a shell.

#![cfg(feature = "parquet")]

use crate::{Shell, success};

#[test]
fn the_extension_chooses_the_format_and_the_compression() {
    let shell = Shell::new();
    let records = shell.read("data/blocks.jsonl");
    for name in ["a.parquet", "a.csv", "a.TSV.GZ", "a.jsonl.zst"] {
        let script = format!(
            "bitfall solve data/blocks.jsonl -o {name} && cat {name} | bitfall convert --format jsonl"
        );
        assert_eq!(shell.run(&script), success(&records), "{name}");
    }
    assert_eq!(shell.run("gzip -dc < a.TSV.GZ | head -n 1"), success("id\tboard\tanswer\trounds\n"));
    assert_eq!(
        shell.run("bitfall convert a.parquet --format csv -o b.tsv; head -n 1 b.tsv | cut -f 2"),
        success("board\n")
    );
    assert_eq!(
        shell.run("bitfall solve a.parquet -o answers.gz; gzip -dc answers.gz | head -n 2"),
        success("2\n3\n")
    );
    assert!(shell.error("bitfall convert a.csv -o b.gz").contains("give --format"));
    assert!(
        shell.error("bitfall convert a.csv -o b.bfb.zst").contains("for the text formats, not for packed")
    );
    assert!(!shell.path("b.bfb.zst").exists());
}

#[test]
fn boards_and_answers_are_each_compressed_by_their_own_name() {
    let shell = Shell::new();
    let script = "bitfall convert data/friends.jsonl -o f.txt --answers f.gz --drop id,rounds && gzip -dc f.gz > f.ans";
    assert_eq!(shell.run(script), success(""));
    assert_eq!(shell.read("f.txt"), shell.read("data/friends.txt"));
    assert_eq!(shell.run("gzip < f.txt | bitfall solve"), success(&shell.read("f.ans")));
}

#[test]
fn a_file_that_is_cut_short_is_named() {
    let shell = Shell::new();
    for name in ["a.txt.gz", "a.txt.zst", "a.parquet"] {
        for len in [0, 60] {
            let script = format!(
                "bitfall convert data/friends.txt -o {name}; head -c {len} {name} > cut-{name}; bitfall solve cut-{name}"
            );
            let message = shell.error(&script);
            assert!(message.starts_with(&format!("error: cannot read cut-{name}: ")), "{message}");
            assert!(message.contains("cut short") && message.lines().count() == 1, "{message}");
        }
    }
}

#[test]
fn csv_marks_an_invalid_board_and_parquet_refuses_to() {
    let shell = Shell::new();
    shell.write("bad.jsonl", "{\"id\":\"x\",\"board\":[\"?\"]}\n{\"board\":[\"AA\",\"AA\"]}\n");
    let (status, table, _) = shell.run("bitfall solve bad.jsonl --keep-going --format tsv");
    let expected = "id\tm\tn\tboard\tanswer\trounds\nx\t\t\t\tinvalid\t\n\t2\t2\t[\"AA\",\"AA\"]\t4\t1\n";
    assert_eq!((status, table.as_str()), (2, expected));
    assert!(
        shell
            .error("bitfall solve bad.jsonl --keep-going -o a.parquet")
            .contains("cannot mark an invalid board")
    );
}

#[test]
fn a_late_field_gets_the_hint_that_drops_it() {
    let shell = Shell::new();
    let script = "bitfall convert data/friends.txt data/friends.jsonl -o a.parquet";
    let message = shell.error(script);
    assert!(
        message.contains("the field \"id\" of board 1") && message.contains("hint: --drop id"),
        "{message}"
    );
    assert!(!shell.path("a.parquet").exists());
    assert_eq!(shell.run(&format!("{script} --drop id,answer,rounds")), success(""));
}
