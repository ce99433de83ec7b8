//! Generated boards: what every profile promises, and what each is for.

use std::collections::{BTreeSet, HashSet};

use bitfall::dataset::{Generate, Profile, Recipe, RecipeError, SizeError};
use bitfall::{Blocks, Board, Error, Format, Friends, Job, Output, Pitfall, Puzzle};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::{convert, file, jobs, stream};

const RANDOM: [Profile; 5] =
    [Profile::Mixed, Profile::Uniform, Profile::Edge, Profile::Deep, Profile::Pitfalls];

fn friends(profile: Profile) -> Recipe<Friends> {
    Recipe::new().profile(profile)
}

fn blocks(profile: Profile) -> Recipe<Blocks> {
    Recipe::new().profile(profile)
}

fn bytes<P: Puzzle>(job: &Job<'_>, recipe: &Recipe<P>, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    job.generate(recipe, Generate::to(Output::writer("memory", &mut bytes), format)).unwrap();
    bytes
}

fn records<P: Puzzle>(recipe: &Recipe<P>) -> Vec<Value> {
    let lines = bytes(&Job::new(), recipe, Format::Jsonl);
    serde_json::Deserializer::from_slice(&lines).into_iter().map(Result::unwrap).collect()
}

fn boards<P: Puzzle>(recipe: &Recipe<P>) -> Vec<Board<P>> {
    Job::new().generate_boards(recipe).unwrap()
}

fn refusal<P: Puzzle>(recipe: &Recipe<P>) -> RecipeError {
    match Job::new().generate_boards(recipe) {
        Err(Error::Recipe(error)) => error,
        other => panic!("{recipe} gave {other:?}"),
    }
}

/// The distinct cells of a board, but for empty ones.
fn symbols<P: Puzzle>(board: &Board<P>) -> BTreeSet<u8> {
    board.rows().flatten().copied().filter(|&cell| cell != 0).collect()
}

/// These are released. If one changes, a seed no longer gives the same boards.
#[test]
fn seeds_give_the_same_boards_on_every_back_end() {
    fn hashes<P: Puzzle>(job: &Job<'_>, recipes: &[Recipe<P>], lines: &mut Vec<String>) {
        for recipe in recipes {
            lines.push(format!("{:016x} {recipe}", xxh3_64(&bytes(job, recipe, Format::Jsonl))));
        }
    }
    for job in jobs() {
        let mut lines = Vec::new();
        for profile in RANDOM {
            let (friends, blocks) = (friends(profile).count(200), blocks(profile).count(100));
            hashes(
                &job,
                &[friends.clone(), friends.rows(1..=64).cols(1..=64).tiles(1..=5).seed(u64::MAX)],
                &mut lines,
            );
            hashes(&job, &[blocks.clone(), blocks.side(1..=64).pieces(0..=255).seed(u64::MAX)], &mut lines);
        }
        let small = friends(Profile::Mixed).rows(2..=3).cols(2..=3).tiles(2).count(300);
        hashes(
            &job,
            &[small.answer(4..).unique(), friends(Profile::Exhaustive).rows(1..=2).cols(2..=3).tiles(3)],
            &mut lines,
        );
        hashes(&job, &[blocks(Profile::Exhaustive).side(3..=4)], &mut lines);
        assert_eq!(lines.join("\n"), include_str!("../golden/seeds.txt").trim_end());
    }
}

#[test]
fn minimal_suites_are_stable_and_catch_everything() {
    fn check<P: Puzzle>(expected: &str) {
        let suite = boards(&Recipe::<P>::new().minimal());
        let catches = |board: &Board<P>| {
            let right = Some(board.solve_by_reference().answer);
            board.mistaken_answers().filter(move |&(_, answer)| answer != right).map(|(pitfall, _)| pitfall)
        };
        assert_eq!(suite.iter().flat_map(catches).collect::<HashSet<_>>().len(), Pitfall::all::<P>().len());
        assert_eq!(suite.iter().map(Board::to_string).collect::<String>(), expected);
    }
    check::<Friends>(include_str!("../golden/minimal-friends.txt"));
    check::<Blocks>(include_str!("../golden/minimal-blocks.txt"));
    let RecipeError::Uncaught(missed) = refusal(&Recipe::<Friends>::new().rows(2).cols(2).minimal()) else {
        panic!()
    };
    assert!(missed.iter().any(|pitfall| pitfall.name == "single-round"));
}

