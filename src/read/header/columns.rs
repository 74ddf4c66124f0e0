//! Matches the wanted columns to a header, and says which are missing or left unread.

use foldhash::HashSet;

use super::spelling::{folded, loose};
use crate::error::{Error, Result};
use crate::model::words::{nearest, quoted};
use crate::read::input::Wanted;
use crate::read::table::Layout;

/// Where each wanted column stands.
pub fn positions(layout: &Layout, wanted: &[Wanted]) -> Result<Vec<Option<usize>>> {
    let headers: Vec<String> = layout.headers.iter().map(|header| folded(header)).collect();
    let exact: HashSet<String> = wanted.iter().map(|column| folded(&column.header)).collect();
    let unclaimed: Vec<String> =
        headers.iter().map(|header| if exact.contains(header) { String::new() } else { loose(header) }).collect();
    let mut positions = Vec::new();
    for column in wanted {
        let name = folded(&column.header);
        let (name, headers) = if headers.contains(&name) { (name, &headers) } else { (loose(&name), &unclaimed) };
        let mut found = headers.iter().enumerate().filter(|(_, header)| **header == name).map(|(index, _)| index);
        let first = found.next();
        if let (Some(first), Some(second)) = (first, found.next()) {
            let message = format!("columns {} and {} are both named {}", first + 1, second + 1, quoted(&column.header));
            return Err(Error::refused(message).at(&layout.name).hint("rename or remove the one that is not meant"));
        }
        positions.push(first);
    }
    let none_found = positions.iter().all(Option::is_none);
    let any_required = wanted.iter().any(|column| !column.optional);
    let mut missing = indexmap::IndexSet::new();
    for (column, position) in wanted.iter().zip(&positions) {
        if position.is_none() && (!column.optional || (none_found && !any_required)) {
            missing.insert(column.header.as_str());
        }
    }
    let Some(first) = missing.first() else { return Ok(positions) };
    let names = missing.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    let message = match missing.len() {
        1 => format!("the column {names} is missing"),
        _ => format!("the columns {names} are missing"),
    };
    Err(Error::refused(message).at(&layout.name).hint(missing_hint(first, layout, &positions)))
}

/// Names the columns that were not read while an optional one is absent, since one may be its misspelling.
pub fn unread(layout: &Layout, positions: &[Option<usize>]) -> Option<String> {
    const SHOWN: usize = 5;
    let is_unread = |(index, header): &(usize, &String)| !header.is_empty() && !positions.contains(&Some(*index));
    let names: Vec<String> =
        layout.headers.iter().enumerate().filter(is_unread).map(|(_, name)| quoted(name)).take(SHOWN + 1).collect();
    if names.is_empty() || !positions.contains(&None) {
        return None;
    }
    let more = if names.len() > SHOWN { " …" } else { "" };
    Some(format!("not read: {}{more}", names[..names.len().min(SHOWN)].join(" ")))
}

fn missing_hint(missing: &str, layout: &Layout, positions: &[Option<usize>]) -> String {
    const SHOWN: usize = 12;
    let unused = layout.headers.iter().enumerate().filter(|(index, _)| !positions.contains(&Some(*index)));
    let unused = unused.map(|(_, header)| header.as_str()).filter(|header| !header.is_empty() && header.len() < 200);
    let named: Vec<String> = layout.headers.iter().filter(|name| !name.is_empty()).map(|name| quoted(name)).collect();
    let more = if named.len() > SHOWN { ", …" } else { "" };
    let header = format!("the header has {}{more}", named[..named.len().min(SHOWN)].join(", "));
    match nearest(missing, unused) {
        Some(name) => format!("the nearest to {} is {}; {header}", quoted(missing), quoted(name)),
        None => header,
    }
}
