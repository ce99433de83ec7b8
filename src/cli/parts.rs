//! `--shard` and `-o DIR/`: running a job as parts.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bitfall::parts::{Done, JobFolder, Ticket};
use bitfall::{Error, Shard, shell};

use super::builder::Builder;
use super::meter::{Meter, Part};
use super::{Failure, files};

#[derive(Debug, clap::Args)]
pub(super) struct ShardOption {
    /// Do only part I of N, counted from 1; `slurm` takes both from a job array. With -o DIR/, the
    /// part goes into a job folder for `merge`
    #[arg(long, value_name = "I/N", value_parser = parse, help_heading = "Work")]
    shard: Option<Shard>,
}

fn parse(text: &str) -> Result<Shard, String> {
    if !text.eq_ignore_ascii_case("slurm") {
        return text.parse().map_err(|error| format!("{error}, or `slurm`"));
    }
    let variable = |name: &str| {
        let name = format!("SLURM_ARRAY_TASK_{name}");
        let value = env::var(&name).ok().and_then(|value| value.parse::<u32>().ok());
        value.ok_or(format!("{name} is not set; submit the job with `sbatch --array=1-N`"))
    };
    let (id, first, last, count) = (variable("ID")?, variable("MIN")?, variable("MAX")?, variable("COUNT")?);
    // In an array such as 3,7 or 5-8, a task cannot tell how many parts the job has.
    if first > 1 || last.checked_sub(first) != count.checked_sub(1) {
        return Err("the job array must be a whole range, 1-N or 0-(N-1); submit all of it again, since finished parts are skipped".into());
    }
    Shard::new(id.saturating_sub(first).saturating_add(1), count).map_err(|error| error.to_string())
}

impl ShardOption {
    pub(super) fn shard(&self) -> Shard {
        self.shard.unwrap_or_default()
    }

    /// Runs this shard in a job folder or, if there is none, every part that is not there yet.
    /// `suggested` is the number of parts for a job that divides itself.
    pub(super) fn run_in(
        &self,
        path: &Path,
        ticket: Ticket,
        suggested: bitfall::Result<u32>,
        meter: &Meter,
        mut work: impl FnMut(Shard, &Path) -> Result<Done, Failure>,
    ) -> Result<(), Failure> {
        let suggested = match suggested {
            Err(Error::Undivided { .. }) if self.shard() == Shard::WHOLE => 1,
            suggested => suggested?,
        };
        let folder = JobFolder::open(path, ticket, self.shard.map_or(suggested, Shard::count))?;
        let shards: Vec<_> = self.shard.map_or_else(|| folder.shards().collect(), |shard| vec![shard]);
        let (mut status, mut boards, mut kept) = (0, 0, 0);
        for (parts_before, &shard) in (0..).zip(&shards) {
            meter.start_part(Part { parts_before, parts: shards.len() as u64, boards_before: boards });
            let (done, was_there) = match folder.run(shard, |file| work(shard, file)) {
                Ok(ran) => ran,
                // The other shards of a job may still be at work.
                Err(failure) if self.shard() != Shard::WHOLE => return Err(failure),
                Err(failure) => {
                    folder.abandon();
                    return Err(failure);
                }
            };
            status = status.max(done.status);
            if was_there {
                kept += 1;
            } else {
                boards += done.boards;
            }
        }
        meter.clear();
        let which = self
            .shard
            .map_or_else(|| format!("All parts ({})", shards.len()), |shard| format!("Part {shard}"));
        let earlier = match (kept, self.shard) {
            (0, _) => String::new(),
            (_, Some(_)) => ", from an earlier run".into(),
            (_, None) => format!(", {kept} from an earlier run"),
        };
        let found = ["", "; something is wrong", "; something is invalid"][usize::from(status.min(2))];
        // A batch job's log gets this line too: it is all that tells a skipped part from a silent failure.
        let _ = writeln!(io::stderr(), "{which} done in {}{earlier}{found}", shell::path(path));
        Failure::from_status(status)
    }
}

/// Adds the inputs that the command line names.
pub(super) fn with_inputs(ticket: Ticket, paths: &[PathBuf]) -> Result<Ticket, Failure> {
    if files::reads_stdin(paths) {
        return Err(Failure::Usage("a job folder cannot resume from standard input; name a file".into()));
    }
    Ok(ticket.given(paths, Ticket::input))
}
