//! Which locks a write needs.
//!
//! Whoever writes a feed's rows locks that feed and all that depend on it: those that refer to it, its items, theirs in
//! turn. Placing a row reads only its own feed and those that it depends on. So two writers without a lock in common
//! neither write the same rows nor write what the other reads, and it does not matter when one sees the other commit.
//!
//! All changes share one more lock, which keeps the log and the checks of the steward tables in turn. Two things are
//! locked only until the commit, in this order: the stand-ins, which a master's facts share, and the revision.

use std::collections::BTreeSet;

use crate::db::Locks;
use crate::model::definition::{Definition, Feed};
use crate::model::types::FeedName;

pub const STAND_INS: &str = "stand-ins";
const CHANGES: &str = "changes";

/// Over its rows, wherever they stand.
pub fn of_feed(feed: &FeedName) -> String {
    format!("feed {feed}")
}

/// Only a run of this feed has it, which tells that run from one that was interrupted.
pub fn of_run(feed: &FeedName) -> String {
    format!("run {feed}")
}

pub fn for_run(definition: &Definition, feed: &FeedName) -> Locks {
    for_writing(definition, definition.feed(feed), of_run(feed))
}

/// For a change to what these feeds' rows are placed by.
pub fn for_change<'a>(definition: &'a Definition, feeds: impl IntoIterator<Item = &'a Feed>) -> Locks {
    for_writing(definition, feeds, CHANGES.into())
}

fn for_writing<'a>(definition: &'a Definition, feeds: impl IntoIterator<Item = &'a Feed>, own: String) -> Locks {
    // Citus itself makes writers of its copied tables take turns, in an order that could deadlock with ours.
    if definition.citus {
        return Locks::All;
    }
    let mut names = BTreeSet::from([own]);
    let mut open: Vec<&Feed> = feeds.into_iter().collect();
    while let Some(feed) = open.pop() {
        if names.insert(of_feed(&feed.name)) {
            open.extend(definition.references_to(feed.index).map(|(referrer, _)| referrer));
            let is_item = |item: &&Feed| item.parent().is_some_and(|(parent, _)| parent == feed.index);
            open.extend(definition.feeds.iter().filter(is_item));
        }
    }
    Locks::Named(names)
}
