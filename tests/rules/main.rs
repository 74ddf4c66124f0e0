//! Every rule by example, through the built program and on both engines.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod allocations;
mod apply;
mod browse;
mod changes;
mod codes;
mod commands;
mod computed;
mod defaults;
mod definition;
mod deltas;
mod documents;
mod erase;
mod healthy_nights;
mod history;
mod holds;
mod ids;
mod inputs;
mod known_lines;
mod large_changes;
mod late;
mod layouts;
mod loading;
mod look_alikes;
mod mappings;
mod matching;
mod memory;
mod mending;
mod mishaps;
mod promotion;
mod purge;
mod ranges;
mod reconcile;
mod routing;
mod slices;
mod snapshots;
mod translate;
mod unasked;
mod undo;
mod views;

use serde_json::Value;

/// These fields of each object in a list, joined by spaces.
fn fields(list: &Value, names: &str) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |object: &Value| names.split(' ').map(|name| cell(&object[name])).collect::<Vec<_>>().join(" ");
    list.as_array().unwrap_or_else(|| panic!("{list} is no list")).iter().map(row).collect()
}

const NONE: [&str; 0] = [];

/// Writes a file whose time of change is that many minutes into 2020.
fn send(site: &support::Site, name: &str, content: &str, minute: u64) {
    let file = std::fs::File::options().write(true).open(site.path().join(site.write(name, content))).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_577_836_800 + 60 * minute)).unwrap();
}
