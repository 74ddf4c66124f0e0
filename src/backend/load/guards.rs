//! Asks the model's guards about a run, and words their refusals.

use super::absent::Absent;
use super::delivery::Delivery;
use super::merge::{Merged, PartEffect};
use crate::backend::placing::placing_run::CountryDeletes;
use crate::backend::tables::ods_window::Window;
use crate::backend::tables::run_files::RunFile;
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Mode, Route};
use crate::model::diff::Counts;
use crate::model::guard;
use crate::model::guard::{FEW_ROWS, Overlap, least_harmless_whole, too_many};
use crate::model::types::CountryCode;
use crate::model::value::parse_date;
use crate::model::words::{counted, grouped, printable};

/// A run whose rows are written, and not committed yet. Each method gives its refusal, if it has one.
pub struct Written<'a> {
    pub feed: &'a Feed,
    pub run: i64,
    pub counts: Counts,
    pub window: &'a Window<'a>,
    /// The stored rows that a full extract speaks for.
    pub live: u64,
    pub merged: &'a Merged,
    pub absent: &'a Absent,
    pub delivery: &'a Delivery,
    /// A copy of the last run's file takes nothing back. It may where that run gave way to a newer file.
    pub may_repeat_last_run: bool,
}

fn deletes_refusal(message: String, question: &str) -> Option<Error> {
    Some(Error::refused(message).hint(format!("{question} If those rows are truly gone, pass --allow-deletes")))
}

pub fn no_rows(counts: &Counts) -> Error {
    let advice = if counts.filtered > 0 { "check the feed's `filter`" } else { "check the export" };
    Error::refused("the extract has no rows").hint(format!("{advice}; if it is truly empty, pass --allow-deletes"))
}

