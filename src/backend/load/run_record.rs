//! The record of a run: written before it writes anything else, and again when it has ended.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use compact_str::format_compact;

use super::request::{LoadRequest, Run};
use crate::backend::tables::runs::{KeptRequest, StoredRun};
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{locks, meta, runs};
use crate::db::{Json, Locks};
use crate::error::{Error, ErrorKind, Result};
use crate::model::diff::Counts;
use crate::model::guard::Guard;
use crate::model::status::RunStatus;
use crate::model::value::{Text, parse_date, parse_timestamp, timestamp_text};

/// Dry runs are numbered from here on where others may write beside them.
const UNRECORDED: i64 = 1 << 40;

/// What is known of a run once it has its locks.
pub struct Started {
    pub run: i64,
    pub as_of: Text,
    source: Text,
    request: KeptRequest,
    /// How long the source took. Waiting for other writers does not count.
    reading: Duration,
    clock: Instant,
}

impl Started {
    pub fn new(
        tx: &mut Tx<'_>,
        request: &LoadRequest,
        files: Option<&[PathBuf]>,
        source: Text,
        as_of: Text,
        reading: Duration,
    ) -> Result<Self> {
        let whole_path =
            |file: &PathBuf| std::path::absolute(file).unwrap_or(file.clone()).to_string_lossy().into_owned();
        let kept = KeptRequest {
            files: files.map(|files| files.iter().map(whole_path).collect()),
            as_of: request.as_of.map(timestamp_text),
            window: request.window.map(|(from, to)| [from.to_string(), to.to_string()]),
            allow_deletes: request.allow_deletes,
            allow_rejects: request.allow_rejects,
            allow_incomplete: request.allow_incomplete,
            again: request.again,
            layout: request.layout.clone(),
        };
        let run = if request.dry_run && !tx.store.holds(&Locks::All) {
            // It records no number, so the next real run of another feed would take the same one.
            UNRECORDED + tx.layout.feed(&request.feed)?.index.0 as i64
        } else {
            meta::lock_revision(tx.store)?;
            runs::next_number(tx.store)?
        };
        Ok(Self { run, as_of, source, request: kept, reading, clock: Instant::now() })
    }

    /// Also marks the runs before it that have lost their process.
    pub fn record_start(&self, tx: &mut Tx<'_>, run: &Run) -> Result<()> {
        let earlier = [runs::find(tx.store, self.run - 1)?, runs::last_of(tx.store, &run.feed)?];
        for earlier in earlier.into_iter().flatten().filter(|earlier| earlier.status == RunStatus::Running) {
            if tx.store.holds(&Locks::one(locks::of_run(&earlier.feed)))
                || runs::status_now(tx.store, &earlier)? == RunStatus::Interrupted
            {
                runs::mark_interrupted(tx.store, earlier.run)?;
            }
        }
        self.record(tx, run, RunStatus::Running)
    }

    pub fn record_end(&self, tx: &mut Tx<'_>, run: &Run) -> Result<()> {
        let status = match run.refusal.as_ref().map(|refusal| refusal.kind) {
            None => RunStatus::Loaded,
            Some(ErrorKind::Refused) => RunStatus::Refused,
            Some(ErrorKind::Cancelled) => RunStatus::Cancelled,
            Some(ErrorKind::Usage | ErrorKind::Environment | ErrorKind::InDoubt) => RunStatus::Failed,
        };
        self.record(tx, run, status)
    }

    fn record(&self, tx: &mut Tx<'_>, run: &Run, status: RunStatus) -> Result<()> {
        let Counts { read, inserted, updated, restored, unchanged, superseded, filtered, rejected, deleted, held } =
            run.counts;
        let message = run.refusal.as_ref().map_or(run.notes.join("; "), Error::to_string);
        let stored = StoredRun {
            run: self.run,
            feed: run.feed.clone(),
            status,
            as_of: self.as_of.clone(),
            read,
            inserted,
            updated,
            restored,
            unchanged,
            superseded,
            filtered,
            rejected,
            deleted,
            held,
            seconds: format_compact!("{:.1}", (self.reading + self.clock.elapsed()).as_secs_f64()),
            author: tx.user.into(),
            source: self.source.clone(),
            reading: run.reading.as_str().into(),
            guard: run.guard,
            message: message.replace('\0', "\u{2400}").into(),
            request: Json(self.request.clone()),
        };
        tx.keep();
        runs::put(tx.store, &stored)
    }
}

/// The request that repeats a refused run with its guard lifted.
pub fn confirmation(tx: &mut Tx<'_>, run: i64) -> Result<LoadRequest> {
    let Some(StoredRun { feed, guard: Some(guard), request: Json(kept), .. }) = runs::find(tx.store, run)? else {
        return Err(
            Error::usage(format!("run {run} was not refused by a guard")).hint("only such a run can be confirmed")
        );
    };
    Ok(LoadRequest {
        feed,
        files: kept.files.map(|files| files.into_iter().map(Into::into).collect()),
        layout: kept.layout,
        as_of: kept.as_of.as_deref().and_then(parse_timestamp),
        window: kept.window.and_then(|[from, to]| parse_date(&from).zip(parse_date(&to))),
        allow_deletes: kept.allow_deletes || guard == Guard::Deletes,
        allow_rejects: kept.allow_rejects || guard == Guard::Rejects,
        allow_incomplete: kept.allow_incomplete || guard == Guard::Incomplete,
        again: kept.again || guard == Guard::Again,
        previewed: None,
        dry_run: false,
    })
}
