//! The new IDs in one column of the ODS.

use std::collections::BTreeSet;

use compact_str::format_compact;

use super::layout::{SOURCE_KEY, id_probe, year_expression};
use super::transaction::Tx;
use crate::db::{Batch, Lookup, Params, quote, record};
use crate::error::Result;
use crate::model::definition::{Definition, Feed};
use crate::model::types::{DomainIx, NewId, Year};
use crate::model::value::Text;

record! {
    pub struct DatedId {
        pub id: NewId,
        pub year: Option<Year>,
    }
}

/// A column of a feed that holds IDs.
#[derive(Clone, Copy)]
pub struct IdsIn<'a> {
    pub feed: &'a Feed,
    pub column: usize,
}

impl IdsIn<'_> {
    fn indexed(self) -> String {
        id_probe(self.feed, self.column).0
    }

    fn year(self) -> String {
        year_expression(self.feed, self.column, "")
    }

    /// Those of these that stand there.
    pub fn among(self, tx: &mut Tx<'_>, ids: &BTreeSet<NewId>) -> Result<Vec<NewId>> {
        let statement = format!("SELECT DISTINCT {} FROM {}", self.indexed(), tx.layout.ods(self.feed).sql);
        tx.store.find_as(&Lookup::new(statement, vec![id_probe(self.feed, self.column)]), &Batch::singles(ids))
    }

    /// The years in which an ID stands there; the lack of one in a domain that has none.
    pub fn years_of(self, tx: &mut Tx<'_>, id: &NewId) -> Result<Vec<Option<Year>>> {
        let rows = format!("FROM {} WHERE {} = $1", tx.layout.ods(self.feed).sql, self.indexed());
        let statement = match self.feed.columns[self.column].id.and_then(|id| id.year) {
            Some(_) => format!("SELECT DISTINCT {} {rows}", self.year()),
            None => format!("SELECT '' {rows} LIMIT 1"),
        };
        tx.store.select(&statement, &[id.into()])
    }

    /// The first IDs that start so, where the feed's key starts with them.
    pub fn starting_with(self, tx: &mut Tx<'_>, start: &str, most: usize) -> Result<Vec<NewId>> {
        if self.feed.key.first() != Some(&self.column) {
            return Ok(Vec::new());
        }
        let statement = format!(
            "SELECT {} FROM {} WHERE {SOURCE_KEY} >= $1 AND {SOURCE_KEY} < $2 ORDER BY {SOURCE_KEY} LIMIT {most}",
            quote(&self.feed.columns[self.column].name),
            tx.layout.ods(self.feed).sql
        );
        tx.store.select(&statement, &[start.into(), format_compact!("{start}{}", char::MAX).into()])
    }

    /// Each once. With `bounds`, only those that lie between them as text.
    pub fn each(
        self,
        tx: &mut Tx<'_>,
        bounds: Option<&[Text; 2]>,
        each: impl FnMut(DatedId) -> Result<()>,
    ) -> Result<()> {
        let mut params = Params::default();
        let test = match bounds {
            Some([from, to]) => format!("BETWEEN {} AND {}", params.bind(from), params.bind(to)),
            None => "IS NOT NULL".into(),
        };
        let (id, table) = (self.indexed(), tx.layout.ods(self.feed).sql);
        tx.store.each_as(
            &format!("SELECT DISTINCT {id}, {} FROM {table} WHERE {id} {test}", self.year()),
            &params.0,
            each,
        )
    }

    /// Each row's ID, with the time at which the row first came.
    pub fn each_created(self, tx: &mut Tx<'_>, each: impl FnMut((DatedId, Text)) -> Result<()>) -> Result<()> {
        let (id, table) = (quote(&self.feed.columns[self.column].name), tx.layout.ods(self.feed).sql);
        tx.store.each_as(&format!("SELECT {id}, {}, _dcr FROM {table} WHERE _dcr IS NOT NULL", self.year()), &[], each)
    }

    /// What stands in the column `label` beside these IDs.
    pub fn labels(self, tx: &mut Tx<'_>, label: usize, ids: &BTreeSet<NewId>) -> Result<Vec<(NewId, Text)>> {
        let (label, table) = (quote(&self.feed.columns[label].name), tx.layout.ods(self.feed).sql);
        let statement = format!("SELECT {}, {label} FROM {table}", self.indexed());
        tx.store.find_as(&Lookup::new(statement, vec![id_probe(self.feed, self.column)]), &Batch::singles(ids))
    }
}

/// Every column, of any feed, that holds IDs of this domain.
pub fn id_columns(definition: &Definition, domain: DomainIx) -> impl Iterator<Item = IdsIn<'_>> {
    definition.columns_of(domain).map(|(feed, column)| IdsIn { feed, column })
}
