//! Walks the sorted extract beside the sorted stored hashes, and writes and places only what differs.

use std::collections::BTreeMap;
use std::collections::BTreeSet;

use super::candidates::{Candidate, Counterparts};
use super::extract::Extract;
use super::next_list::NextList;
use super::packet::PackedLine;
use super::rejected::Reject;
use super::slicing::{SliceFile, Slices, slice_title};
use super::unchanged_filter::Sifted;
use crate::backend::placing::placing_run::Placing;
use crate::backend::tables::journal::{CurrentVersion, JournalWrites};
use crate::backend::tables::portions::Portions;
use crate::backend::tables::read_ahead::ReadAhead;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{rejects, routing_values};
use crate::db::Store;
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::diff::{Counts, Effect, Incoming, LineKind, Place, Stamp, Stored};
use crate::model::place::{Cause, SourceRow};
use crate::model::repeats::{Contest, Objection};
use crate::model::replay::{IdleLine, MOST_LISTED};
use crate::model::value::{EMPTY, Text, bytes_of};
use crate::read::LineHash;
use crate::spill::{Sorted, Sorter, text};

/// What one file of the extract has done.
#[derive(Clone, Copy, Default)]
pub struct PartEffect {
    /// Its keys that another file has too.
    pub shared_keys: u64,
    /// The rows that would be otherwise without it.
    pub changed_rows: u64,
    /// The latest run whose version of a row it replaces.
    pub latest_replaced_run: i64,
}

/// What the guards need to know of a merge.
#[derive(Default)]
pub struct Merged {
    pub deleted_by_flag: u64,
    /// Of those, the rows that a full extract does not otherwise speak for.
    pub deleted_outside_window: u64,
    pub parts: Vec<PartEffect>,
    /// For [`Coverage::idle`]. One more than [`MOST_LISTED`] says that they are too many.
    idle: BTreeMap<Text, IdleLine>,
    /// The routing column's values that are stored already.
    spellings: foldhash::HashSet<Text>,
}

impl Merged {
    pub fn idle_lines(&self) -> Option<BTreeMap<Text, IdleLine>> {
        (self.idle.len() <= MOST_LISTED).then(|| self.idle.clone())
    }
}

pub struct Merge<'a> {
    pub feed: &'a Feed,
    pub placing: &'a mut Placing,
    pub stamp: Stamp<'a>,
    /// The ODS is empty, so no key needs to be looked up.
    pub first_load: bool,
    pub counts: Counts,
    pub extract: &'a mut Extract,
    /// In slice mode.
    pub slices: Option<&'a (SliceFile, Slices)>,
    pub merged: Merged,
    pub next_list: Option<NextList>,
    pub read_ahead: ReadAhead,
    /// It waits, so that it is written while the next portion is read.
    pub unwritten: Option<(Vec<Candidate>, Counterparts)>,
    /// A delta's line clears its key's earlier rejects.
    pub closes_rejects: bool,
}

