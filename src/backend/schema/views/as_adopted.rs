//! `FEED_as_adopted`: the rows of a country's view, in the shape of the table that is adopted there.

use super::country::{CountryView, Part, from_where};
use super::their_types::{Conversion, LoadedCell};
use super::{Branch, Precision, View};
use crate::backend::tables::adoptions::Adoption;
use crate::backend::tables::layout::Layout;
use crate::db::postgres::rights;
use crate::db::{DeclaredColumn, Dialect, Field, Lineage, Name, SqlType, Store, quote, record};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::types::CountryCode;
use crate::model::value::Text;

pub struct AsAdopted<'a> {
    rows: CountryView<'a>,
    adoption: &'a Adoption,
    /// Those of the adopted table, as it is now.
    columns: Vec<DeclaredColumn>,
}

/// The view's columns. The database can add more at the end, but for any other change it must make the view anew.
pub struct Shape {
    columns: Vec<DeclaredColumn>,
}

record! {
    /// The loaded values that one of the view's columns cannot hold.
    pub struct Unfit {
        pub column: Text,
        pub count: i64,
        pub example: Text,
    }
}

/// The role whose rights decide which of a table's columns a view can show.
fn owner(store: &mut Store) -> Result<Text> {
    if store.dialect == Dialect::Sqlite { Ok(Text::default()) } else { rights::owner(store) }
}

impl Shape {
    pub fn of_view(store: &mut Store, view: &Name) -> Result<Self> {
        let owner = owner(store)?;
        let mut columns = store.declared_columns(view, &owner)?;
        if store.dialect == Dialect::Sqlite {
            // It only guesses at a union's types.
            columns.iter_mut().for_each(|column| column.type_name.clear());
        }
        Ok(Self { columns })
    }

    pub fn only_adds_to(&self, earlier: &Self) -> bool {
        self.columns.starts_with(&earlier.columns)
    }
}

impl Layout {
    pub fn as_adopted_name(&self, feed: &Feed, country: &CountryCode) -> Name {
        self.as_the_database_keeps(self.in_country(feed, country, "_as_adopted"))
    }

    /// None where no table is adopted. The adopted name must not have gone astray.
    pub fn as_adopted<'a>(
        &'a self,
        store: &mut Store,
        feed: &'a Feed,
        code: &'a CountryCode,
    ) -> Result<Option<AsAdopted<'a>>> {
        let Some(adoption) = self.adoption(feed, code) else { return Ok(None) };
        let owner = owner(store)?;
        let columns = store.declared_columns(&adoption.table, &owner)?;
        let rows = CountryView { layout: self, feed, code, versions: false, precision: Precision::Exact };
        Ok(Some(AsAdopted { rows, adoption, columns }))
    }
}

impl AsAdopted<'_> {
    pub fn name(&self) -> Name {
        self.rows.layout.as_adopted_name(self.rows.feed, self.rows.code)
    }

    /// Which of the feed's columns fills theirs. Of two that read the same one, that of the key does.
    fn filled_by(&self, theirs: &DeclaredColumn) -> Option<usize> {
        let feed = self.rows.feed;
        feed.key.iter().copied().chain(0..feed.columns.len()).find(|&ours| {
            self.adoption.columns.get(&feed.columns[ours].name).is_some_and(|read| read.name == theirs.name)
        })
    }

    fn conversion<'a>(&'a self, theirs: &'a DeclaredColumn) -> Conversion<'a> {
        let CountryView { layout, feed, .. } = self.rows;
        let ours = self.filled_by(theirs).map(|at| (at, &self.adoption.columns[&feed.columns[at].name]));
        Conversion::new(layout, feed, ours, theirs)
    }

    fn loaded_cell(&self, part: Part, theirs: &DeclaredColumn) -> LoadedCell {
        let value = self.filled_by(theirs).map_or("NULL".into(), |ours| self.rows.value(part, ours));
        self.conversion(theirs).loaded(&value)
    }

    fn loaded_parts(&self) -> impl Iterator<Item = Part> {
        self.rows.layout.current_parts(self.rows.feed).into_iter().filter(|part| *part != Part::Legacy)
    }

    pub fn shape(&self) -> Shape {
        Shape { columns: self.columns.iter().map(|theirs| self.conversion(theirs).column()).collect() }
    }

    /// Whether the view is there with the columns that the table has now.
    pub fn is_up_to_date(&self, store: &mut Store) -> Result<bool> {
        let is_there = matches!(store.lineage(&self.name())?, Lineage::Reads(_));
        Ok(is_there && Shape::of_view(store, &self.name())?.columns == self.shape().columns)
    }

    pub fn view(&self) -> View {
        let (mut carried, mut cells) = (Vec::new(), Vec::new());
        for (at, theirs) in self.columns.iter().enumerate() {
            // No column of a feed starts with an underscore.
            carried.push(format!("theirs.{} AS _theirs_{at}", quote(&theirs.name)));
            cells.push(self.conversion(theirs).legacy(&format!("t._theirs_{at}")));
        }
        let rows = format!("({})", self.adoption.select_with(self.rows.layout, self.rows.feed, carried));
        let (rows, conditions) = self.rows.shown_legacy(rows);
        let mut branches = vec![Branch { cells, from: from_where(&rows, "", &conditions) }];
        for part in self.loaded_parts() {
            let cells = self.columns.iter().map(|theirs| self.loaded_cell(part, theirs).expression).collect();
            branches.push(Branch { cells, from: self.rows.source(part, "") });
        }
        View {
            name: self.name(),
            fields: self.columns.iter().map(|theirs| Field::new(theirs.name.clone(), SqlType::Code)).collect(),
            part_of: None,
            groups: vec![branches],
            on_workers: false,
            unique_key: None,
        }
    }

    /// For each column that shows NULL in place of a loaded value.
    pub fn unfit(&self, store: &mut Store) -> Result<Vec<Unfit>> {
        let mut found = Vec::new();
        for theirs in &self.columns {
            let Some(ours) = self.filled_by(theirs) else { continue };
            let mut lost = Vec::new();
            for part in self.loaded_parts() {
                let (value, from) = (self.rows.value(part, ours), self.rows.source(part, ""));
                if let LoadedCell { expression, may_not_fit: true } = self.loaded_cell(part, theirs) {
                    let value = format!("CASE WHEN {expression} IS NULL THEN CAST({value} AS text) END");
                    let statement = format!("SELECT CAST($1 AS text), COUNT({value}), MIN({value}){from}");
                    lost.extend(store.select::<Unfit>(&statement, &[(&theirs.name).into()])?);
                }
            }
            let sum = |first: Unfit, next: Unfit| Unfit { count: first.count + next.count, ..first };
            found.extend(lost.into_iter().filter(|unfit| unfit.count > 0).reduce(sum));
        }
        Ok(found)
    }
}
