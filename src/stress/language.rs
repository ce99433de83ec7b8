//! The languages: a row of this table, and a driver in `drivers/`, for each.

use std::path::Path;

use super::StressError;
use crate::{Board, Puzzle, PuzzleKind};

/// In commands, `{tool}` is the toolchain's program, `{build}` the folder of the solution and the
/// driver, and `{mib}` the memory limit.
#[derive(Debug)]
pub(super) struct Language {
    pub(super) name: &'static str,
    /// The solution is copied to `submission`, with the first of these.
    pub(super) extensions: &'static [&'static str],
    /// The names that its program goes by, the usual one first.
    pub(super) programs: &'static [&'static str],
    pub(super) package: &'static str,
    /// A script that sees through the shims of version managers. Given the program as `$0`, it prints
    /// the real one, and then a line for each path that it reads and each `NAME=value` that it needs.
    pub(super) locate: &'static str,
    pub(super) driver: &'static [(&'static str, &'static str)],
    /// Ways to compile. Each is tried until one works.
    pub(super) builds: &'static [&'static str],
    /// More arguments for a build with sanitizers.
    pub(super) sanitizers: &'static str,
    pub(super) run: &'static str,
    pub(super) environment: &'static [(&'static str, &'static str)],
    /// What its runtime prints when it is refused memory.
    pub(super) out_of_memory: &'static [&'static str],
    /// For Friends, and then for Block Game.
    signatures: [&'static str; 2],
    /// What comes before a board's opening bracket, for each puzzle.
    list_types: [&'static str; 2],
    brackets: [char; 2],
}

pub(super) static LANGUAGES: [Language; 4] = [
    Language {
        name: "Python",
        extensions: &["py"],
        programs: &["python3", "python"],
        package: "Python 3.8 or later",
        locate: r#""$0" -E -c 'import sys, site; assert sys.version_info >= (3, 8); print(
            sys.executable, sys.prefix + "/pyvenv.cfg", sys.base_prefix + "/lib", *site.getsitepackages(),
            site.getusersitepackages(), "PYTHONUSERBASE=" + site.getuserbase(), sep="\n")'"#,
        driver: &[("driver.py", include_str!("drivers/driver.py"))],
        builds: &[],
        sanitizers: "",
        run: "{tool} -B -Wignore {build}/driver.py {build}/submission.py",
        environment: &[
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
            ("OMP_NUM_THREADS", "1"),
            ("OPENBLAS_NUM_THREADS", "1"),
        ],
        out_of_memory: &["MemoryError"],
        signatures: ["def solution(m, n, board)", "def solution(board)"],
        list_types: ["", ""],
        brackets: ['[', ']'],
    },
    Language {
        name: "Java",
        extensions: &["java"],
        programs: &["java"],
        package: "a JDK, 11 or later",
        locate: r#"home=$("$0" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
            test -x "$home/bin/javac" && printf '%s\n' "$home/bin/java" "$home" &&
            { find "$home/conf" "$home/lib" -type l || true; }"#,
        driver: &[
            ("Build.java", include_str!("drivers/Build.java")),
            ("Driver.java", include_str!("drivers/Driver.java")),
        ],
        builds: &["{tool} -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Xmx1g Build.java"],
        sanitizers: "",
        run: "{tool} -XX:+UseSerialGC -XX:-UsePerfData -XX:ActiveProcessorCount=2 -XX:-OmitStackTraceInFastThrow \
              -Xms16m -Xmn8m -Xmx{mib}m -Xss16m -Djava.io.tmpdir=. -cp {build} Driver {build}/submission.classes",
        environment: &[],
        out_of_memory: &["java.lang.OutOfMemoryError: Java", "java.lang.OutOfMemoryError: Req"],
        signatures: ["int solution(int m, int n, String[] board)", "int solution(int[][] board)"],
        list_types: ["new String[] ", "new int[][] "],
        brackets: ['{', '}'],
    },
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        programs: &["g++", "c++", "clang++"],
        package: "g++",
        locate: r#"machine=$("$0" -dumpmachine) && printf '%s\n' "$0" "${0%/*}/../$machine""#,
        driver: &[
            ("adapter.cpp", include_str!("drivers/adapter.cpp")),
            ("driver.cpp", include_str!("drivers/driver.cpp")),
            ("entry.h", include_str!("drivers/entry.h")),
        ],
        builds: &[
            "{tool} -std=gnu++2a -O2 -w -fmax-errors=3 -pthread adapter.cpp driver.cpp -o program",
            // For code from before names such as `std::size`, or that leans on another library's headers.
            "{tool} -std=gnu++14 -O2 -w -fpermissive -include bits/stdc++.h -pthread adapter.cpp driver.cpp -o program",
        ],
        sanitizers: "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS",
        run: "{build}/program",
        environment: &[
            ("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16:print_legend=0"),
            // Otherwise every child of the driver looks its symbols up again.
            ("LD_BIND_NOW", "1"),
        ],
        out_of_memory: &["std::bad_alloc"],
        signatures: [
            "int solution(int m, int n, vector<string> board)",
            "int solution(vector<vector<int>> board)",
        ],
        list_types: ["", ""],
        brackets: ['{', '}'],
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "cjs", "mjs"],
        programs: &["node", "nodejs"],
        package: "Node.js 16 or later",
        locate: r#""$0" -p process.execPath"#,
        driver: &[("driver.cjs", include_str!("drivers/driver.cjs"))],
        builds: &[],
        sanitizers: "",
        run: "{tool} --max-old-space-size={mib} --v8-pool-size=1 {build}/driver.cjs {build}/submission.js",
        environment: &[],
        out_of_memory: &["heap out of memory", "allocation failed"],
        signatures: ["function solution(m, n, board)", "function solution(board)"],
        list_types: ["", ""],
        brackets: ['[', ']'],
    },
];

