//! Parquet, the CSV writer, compression and UTF-16.

#![cfg(feature = "parquet")]

use std::fs;
use std::io::{Read, Write};
use std::sync::Mutex;

use bitfall::{Blocks, Convert, Error, Format, Friends, Input, Job, Output, Solve, Unheld};

use crate::common::{self, Draw};
use crate::{convert, file, jobs, solve, stream, trickle};

const FRIENDS: &str = include_str!("../../data/friends.jsonl");
const BLOCKS: &str = include_str!("../../data/blocks.jsonl");

fn text<'a>(input: impl Into<Input<'a>>, format: Format) -> String {
    String::from_utf8(convert(&Job::new(), input, format).unwrap()).unwrap()
}

/// A file that pyarrow, pandas, polars or `datasets` wrote.
fn case(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/cases/parquet/{name}.parquet", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// What a job writes to a file of this name.
fn saved<'a>(job: &Job<'_>, input: impl Into<Input<'a>>, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    job.convert([input], Convert::to(&path, Format::from_path(name).unwrap())).unwrap();
    fs::read(path).unwrap()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(bytes.as_ref(), 1).unwrap()
}

fn unheld(records: &str, format: Format) -> Unheld {
    match convert(&Job::new().threads(3), stream(records), format) {
        Err(Error::Unheld { unheld, .. }) => unheld,
        other => panic!("{:?}", other.map(|bytes| bytes.len())),
    }
}

#[test]
fn parquet_gives_back_every_record_on_every_back_end() {
    fn check<P: Draw>() {
        let records = common::jsonl(&common::boards::<P>(0, 150, 64));
        let parquet = convert(&Job::new(), stream(&records), Format::Parquet).unwrap();
        for job in jobs() {
            assert!(convert(&job, &file(&records), Format::Parquet).unwrap() == parquet, "{job:?}");
            assert!(convert(&job, &file(&parquet), Format::Jsonl).unwrap() == records.as_bytes(), "{job:?}");
        }
        assert!(text(trickle(&parquet, 3000), Format::Jsonl) == records);
    }
    check::<Friends>();
    check::<Blocks>();
}

#[test]
fn bytes_depend_neither_on_threads_nor_on_how_the_input_arrives() {
    let records = common::jsonl(&common::boards::<Friends>(2, 100, 40)).repeat(130);
    assert!(records.len() > 6 << 20);
    let (input, alone, crowd) = (file(&records), Job::new().threads(1), Job::new().threads(4));
    for name in ["a.parquet", "a.jsonl.zst", "a.csv.gz"] {
        let bytes = saved(&alone, &input, name);
        assert!(saved(&crowd, trickle(records.as_bytes(), 100_000), name) == bytes, "{name}");
        assert!(convert(&crowd, &file(bytes), Format::Jsonl).unwrap() == records.as_bytes(), "{name}");
    }
}

#[test]
fn parquet_from_other_tools_reads_as_the_same_records() {
    for (name, records) in [
        ("friends-pandas", FRIENDS),
        ("friends-datasets", FRIENDS),
        ("blocks-polars", BLOCKS),
        ("blocks-gzip-v2-required", BLOCKS),
        ("blocks-lz4-floats", BLOCKS),
    ] {
        assert_eq!(text(&file(case(name)), Format::Jsonl), records, "{name}");
    }
}

#[test]
fn threads_share_one_large_row_group() {
    let expected: Vec<u16> = (0..40_000).map(|row| if row % 3 == 0 { 2 } else { 3 }).collect();
    let (job, input) = (Job::new().threads(3), file(case("one-group")));
    assert_eq!(job.answers(&input).unwrap(), expected);
    let records = String::from_utf8(convert(&job, &input, Format::Jsonl).unwrap()).unwrap();
    assert!((0..40_000).zip(records.lines()).all(|(id, line)| line.starts_with(&format!("{{\"id\":{id},"))));
}

#[test]
fn other_parquet_columns_are_carried_as_json_or_refused() {
    let fields = case("fields");
    let refusal = convert(&Job::new(), stream(&fields), Format::Jsonl);
    assert!(
        matches!(refusal, Err(Error::Unheld { unheld: Unheld::Opaque { field }, .. }) if field == "image")
    );
    assert_eq!(Job::new().answers(stream(&fields)).unwrap(), [4, 0, 0]);

    let mut records = Vec::new();
    let to_jsonl = Convert::to(Output::writer("memory", &mut records), Format::Jsonl).drop_field("image");
    Job::new().convert([stream(&fields)], to_jsonl).unwrap();
    let expected = concat!(
        r#"{"id":"a\"b","m":2,"n":2,"board":["AA","AA"],"answer":4,"ok":true,"score":1.0,"#,
        r#""big":18446744073709551615,"tags":["x",null],"meta":{"k":-1,"v":[[1,300],[]]},"#,
        r#""pairs":[{"key":"p","value":1},{"key":"q","value":2}],"when":"2024-02-29 12:30:00.000000","#,
        r#""day":"1999-12-31","price":-0.05,"raw":{"a":[1]}}"#,
        "\n",
        r#"{"id":"é\n","m":1,"n":1,"board":["A"],"score":null,"big":0,"tags":[],"#,
        r#""meta":{"k":null,"v":null},"pairs":[],"price":14.00}"#,
        "\n",
        r#"{"m":1,"n":2,"board":["AB"],"answer":0.5,"ok":false,"score":-1e999}"#,
        "\n",
    );
    assert_eq!(String::from_utf8(records).unwrap(), expected);
}

