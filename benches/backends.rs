//! Each back end against the run's own, and against the baseline built for its kind of processor.

use bitfall::Backend;

use crate::harness::table::{nanoseconds, times};
use crate::harness::{Bench, Dataset, MEGABYTE, Result};

const BYTES: usize = 100 * MEGABYTE;

pub fn run(bench: &Bench) -> Result {
    let own = bench.backend;
    let backends: Vec<_> = [own].into_iter().chain(Backend::available().filter(|&it| it != own)).collect();
    bench.tabulate("backends", "Back end", |workload| {
        let data = Dataset::new(bench, workload, BYTES)?;
        let mut routes = Vec::new();
        for &backend in &backends {
            let solve = |file| data.solve(&format!("{file} --backend {backend}"));
            let trio = [data.baseline(backend)?, solve("boards.txt"), solve("boards.bfb")];
            routes.extend(trio.map(|route| (backend, route)));
        }
        let results = bench.race_labelled(routes)?;
        let mut column = Vec::new();
        for trio in results.chunks(3) {
            let (backend, baseline) = trio[0];
            for (place, input) in [(1, "text"), (2, "packed")] {
                let (time, own_time) = (trio[place].1, results[place].1);
                if backend == own {
                    column.push((format!("{backend}, {input}, ns a board"), nanoseconds(time)));
                } else {
                    column.push((format!("{backend}, {input}, time ÷ {own}"), times(time / own_time)));
                    column.push(("… speed-up over its baseline".into(), times(baseline / time)));
                }
            }
        }
        Ok(column)
    })
}
