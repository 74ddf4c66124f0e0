//! The money in a country's legacy facts, by the ID that it was booked on.

use rust_decimal::Decimal;

use super::address::IdScope;
use super::layout::year_expression;
use super::transaction::Tx;
use crate::db::{quote, record};
use crate::error::Result;
use crate::model::definition::{Kind, Reach};
use crate::model::types::{WarehouseId, Year};
use crate::model::value::{Text, trim};

record! {
    pub struct SummedRows {
        pub id: Text,
        pub year: Text,
        pub currency: Text,
        pub total: Text,
    }
}

pub struct IdAmount {
    pub id: WarehouseId,
    pub year: Option<Year>,
    pub currency: Text,
    pub total: Decimal,
}

/// An ID comes once for each column and currency that it stands in.
pub fn each(tx: &mut Tx<'_>, scope: IdScope<'_>, mut each: impl FnMut(IdAmount)) -> Result<()> {
    let layout = tx.layout.clone();
    let definition = layout.definition();
    for (feed, column) in definition.columns_of(scope.domain.index) {
        let Some(amount) = feed.amount.filter(|_| feed.kind == Kind::Fact) else { continue };
        let cell = |column: usize| format!("t.{}", quote(&feed.columns[column].name));
        let mut from = format!("{} t", layout.legacy_rows(feed, scope.country));
        let currency = match (amount.currency, feed.parent()) {
            (Some(Reach::Own(currency)), _) => cell(currency),
            (Some(Reach::Parent(currency)), Some((parent, on))) => {
                let parent = &definition.feeds[parent];
                let theirs = |column: usize| format!("p.{}", quote(&parent.columns[column].name));
                let joined = on.iter().zip(&parent.key).map(|(own, key)| format!("{} = {}", cell(*own), theirs(*key)));
                let joined = joined.collect::<Vec<_>>().join(" AND ");
                from += &format!(" LEFT JOIN {} p ON {joined}", layout.legacy_rows(parent, scope.country));
                theirs(currency)
            }
            _ => "NULL".into(),
        };
        // SQLite sums in floating point, whose noise the rounding takes off.
        let statement = format!(
            "SELECT {id}, CAST({} AS text), CAST({currency} AS text), CAST(ROUND(SUM({}), 4) AS text) FROM {from} \
             WHERE {id} IS NOT NULL GROUP BY 1, 2, 3",
            year_expression(feed, column, "t."),
            layout.dialect.as_number(&cell(amount.column)),
            id = cell(column),
        );
        tx.store.each_as(&statement, &[], |SummedRows { id, year, currency, total }| {
            if let Ok(total) = total.parse::<Decimal>().or_else(|_| Decimal::from_scientific(&total)) {
                let (id, year) = (scope.domain.old_id(&id), Year::in_cell(&year));
                each(IdAmount { id, year, currency: trim(&currency).into(), total: total.normalize() });
            }
            Ok(())
        })?;
    }
    Ok(())
}
