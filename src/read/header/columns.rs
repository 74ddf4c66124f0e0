//! Matches the wanted columns to a header, and says which are missing or left unread.

use foldhash::HashSet;

use super::spelling::{folded, loose, numbered, spellings};
use crate::error::{Error, Result};
use crate::model::words::first_few;
use crate::model::words::{nearest, quoted};
use crate::read::input::Wanted;
use crate::read::table::Layout;

/// Where each wanted column stands. None where it is optional and absent, or comes from elsewhere.
pub fn positions(layout: &Layout, wanted: &[Wanted]) -> Result<Vec<Option<usize>>> {
    let headers: Vec<String> = layout.headers.iter().map(|header| folded(header)).collect();
    let exact: HashSet<String> =
        wanted.iter().flat_map(Wanted::headers).flat_map(|header| spellings(header)).map(folded).collect();
    let unclaimed: Vec<String> =
        headers.iter().map(|header| if exact.contains(header) { String::new() } else { loose(header) }).collect();
    let all_named = |name: &str| -> Vec<usize> {
        let name = folded(name);
        let (name, headers) = if headers.contains(&name) { (name, &headers) } else { (loose(&name), &unclaimed) };
        headers.iter().enumerate().filter(|(_, header)| **header == name).map(|(index, _)| index).collect()
    };
    let position = |name: &String| match all_named(name)[..] {
        [] => numbered(name).and_then(|(name, before)| all_named(name).get(before).copied()).map(Ok),
        [only] => Some(Ok(only)),
        [first, second, ..] => {
            let message = format!("columns {} and {} are both named {}", first + 1, second + 1, quoted(name));
            let second = quoted(&format!("{name}#2"));
            let hint = format!("rename or remove the one that is not meant; in a feed, from = {second} is the second");
            Some(Err(Error::refused(message).at(&layout.name).hint(hint)))
        }
    };
    let positions = wanted.iter().map(|column| column.headers().iter().find_map(position).transpose());
    let positions = positions.collect::<Result<Vec<_>>>()?;
    let none_found = positions.iter().all(Option::is_none);
    let any_required = wanted.iter().any(|column| !column.optional);
    let mut missing = indexmap::IndexSet::new();
    for (column, position) in wanted.iter().zip(&positions) {
        if position.is_none() && !column.headers().is_empty() && (!column.optional || (none_found && !any_required)) {
            missing.insert(column.headers());
        }
    }
    let Some([first, ..]) = missing.first() else { return Ok(positions) };
    let either = |headers: &&[String]| headers.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(" or ");
    let names = missing.iter().map(either).collect::<Vec<_>>().join(", ");
    let message = match missing.len() {
        1 => format!("the column {names} is missing"),
        _ => format!("the columns {names} are missing"),
    };
    Err(Error::refused(message).at(&layout.name).hint(missing_hint(first, layout, &positions)))
}

/// Names the columns that were not read while an optional one is absent, since one may be its misspelling.
pub fn unread(layout: &Layout, wanted: &[Wanted], positions: &[Option<usize>]) -> Option<String> {
    const SHOWN: usize = 5;
    let is_unread = |(index, header): &(usize, &String)| !header.is_empty() && !positions.contains(&Some(*index));
    let names: Vec<String> =
        layout.headers.iter().enumerate().filter(is_unread).map(|(_, name)| quoted(name)).take(SHOWN + 1).collect();
    if names.is_empty() || !wanted.iter().zip(positions).any(|(column, at)| column.optional && at.is_none()) {
        return None;
    }
    Some(format!("not read: {}", first_few(names, SHOWN, " ")))
}

/// The headers, for a hint.
pub fn listed(layout: &Layout) -> String {
    const SHOWN: usize = 12;
    let named = layout.headers.iter().filter(|name| !name.is_empty()).map(|name| quoted(name));
    format!("the header has {}", first_few(named, SHOWN, ", "))
}

fn missing_hint(missing: &str, layout: &Layout, positions: &[Option<usize>]) -> String {
    let unused = layout.headers.iter().enumerate().filter(|(index, _)| !positions.contains(&Some(*index)));
    let unused = unused.map(|(_, header)| header.as_str()).filter(|header| !header.is_empty() && header.len() < 200);
    let header = listed(layout);
    match nearest(missing, unused) {
        Some(name) => format!("the nearest to {} is {}; {header}", quoted(missing), quoted(name)),
        None => header,
    }
}
