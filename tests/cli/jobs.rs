//! Job folders and `merge`: nothing finished is lost, and nothing partial is accepted.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::{Shell, success};

const GEN: &str = "bitfall gen friends --count 5000 --seed 3";

impl Shell {
    /// Runs each of `count` shards of a command, and returns their exit statuses.
    pub(crate) fn run_shards(&self, command: &str, count: u32) -> Vec<i32> {
        (1..=count).map(|number| self.run(&format!("{command} --shard {number}/{count}")).0).collect()
    }
}

#[test]
fn merged_parts_are_the_bytes_of_one_run() {
    let shell = Shell::new();
    for parts in ["packed", "jsonl", "csv", "parquet"] {
        assert_eq!(shell.run_shards(&format!("{GEN} --format {parts} -o {parts}/"), 3), [0; 3]);
        for extension in ["bfb", "jsonl", "csv", "txt"] {
            let script = format!(
                "bitfall merge {parts} -o a.{extension} --answers a && {GEN} -o b.{extension} --answers b && cmp a.{extension} b.{extension} && cmp a b"
            );
            assert_eq!(shell.run(&script), success(""), "{parts} to {extension}");
        }
        assert_eq!(shell.run(&format!("bitfall solve {parts} | cmp - b")), success(""));
    }
    assert_eq!(shell.run_shards(&format!("{GEN} --format text -o text/"), 2), [0; 2]);
    assert_eq!(shell.run("bitfall merge text | cmp - b.txt"), success(""));
    assert!(shell.error("bitfall merge text -o x.jsonl").contains("its parts hold boards as text"));

    assert_eq!(shell.run_shards("bitfall solve packed -o answers/", 4), [0; 4]);
    assert_eq!(shell.run("bitfall merge answers | cmp - b"), success(""));
    assert!(shell.error("bitfall stats answers").contains("its parts hold answers, not boards"));
    assert_eq!(
        shell.run("bitfall explain packed --index 4999 > a && bitfall explain b.bfb --index 4999 | cmp - a"),
        success("")
    );
}

#[test]
fn a_part_keeps_its_exit_status_and_so_does_the_merge() {
    let shell = Shell::new();
    shell.write("in.txt", &("2 2\nAA\nAA\n".repeat(9) + "2 2\nA?\nAA\n"));
    for format in ["text", "jsonl", "csv"] {
        let solve = format!("bitfall solve in.txt --keep-going --format {format}");
        for _ in 0..2 {
            assert_eq!(shell.run_shards(&format!("{solve} -o {format}/"), 2), [0, 2]);
        }
        let (merged, whole) = (shell.run(&format!("bitfall merge {format}")), shell.run(&solve));
        assert_eq!((merged.0, merged.1), (whole.0, whole.1));
    }
}

#[test]
fn missing_and_damaged_parts_are_named_and_only_they_are_run_again() {
    let shell = Shell::new();
    let generate = format!("{GEN} -o set/");
    shell.run_shards(&generate, 8);
    shell.run_shards("bitfall gen friends --count 5000 --seed 4 -o other/", 8);
    let harm = "cd set && rm part-00001.* part-00002.json && cp part-00003.json part-00004.json && cp ../other/part-00005.* . \
        && sed -i s/625/626/ part-00006.json && sed -i '9s/answer/Answer/' part-00008.jsonl";
    assert_eq!(shell.run(harm), success(""));
    assert_eq!(
        shell.error("bitfall merge set -o all.jsonl"),
        "error: set: the job is incomplete: of its 8 parts, 1-2 are missing; 4-6, 8 are damaged; run them again, or the whole job\n"
    );
    assert!(shell.error("bitfall solve set").contains("incomplete") && !shell.path("all.jsonl").exists());
    assert_eq!(
        shell.run(&generate),
        (0, String::new(), "All parts (8) done in set/, 2 from an earlier run\n".into())
    );
    assert_eq!(shell.run(&format!("{GEN} > all.jsonl && bitfall merge set | cmp - all.jsonl")), success(""));

    shell.run("sed -i '9s/answer/Answer/' set/part-00008.jsonl");
    assert!(shell.error("bitfall stats set").contains("8 is damaged"));
}

