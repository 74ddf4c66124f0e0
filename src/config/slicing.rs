//! A feed's `slice` and `keep`: which stored rows a file replaces, and for how long the ODS keeps them.

use super::column::named;
use super::node::Node;
use crate::error::Result;
use crate::model::definition::{Column, Kind, Mode};

pub fn slice_columns(feed: &Node<'_>, kind: Kind, mode: Mode, columns: &[Column]) -> Result<Vec<usize>> {
    let listed = feed.get("slice");
    if mode != Mode::Slice {
        return listed.map_or(Ok(Vec::new()), |node| Err(node.error("this is for slices", "set mode = \"slice\"")));
    }
    if let Some(mode) = feed.get("mode").filter(|_| kind != Kind::Fact) {
        return Err(mode.error("only facts come in slices", "use \"full\" or \"delta\""));
    }
    if let Some(flag) = feed.get("delete_when") {
        return Err(flag.error("a file replaces its slices whole", "leave deleted rows out with `filter`"));
    }
    if let Some(stamp) = feed.get("latest_by").filter(|_| feed.get("key").is_none()) {
        return Err(stamp.error("without a key, no line is a version of another", "remove it, or add a `key`"));
    }
    let mut slice = Vec::new();
    for item in listed.iter().flat_map(Node::items) {
        let column = named(&item, columns)?;
        if slice.contains(&column) {
            return Err(item.error(format!("{} stands twice", columns[column].name), "name it once"));
        }
        slice.push(column);
    }
    Ok(slice)
}

pub fn keep_days(feed: &Node<'_>, kind: Kind) -> Result<Option<u32>> {
    let Some(node) = feed.get("keep") else { return Ok(None) };
    if kind != Kind::Fact {
        return Err(node.error("only facts are purged; a master's versions are in the views", "remove it"));
    }
    let days = node.text()?.trim().split_once(' ').and_then(|(count, unit)| {
        let days_each = match unit.trim().trim_end_matches('s') {
            "day" => 1,
            "week" => 7,
            "month" => 31,
            "year" => 366,
            _ => return None,
        };
        u32::from(count.parse::<u16>().ok()?).checked_mul(days_each).filter(|days| *days <= 100_000)
    });
    days.map(Some).ok_or_else(|| node.error("this is no length of time", "write it as \"35 days\" or \"2 years\""))
}
