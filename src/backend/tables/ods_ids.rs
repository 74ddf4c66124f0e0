//! The new IDs in one column of the ODS.

use std::collections::BTreeSet;

use super::layout::{Layout, SOURCE_KEY, id_probe, year_expression};
use super::ods;
use super::transaction::Tx;
use crate::db::{Batch, Lookup, Params, quote, record};
use crate::error::Result;
use crate::model::definition::{Definition, Feed};
use crate::model::diff::Stored;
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

    /// Where its values stand, in any version, each with whether an index finds them.
    fn parts(self, layout: &Layout) -> Vec<(String, bool)> {
        if self.feed.key == [self.column] {
            return vec![(layout.current(self.feed).sql, true)];
        }
        ods::all_versions(layout, self.feed).into_iter().enumerate().map(|(nth, part)| (part, nth == 0)).collect()
    }

    /// Those of these that stand there, each at least once.
    pub fn among(self, tx: &mut Tx<'_>, ids: &BTreeSet<NewId>) -> Result<Vec<NewId>> {
        let mut found = Vec::new();
        for (part, indexed) in self.parts(&tx.layout) {
            let statement = format!("SELECT DISTINCT {} FROM {part} t", self.indexed());
            let lookup = Lookup { indexed, ..Lookup::new(statement, vec![id_probe(self.feed, self.column)]) };
            found.extend(tx.store.find_as::<NewId>(&lookup, &Batch::singles(ids))?);
        }
        Ok(found)
    }

    /// The years in which an ID stands there; the lack of one in a domain that has none.
    pub fn years_of(self, tx: &mut Tx<'_>, id: &NewId) -> Result<Vec<Option<Year>>> {
        let mut years = Vec::new();
        for (part, _) in self.parts(&tx.layout) {
            let rows = format!("FROM {part} t WHERE {} = $1", self.indexed());
            let statement = match self.feed.columns[self.column].id.and_then(|id| id.year) {
                Some(_) => format!("SELECT DISTINCT {} {rows}", self.year()),
                None if years.is_empty() => format!("SELECT '' {rows} LIMIT 1"),
                None => break,
            };
            years.extend(tx.store.select::<Option<Year>>(&statement, &[id.into()])?);
        }
        Ok(years)
    }

    /// The first IDs that start so, where the feed's key starts with them.
    pub fn starting_with(self, tx: &mut Tx<'_>, start: &str, most: usize) -> Result<Vec<NewId>> {
        if self.feed.key.first() != Some(&self.column) {
            return Ok(Vec::new());
        }
        let keys = Batch::singles(ods::keys_starting(tx, self.feed, start, most)?);
        let rows = ods::fetch(tx, self.feed, &keys)?;
        Ok(rows.iter().map(|stored| NewId::from(&stored.row.current.values[self.column])).collect())
    }

    /// Each at least once. With `bounds`, only those that lie between them as text.
    pub fn each(
        self,
        tx: &mut Tx<'_>,
        bounds: Option<&[Text; 2]>,
        mut each: impl FnMut(DatedId) -> Result<()>,
    ) -> Result<()> {
        let mut params = Params::default();
        let test = match bounds {
            Some([from, to]) => format!("BETWEEN {} AND {}", params.bind(from), params.bind(to)),
            None => "IS NOT NULL".into(),
        };
        let id = self.indexed();
        for (part, _) in self.parts(&tx.layout) {
            let statement = format!("SELECT DISTINCT {id}, {} FROM {part} t WHERE {id} {test}", self.year());
            tx.store.each_as(&statement, &params.0, &mut each)?;
        }
        Ok(())
    }

    /// Each row's ID, with the time at which the row first came.
    pub fn each_created(self, tx: &mut Tx<'_>, each: impl FnMut((DatedId, Text)) -> Result<()>) -> Result<()> {
        let (id, rows) = (quote(&self.feed.columns[self.column].name), tx.layout.source_rows(self.feed));
        tx.store.each_as(&format!("SELECT {id}, {}, _dcr FROM {rows} t WHERE _dcr IS NOT NULL", self.year()), &[], each)
    }

    /// What stands in the column `label` beside these IDs.
    pub fn labels(self, tx: &mut Tx<'_>, label: usize, ids: &BTreeSet<NewId>) -> Result<Vec<(NewId, Text)>> {
        let named =
            |Stored { row, .. }: Stored| ((&row.current.values[self.column]).into(), row.current.values[label].clone());
        Ok(self.rows(tx, ids)?.into_iter().map(named).collect())
    }

    /// The current versions, deleted or not, of the rows in which these IDs have stood.
    pub fn rows(self, tx: &mut Tx<'_>, ids: &BTreeSet<NewId>) -> Result<Vec<Stored>> {
        let mut keys = BTreeSet::new();
        if self.feed.key == [self.column] {
            keys.extend(ids.iter().map(NewId::text));
        } else {
            let statement = format!("SELECT {SOURCE_KEY} FROM {}", tx.layout.journal(self.feed).sql);
            let lookup = Lookup::new(statement, vec![id_probe(self.feed, self.column)]);
            keys.extend(tx.store.find_as::<Text>(&lookup, &Batch::singles(ids))?);
        }
        ods::fetch(tx, self.feed, &Batch::singles(keys))
    }
}

/// Every column, of any feed, that holds IDs of this domain, and not partners' codes for them.
pub fn id_columns(definition: &Definition, domain: DomainIx) -> impl Iterator<Item = IdsIn<'_>> {
    definition
        .columns_of(domain)
        .filter(|(feed, column)| !feed.columns[*column].is_coded())
        .map(|(feed, column)| IdsIn { feed, column })
}
