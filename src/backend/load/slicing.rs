//! In slice mode, a file speaks for the stored rows of the slices that it holds. Which those are is known only once it
//! has been read, so its lines wait until then.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::format_compact;

use super::packet::{PackedLine, Packet};
use super::unchanged_filter::{Sifted, push_hash};
use crate::backend::placing::totals::Totals;
use crate::backend::tables::run_files::RunFile;
use crate::backend::tables::slices::LoadedSlice;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{journal, run_files, slices};
use crate::db::{Batch, FromRow};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::diff::LineKind;
use crate::model::key::{hash_text, parse_hash, parts_of_key};
use crate::model::replay::Extent;
use crate::model::value::Text;
use crate::model::words::quoted;
use crate::spill::{Sorted, Sorter, text, unpack};

/// One slice of a file.
#[derive(Default)]
pub struct FileSlice {
    pub lines: u64,
    /// The live rows that it had before.
    pub stored: u64,
    pub last_load: Option<LoadedSlice>,
    /// A newer file's rows stand there, and stay.
    pub is_passed_over: bool,
}

/// What the guards and the records need to know of a file's slices.
#[derive(Default)]
pub struct Slices {
    pub by_name: BTreeMap<Text, FileSlice>,
    /// For a file that is a new slice by its name: how many of its lines other files have brought.
    pub stored_elsewhere: u64,
}

/// The one file of a run.
pub struct SliceFile {
    pub run: i64,
    pub name: Text,
    /// The slice that it is, in a feed without `slice`.
    pub slice: Text,
    pub modified: Text,
    /// It is loaded even over a newer file.
    pub again: bool,
}

pub struct SliceFilter {
    feed: Feed,
    /// In a feed without `slice`. Empty until the file has been read, since it depends on its layout.
    file_slice: Text,
    /// By key; without one, by hash.
    lines: Sorter,
    slices: Slices,
}

/// As messages name it.
pub fn slice_title(feed: &Feed, slice: &str) -> String {
    let title =
        if feed.is_sliced_by_file() { slice.to_owned() } else { parts_of_key(slice, feed.slice.len()).join(", ") };
    quoted(&title).to_string()
}

fn is_readable(line: PackedLine<'_>) -> bool {
    line.kind() == LineKind::Row
}

impl SliceFilter {
    pub fn new(tx: &Tx<'_>, feed: &Feed) -> Self {
        let mut slices = Slices::default();
        if feed.is_sliced_by_file() {
            slices.by_name.insert(Text::default(), FileSlice::default());
        }
        Self { feed: feed.clone(), file_slice: Text::default(), lines: tx.sorter(4), slices }
    }

    fn slice_of(&self, line: PackedLine<'_>) -> Text {
        if self.feed.is_sliced_by_file() {
            self.file_slice.clone()
        } else {
            self.feed.slice_of(&line.unpacked().values, "")
        }
    }

    pub fn sift(&mut self, packet: &Packet) -> Result<()> {
        for (key, line) in packet.lines() {
            if is_readable(line) {
                self.slices.by_name.entry(self.slice_of(line)).or_default().lines += 1;
            }
            if !self.feed.key.is_empty() {
                self.lines.push(key, |out| out.extend_from_slice(line.0))?;
            } else if is_readable(line) {
                self.lines.push(&hash_text(line.hash()), |out| out.extend_from_slice(line.0))?;
            }
        }
        Ok(())
    }

    /// Also returns how many lines were passed over.
    pub fn finish(mut self, tx: &mut Tx<'_>, file: &SliceFile) -> Result<(Sifted, Slices, u64)> {
        if self.feed.is_sliced_by_file() {
            let whole = self.slices.by_name.remove(&self.file_slice).unwrap_or_default();
            self.file_slice = file.slice.clone();
            self.slices.by_name.insert(file.slice.clone(), whole);
        }
        let mut last_loads = slices::latest(tx.store, &self.feed.name, self.slices.by_name.keys())?;
        for (name, slice) in &mut self.slices.by_name {
            slice.last_load = last_loads.remove(name);
            // A file that has taken another's place under its name is the newer one, whatever its time says.
            let is_newer = |last: &LoadedSlice| last.modified > file.modified && last.file != file.name;
            slice.is_passed_over = !file.again && slice.last_load.as_ref().is_some_and(is_newer);
        }
        let mut stored = self.stored_rows(tx)?.finish()?;
        let is_keyless = self.feed.key.is_empty();
        let mut file_lines = std::mem::replace(&mut self.lines, tx.sorter(4)).finish()?;
        let mut deletable = tx.sorter(16);
        let mut new_hashes = tx.sorter(16);
        let is_new_by_name = self.feed.is_sliced_by_file()
            && self.slices.by_name.values().all(|slice| slice.stored == 0 && !slice.is_passed_over);
        let any_passed_over = self.slices.by_name.values().any(|slice| slice.is_passed_over);
        let (mut unchanged, mut passed_over) = (0, 0);
        while let Some((key, bytes)) = file_lines.peek() {
            let (key, line) = (text(key), PackedLine(bytes));
            if is_new_by_name && is_readable(line) {
                new_hashes.push_key(&hash_text(line.hash()))?;
            }
            if any_passed_over && is_readable(line) && self.slices.by_name[&self.slice_of(line)].is_passed_over {
                passed_over += 1;
            } else if !is_keyless {
                self.lines.push(&key, |out| out.extend_from_slice(bytes))?;
            } else if take_match(&mut stored, Some(&key), &mut deletable)? {
                unchanged += 1;
            } else {
                let key = format_compact!("{}-{:07}", file.run, self.lines.count() + 1);
                self.lines.push(&key, |out| out.extend_from_slice(bytes))?;
            }
            file_lines.advance()?;
        }
        take_match(&mut stored, None, &mut deletable)?;
        self.slices.stored_elsewhere = count_stored(tx, &self.feed, new_hashes)?;
        Ok((Sifted::new(self.lines, deletable, unchanged, None)?, self.slices, passed_over))
    }

