//! Writing the definition for a newcomer: `init`, and `feed add`.

use std::io::Write;
use std::path::Path;

use super::{Change, Intent, Workspace};
use crate::config::template::{self, NewFeed};
use crate::config::{Config, FILE_NAME};
use crate::error::{Error, Result};
use crate::model::steward::{Edit, StewardTable};
use crate::model::words::{did_you_mean, quoted};
use crate::source::{self, ReadOptions, Sample};

/// `read` holds settings of a feed's `read`, with their values as typed.
pub fn sample_feed(file: &Path, read: &[(String, String)]) -> Result<Sample> {
    source::propose(file, &ReadOptions::default().with_settings(read)?)
}

fn unwritable(error: std::io::Error) -> Error {
    Error::environment(error.to_string()).at(FILE_NAME).hint("the folder must be writable")
}

/// Starts a definition, unless there is one. Returns whether it did.
pub fn init(folder: &Path, dry_run: bool) -> Result<bool> {
    let path = folder.join(FILE_NAME);
    if path.exists() || dry_run {
        return Ok(!path.exists());
    }
    std::fs::create_dir_all(folder).map_err(unwritable)?;
    replace(&path, template::NEW_WORKSPACE).map(|()| true)
}

pub struct AddedFeed {
    /// What was appended to the definition.
    pub text: String,
    /// The database has the feed too.
    pub applied: bool,
    pub lacks_countries: bool,
}

/// Appends a feed, and applies it with its country unless other edits or an approval are pending.
pub fn add_feed(
    folder: &Path,
    database: Option<&str>,
    feed: &NewFeed<'_>,
    sample: &Sample,
    dry_run: bool,
) -> Result<AddedFeed> {
    let (text, whole) = with_feed(folder, feed, sample)?;
    if dry_run {
        return Ok(AddedFeed { text, applied: false, lacks_countries: false });
    }
    let mut backend = Workspace::open(folder, database)?.connect()?;
    let catalog = backend.catalog()?;
    replace(&folder.join(FILE_NAME), &whole)?;
    let intent = Intent { reason: format!("add the feed {}", feed.name), ..Intent::default() };
    let applied = !catalog.needs_apply && backend.commit(&Change::Apply, &intent)?.committed;
    let mut lacks_countries = catalog.countries.is_empty();
    if feed.country != "all" && !catalog.countries.iter().any(|country| country == feed.country) {
        let country = Edit {
            table: StewardTable::Countries,
            before: None,
            after: Some([feed.country, "", "", ""].map(Into::into).into()),
            line: None,
        };
        lacks_countries = !applied || !backend.commit(&Change::Edits(vec![country]), &intent)?.committed;
    }
    Ok(AddedFeed { text, applied, lacks_countries })
}

/// The feed's text, and the whole definition with it appended and every byte before it as it is.
fn with_feed(folder: &Path, feed: &NewFeed<'_>, sample: &Sample) -> Result<(String, String)> {
    let path = folder.join(FILE_NAME);
    let before = std::fs::read_to_string(&path).map_err(|_| super::workspace::no_definition())?;
    if Config::parse(FILE_NAME, &before)?.definition.feed(feed.name).is_some() {
        return Err(Error::usage(format!("there is a feed {} already", quoted(feed.name)))
            .hint("choose another name with --name"));
    }
    let names = || sample.columns.iter().map(|column| column.name.as_str());
    if let Some(unknown) = feed.key.iter().find(|key| !names().any(|name| name == *key)) {
        return Err(Error::usage(format!("the file has no column {}", quoted(unknown))).hint(did_you_mean(
            unknown,
            names(),
            "",
        )));
    }
    if feed.key.is_empty() {
        return Err(Error::refused("no columns were found that tell the rows apart")
            .hint(format!("name them with --key, from {}", names().collect::<Vec<_>>().join(", "))));
    }
    if feed.shift_sap_amounts && sample.sap_amounts.is_none() {
        return Err(Error::refused("SAP's amounts need a column of currencies and one of amounts, and the file lacks one")
            .hint("add the feed without --sap-amounts, and give each amount its column: netwr = { type = \"decimal\", sap_currency = \"waers\" }"));
    }
    let added = template::feed(feed, sample);
    let line_end = if before.contains("\r\n") { "\r\n" } else { "\n" };
    let after =
        format!("{before}{}{}", if before.ends_with('\n') { "" } else { line_end }, added.replace('\n', line_end));
    Config::parse("the proposed feed", &after)?;
    Ok((added, after))
}

/// Whole or not at all, and with the permissions that the file had.
fn replace(path: &Path, text: &str) -> Result<()> {
    let path = path.canonicalize().unwrap_or(path.to_owned());
    let draft = path.with_added_extension("new");
    let write = || {
        let mut file = std::fs::File::create(&draft)?;
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        std::fs::rename(&draft, &path)
    };
    write().map_err(unwritable)
}