impl Merge<'_> {
    /// Loads the extract's lines. Returns the keys of the stored rows that it speaks for and lacks.
    pub fn lines(&mut self, tx: &mut Tx<'_>, sifted: Sifted) -> Result<Sorter> {
        let Sifted { mut lines, line_count, mut deletable, unchanged, next_list, .. } = sifted;
        self.next_list = next_list;
        self.counts.unchanged += unchanged;
        if self.first_load && line_count > 0 {
            tx.touched.whole_feed(&self.feed.name);
        }
        self.merged.parts = vec![PartEffect::default(); self.extract.parts.len()];
        let step = format!("loading {}", self.feed.name);
        let mut absent = tx.sorter(16);
        let mut candidates = Vec::new();
        let mut portions = Portions::for_placing(tx, self.feed);
        let mut first = Vec::new();
        let (mut bytes, mut done) = (0, 0u64);
        // Nothing is written while the first batch is read, so that one is small.
        let mut batch_size = if line_count > 2 * BATCH as u64 { BATCH / 8 } else { BATCH };
        while let Some((key, line)) = lines.peek() {
            let key = text(key);
            line.clone_into(&mut first);
            lines.advance()?;
            let stored_hash = advance_to(&mut deletable, Some(&key), &mut absent)?;
            let is_alone = !lines.is_at(&key);
            let winner = self.winner(&mut lines, &key, PackedLine(&first))?;
            if let Some(list) = &mut self.next_list {
                match (&winner, stored_hash) {
                    (Some(line), _) if line.kind == LineKind::Row => list.add(
                        &key,
                        line.hash,
                        if is_alone { PackedLine(&first).line_hash() } else { LineHash::NONE },
                    )?,
                    (None, Some(hash)) => list.add(&key, hash, LineHash::NONE)?,
                    _ => {}
                }
            }
            if let Some(mut line) = winner {
                if line.kind == LineKind::Row && stored_hash == Some(line.hash) {
                    self.counts.unchanged += 1;
                } else {
                    bytes += bytes_of(&line.values);
                    line.slice = self.feed.slice_of(&line.values, self.slices.map_or("", |(file, _)| &file.slice));
                    candidates.push(Candidate { key, line: Some(line), expected: stored_hash.is_some() });
                }
            }
            if done.is_multiple_of(BATCH as u64) {
                tx.store.watch.working(&step, (done, line_count), done)?;
            }
            done += 1;
            if candidates.len() >= batch_size || bytes > portions.bytes {
                (bytes, batch_size) = (0, BATCH.min(2 * batch_size));
                self.write(tx, std::mem::take(&mut candidates), &mut portions)?;
            }
        }
        advance_to(&mut deletable, None, &mut absent)?;
        self.write(tx, candidates, &mut portions)?;
        self.flush(tx)?;
        Ok(absent)
    }

    /// Deletes rows that the extract lacks. The keys are sorted. [`Self::flush`] must follow the last call.
    pub fn delete(&mut self, tx: &mut Tx<'_>, keys: Vec<Text>) -> Result<()> {
        let candidates = keys.into_iter().map(|key| Candidate { key, line: None, expected: true }).collect();
        let mut portions = Portions::for_placing(tx, self.feed);
        self.write(tx, candidates, &mut portions)
    }

    /// Which of a key's lines counts, of `first` and those that follow it.
    fn winner(&mut self, lines: &mut Sorted, key: &Text, first: PackedLine<'_>) -> Result<Option<Incoming>> {
        if !lines.is_at(key) {
            return Ok(matches!(first.kind(), LineKind::Row | LineKind::Delete).then(|| first.unpacked()));
        }
        let mut contest = Contest::new(self.feed);
        contest.offer(first.unpacked());
        while let Some((_, later)) = lines.peek().filter(|(next, _)| *next == key.as_bytes()) {
            contest.offer(PackedLine(later).unpacked());
            lines.advance()?;
        }
        let verdict = contest.finish();
        self.counts.superseded += verdict.superseded;
        for (place, objection) in verdict.rejected {
            self.reject(key, place, objection)?;
        }
        if verdict.parts.len() > 1 {
            for part in verdict.parts {
                self.merged.parts[part as usize].shared_keys += 1;
            }
        }
        if let Some(winner) = verdict.winner.as_ref().filter(|_| verdict.overrules_a_file) {
            self.merged.parts[winner.place.part as usize].changed_rows += 1;
        }
        Ok(verdict.winner)
    }

    fn reject(&mut self, key: &Text, place: Place, objection: Objection) -> Result<()> {
        let key_column = || self.feed.key.first().map_or(EMPTY, |&column| self.feed.columns[column].header.clone());
        let (cause, column, message) = match objection {
            Objection::Differs => (
                Cause::Duplicate,
                EMPTY,
                "the key stands on several lines that differ; mend the extract or the key, or name `latest_by`",
            ),
            Objection::Repeats => (
                Cause::Duplicate,
                EMPTY,
                "the same line stands earlier, and counts once; if both are true, the key needs a column that tells them apart",
            ),
            Objection::Blanks => (
                Cause::Invalid,
                key_column(),
                "the row brings only its key, and would blank the stored values; leave such rows out with `filter`",
            ),
        };
        self.push_reject(key, place, cause, column, message)
    }

    /// The slice in which the row is live, if this file does not replace it. That slice's file still has the row.
    fn foreign_slice<'s>(&self, stored: &'s Stored) -> Option<&'s Text> {
        let (_, slices) = self.slices?;
        Some(&stored.slice).filter(|slice| !stored.row.current.deleted && !slices.replaces(slice))
    }

    fn reject_as_taken(&mut self, key: &Text, place: Place, slice: &Text) -> Result<()> {
        let advice = match self.feed.is_sliced_by_file() {
            true => "the key needs a column that tells the files apart".to_owned(),
            false => format!("add the slice's columns ({}) to the key", self.feed.names(&self.feed.slice).join(", ")),
        };
        let message = format!(
            "the key is stored in the slice {}, which this file does not replace; if both rows are true, {advice}",
            slice_title(self.feed, slice)
        );
        self.push_reject(key, place, Cause::Duplicate, EMPTY, &message)
    }

    fn push_reject(&mut self, key: &Text, place: Place, cause: Cause, column: Text, message: &str) -> Result<()> {
        let file = self.extract.parts[place.part as usize].name.clone();
        self.extract.rejects.push(&Reject {
            source_key: key.clone(),
            cause,
            file,
            line: place.line,
            column,
            raw: key.clone(),
            message: message.into(),
            line_hash: None,
            cells: None,
        })
    }

    fn count(&mut self, effect: Effect, candidate: &Candidate) -> Result<()> {
        match effect {
            Effect::Insert => self.counts.inserted += 1,
            Effect::Update => self.counts.updated += 1,
            Effect::Restore => self.counts.restored += 1,
            Effect::Delete => self.counts.deleted += 1,
            Effect::Tombstone | Effect::Unchanged => self.counts.unchanged += 1,
            Effect::Superseded => self.counts.superseded += 1,
            Effect::Blanks => {}
        }
        let Some(line) = &candidate.line else { return Ok(()) };
        if effect == Effect::Blanks {
            return self.reject(&candidate.key, line.place, Objection::Blanks);
        }
        if effect == Effect::Delete {
            self.merged.deleted_by_flag += 1;
            self.merged.deleted_outside_window += u64::from(!candidate.expected);
        }
        if matches!(effect, Effect::Insert | Effect::Update | Effect::Restore | Effect::Delete) {
            self.merged.parts[line.place.part as usize].changed_rows += 1;
        }
        Ok(())
    }

    fn write(&mut self, tx: &mut Tx<'_>, mut candidates: Vec<Candidate>, portions: &mut Portions) -> Result<()> {
        let (layout, feed, first_load) = (tx.layout.clone(), self.feed, self.first_load);
        while !candidates.is_empty() {
            let read = |store: &mut Store| Counterparts::read(store, &layout, feed, &candidates, portions, first_load);
            let found = self.read_ahead.read_during(tx, read, |tx| self.flush(tx))?;
            let rest = candidates.split_off(found.effects.len());
            self.unwritten = Some((std::mem::replace(&mut candidates, rest), found));
        }
        Ok(())
    }

    /// Writes the portion that waits.
    pub fn flush(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let Some((candidates, Counterparts { effects, stored, destinations })) = self.unwritten.take() else {
            return Ok(());
        };
        let feed = self.feed;
        let mut found = stored.into_iter().peekable();
        let mut versions = JournalWrites::default();
        let mut rows = Vec::with_capacity(candidates.len());
        let mut fresh = Vec::new();
        let mut mended = Vec::new();
        for (candidate, effect) in candidates.into_iter().zip(effects) {
            let stored = found.next_if(|stored| stored.row.key == candidate.key);
            if let Some(line) = &candidate.line
                && let Some(slice) = stored.as_ref().and_then(|stored| self.foreign_slice(stored))
            {
                self.reject_as_taken(&candidate.key, line.place, slice)?;
                continue;
            }
            self.count(effect, &candidate)?;
            let Candidate { key, line, .. } = candidate;
            if self.closes_rejects && !matches!(effect, Effect::Superseded | Effect::Blanks) {
                mended.push(key.clone());
            }
            if !effect.is_written() {
                if self.merged.idle.len() <= MOST_LISTED {
                    self.merged
                        .idle
                        .insert(key, if effect == Effect::Unchanged { IdleLine::Unchanged } else { IdleLine::Lost });
                }
                continue;
            }
            if let Some((line, stored)) = line.as_ref().zip(stored.as_ref()) {
                let latest = &mut self.merged.parts[line.place.part as usize].latest_replaced_run;
                *latest = stored.row.run.max(*latest);
            }
            let was = stored.as_ref().map(CurrentVersion::of);
            let mut stored = stored.unwrap_or_else(|| Stored::new(key));
            if stored.purged {
                versions.append(&stored);
            }
            stored.advance(feed, effect, line, self.stamp);
            versions.append(&stored);
            match &was {
                Some(was) => versions.move_current(was, &stored),
                None => versions.add_key(&stored),
            }
            fresh.push(was.is_none());
            rows.push(stored.row);
        }
        self.note_routing_values(tx, &rows)?;
        versions.write(tx, feed)?;
        for reject in rejects::close_keys(tx.store, &feed.name, &mended, self.stamp.run)? {
            self.placing.totals.count_reject(&reject, -1);
        }
        self.placing.loaded(tx, feed, &rows, &fresh, destinations)
    }

    fn note_routing_values(&mut self, tx: &mut Tx<'_>, rows: &[SourceRow]) -> Result<()> {
        let Some(column) = self.feed.routing_column() else { return Ok(()) };
        let mut new = BTreeSet::new();
        for spelling in rows.iter().map(|row| &row.current.values[column]) {
            if !self.merged.spellings.contains(spelling) {
                self.merged.spellings.insert(spelling.clone());
                new.insert(spelling.clone());
            }
        }
        routing_values::note(tx.store, self.feed, new)
    }
}

/// Moves past the stored keys before `key`, or all that are left, which are `absent`. Returns that key's stored hash.
fn advance_to(stored: &mut Sorted, key: Option<&Text>, absent: &mut Sorter) -> Result<Option<u128>> {
    while let Some((next, hash)) = stored.peek() {
        match key.map(|key| next.cmp(key.as_bytes())) {
            Some(std::cmp::Ordering::Greater) => break,
            Some(std::cmp::Ordering::Equal) => {
                let hash = hash.try_into().ok().map(u128::from_le_bytes);
                stored.advance()?;
                return Ok(hash);
            }
            _ => absent.push_key(&text(next))?,
        }
        stored.advance()?;
    }
    Ok(None)
}