impl Written<'_> {
    pub fn snapshots(&self) -> Option<Error> {
        let overlap = |(file, effect): (&RunFile, _)| {
            let PartEffect { shared_keys, .. } = effect;
            Overlap { rows: file.row_count, shared: shared_keys }
        };
        let overlaps: Vec<_> = self.delivery.files.iter().zip(self.merged.parts.iter().copied()).map(overlap).collect();
        let at = guard::snapshot_among(&overlaps, self.feed.latest_by.is_some())?;
        let message = format!(
            "{} of its {} stand in another file too, so the files look like snapshots of several days, and not like \
             parts of one extract",
            grouped(overlaps[at].shared),
            counted(overlaps[at].rows, "row")
        );
        Some(Error::refused(message).at(printable(&self.delivery.files[at].name)).hint(
            "load the newest alone, and move the older ones away; to load each in turn, set files = \"snapshots\"; if they are parts that overlap, set files = \"parts\"",
        ))
    }

    pub fn cut_file(&self, tx: &mut Tx<'_>) -> Result<Option<Error>> {
        Ok(self.delivery.cut_file(tx.store)?.map(|file| {
            Error::refused("the file looks cut short: its last line has no line end, and the last file's had one")
                .at(printable(&file.name))
                .hint("copy or export it again; if it is whole, pass --allow-incomplete")
        }))
    }

    pub fn taken_back(&self, tx: &mut Tx<'_>) -> Result<Option<Error>> {
        let Some((file, run)) =
            self.delivery.taken_back(tx.store, self.feed.mode == Mode::Full)?.filter(|_| self.counts.changed() > 0)
        else {
            return Ok(None);
        };
        let error =
            Error::refused(format!("this is what run {run} loaded, which was taken back")).at(printable(&file.name));
        Ok(Some(error.hint("put the right extract in its place; if it is right after all, pass --again")))
    }

    pub fn repeated_delta(&self, tx: &mut Tx<'_>) -> Result<Option<Error>> {
        if self.counts.changed() == 0 && self.delivery.has_only_copies(tx.store)? {
            return Ok(None);
        }
        for (position, effect) in self.merged.parts.iter().enumerate() {
            // A slice's deletes are its file's doing too.
            let changed_rows = if self.feed.mode == Mode::Slice { self.counts.changed() } else { effect.changed_rows };
            if changed_rows == 0 {
                continue;
            }
            let mended = self.delivery.mended_file(tx.store, position)?.filter(|_| self.feed.mode == Mode::Delta);
            if let Some(earlier) = mended.filter(|earlier| earlier.run < effect.latest_replaced_run) {
                let message = format!(
                    "this looks like a corrected copy of run {}'s file, and would take back changes of run {}",
                    earlier.run, effect.latest_replaced_run
                );
                return Ok(Some(Error::refused(message).at(printable(&earlier.name)).hint(
                    "load it with the later files and --again, which for a glob reads all files in name order",
                )));
            }
            let Some(original) = self.delivery.original_of(tx.store, position, self.may_repeat_last_run)? else {
                continue;
            };
            let when = if original.run == self.run { "this run".into() } else { format!("run {}", original.run) };
            let message = format!(
                "this file was loaded by {when} already, as {}, and would now take back later changes to {}",
                printable(&original.name),
                counted(changed_rows, "row")
            );
            let error = Error::refused(message).at(printable(&self.delivery.files[position].name));
            return Ok(Some(error.hint("move the file away; if it is meant to count again, pass --again")));
        }
        Ok(None)
    }

    pub fn rejects(&self) -> Option<Error> {
        let relevant = self.counts.read - self.counts.filtered;
        too_many(self.counts.rejected, relevant).then(|| {
            Error::refused(format!("{} of {} were rejected", grouped(self.counts.rejected), counted(relevant, "row")))
                .hint("mend the extract or the feed, or load the good rows with --allow-rejects")
        })
    }

    pub fn deletes(&self, tx: &mut Tx<'_>) -> Result<Option<Error>> {
        if let Some(refusal) = self.share_of_feed(tx)?.or_else(|| self.missing_file()) {
            return Ok(Some(refusal));
        }
        self.edge_day(tx)
    }

    fn share_of_feed(&self, tx: &mut Tx<'_>) -> Result<Option<Error>> {
        // An extract of quite other days deletes nothing, but is a mishap all the same.
        let deletes = self.counts.deleted + if self.absent.shows_no_date { self.absent.kept } else { 0 };
        let (live, is_too_many, question) = match self.feed.mode {
            Mode::Full => {
                let live = self.live + self.merged.deleted_outside_window;
                (live, guard::too_many_deletes(deletes, live), "is it cut short?")
            }
            Mode::Slice => return Ok(None),
            Mode::Delta if deletes <= FEW_ROWS => return Ok(None),
            Mode::Delta => {
                let arrived = self.counts.inserted + self.counts.restored;
                let live = self.live_before(tx, None, deletes, arrived)?;
                (live, too_many(deletes, live), "does `delete_when` match more than it should?")
            }
        };
        let message = format!("the extract would delete {} of {}", grouped(deletes), counted(live, "live row"));
        Ok(deletes_refusal(message, question).filter(|_| is_too_many))
    }

    /// Exact only where the deletes are too many, since counting stops once they cannot be.
    fn live_before(&self, tx: &mut Tx<'_>, country: Option<&CountryCode>, deletes: u64, arrived: u64) -> Result<u64> {
        let left = self.window.count_live(tx.store, country, least_harmless_whole(deletes) + arrived)?;
        Ok(left.saturating_sub(arrived) + deletes)
    }

    /// `countries` follows the layout's.
    pub fn share_of_a_country(&self, tx: &mut Tx<'_>, countries: &[CountryDeletes]) -> Result<Option<Error>> {
        if matches!(self.feed.route, Route::All | Route::One(_)) || self.feed.mode == Mode::Slice {
            return Ok(None);
        }
        for (code, &CountryDeletes { deleted, arrived }) in tx.layout.clone().countries.iter().zip(countries) {
            if deleted <= FEW_ROWS {
                continue;
            }
            let live = self.live_before(tx, Some(code), deleted, arrived)?;
            if too_many(deleted, live) {
                let message =
                    format!("the extract would delete {} of {code}'s {}", grouped(deleted), counted(live, "live row"));
                return Ok(deletes_refusal(message, "is that country's part of it missing?"));
            }
        }
        Ok(None)
    }

    fn missing_file(&self) -> Option<Error> {
        let sizes = |files: &[RunFile]| files.iter().map(|file| file.row_count).collect::<Vec<_>>();
        let Delivery { files, last, .. } = self.delivery;
        if self.feed.mode != Mode::Full || !guard::lacks_a_file(&sizes(last), &sizes(files), self.counts.deleted) {
            return None;
        }
        let has_come = |was: &&RunFile| files.iter().any(|file| file.name == was.name && file.row_count > 0);
        let missing: Vec<_> = last.iter().filter(|was| was.row_count > 0 && !has_come(was)).collect();
        let question = match missing[..] {
            [only] => format!("{} is missing or has no rows.", printable(&only.name)),
            _ => "has a file not arrived?".into(),
        };
        let filled = |files: &[RunFile]| files.iter().filter(|file| file.row_count > 0).count() as u64;
        let message = format!(
            "the extract has {} with rows where the last had {}, and would delete {}",
            counted(filled(files), "file"),
            filled(last),
            counted(self.counts.deleted, "row")
        );
        deletes_refusal(message, &question)
    }

    fn edge_day(&self, tx: &mut Tx<'_>) -> Result<Option<Error>> {
        for (date, deletes) in &self.absent.deletes_by_day {
            if deletes.values().all(|rows| *rows <= FEW_ROWS) {
                continue;
            }
            let left = self.window.days_left(tx.store, date, self.run)?;
            let left = left.as_ref().map(|(first, last)| (first.as_str(), last.as_str()));
            for (day, rows) in guard::lost_edge_days(deletes, left) {
                // The day's rows may have come again under other keys.
                if parse_date(day).map_or(Ok(false), |day| self.window.has_live_row_on(tx.store, date, day))? {
                    continue;
                }
                let (edge, question) = match left {
                    Some((_, last)) if day.as_str() > last => {
                        ("newest", "is it an older extract, or cut short?".into())
                    }
                    _ => {
                        let window = format!("window = {{ column = \"{}\", days = 90 }}", date.name);
                        ("oldest", format!("if the extract holds only the last days, give the feed a {window}."))
                    }
                };
                let message = format!("the extract would delete all {} of the {edge} day, {day}", counted(rows, "row"));
                return Ok(deletes_refusal(message, &question));
            }
        }
        Ok(None)
    }
}
