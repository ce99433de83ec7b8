//! Files run as they are.

use serde_json::json;

use crate::{CPP, JAVA, JAVASCRIPT, Lab, PYTHON, PYTHON_BLOCKS, patched, python};

/// A byte order mark, CRLF, and a comment in CP949.
fn from_windows(source: &str, comment: &str) -> Vec<u8> {
    [b"\xEF\xBB\xBF", source.replace('\n', "\r\n").as_bytes(), comment.as_bytes(), b" \xC7\xD1\xB1\xDB\r\n"]
        .concat()
}

#[test]
fn awkward_python_runs() {
    let method = "class Solution:\n    def solution(self, m, n, board):\n        return solve(m, n, board)\n";
    let lab = Lab::with([
        ("passed-changes-input.py", python("board.clear()\nreturn right")),
        (
            "passed-prints.py",
            python("print(board); os.write(1, b'7\\n'); print(7, file=sys.stderr)\nreturn right")
                + "print(7)",
        ),
        (
            "passed-reads-input.py",
            format!("{PYTHON}m, n = map(int, input().split())\nprint(solution(m, n, []))"),
        ),
        ("passed-reads-all.py", python("return right") + "data = sys.stdin.read().split()\nint(data[0])"),
        ("passed-reads-descriptor.py", format!("{PYTHON}data = open(0).read().split()\nint(data[0])")),
        (
            "passed-reads-in-main.py",
            python("return right") + "input = sys.stdin.readline\ndef main():\n    int(input())\nmain()",
        ),
        (
            "runtime_error-import.py",
            python("return right") + "input = sys.stdin.readline\nimport no_such_module",
        ),
        ("runtime_error-top-level.py", format!("{PYTHON}'Takes no input.'\nint('')")),
        ("passed-opens-input.py", python("return right") + "sys.stdin = open('input.txt')\nsys.exit()"),
        ("passed-own-main.py", format!("{PYTHON}if __name__ == '__main__':\n    raise ValueError")),
        ("passed-method.py", patched(PYTHON, "def solution(", "def solve(") + method),
        ("passed-whole-float.PY", python("return right / 1")),
        ("passed-blocks.py", PYTHON_BLOCKS.into()),
        (
            "passed-defaults.py",
            patched(PYTHON_BLOCKS, "def solution(", "def solve(")
                + "def solution(board, r=0, c=0):\n    return solve(board)\n",
        ),
        ("wrong_answer-none.py", python("pass")),
        ("wrong_answer-string.py", python("return str(right)")),
        ("runtime_error-exits.py", python("sys.exit(0)")),
        ("runtime_error-vanishes.py", python("os._exit(0)")),
        ("runtime_error-loading.py", format!("{PYTHON}import no_such_module")),
        ("compile_error-syntax.py", "def solution(board:\n".into()),
        ("compile_error-empty.py", String::new()),
    ]);
    lab.write("passed-windows.py", from_windows(PYTHON, "#"));
    let utf16 = format!("\u{FEFF}{PYTHON}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    lab.write("passed-utf16.py", utf16);
    lab.check_verdicts("--cases 40");
    assert!(!lab.stress("runtime_error-loading.py").stdout.contains("driver.py"));
    assert_eq!(lab.report("wrong_answer-string.py")["counterexample"]["actual"], "'4'");
}

#[test]
fn awkward_java_runs() {
    let own_main =
        "public static void main(String[] arguments) { System.exit(3); }\n private static int solution";
    let named = patched(
        &patched(JAVA, "class Solution", "package 카카오.level2;\npublic class 프렌즈4블록"),
        "public int solution",
        own_main,
    );
    let with_test = "@Test void example() { assertEquals(4, solution(2, 2, null)); }\n public int solution";
    let imports = "import org.junit.jupiter.api.Test;\nimport static org.junit.Assert.*;\n";
    let lab = Lab::with([
        ("passed-named.java", patched(&named, "int removed = 0;", "int removed = 0; System.out.println(7);")),
        ("passed-inner.java", format!("public class Main {{\n{JAVA}}}")),
        ("passed-junit.java", format!("{imports}{}", patched(JAVA, "public int solution", with_test))),
        (
            "runtime_error-throws.java",
            "class A { int solution(int[][] board) { return board[4][0]; } }".into(),
        ),
        ("compile_error-syntax.java", "class A { int solution(int[][] board) { return x; } }".into()),
        ("compile_error-nothing.java", "class A { int solve(int[][] board) { return 0; } }".into()),
    ]);
    lab.write("passed-windows.java", from_windows(JAVA, "//"));
    lab.check_verdicts("--cases 40");
    let shown = lab.stress("runtime_error-throws.java").stdout;
    assert!(shown.contains("at A.solution(runtime_error-throws.java:1)"), "{shown}");
    assert!(shown.contains("new A().solution(new int[][] {{0, 0, 0, 0}, "), "{shown}");
}

#[test]
fn awkward_cpp_runs() {
    let own_main =
        "\n#include <cstdio>\nint read, write, link;\nint main() { int x; while (scanf(\"%d\", &x)) {} }\n";
    let method = patched(
        CPP,
        "int solution(int m, int n, vector<string> ",
        "struct Solution { long solution(int m, int n, vector<string> &",
    );
    let lab = Lab::with([
        ("passed-own-main.cpp", patched(CPP, "int removed = 0;", "int removed = 0; puts(\"7\");") + own_main),
        ("passed-method.cc", method + "};"),
        ("passed-old.cpp", patched(&patched(CPP, "int solution", "int size;\nint solution"), "int removed = 0;", "int removed = size = 0;")),
        ("wrong_answer-wide.cpp", "#include <vector>\n#define int long long\nint solution(std::vector<std::vector<int>>) { return -1; }".into()),
        ("runtime_error-throws.cpp", patched(CPP, "board[row][col];", "board.at(30)[col];")),
        ("compile_error-nothing.cpp", "int main() {}".into()),
    ]);
    lab.write("passed-windows.cpp", from_windows(CPP, "//"));
    lab.check_verdicts("--cases 40");
}

#[test]
fn awkward_javascript_runs() {
    let bare = patched(JAVASCRIPT, "module.exports = solution;", "");
    let arrow = patched(&bare, "function solution(m, n, board) {", "const solution = (m, n, board) => {");
    let reads = "const ONE = 1, input = require('fs').readFileSync('input.txt') // or; stdin\n  .toString();\n\
                 const [m, n] = input.split(' '); const NONE = 0\nif (m) console.log(m);\nelse process.exit(1);\n";
    let lab = Lab::with([
        ("passed-reads-first.js", reads.to_owned() + &patched(&arrow, "removed = 0", "removed = NONE * ONE")),
        (
            "runtime_error-reads-strict.js",
            format!("'use strict';\n{reads}{}", patched(&bare, "let removed", "removed")),
        ),
        ("passed-const.js", arrow),
        (
            "passed-renames.mjs",
            format!(
                "import assert, {{\n  strictEqual as eq,\n}} from 'assert';\nimport * as os from 'os';\nimport 'fs';\n\
                 eq(assert.strictEqual, eq);\nos.type();\n{}export {{ solve as solution }};",
                patched(&bare, "function solution", "function solve")
            ),
        ),
        (
            "passed-prints.js",
            patched(&bare, "let removed = 0;", "removed = 0; console.log(board.splice(0));")
                + "console.log(7)",
        ),
        (
            "passed-module.mjs",
            format!(
                "import fs from 'fs';\n{}",
                patched(&bare, "function solution", "export default function solution")
            ),
        ),
        ("passed-reads-input.js", format!("{bare}require('fs').readFileSync('input.txt');")),
        ("wrong_answer-undefined.js", "function solution(board) {}".into()),
        ("runtime_error-strict.js", format!("'use strict';\n{}", patched(&bare, "let removed", "removed"))),
        ("runtime_error-exits.js", "function solution(board) { process.exit(0) }".into()),
        ("compile_error-syntax.js", "function solution(board) {".into()),
        ("compile_error-nothing.js", "function solve(board) {}".into()),
    ]);
    lab.write("passed-windows.js", from_windows(JAVASCRIPT, "//"));
    lab.check_verdicts("--cases 40");
}

#[test]
fn sanitizers_find_what_a_plain_build_gets_away_with() {
    let overread = "int removed = 0; char *row = new char[n]; volatile char past = row[n]; delete[] row;";
    let lab = Lab::with([("a.cpp", patched(CPP, "int removed = 0;", overread)), ("b.cpp", CPP.into())]);
    assert_eq!(lab.report("a.cpp --cases 20")["verdict"], "passed");
    let [caught, clean] = lab.reports("a.cpp b.cpp --cases 300 --sanitize").try_into().unwrap();
    assert_eq!((&caught["verdict"], &clean["verdict"]), (&json!("runtime_error"), &json!("passed")));
    assert!(caught["message"].as_str().unwrap().contains("a.cpp:9"), "{caught}");
}

#[test]
fn a_file_that_cannot_be_run_is_told_what_to_do() {
    let lab = Lab::with([("a.py", "def solve(board): pass"), ("b.py", PYTHON), ("c.rb", "")]);
    let nothing = lab.stress("a.py");
    assert_eq!(nothing.status, 1);
    assert!(nothing.stdout.contains("define `def solution(m, n, board)` for friends"), "{}", nothing.stdout);
    assert!(lab.stress("b.py --puzzle blocks").stdout.contains("define `def solution(board)` for blocks"));
    assert!(lab.error("c.rb").contains("hint: --cmd"));
    assert!(lab.error("missing.py").contains("cannot read missing.py"));

    let bare = lab.run(&format!("PATH=/nowhere '{}' stress --json b.py", crate::BITFALL));
    assert_eq!((bare.status, &bare.reports()[0]["verdict"]), (2, &json!(null)));
    assert!(
        bare.stderr.contains("needs `python3`, which is not on the PATH; install Python"),
        "{}",
        bare.stderr
    );
}

#[test]
fn a_toolchain_behind_a_shim_in_a_home_folder_works() {
    let lab = Lab::with([("a.py", python("import only_here\nreturn right"))]);
    lab.write(
        "home/shims/python3",
        format!("#!/bin/sh\nexec '{}' \"$@\"", lab.path("home/env/bin/python3").display()),
    );
    let seen = lab.run(
        "python3 -m venv --without-pip home/env && chmod +x home/shims/python3 && chmod 700 home &&
         for folder in home/env/lib/python*/site-packages; do touch $folder/only_here.py; done &&
         PATH=$PWD/home/shims:$PATH bitfall stress a.py --cases 5",
    );
    assert_eq!(seen.stdout, "a.py: passed 5 boards (seed 0)\n", "{}", seen.stderr);
}
