//! Boards, back ends and progress.

use std::sync::Mutex;

use bitfall::{Backend, BackendError, Blocks, Board, Cause, Friends, Job};

use crate::{common, file};

#[test]
fn a_board_is_checked_however_it_is_made() {
    let too_wide = Board::<Friends>::from_rows(["A".repeat(65)]);
    assert_eq!(too_wide, Err(Cause::SizeOutOfRange { rows: 1, cols: 65 }));
    let endless = Board::<Blocks>::from_rows(std::iter::repeat([0]));
    assert_eq!(endless, Err(Cause::SizeOutOfRange { rows: 65, cols: 1 }));
    assert_eq!("".parse::<Board<Friends>>(), Err(Cause::SizeOutOfRange { rows: 0, cols: 0 }));
    assert_eq!("1 2/AA/AA".parse::<Board<Friends>>(), Err(Cause::SurplusRow));
    assert_eq!("Aa/aA".parse::<Board<Friends>>(), Err(Cause::MixedCase { letter: 'A', row: 1, col: 2 }));
    assert_eq!(
        "1 1 1 1".parse::<Board<Blocks>>(),
        Err(Cause::BrokenPiece { id: 1, row: 1, col: 1, cells: 4 })
    );
}

#[test]
fn back_ends_are_found_by_name() {
    assert_eq!("auto".parse(), Ok(Backend::best()));
    assert_eq!("sse9".parse::<Backend>(), Err(BackendError::Unknown("sse9".into())));
    let available: Vec<String> = Backend::available().map(|backend| backend.to_string()).collect();
    for name in Backend::NAMES {
        let expected = if available.contains(&name.into()) {
            Ok(name.into())
        } else {
            Err(BackendError::Unsupported(name))
        };
        assert_eq!(name.parse::<Backend>().map(|backend| backend.to_string()), expected);
    }
    assert_eq!(available.last().unwrap(), "portable");
    // CI sets this for each emulated processor, so that a run cannot silently miss its back end.
    if let Ok(expected) = std::env::var("EXPECTED_BACKEND") {
        assert_eq!(available[0], expected);
    }
}

#[test]
fn a_slice_is_solved_in_order_on_any_number_of_threads() {
    let boards = common::boards::<Friends>(10, 9000, 9);
    let expected: Vec<_> = boards.iter().map(Board::solve_by_reference).collect();
    for threads in [1, 2, 5] {
        assert!(Job::new().threads(threads).solve_boards(&boards) == expected);
    }
    assert_eq!(Job::new().solve_boards::<Blocks>(&[]), []);
}

#[test]
fn progress_rises_to_the_total() {
    let (input, reports) = (file("2 2\nAA\nAA\n".repeat(700_000)), Mutex::new(Vec::new()));
    let record = |progress: bitfall::Progress| {
        reports.lock().unwrap().push((progress.done.boards, progress.done.bytes, progress.total_bytes));
    };
    Job::new().on_progress(record).answers(&input).unwrap();
    let reports = reports.into_inner().unwrap();
    assert!(reports.len() > 2 && reports.is_sorted());
    assert_eq!(reports.last(), Some(&(700_000, 7_000_000, Some(7_000_000))));
}
