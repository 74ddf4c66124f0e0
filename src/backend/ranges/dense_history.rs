//! A summary of dense history, so that finding a free block does not take longer with more of it.
//!
//! A dense run says only that no gap between its first and last number is wider than it states. More history cannot
//! make that untrue; less can, so then it is counted again.

use crate::backend::tables::address::IdScope;
use crate::backend::tables::dense_runs::DenseRun;
use crate::backend::tables::{dense_runs, historic_ids};
use crate::db::Store;
use crate::error::Result;
use crate::model::id;
use crate::model::id::Storage;
use crate::model::types::WarehouseId;
use crate::model::value::EMPTY;

const IDS_PER_RUN: u64 = 2000;

/// The numbers that a change made historic, or no longer so, in one domain and country.
#[derive(Default)]
pub struct TouchedNumbers {
    bounds: Option<(u128, u128)>,
    came: u64,
    any_went: bool,
}

impl TouchedNumbers {
    pub fn everything() -> Self {
        Self { bounds: Some((0, Storage::Text.largest())), came: 0, any_went: true }
    }

    pub fn note(&mut self, id: &WarehouseId, came: bool) {
        if let Some(number) = id::number(id) {
            self.bounds = Some(self.bounds.map_or((number, number), |(from, to)| (from.min(number), to.max(number))));
            self.came += u64::from(came);
            self.any_went |= !came;
        }
    }

    pub fn summarise(self, store: &mut Store, scope: IdScope<'_>) -> Result<()> {
        let Some((mut from, mut to)) = self.bounds.filter(|_| self.any_went || self.came >= IDS_PER_RUN) else {
            return Ok(());
        };
        let mut outdated = dense_runs::ending_from(store, scope, from, i32::MAX as usize)?;
        outdated.retain(|run| run.first_id <= to);
        for run in &outdated {
            from = from.min(run.first_id);
            to = to.max(run.last_id);
        }
        let starting_at = |id: u128| DenseRun { address: EMPTY, first_id: id, last_id: id, widest_gap: 0 };
        let mut runs = Vec::new();
        let mut open = None;
        let mut count = 0;
        historic_ids::each_number(store, scope, (from, to), |id| {
            let run = open.get_or_insert_with(|| starting_at(id));
            if id > run.last_id {
                run.widest_gap = run.widest_gap.max(id - run.last_id - 1);
                run.last_id = id;
                count += 1;
            }
            if count == IDS_PER_RUN {
                runs.push(DenseRun { address: scope.number_address(id), ..std::mem::replace(run, starting_at(id)) });
                count = 0;
            }
            Ok(())
        })?;
        dense_runs::replace(store, &outdated, &runs)
    }
}

/// A number up to which no free block of `size` can start, if the dense runs from `from` on show one.
pub fn obstructed_until(store: &mut Store, scope: IdScope<'_>, from: u128, size: u128) -> Result<Option<u128>> {
    let mut reached = None;
    let mut page = 4;
    loop {
        let runs = dense_runs::ending_from(store, scope, reached.unwrap_or(from) + 1, page)?;
        for run in &runs {
            if run.first_id >= reached.map_or(from, |last| last + 1).saturating_add(size) || run.widest_gap >= size {
                return Ok(reached);
            }
            reached = Some(run.last_id);
        }
        if runs.len() < page {
            return Ok(reached);
        }
        page *= 64;
    }
}
