//! Tells the settings that need `apply` from those that only say how files are read.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::layout::{CONSTANT_KEYS, WAY_KEYS};
use crate::model::definition::Definition;

fn tables_in<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = (&'a String, &'a mut Table)> + use<'a> {
    let entries = table.get_mut(key).and_then(Value::as_table_mut).into_iter().flatten();
    entries.filter_map(|(name, value)| Some((name, value.as_table_mut()?)))
}

/// Takes out what may be edited freely, and gives by its path what approval covers of that: each `value` and
/// `default`, and `[publish]`.
pub fn strip(settings: &mut Table) -> BTreeMap<Vec<String>, String> {
    let mut constants = BTreeMap::new();
    for (name, target) in tables_in(settings, "publish") {
        for (key, value) in target.iter() {
            constants.insert(vec!["publish".to_owned(), name.clone(), key.clone()], value.to_string());
        }
    }
    settings.retain(|key, _| key != "publish");
    let mut strip_columns = |owner: &mut Table, path: &[&str]| {
        for (name, column) in tables_in(owner, "columns") {
            for key in CONSTANT_KEYS {
                if let Some(value) = column.get(key) {
                    let path = [path, &["columns", name, key]].concat();
                    constants.insert(path.into_iter().map(str::to_owned).collect(), value.to_string());
                }
            }
            column.retain(|key, _| !WAY_KEYS.contains(&key));
        }
    };
    for (name, feed) in tables_in(settings, "feeds") {
        strip_columns(feed, &["feeds", name]);
        for (layout_name, layout) in tables_in(feed, "layouts") {
            strip_columns(layout, &["feeds", name, "layouts", layout_name]);
        }
        feed.retain(|key, _| !["source", "files", "every", "read", "layouts"].contains(&key));
        // `{ type = "text" }` is what remains of a column that was `"text"` until it got a `from`.
        for (_, column) in feed.get_mut("columns").and_then(Value::as_table_mut).into_iter().flatten() {
            if let Some(kind) = column.as_table().filter(|keys| keys.len() == 1).and_then(|keys| keys.get("type")) {
                *column = kind.clone();
            }
        }
    }
    constants
}

/// The definition without the headers of its columns.
pub fn essence(definition: &Definition) -> Definition {
    let mut essence = definition.clone();
    for column in essence.feeds.iter_mut().flat_map(|feed| &mut feed.columns) {
        column.header.clear();
    }
    essence
}
