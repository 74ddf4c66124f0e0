//! `keybridge.commits`: what each commit of the last weeks has touched. Only publishing reads it.

use std::hash::{BuildHasher, RandomState};

use chrono::Days;
use compact_str::format_compact;
use serde::{Deserialize, Serialize};

use crate::db::{Json, Store, record};
use crate::error::Result;
use crate::model::publishing::touched::Touched;
use crate::model::value::{Text, parse_timestamp, timestamp_text};

const KEPT_FOR: Days = Days::new(35);

record! {
    pub struct Commit in "commits" {
        pub revision: i64,
        pub token: Text,
        pub at: Text,
        /// None where no view has changed.
        pub touched: Option<Json<Touched>>,
    }
}

/// One state of one warehouse. After a restore the same revision comes again, but with another token.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    pub revision: i64,
    pub token: Text,
}

pub fn append(store: &mut Store, revision: i64, now: &Text, touched: Touched) -> Result<()> {
    let token = format_compact!("{:016x}", RandomState::new().hash_one((revision, now)));
    let touched = (!touched.is_empty()).then_some(Json(touched));
    store.insert_records([&Commit { revision, token, at: now.clone(), touched }])?;
    let Some(kept_since) = parse_timestamp(now).and_then(|now| now.checked_sub_days(KEPT_FOR)) else { return Ok(()) };
    // This reads only the rows that go, and the first that stays.
    let first_kept =
        format!("SELECT revision FROM {} WHERE at >= $1 ORDER BY revision LIMIT 1", store.name_of::<Commit>());
    store.delete_where::<Commit>(&format!("revision < ({first_kept})"), &[timestamp_text(kept_since).into()])
}

/// Its token is empty if the revision is not kept.
pub fn moment(store: &mut Store, revision: i64) -> Result<Moment> {
    let statement = format!("SELECT token FROM {} WHERE revision = $1", store.name_of::<Commit>());
    Ok(Moment { revision, token: store.value(&statement, &[revision.into()])? })
}

/// Whether every commit from that moment up to the revision `now` is kept.
fn leads_from(store: &mut Store, then: &Moment, now: i64) -> Result<bool> {
    if then.token.is_empty() || moment(store, then.revision)? != *then {
        return Ok(false);
    }
    let kept = store.count_where::<Commit>("revision > $1", &[then.revision.into()])?;
    Ok(i64::try_from(kept) == Ok(now - then.revision))
}

/// Everything, where the commits do not tell.
pub fn touched_since(store: &mut Store, then: &Moment, now: i64, most_key_bytes: usize) -> Result<Touched> {
    let mut touched = Touched::default();
    if !leads_from(store, then, now)? {
        touched.everything();
        return Ok(touched);
    }
    store.each_record("WHERE revision > $1", &[then.revision.into()], |commit: Commit| {
        commit.touched.into_iter().for_each(|Json(more)| touched.add(more, most_key_bytes));
        Ok(())
    })?;
    Ok(touched)
}

/// How many loads and changes have touched a view since; none where the commits do not tell.
pub fn count_since(store: &mut Store, then: &Moment, now: i64) -> Result<Option<u64>> {
    if !leads_from(store, then, now)? {
        return Ok(None);
    }
    store.count_where::<Commit>("revision > $1 AND touched <> ''", &[then.revision.into()]).map(Some)
}
