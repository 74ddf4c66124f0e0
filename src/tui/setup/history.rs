//! Brings in what the migration left: legacy files and tables.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::SetUp;
use super::column_picker::{ColumnPicker, TheirColumn};
use super::questions::ask_how_to_read;
use super::step_review::review;
use crate::backend::{self, Backend, Change, ImportOptions, OurColumn};
use crate::model::steward::StewardTable;
use crate::model::types::CountryCode;
use crate::tui::dialogs::{Prompt, wait_for};
use crate::tui::render::text::StyledLine;
use crate::tui::state::context::Context;
use crate::tui::widgets::form::{Completion, Field};

/// What a file's columns are to fill.
#[derive(Clone)]
pub enum Filled {
    Table(StewardTable),
    Feed(String),
    Ids,
}

/// A file on its way to an import.
#[derive(Clone)]
pub struct Incoming {
    pub file: PathBuf,
    pub filled: Filled,
    pub options: ImportOptions,
    /// Show the picker even where the names agree.
    pub always_picks: bool,
}

type Ready = Rc<dyn Fn(ImportOptions, &mut Context)>;

impl Incoming {
    /// Samples the file, asks what is unclear, and gives `ready` the whole options.
    pub fn prepare(self, ready: Ready, cx: &mut Context) {
        // A pipe gives its bytes only once.
        if !self.file.is_file() {
            return ready(self.options, cx);
        }
        let Self { file, filled, options, .. } = self.clone();
        let work = move |backend: &mut Backend| {
            let plain = |names: &[&str]| {
                names.iter().map(|name| OurColumn { name: (*name).into(), header: (*name).into() }).collect()
            };
            let ours = match filled {
                Filled::Table(table) => plain(table.columns()),
                Filled::Ids => plain(&["id", "label"]),
                Filled::Feed(feed) => backend.feed_columns(&feed)?,
            };
            Ok((ours, backend::sample_feed(&file, &options.read)?))
        };
        wait_for("Reading the file", cx, work, move |(ours, sample), cx| {
            let mut options = self.options.clone();
            let is_table = matches!(self.filled, Filled::Table(_));
            let (so_far, then) = (self.clone(), ready.clone());
            let again = move |setting, cx: &mut Context| {
                let mut incoming = so_far.clone();
                incoming.options.read.push(setting);
                incoming.prepare(then.clone(), cx);
            };
            // A legacy file is read by what it shows itself, and not as the new system's files are.
            if !is_table {
                if ask_how_to_read(&sample, cx, again) {
                    return;
                }
                options.read.extend(sample.read.decimal.map(|mark| ("decimal".into(), mark.into())));
                options.read.extend(sample.read.dates.map(|order| ("dates".into(), order.to_string())));
            }
            let mut picker = ColumnPicker::new(ours, TheirColumn::all_of(&sample), move |picked, cx| {
                ready(ImportOptions { columns: picked.columns, set: picked.set, ..options.clone() }, cx)
            });
            if picker.guess(is_table.then_some(&cx.catalog)) || self.always_picks {
                cx.open(picker)
            } else {
                picker.finish(cx)
            }
        });
    }
}

/// The country whose code is a word of the file's name.
pub fn country_in_name<'a>(file: &Path, countries: &'a [CountryCode]) -> Option<&'a CountryCode> {
    let name = file.file_stem()?.to_string_lossy();
    let mut found = countries
        .iter()
        .filter(|code| name.split(|c: char| !c.is_alphabetic()).any(|word| code.eq_ignore_ascii_case(word)));
    found.next().filter(|_| found.next().is_none())
}

/// The files beside it whose names differ only in the country.
pub fn other_countries_files(file: &Path, countries: &[CountryCode]) -> Vec<PathBuf> {
    let (Some(own), Some(name)) = (country_in_name(file, countries), file.file_name()) else { return Vec::new() };
    let name = name.to_string_lossy();
    let renamed = |code: &CountryCode| {
        let parts = name.split_inclusive(|c: char| !c.is_alphabetic()).map(|part| {
            let word = part.trim_end_matches(|c: char| !c.is_alphabetic());
            let code = if *own == word { code.to_string() } else { code.as_str().to_lowercase() };
            if own.eq_ignore_ascii_case(word) { part.replacen(word, &code, 1) } else { part.to_owned() }
        });
        file.with_file_name(parts.collect::<String>())
    };
    countries.iter().filter(|code| *code != own).map(renamed).filter(|file| file.is_file()).collect()
}

pub fn adopt(cx: &mut Context) {
    let feeds: Vec<_> = cx.catalog.feeds.iter().map(|feed| feed.name.text()).collect();
    let fields = vec![
        Field::new("table", "Table", "name, or schema.name").required(),
        Field::new("feed", "History of", "a feed").required().among(Completion::OneOf, &feeds),
        Field::new("country", "Of country", "").required().among(Completion::OneOf, &cx.catalog.countries),
    ];
    let about =
        StyledLine::plain("A table or view of this database becomes a country's history. It is only ever read.");
    cx.open(Prompt::new(("Adopt a history table", "pick columns"), about, fields, |form, cx| {
        let [table, feed, country] = ["table", "feed", "country"].map(|name| form.value(name).trim().to_owned());
        let (of_feed, of_table) = (feed.clone(), table.clone());
        let work =
            move |backend: &mut Backend| Ok((backend.feed_columns(&of_feed)?, backend.table_columns(&of_table)?));
        wait_for("Reading the table", cx, work, move |(ours, theirs), cx| {
            let theirs = theirs.into_iter().map(|header| TheirColumn { header, values: String::new() }).collect();
            let mut picker = ColumnPicker::new(ours, theirs, move |ImportOptions { columns, .. }, cx| {
                let change = Change::Adopt {
                    feed: feed.as_str().into(),
                    table: table.clone(),
                    country: country.as_str().into(),
                    columns,
                };
                review(change, &format!("adopt {table}"), cx, SetUp::resume);
            });
            picker.offers_fixed = false;
            picker.guess(None);
            cx.open(picker);
        });
        Ok(())
    }));
}
