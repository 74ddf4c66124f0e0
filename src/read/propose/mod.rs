//! Drafts a feed from a sample file: its columns, their types and a likely key.
//!
//! This is the only place where the reader guesses, and a person checks the draft before it is used. [`propose`] finds
//! the file's likely `encoding` and its header, and then reads every row into a `profile` per column, which says what
//! the column's values have in common. From the profiles come the types, the `key`, and the `amounts` that SAP may have
//! shifted. `facts` and `change_log` say how such rows are kept, and `ways` how numbers and dates are written.
//! `meaning` knows what names say, and `names` turns a header such as `Größe (cm)` into the column name `groesse_cm`.

mod amounts;
mod change_log;
mod encoding;
mod facts;
mod key;
mod left_out;
mod meaning;
mod names;
mod profile;
mod ways;

use std::ops::ControlFlow;
use std::path::Path;

use foldhash::HashSet;

pub use self::amounts::SapAmounts;
use self::amounts::sap_amounts;
pub use self::change_log::ChangeLog;
pub use self::encoding::{LikelyEncoding, TellingLine, likely_encoding, telling_line};
pub use self::facts::FactShape;
use self::key::likely_key;
pub use self::profile::SampleColumn;
use self::profile::{DATABASE_NULLS, Profile, profiles};
use self::ways::{Verdict, verdict};
use super::header::{self, Sought};
use super::open;
use super::options::{DateOrder, ReadOptions};
use super::table::{Layout, Table};
use crate::error::{Error, Result};
use crate::model::value::{Type, trim};

/// Types come from every row, the key from as many as hold this many cells.
const KEY_SAMPLE_CELLS: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub columns: Vec<SampleColumn>,
    /// The names of the likely key of a master; empty if no few columns tell the rows apart.
    pub key: Vec<String>,
    pub facts: FactShape,
    pub change_log: Option<ChangeLog>,
    pub label: Option<String>,
    /// What was stated, and what must be: `encoding`, `null`, `sheet`, and `header` for a file that has none.
    /// `decimal` and `dates` are set where the file shows them.
    pub read: ReadOptions,
    /// A number that depends on a decimal mark which nothing shows.
    pub unclear_number: Option<String>,
    /// The same for a date and the order of day and month.
    pub unclear_date: Option<String>,
    pub is_encoding_guessed: bool,
    /// To judge `read.encoding` by.
    pub telling_line: Option<TellingLine>,
    /// Set when the file has a currency and amounts.
    pub sap_amounts: Option<SapAmounts>,
    pub rows: u64,
}

impl Sample {
    /// How many rows have the same values in these columns as an earlier one.
    pub fn repeats_of(&self, key: &[String]) -> u64 {
        let columns = || self.columns.iter().filter(|column| key.contains(&column.name)).map(|column| &column.hashes);
        let mut seen = HashSet::default();
        let rows = 0..columns().next().map_or(0, Vec::len);
        rows.filter(|row| !seen.insert(key::row_hash(columns(), *row))).count() as u64
    }
}

pub fn propose(file: &Path, stated: &ReadOptions) -> Result<Sample> {
    let mut options = stated.clone();
    if options.encoding.is_none()
        && let LikelyEncoding::CodePage(name) = likely_encoding(file)?
    {
        options.encoding = Some(name.to_owned());
    }
    let Layout { headers, sheet_among_several, .. } =
        open::with_table(file, Sought::AnyTable, &options, |table| Ok(table.layout().clone()))?;
    options.sheet = options.sheet.or(sheet_among_several);
    if options.header.is_none() && !header::is_names(&headers) {
        options.header = Some((1..=headers.len()).map(|number| format!("column_{number}")).collect());
    }
    let mut sample = open::with_table(file, Sought::AnyTable, &options, |table| sample(table, &options))?;
    if options.encoding.is_some() {
        sample.is_encoding_guessed = stated.encoding.is_none();
        sample.telling_line = telling_line(file, &options)?;
    }
    Ok(sample)
}

/// The profiles of all rows but those on the `skipped` lines, and the number of all rows.
fn profile_rows(table: &dyn Table, options: &ReadOptions, skipped: &HashSet<u64>) -> Result<(Vec<Profile>, u64)> {
    let layout = table.layout();
    let mut profiles = profiles(&layout.headers);
    if profiles.is_empty() {
        return Err(Error::refused("the file has no header: no line names its columns")
            .at(&layout.name)
            .hint("add a header, or declare the feed with read.header"));
    }
    let key_rows = KEY_SAMPLE_CELLS / profiles.len();
    let mut rows = 0;
    table.scan(&mut |row| {
        rows += 1;
        if row.flaw.is_none() && !skipped.contains(&row.line) {
            for profile in &mut profiles {
                let text = trim(row.cell(profile.position));
                let is_null = options.null.iter().any(|null| trim(null) == text);
                profile.add(if is_null { "" } else { text }, row.native_type(profile.position), key_rows);
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((profiles, rows))
}

fn sample(table: &dyn Table, options: &ReadOptions) -> Result<Sample> {
    let (mut profiles, rows) = profile_rows(table, options, &HashSet::default())?;
    let totals = left_out::left_out(table, &profiles, options)?;
    if !totals.is_empty() {
        (profiles, _) = profile_rows(table, options, &totals)?;
    }
    let key = likely_key(&profiles);
    let typed = profiles.iter().filter(|profile| profile.kind() != Type::Text);
    let mut null = options.null.clone();
    for word in DATABASE_NULLS {
        if typed.clone().any(|profile| profile.null_words.contains(&word)) {
            null.push(word.to_owned());
        }
    }
    let is_label = |profile: &&Profile| {
        profile.kind() == Type::Text
            && profile.has_letters
            && !key.contains(&profile.name)
            && profile.meaning().is_label()
    };
    let mut read = ReadOptions { null, ..options.clone() };
    let (mut unclear_number, mut unclear_date) = (None, None);
    let numbers = typed.clone().filter(|profile| profile.kind() == Type::Decimal);
    match verdict(numbers.map(|profile| &profile.decimal_mark), table.layout().point_by_default) {
        _ if read.decimal.is_some() => {}
        Verdict::Settled { second_way } => read.decimal = Some(if second_way { ',' } else { '.' }),
        Verdict::Unclear { example } => unclear_number = Some(example),
        Verdict::Needless => {}
    }
    let dates = typed.filter(|profile| matches!(profile.kind(), Type::Date | Type::Timestamp));
    match verdict(dates.map(|profile| &profile.date_order), false) {
        _ if read.dates.is_some() => {}
        Verdict::Settled { second_way } => read.dates = Some(if second_way { DateOrder::Mdy } else { DateOrder::Dmy }),
        Verdict::Unclear { example } => unclear_date = Some(example),
        Verdict::Needless => {}
    }
    Ok(Sample {
        columns: profiles.iter().map(Profile::column).collect(),
        label: profiles.iter().find(is_label).map(|profile| profile.name.clone()),
        facts: facts::fact_shape(&profiles),
        change_log: change_log::change_log(&profiles),
        read,
        unclear_number,
        unclear_date,
        is_encoding_guessed: false,
        telling_line: None,
        sap_amounts: sap_amounts(&profiles),
        key,
        rows,
    })
}
