//! Time, memory, output and processes. Every solution here ends by itself if its limit does not hold.

use crate::{Lab, python};

/// Tries one board, which cannot be shrunk.
fn check_verdicts(lab: &Lab, options: &str) {
    lab.write(".board", "2 2\nAA\nAA\n");
    lab.check_verdicts(&format!("--boards .board {options}"));
}

#[test]
fn time_is_limited_whether_spent_or_slept() {
    let spin = "end = time.time() + 60\nwhile time.time() < end: pass";
    let lab = Lab::with([
        ("time_limit-spins.py", python(&format!("{spin}\nreturn right"))),
        ("time_limit-sleeps.py", python("time.sleep(60)\nreturn right")),
        ("time_limit-in-a-child.py", python(&format!("if os.fork(): os.wait(); return right\n{spin}\nos._exit(0)"))),
        ("time_limit-spins.js", "function solution(m, n, b) { for (const end = Date.now() + 6e4; Date.now() < end;); }".into()),
        ("time_limit-spins.java", "class A { int solution(int m, int n, String[] b) { for (long i = 0; i < 1e9; i++) System.nanoTime(); return 4; } }".into()),
    ]);
    check_verdicts(&lab, "--time-limit 200ms --threads 5");
}

#[test]
fn memory_is_limited() {
    let lab = Lab::with([
        ("memory_limit-a.py", python("bytearray(b'x') * (300 << 20)\nreturn right")),
        ("memory_limit-a.cpp", "#include <string>\n#include <vector>\nint solution(int m, int, std::vector<std::string>) { static std::string big; big.assign(300 << 20, 'x'); return big[m] / 30; }".into()),
        ("memory_limit-a.java", "class A { int solution(int m, int n, String[] b) { return new int[75 << 20].length; } }".into()),
        ("memory_limit-a.js", "function solution(m, n, b) { return Array.from({length: 300}, () => Array(1 << 17).fill(0.5)).length }".into()),
        ("passed-modest.py", python("bytearray(b'x') * (50 << 20)\nreturn right")),
    ]);
    check_verdicts(&lab, "--memory-limit 128M --time-limit 20s");
}

#[test]
fn memory_and_output_are_counted_for_each_board() {
    let lab = Lab::with([
        ("passed-leaks.py", python("kept.append(bytearray(b'x') * (8 << 20))\nreturn right") + "kept = []"),
        ("passed-prints.py", python("print('x' * (1 << 20))\nreturn right")),
    ]);
    lab.check_verdicts("--cases 290 --memory-limit 128M");
}

#[test]
fn output_files_and_processes_are_limited() {
    let forks = "for _ in range(300):\n    if os.fork() == 0: time.sleep(20); os._exit(0)\nreturn right";
    let lab = Lab::with([
        ("output_limit-prints.py", python("for _ in range(20): print('x' * (1 << 20))\nreturn right")),
        ("output_limit-prints.js", "function solution(m, n, b) { for (let i = 0; i < 20; i++) console.log('x'.repeat(1 << 20)); return 4 }".into()),
        ("output_limit-one-file.py", python("open('big', 'wb').write(bytes(100 << 20))\nreturn right")),
        ("output_limit-many-files.py", python("for name in range(2000): open(str(name), 'w').close()\nreturn right")),
        ("runtime_error-forks.py", python(forks)),
    ]);
    check_verdicts(&lab, "--time-limit 20s --memory-limit 16G");
}
