//! A feed as its editor first shows it: a new one with the likeliest choices made, or a stored one with a sample.

use std::path::Path;

use super::scaffold::{definition_file, sample_feed};
use crate::config::editing::{FeedText, Holds};
use crate::config::proposal::{FeedProposal, NewFeed};
use crate::config::{Config, FILE_NAME, template};
use crate::error::{Error, Result};
use crate::model::definition::Kind;
use crate::model::value::Type;
use crate::model::words::quoted;
use crate::read::{self, Sample};

/// Goes further than the proposal, since a person sees each choice before it counts.
pub fn new_feed_text(folder: &Path, feed: &NewFeed<'_>, proposal: &FeedProposal, sample: &Sample) -> Result<FeedText> {
    let before = definition_file(folder)?;
    if Config::parse(FILE_NAME, &before)?.definition.feed(feed.name).is_some() {
        return Err(Error::usage(format!("there is a feed {} already", quoted(feed.name))).hint("choose another name"));
    }
    let mut text = FeedText::new(before, &template::feed(feed, proposal, sample), feed.name)?;
    let columns = text.columns();
    let named = |names: &[&str]| columns.iter().find(|column| names.contains(&column.as_str()));
    let own_key = match &proposal.key[..] {
        [key] if feed.kind == Kind::Master => Some(key),
        _ => None,
    };
    if let Some(key) = own_key {
        text.set_holds(key, &Holds::Domain(if key == "id" { feed.name.into() } else { key.clone() }));
    }
    for (master, key) in text.masters() {
        if key != "id" && columns.contains(&key) && own_key != Some(&key) {
            text.set_holds(&key, &Holds::References(master));
        }
    }
    if let Some(column) = named(&["country", "country_code"]) {
        text.route_by(column, None);
    } else if feed.kind == Kind::Fact {
        text.set("country", None);
        if let Some(column) = named(&["plant", "werks"]) {
            text.route_by(column, Some("plant"));
            let date = sample.columns.iter().find(|column| column.kind == Type::Date);
            text.set_part("country", "date", date.map(|date| date.name.as_str()));
        }
    }
    Ok(text)
}

/// The sample is of the source's last file, if there is one that can be read.
pub fn stored_feed_text(folder: &Path, feed: &str) -> Result<(FeedText, Option<Sample>)> {
    let text = FeedText::new(definition_file(folder)?, "", feed)?;
    let config = Config::parse(FILE_NAME, &text.before)?;
    let options = config.sources.iter().find(|(name, _)| **name == feed).map(|(_, source)| &source.own.read);
    let file = text.text(&["source"]).and_then(|source| {
        let root = glob::Pattern::escape(&folder.to_string_lossy());
        glob::glob(&Path::new(&root).join(source).to_string_lossy())
            .ok()?
            .flatten()
            .filter(|file| file.is_file())
            .last()
    });
    let sample = file
        .and_then(|file| options.map_or_else(|| sample_feed(&file, &[]), |options| read::propose(&file, options)).ok());
    Ok((text, sample))
}
