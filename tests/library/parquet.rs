//! Reading and writing Parquet.

#![cfg(feature = "parquet")]

use std::fmt::Write;
use std::sync::Mutex;

use bitfall::{Blocks, Convert, Error, Format, Friends, Job, Output, PuzzleKind, Solve, Unheld};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, Int32Type};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use serde_json::{Value, json};

use crate::common::{self, Draw, Rng};
use crate::containers::{BLOCKS, FRIENDS, case, text};
use crate::{convert, file, jobs, stream, trickle};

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
    Job::new().puzzle(PuzzleKind::Blocks).solve([stream(&parquet)], keep_going).unwrap();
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
fn damage_to_parquet_without_checksums_is_survived() {
    let (job, rng) = (Job::new().threads(1), &mut Rng::new(0));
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

/// A column of optional values within optional lists, with its definition and repetition levels.
#[derive(Default)]
struct Column<'a> {
    values: Vec<&'a Value>,
    levels: [Vec<i16>; 2],
}

impl<'a> Column<'a> {
    fn push(&mut self, value: &'a Value, depth: i16, repetition: i16) {
        if let Some(items) = value.as_array().filter(|items| !items.is_empty()) {
            for (place, item) in items.iter().enumerate() {
                self.push(item, depth + 1, if place == 0 { repetition } else { depth + 1 });
            }
            return;
        }
        self.values.extend(Some(value).filter(|value| !value.is_null() && !value.is_array()));
        self.levels[0].push(2 * depth + i16::from(!value.is_null()));
        self.levels[1].push(repetition);
    }

    fn write<T: DataType>(&self, group: &mut SerializedRowGroupWriter<'_, Vec<u8>>, to: fn(&Value) -> T::T) {
        let (mut column, [definitions, repetitions]) = (group.next_column().unwrap().unwrap(), &self.levels);
        let values: Vec<_> = self.values.iter().copied().map(to).collect();
        column.typed::<T>().write_batch(&values, Some(definitions), Some(repetitions)).unwrap();
        column.close().unwrap();
    }
}

const COLUMNS: [&str; 4] = ["id", "note", "board", "n"];

/// The records as the library's own writer stores them, whether they are valid or not.
fn stored(puzzle: PuzzleKind, records: &[Value]) -> Vec<u8> {
    let list = |name, item| format!("optional group {name} (LIST) {{ repeated group list {{ {item} }} }}");
    let board = match puzzle {
        PuzzleKind::Friends => list("board", "optional binary element (STRING);".into()),
        PuzzleKind::Blocks => list("board", list("element", "optional int32 element;".into())),
    };
    let schema = format!(
        "message m {{ optional int32 id; optional binary note (STRING); {board} optional int32 n; }}"
    );
    let schema = parse_message_type(&schema).unwrap().into();
    let mut file = SerializedFileWriter::new(Vec::new(), schema, std::sync::Arc::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    for name in COLUMNS {
        let mut column = Column::default();
        for record in records {
            column.push(&record[name], 0, 0);
        }
        if column.values[0].is_string() {
            column.write::<ByteArrayType>(&mut group, |value| ByteArray::from(value.as_str().unwrap()));
        } else {
            column.write::<Int32Type>(&mut group, |value| value.as_i64().unwrap() as i32);
        }
    }
    group.close().unwrap();
    file.into_inner().unwrap()
}

/// Changes a record in one of the ways that a column allows.
fn spoil(record: &mut Value, rng: &mut Rng) {
    let (rows, kind) = (record["board"].as_array_mut().unwrap(), rng.below(12));
    let (row, other) = (rng.below(rows.len()), rng.below(rows.len()));
    match (kind, &mut rows[row]) {
        (0, row) => *row = Value::Null,
        (1, Value::String(row)) => row.clear(),
        (2, Value::String(row)) => row.push('A'),
        (3 | 4, Value::String(row)) => row.replace_range(..1, rng.pick(&["?", "\"", "é", "a"])),
        (1, Value::Array(row)) => row.clear(),
        (2, Value::Array(row)) => row.push(json!(0)),
        (3, Value::Array(row)) => row[0] = json!(rng.pick(&[None, Some(-256), Some(256), Some(255)])),
        // The number of cells stays the same.
        (4, Value::Array(row)) => {
            let cell = row.pop();
            rows[other].as_array_mut().unwrap().extend(cell);
        }
        (5, _) => rows.clear(),
        (6, row) => *rows = vec![row.clone(); 65],
        (7, _) => record["n"] = json!(rng.pick(&[-1, 0, 2])),
        (8, _) => record["id"] = json!(-7),
        _ => record[rng.pick(&COLUMNS)] = Value::Null,
    }
}

fn check_against_json_lines<P: Draw>() {
    let rng = &mut Rng::new(3);
    let boards = [common::boards::<P>(0, 1500, 6), common::boards::<P>(1, 20, 64)].concat();
    let (mut records, mut lines) = (Vec::new(), String::new());
    for (line, board) in common::jsonl(&boards).lines().zip(&boards) {
        let mut record: Value = line.parse().unwrap();
        (record["n"], record["note"]) = (json!(board.width()), json!(rng.pick(&["", "a", "\"\n"])));
        if !records.is_empty() && rng.below(8) == 0 {
            spoil(&mut record, rng);
        }
        let given = COLUMNS.iter().filter(|&name| !record[name].is_null());
        let fields: Vec<_> = given.map(|name| format!("\"{name}\":{}", record[name])).collect();
        writeln!(lines, "{{{}}}", fields.join(",")).unwrap();
        records.push(record);
    }
    let solve = |job: &Job<'_>, bytes: &[u8]| {
        let (mut records, faults) = (Vec::new(), Mutex::new(Vec::new()));
        let solve = Solve::to(Output::writer("memory", &mut records)).format(Format::Jsonl);
        job.solve([stream(bytes)], solve.keep_going(|board| faults.lock().unwrap().push(board.clone())))
            .unwrap();
        (faults.into_inner().unwrap(), records)
    };
    let (expected, parquet) = (solve(&Job::new(), lines.as_bytes()), stored(P::KIND, &records));
    assert!(expected.0.len() > 80);
    for job in jobs() {
        let found = solve(&job, &parquet);
        assert_eq!(found.0, expected.0, "{job:?}");
        assert!(found.1 == expected.1, "{job:?}");
    }
}

#[test]
fn good_and_bad_rows_read_as_the_same_json_lines_would() {
    check_against_json_lines::<Friends>();
    check_against_json_lines::<Blocks>();
}
