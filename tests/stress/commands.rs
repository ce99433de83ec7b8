//! `--cmd`.

use serde_json::json;

use crate::{BITFALL, JAVASCRIPT, Lab, PYTHON};

const READ_AND_PRINT: &str = "
m, n = map(int, input().split())
print('thinking')
print(solution(m, n, [input() for _ in range(m)]))
";

#[test]
fn any_program_can_be_tested() {
    let lab = Lab::with([
        ("my solver.py", format!("{PYTHON}{READ_AND_PRINT}")),
        (
            "a.js",
            format!(
                "{JAVASCRIPT}const [m, n, ...rows] = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/);\nconsole.log(solution(+m, +n, rows));"
            ),
        ),
    ]);
    let commands =
        format!(r#"--cmd 'cat | python3 "my solver.py"' --cmd 'node a.js' --cmd '"{BITFALL}" solve'"#);
    let reports = lab.reports(&format!("{commands} --puzzle friends --cases 20"));
    assert!(
        reports.iter().all(|report| report["verdict"] == "passed" && report["cases"] == 20),
        "{reports:#?}"
    );
    assert_eq!(lab.report("--cmd 'bitfall solve' --puzzle blocks --cases 20")["verdict"], "passed");
}

#[test]
fn a_command_is_shrunk_and_replayed() {
    let lab = Lab::new();
    let report = lab.report("--cmd 'echo 0' --puzzle friends");
    assert_eq!(report["counterexample"], json!({"board": ["AA", "AA"], "expected": 4, "actual": 0}));
    let crash = lab.stress("--cmd 'echo oops >&2; exit 3' --puzzle friends");
    assert!(crash.stdout.contains("exited with status 3") && crash.stdout.contains("It printed:\n  oops"));
    assert_eq!(lab.run(crash.stdout.lines().last().unwrap()).status, 1);
}

#[test]
fn a_command_reads_only_what_it_names_or_is_allowed() {
    let lab = Lab::with([("a.sh", "cat tables/four"), ("tables/four", "4")]);
    let verdict = |options: &str| {
        lab.report(&format!("{options} --puzzle friends --rows 2 --cols 2 --tiles 1 --cases 2"))["verdict"]
            .take()
    };
    assert_eq!(verdict("--cmd 'cat <tables/four'"), "passed");
    assert_eq!(verdict("--cmd 'sh a.sh'"), "runtime_error");
    assert_eq!(verdict("--cmd 'sh a.sh' --allow-read tables"), "passed");
    assert_eq!(verdict("--cmd 'echo 4 > tables/four && echo 4'"), "runtime_error");
}

#[test]
fn a_command_that_cannot_be_tested_is_refused() {
    let lab = Lab::new();
    assert!(lab.error("--cmd true").contains("--puzzle"));
    assert!(lab.error("--cmd ./missing --puzzle blocks").contains("the command did not start"));
    assert!(lab.error("--cmd true --puzzle blocks --allow-read missing").contains("cannot read missing"));
}