/// Every board is legal, has its number, answer and rounds, and is packed as `convert` would pack it.
fn checked_boards<P: Puzzle>(recipe: &Recipe<P>) -> Vec<Board<P>> {
    let (job, boards, records) = (Job::new(), boards(recipe), records(recipe));
    assert_eq!(boards.len(), records.len());
    for (id, (board, record)) in boards.iter().zip(&records).enumerate() {
        let outcome = Board::<P>::from_rows(board.rows()).unwrap().solve_by_reference();
        let found = ["id", "answer", "rounds"].map(|field| record[field].as_u64().unwrap());
        assert_eq!(found, [id as u64, outcome.answer.into(), outcome.rounds.into()], "{recipe}");
    }
    let repacked = convert(&job, stream(&bytes(&job, recipe, Format::Jsonl)), Format::Packed).unwrap();
    assert!(bytes(&job, recipe, Format::Packed) == repacked, "{recipe}");
    boards
}

#[test]
fn every_profile_keeps_to_the_sizes() {
    for profile in RANDOM {
        for (rows, cols, tiles) in [
            (2..=30, 2..=30, 26),
            (1..=3, 1..=3, 1),
            (7..=7, 5..=5, 2),
            (63..=64, 1..=64, 3),
            (9..=17, 64..=64, 9),
        ] {
            for board in
                checked_boards(&friends(profile).rows(rows.clone()).cols(cols.clone()).tiles(tiles).count(40))
            {
                assert!(rows.contains(&board.height()) && cols.contains(&board.width()));
                assert!(symbols(&board).len() <= tiles && symbols(&board).iter().all(u8::is_ascii_uppercase));
            }
        }
        for (side, pieces) in
            [(4..=50, 1..=200), (1..=4, 0..=9), (4..=50, 100..=100), (9..=9, 7..=7), (64..=64, 255..=255)]
        {
            for board in checked_boards(&blocks(profile).side(side.clone()).pieces(pieces.clone()).count(30))
            {
                assert!(side.contains(&board.height()) && board.height() == board.width());
                assert!(pieces.contains(&symbols(&board).len()), "{profile}: {board}");
                assert!(symbols(&board).iter().all(|&id| usize::from(id) <= 200.max(*pieces.end())));
            }
        }
    }
}

#[test]
fn every_side_takes_as_many_pieces_as_its_area_allows_and_no_more() {
    for side in 3..=31 {
        let (recipe, most) = (blocks(Profile::Uniform).side(side).count(2), side * side / 4);
        assert!(
            checked_boards(&recipe.clone().pieces(most)).iter().all(|board| symbols(board).len() == most)
        );
        assert_eq!(
            refusal(&recipe.pieces(most + 1)),
            SizeError::TooManyPieces { pieces: most + 1, side, most }.into()
        );
    }
}

#[test]
fn a_board_depends_on_neither_the_count_nor_the_threads() {
    let small = friends(Profile::Mixed).rows(2..=4).cols(2..=4);
    for recipe in [small.clone(), small.clone().rounds(1..), small.tiles(2).unique()] {
        let many = bytes(&Job::new().threads(3), &recipe.clone().count(15_000), Format::Jsonl);
        assert!(many == bytes(&Job::new().threads(1), &recipe.clone().count(15_000), Format::Jsonl));
        assert!(many.starts_with(&bytes(&Job::new(), &recipe.count(1500), Format::Jsonl)));
    }
    let large = friends(Profile::Uniform).rows(64).cols(33..=64).count(5000);
    assert!(
        bytes(&Job::new().threads(3), &large, Format::Packed)
            == bytes(&Job::new().threads(1), &large, Format::Packed)
    );
}

#[test]
fn neighbouring_seeds_share_no_board() {
    let all: HashSet<_> = (0..20)
        .flat_map(|seed| boards(&friends(Profile::Uniform).rows(6).cols(6).count(100).seed(seed)))
        .collect();
    assert_eq!(all.len(), 2000);
}

#[test]
fn uniform_cells_are_even_and_independent() {
    for tiles in [2, 3, 7, 26] {
        let (mut by_rank, mut equal, mut letters) = (vec![0.0; tiles], [0.0; 2], BTreeSet::new());
        for board in boards(&friends(Profile::Uniform).rows(30).cols(30).tiles(tiles).count(200)) {
            let (alphabet, cells) =
                (Vec::from_iter(symbols(&board)), board.rows().collect::<Vec<_>>().concat());
            for cell in &cells {
                by_rank[alphabet.binary_search(cell).unwrap()] += 1.0;
            }
            for (equal, distance) in equal.iter_mut().zip([1, 30]) {
                *equal +=
                    cells.iter().zip(cells.iter().cycle().skip(distance)).filter(|(a, b)| a == b).count()
                        as f64;
            }
            letters.extend(alphabet);
        }
        let expected = 180_000.0 / tiles as f64;
        assert!(
            by_rank.iter().chain(&equal).all(|count| (count - expected).abs() < 4.0 * expected.sqrt()),
            "{by_rank:?} {equal:?}"
        );
        assert_eq!(letters.len(), 26);
    }
}

