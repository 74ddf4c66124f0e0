//! Reads `keybridge.toml`, the file in which users declare their feeds and domains.
//!
//! [`Config::parse`] checks the whole text once and gives the model's [`Definition`], so no other code meets a faulty
//! setting. It walks the text through `node`, whose values know their line, so that each error names its place. One
//! module reads each kind of table:
//!
//! ```toml
//! [domains.supplier]                # domain
//! leading_zeros = "ignore"
//!
//! [feeds.supplier]                  # feed
//! source = "suppliers.csv"          # source
//!
//! [feeds.supplier.columns]          # column
//! lifnr = { domain = "supplier" }
//!
//! [feeds.supplier.layouts.north]    # layout
//! source = "north/*.csv"
//!
//! [publish.bi]                      # publish
//! url_env = "BI_URL"
//! ```
//!
//! A feed's `source`, `read` and layouts are kept apart from the definition, because they may change without `apply`.
//! [`template`] goes the other way, and writes the text for a new workspace or a new feed.

mod applied;
mod column;
mod domain;
pub mod editing;
mod feed;
mod formula;
mod layout;
mod node;
pub mod proposal;
mod publish;
mod slicing;
mod source;
pub mod template;

use std::collections::BTreeMap;

use foldhash::HashMap;
use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

pub use layout::FileLayout;
pub use publish::{Destination, Publication};
pub use source::{FeedSource, FilesAre, Source};

use crate::error::{Error, Result};
use crate::model::currency::{SapDecimals, currency_code};
pub use crate::model::definition::OWN_SCHEMA;
use crate::model::definition::{Definition, Feed, Schemas};
use crate::model::id::Domain;
use crate::model::language;
use crate::model::types::{DomainIx, FeedName};
use crate::model::value::Text;
use crate::model::words::quoted;
use crate::read::holds_a_password;
use node::Node;

pub const FILE_NAME: &str = "keybridge.toml";
const MOST_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub struct Config {
    pub database: Option<String>,
    pub definition: Definition,
    pub sources: HashMap<FeedName, FeedSource>,
    pub publications: Vec<Publication>,
    /// What the database keeps: no comments and no `database`, so no password.
    pub stored_text: String,
    /// All that needs `apply` when it changes.
    applied_settings: toml::Table,
    /// With approval on, each `value` and `default`: they put into the warehouse what no file holds.
    /// Also all of `[publish]`, which says where the warehouse's rows go.
    approved_constants: BTreeMap<Vec<String>, String>,
}

impl Config {
    /// `file` names the text in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Error::usage("the definition is larger than 4 MiB").at(file));
        }
        // The library's own rendering quotes the line, which may hold a password.
        let syntax = |error: toml::de::Error| {
            Error::usage(error.message())
                .at(node::place(file, text, error.span().map_or(0, |span| span.start)))
                .hint("text stands in double quotes; write a Windows path with forward slashes")
        };
        let mut plain: toml::Table = toml::from_str(text).map_err(syntax)?;
        let document = DeValue::Table(DeTable::parse(text).map_err(syntax)?.into_inner());
        let root = Node::root(file, text, &document);
        root.only_keys(&[
            "database",
            "default_language",
            "approval",
            "citus",
            "schemas",
            "sap_currency_decimals",
            "domains",
            "feeds",
            "publish",
        ])?;
        let entries = |key: &str| root.get(key).map_or(Ok(Vec::new()), |table| table.entries());
        let mut domains = Vec::new();
        for (name, node) in entries("domains")? {
            domains.push(domain::parse(DomainIx(domains.len()), name, &node)?);
        }
        let feed_nodes = entries("feeds")?;
        let mut sources = HashMap::default();
        let definition = Definition {
            default_language: default_language(&root)?,
            approval: root.flag("approval", false)?,
            citus: root.flag("citus", false)?,
            schemas: schemas(&root)?,
            sap_decimals: sap_decimals(&root)?,
            feeds: feeds(feed_nodes.clone(), &domains)?,
            domains,
        };
        for (name, node) in &feed_nodes {
            let Some(feed) = definition.feed(name) else { continue };
            let plain = plain.get("feeds").and_then(|feeds| feeds.get(name));
            sources.insert(FeedName::from(*name), source::parse(node, plain, feed)?);
        }
        let publication = |(name, node): (&str, Node<'_>)| publish::parse(name, &node, &definition);
        let publications = entries("publish")?.into_iter().map(publication).collect::<Result<_>>()?;
        let database = root.get("database").map(|database| database.text().map(str::to_owned)).transpose()?;
        plain.retain(|key, _| key != "database");
        // A line per setting, since the library would move a table's inner tables last, and so reorder the columns.
        let line = |(path, value): (Vec<String>, String)| {
            let keys: Vec<_> = path.iter().map(|key| toml_edit::Key::new(key).to_string()).collect();
            format!("{} = {value}\n", keys.join("."))
        };
        let stored_text = settings(&plain, &[]).into_iter().map(line).collect();
        let constants = applied::strip(&mut plain);
        let approved_constants = if definition.approval { constants } else { BTreeMap::new() };
        Ok(Self {
            database,
            definition,
            sources,
            publications,
            stored_text,
            applied_settings: plain,
            approved_constants,
        })
    }

    /// The definition is stored in the database, where every steward can read it.
    pub fn check_holds_no_password(&self) -> Result<()> {
        for (feed, source) in &self.sources {
            let is_secret = |layout: &&FileLayout| layout.source.as_deref().is_some_and(holds_a_password);
            if let Some(FileLayout { name, .. }) = [&source.own].into_iter().chain(&source.layouts).find(is_secret) {
                let layout = if name.is_empty() { String::new() } else { format!(".layouts.{name}") };
                return Err(Error::usage(format!(
                    "feeds.{feed}{layout}.source: a connection string may hold a password"
                ))
                .at(FILE_NAME)
                .hint("put it in an environment variable, and name that in `url_env`"));
            }
        }
        Ok(())
    }

    /// Whether the two differ in nothing but order, comments, `database`, and where and how files are read.
    pub fn means_the_same_as(&self, other: &Config) -> bool {
        self.approved_constants == other.approved_constants
            && (self.applied_settings == other.applied_settings
                || applied::essence(&self.definition) == applied::essence(&other.definition))
    }

    /// The stored text with a heading for each table, as one would write it.
    pub fn file_text(&self) -> Result<String> {
        let stored: toml::Table = toml::from_str(&self.stored_text).map_err(|error| Error::usage(error.message()))?;
        // What has no heading must come first.
        let mut sections = IndexMap::from([(String::new(), String::new())]);
        for (path, value) in settings(&stored, &[]) {
            let mut keys: Vec<_> = path.iter().map(|key| toml_edit::Key::new(key).to_string()).collect();
            let key = keys.pop().unwrap_or_default();
            let heading = if keys.is_empty() { String::new() } else { format!("\n[{}]\n", keys.join(".")) };
            *sections.entry(heading).or_default() += &format!("{key} = {value}\n");
        }
        Ok(sections
            .into_iter()
            .map(|(heading, lines)| heading + lines.as_str())
            .collect::<String>()
            .trim_start()
            .to_owned())
    }

    /// The settings that need `apply`, by dotted path, as `path = value` would write them.
    pub fn settings(&self) -> IndexMap<Vec<String>, String> {
        settings(&self.applied_settings, &[]).into_iter().chain(self.approved_constants.clone()).collect()
    }
}