#[test]
fn a_folder_takes_only_its_own_job() {
    let shell = Shell::new();
    shell.run("cp data/friends.txt in.txt && bitfall solve in.txt -o job/ --shard 1/2 && bitfall convert in.txt -o in.txt.gz");
    assert_eq!(
        shell.run("cp in.txt copy.txt && bitfall solve copy.txt -o job/ --shard 2/2 --threads 1").0,
        0
    );
    assert_eq!(
        shell.run("bitfall solve in.txt.gz -o one/ 2> /dev/null && ls one"),
        success("job.json\npart-00001.json\npart-00001.txt\n")
    );
    for (script, cause) in [
        ("bitfall solve in.txt -o job/ --shard 1/3", "divided into 2 parts, not 3"),
        ("bitfall solve in.txt -o job/ --keep-going", "another job, `solve --format text`"),
        ("bitfall gen blocks -o job/", "another job"),
        (
            "sed -i s/CCBDE/CCBDF/ in.txt && bitfall solve in.txt -o job/",
            "in.txt is not the input that its job started with",
        ),
        ("bitfall solve in.txt -o data/", "already holds other files"),
        ("bitfall solve -o new/ < in.txt", "standard input"),
        ("mkfifo pipe && bitfall solve pipe -o new/", "pipe is not"),
        ("bitfall solve in.txt.gz -o new/ --shard 1/2", "convert it to a .bfb"),
        ("cat in.txt | bitfall solve --shard 1/2", "it is a pipe"),
        ("bitfall solve data", "not a job's"),
        ("bitfall merge job -o job/part-00001.txt", "both an output and an input"),
        ("bitfall merge job -o in.txt", "both an output and an input"),
        ("ln job/job.json link && bitfall merge job -o a --answers link", "both an output and an input"),
        ("bitfall gen blocks --shard 0/2", "I from 1 to N"),
        ("sed -i s/version...,/version\\\":2,/ job/job.json && bitfall merge job", "needs a newer bitfall"),
    ] {
        let message = shell.error(script);
        assert!(message.contains(cause), "{script}: {message}");
    }
    assert!(!shell.path("new").exists());
}

#[test]
fn a_job_that_fails_before_its_first_part_leaves_the_folder_free() {
    let shell = Shell::new();
    shell.write("in.txt", "2 2\nAA\nAA\n2 2\nA?\nAA\n");
    assert!(shell.error("bitfall solve in.txt -o job/").contains("board 2"));
    assert!(shell.error("bitfall solve in.txt -o job/ --keep-going").contains("All parts (1) done"));

    assert_eq!(shell.run("bitfall solve in.txt -o begun/ --shard 1/2").0, 0);
    assert!(shell.error("bitfall solve in.txt -o begun/").contains("A?"));
    assert!(shell.error("bitfall solve in.txt -o begun/ --keep-going").contains("another job"));
}

#[test]
fn a_job_array_gives_the_shard() {
    let shell = Shell::new();
    let task = |id: u32, min: u32, max: u32, count: u32| {
        let variables = [("ID", id), ("MIN", min), ("MAX", max), ("COUNT", count)];
        let variables = variables.map(|(name, value)| format!("SLURM_ARRAY_TASK_{name}={value}")).join(" ");
        shell.run(&format!("{variables} bitfall gen blocks --shard slurm"))
    };
    let second = shell.run("bitfall gen blocks --shard 2/4");
    assert_eq!([task(2, 1, 4, 4), task(1, 0, 3, 4)], [second.clone(), second]);
    for partial in [task(3, 3, 3, 1), task(1, 1, 7, 4)] {
        assert!(partial.0 == 2 && partial.2.contains("whole range"));
    }
    assert!(
        shell.error("env -u SLURM_ARRAY_TASK_ID bitfall gen blocks --shard slurm").contains("sbatch --array")
    );
}

#[test]
fn copies_of_every_shard_may_run_at_once() {
    let shell = Shell::new();
    let script = format!(
        "for i in 1 1 2 2 3 3 1 2 3; do ({GEN} -o set/ --shard $i/3 2>> log || touch failed) & done; wait"
    );
    assert_eq!(shell.run(&script), success(""));
    assert!(!shell.path("failed").exists(), "{}", shell.read("log"));
    assert_eq!(
        shell.run(&format!("{GEN} > all.jsonl && bitfall merge set | cmp - all.jsonl && ls -A set | wc -l")),
        success("7\n")
    );
}

#[test]
fn a_job_that_is_killed_again_and_again_loses_nothing_finished() {
    let shell = Shell::new();
    let generate = "bitfall gen friends --profile uniform --rows 6 --cols 6 --count 400k --format packed";
    assert_eq!(shell.run(&format!("{generate} -o whole.bfb && {generate} -o set/ --shard 1/40")).0, 0);
    let finished =
        || (1..=40).filter(|part| shell.path(&format!("set/part-{part:05}.json")).exists()).count();
    // The delays only choose where the kills fall. Each is longer than the last, so the job does end.
    for round in 1.. {
        let before = finished();
        let mut job =
            shell.command(&format!("exec {generate} -o set/")).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(700 * round));
        job.kill().unwrap();
        job.wait().unwrap();
        assert!(finished() >= before);
        let (status, _, message) = shell.run("bitfall merge set -o merged.bfb");
        assert_eq!(status == 0, finished() == 40, "{message}");
        assert!(!message.contains("damaged"), "{message}");
        if status == 0 {
            break;
        }
    }
    assert!(fs::read(shell.path("merged.bfb")).unwrap() == fs::read(shell.path("whole.bfb")).unwrap());
}