#[test]
fn deep_boards_cover_the_whole_range_of_depths() {
    fn tenths<P: Puzzle>(recipe: &Recipe<P>, most: u16) -> usize {
        let outcomes = Job::new().solve_boards(&boards(recipe));
        outcomes.iter().map(|outcome| (outcome.rounds - 1) * 10 / most).collect::<HashSet<_>>().len()
    }
    for tiles in [3, 5, 26] {
        assert_eq!(
            tenths(&friends(Profile::Deep).rows(30).cols(30).tiles(tiles).count(200), 225),
            10,
            "{tiles}"
        );
    }
    assert!(tenths(&friends(Profile::Deep).rows(30).cols(30).tiles(2).count(200), 225) >= 9);
    let outcomes = Job::new().solve_boards(&boards(&friends(Profile::Deep).rows(30).cols(30).count(100)));
    assert!(outcomes.iter().filter(|outcome| outcome.answer != 4 * outcome.rounds).count() > 50);
    assert_eq!(checked_boards(&blocks(Profile::Deep).side(20).pieces(55..).rounds(18..).count(2)).len(), 2);
    assert_eq!(tenths(&blocks(Profile::Deep).side(50).count(200), 49), 10);
    assert_eq!(checked_boards(&friends(Profile::Deep).rows(30).cols(30).rounds(220..).count(2)).len(), 2);
    assert_eq!(checked_boards(&blocks(Profile::Deep).side(50).rounds(49).count(2)).len(), 2);
}

#[test]
fn edge_boards_reach_every_limit() {
    let drawn = boards(&friends(Profile::Edge).count(1000));
    let seen: HashSet<_> = drawn.iter().map(|it| (it.height(), it.width(), it.solve().answer)).collect();
    for extreme in [
        (2, 2, 0),
        (2, 2, 4),
        (2, 30, 60),
        (30, 2, 60),
        (30, 30, 0),
        (30, 30, 4),
        (30, 30, 899),
        (30, 30, 900),
    ] {
        assert!(seen.contains(&extreme), "{extreme:?}");
    }
    assert!(drawn.iter().any(|board| symbols(board).len() == 26 && board.solve().answer == 900));
    let drawn = boards(&blocks(Profile::Edge).count(1000));
    let seen: HashSet<_> =
        drawn.iter().map(|it| (it.height(), symbols(it).len(), it.solve().answer)).collect();
    for extreme in [(4, 0, 0), (4, 4, 0), (50, 0, 0), (50, 1, 1), (50, 200, 0), (50, 200, 200)] {
        assert!(seen.contains(&extreme), "{extreme:?}");
    }
}

#[test]
fn pitfall_boards_catch_each_mistake_in_turn() {
    fn check<P: Puzzle>() {
        let (count, rounds) = (Pitfall::all::<P>().len(), 20);
        let boards = boards(&Recipe::<P>::new().profile(Profile::Pitfalls).count((count * rounds) as u64));
        for (index, pitfall) in Pitfall::all::<P>().iter().enumerate() {
            let catches = |board: &&Board<P>| {
                board.mistaken_answers().nth(index).unwrap().1 != Some(board.solve().answer)
            };
            assert!(
                boards.iter().skip(index).step_by(count).filter(catches).count() >= rounds - 2,
                "{pitfall}"
            );
        }
    }
    check::<Friends>();
    check::<Blocks>();
}

#[test]
fn no_answer_dominates_the_mixed_profile() {
    fn commonest<P: Puzzle>() -> u16 {
        let mut counts = [0; 901];
        Job::new()
            .solve_boards(&boards(&Recipe::<P>::new().count(4000)))
            .iter()
            .for_each(|it| counts[usize::from(it.answer)] += 1);
        counts.into_iter().max().unwrap()
    }
    assert!(commonest::<Friends>() <= 600 && commonest::<Blocks>() <= 600);
}

#[test]
fn exhaustive_friends_match_the_known_counts_and_keep_their_ids() {
    for (side, squareless) in [(3, 322), (4, 23_858)] {
        assert_eq!(boards(&friends(Profile::Exhaustive).rows(side).cols(side).answer(0)).len(), squareless);
    }
    let recipe = friends(Profile::Exhaustive).rows(2..=3).cols(2).tiles(3);
    assert_eq!(checked_boards(&recipe).into_iter().collect::<HashSet<_>>().len(), 81 + 729);
    let kept: Vec<_> = records(&recipe).into_iter().filter(|record| record["answer"] == 4).collect();
    assert_eq!(records(&recipe.clone().answer(4)), kept);
    assert_eq!(records(&recipe.clone().answer(4).count(5)), kept[..5]);
    assert_eq!(refusal(&recipe.rows(3).tiles(1).answer(4)), RecipeError::NoneKept { boards: 1 });
}

