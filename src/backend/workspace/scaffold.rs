//! Writing the definition for a newcomer: `init`, and `feed add`.

use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::links::links;
use super::location::{Workspace, no_definition};
use crate::config::editing::FeedText;
use crate::config::proposal::{FeedProposal, NewFeed, QuestionTopic};
use crate::config::{Config, FILE_NAME, template};
use crate::error::{Error, Result};
use crate::model::words::{did_you_mean, quoted};
use crate::read;
use crate::read::{ReadOptions, Sample};

/// `read` holds settings of a feed's `read`, with their values as typed.
pub fn sample_feed(file: &Path, read: &[(String, String)]) -> Result<Sample> {
    read::propose(file, &ReadOptions::default().with_settings(read)?)
}

/// What `add_feed` would write, with what is still open. It changes nothing.
pub fn propose_feed(
    folder: &Path,
    database: Option<&str>,
    feed: &NewFeed<'_>,
    sample: &Sample,
) -> Result<FeedProposal> {
    Ok(FeedProposal::new(feed, sample, links(&Workspace::open(folder, database)?, sample)?))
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
    write_definition(folder, template::NEW_WORKSPACE).map(|()| true)
}

/// The feed's text, and the whole definition with it appended and every byte before it as it is.
pub fn with_feed(
    folder: &Path,
    feed: &NewFeed<'_>,
    proposal: &FeedProposal,
    sample: &Sample,
) -> Result<(String, String)> {
    let path = folder.join(FILE_NAME);
    let before = std::fs::read_to_string(&path).map_err(|_| no_definition())?;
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
    if let Some(no_key) = proposal.questions.iter().find(|one| one.required && one.topic == QuestionTopic::Key) {
        return Err(no_key.refusal());
    }
    if feed.shift_sap_amounts == Some(true) && sample.sap_amounts.is_none() {
        return Err(Error::refused("SAP's amounts need a column of currencies and one of amounts, and the file lacks one")
            .hint("add the feed without --sap-amounts, and give each amount its column: netwr = { type = \"decimal\", sap_currency = \"waers\" }"));
    }
    let added = template::feed(feed, proposal, sample);
    let line_end = if before.contains("\r\n") { "\r\n" } else { "\n" };
    let after =
        format!("{before}{}{}", if before.ends_with('\n') { "" } else { line_end }, added.replace('\n', line_end));
    Config::parse("the proposed feed", &after)?;
    Ok((added, after))
}

/// Whole or not at all, and with the permissions that the file had.
pub fn write_definition(folder: &Path, text: &str) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let path = path.canonicalize().unwrap_or(path);
    let write = || {
        let mut draft = tempfile::Builder::new();
        let mut draft = draft.permissions(Permissions::from_mode(0o666)).tempfile_in(path.with_file_name("."))?;
        if let Ok(old) = path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    };
    write().map_err(unwritable)
}

/// A feed's name, made from its file's.
pub fn feed_name_for(file: &Path) -> String {
    let stem = deunicode::deunicode(&file.file_prefix().unwrap_or_default().to_string_lossy()).to_lowercase();
    let name =
        stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let name = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("feed_{name}") };
    name.chars().take(50).collect::<String>().trim_end_matches('_').to_owned()
}

pub fn definition_file(folder: &Path) -> Result<String> {
    std::fs::read_to_string(folder.join(FILE_NAME)).map_err(|error| {
        Error::usage(format!("cannot read {FILE_NAME}: {error}")).hint("feeds are set up in the workspace's own folder")
    })
}

/// A definition that is written for its review. Dropping it puts the earlier text back, unless it is kept.
pub struct TrialDefinition {
    folder: PathBuf,
    text: String,
    before: Option<String>,
}

impl TrialDefinition {
    pub fn write(folder: &Path, feed: &FeedText) -> Result<Self> {
        let text = feed.finished()?;
        if definition_file(folder)? != feed.before {
            return Err(Error::refused(format!("someone has edited {FILE_NAME} meanwhile"))
                .hint("open the feed again, so that their edit is not lost"));
        }
        write_definition(folder, &text)?;
        Ok(Self { folder: folder.to_owned(), text, before: Some(feed.before.clone()) })
    }

    pub fn keep(mut self) {
        self.before = None;
    }
}

impl Drop for TrialDefinition {
    fn drop(&mut self) {
        // Someone else's later edit stays. If the write fails, the file shows as not applied.
        if let Some(before) = &self.before
            && definition_file(&self.folder).is_ok_and(|now| now == self.text)
        {
            let _ = write_definition(&self.folder, before);
        }
    }
}
