//! The first half of a run: the source is read, and compared with the stored hashes. It needs no lock and writes
//! nothing, and its one transaction has ended before it waits for the source.

use std::path::PathBuf;

use chrono::{Datelike, NaiveDate};
use xxhash_rust::xxh3::xxh3_64;

use super::basis::Basis;
use super::delivery::note_times_of_change;
use super::extract::Extract;
use super::input::part_names;
use super::known_filter::{self, KnownFilter};
use super::layouts::Layouts;
use super::mended_lines::MendedLines;
use super::next_list::NextList;
use super::reading::BackgroundRead;
use super::rejected::Rejects;
use super::request::LoadRequest;
use super::slicing::SliceFilter;
use super::unchanged_filter::{Sifted, UnchangedFilter};
use crate::backend::tables::ods_window::Window;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{erasures, rejects, runs};
use crate::backend::workspace::session::Session;
use crate::config::FeedSource;
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Mode};
use crate::model::place::FIRST_MOMENT;
use crate::model::value::{Text, parse_date, timestamp_text};
use crate::read::{Copies, Input};

/// What one run is to read.
pub struct Intake<'a> {
    pub request: &'a LoadRequest,
    pub folder: PathBuf,
    pub source: FeedSource,
    /// None where a drop folder has no new file.
    pub input: Result<Option<Input>>,
    /// With them, a second reading neither waits for a pipe nor asks a query.
    pub copies: Copies,
}

/// What came of reading.
pub struct Sifting {
    pub as_of: Text,
    basis: Option<Basis>,
    /// None without an input.
    pub read: Result<Option<Read>>,
}

pub struct Read {
    pub extract: Extract,
    pub lines: Lines,
}

pub enum Lines {
    Sifted(Sifted),
    /// They are compared under the lock, since new rows' keys hold the run's number.
    OfSlices(SliceFilter),
}

enum Filter {
    Known(KnownFilter),
    Unchanged(UnchangedFilter, Option<NextList>),
    Slices(SliceFilter),
}

pub fn run_date(as_of: &str) -> NaiveDate {
    parse_date(as_of).unwrap_or_default()
}

impl Intake<'_> {
    pub fn part_names(&self) -> Vec<Text> {
        self.input.iter().flatten().flat_map(|input| part_names(&self.folder, input)).collect()
    }

    pub fn sift(&self, session: &mut Session) -> Sifting {
        self.sift_as_of(session, self.request.as_of.map(timestamp_text))
    }

    /// Under the lock, which keeps it from being outdated again. Files are read as they are now, as if the run had
    /// waited its turn. A query's answer keeps its time, so that it cannot replace a newer one.
    pub fn sift_again(&self, session: &mut Session, earlier: Sifting) -> Sifting {
        let Sifting { as_of, read, .. } = earlier;
        drop(read);
        if self.is_query() { self.sift_as_of(session, Some(as_of)) } else { self.sift(session) }
    }

    fn is_query(&self) -> bool {
        matches!(self.input, Ok(Some(Input::Query { .. })))
    }

    fn sift_as_of(&self, session: &mut Session, as_of: Option<Text>) -> Sifting {
        let mut trusts_known_lines = true;
        loop {
            match self.attempt(session, as_of.clone(), trusts_known_lines) {
                Some(sifting) => return sifting,
                None => trusts_known_lines = false,
            }
        }
    }

    /// None where it `trusts_known_lines` and they fall short.
    fn attempt(&self, session: &mut Session, mut as_of: Option<Text>, trusts_known_lines: bool) -> Option<Sifting> {
        let is_overtaken = as_of.is_some() && self.request.as_of.is_none();
        let mut basis = None;
        let started = session.read(|tx| {
            let layout = tx.layout.clone();
            let feed = layout.feed(&self.request.feed)?;
            let as_of = as_of.get_or_insert_with(|| tx.now.clone());
            basis = Some(Basis::read(tx, feed)?);
            let hint = match self.request.as_of {
                Some(_) => "load a feed's extracts oldest first",
                None if is_overtaken => "that run began later and has loaded first, so this answer is out of date",
                None => "this machine's clock is behind: set it, or wait",
            };
            check_stamp(tx, feed, as_of, hint)?;
            let window = Window::new(&layout, feed, run_date(as_of), self.request.window)?;
            let start = |input| self.start(tx, feed, &window, input, run_date(as_of), trusts_known_lines);
            self.input.clone()?.map(start).transpose()
        });
        let read = match started {
            Ok(Some((reading, filter))) => finish(reading, filter).transpose()?.map(Some),
            Ok(None) => Ok(None),
            Err(error) => Err(error),
        };
        Some(Sifting { as_of: as_of.unwrap_or_else(|| timestamp_text(session.workspace.now())), basis, read })
    }

    fn start(
        &self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        window: &Window<'_>,
        input: Input,
        run_date: NaiveDate,
        trusts_known_lines: bool,
    ) -> Result<(BackgroundRead, Filter)> {
        let layouts = Layouts {
            folder: self.folder.clone(),
            source: self.source.clone(),
            named: self.request.layout.clone(),
            this_year: Some(run_date.year()),
            copies: self.copies.clone(),
        };
        let discarded_lines = rejects::discarded_lines(tx.store, &feed.name)?;
        let mut empty = Extract::new(Rejects::new(tx), &self.part_names(), discarded_lines);
        empty.erased = erasures::cells(tx.store, feed, None)?;
        empty.mended = MendedLines::read(tx, feed)?;
        note_times_of_change(&mut empty.parts, &input);
        let has_list = known_filter::suits(feed, window) && !self.is_query();
        let program_and_definition = [env!("CARGO_PKG_VERSION"), &tx.layout.config.stored_text].concat();
        empty.line_seed = has_list.then(|| xxh3_64(program_and_definition.as_bytes()));
        let known;
        (known, empty.known) = if has_list && trusts_known_lines { KnownFilter::open(tx, feed)? } else { None }.unzip();
        let reading = BackgroundRead::start(tx, feed, input, layouts, empty)?;
        if let Some(mut known) = known {
            known.fetch_rows(tx, feed)?;
            return Ok((reading, Filter::Known(known)));
        }
        if feed.mode == Mode::Slice {
            return Ok((reading, Filter::Slices(SliceFilter::new(tx, feed))));
        }
        let mut unchanged = UnchangedFilter::new(tx, feed);
        if feed.mode == Mode::Full {
            window.each_hash(tx.store, |key, hash| unchanged.expect(key, hash))?;
        }
        Ok((reading, Filter::Unchanged(unchanged, has_list.then(|| NextList::new(tx, None)))))
    }
}

