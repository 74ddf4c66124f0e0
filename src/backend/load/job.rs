//! The second half of a run, inside its transaction: merge, guard, place.

use std::collections::BTreeSet;
use std::path::Path;

use super::absent::Absent;
use super::delivery::Delivery;
use super::extract::Extract;
use super::file_slice::FileSlices;
use super::guards::Written;
use super::merge::{Merge, Merged};
use super::rejected::{Reject, RejectsOf};
use super::request::{LoadRequest, Run};
use super::run_record::Started;
use super::sifting::{Lines, Read, run_date};
use super::slice_guards::SlicedRun;
use super::slicing::{SliceFile, SliceFilter, Slices, slice_title};
use super::unchanged_filter::Sifted;
use super::{absent, guards};
use crate::backend::placing::placing_run::{Placing, Purpose};
use crate::backend::placing::totals::held_count;
use crate::backend::schema::late_indexes::LateIndexes;
use crate::backend::tables::ods_window::Window;
use crate::backend::tables::read_ahead::ReadAhead;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{mends, ods, rejects, run_coverage};
use crate::config::{FeedSource, FilesAre};
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Mode};
use crate::model::diff::{Counts, Stamp};
use crate::model::guard::Guard;
use crate::model::replay::{Coverage, Extent};
use crate::model::value::Text;
use crate::model::words::{counted, first_few, printable, quoted};
use crate::spill::Sorter;

const REJECTS_IN_ANSWER: usize = 20;
const NEW_HEADERS_NAMED: usize = 10;
const SLICES_NAMED: usize = 10;

pub struct Job<'a> {
    pub request: &'a LoadRequest,
    pub folder: &'a Path,
    pub source: &'a FeedSource,
    pub run: Run,
    /// For the record of a run that is refused.
    pub first_rejects: Vec<Reject>,
}

/// An extract that has been compared with the stored hashes.
struct Compared {
    extract: Extract,
    sifted: Sifted,
    /// In slice mode.
    slices: Option<(SliceFile, Slices)>,
}