impl Language {
    pub(super) fn of(path: &Path) -> Result<&'static Self, StressError> {
        let extension = path.extension().unwrap_or_default();
        let has_it =
            |language: &&Self| language.extensions.iter().any(|it| extension.eq_ignore_ascii_case(it));
        LANGUAGES.iter().find(has_it).ok_or_else(|| {
            let known = LANGUAGES.each_ref().map(|language| format!(".{}", language.extensions[0]));
            StressError::UnknownLanguage { known: known.join(", ") }
        })
    }

    /// The name of the solution's copy.
    pub(super) fn source(&self) -> String {
        format!("submission.{}", self.extensions[0])
    }

    /// What to tell the author of a file with nothing to call.
    pub(super) fn missing_function(&self, puzzle: Option<PuzzleKind>) -> String {
        let [friends, blocks] = self.signatures;
        match puzzle {
            None => format!(
                "nothing to call: define `{friends}` for friends or `{blocks}` for blocks, or test a whole program as a command"
            ),
            Some(puzzle) => {
                format!("nothing to call: define `{}` for {puzzle}", self.signatures[puzzle as usize])
            }
        }
    }

    /// A call of the solution on a board. `receiver` is what comes before the function's name.
    pub(super) fn call<P: Puzzle>(&self, receiver: &str, board: &Board<P>) -> String {
        let [open, close] = self.brackets;
        let spell = |row: &[u8]| match P::KIND {
            PuzzleKind::Friends => format!("\"{}\"", row.escape_ascii()),
            PuzzleKind::Blocks => {
                format!("{open}{}{close}", row.iter().map(u8::to_string).collect::<Vec<_>>().join(", "))
            }
        };
        let rows = board.rows().map(spell).collect::<Vec<_>>().join(", ");
        let sizes = match P::KIND {
            PuzzleKind::Friends => format!("{}, {}, ", board.height(), board.width()),
            PuzzleKind::Blocks => String::new(),
        };
        format!("{receiver}solution({sizes}{}{open}{rows}{close})", self.list_types[P::KIND as usize])
    }
}