/// None where the known lines fall short.
fn finish(reading: BackgroundRead, filter: Filter) -> Result<Option<Read>> {
    Ok(match filter {
        Filter::Known(mut known) => {
            let read = reading.finish(|packet| known.sift(packet));
            if known.has_given_up() {
                return Ok(None);
            }
            let mut extract = read?;
            known.finish(&mut extract)?.map(|sifted| Read { extract, lines: Lines::Sifted(sifted) })
        }
        Filter::Unchanged(mut unchanged, next_list) => {
            let extract = reading.finish(|packet| unchanged.sift(packet))?;
            let has_line_hashes = extract.conventions().iter().all(Option::is_some);
            Some(Read { extract, lines: Lines::Sifted(unchanged.finish(next_list.filter(|_| has_line_hashes))?) })
        }
        Filter::Slices(mut slices) => {
            let extract = reading.finish(|packet| slices.sift(packet))?;
            Some(Read { extract, lines: Lines::OfSlices(slices) })
        }
    })
}

impl Sifting {
    /// A failure stands, since half of a pipe or of an answer cannot be read again.
    pub fn is_outdated(&self, tx: &mut Tx<'_>) -> Result<bool> {
        match self.basis.as_ref().filter(|_| self.read.is_ok()) {
            Some(basis) => Ok(!basis.still_holds(tx)?),
            None => Ok(false),
        }
    }
}

/// Versions follow each other in time, so a feed's stamps must too.
fn check_stamp(tx: &mut Tx<'_>, feed: &Feed, as_of: &Text, hint_if_earlier: &str) -> Result<()> {
    let last = runs::last_stamp(tx.store, &feed.name)?;
    if *as_of > tx.now {
        Err(Error::refused(format!("{as_of} lies in the future"))
            .hint(format!("times are UTC, where it is now {}", tx.now)))
    } else if *as_of < last {
        Err(Error::refused(format!("{as_of} is earlier than the last run of {}, {last}", feed.name))
            .hint(hint_if_earlier))
    } else if as_of.as_str() <= FIRST_MOMENT {
        Err(Error::refused(format!("{as_of} is too early")).hint("every master's first version begins on 1900-01-01"))
    } else {
        Ok(())
    }
}