#[test]
fn a_part_that_cannot_be_written_is_missing_and_not_damaged() {
    let shell = Shell::new();
    assert_eq!(shell.run(&format!("{GEN} -o set/ --shard 1/3")).0, 0);
    assert!(
        shell
            .error(&format!("trap '' XFSZ; ulimit -f 100; {GEN} -o set/"))
            .contains("cannot write set/part-00002.jsonl")
    );
    assert!(shell.error("bitfall merge set").contains("2-3 are missing; run"));
}

/// These folders are released data, and must never be made again.
#[test]
fn a_folder_of_version_1_is_read_and_resumed() {
    let shell = Shell::new();
    shell.run(&format!("cp -R '{}/tests/golden/job-v1' set", env!("CARGO_MANIFEST_DIR")));
    let generate = "bitfall gen friends --rows 4 --cols 5 --count 6 --format packed";
    assert_eq!(
        shell.run(&format!("{generate} -o set/")).2,
        "All parts (2) done in set/, 2 from an earlier run\n"
    );
    assert_eq!(shell.run(&format!("{generate} > all.bfb && bitfall merge set | cmp - all.bfb")), success(""));
}

#[test]
fn merged_checks_are_the_report_of_one_run() {
    let shell = Shell::new();
    let prepare = format!(
        "{GEN} -o right.jsonl && sed '0~40s/\"answer\":/&1/' right.jsonl > wrong.jsonl \
         && sed '2500s/\\[\"./[\"?/' wrong.jsonl > invalid.jsonl \
         && for to in bfb csv parquet; do bitfall convert wrong.jsonl -o wrong.$to; done \
         && (sed 7d wrong.jsonl; sed -n 9p wrong.jsonl; echo '{{\"id\":\"x\",\"answer\":1}}') | tac > claims.jsonl \
         && (cat right.jsonl; head -n 1 right.jsonl) > twice.jsonl \
         && bitfall convert right.jsonl -o bare.txt --drop id,answer,rounds"
    );
    assert_eq!(shell.run(&prepare), success(""));
    for (check, status) in [
        ("right.jsonl", 0),
        ("wrong.jsonl", 1),
        ("wrong.bfb", 1),
        ("wrong.csv", 1),
        ("wrong.parquet", 1),
        ("invalid.jsonl", 2),
        ("right.jsonl --answers claims.jsonl", 1),
        ("twice.jsonl --answers claims.jsonl", 2),
        ("bare.txt", 2),
    ] {
        shell.run("rm -rf check merged.jsonl whole.jsonl");
        shell.run_shards(&format!("bitfall verify {check} -o check/"), 5);
        for json in ["", "--json"] {
            let merged = shell.run(&format!("bitfall merge check {json} -o merged.jsonl"));
            let whole = shell.run(&format!("bitfall verify {check} {json} -o whole.jsonl"));
            assert_eq!(merged, (status, whole.1, whole.2), "{check}");
            assert_eq!(
                fs::read(shell.path("merged.jsonl")).ok(),
                fs::read(shell.path("whole.jsonl")).ok(),
                "{check}"
            );
        }
    }
    let offset = shell.read("wrong.jsonl").find(r#"{"id":4999,"#).unwrap();
    assert!(
        shell
            .run("bitfall verify wrong.jsonl --shard 300/300")
            .1
            .contains(&format!("wrong.jsonl, byte {offset}, id 4999"))
    );
}

#[test]
fn a_folder_holds_claims_and_claims_in_order_are_not_divided() {
    let shell = Shell::new();
    shell.run_shards(&format!("{GEN} --format packed -o set/"), 3);
    shell.run_shards("bitfall solve set -o answers/", 2);
    for claims in ["set", "answers"] {
        assert!(
            shell
                .run(&format!("bitfall verify set --answers {claims} --json"))
                .1
                .starts_with(r#"{"checked":5000,"right":5000,"#)
        );
    }
    assert!(shell.error("bitfall verify set --answers answers --shard 1/2").contains("give the claims ids"));
    assert_eq!(shell.run_shards("bitfall verify data/friends.jsonl -o few/", 20), [0; 20]);
}
