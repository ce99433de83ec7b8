//! The verdict is that of a fresh process for each board.

use serde_json::json;

use crate::{CPP, JAVA, JAVASCRIPT, Lab, patched, python};

#[test]
fn state_that_leaks_between_calls_fails_no_one() {
    let java = patched(
        &patched(JAVA, "int removed = 0;", ""),
        "static final char",
        "static int removed; static final char",
    );
    let lab = Lab::with([
        ("passed-global.py", python("total.append(right)\nreturn sum(total)") + "total = []"),
        ("passed-static.java", java),
        ("passed-global.cpp", patched(CPP, "int removed = 0;", "static int removed = 0;")),
        ("passed-global.js", patched(JAVASCRIPT, "let removed = 0;", "") + "let removed = 0;"),
        ("passed-implicit.js", patched(JAVASCRIPT, "let removed = 0;", "globalThis.removed ??= 0;")),
    ]);
    assert!(lab.check_verdicts("--cases 400").iter().all(|report| report["cases"] == 400));
    assert!(lab.stress("passed-global.py --cases 300").stderr.contains("every board was given fresh state"));
}

#[test]
fn state_outside_the_solution_fails_no_one() {
    let lab = Lab::with([
        ("passed-file.py", python("open('mark', 'x').close()\nreturn right")),
        (
            "passed-prototype.js",
            patched(JAVASCRIPT, "let removed = 0;", "let removed = Math.calls ?? 0; Math.calls = 1;"),
        ),
    ]);
    lab.check_verdicts("--cases 20");
}

#[test]
fn state_does_not_hide_a_failure() {
    // It is wrong only on its first call, and only on a board too large for the opening ones.
    let lab = Lab::with([(
        "a.py",
        python("calls.append(1)\nreturn right + (len(calls) == 1 and m == 8)") + "calls = []",
    )]);
    let report = lab.report("a.py");
    assert_eq!(report["counterexample"]["board"].as_array().unwrap().len(), 8);
}

#[test]
fn the_lowest_failing_index_is_reported_on_any_threads() {
    let lab = Lab::with([("a.py", python("return right + (m == 8 and right > 20)"))]);
    let first = lab.report("a.py --threads 1");
    for threads in [2, 7] {
        assert_eq!(lab.report(&format!("a.py --threads {threads}")), first);
    }
    let cases = first["cases"].as_u64().unwrap();
    assert_eq!(lab.report(&format!("a.py --cases {}", cases - 1))["verdict"], "passed");
    assert_ne!(lab.report("a.py --seed 1")["cases"], cases);
}

#[test]
fn waiting_for_a_processor_or_a_moment_is_no_time_out() {
    let burn = "start = time.process_time()\nwhile time.process_time() < start + 0.1: pass\nreturn right";
    let lab = Lab::with([("passed-sleeps.py", python("time.sleep(0.6)\nreturn right"))]);
    (0..16).for_each(|copy| lab.write(&format!("passed-{copy}.py"), python(burn)));
    lab.check_verdicts("--cases 1 --threads 17 --time-limit 400ms");
}

#[test]
fn every_board_keeps_to_the_sizes_in_force() {
    let lab = Lab::with([
        (
            "official.py",
            python(
                "assert 2 <= m == len(board) <= 30 and 2 <= n <= 30\nassert all(len(row) == n and row.isalpha() and row.isupper() for row in board)\nreturn right",
            ),
        ),
        ("wrong.py", python("return -1")),
        ("blocks.py", "def solution(board): return -1".into()),
    ]);
    assert_eq!(lab.report("official.py --cases 6000")["verdict"], "passed");
    let board = |arguments| lab.report(arguments)["counterexample"]["board"].take();
    assert_eq!(board("wrong.py"), json!(["AA", "AA"]));
    assert_eq!(board("wrong.py --rows 3..9 --cols 4"), json!(["AAAA", "AAAA", "AAAA"]));
    assert_eq!(board("wrong.py --rows 1..9 --cols 1..9"), json!(["A"]));
    assert_eq!(board("blocks.py"), json!(vec![[0; 4]; 4]));
    let crowded: Vec<Vec<u8>> = serde_json::from_value(board("blocks.py --side 6..9 --pieces 3")).unwrap();
    assert_eq!((crowded.len(), crowded.concat().iter().sum::<u8>()), (6, 4 * (1 + 2 + 3)));
}

#[test]
fn a_run_for_a_time_prints_the_matching_cases() {
    let lab = Lab::with([("a.py", python("return right"))]);
    let seen = lab.stress("a.py --json --time 300ms");
    let cases = &seen.reports()[0]["cases"];
    assert_eq!(seen.stderr, format!("note: a.py: --cases {cases} repeats this test\n"));
    assert_eq!(lab.stress(&format!("a.py --json --cases {cases}")).stdout, seen.stdout);
}
