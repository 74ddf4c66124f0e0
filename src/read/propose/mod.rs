//! Drafts a feed from a sample file: its columns, their types and a likely key.
//!
//! This is the only place where the reader guesses, and a person checks the draft before it is used. [`propose`] finds
//! the file's likely `encoding` and its header, and then reads every row into a `profile` per column, which says what
//! the column's values have in common. From the profiles come the types, the `key`, and the `amounts` that SAP may have
//! shifted. `names` turns a header such as `Größe (cm)` into the column name `groesse_cm`.

mod amounts;
mod encoding;
mod key;
mod names;
mod profile;

use std::ops::ControlFlow;
use std::path::Path;

pub use self::amounts::SapAmounts;
use self::amounts::sap_amounts;
pub use self::encoding::{LikelyEncoding, TellingLine, likely_encoding, telling_line};
use self::key::likely_key;
pub use self::profile::SampleColumn;
use self::profile::{DATABASE_NULLS, Profile, profiles};
use super::header::{self, Sought};
use super::open;
use super::options::ReadOptions;
use super::table::{Layout, Table};
use super::values::totals;
use crate::error::{Error, Result};
use crate::model::value::{Type, trim};

/// Types come from every row, the key from as many as hold this many cells.
const KEY_SAMPLE_CELLS: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub columns: Vec<SampleColumn>,
    /// The names of the likely key; empty if no few columns tell the rows apart.
    pub key: Vec<String>,
    pub label: Option<String>,
    /// What was stated, and what must be: `encoding`, `null`, `sheet`, and `header` for a file that has none.
    /// What the file leaves ambiguous is not guessed: the load will ask for it.
    pub read: ReadOptions,
    /// To judge `read.encoding` by.
    pub telling_line: Option<TellingLine>,
    /// Set when the file has a currency and amounts.
    pub sap_amounts: Option<SapAmounts>,
    pub rows: u64,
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
        sample.telling_line = telling_line(file, &options)?;
    }
    Ok(sample)
}

fn sample(table: &dyn Table, options: &ReadOptions) -> Result<Sample> {
    let layout = table.layout();
    let mut profiles = profiles(&layout.headers);
    let Some(first_position) = profiles.first().map(|profile| profile.position) else {
        let message = "the file has no header: no line names its columns, each once";
        return Err(Error::refused(message)
            .at(&layout.name)
            .hint("add a header, or declare the feed with read.header"));
    };
    let key_rows = KEY_SAMPLE_CELLS / profiles.len();
    let mut rows = 0;
    table.scan(&mut |row| {
        rows += 1;
        // SAP's spreadsheet export ends with sums that have neither a label nor a star.
        let is_bare_sum = || {
            row.cell(first_position).is_empty()
                && row.cells().filter(|cell| !cell.is_empty()).count() * 2 < profiles.len()
        };
        if row.flaw.is_none() && !totals::is_labelled_total(row) && !is_bare_sum() {
            for profile in &mut profiles {
                let text = trim(row.cell(profile.position));
                let is_null = options.null.iter().any(|null| trim(null) == text);
                profile.add(if is_null { "" } else { text }, row.native_type(profile.position), key_rows);
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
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
            && ["name", "descr", "text", "title", "label", "bezeichnung", "maktx", "txt"]
                .iter()
                .any(|word| profile.name.contains(word))
    };
    Ok(Sample {
        columns: profiles.iter().map(Profile::column).collect(),
        label: profiles.iter().find(is_label).map(|profile| profile.name.clone()),
        read: ReadOptions { null, ..options.clone() },
        telling_line: None,
        sap_amounts: sap_amounts(&profiles),
        key,
        rows,
    })
}
