//! Edits one feed in the definition's text, and leaves the rest, comments included, as it is.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::{Config, FILE_NAME, template};
use crate::error::{Error, Result};

/// What a column holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holds {
    Type(String),
    Domain(String),
    References(String),
}

/// It may be contradictory between two edits; [`FeedText::finished`] checks it.
#[derive(Clone)]
pub struct FeedText {
    pub name: String,
    /// The file as it was when the editing began.
    pub before: String,
    document: DocumentMut,
    new_domains: Vec<String>,
}

fn names(item: Option<&Item>) -> Vec<String> {
    item.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter).map(|(name, _)| name.into()).collect()
}

/// Keeps the comment beside the old value, unless keybridge wrote it about that value.
fn put(table: &mut dyn TableLike, key: &str, mut value: Value) {
    let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) else {
        table.insert(key, Item::Value(value));
        return;
    };
    let comment = old.decor().suffix().and_then(|suffix| suffix.as_str()).unwrap_or_default();
    if !template::explains_a_mode(comment) {
        *value.decor_mut() = old.decor().clone();
    }
    *old = value;
}

impl FeedText {
    /// `appended` is a new feed's text, or empty.
    pub fn new(before: String, appended: &str, name: &str) -> Result<Self> {
        let gap = if before.ends_with('\n') || appended.is_empty() { "" } else { "\n" };
        let document: DocumentMut = format!("{before}{gap}{appended}")
            .parse()
            .map_err(|error: toml_edit::TomlError| Error::usage(error.message()).at(FILE_NAME))?;
        let text = Self { name: name.into(), before, document, new_domains: Vec::new() };
        match text.at(name, &["columns"]).is_some_and(Item::is_table_like) {
            true => Ok(text),
            false => Err(Error::usage(format!("there is no feed {name}")).at(FILE_NAME)),
        }
    }

    fn at(&self, feed: &str, path: &[&str]) -> Option<&Item> {
        path.iter().try_fold(self.document.get("feeds")?.get(feed)?, |item, key| item.get(key))
    }

    fn settings(&mut self) -> &mut dyn TableLike {
        self.document["feeds"][&self.name].as_table_like_mut().expect("the feed was found when it was opened")
    }

    /// A setting such as `["country", "rule"]`, if it is text.
    pub fn text(&self, path: &[&str]) -> Option<&str> {
        self.at(&self.name, path)?.as_str()
    }

    pub fn has(&self, setting: &str) -> bool {
        self.at(&self.name, &[setting]).is_some()
    }

    pub fn list_of(&self, feed: &str, path: &[&str]) -> Vec<String> {
        let list = self.at(feed, path).and_then(Item::as_array);
        list.into_iter().flatten().filter_map(Value::as_str).map(String::from).collect()
    }

    pub fn key(&self) -> Vec<String> {
        self.list_of(&self.name, &["key"])
    }

    pub fn columns(&self) -> Vec<String> {
        names(self.at(&self.name, &["columns"]))
    }

    pub fn domains(&self) -> Vec<String> {
        names(self.document.get("domains"))
    }

    /// The other feeds of this kind, each with its key.
    pub fn others(&self, kind: &str) -> Vec<(String, Vec<String>)> {
        let is_meant =
            |feed: &String| *feed != self.name && self.at(feed, &["kind"]).and_then(Item::as_str) == Some(kind);
        let feeds = names(self.document.get("feeds")).into_iter().filter(is_meant);
        feeds.map(|feed| (feed.clone(), self.list_of(&feed, &["key"]))).collect()
    }

    /// The masters that a column can refer to, each with its key column.
    pub fn masters(&self) -> Vec<(String, String)> {
        let single = |(feed, key): (String, Vec<String>)| match &key[..] {
            [key] if self.at(&feed, &["columns", key, "domain"]).is_some() => Some((feed, key.clone())),
            _ => None,
        };
        self.others("master").into_iter().filter_map(single).collect()
    }

    pub fn holds(&self, column: &str) -> Holds {
        let setting = |key| self.text(&["columns", column, key]).map(String::from);
        let plain = || setting("type").or(self.text(&["columns", column]).map(String::from)).unwrap_or_default();
        setting("domain")
            .map(Holds::Domain)
            .or(setting("references").map(Holds::References))
            .unwrap_or(Holds::Type(plain()))
    }

    /// `None` removes it.
    pub fn set(&mut self, setting: &str, value: Option<&str>) {
        match value {
            Some(value) => put(self.settings(), setting, value.into()),
            None => drop(self.settings().remove(setting)),
        }
        if matches!(setting, "kind" | "mode") {
            self.follow_the_mode();
        }
    }

