//! A feed's `source`, `read` and `layouts`, which may be edited without `apply`.

use super::layout::{self, FileLayout};
use super::node::Node;
use crate::error::Result;
use crate::model::definition::{Feed, Mode};
use crate::model::lateness::Rhythm;
use crate::read::ReadOptions;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A path or a glob, relative to the workspace.
    Files(String),
    Query {
        url_env: String,
        statement: String,
    },
}

/// What a full feed's `files` says of the files that its glob finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilesAre {
    /// They are one extract, however many keys they share.
    Parts,
    /// Each is a whole extract.
    Snapshots,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FeedSource {
    pub source: Option<Source>,
    pub files: Option<FilesAre>,
    /// What the feed's own keys say. Each layout starts from it.
    pub own: FileLayout,
    pub layouts: Vec<FileLayout>,
}

impl FeedSource {
    /// The paths and globs of the feed and of its layouts, in that order.
    pub fn patterns(&self) -> Vec<&str> {
        let all = [&self.own].into_iter().chain(&self.layouts).filter_map(|layout| layout.source.as_deref());
        all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// Whether the feed can be loaded without naming a file.
    pub fn has_source(&self) -> bool {
        self.source.is_some() || !self.patterns().is_empty()
    }
}

/// `plain` is the same feed without places, as serde reads it.
pub fn parse(node: &Node<'_>, plain: Option<&toml::Value>, feed: &Feed) -> Result<FeedSource> {
    let source = node.get("source").map(|node| source(&node)).transpose()?;
    let choices = [("parts", FilesAre::Parts), ("snapshots", FilesAre::Snapshots)];
    let files = node.get("files").map(|files| files.choice(&choices)).transpose()?;
    if let Some(files) = node.get("files").filter(|_| files == Some(FilesAre::Snapshots) && feed.mode != Mode::Full) {
        return Err(files.error("only a full extract is a snapshot", "remove it"));
    }
    let pattern = if let Some(Source::Files(pattern)) = &source { Some(pattern.clone()) } else { None };
    let own = layout::own(node, feed, pattern, read(node, plain, &ReadOptions::default())?)?;
    let mut layouts = Vec::new();
    for (name, table) in node.get("layouts").map_or(Ok(Vec::new()), |layouts| layouts.entries())? {
        if let Some(files) = table.get("source").filter(|_| matches!(source, Some(Source::Query { .. }))) {
            return Err(files.error("the feed is read from a query", "remove one of the two sources"));
        }
        let plain = plain.and_then(|feed| feed.get("layouts")?.get(name));
        layouts.push(layout::parse(name, &table, plain, feed, &own)?);
    }
    Ok(FeedSource { source, files, own, layouts })
}

/// The `read` of a feed or a layout, over the `inherited` settings.
pub fn read(owner: &Node<'_>, plain: Option<&toml::Value>, inherited: &ReadOptions) -> Result<ReadOptions> {
    let (Some(node), Some(plain)) = (owner.get("read"), plain.and_then(|owner| owner.get("read"))) else {
        return Ok(inherited.clone());
    };
    node.only_keys(&[
        "delimiter",
        "quote",
        "encoding",
        "decimal",
        "dates",
        "zone",
        "null",
        "sheet",
        "header",
        "trust_ids",
    ])?;
    let hint = "docs/files.md lists the settings of `read`";
    let mut all = toml::Table::try_from(inherited).map_err(|error| node.error(error.to_string(), hint))?;
    for (key, setting) in node.entries()? {
        let alone: toml::Table = plain.get(key).map(|value| (key.to_owned(), value.clone())).into_iter().collect();
        all.extend(alone.clone());
        alone.try_into::<ReadOptions>().map_err(|error| setting.error(error.message(), hint))?;
    }
    let read: ReadOptions = all.try_into().map_err(|error: toml::de::Error| node.error(error.message(), hint))?;
    match read.fault() {
        Some((key, why)) => Err(node.get(key).unwrap_or(node).error(why, hint)),
        None => Ok(read),
    }
}

pub fn rhythm(node: &Node<'_>) -> Result<Rhythm> {
    let hint = r#"write "day", "week", "month", a length such as "6 hours", or "never""#;
    node.text()?.parse().map_err(|why: String| node.error(why, hint))
}

pub fn source(node: &Node<'_>) -> Result<Source> {
    // The definition is stored in the database, where every steward can read it.
    let secret = |node: &Node<'_>| {
        node.error("a URL may hold a password", "put it in an environment variable, and name that in `url_env`")
    };
    if !node.is_table() {
        return if node.text()?.contains("://") { Err(secret(node)) } else { Ok(Source::Files(node.text()?.into())) };
    }
    node.only_keys(&["url_env", "query"])?;
    let variable = node.need("url_env", "\"ERP_URL\"")?;
    if variable.text()?.is_empty() || !variable.text()?.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err(secret(&variable));
    }
    Ok(Source::Query {
        url_env: variable.text()?.into(),
        statement: node.need("query", "\"SELECT …\"")?.text()?.into(),
    })
}
