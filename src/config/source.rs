//! A feed's `source` and `read`, which may be edited without `apply`.

use super::node::Node;
use crate::error::Result;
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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FeedSource {
    pub source: Option<Source>,
    /// `files = "parts"`: the files are one extract, however many keys they share.
    pub files_are_parts: bool,
    pub read: ReadOptions,
}

/// `plain` is the same feed without places, as serde reads it.
pub fn parse(feed: &Node<'_>, plain: Option<&toml::Value>) -> Result<FeedSource> {
    let source = feed.get("source").map(|node| source(&node)).transpose()?;
    let files_are_parts = feed.get("files").map_or(Ok(false), |files| files.choice(&[("parts", true)]))?;
    let (Some(node), Some(plain)) = (feed.get("read"), plain.and_then(|feed| feed.get("read"))) else {
        return Ok(FeedSource { source, files_are_parts, read: ReadOptions::default() });
    };
    node.only_keys(&["delimiter", "encoding", "decimal", "dates", "null", "sheet", "header", "trust_ids"])?;
    let hint = "docs/files.md lists the settings of `read`";
    for (key, setting) in node.entries()? {
        let alone: toml::Table = plain.get(key).map(|value| (key.to_owned(), value.clone())).into_iter().collect();
        alone.try_into::<ReadOptions>().map_err(|error| setting.error(error.message(), hint))?;
    }
    let read: ReadOptions =
        plain.clone().try_into().map_err(|error: toml::de::Error| node.error(error.message(), hint))?;
    match read.fault() {
        Some((key, why)) => Err(node.get(key).unwrap_or(node).error(why, hint)),
        None => Ok(FeedSource { source, files_are_parts, read }),
    }
}

fn source(node: &Node<'_>) -> Result<Source> {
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
