//! `keybridge.run_coverage`: which stored rows each run spoke for. Runs of format 1 have no row here.

use crate::db::{Json, Store, record};
use crate::error::Result;
use crate::model::replay::Coverage;

record! {
    pub struct RunCoverage in "run_coverage" {
        pub run: i64,
        pub coverage: Json<Coverage>,
    }
}

pub fn of_run(store: &mut Store, run: i64) -> Result<Option<Coverage>> {
    Ok(store.records::<RunCoverage>("WHERE run = $1", &[run.into()])?.pop().map(|row| row.coverage.0))
}

pub fn insert(store: &mut Store, run: i64, coverage: Coverage) -> Result<()> {
    store.insert_records([&RunCoverage { run, coverage: Json(coverage) }])
}

pub fn replace(store: &mut Store, run: i64, coverage: Coverage) -> Result<()> {
    store.delete_where::<RunCoverage>("run = $1", &[run.into()])?;
    insert(store, run, coverage)
}
