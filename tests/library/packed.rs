//! The packed format: released files, damage, and files made to mislead.

use bitfall::{Blocks, Damage, Error, Format, Friends, Job, PuzzleKind};

use crate::common::{self, Draw, Rng};
use crate::second_reader::{self, number};
use crate::{convert, file, jobs, solve, stream};

/// Version 1 files and what they hold. They never change: every release must open them.
const GOLDEN: [(&[u8], &str); 2] = [
    (include_bytes!("../golden/friends-v1.bfb"), include_str!("../golden/friends.jsonl")),
    (include_bytes!("../golden/blocks-v1.bfb"), include_str!("../golden/blocks.jsonl")),
];

#[test]
fn golden_files_are_read_and_written_unchanged() {
    for (packed, records) in GOLDEN {
        for job in jobs() {
            assert_eq!(
                String::from_utf8(convert(&job, stream(packed), Format::Jsonl).unwrap()).unwrap(),
                records
            );
            assert_eq!(job.answers(stream(packed)).unwrap(), job.answers(stream(records)).unwrap());
            assert!(convert(&job, stream(records), Format::Packed).unwrap() == packed);
        }
    }
}

fn sample<P: Draw>(count: usize, longest: usize) -> (Vec<u8>, String) {
    let records = common::jsonl(&common::boards::<P>(8, count, longest));
    (convert(&Job::new(), stream(&records), Format::Packed).unwrap(), records)
}

#[test]
fn a_reader_written_from_the_specification_reaches_any_board() {
    let golden = GOLDEN.map(|(packed, records)| (packed.to_vec(), records.to_owned()));
    for (packed, records) in
        golden.into_iter().chain([sample::<Friends>(2100, 20), sample::<Blocks>(2100, 20)])
    {
        let step = records.lines().count() / 100 + 1;
        for (index, line) in records.lines().enumerate().step_by(step) {
            let mut expected: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
            expected.retain(|key, _| key != "m" && key != "n");
            assert_eq!(second_reader::record(&packed, index), expected);
        }
    }
}

fn damage(bytes: &[u8]) -> Damage {
    match Job::new().threads(1).answers(stream(bytes)) {
        Err(Error::Damaged { damage, .. }) => damage,
        other => panic!("{other:?}"),
    }
}

#[test]
fn any_flipped_bit_is_an_error() {
    for (mut packed, _) in [sample::<Friends>(8, 10), sample::<Blocks>(3, 6)] {
        for bit in 0..8 * packed.len() {
            packed[bit / 8] ^= 1 << (bit % 8);
            damage(&packed);
            packed[bit / 8] ^= 1 << (bit % 8);
        }
    }
}

#[test]
fn any_missing_tail_is_an_error() {
    let (packed, _) = sample::<Friends>(1030, 2);
    for len in 1..packed.len() {
        assert_eq!(damage(&packed[..len]), Damage::Truncated, "{len}");
    }
    let last_block = number(&packed[packed.len() - 8..]);
    let (answers, error) = solve(&Job::new(), &file(&packed[..last_block]));
    assert_eq!(answers.len(), 1030);
    assert!(
        matches!(error, Some(Error::Damaged { offset, damage: Damage::Truncated, .. }) if offset == last_block as u64)
    );
}

fn blocks_of(packed: &[u8]) -> Vec<&[u8]> {
    let (header, mut rest) = packed.split_at(64);
    let blocks = std::iter::from_fn(|| rest.split_off(..number(rest.get(4..8)?)));
    [header].into_iter().chain(blocks).collect()
}

#[test]
fn sound_blocks_in_the_wrong_place_are_an_error() {
    let pack = |board: &str| convert(&Job::new(), stream(&board.repeat(2048)), Format::Packed).unwrap();
    let (ours, theirs) = (pack("2 2\nAA\nAB\n"), pack("2 2\nAA\nBA\n"));
    let (&[header, first, second, last], foreign) = (&blocks_of(&ours)[..], blocks_of(&theirs)[2]) else {
        panic!("not two blocks")
    };
    assert_eq!(damage(&[header, second, first, last].concat()), Damage::Sequence);
    assert_eq!(damage(&[header, first, last].concat()), Damage::Sequence);
    assert_eq!(damage(&[header, first, first, last].concat()), Damage::Sequence);
    assert_eq!(damage(&[header, first, foreign, last].concat()), Damage::Sequence);
    assert_eq!(damage(&ours.repeat(2)), Damage::TrailingBytes);
}

#[test]
fn a_later_version_and_the_other_puzzle_are_named() {
    let mut packed = GOLDEN[0].0.to_vec();
    let other = Job::new().puzzle(PuzzleKind::Blocks).answers(stream(&packed));
    assert!(matches!(other, Err(Error::WrongPuzzle { found: PuzzleKind::Friends, .. })), "{other:?}");
    packed[8] = 2;
    let checksum = crc32fast::hash(&packed[..60]);
    packed[60..64].copy_from_slice(&checksum.to_le_bytes());
    assert_eq!(damage(&packed), Damage::UnknownVersion(2));
}

/// Makes the checksums of a file with one block of boards right again.
fn reseal(packed: &mut [u8], end: usize) {
    let checksum = crc32fast::hash(&packed[68..end]).to_le_bytes();
    packed[64..68].copy_from_slice(&checksum);
    packed[end + 20..end + 24].copy_from_slice(&crc32fast::hash(&checksum).to_le_bytes());
    let checksum = crc32fast::hash(&packed[end + 4..]).to_le_bytes();
    packed[end..end + 4].copy_from_slice(&checksum);
}

#[test]
fn crafted_files_cause_no_panic() {
    let (rng, mut opened) = (&mut Rng::new(9), 0);
    let samples = [
        sample::<Friends>(6, 64),
        sample::<Friends>(30, 12),
        sample::<Blocks>(4, 40),
        sample::<Blocks>(70, 9),
    ];
    for (packed, _) in samples {
        let end = number(&packed[packed.len() - 8..]);
        for _ in 0..600 {
            let mut crafted = packed.clone();
            for _ in 0..=rng.below(4) {
                let reach = rng.pick(&[40, 300, end - 80]);
                let at = (80 + rng.below(reach)).min(end - 1);
                let run = at..end.min(at + rng.pick(&[1, 1, 1, 2, 200]));
                crafted[run].fill(rng.pick(&[0, 1, 2, 3, 4, 8, 9, 63, 64, 65, 128, 255]));
            }
            reseal(&mut crafted, end);
            for job in jobs() {
                let solved = job.answers(stream(&crafted)).is_ok();
                opened += usize::from(solved);
                assert_eq!(convert(&job, stream(&crafted), Format::Jsonl).is_ok(), solved);
                let mut solve = bitfall::Solve::to(bitfall::Output::writer("nowhere", std::io::sink()));
                solve = solve.format(Format::Packed);
                assert!(job.solve([stream(&crafted)], solve).is_err() || solved);
            }
        }
    }
    assert!(opened > 300, "only {opened} crafted files reached a kernel");
}