#[test]
fn exhaustive_blocks_match_a_plain_search() {
    /// The ways to choose disjoint pieces, each a set of cells.
    fn layouts(pieces: &[u32], taken: u32) -> u64 {
        let with = |(index, &piece): (usize, &u32)| {
            if piece & taken == 0 { layouts(&pieces[index + 1..], taken | piece) } else { 0 }
        };
        1 + pieces.iter().enumerate().map(with).sum::<u64>()
    }
    let rows = |cells: u32| [0, 4, 8, 12].map(|row| [0, 1, 2, 3].map(|col| (cells >> (row + col) & 1) as u8));
    let pieces: Vec<u32> = (0..1_u32 << 16)
        .filter(|&cells| cells.count_ones() == 4 && Board::<Blocks>::from_rows(rows(cells)).is_ok())
        .collect();
    let recipe = blocks(Profile::Exhaustive).side(4);
    let shapes = |board: &Board<Blocks>| {
        let cells = |id| board.rows().flatten().fold(0, |cells, &cell| cells << 1 | u32::from(cell == id));
        symbols(board).into_iter().map(cells).collect::<BTreeSet<_>>()
    };
    let distinct: HashSet<_> = checked_boards(&recipe).iter().map(shapes).collect();
    assert_eq!([distinct.len() as u64, recipe.check().unwrap()], [layouts(&pieces, 0); 2]);
    assert_eq!(recipe.side(50).pieces(1).check(), Ok(12 * 48 * 49));
}

#[test]
fn a_filter_redraws_only_the_boards_that_fail_it() {
    let recipe = friends(Profile::Uniform).rows(5).cols(5).tiles(3).count(500);
    let passes = |board: &Board<Friends>| board.solve().rounds >= 2 && board.solve().answer <= 10;
    for (plain, filtered) in boards(&recipe).iter().zip(checked_boards(&recipe.rounds(2..).answer(0..=10))) {
        assert!(passes(&filtered) && (*plain == filtered) == passes(plain));
    }
}

#[test]
fn unique_and_exclude_use_up_every_board_and_then_say_so() {
    let recipe = friends(Profile::Uniform).rows(2).cols(2).tiles(1).unique();
    let first = file(bytes(&Job::new(), &recipe.clone().count(20), Format::Text));
    let rest = recipe.clone().seed(1).exclude(first.path());
    let all: HashSet<_> =
        boards(&recipe.count(20)).into_iter().chain(boards(&rest.clone().count(6))).collect();
    assert_eq!(all.len(), 26);
    assert!(matches!(refusal(&rest.count(7)), RecipeError::TooRare { index: 6, .. }));
    assert!(matches!(
        Job::new().generate_boards(&blocks(Profile::Mixed).exclude(first.path())),
        Err(Error::WrongPuzzle { .. })
    ));

    let layouts = blocks(Profile::Exhaustive).side(4);
    let some = file(bytes(&Job::new(), &layouts.clone().count(100), Format::Jsonl));
    assert_eq!(boards(&layouts.clone().exclude(some.path())), boards(&layouts)[100..]);
}

#[test]
fn impossible_requests_are_refused() {
    let message = |recipe: Recipe<Friends>| refusal(&recipe).to_string();
    assert_eq!(
        message(friends(Profile::Mixed).rows(0..=65)),
        "rows must lie within 1..64, and 0..65 does not"
    );
    assert_eq!(
        message(friends(Profile::Deep).rounds(226..)),
        "no board of these sizes has rounds 226..; the most is 225"
    );
    assert!(
        message(friends(Profile::Uniform).rows(2).cols(3).tiles(1).answer(4).count(5000))
            .starts_with("gave up on board 0 after")
    );
    for recipe in [
        friends(Profile::Mixed).answer(1..=3),
        friends(Profile::Deep).answer(7).rounds(2),
        friends(Profile::Edge).answer(4..).rounds(0),
    ] {
        assert_eq!(refusal(&recipe), RecipeError::Contradiction);
    }
    assert!(message(friends(Profile::Exhaustive)).contains("about 8.5e270"));
    assert!(matches!(refusal(&blocks(Profile::Exhaustive)), RecipeError::TooMany { .. }));
}
