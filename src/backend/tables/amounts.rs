//! A fact's amount as each place has it: the ODS, a country's table, and the holds.

use super::holds::StoredHold;
use super::layout::SOURCE_KEY;
use super::transaction::Tx;
use crate::db::{Cells, quote};
use crate::error::Result;
use crate::model::definition::{Feed, Reach};
use crate::model::key::{key_of, key_of_parts};
use crate::model::place::source_positions;
use crate::model::reconcile::{month_column, month_of};
use crate::model::types::CountryCode;
use crate::model::value::{Row, Text, trim};

/// What a row says by itself. A month or currency that comes from its header is empty.
#[derive(Default)]
pub struct RowAmount {
    pub key: Text,
    pub amount: Text,
    pub month: Text,
    pub currency: Text,
    /// The key of an item's header.
    pub header: Text,
}

/// The columns that a [`RowAmount`] is made from.
pub struct AmountColumns<'a> {
    amount: usize,
    date: Option<usize>,
    currency: Option<usize>,
    header: &'a [usize],
}

impl<'a> AmountColumns<'a> {
    pub fn of(tx: &Tx<'_>, feed: &'a Feed) -> Option<Self> {
        let amount = feed.amount?;
        let month = month_column(tx.layout.definition(), feed);
        Some(Self {
            amount: amount.column,
            date: month.filter(|month| month.depth == 0).map(|month| month.column),
            currency: if let Some(Reach::Own(column)) = amount.currency { Some(column) } else { None },
            header: feed.parent().map_or(&[], |(_, on)| on),
        })
    }

    pub fn read(&self, key: &Text, values: &[Text]) -> RowAmount {
        let cell = |column: Option<usize>| column.map_or("", |column| &values[column]);
        RowAmount {
            key: key.clone(),
            amount: values[self.amount].clone(),
            month: month_of(cell(self.date)).into(),
            currency: trim(cell(self.currency)).into(),
            header: key_of(values, self.header),
        }
    }

    fn each(
        &self,
        tx: &mut Tx<'_>,
        rows: &str,
        name: impl Fn(usize) -> String,
        mut each: impl FnMut(RowAmount) -> Result<()>,
    ) -> Result<()> {
        let columns =
            [Some(self.amount), self.date, self.currency].into_iter().chain(self.header.iter().copied().map(Some));
        let cells: Vec<_> = columns.map(|column| column.map_or("''".into(), &name)).collect();
        let statement = format!("SELECT {SOURCE_KEY}, {} FROM {rows} t WHERE _deleted_fg = 0", cells.join(", "));
        tx.store.each(&statement, &[], |row: &mut Row| {
            let mut cells = Cells::of(row);
            each(RowAmount {
                key: cells.take(SOURCE_KEY)?,
                amount: cells.take("the amount")?,
                month: month_of(&cells.take::<Text>("the date")?).into(),
                currency: trim(&cells.take::<Text>("the currency")?).into(),
                header: if self.header.is_empty() { Text::default() } else { key_of_parts(&cells.values_before(0)) },
            })
        })
    }

    /// The live rows of the ODS, but for the purged ones.
    pub fn each_delivered(
        &self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        each: impl FnMut(RowAmount) -> Result<()>,
    ) -> Result<()> {
        self.each(tx, &tx.layout.ods_rows(feed), |column| quote(&feed.columns[column].name), each)
    }

    pub fn each_placed(
        &self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        country: &CountryCode,
        each: impl FnMut(RowAmount) -> Result<()>,
    ) -> Result<()> {
        let (fields, positions) = (tx.layout.placed_fields(feed).collect::<Vec<_>>(), source_positions(feed));
        self.each(tx, &tx.layout.loaded(feed, country).sql, |column| quote(&fields[positions[column]].name), each)
    }
}

/// The key of each purged fact, with the amount that the source sent.
pub fn each_purged(tx: &mut Tx<'_>, feed: &Feed, each: impl FnMut((Text, Text)) -> Result<()>) -> Result<()> {
    if !tx.layout.is_purged(feed) {
        return Ok(());
    }
    let current = tx.layout.current(feed).sql;
    let statement = format!("SELECT {SOURCE_KEY}, _purged_amount FROM {current} WHERE _purged_dmr IS NOT NULL");
    tx.store.each_as(&statement, &[], each)
}

/// One hold for each row that is kept out.
pub fn each_kept_out(tx: &mut Tx<'_>, feed: &Feed, each: impl FnMut(StoredHold) -> Result<()>) -> Result<()> {
    tx.store.each_as(&format!("{} WHERE causes <> ''", tx.layout.holds(feed).select()), &[], each)
}