    /// Full facts must say what they cover, and only slices have a `slice`.
    fn follow_the_mode(&mut self) {
        let needs_window = self.text(&["kind"]) == Some("fact") && self.text(&["mode"]) == Some("full");
        if needs_window && !self.has("window") {
            self.set("window", Some("all"));
        } else if !needs_window && self.text(&["window"]) == Some("all") {
            self.set("window", None);
        }
        if self.text(&["mode"]) != Some("slice") {
            self.set("slice", None);
        }
    }

    /// An empty list removes it.
    pub fn set_list(&mut self, setting: &str, columns: &[String]) {
        match columns {
            [] => self.set(setting, None),
            _ => put(self.settings(), setting, Array::from_iter(columns).into()),
        }
    }

    /// One part of a setting such as `amount`; the other parts stay.
    pub fn set_part(&mut self, setting: &str, part: &str, value: Option<&str>) {
        if !self.settings().get(setting).is_some_and(Item::is_table_like) {
            if value.is_none() {
                return;
            }
            put(self.settings(), setting, InlineTable::new().into());
        }
        let Some(item) = self.settings().get_mut(setting) else { return };
        change_parts(item, &[part], value.map(|value| (part, value)));
    }

    /// By a column that holds the country, or with `rule` by that attribute's rules.
    pub fn route_by(&mut self, column: &str, rule: Option<&str>) {
        for part in ["parent", "on", "language"].into_iter().chain(rule.is_none().then_some("date")) {
            self.set_part("country", part, None);
        }
        self.set_part("country", "rule", rule);
        self.set_part("country", "column", Some(column));
    }

    pub fn route_as_header(&mut self, parent: &str, on: &[String]) {
        let parts = [("parent", Value::from(parent)), ("on", Array::from_iter(on).into())];
        put(self.settings(), "country", InlineTable::from_iter(parts).into());
    }

    /// Its other settings, such as its header, stay. A domain that is new is declared too.
    pub fn set_holds(&mut self, column: &str, holds: &Holds) {
        let (part, stale): (_, &[&str]) = match holds {
            Holds::Type(name) => (("type", name.as_str()), &["domain", "references", "missing", "year", "codes"]),
            Holds::Domain(name) => (("domain", name.as_str()), &["type", "references", "missing"]),
            Holds::References(name) => (("references", name.as_str()), &["type", "domain"]),
        };
        let Some(columns) = self.settings().get_mut("columns").and_then(Item::as_table_like_mut) else { return };
        match columns.get_mut(column).filter(|item| item.is_table_like()) {
            Some(item) => change_parts(item, stale, Some(part)),
            None if part.0 == "type" => put(columns, column, part.1.into()),
            None => put(columns, column, InlineTable::from_iter([part]).into()),
        }
        if let Holds::Domain(name) = holds
            && !self.domains().contains(name)
        {
            self.new_domains.push(name.clone());
            let mut implicit = Table::new();
            implicit.set_implicit(true);
            self.document.entry("domains").or_insert(Item::Table(implicit))[name] =
                Item::Table(Table::from_iter([("leading_zeros", "ignore")]));
        }
    }

    /// `header` is the file's, where it differs from the name.
    pub fn add_column(&mut self, column: &str, kind: &str, header: Option<&str>) {
        let value =
            header.map_or(kind.into(), |header| InlineTable::from_iter([("type", kind), ("from", header)]).into());
        if let Some(columns) = self.settings().get_mut("columns").and_then(Item::as_table_like_mut) {
            put(columns, column, value);
        }
    }

    /// The whole definition, checked, with the line ends that it had.
    pub fn finished(&self) -> Result<String> {
        let mut document = self.document.clone();
        let is_used =
            |domain: &&String| self.columns().iter().any(|one| self.holds(one) == Holds::Domain((*domain).clone()));
        for unused in self.new_domains.iter().filter(|domain| !is_used(domain)) {
            document["domains"].as_table_like_mut().map(|domains| domains.remove(unused));
        }
        let text = document.to_string().replace("\r\n", "\n");
        let text = if self.before.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
        // The steward has not seen the text, so its line would say nothing.
        Config::parse(FILE_NAME, &text).map_err(|error| Error { place: None, ..error })?;
        Ok(text)
    }
}

fn change_parts(item: &mut Item, stale: &[&str], new: Option<(&str, &str)>) {
    let Some(table) = item.as_table_like_mut() else { return };
    for part in stale.iter().filter(|part| new.is_none_or(|(name, _)| name != **part)) {
        table.remove(part);
    }
    if let Some((part, value)) = new {
        put(table, part, value.into());
    }
    if let Some(inline) = item.as_inline_table_mut() {
        inline.fmt();
    }
}
