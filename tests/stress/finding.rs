//! Finding, shrinking and explaining failures.

use serde_json::{Value, json};

use crate::{CPP, JAVASCRIPT, Lab, PYTHON, patched, python};

/// A right solution to Block Game, but for `BUG`, which is asked of each piece that can go.
const BLOCKS: &str = "
function solution(board) {
  const [side, pieces] = [board.length, new Map()];
  board.forEach((ids, row) => ids.forEach((id, col) => id && pieces.set(id, [...pieces.get(id) ?? [], [row, col]])));
  for (let round = 1, removed = 0; ; round++) {
    const tops = board.map((_, col) => board.findIndex((ids) => ids[col]));
    const free = [...pieces].filter(([id, cells]) =>
      cells.every(([row]) => cells.every(([, col]) => board[row][col] === id || tops[col] > row)) && !(BUG));
    if (free.length === 0) return removed;
    removed += free.length;
    for (const [id, cells] of free) pieces.delete(id), cells.forEach(([row, col]) => (board[row][col] = 0));
  }
}";

fn size(report: &Value) -> (usize, usize) {
    let rows = report["counterexample"]["board"].as_array().unwrap_or_else(|| panic!("{report}"));
    (rows.len(), rows[0].as_str().map_or(rows.len(), str::len))
}

#[test]
fn the_examples_get_their_verdicts_and_pitfalls() {
    let reports = Lab::new().reports("$EXAMPLES --cases 300");
    let seen: Vec<_> = reports.iter().map(|report| json!([report["verdict"], report["pitfall"]])).collect();
    let passed = || json!(["passed", null]);
    let wrong = |pitfall| json!(["wrong_answer", pitfall]);
    let crash = json!(["runtime_error", "ids-assumed-contiguous"]);
    let marker = wrong("tile-as-empty-marker");
    assert_eq!(seen, [crash, passed(), wrong("single-scan"), marker, passed(), passed(), passed(), passed()]);
    assert_eq!(reports[3]["counterexample"], json!({"board": ["XX", "XX"], "expected": 4, "actual": 0}));
}

#[test]
fn rare_friends_bugs_are_found_by_default() {
    let bug = |condition: &str| {
        let counted = patched(JAVASCRIPT, "for (;;)", "for (let round = 1; ; round++)");
        patched(&counted, "if (tile ===", &format!("if (!({condition}) && tile ==="))
    };
    let lab = Lab::with([
        ("wrong_answer-0-size.js", bug("m === 23 && n === 7")),
        ("wrong_answer-1-corner.js", bug("m === 30 && n === 30 && col === 28 && low === 28")),
        ("wrong_answer-2-letter.js", bug("tile === 'Q' && round === 4")),
        ("wrong_answer-3-rounds.js", bug("round > 200")),
    ]);
    let reports = lab.check_verdicts("");
    assert_eq!((size(&reports[0]), size(&reports[1])), ((23, 7), (30, 30)));
    assert!(size(&reports[2]).0 * size(&reports[2]).1 <= 20, "{}", reports[2]);
    assert!(reports.iter().all(|report| report["pitfall"].is_null()));
}

#[test]
fn rare_blocks_bugs_are_found_by_default() {
    let lab = Lab::with(
        [
            ("wrong_answer-0-size.js", "side === 37"),
            ("wrong_answer-1-corner.js", "side === 50 && board[49][49] === id"),
            ("wrong_answer-2-id.js", "id === 137"),
            ("wrong_answer-3-chain.js", "round > 45"),
            ("wrong_answer-4-many.js", "removed > 150"),
        ]
        .map(|(name, bug)| (name, patched(BLOCKS, "BUG", bug))),
    );
    let reports = lab.check_verdicts("");
    assert_eq!([0, 1, 2].map(|place| size(&reports[place]).0), [37, 50, 4]);
    assert!(reports[..3].iter().all(|report| report["counterexample"]["expected"] == 1));
    assert_eq!(reports[3]["counterexample"]["expected"], 46);
}

