//! Every other way to the same answers, as a multiple of the time from text.

use std::fmt::Write;
use std::fs::File;
use std::io::{self, Read};

use bitfall::{Blocks, Friends, Job, Outcome, Puzzle, PuzzleKind};
use flate2::read::MultiGzDecoder;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::{FileReader, SerializedFileReader};

use crate::harness::table::{Column, nanoseconds, times};
use crate::harness::{Bench, Dataset, MEGABYTE, Result, Route};

const BYTES: usize = 100 * MEGABYTE;

pub fn run(bench: &Bench) -> Result {
    bench.tabulate("routes", "Time ÷ text", |workload| {
        let data = Dataset::new(bench, workload, BYTES)?;
        match workload.puzzle {
            PuzzleKind::Friends => measure::<Friends>(bench, &data),
            PuzzleKind::Blocks => measure::<Blocks>(bench, &data),
        }
    })
}

fn measure<P: Puzzle>(bench: &Bench, data: &Dataset<'_>) -> Result<Column> {
    write_files(bench, data)?;
    let boards = data.workload.boards::<P>(data.count)?;
    let job = Job::new().backend(bench.backend).threads(1);
    let all_cores = |file| data.solving(format!("bitfall solve {file}"));
    let open = |file| File::open(bench.path(file));
    let is_whole = |bytes| bytes == data.text.len();

    let cat = bench.line("cat boards.txt | cat").printing(&data.text);
    let parquet = Route::call("parquet", || decode_rows(open("boards.parquet")?), |rows| rows == data.count);
    let zstd = Route::call("zstd", || drain(zstd::Decoder::new(open("boards.txt.zst")?)?), is_whole);
    let gzip = Route::call("flate2", || drain(MultiGzDecoder::new(open("boards.txt.gz")?)), is_whole);
    let answers =
        Route::call("Job::answers", || Ok(job.answers(bench.path("boards.txt"))?), |it| data.are_answers(it));
    let are_right = |outcomes: Vec<Outcome>| data.are_answers(outcomes.iter().map(|it| it.answer));
    let slice = Route::call("Job::solve_boards", || Ok(job.solve_boards(&boards)), are_right);
    let routes = [
        ("Text, ns a board", data.solve("boards.txt")),
        ("Text with CRLF", data.solve("crlf.txt")),
        ("Text from a pipe", data.solving("cat boards.txt | bitfall solve --threads 1")),
        ("… `cat` from a pipe", cat.per(data.count)),
        ("JSON Lines, boards only", data.solve("bare.jsonl")),
        ("… as `gen` writes them", data.solve("boards.jsonl")),
        ("… Python's, more fields", data.solve("python.jsonl")),
        ("CSV", data.solve("boards.csv")),
        ("… all cores", all_cores("boards.csv")),
        ("Parquet", data.solve("boards.parquet")),
        ("… all cores", all_cores("boards.parquet")),
        ("… its decoder alone", parquet.per(data.count)),
        ("Text in .zst", data.solve("boards.txt.zst")),
        ("… all cores", all_cores("boards.txt.zst")),
        ("… its decoder alone", zstd.per(data.count)),
        ("Text in .gz", data.solve("boards.txt.gz")),
        ("… all cores", all_cores("boards.txt.gz")),
        ("… its decoder alone", gzip.per(data.count)),
        ("`Job::answers`", answers.per(data.count)),
        ("`Job::solve_boards`", slice.per(data.count)),
    ];
    let results = bench.race_labelled(routes)?;
    let (label, text) = results[0];
    let multiples = results[1..].iter().map(|&(label, time)| (label.into(), times(time / text)));
    Ok([(label.into(), nanoseconds(text))].into_iter().chain(multiples).collect())
}

fn write_files(bench: &Bench, data: &Dataset<'_>) -> Result {
    let records = data.records()?;
    bench.save("boards.jsonl", &records)?;
    bench.save("python.jsonl", as_from_python(&records)?)?;
    bench.save("crlf.txt", str::from_utf8(&data.text)?.replace('\n', "\r\n"))?;
    // These go through `save` too, to be cached as the text is.
    bench.save("bare.jsonl", bench.run("bitfall convert boards.bfb --format jsonl")?)?;
    for (from, to) in [("jsonl", "csv"), ("jsonl", "parquet"), ("txt", "txt.zst"), ("txt", "txt.gz")] {
        let convert = bench.line(format!("bitfall convert boards.{from} {}", bench.to_stdout(to)?));
        bench.save(&format!("boards.{to}"), convert.output()?)?;
    }
    Ok(())
}

/// The records with the spacing of `json.dumps`, and one more field at each end.
fn as_from_python(records: &str) -> Result<String> {
    let mut spaced = String::new();
    for record in records.replace(',', ", ").replace(':', ": ").lines() {
        writeln!(spaced, r#"{{"split": "train", {}, "weight": 0.25}}"#, &record[1..record.len() - 1])?;
    }
    Ok(spaced)
}

/// Counts the bytes, in pieces as large as a job takes.
fn drain(decoder: impl Read) -> Result<usize> {
    Ok(io::copy(&mut io::BufReader::with_capacity(1 << 20, decoder), &mut io::sink())? as usize)
}

/// Decodes the boards' column of a Parquet file, and counts its rows.
fn decode_rows(file: File) -> Result<usize> {
    let file = SerializedFileReader::new(file)?;
    let columns = file.metadata().file_metadata().schema_descr().columns();
    let board =
        columns.iter().position(|it| it.path().parts()[0] == "board").ok_or("no column has boards")?;
    let groups = (0..file.num_row_groups()).map(|group| {
        match file.get_row_group(group)?.get_column_reader(board)? {
            ColumnReader::ByteArrayColumnReader(rows) => decode_column(rows),
            ColumnReader::Int32ColumnReader(cells) => decode_column(cells),
            _ => Err("the boards have an unknown type".into()),
        }
    });
    groups.sum()
}

fn decode_column<T: DataType>(mut column: ColumnReaderImpl<T>) -> Result<usize> {
    let (mut total, mut definitions, mut repetitions, mut values) = (0, vec![], vec![], vec![]);
    while let (rows @ 1.., ..) =
        column.read_records(64, Some(&mut definitions), Some(&mut repetitions), &mut values)?
    {
        total += rows;
        definitions.clear();
        repetitions.clear();
        values.clear();
    }
    Ok(total)
}