#[test]
fn parquet_keeps_fields_of_every_type() {
    let record = |fields: &str| format!("{{\"board\":[[0]]{fields}}}\n");
    let flags = (0..20).map(|row| record(&format!(",\"flag\":{}", row % 3 == 0)));
    let records =
        record(r#","answer":"none","text":"=\"é\n","score":0.5,"hash":18446744073709551615,"any":1"#)
            + &record(r#","text":"","score":-2.0,"hash":1,"any":{"a":["b"]},"signed":-9223372036854775808"#)
            + &flags.collect::<String>();
    let parquet = convert(&Job::new(), stream(&records), Format::Parquet).unwrap();
    assert_eq!(text(stream(&parquet), Format::Jsonl), records);
}

#[test]
fn an_invalid_parquet_board_is_named_by_its_row() {
    let (mut answers, rows) = (Vec::new(), Mutex::new(Vec::new()));
    let keep_going = Solve::to(Output::writer("memory", &mut answers))
        .keep_going(|board| rows.lock().unwrap().push((board.line, board.board)));
    Job::new().solve([stream(&case("invalid"))], keep_going).unwrap();
    assert_eq!(answers, ("1\n".to_owned() + &"invalid\n".repeat(5)).as_bytes());
    assert_eq!(*rows.lock().unwrap(), [2, 3, 4, 5, 6].map(|row| (row, row)));

    // Read as Block Game, every board is invalid, and the rows are counted past the first batch.
    let parquet = convert(&Job::new(), stream(&"1 1\nA\n".repeat(3000)), Format::Parquet).unwrap();
    rows.lock().unwrap().clear();
    let keep_going = Solve::to(Output::writer("nowhere", std::io::sink()))
        .keep_going(|board| rows.lock().unwrap().push((board.line, board.board)));
    Job::new().puzzle(bitfall::PuzzleKind::Blocks).solve([stream(&parquet)], keep_going).unwrap();
    assert!(rows.into_inner().unwrap().into_iter().eq((1..=3000).map(|row| (row, row))));
}

#[test]
fn unreadable_parquet_is_refused_with_the_cause() {
    for (name, cause) in [("no-board", "has no `board` column"), ("brotli", "compressed with BROTLI")] {
        let error = Job::new().answers(stream(&case(name))).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn damage_is_an_error_and_changes_no_answer() {
    let job = Job::new().threads(1);
    for (name, records) in
        [("a.parquet", FRIENDS), ("a.parquet", BLOCKS), ("a.jsonl.gz", FRIENDS), ("a.jsonl.zst", BLOCKS)]
    {
        let (whole, answers) = (saved(&job, stream(records), name), job.answers(stream(records)).unwrap());
        for at in 4..whole.len() {
            let cut = job.answers(stream(&whole[..at]));
            assert!(matches!(cut, Err(Error::Read { .. })), "{name} cut at {at}: {cut:?}");
            let mut damaged = whole.clone();
            damaged[at] ^= 1 << (at % 8);
            let read = job.answers(stream(&damaged));
            assert!(read.as_ref().map_or(true, |read| *read == answers), "{name} damaged at {at}: {read:?}");
        }
    }
}

#[test]
fn damage_to_parquet_without_checksums_is_survived() {
    let (job, rng) = (Job::new().threads(1), &mut common::Rng::new(0));
    for whole in ["fields", "friends-pandas", "blocks-lz4-floats"].map(case) {
        let refused = (0..400).filter(|_| {
            let mut damaged = whole.clone();
            damaged[rng.below(whole.len())] = rng.below(256) as u8;
            let to_jsonl =
                Convert::to(Output::writer("nowhere", std::io::sink()), Format::Jsonl).drop_field("image");
            job.convert([stream(&damaged)], to_jsonl).is_err()
        });
        assert!(refused.count() > 40);
    }
}

#[test]
fn wrappings_are_recognised_from_the_content() {
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{FRIENDS}").encode_utf16().flat_map(order).collect()
    };
    let (front, back) = FRIENDS.split_at(100);
    for bytes in [
        [gzip(front), gzip(""), gzip(back)].concat(),
        [b"\x50\x2a\x4d\x18\x01\0\0\0?".to_vec(), zstd(front), zstd(""), zstd(back)].concat(),
        utf16(u16::to_le_bytes),
        gzip(utf16(u16::to_be_bytes)),
        zstd(gzip(FRIENDS)),
        gzip(case("friends-pandas")),
    ] {
        assert_eq!(text(&file(&bytes), Format::Jsonl), FRIENDS);
        assert_eq!(text(trickle(&bytes, 1), Format::Jsonl), FRIENDS);
    }
}

#[test]
fn damage_is_named_rather_than_the_nonsense_that_it_decodes_to() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all("2 2\nAA\nAA\n".repeat(400_000).as_bytes()).unwrap();
    let mut archive = encoder.finish().unwrap();
    archive[1000] = b'?';
    let error = solve(&Job::new(), stream(&archive)).1.unwrap().to_string();
    assert!(error.starts_with("cannot read stream: the gzip data is damaged"), "{error}");
}

#[test]
fn progress_counts_the_bytes_as_they_are_stored() {
    let records = FRIENDS.repeat(8000);
    for name in ["a.jsonl.zst", "a.parquet"] {
        let (input, reports) = (file(saved(&Job::new(), stream(&records), name)), Mutex::new(Vec::new()));
        let len = input.as_file().metadata().unwrap().len();
        Job::new().on_progress(|progress| reports.lock().unwrap().push(progress)).answers(&input).unwrap();
        let reports = reports.into_inner().unwrap();
        assert!(reports.len() > 1 && reports.iter().all(|report| report.total_bytes == Some(len)), "{name}");
        assert_eq!(reports.last().unwrap().done.bytes, len, "{name}");
    }
}

#[test]
fn outputs_without_boards_are_still_valid() {
    let saved = |name| saved(&Job::new(), stream(""), name);
    let mut header = String::new();
    flate2::read::GzDecoder::new(&saved("a.csv.gz")[..]).read_to_string(&mut header).unwrap();
    assert_eq!(header, "board\n");
    for name in ["a.txt.gz", "a.jsonl.zst", "a.csv", "a.parquet"] {
        let bytes = saved(name);
        assert!(!bytes.is_empty() && Job::new().answers(stream(&bytes)).unwrap().is_empty(), "{name}");
    }
}

#[test]
fn csv_has_the_columns_that_the_records_have() {
    let records = concat!(
        r#"{"z":[1,2],"board":["AB","CD"],"rounds":0}"#,
        "\n",
        r#"{"id":"x","board":["A"],"a,b":null,"z":-1.5}"#,
        "\n",
    );
    let csv = "id,m,n,board,rounds,z,\"a,b\"\n,2,2,\"[\"\"AB\"\",\"\"CD\"\"]\",0,\"[1,2]\",\nx,1,1,\"[\"\"A\"\"]\",,-1.5,null\n";
    assert_eq!(text(stream(records), Format::Csv), csv);
    assert_eq!(text(stream("2 3\n1 0 0\n1 1 1\n"), Format::Tsv), "board\n[[1,0,0],[1,1,1]]\n");
}

#[test]
fn csv_text_is_never_a_formula() {
    for (json, cell) in [
        ("=1+1", "'=1+1"),
        ("-2", "'-2"),
        ("+a", "'+a"),
        ("''@a", "'''@a"),
        ("\\ta", "\"'\ta\""),
        ("\\r", "\"'\r\""),
        ("'a", "'a"),
        ("a;=1", "\"a;=1\""),
        ("a\\n\\\"b", "\"a\n\"\"b\""),
        (" a", "\" a\""),
    ] {
        let record = format!("{{\"board\":[[0]],\"=x\":\"{json}\"}}\n");
        let csv = text(stream(&record), Format::Csv);
        assert_eq!(csv, format!("board,'=x\n\"[[0]]\",{cell}\n"));
        assert_eq!(text(stream(&csv), Format::Jsonl), record);
    }
}

#[test]
fn csv_and_tsv_give_back_every_record_on_every_back_end() {
    fn check<P: Draw>() {
        let records = common::jsonl(&common::boards::<P>(0, 60, 64));
        for job in jobs() {
            for format in [Format::Csv, Format::Tsv] {
                let table = convert(&job, stream(&records), format).unwrap();
                assert!(text(stream(&table), Format::Jsonl) == records, "{format} {job:?}");
            }
        }
    }
    check::<Friends>();
    check::<Blocks>();
}

#[test]
fn a_field_that_does_not_fit_a_table_is_refused() {
    let first = format!("{{\"board\":[\"A\"],\"id\":1,\"note\":\"{}\"}}\n", "x".repeat(1000)).repeat(7000);
    let late = first.clone() + "{\"board\":[\"A\"],\"late\":1}\n";
    let retyped = first + "{\"board\":[\"A\"],\"id\":\"x\"}\n";
    assert_eq!(unheld(&retyped, Format::Parquet), Unheld::OtherType { field: "id".into(), board: 7001 });
    assert!(text(stream(&retyped), Format::Csv).ends_with("\nx,1,1,\"[\"\"A\"\"]\",\n"));
    let sparse: Vec<_> = (0..1001).map(|key| format!(",\"k{key}\":1")).collect();
    for format in [Format::Csv, Format::Parquet] {
        assert_eq!(unheld(&late, format), Unheld::Late { field: "late".into(), board: 7001 });
        assert_eq!(unheld(r#"{"board":["A"],"k":1,"k":2}"#, format), Unheld::Repeated { field: "k".into() });
        let too_many = unheld(&format!("{{\"board\":[\"A\"]{}}}", sparse.concat()), format);
        assert_eq!(too_many, Unheld::TooMany { field: "k1000".into(), limit: 1000 });
    }
}
