//! What has become of each file that a source finds now.

use std::path::Path;

use crate::backend::browse::query::{GridColumn, Page};
use crate::backend::load::delivery::{file_name, time_of_change};
use crate::backend::load::drop_folder::{self, Standing};
use crate::backend::load::input;
use crate::backend::tables::runs::{self, StoredRun};
use crate::backend::tables::transaction::Tx;
use crate::config::{Config, FeedSource};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::guard::Guard;
use crate::model::types::FeedName;
use crate::model::value::Text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum FileState {
    New,
    Loaded,
    Refused,
    TakenBack,
    /// A snapshot that is older than the last loaded one.
    Outdated,
    /// The source finds no file.
    #[default]
    Absent,
}

#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    pub feed: FeedName,
    /// Empty for the feed's own source.
    pub layout: Text,
    /// For an absent one, the source as it is written.
    pub file: Text,
    pub modified: Text,
    pub state: FileState,
    /// The run that loaded or refused it.
    pub run: Option<i64>,
    pub guard: Option<Guard>,
    /// Why it was refused, or why the source cannot be searched.
    pub reason: Text,
}

impl SourceFile {
    pub fn page(files: &[Self]) -> Page {
        let columns = ["feed", "layout", "file", "state", "run", "modified", "guard", "reason"];
        let row = |found: &Self| {
            vec![
                found.feed.text(),
                found.layout.clone(),
                found.file.clone(),
                found.state.to_string().into(),
                found.run.map(|run| run.to_string()).unwrap_or_default().into(),
                found.modified.clone(),
                found.guard.map(<&str>::from).unwrap_or_default().into(),
                found.reason.clone(),
            ]
        };
        Page { columns: columns.map(GridColumn::text).to_vec(), rows: files.iter().map(row).collect() }
    }
}

/// Source by source, in name order. A feed that is read by a query has none.
pub fn file_states(tx: &mut Tx<'_>, folder: &Path, latest: &Config) -> Result<Vec<SourceFile>> {
    let layout = tx.layout.clone();
    let mut found = Vec::new();
    for feed in &layout.definition().feeds {
        if let Some(source) = latest.sources.get(&feed.name) {
            found.extend(of_feed(tx, folder, feed, source)?);
        }
    }
    Ok(found)
}

fn of_feed(tx: &mut Tx<'_>, folder: &Path, feed: &Feed, source: &FeedSource) -> Result<Vec<SourceFile>> {
    let last_snapshot =
        if input::runs_per_file(feed, source) { drop_folder::last_snapshot(tx.store, feed)? } else { None };
    let refusals = runs::last_refused(tx.store, &feed.name)?;
    let step = format!("looking at the files of {}", feed.name);
    let mut found = Vec::new();
    for layout in [&source.own].into_iter().chain(&source.layouts) {
        let Some(pattern) = layout.source.as_deref() else { continue };
        let blank = SourceFile { feed: feed.name.clone(), layout: layout.name.clone(), ..SourceFile::default() };
        let files = match input::existing(folder, pattern) {
            Ok(files) if !files.is_empty() => files,
            // One source that cannot be searched must not hide the others.
            none => {
                let reason = none.err().map(|error| error.to_string()).unwrap_or_default().into();
                found.push(SourceFile { file: pattern.into(), reason, ..blank });
                continue;
            }
        };
        for (file, done) in files.iter().zip(0..) {
            tx.store.watch.working(&step, (done, files.len() as u64), 0)?;
            let modified = time_of_change(file).unwrap_or_default();
            let file_found = SourceFile { file: file_name(folder, file), modified, ..blank.clone() };
            found.push(match drop_folder::standing(tx.store, folder, feed, file, last_snapshot.as_ref())? {
                Standing::Loaded(run) => SourceFile { state: FileState::Loaded, run: Some(run), ..file_found },
                Standing::TakenBack(run) => SourceFile { state: FileState::TakenBack, run: Some(run), ..file_found },
                Standing::Outdated => SourceFile { state: FileState::Outdated, ..file_found },
                Standing::New => match refusals.iter().find(|run| has_tried(run, &file_found)) {
                    Some(run) => SourceFile {
                        state: FileState::Refused,
                        run: Some(run.run),
                        guard: run.guard,
                        reason: run.message.clone(),
                        ..file_found
                    },
                    None => SourceFile { state: FileState::New, ..file_found },
                },
            });
        }
    }
    Ok(found)
}

/// A refused run keeps only its files' names, so one that has changed since counts as new. A stamp that was given by
/// hand does not say when the run took place.
fn has_tried(run: &StoredRun, file: &SourceFile) -> bool {
    let to_the_second = ..19;
    let has_changed = run.request.0.as_of.is_none() && file.modified.get(to_the_second) > run.as_of.get(to_the_second);
    !has_changed && format!(", {}, ", run.source).contains(&format!(", {}, ", file.file))
}
