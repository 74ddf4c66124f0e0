//! Random stories of loads, edits, history, decisions, undos and applies, checked after every step.
//!
//! `KEYBRIDGE_STORIES=200` tells that many per test instead of a few; `KEYBRIDGE_SEED=7` starts at that seed.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod bench;
mod checks;
mod connection;
mod drop_folders;
mod filters;
mod journal;
mod mishaps;
mod modes;
mod oracle;
mod publishing;
mod restated;
mod shape;
mod steps;
mod story;
mod world;
mod year;

use story::Story;
use support::Engine;

const AMPLE_MEMORY: usize = 64 << 20;

on_both_engines!(every_step_keeps_the_promises, so_it_does_when_everything_spills, order_never_matters);

fn seeds(engine: Engine, first: u64) -> std::ops::Range<u64> {
    let setting = |name: &str| std::env::var(name).ok().map(|number| number.parse::<u64>().expect(name));
    let (offset, stories) = if engine == Engine::Sqlite { (0, 2) } else { (500_000, 1) };
    let first = setting("KEYBRIDGE_SEED").unwrap_or(first + offset);
    first..first + setting("KEYBRIDGE_STORIES").unwrap_or(stories)
}

/// A step on PostgreSQL takes several times as long.
fn steps(engine: Engine) -> usize {
    if engine == Engine::Postgres && std::env::var_os("KEYBRIDGE_STORIES").is_none() { 40 } else { 60 }
}

fn tell(engine: Engine, seed: u64, memory: usize) {
    let mut story = Story::new(engine, seed, memory, true);
    story.open();
    for step in 1..=steps(engine) {
        if story.step(true) {
            story.check_placement();
        }
        if step % 10 == 0 {
            story.check_everything();
        }
    }
}

fn every_step_keeps_the_promises(engine: Engine) {
    seeds(engine, 0).for_each(|seed| tell(engine, seed, AMPLE_MEMORY));
}

fn so_it_does_when_everything_spills(engine: Engine) {
    seeds(engine, 1_000_000).for_each(|seed| tell(engine, seed, 0));
}

/// Decisions are left out, since they can only be made on what is held at the time. The oracle covers them.
fn order_never_matters(engine: Engine) {
    for seed in seeds(engine, 2_000_000) {
        let mut story = Story::new(engine, seed, AMPLE_MEMORY, false);
        story.open();
        for _ in 0..steps(engine) {
            story.step(false);
        }
        story.check_everything();
        let mut twin = story.retold_in_another_order(engine);
        for (view, rows) in story.snapshot() {
            checks::same(&view, twin.db.rows(&view), rows);
        }
    }
}
