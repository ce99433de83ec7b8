//! The options, spelled out again: for a job folder, and for replaying a failure.

use bitfall::shell::{self, visible_word};
use bitfall::stress::Solution;

use super::args::{Args, BoardOptions};

impl Args {
    /// The arguments that results depend on, with `solutions` in place of the files and folders given.
    pub(super) fn arguments(&self, solutions: &[Solution]) -> Vec<String> {
        let BoardOptions { cases, time, seed, profile, boards } = &self.boards;
        let mut words: Vec<_> = self.rules().iter().map(|rule| rule.replacen(' ', "=", 1)).collect();
        words.extend(cases.map(|cases| format!("--cases={cases}")));
        words.extend(time.map(|time| format!("--time={}", time.as_secs_f64())));
        words.push(format!("--seed={seed}"));
        words.push(
            boards
                .as_ref()
                .map_or(format!("--profile={profile}"), |path| format!("--boards={}", path.display())),
        );
        words.extend(self.cmd.iter().map(|line| format!("--cmd={line}")));
        words.extend(self.allow_read.iter().map(|path| format!("--allow-read={}", path.display())));
        words.push("--".into());
        words.extend(solutions.iter().filter_map(Solution::path).map(|path| path.display().to_string()));
        words
    }

    /// The options that say which boards are allowed, and how a solution is run.
    fn rules(&self) -> Vec<String> {
        let (Self { sizes, running, .. }, mut words) = (self, Vec::new());
        words.extend(self.work.spelled().strip_prefix(' ').map(String::from));
        let spans = [
            ("rows", sizes.rows),
            ("cols", sizes.cols),
            ("tiles", sizes.tiles),
            ("side", sizes.side),
            ("pieces", sizes.pieces),
        ];
        words.extend(spans.into_iter().filter_map(|(name, span)| Some(format!("--{name} {}", span?))));
        words.extend(running.time_limit.map(|limit| format!("--time-limit {}s", limit.as_secs_f64())));
        words.extend(running.memory_limit.map(|mebibytes| format!("--memory-limit {mebibytes}M")));
        words.extend(running.sanitize.then(|| "--sanitize".into()));
        words.extend(running.trust.then(|| "--trust".into()));
        words
    }

    /// The command that tests one solution, under the same rules, on a board in the text format.
    pub(super) fn replay(&self, solution: &Solution, board: &str) -> String {
        let mut words = Vec::new();
        if let Some(path) = solution.path() {
            words.push(shell::path(path));
        } else {
            words.push(format!("--cmd {}", visible_word(solution.name())));
            words.extend(self.allow_read.iter().map(|path| format!("--allow-read={}", visible_word(path))));
        }
        words.extend(self.rules());
        format!("printf '{}' | bitfall stress {} --boards -", board.escape_default(), words.join(" "))
    }
}