/// In the file's order. A column, and any other setting of a feed, is one value.
fn settings(table: &toml::Table, path: &[String]) -> Vec<(Vec<String>, String)> {
    let mut found = Vec::new();
    for (key, value) in table {
        let path = [path, std::slice::from_ref(key)].concat();
        match value.as_table().filter(|_| path.len() < 3 || (path.len() == 3 && key == "columns")) {
            Some(inner) => found.extend(settings(inner, &path)),
            None => found.push((path, value.to_string())),
        }
    }
    found
}

fn default_language(root: &Node<'_>) -> Result<Text> {
    let Some(node) = root.get("default_language") else { return Ok("EN".into()) };
    let typed = node.text()?;
    language::canonical(typed)
        .filter(|code| language::is_known(code))
        .ok_or_else(|| node.error(format!("{} is no language", quoted(typed)), "use a two-letter code, such as EN"))
}

fn sap_decimals(root: &Node<'_>) -> Result<SapDecimals> {
    let mut decimals = SapDecimals::default();
    let Some(table) = root.get("sap_currency_decimals") else { return Ok(decimals) };
    for (currency, node) in table.entries()? {
        // TCURX holds one digit.
        if decimals.0.insert(currency_code(currency), node.number(0, 9)?).is_some() {
            return Err(node.error("this currency stands twice", "name it once"));
        }
    }
    Ok(decimals)
}

fn schemas(root: &Node<'_>) -> Result<Schemas> {
    let mut schemas = Schemas { warehouse: "dwh".into(), ods: "ods".into(), reference: "ref".into() };
    let Some(table) = root.get("schemas") else { return Ok(schemas) };
    table.only_keys(&["warehouse", "ods", "reference"])?;
    for (key, schema) in
        [("warehouse", &mut schemas.warehouse), ("ods", &mut schemas.ods), ("reference", &mut schemas.reference)]
    {
        let Some(node) = table.get(key) else { continue };
        *schema = node.text()?.into();
        node.check_name(schema, 63 - "_de".len())?;
        let lower = schema.to_lowercase();
        if lower == OWN_SCHEMA
            || lower == "sqlite"
            || lower == "pg"
            || lower.starts_with("pg_")
            || lower.starts_with("sqlite_")
        {
            return Err(node.error("this name is reserved", "choose another"));
        }
    }
    Ok(schemas)
}

/// In the file's order, but each after the feeds that it depends on.
fn feeds(mut waiting: Vec<(&str, Node<'_>)>, domains: &[Domain]) -> Result<Vec<Feed>> {
    for dependency in waiting.iter().flat_map(|(_, node)| feed::dependencies(node)) {
        dependency.position("feed", waiting.iter().map(|(name, _)| *name))?;
    }
    let mut feeds: Vec<Feed> = Vec::new();
    while let Some((_, first)) = waiting.first() {
        let unmet = |node: &Node<'_>| {
            let known = |name: &Node<'_>| feeds.iter().any(|feed| name.text() == Ok(feed.name.as_str()));
            feed::dependencies(node).iter().find(|name| !known(name)).map(|name| {
                name.error(
                    "feeds depend on each other in a circle",
                    "use `domain` instead of `references`: it translates without waiting for the master",
                )
            })
        };
        let Some(next) = waiting.iter().position(|(_, node)| unmet(node).is_none()) else {
            return unmet(first).map_or(Ok(feeds), Err);
        };
        let (name, node) = waiting.remove(next);
        feeds.push(feed::parse(name, &node, domains, &feeds)?);
    }
    Ok(feeds)
}
