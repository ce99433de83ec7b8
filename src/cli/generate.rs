//! `bitfall gen`.

use std::io::{self, Write};
use std::path::PathBuf;

use bitfall::dataset::{Generate, Profile, Recipe, Span};
use bitfall::parts::{Content, Ticket};
use bitfall::{Blocks, Format, Friends, Output, Puzzle, PuzzleKind, Shard};

use super::builder::Builder;
use super::layout::LayoutOptions;
use super::meter::Meter;
use super::output::OutputOptions;
use super::parts::ShardOption;
use super::sizes::SizeOptions;
use super::work::{PuzzleName, ThreadOptions};
use super::{Failure, figures};

const EXAMPLES: &str = "\
Examples:
  bitfall gen friends                                     ten mixed boards, as JSON Lines
  bitfall gen blocks --count 10M --seed 7 -o blocks.bfb   a large packed file
  bitfall gen friends --profile deep --rows 30 --cols 30 --rounds 200..
  bitfall gen friends --minimal -o suite.txt --answers answers.txt
  bitfall gen blocks --count 100k --unique --layout huggingface --prompts -o blocks
  bitfall gen friends --count 1B --format packed -o set/  in parts; run it again to resume";

/// Generate boards, with their answers and rounds
///
/// Board i depends only on the options, the seed and i: not on the count, the threads, the back end
/// or the machine. A RANGE is a number, or inclusive as in 2..30.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The puzzle
    #[arg(ignore_case = true)]
    puzzle: PuzzleName,
    /// The kind of boards
    #[arg(long, default_value_t, value_enum, ignore_case = true)]
    profile: Profile,
    /// How many boards, such as 500, 10M or 1e6 [default: 10, or all for exhaustive]
    #[arg(long, value_name = "N", value_parser = super::count::parse)]
    count: Option<u64>,
    /// Draw from this seed; different seeds are independent
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write a smallest suite of small boards that catches every known mistake
    #[arg(long, conflicts_with_all = ["profile", "count"])]
    minimal: bool,
    #[command(flatten)]
    sizes: SizeOptions,
    #[command(flatten)]
    filters: FilterOptions,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputOptions,
    /// Also write the answers to FILE, one a line
    #[arg(long, value_name = "FILE", conflicts_with = "layout")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    layout: LayoutOptions,
    #[command(flatten)]
    work: ThreadOptions,
    #[command(flatten)]
    shard: ShardOption,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
struct FilterOptions {
    /// Keep only boards with such an answer; an end may be left open, as in 1..
    #[arg(long, value_name = "RANGE")]
    answer: Option<Span>,
    /// Keep only boards with so many rounds
    #[arg(long, value_name = "RANGE")]
    rounds: Option<Span>,
    /// Repeat no board
    #[arg(long)]
    unique: bool,
    /// Keep out the boards of FILE; it may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    match args.puzzle.into() {
        PuzzleKind::Friends => generate::<Friends>(args, args.sizes.friends()?),
        PuzzleKind::Blocks => generate::<Blocks>(args, args.sizes.blocks()?),
    }
}

fn generate<P: Puzzle>(args: &Args, sized: Recipe<P>) -> Result<(), Failure> {
    let (recipe, Args { output, layout, .. }) = (args.recipe(sized), args);
    let boards = recipe.check().map_err(bitfall::Error::from)?;
    if args.profile == Profile::Exhaustive {
        let _ = writeln!(io::stderr(), "{} of these sizes", figures::boards(boards));
    }
    let answers = output.second_output(args.answers.as_deref())?;
    let meter = Meter::start("Generated", false, output.is_either_stdout(args.answers.as_deref()));
    let job = |shard| args.work.job(&meter).shard(shard);
    let to = |output, format| Generate::to(output, format).flagged(layout.prompts, Generate::prompts);
    let result = if let Some(folder) = layout.folder(output, &meter)? {
        if args.shard.shard() != Shard::WHOLE {
            return Err(Failure::Usage("a layout is written whole; shard into a job folder with -o DIR/, then run `convert DIR --layout`".into()));
        }
        job(Shard::WHOLE).generate_folder(&recipe, folder)
    } else if let Some(folder) = output.job_folder() {
        if answers.is_some() {
            return Err(Failure::Usage(
                "a job folder keeps the answers with the boards, in any format but text; give --answers to `merge`".into(),
            ));
        }
        let format = output.named_format().unwrap_or(Format::Jsonl);
        let command =
            format!("gen {recipe} --format {format}{}", if layout.prompts { " --prompts" } else { "" });
        let ticket =
            Ticket::new(command, Content::Generated(format)).given(&args.filters.exclude, Ticket::input);
        return args.shard.run_in(folder, ticket, recipe.parts(), &meter, |shard, file| {
            Ok(job(shard).generate(&recipe, to(Output::path(file), format))?.into())
        });
    } else {
        let generate = to(output.output(), output.format()?.unwrap_or(Format::Jsonl));
        job(args.shard.shard()).generate(&recipe, generate.given(answers, Generate::answers_to))
    };
    meter.finish(result, args.answers.is_none())
}

impl Args {
    fn recipe<P: Puzzle>(&self, sized: Recipe<P>) -> Recipe<P> {
        let FilterOptions { answer, rounds, unique, exclude } = &self.filters;
        sized
            .profile(self.profile)
            .seed(self.seed)
            .given(self.count, Recipe::count)
            .given(*answer, Recipe::answer)
            .given(*rounds, Recipe::rounds)
            .given(exclude, Recipe::exclude)
            .flagged(*unique, Recipe::unique)
            .flagged(self.minimal, Recipe::minimal)
    }
}
