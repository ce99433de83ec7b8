//! The heap stays small whatever the input. This binary has one test, as the count is global.

mod common;

use std::io::{self, Write};
use std::path::Path;

use bitfall::dataset::{Generate, Profile, Recipe};
use bitfall::{Blocks, Board, Convert, Format, Friends, Input, Job, Output, Solve};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// A slow consumer, behind which results pile up as far as they may.
struct Slow;

impl Write for Slow {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        std::thread::sleep(std::time::Duration::from_millis(1));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn check(name: &str, path: &Path, format: Format) {
    for input in [Input::path(path), Input::reader(name, std::fs::File::open(path).unwrap())] {
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        let solve = Solve::to(Output::writer("slow", Slow)).format(format);
        let solve = if format.is_binary() { solve } else { solve.keep_going(|_| {}) };
        let job = Job::new().threads(2);
        if name == "long lines" {
            let convert =
                Convert::to(Output::writer("slow", Slow), format).answers_to(Output::writer("slow", Slow));
            job.convert([input], convert).unwrap();
        } else {
            job.solve([input], solve).unwrap();
        }
        let mebibytes = (HEAP.peak_usage() - before) >> 20;
        assert!(mebibytes < 64, "{name} to {format} took {mebibytes} MiB");
    }
}

/// A thread keeps its working memory, so solving a board of a size that it has met takes none.
fn check_one_board<P: common::Draw>() {
    let boards = common::boards::<P>(2, 200, 64);
    let expected: Vec<_> = boards.iter().map(Board::solve).collect();
    HEAP.reset_peak_usage();
    assert!(boards.iter().map(Board::solve).eq(expected.iter().copied()));
    assert_eq!(HEAP.peak_usage(), HEAP.current_usage());
}

#[test]
fn two_threads_need_less_than_64_mib() {
    check_one_board::<Friends>();
    check_one_board::<Blocks>();
    let folder = tempfile::tempdir().unwrap();
    let (path, packed) = (folder.path().join("boards"), folder.path().join("packed"));
    let crowded = |row: usize| {
        (0..64).map(move |col: usize| {
            let (piece, cell) = (row / 2 * 16 + col / 4, (row % 2, col % 4));
            if piece < 254 && matches!(cell, (0, 0) | (1, 0..=2)) { piece as u8 + 1 } else { 0 }
        })
    };
    let long_line = |field| format!("{{\"board\":[\"A\"],\"{field}\":\"{}\"}}\n", "x".repeat(1_048_000));
    let every_field = "{\"board\":[\"A\"],\"id\":\"\",\"answer\":\"\",\"note\":\"\"}\n";
    let widest = |rows: usize, tiles: usize| {
        let row: Vec<u8> = (b'A'..).take(tiles).cycle().take(64).collect();
        Board::<Friends>::from_rows(vec![row; rows]).unwrap().to_string().repeat(2100)
    };
    let every_strip = [5, 9, 17, 33].map(|rows| [2, 4, 8, 16, 26].map(|tiles| widest(rows, tiles)).concat());
    let cases = [
        ("full strips of every kind", every_strip.concat(), 1),
        ("tiny boards", "1 1\nA\n".to_owned(), 20),
        (
            "large boards of one letter",
            Board::<Friends>::from_rows([[b'A'; 64]; 64]).unwrap().to_string(),
            90,
        ),
        (
            "crowded boards",
            Board::<Blocks>::from_rows((0..64).map(|row| crowded(row).collect::<Vec<_>>()))
                .unwrap()
                .to_string(),
            90,
        ),
        ("mixed boards", common::text(&common::boards::<Friends>(0, 3000, 64)), 30),
        ("long lines", every_field.to_owned() + &["id", "answer", "note"].map(long_line).concat(), 70),
        ("invalid lines", "{\"board\":[\"A\"]}\n".to_owned() + &"x\n".repeat(1000), 1),
    ];
    for (name, record, megabytes) in cases {
        std::fs::write(&path, record.repeat(usize::div_ceil(megabytes << 20, record.len()))).unwrap();
        check(name, &path, Format::Jsonl);
        if !record.starts_with('{') {
            check(name, &path, Format::Packed);
            Job::new().convert([&path], Convert::to(&packed, Format::Packed)).unwrap();
            check(name, &packed, Format::Jsonl);
        }
        #[cfg(feature = "parquet")]
        if name != "invalid lines" {
            check(name, &path, Format::Csv);
            check(name, &path, Format::Parquet);
            for (file, format) in [("a.parquet", Format::Parquet), ("a.jsonl.zst", Format::Jsonl)] {
                let wrapped = folder.path().join(file);
                Job::new().convert([&path], Convert::to(&wrapped, format)).unwrap();
                check(name, &wrapped, Format::Jsonl);
            }
        }
    }
    check_datasets(&packed);
}

/// Ten million boards would need more than the bound at eight bytes each.
fn check_datasets(path: &Path) {
    let job = Job::new().threads(2);
    let tiny = Recipe::<Friends>::new().profile(Profile::Uniform).rows(3).cols(3).count(10_000_000);
    let large = Recipe::<Blocks>::new().profile(Profile::Uniform).side(64).pieces(255).count(20_000);
    bounded("gen", 64, || job.generate(&tiny, Generate::to(path, Format::Packed)).unwrap());
    bounded("stats", 96, || job.stats([path]).unwrap());
    bounded("a filter", 64, || job.generate(&tiny.answer(0), Generate::to(path, Format::Packed)).unwrap());
    bounded("large boards", 96, || {
        job.generate(&large, Generate::to(Output::writer("slow", Slow), Format::Jsonl)).unwrap()
    });
}

fn bounded<T>(name: &str, limit: usize, work: impl FnOnce() -> T) {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    work();
    let mebibytes = (HEAP.peak_usage() - before) >> 20;
    assert!(mebibytes < limit, "{name} took {mebibytes} MiB");
}