#[test]
fn a_pitfall_is_named_only_if_the_solution_behaves_like_it() {
    let marker = patched(&patched(PYTHON, "if tile and", "if tile != 'O' and"), "[\"\"]", "['O']");
    let lab = Lab::with([
        (
            "0.py",
            patched(
                &patched(&marker, "not in matched]", "not in matched and grid[row][col] != 'O']"),
                "{col for _, col in matched}",
                "range(n)",
            ),
        ),
        ("1.py", patched(PYTHON, "if tile and tile ==", "if tile ==")),
        ("2.py", patched(PYTHON, "    grid = [", "    m, n = n, m\n    grid = [")),
        ("3.py", python("return 0")),
        ("4.py", python("raise ValueError")),
        ("5.py", python("return 0 if 'X' in ''.join(board) else right")),
    ]);
    let reports = lab.reports(". --time-limit 500ms");
    let named: Vec<_> = reports.iter().map(|report| report["pitfall"].as_str()).collect();
    assert_eq!(
        named,
        [Some("tile-as-empty-marker"), Some("empty-cells-match"), Some("m-and-n-swapped"), None, None, None]
    );
    assert_eq!(reports[0]["counterexample"]["board"], json!(["OO", "OO"]));
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let lab = Lab::with([("a.py", python("if m < 4: return -1\nraise ValueError(m)"))]);
    lab.write("boards.txt", "5 3\nABC\nDEF\nGHI\nJKL\nMNO\n");
    let report = lab.report("a.py --boards boards.txt");
    assert_eq!((&report["verdict"], &report["message"]), (&json!("runtime_error"), &json!("ValueError: 4")));
    assert_eq!(
        report["counterexample"],
        json!({"board": ["AA", "AA", "AA", "AA"], "expected": 8, "actual": null})
    );
}

#[test]
fn the_printed_command_replays_the_failure_whatever_the_file_is_called() {
    for name in ["it's $(a) b.py", "-a.py", "블록\u{2005}\u{1b}[31m%.py"] {
        let lab = Lab::with([(name, python("print('\\x1b[2Jseen', m)\nreturn right + (m > 30)"))]);
        let first = lab.stress("--rows 31..32 --time-limit 1.5s -- *.py");
        assert!(
            first.stdout.contains("It printed:\n  \\u{1b}[2Jseen 31\n") && !first.stdout.contains('\x1b')
        );
        let again = lab.run(first.stdout.lines().last().unwrap());
        assert_eq!((first.status, again.status), (1, 1), "{}", again.stderr);
        assert_eq!(
            first.stdout.split_once(": wrong answer").unwrap().1,
            again.stdout.split_once(": wrong answer").unwrap().1
        );
    }
}

#[test]
fn other_profiles_give_the_boards_of_gen() {
    let lab = Lab::with([("a.cpp", patched(CPP, "return removed;", "return removed + (removed == 40);"))]);
    let options = "--profile deep --rows 5..9 --seed 3";
    let answers = lab.run(&format!("bitfall gen friends {options} --count 2000 | bitfall solve")).stdout;
    let first = answers.lines().position(|answer| answer == "40").unwrap();
    assert_eq!(lab.report(&format!("a.cpp {options}"))["cases"], first + 1);
    assert_eq!(lab.report("a.cpp --profile exhaustive --rows 3 --cols 3")["cases"], 512);
}

#[test]
fn boards_and_sizes_that_do_not_fit_are_refused() {
    let lab = Lab::with([
        ("a.py", PYTHON),
        ("thin.txt", "2 2\nAA\nAA\n1 2\nAA\n"),
        ("lower.txt", "2 2\naa\naa\n"),
        ("none.txt", ""),
    ]);
    lab.write("blocks.txt", "4\n0 2 0 0\n1 2 0 4\n1 2 2 4\n1 1 4 4\n");
    for (arguments, message) in [
        ("--boards thin.txt", "thin.txt: board 2: its number of rows is 1, and must be 2..30"),
        ("--boards lower.txt", "tiles must be A to Z"),
        ("--boards none.txt", "no boards"),
        ("--cases 0", "no boards"),
        ("--boards blocks.txt", "it solves friends, but the boards given are for the other puzzle"),
        ("--side 5", "the sizes given are for the other puzzle"),
        ("--rows 65", "rows must lie within 1..64"),
        ("--profile exhaustive", "would never finish"),
        ("--time-limit 0", "above zero"),
        ("--memory-limit lots", "such as 256M"),
    ] {
        let error = lab.error(&format!("a.py {arguments}"));
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(lab.report("a.py --boards thin.txt --rows 1..2")["cases"], 2);
}
