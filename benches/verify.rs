//! `verify` beside `solve` on the same file, and the ways to pair boards with claims from another.

use std::fmt::Write;

use serde_json::json;

use crate::harness::table::{Column, Table, column, nanoseconds, number, times};
use crate::harness::{Bench, Dataset, MEGABYTE, Result, Route, scramble};

const BYTES: usize = 50 * MEGABYTE;

/// A packed file holds the boards this many times, so that starting the process is a small part of its time.
const COPIES: usize = 16;

const CLAIMS: usize = 5_000_000;

pub fn run(bench: &Bench) -> Result {
    bench.tabulate("verify", "Time ÷ `solve`", |it| compare(bench, &Dataset::new(bench, it, BYTES)?))?;
    bench.publish("joins", &join(bench)?)
}

fn verify<'a>(bench: &'a Bench, args: &str, boards: usize, wrong: usize) -> Route<'a> {
    let line = bench.line(format!("bitfall verify --json {args}")).exiting((wrong > 0).into());
    line.reporting(json!({ "right": boards - wrong, "wrong": wrong })).per(boards)
}

fn compare(bench: &Bench, data: &Dataset<'_>) -> Result<Column> {
    let records = data.records()?;
    let (spoiled, wrong) = spoil_half(&records)?;
    bench.save("claims.txt", &data.answers)?;
    for (name, records) in [("right", records), ("half", spoiled)] {
        bench.save(&format!("{name}.jsonl"), records)?;
        bench.run(format!("bitfall convert {} -o {name}.bfb", format!("{name}.jsonl ").repeat(COPIES)))?;
    }
    let one_thread = |args: &str, copies: usize, wrong: usize| {
        verify(bench, &format!("--threads 1 {args}"), copies * data.count, copies * wrong)
    };
    let solve_packed =
        bench.line("bitfall solve --threads 1 right.bfb").printing(data.answers.repeat(COPIES));
    let [packed, packed_right, packed_half, jsonl, jsonl_right, jsonl_half, text, text_right] =
        bench.race(&[
            solve_packed.per(COPIES * data.count),
            one_thread("right.bfb", COPIES, 0),
            one_thread("half.bfb", COPIES, wrong),
            data.solve("right.jsonl"),
            one_thread("right.jsonl", 1, 0),
            one_thread("half.jsonl", 1, wrong),
            data.solve("boards.txt"),
            one_thread("boards.txt --answers claims.txt", 1, 0),
        ])?;
    Ok(column([
        ("Packed, all right", times(packed_right / packed)),
        ("… half wrong", times(packed_half / packed)),
        ("JSON Lines, all right", times(jsonl_right / jsonl)),
        ("… half wrong", times(jsonl_half / jsonl)),
        ("Text and `--answers`", times(text_right / text)),
    ]))
}

/// The records with a random half of their answers one too high, and how many those are.
fn spoil_half(records: &str) -> Result<(String, usize)> {
    let (mut spoiled, mut wrong) = (String::new(), 0);
    for (index, record) in records.lines().enumerate() {
        let (before, rest) = record.split_once(r#""answer":"#).ok_or("a record has no answer")?;
        let (answer, after) = rest.split_once(',').ok_or("a record has no rounds")?;
        let error = scramble(index) as usize % 2;
        writeln!(spoiled, r#"{before}"answer":{},{after}"#, answer.parse::<usize>()? + error)?;
        wrong += error;
    }
    Ok((spoiled, wrong))
}

fn join(bench: &Bench) -> Result<Table> {
    bench.clear()?;
    let count = bench.scaled(CLAIMS);
    let recipe = format!("friends --rows 6 --cols 6 --tiles 4 --profile uniform --count {count}");
    bench.run(format!("bitfall gen {recipe} -o boards.bfb --answers claims.txt"))?;
    let answers = bench.read("claims.txt")?;
    let mut shuffled: Vec<(usize, &str)> = answers.lines().enumerate().collect();
    shuffled.sort_by_cached_key(|&(id, _)| scramble(id));
    let (mut jsonl, mut csv) = (String::new(), "id,answer\n".to_owned());
    for (id, answer) in shuffled {
        writeln!(jsonl, r#"{{"id":{id},"answer":{answer}}}"#)?;
        writeln!(csv, "{id},{answer}")?;
    }
    bench.save("claims.jsonl", jsonl)?;
    bench.save("claims.csv", csv)?;

    let files = [("In order", "txt"), ("Shuffled, JSON Lines", "jsonl"), ("Shuffled, CSV", "csv")];
    let routes = files
        .map(|(label, it)| (label, verify(bench, &format!("boards.bfb --answers claims.{it}"), count, 0)));
    let mut table = Table::new(&[&format!("{} claims", number(count as f64)), "Seconds", "ns a claim"]);
    for (label, time) in bench.race_labelled(routes)? {
        table.push(label, [number(time * count as f64), nanoseconds(time)]);
    }
    Ok(table)
}
