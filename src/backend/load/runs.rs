//! The record of each run. It is committed before the run starts, so that one that is killed shows as interrupted.

use std::path::PathBuf;

use compact_str::{ToCompactString, format_compact};

use serde::{Deserialize, Serialize};

use super::{LoadRequest, Run};
use crate::backend::Backend;
use crate::backend::layout::Own;
use crate::backend::store::{Batch, Json};
use crate::backend::transaction::Tx;
use crate::error::{Error, ErrorKind, Result};
use crate::model::guard::Guard;
use crate::model::value::{Text, parse_date, parse_timestamp, timestamp_text};

/// What it takes to repeat a run. Format 1 wrote the first five fields as a list, which serde reads in this order.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct KeptRequest {
    files: Option<Vec<String>>,
    as_of: Option<Text>,
    window: Option<[String; 2]>,
    allow_deletes: bool,
    allow_rejects: bool,
    allow_incomplete: bool,
    again: bool,
}

/// What is known of a run before it starts.
pub struct Started {
    pub run: i64,
    pub as_of: Text,
    pub source: Text,
    request: Text,
    clock: std::time::Instant,
}

impl Started {
    pub fn new(tx: &mut Tx<'_>, request: &LoadRequest, files: Option<&[PathBuf]>, source: Text) -> Result<Self> {
        let files = files.map(|files| {
            files
                .iter()
                .map(|file| std::path::absolute(file).unwrap_or(file.clone()).to_string_lossy().into_owned())
                .collect::<Vec<_>>()
        });
        let window = request.window.map(|(from, to)| [from.to_string(), to.to_string()]);
        let kept = serde_json::json!(KeptRequest {
            files,
            as_of: request.as_of.map(timestamp_text),
            window,
            allow_deletes: request.allow_deletes,
            allow_rejects: request.allow_rejects,
            allow_incomplete: request.allow_incomplete,
            again: request.again,
        });
        let as_of = request.as_of.map_or(tx.now.clone(), timestamp_text);
        Ok(Self {
            run: tx.next_number(Own::Runs)?,
            as_of,
            source,
            request: kept.to_compact_string(),
            clock: std::time::Instant::now(),
        })
    }

    /// With the lock in hand, any run that is still marked as running has lost its process.
    pub fn record_start(&self, tx: &mut Tx<'_>, run: &Run) -> Result<()> {
        let interrupted = format!(
            "UPDATE {} SET status = 'interrupted' WHERE run = $1 AND status = 'running'",
            tx.own(Own::Runs).sql
        );
        tx.store.execute(&interrupted, &[(self.run - 1).into()])?;
        self.record(tx, run, "running")
    }

    pub fn record_end(&self, tx: &mut Tx<'_>, run: &Run) -> Result<()> {
        let status = match run.refusal.as_ref().map(|refusal| refusal.kind) {
            None => "loaded",
            Some(ErrorKind::Refused) => "refused",
            Some(ErrorKind::Cancelled) => "cancelled",
            Some(ErrorKind::Usage | ErrorKind::Environment | ErrorKind::InDoubt) => "failed",
        };
        tx.store.execute(&format!("DELETE FROM {} WHERE run = $1", tx.own(Own::Runs).sql), &[self.run.into()])?;
        self.record(tx, run, status)
    }

    fn record(&self, tx: &mut Tx<'_>, run: &Run, status: &str) -> Result<()> {
        let mut row = vec![self.run.to_compact_string(), run.feed.clone(), status.into(), self.as_of.clone()];
        row.extend(run.counts.values().map(|count| count.to_compact_string()));
        let message = run.refusal.as_ref().map_or(run.notes.join("; "), Error::to_string).replace('\0', "\u{2400}");
        row.extend([format_compact!("{:.1}", self.clock.elapsed().as_secs_f64()), tx.user.into(), self.source.clone()]);
        row.extend([
            run.reading.as_str().into(),
            run.guard.map_or("", Guard::name).into(),
            message.into(),
            self.request.clone(),
        ]);
        tx.keep();
        tx.store.insert(&tx.own(Own::Runs), &Batch::of([row]))
    }
}

/// The expression for a run's status as it stands now, in a query of the runs' table.
pub fn status_now(tx: &mut Tx<'_>) -> Result<&'static str> {
    Ok(if tx.store.is_locked()? { "status" } else { "CASE WHEN status = 'running' THEN 'interrupted' ELSE status END" })
}

pub fn last_stamp(tx: &mut Tx<'_>, feed: &Text) -> Result<Text> {
    let last = format!(
        "SELECT as_of FROM {} WHERE feed = $1 AND status = 'loaded' ORDER BY run DESC LIMIT 1",
        tx.own(Own::Runs).sql
    );
    tx.store.value(&last, &[feed.into()])
}

impl Backend {
    /// The request that repeats a refused run with its guard lifted.
    pub fn confirmation(&mut self, run: i64) -> Result<LoadRequest> {
        let found: Option<(Text, Text, Json<KeptRequest>)> = self.read(|tx| {
            let runs = tx.own(Own::Runs).sql;
            tx.store.first(
                &format!("SELECT feed, guard, request FROM {runs} WHERE run = $1 AND guard <> ''"),
                &[run.into()],
            )
        })?;
        let Some((feed, guard, Json(kept))) = found else {
            return Err(
                Error::usage(format!("run {run} was not refused by a guard")).hint("only such a run can be confirmed")
            );
        };
        Ok(LoadRequest {
            feed,
            files: kept.files.map(|files| files.into_iter().map(Into::into).collect()),
            as_of: kept.as_of.as_deref().and_then(parse_timestamp),
            window: kept.window.and_then(|[from, to]| parse_date(&from).zip(parse_date(&to))),
            allow_deletes: kept.allow_deletes || guard == Guard::Deletes.name(),
            allow_rejects: kept.allow_rejects || guard == Guard::Rejects.name(),
            allow_incomplete: kept.allow_incomplete || guard == Guard::Incomplete.name(),
            again: kept.again || guard == Guard::Again.name(),
            previewed: None,
            dry_run: false,
        })
    }
}
