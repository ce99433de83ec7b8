//! Shards make up the whole job, whatever the input and wherever they are cut.

use bitfall::dataset::{Generate, Profile, Recipe};
use bitfall::{Blocks, Damage, Error, Format, Friends, Job, Output, Puzzle, Shard, Solve, Undivided};

use crate::common::{self, Draw};
use crate::{convert, file, solve, stream};

fn shards(count: u32) -> impl Iterator<Item = Job<'static>> {
    (1..=count).map(move |number| Job::new().shard(Shard::new(number, count).unwrap()))
}

fn generated<P: Puzzle>(job: &Job<'_>, recipe: &Recipe<P>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    job.generate(recipe, Generate::to(Output::writer("memory", &mut bytes), Format::Jsonl))?;
    Ok(bytes)
}

#[test]
fn shards_of_a_recipe_make_up_its_boards() {
    let small = Recipe::<Friends>::new().rows(2..=4).cols(3);
    let every = small.clone().profile(Profile::Exhaustive);
    let large = small.clone().profile(Profile::Uniform).count(200_001);
    for recipe in
        [small.clone().count(5), small.count(3000).rounds(1..), every.clone(), every.answer(12), large]
    {
        for count in [3, 7] {
            let parts: Vec<_> = shards(count).map(|job| generated(&job, &recipe).unwrap()).collect();
            assert!(parts.concat() == generated(&Job::new(), &recipe).unwrap(), "{recipe}");
        }
    }
}

#[test]
fn indices_past_32_bits_are_right() {
    let last_id = |recipe: &Recipe<Friends>| {
        let job = Job::new().shard(Shard::new(Shard::MAX_COUNT, Shard::MAX_COUNT).unwrap());
        let text = String::from_utf8(generated(&job, recipe).unwrap()).unwrap();
        text.lines().last().unwrap().to_owned()
    };
    let random = Recipe::<Friends>::new().profile(Profile::Uniform).rows(1).cols(1).count(5_000_000_000);
    assert!(last_id(&random).starts_with(r#"{"id":4999999999,"#));
    let every = Recipe::<Friends>::new().profile(Profile::Exhaustive).rows(3).cols(11).answer(33);
    assert_eq!(
        last_id(&every),
        r#"{"id":8589934591,"m":3,"n":11,"board":["BBBBBBBBBBB","BBBBBBBBBBB","BBBBBBBBBBB"],"answer":33,"rounds":1}"#
    );
}

fn check_every_format<P: Draw>() {
    let boards = common::boards::<P>(5, 2500, 9);
    let (text, answers) = (common::text(&boards), common::answers(&boards));
    let converted = [Format::Jsonl, Format::Csv, Format::Packed, Format::Parquet]
        .map(|format| convert(&Job::new(), stream(&text), format).unwrap());
    let spelled =
        [format!("Week 3\n\n{text}"), text.replace('\n', "\r\n\r\n"), text.replace('\n', "\r"), text];
    for bytes in converted.into_iter().chain(spelled.map(String::into_bytes)) {
        let file = file(bytes);
        for count in [2, 3, 61] {
            assert_eq!(
                shards(count).flat_map(|job| job.answers(file.path()).unwrap()).collect::<Vec<_>>(),
                answers
            );
        }
    }
}

#[test]
fn shards_of_a_file_make_up_its_boards() {
    check_every_format::<Friends>();
    check_every_format::<Blocks>();
}

#[test]
fn a_cut_at_any_byte_changes_no_answer_and_no_fault() {
    let text = "title\n2 2\nAA\nAA\n\n2 2\nA?\nAA\n2 3\nAAA\nAAA\nAAA\nAAA\n70 2\nAB\nAB\n1 1\nA\n# note\nBB\n1 1\nA\n// 2 2\nAA\nAA\n1 1\nA\n3 2\nAA\n2 2\nBB\nBB";
    let (first, second) = (file(text), file("board\nAB/AB\nA/AB\n\"[\"\"CC\"\",\n\"\"CC\"\"]\"\n"));
    let run = |job: Job<'_>| {
        let mut lines = Vec::new();
        let solve = Solve::to(Output::writer("memory", &mut lines)).keep_going(|_| {});
        let invalid = job.solve([first.path(), second.path()], solve).unwrap().invalid;
        (lines, invalid)
    };
    let whole = run(Job::new());
    for count in [2, 5, 200] {
        let (lines, invalid): (Vec<_>, Vec<_>) = shards(count).map(run).unzip();
        assert_eq!((lines.concat(), invalid.iter().sum()), whole);
    }
}

#[test]
fn a_shard_of_text_reports_byte_offsets() {
    let good = "2 2\nAA\nAA\n".repeat(100);
    let file = file(format!("{good}2 2\nAA\nA?\n"));
    let (_, Some(Error::Invalid(board))) = solve(&shards(2).last().unwrap(), file.path()) else { panic!() };
    assert_eq!((board.offset, board.board), (Some(good.len() as u64 + 7), 50));
    assert!(board.to_string().contains("byte 1007: board 50 of the shard"));
}

#[test]
fn a_shard_of_a_packed_file_reads_only_its_own_blocks_and_checks_them() {
    let text = common::text(&common::boards::<Friends>(1, 1024, 6)).repeat(8);
    let packed = convert(&Job::new(), stream(&text), Format::Packed).unwrap();
    let mut damaged = packed.clone();
    damaged[packed.len() / 8..packed.len() / 4].fill(0);
    let damaged = file(damaged);
    assert_eq!(shards(2).map(|job| job.answers(damaged.path()).is_ok()).collect::<Vec<_>>(), [false, true]);
    let cut = file(&packed[..packed.len() - 64]);
    assert!(
        shards(3).all(|job| matches!(
            job.answers(cut.path()),
            Err(Error::Damaged { damage: Damage::Truncated, .. })
        ))
    );
}

#[test]
fn what_cannot_be_divided_is_refused_by_every_shard() {
    let reason =
        |error: Error| if let Error::Undivided { reason, .. } = error { reason } else { panic!("{error}") };
    for job in shards(3) {
        assert_eq!(reason(job.answers(stream("2 2\nAA\nAA\n")).unwrap_err()), Undivided::Stream);
        for (text, expected) in
            [("1\n2 2\nAA\nAA\n", Undivided::Counted), (r#"[{"board":["AA","AA"]}]"#, Undivided::Pasted)]
        {
            assert_eq!(reason(job.answers(file(text).path()).unwrap_err()), expected);
        }
        assert_eq!(job.answers(file("").path()).unwrap(), [0_u16; 0]);
        assert_eq!(
            reason(generated(&job, &Recipe::<Blocks>::new().unique()).unwrap_err()),
            Undivided::Unique
        );
        assert_eq!(
            reason(generated(&job, &Recipe::<Blocks>::new().minimal()).unwrap_err()),
            Undivided::Chosen
        );
    }
}
