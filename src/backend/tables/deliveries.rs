//! When a feed delivered, from `keybridge.run_files` and `keybridge.runs`.

use super::run_files::RunFile;
use super::runs::StoredRun;
use crate::db::{Store, literal, record};
use crate::error::Result;
use crate::model::lateness::Deliveries;
use crate::model::status::RunStatus;
use crate::model::types::FeedName;
use crate::model::value::{Text, parse_timestamp};

const PAGE: usize = 200;

record! {
    pub struct Delivered {
        pub run: i64,
        pub as_of: Text,
    }
}

/// Those of one layout, or else of the whole feed. Reads only as far back as the rule looks.
pub fn last_of(store: &mut Store, feed: &FeedName, layout: Option<&str>) -> Result<Deliveries> {
    let (files, runs, loaded) = (store.name_of::<RunFile>(), store.name_of::<StoredRun>(), RunStatus::Loaded);
    let of_layout = layout.map_or_else(String::new, |layout| format!(" AND f.layout = {}", literal(layout)));
    let with_files = format!(
        "SELECT f.run, r.as_of FROM {files} f JOIN {runs} r ON r.run = f.run \
         WHERE f.feed = $1 AND f.is_delivery = 1 AND r.status = '{loaded}' AND f.run < $2 AND r.run < $2{of_layout} \
         ORDER BY f.run DESC LIMIT {PAGE}"
    );
    // Format 1 listed no files, and had no layouts.
    let before_the_upgrade = format!(
        "SELECT run, as_of FROM {runs} WHERE feed = $1 AND status = '{loaded}' AND source <> '' AND run < $2 \
         AND run < (SELECT MIN(run) FROM {files} WHERE feed = $1) ORDER BY run DESC LIMIT {PAGE}"
    );
    let mut deliveries = Deliveries::default();
    for statement in
        [Some(with_files), layout.is_none_or(str::is_empty).then_some(before_the_upgrade)].into_iter().flatten()
    {
        let mut before = Some(i64::MAX);
        while let Some(run) = before {
            let page: Vec<Delivered> = store.select(&statement, &[feed.into(), run.into()])?;
            if !page.iter().filter_map(|row| parse_timestamp(&row.as_of)).all(|at| deliveries.add_older(at)) {
                return Ok(deliveries);
            }
            before = page.get(PAGE - 1).map(|oldest| oldest.run);
        }
    }
    Ok(deliveries)
}
