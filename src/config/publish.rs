//! `[publish.NAME]`: a place that follows the warehouse.

use std::path::Path;

use super::node::Node;
use crate::error::Result;
use crate::model::definition::Definition;
use crate::model::types::FeedName;
use crate::model::value::Text;
use crate::read::is_connection_string;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Publication {
    pub name: Text,
    pub destination: Destination,
    pub schema: Text,
    /// None for all.
    pub feeds: Option<Vec<FeedName>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The environment variable that holds a database's URL.
    UrlIn(String),
    /// For Parquet files.
    Folder(String),
}

pub fn parse(name: &str, node: &Node<'_>, definition: &Definition) -> Result<Publication> {
    node.check_name(name, 63)?;
    node.only_keys(&["url_env", "folder", "schema", "feeds"])?;
    let schema = match node.get("schema") {
        Some(schema) => schema.text().and_then(|text| schema.check_name(text, 63).map(|()| text))?,
        None => "bi",
    };
    let feeds = node.get("feeds").map(|list| feeds(&list, definition)).transpose()?;
    Ok(Publication { name: name.into(), destination: destination(node)?, schema: schema.into(), feeds })
}

/// No error repeats the value, which may be a URL with its password.
fn destination(node: &Node<'_>) -> Result<Destination> {
    let hint = "put the database's URL in an environment variable, and name that, as in url_env = \"BI_URL\"";
    match (node.get("url_env"), node.get("folder")) {
        (Some(variable), None) => match variable.text()? {
            name if !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                Ok(Destination::UrlIn(name.into()))
            }
            _ => Err(variable.error("this is not the name of a variable", hint)),
        },
        (None, Some(folder)) => match folder.text()? {
            path if path.trim().is_empty() || is_connection_string(path, Path::new("")) => {
                Err(folder.error("this is not a folder", hint))
            }
            path if path.starts_with('~') => {
                Err(folder.error("~ does not stand for the home folder here", "write the whole path"))
            }
            path => Ok(Destination::Folder(path.into())),
        },
        _ => Err(node.error(
            "a target needs either `url_env` or `folder`",
            "write url_env = \"BI_URL\" for a database, or folder = \"out\" for Parquet files",
        )),
    }
}

fn feeds(list: &Node<'_>, definition: &Definition) -> Result<Vec<FeedName>> {
    let mut feeds = Vec::new();
    for item in list.items() {
        let at = item.position("feed", definition.feeds.iter().map(|feed| feed.name.as_str()))?;
        feeds.push(definition.feeds[at].name.clone());
    }
    if feeds.is_empty() {
        return Err(list.error("the list is empty", "name some feeds, or leave `feeds` out to publish all"));
    }
    Ok(feeds)
}
