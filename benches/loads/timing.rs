//! Times whole commands, for the benchmarks of loads and of publishing.

use std::process::Command;
use std::time::Instant;

use crate::support::{Answer, Engine, Scratch, Site};

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub mebibytes: u64,
}

/// How often each long job is done.
pub fn runs() -> usize {
    std::env::var("KEYBRIDGE_BENCH_RUNS").map_or(3, |runs| runs.parse().unwrap())
}

/// The medians of several things that are measured in turn, so that a slow minute hits them all.
pub fn medians<const N: usize>(runs: usize, measure: impl FnMut(usize) -> [Cost; N]) -> [Cost; N] {
    let all: Vec<_> = (0..runs).map(measure).collect();
    std::array::from_fn(|at| {
        let mut seconds: Vec<_> = all.iter().map(|costs| costs[at].seconds).collect();
        seconds.sort_by(f64::total_cmp);
        Cost { seconds: seconds[runs / 2], mebibytes: all.iter().map(|costs| costs[at].mebibytes).max().unwrap_or(0) }
    })
}

pub fn measured(site: &Site, program: &Command) -> (Cost, Answer) {
    let (peak, mut command) = (site.path().join("peak"), Command::new("time"));
    command.args(["-q", "-f", "%M", "-o"]).arg(&peak).arg(program.get_program()).args(program.get_args());
    command.current_dir(site.path()).envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let start = Instant::now();
    let answer = Site::answer(command);
    let seconds = start.elapsed().as_secs_f64();
    (Cost { seconds, mebibytes: std::fs::read_to_string(peak).unwrap().trim().parse::<u64>().unwrap() / 1024 }, answer)
}

/// What happens between two jobs, and is not timed.
pub fn night(databases: &[&Scratch]) {
    for db in databases.iter().filter(|db| db.engine == Engine::Postgres) {
        db.sql("VACUUM ANALYZE");
        db.sql("CHECKPOINT");
    }
    assert!(Command::new("sync").status().unwrap().success());
}
