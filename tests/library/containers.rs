//! What tables and compressed files have in common, the CSV writer, compression and UTF-16.

#![cfg(feature = "parquet")]

use std::fs;
use std::io::{Read, Write};
use std::sync::Mutex;

use bitfall::{Blocks, Convert, Error, Format, Friends, Input, Job, Unheld};

use crate::common::{self, Draw};
use crate::{convert, file, jobs, solve, stream, trickle};

pub const FRIENDS: &str = include_str!("../../data/friends.jsonl");
pub const BLOCKS: &str = include_str!("../../data/blocks.jsonl");

pub fn text<'a>(input: impl Into<Input<'a>>, format: Format) -> String {
    String::from_utf8(convert(&Job::new(), input, format).unwrap()).unwrap()
}

/// A file that pyarrow, pandas, polars or `datasets` wrote.
pub fn case(name: &str) -> Vec<u8> {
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
fn wrappings_are_recognised_from_the_content() {
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{FRIENDS}").encode_utf16().flat_map(order).collect()
    };
    let (front, back) = FRIENDS.split_at(100);
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(28).unwrap();
    long.write_all(FRIENDS.as_bytes()).unwrap();
    for bytes in [
        [gzip(front), gzip(""), gzip(back)].concat(),
        [b"\x50\x2a\x4d\x18\x01\0\0\0?".to_vec(), zstd(front), zstd(""), zstd(back)].concat(),
        utf16(u16::to_le_bytes),
        gzip(utf16(u16::to_be_bytes)),
        zstd(gzip(FRIENDS)),
        long.finish().unwrap(),
        gzip(case("friends-pandas")),
    ] {
        assert_eq!(text(&file(&bytes), Format::Jsonl), FRIENDS);
        assert_eq!(text(trickle(&bytes, 1), Format::Jsonl), FRIENDS);
    }
}

#[test]
fn a_wrapping_that_is_not_taken_off_is_named() {
    let tar = |mark: &str| format!("{:\0<257}{mark:\0<255}2 2\nAA\nAA\n", "boards.txt").into_bytes();
    for (bytes, name) in [
        (b"\xfd7zXZ\0\0\x04".to_vec(), "xz"),
        (b"BZh91AY&SY".to_vec(), "bzip2"),
        (b"PK\x03\x04\x14\0".to_vec(), "xlsx"),
        (tar("ustar"), "tar"),
        (gzip(tar("ustar  ")), "tar"),
    ] {
        let error = Job::new().answers(stream(&bytes)).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("unpack it"), "{error}");
    }
    assert_eq!(Job::new().answers(stream("BZh\nBZh\n")).unwrap(), [0]);
}

/// Where each archive of a file that bitfall wrote ends, going by the lengths that they state.
fn archive_ends(bytes: &[u8]) -> Vec<usize> {
    let next = |&end: &usize| match &bytes[end..] {
        [] => None,
        member @ [0x1f, ..] => Some(end + 1 + usize::from(u16::from_le_bytes([member[16], member[17]]))),
        frame => Some(end + zstd::zstd_safe::find_frame_compressed_size(frame).unwrap()),
    };
    std::iter::successors(Some(0), next).skip(1).collect()
}

#[test]
fn threads_that_share_archives_read_what_one_decoder_would() {
    let boards = common::boards::<Friends>(2, 100, 40);
    let (records, answers) = (common::jsonl(&boards).repeat(200), common::answers(&boards).repeat(200));
    assert!(records.len() > 9 << 20);
    let crowd = Job::new().threads(4);
    for (name, foreign) in [("a.jsonl.gz", gzip(FRIENDS)), ("a.jsonl.zst", zstd(FRIENDS))] {
        let whole = saved(&crowd, stream(&records), name);
        let ends = archive_ends(&whole);
        assert!(ends.len() > 9 && ends.last() == Some(&whole.len()), "{name}");
        let expected = [answers.clone(), crowd.answers(stream(FRIENDS)).unwrap(), answers.clone()].concat();
        assert!(crowd.answers(&file([&*whole, &foreign, &whole].concat())).unwrap() == expected, "{name}");

        // An archive that states no length leaves all that follows it to one decoder.
        let unmeasured =
            if name.ends_with("gz") { gzip("") } else { b"\x28\xb5\x2f\xfd\0\0\x01\0\0".to_vec() };
        let end = ends[ends.len() * 9 / 10];
        let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
        for damaged in [flipped(end - 1), flipped(end - 3), flipped(end + 1), whole[..end + 30].to_vec()] {
            let [(shared, error), (alone, expected)] = [damaged.clone(), [&*unmeasured, &damaged].concat()]
                .map(|bytes| solve(&crowd, stream(&bytes)));
            assert!(matches!(error, Some(Error::Read { .. })), "{name}: {error:?}");
            assert_eq!(error.map(|error| error.to_string()), expected.map(|error| error.to_string()));
            assert!(!shared.is_empty() && shared == alone && answers.starts_with(&shared), "{name}");
        }
    }
}

#[test]
fn the_stated_length_of_a_gzip_member_is_only_a_hint() {
    let (job, records) = (Job::new(), FRIENDS.repeat(200));
    let (whole, answers) =
        (saved(&job, stream(&records), "a.jsonl.gz"), job.answers(stream(&records)).unwrap());
    for length in [0, 3, 17, 30, archive_ends(&whole)[0] as u16, u16::MAX] {
        let forged = [&whole[..16], &length.to_le_bytes(), &whole[18..]].concat();
        assert_eq!(job.answers(stream(&forged)).unwrap(), answers, "{length}");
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
fn any_name_of_a_column_reads_back() {
    for name in ["1) note", "f(x", "time (ms)", "Time\\nin ms", "a\\\"b"] {
        let record = format!("{{\"id\":7,\"board\":[[0]],\"answer\":0,\"{name}\":9}}\n");
        for format in [Format::Csv, Format::Tsv] {
            assert_eq!(text(trickle(text(stream(&record), format).as_bytes(), 3), Format::Jsonl), record);
        }
    }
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