impl Job<'_> {
    pub fn load(&mut self, tx: &mut Tx<'_>, started: &Started, read: Option<Read>) -> Result<()> {
        let layout = tx.layout.clone();
        let feed = layout.feed(&self.request.feed)?;
        let mut coverage = Coverage::of_no_file();
        if let Some(Read { mut extract, lines }) = read {
            self.note_reading(&mut extract);
            if feed.mode == Mode::Full && extract.read == extract.filtered && !self.request.allow_deletes {
                self.run.guard = Some(Guard::Deletes);
                return Err(guards::no_rows(&self.run.counts));
            }
            let compared = match lines {
                Lines::Sifted(sifted) => Compared { extract, sifted, slices: None },
                Lines::OfSlices(filter) => self.compare_slices(tx, feed, started, extract, filter)?,
            };
            let window = Window::new(&layout, feed, run_date(&started.as_of), self.request.window)?;
            coverage = self.write(tx, feed, started, &window, compared)?;
        }
        run_coverage::insert(tx.store, started.run, coverage)?;
        self.run.counts.held = held_count(tx.store, &feed.name)?;
        if self.request.dry_run { Ok(()) } else { started.record_end(tx, &self.run) }
    }

    fn compare_slices(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        started: &Started,
        extract: Extract,
        filter: SliceFilter,
    ) -> Result<Compared> {
        let name = extract.parts.first().map(|part| part.name.clone()).unwrap_or_default();
        // A clock that runs ahead must not make a file newer than all that follow it.
        let modified =
            extract.parts.first().map(|part| &part.modified).filter(|time| !time.is_empty() && **time < tx.now);
        let modified = modified.unwrap_or(&tx.now).clone();
        let file_slices = FileSlices { feed: &feed.name, folder: self.folder, source: self.source };
        let slice = match extract.parts.first().filter(|_| feed.is_sliced_by_file()) {
            Some(part) => file_slices.slice_of(tx.store, part, started.run)?,
            None => Text::default(),
        };
        let file = SliceFile { run: started.run, name, slice, modified, again: self.request.again };
        let (sifted, slices, passed_over) = filter.finish(tx, &file)?;
        self.run.counts.superseded += passed_over;
        if let Some(newer) = slices.newer_load() {
            self.note(format!(
                "passed over {}, since run {} loaded the newer file {}",
                counted(passed_over, "line"),
                newer.run,
                printable(&newer.file)
            ));
        }
        self.note_left_behind(feed, &slices.left_behind(tx, feed, &file)?);
        Ok(Compared { extract, sifted, slices: Some((file, slices)) })
    }

    fn note_left_behind(&mut self, feed: &Feed, slices: &BTreeSet<Text>) {
        if !slices.is_empty() {
            self.note(format!(
                "kept the rows of {} that the last file of this name had and this one lacks: {}",
                counted(slices.len() as u64, "slice"),
                first_few(slices.iter().map(|slice| slice_title(feed, slice)), SLICES_NAMED, ", ")
            ));
        }
    }

    fn note_reading(&mut self, extract: &mut Extract) {
        self.run.reading = std::mem::take(&mut extract.reading);
        self.run.counts = Counts { read: extract.read, filtered: extract.filtered, ..Counts::default() };
    }

    fn write(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        started: &Started,
        window: &Window<'_>,
        Compared { mut extract, sifted, slices }: Compared,
    ) -> Result<Coverage> {
        let layout = tx.layout.clone();
        let mut placing = Placing::new(tx, Purpose::Update, started.as_of.clone());
        if feed.mode == Mode::Full {
            placing.totals.close_rejects(tx.store, &feed.name, None, started.run)?;
        }
        let first_load = !ods::has_rows(tx, feed)?;
        let live = sifted.live;
        if first_load {
            tx.store.expect_appends()?;
        }
        let mut merge = Merge {
            feed,
            placing: &mut placing,
            stamp: Stamp { run: started.run, as_of: &started.as_of },
            first_load,
            counts: self.run.counts,
            extract: &mut extract,
            slices: slices.as_ref(),
            merged: Merged::default(),
            next_list: None,
            read_ahead: ReadAhead::begin(
                tx,
                feed,
                if first_load { 0 } else { sifted.line_count.max(live - sifted.unchanged) },
            ),
            unwritten: None,
            closes_rejects: feed.mode == Mode::Delta && rejects::any_open(tx.store, &feed.name)?,
        };
        let absent_keys = merge.lines(tx, sifted)?;
        let deleted_in_all = merge.counts.deleted + absent_keys.count();
        let absent = self.delete_absent(tx, window, absent_keys, &mut merge)?;
        self.run.counts = merge.counts;
        let merged = merge.merged;
        // The list would lack an absent row that was kept.
        let next_list = merge.next_list.filter(|_| self.run.counts.deleted == deleted_in_all && !self.request.dry_run);
        let conventions = extract.conventions();
        self.run.counts.rejected = extract.rejects.count();
        self.first_rejects = std::mem::take(&mut extract.rejects.first);
        self.run.rejects = self.first_rejects.iter().take(REJECTS_IN_ANSWER).cloned().collect();

        let delivery = Delivery::new(tx.store, started.run, &feed.name, &extract.parts)?;
        let written = Written {
            feed,
            run: started.run,
            counts: self.run.counts,
            window,
            live,
            merged: &merged,
            absent: &absent,
            delivery: &delivery,
            may_repeat_last_run: slices
                .as_ref()
                .is_none_or(|(file, slices)| delivery.last.iter().all(|last| slices.replace_only(last, file))),
        };
        let short_of_its_total = extract.parts.iter().find_map(|part| part.read.incomplete());
        let hint = "export it again, whole; if the rows are right all the same, pass --allow-incomplete";
        self.guard(Guard::Incomplete, || Ok(short_of_its_total.map(|refusal| refusal.hint(hint))))?;
        self.guard_the_extract(tx, &written)?;
        if let Some((file, slices)) = &slices {
            let is_copy = self.run.counts.changed() == 0 && delivery.has_only_copies(tx.store)?;
            self.guard_the_slices(&SlicedRun { feed, file: &file.name, slices, counts: self.run.counts, is_copy })?;
            slices.record(tx, feed, file, is_copy, &mut placing.totals)?;
        }
        if !self.run.counts.reconciles(merged.deleted_by_flag) {
            return Err(
                Error::environment("the run's counts do not reconcile").hint("nothing was changed; please report this")
            );
        }
        self.note_new_headers(tx, &delivery)?;
        let late = if first_load {
            LateIndexes::of(tx.store, &layout, feed)?
        } else {
            LateIndexes::left_over(tx.store, &layout, feed)?
        };
        if !late.build(tx.store)? {
            self.note("this login may not build the feed's indexes; have its owner run `keybridge rebuild`".into());
        }
        let of = RejectsOf { run: started.run, feed: &feed.name, since: &started.as_of };
        let file_slice = slices.as_ref().map_or("", |(file, _)| &file.slice);
        extract.rejects.store_open(tx, of, file_slice, &mut placing.totals)?;
        let emptied_keys = extract.emptied.iter().map(|(key, _)| key.clone()).collect();
        mends::note_emptied(tx.store, feed, started.run, &extract.emptied)?;
        placing.affected.source_keys(tx, feed, &emptied_keys)?;
        let preview = placing.finish(tx, Some(feed))?;
        // Only placing tells each row's country.
        self.guard(Guard::Deletes, || written.share_of_a_country(tx, &placing.deletes_by_country))?;
        if let Some(finding) = placing.unadopted_history(tx)? {
            return Err(finding.into_refusal());
        }
        self.run.preview = preview;
        tx.store.insert_records(&delivery.files)?;
        if let Some(list) = next_list {
            list.store(tx, &feed.name, started.run, conventions)?;
        }
        late.make_keys_primary(tx.store)?;
        let extent = match (feed.mode, slices) {
            (_, Some((_, slices))) => slices.extent(),
            (Mode::Full, _) => window.extent(absent.deleted_from),
            _ => Extent::OwnLines,
        };
        Ok(Coverage { extent, idle: merged.idle_lines() })
    }

    fn delete_absent(
        &mut self,
        tx: &mut Tx<'_>,
        window: &Window<'_>,
        keys: Sorter,
        merge: &mut Merge<'_>,
    ) -> Result<Absent> {
        let unreadable_keys = merge.extract.unreadable_keys;
        if merge.feed.mode != Mode::Delta
            && !merge.feed.key.is_empty()
            && unreadable_keys > 0
            && !self.request.allow_deletes
        {
            self.note(format!(
                "{} could not be read, so none of {} was deleted; mend or discard those lines, or pass --allow-deletes",
                counted(unreadable_keys, "key"),
                counted(keys.count(), "absent row")
            ));
            return Ok(Absent::default());
        }
        let absent = absent::delete(tx, window, keys, merge, self.request.allow_deletes)?;
        self.run.kept = absent.kept;
        if absent.kept > 0 {
            self.note(format!(
                "kept {} older than anything that the extract shows; --window FROM TO deletes such rows",
                counted(absent.kept, "absent row")
            ));
        }
        Ok(absent)
    }

    /// The likeliest cause comes first: a cut file or a second snapshot also brings rejects and deletes.
    fn guard_the_extract(&mut self, tx: &mut Tx<'_>, written: &Written<'_>) -> Result<()> {
        self.guard(Guard::Again, || written.taken_back(tx))?;
        match written.feed.mode {
            Mode::Full if self.source.files == Some(FilesAre::Parts) => {}
            Mode::Full => written.snapshots().map_or(Ok(()), Err)?,
            Mode::Delta | Mode::Slice => self.guard(Guard::Again, || written.repeated_delta(tx))?,
        }
        self.guard(Guard::Incomplete, || written.cut_file(tx))?;
        self.guard(Guard::Rejects, || Ok(written.rejects()))?;
        self.guard(Guard::Deletes, || written.deletes(tx))
    }

    fn guard_the_slices(&mut self, run: &SlicedRun<'_>) -> Result<()> {
        // In a drop folder an older file is simply late. One that a person names is meant to be loaded.
        if self.request.files.is_some() {
            self.guard(Guard::Again, || Ok(run.older_file()))?;
        }
        self.guard(Guard::Again, || Ok(run.second_copy()))?;
        self.guard(Guard::Rejects, || Ok(run.rejected_correction()))?;
        self.guard(Guard::Deletes, || Ok(run.lost_rows()))
    }

    fn guard(&mut self, guard: Guard, refusal: impl FnOnce() -> Result<Option<Error>>) -> Result<()> {
        if self.request.lifts(guard, &self.run.counts) {
            return Ok(());
        }
        let Some(refusal) = refusal()? else { return Ok(()) };
        self.run.guard = Some(guard);
        Err(refusal)
    }

    fn note_new_headers(&mut self, tx: &mut Tx<'_>, delivery: &Delivery) -> Result<()> {
        let new = delivery.new_headers(tx.store)?;
        if !new.is_empty() {
            self.note(format!(
                "{} since the last run: {}",
                counted(new.len() as u64, "new column"),
                first_few(new.iter().map(|header| quoted(header)), NEW_HEADERS_NAMED, ", ")
            ));
        }
        Ok(())
    }

    fn note(&mut self, note: String) {
        self.run.notes.push(note);
    }
}