    /// The live rows of the slices that are replaced, each a key and a hash, sorted by that hash.
    fn stored_rows(&mut self, tx: &mut Tx<'_>) -> Result<Sorter> {
        let replaced = self.slices.by_name.iter().filter(|(_, slice)| !slice.is_passed_over);
        let replaced: Vec<Text> = replaced.map(|(name, _)| name.clone()).collect();
        let mut stored = tx.sorter(8);
        journal::each_in_slices(tx, &self.feed, replaced.iter(), |current| {
            self.slices.by_name.entry(current.slice).or_default().stored += 1;
            // Of identical rows, the same ones stay on both databases.
            stored.push_as(&format_compact!("{} {}", current.hash, current.key), &(current.key, current.hash))
        })?;
        Ok(stored)
    }
}

/// Moves past the stored rows before `hash`, or all that are left, which become deletable. Takes one row with that hash,
/// if there is one.
fn take_match(stored: &mut Sorted, hash: Option<&Text>, deletable: &mut Sorter) -> Result<bool> {
    while let Some((_, packed)) = stored.peek() {
        let (key, stored_hash) = <(Text, Text)>::from_row(&mut unpack(packed))?;
        if hash.is_some_and(|hash| stored_hash > *hash) {
            break;
        }
        stored.advance()?;
        if hash == Some(&stored_hash) {
            return Ok(true);
        }
        push_hash(deletable, &key, parse_hash(&stored_hash))?;
    }
    Ok(false)
}

/// How many of these hashes live rows have. A stored row counts for one line.
fn count_stored(tx: &mut Tx<'_>, feed: &Feed, hashes: Sorter) -> Result<u64> {
    let mut hashes = hashes.finish()?;
    let mut count = 0;
    while let Some(batch) = hashes.next_keys(BATCH)? {
        let mut stored = journal::count_by_hash(tx, feed, &Batch::singles(batch.iter().collect::<BTreeSet<_>>()))?;
        for hash in &batch {
            if let Some(left) = stored.get_mut(hash).filter(|left| **left > 0) {
                *left -= 1;
                count += 1;
            }
        }
    }
    Ok(count)
}

impl Slices {
    fn names(&self, passed_over: bool) -> BTreeSet<Text> {
        self.by_name
            .iter()
            .filter(|(_, slice)| slice.is_passed_over == passed_over)
            .map(|(name, _)| name.clone())
            .collect()
    }

    pub fn extent(&self) -> Extent {
        Extent::Slices { loaded: self.names(false), passed_over: self.names(true) }
    }

    pub fn replaces(&self, slice: &Text) -> bool {
        self.by_name.get(slice).is_some_and(|slice| !slice.is_passed_over)
    }

    /// Whether all that the file replaces came from this very file in that run.
    pub fn replace_only(&self, earlier: &RunFile, file: &SliceFile) -> bool {
        let replaced = self.by_name.values().filter(|slice| !slice.is_passed_over);
        replaced
            .filter_map(|slice| slice.last_load.as_ref())
            .all(|last| last.run == earlier.run && last.file == file.name)
    }

    /// The slices that still stand as the last file of this name left them, and that this one lacks. A file that
    /// repeats none of that one's is the next delivery, and lacks nothing.
    pub fn left_behind(&self, tx: &mut Tx<'_>, feed: &Feed, file: &SliceFile) -> Result<BTreeSet<Text>> {
        let Some(last) = run_files::last_named(tx.store, &feed.name, &file.name)? else { return Ok(BTreeSet::new()) };
        let earlier = slices::of_run(tx.store, last.run)?;
        let (repeated, lacking): (Vec<Text>, Vec<Text>) =
            earlier.iter().map(LoadedSlice::slice).partition(|slice| self.by_name.contains_key(slice));
        if repeated.is_empty() {
            return Ok(BTreeSet::new());
        }
        let latest = slices::latest(tx.store, &feed.name, lacking.iter())?;
        Ok(latest.into_iter().filter(|(_, load)| load.run == last.run).map(|(slice, _)| slice).collect())
    }

    /// The load that a slice of this file is older than.
    pub fn newer_load(&self) -> Option<&LoadedSlice> {
        self.by_name.values().find(|slice| slice.is_passed_over)?.last_load.as_ref()
    }

    /// Notes them as loaded, and clears the rejects of the runs that nothing is left of.
    pub fn record(
        &self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        file: &SliceFile,
        is_copy: bool,
        totals: &mut Totals,
    ) -> Result<()> {
        let mut loads = Vec::new();
        let mut replaced_runs = BTreeSet::new();
        for (name, slice) in self.by_name.iter().filter(|(_, slice)| !slice.is_passed_over) {
            // A copy must not make the slice look newer than a correction that is still on its way.
            let modified = slice.last_load.as_ref().filter(|_| is_copy).map_or(&file.modified, |last| &last.modified);
            loads.push(LoadedSlice::new(&feed.name, name, file.run, file.name.clone(), modified.clone()));
            replaced_runs.extend(slice.last_load.as_ref().map(|last| last.run));
        }
        tx.store.insert_records(&loads)?;
        replaced_runs.extend(run_files::last_named(tx.store, &feed.name, &file.name)?.map(|last| last.run));
        for run in replaced_runs {
            if !slices::has_any_of(tx.store, run)? {
                totals.close_rejects(tx.store, &feed.name, Some(run), file.run)?;
            }
        }
        Ok(())
    }
}
