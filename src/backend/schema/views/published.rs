//! The views' rows as a publish reads them: branch by branch, with exact decimals, and with their source keys.

use super::country::{CountryView, Part};
use super::{Branch, Precision};
use crate::backend::tables::layout::{Layout, SOURCE_KEY};
use crate::db::{Field, Lookup, SqlType, quote};
use crate::model::definition::{Feed, Kind};
use crate::model::steward::StewardTable;
use crate::model::types::CountryCode;

/// Which of a feed's views.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Union,
    Versions,
    Held,
}

/// What the rows of a branch are compared by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Source,
    Legacy(CountryCode),
    StandIns,
    Countries,
}

/// Each row has the view's fields, and after them its source key or NULL.
pub struct PublishedBranch {
    pub origin: Origin,
    pub statement: String,
}

pub struct PublishedView {
    pub fields: Vec<Field>,
    pub branches: Vec<PublishedBranch>,
}

impl PublishedBranch {
    fn new(origin: Origin, branch: &Branch) -> Self {
        let cells = branch.cells.iter().enumerate().map(|(at, cell)| format!("{cell} AS c{at}"));
        let key = if origin == Origin::Source { format!("t.{SOURCE_KEY}") } else { "CAST(NULL AS text)".into() };
        let cells = cells.collect::<Vec<_>>().join(", ");
        Self { origin, statement: format!("SELECT {cells}, {key} AS {SOURCE_KEY}{}", branch.from) }
    }

    pub fn by_source_key(&self) -> Lookup {
        Lookup::by_code(format!("SELECT * FROM ({}) published", self.statement), SOURCE_KEY)
    }

    /// The statement for one field alone.
    pub fn only(&self, field: usize) -> String {
        format!("SELECT c{field} FROM ({}) published", self.statement)
    }
}

impl Layout {
    pub fn published_view(&self, feed: &Feed, shown: Shown) -> PublishedView {
        if shown == Shown::Held {
            return self.published_held_rows(feed);
        }
        let (versions, precision) = (shown == Shown::Versions, Precision::Exact);
        let has_stand_ins = feed.kind == Kind::Master && self.definition().references_to(feed.index).next().is_some();
        let mut branches = Vec::new();
        for code in &self.countries {
            let view = CountryView { layout: self, feed, code, versions, precision };
            let mut parts = vec![(Part::Legacy, Origin::Legacy(code.clone())), (Part::Loaded, Origin::Source)];
            parts.extend(has_stand_ins.then_some((Part::StandIns, Origin::StandIns)));
            parts.extend(versions.then_some((Part::Past, Origin::Source)));
            branches.extend(parts.into_iter().map(|(part, origin)| PublishedBranch::new(origin, &view.branch(part))));
        }
        PublishedView { fields: self.union_view(feed, None, versions, precision).fields, branches }
    }

    fn published_held_rows(&self, feed: &Feed) -> PublishedView {
        let view = self.held_view(feed);
        let exact = |mut branch: Branch| {
            for (cell, field) in branch.cells.iter_mut().zip(&view.fields) {
                if field.kind == SqlType::Decimal {
                    *cell = format!("t.{}", quote(&field.name));
                }
            }
            PublishedBranch::new(Origin::Source, &branch)
        };
        let branches = view.groups.into_iter().flatten().map(exact).collect();
        PublishedView { fields: view.fields, branches }
    }

    pub fn published_countries(&self) -> PublishedView {
        let view = self.reference_view(StewardTable::Countries);
        let branches = view.groups.iter().flatten().map(|branch| PublishedBranch::new(Origin::Countries, branch));
        PublishedView { branches: branches.collect(), fields: view.fields }
    }

    /// The statement for a country's legacy rows as they are stored, whether or not the views show them.
    pub fn all_legacy_rows(&self, feed: &Feed, country: &CountryCode) -> String {
        format!("SELECT * FROM {} t", self.legacy_rows(feed, country))
    }
}
