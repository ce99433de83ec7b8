//! Folders of solutions, reports and saved suites.

use crate::{Lab, PYTHON, python};

fn class() -> Lab {
    Lab::with([
        ("class/=1+1.py", python("return '<script>'")),
        ("class/ann/a.py", PYTHON.into()),
        ("class/bob.py", python("return right + ('Q' in board[0])")),
        ("class/cy.py", python("return right + (m > 4)")),
        ("class/dee.py", "def solution(:".into()),
        ("class/notes.txt", String::new()),
        ("class/.git/hook.py", String::new()),
    ])
}

#[test]
fn a_folder_gives_a_table_in_order() {
    let seen = class().stress("class --cases 200 --threads 3");
    let expected = "\
Solution        Verdict           Boards  Smallest failure
class/=1+1.py   wrong answer           1  AA/AA, expected 4, got '<script>'
class/ann/a.py  passed               200
class/bob.py    wrong answer           4  QQ/QQ, expected 4, got 5
class/cy.py     wrong answer          37  AA/AA/AA/AA/AA, expected 10, got 11
class/dee.py    compile error          0  SyntaxError: invalid syntax
";
    assert_eq!(seen.stdout, expected);
    assert_eq!(
        (seen.status, seen.stderr.as_str()),
        (1, "note: not tested, being in no known language: class/notes.txt\n")
    );
}

#[test]
fn one_bad_file_stops_no_other_and_outranks_a_wrong_one() {
    let seen = class().stress("--json gone.py class/cy.py class/ann --cases 200");
    let verdicts: Vec<_> = seen.reports().iter().map(|report| report["verdict"].to_string()).collect();
    assert_eq!((seen.status, verdicts.join(" ").as_str()), (2, r#"null "wrong_answer" "passed""#));
}

#[test]
fn reports_keep_a_solutions_text_as_text() {
    let lab = class();
    assert_eq!(
        lab.run("cd class && bitfall stress *.py ann --cases 200 --report ../a.csv --report ../a.html")
            .status,
        1
    );
    let (grades, page) = (lab.read("a.csv"), lab.read("a.html"));
    let rows: Vec<_> = grades.lines().collect();
    assert_eq!(rows[0], "solution,puzzle,verdict,passed,cases,seed,board,expected,actual,pitfall,message");
    assert_eq!(rows[1], "'=1+1.py,friends,wrong_answer,0,1,0,AA/AA,4,'<script>',,");
    assert_eq!(rows[5], "ann/a.py,friends,passed,1,200,0,,,,,");
    assert!(
        page.contains("1 passed, 4 failed") && page.contains("&lt;script&gt;") && !page.contains("<script")
    );
    assert_eq!(page.matches("<svg").count(), 3);
}

#[test]
fn a_saved_suite_is_smallest_and_fails_every_wrong_solution() {
    let lab = class();
    let verdicts = |arguments: &str| -> Vec<_> {
        lab.reports(arguments).iter().map(|it| it["verdict"].to_string()).collect()
    };
    let first = verdicts("class --cases 200 --save suite.jsonl");
    assert_eq!(lab.read("suite.jsonl").lines().count(), 1);
    assert_eq!(verdicts("class --boards suite.jsonl"), first);

    lab.write("blocks.py", "def solution(board): return -1");
    assert_eq!(lab.stress("blocks.py class/cy.py --save both.txt").status, 1);
    assert_eq!(lab.read("friends-both.txt"), "5 2\nAA\nAA\nAA\nAA\nAA\n");
    assert_eq!(lab.read("blocks-both.txt"), format!("4\n{}", "0 0 0 0\n".repeat(4)));
}

#[test]
fn outputs_are_checked_before_any_work() {
    let lab = Lab::with([("a.py", PYTHON), ("boards.csv", "board\nAA/AA\n"), ("empty/notes.txt", "")]);
    for (arguments, message) in [
        ("a.py --report a.pdf", "--report writes .html and .csv"),
        ("a.py --save a.py", "--save writes .txt"),
        ("a.py --report missing/a.csv", "cannot write missing/a.csv"),
        ("a.py --save missing/a.txt", "cannot write missing/a.txt"),
        ("gone.py --save a.bfb.gz", "for the text formats"),
        ("a.py --report a.csv --save a.csv", "both an output and the other output"),
        ("a.py --boards boards.csv --save boards.csv", "both an output and an input"),
        ("empty", "holds no Python, Java, C++ or JavaScript file"),
    ] {
        let error = lab.error(arguments);
        assert!(error.contains(message), "{error}");
    }
}
