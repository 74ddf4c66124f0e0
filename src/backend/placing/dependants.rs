//! The rows that must be placed again because their masters or headers were.

use std::collections::BTreeSet;

use super::affected_rows::AffectedRows;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::ods::{By, PurgedFacts};
use crate::backend::tables::transaction::Tx;
use crate::db::Batch;
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::key::cells_of;
use crate::model::place::SourceRow;
use crate::model::value::Row;

/// What placing has changed for one source row.
pub struct Changed {
    pub entered_a_country: bool,
    pub left_a_country: bool,
    pub anything: bool,
    /// It stood in some country before.
    pub was_placed: bool,
}

/// Gathers the keys of one batch, and then looks for all their dependants at once.
pub struct Dependants<'a> {
    feed: &'a Feed,
    /// Each with its column that refers to the feed.
    referrers: Vec<(&'a Feed, usize)>,
    /// Each with its columns that hold its header's key.
    items: Vec<(&'a Feed, &'a [usize])>,
    masters_that_entered: Batch,
    masters_that_left: Batch,
    /// No purged item can depend on these.
    headers_not_placed_before: BTreeSet<Row>,
    headers_placed_before: BTreeSet<Row>,
}

impl<'a> Dependants<'a> {
    pub fn of(tx: &mut Tx<'_>, layout: &'a Layout, feed: &'a Feed, affected: &mut AffectedRows) -> Result<Self> {
        let mut referrers = Vec::new();
        for (referrer, column) in layout.definition().references_to(feed.index) {
            if affected.is_open(tx, referrer)? {
                referrers.push((referrer, column));
            }
        }
        let mut items = Vec::new();
        for item in &layout.definition().feeds {
            if let Some((_, on)) = item.parent().filter(|(parent, _)| *parent == feed.index)
                && affected.is_open(tx, item)?
            {
                items.push((item, on));
            }
        }
        Ok(Self {
            feed,
            referrers,
            items,
            masters_that_entered: Batch::default(),
            masters_that_left: Batch::default(),
            headers_not_placed_before: BTreeSet::new(),
            headers_placed_before: BTreeSet::new(),
        })
    }

    /// Items read their header's values, so `is_new_version` affects them even where the header's place is the same.
    pub fn note(&mut self, row: &SourceRow, changed: &Changed, is_new_version: bool) {
        if changed.left_a_country {
            self.masters_that_left.push(&row.key);
        } else if changed.entered_a_country {
            self.masters_that_entered.push(&row.key);
        }
        if (changed.anything || is_new_version) && !self.items.is_empty() {
            let headers =
                if changed.was_placed { &mut self.headers_placed_before } else { &mut self.headers_not_placed_before };
            headers.insert(cells_of(&row.current.values, &self.feed.key));
        }
    }

    pub fn affect(self, tx: &mut Tx<'_>, affected: &mut AffectedRows) -> Result<()> {
        for (referrer, column) in self.referrers {
            affected.lacking_masters(tx, referrer, column, &self.masters_that_entered)?;
            affected.matching(tx, referrer, By::Id(column), &self.masters_that_left)?;
        }
        for (item, on) in self.items {
            let by = By::Columns(on);
            affected.searching(tx, item, (by, PurgedFacts::LeftOut), &Batch::of(&self.headers_not_placed_before))?;
            affected.searching(tx, item, (by, PurgedFacts::Included), &Batch::of(&self.headers_placed_before))?;
        }
        Ok(())
    }
}
