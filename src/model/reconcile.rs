//! Proving a feed's totals: what the source sent is placed, held or discarded, and nothing else is.

use compact_str::format_compact;
use rust_decimal::Decimal;
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::definition::{Definition, Feed, Reach, Route};
use super::value::{Text, Type};

/// What totals can be told apart by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive, const_into_str)]
pub enum Dimension {
    Country,
    Month,
    Currency,
}

/// Each part is empty where the rows have none, or are not told apart by it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct GroupKey {
    pub country: Text,
    /// `2026-01`
    pub month: Text,
    pub currency: Text,
}

impl GroupKey {
    /// The currency always stays, since no total may mix two.
    pub fn told_apart_by(mut self, by: &[Dimension]) -> Self {
        if !by.contains(&Dimension::Country) {
            self.country.clear();
        }
        if !by.contains(&Dimension::Month) {
            self.month.clear();
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum Figure {
    Source,
    Mended,
    Placed,
    Held,
    Discarded,
    Difference,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// As the source sent it.
    pub source: Decimal,
    /// What stewards' corrections have added to that.
    pub mended: Decimal,
    pub placed: Decimal,
    pub held: Decimal,
    pub discarded: Decimal,
}

impl Figures {
    pub fn add(&mut self, more: &Self) {
        self.source = self.source.saturating_add(more.source);
        self.mended = self.mended.saturating_add(more.mended);
        self.placed = self.placed.saturating_add(more.placed);
        self.held = self.held.saturating_add(more.held);
        self.discarded = self.discarded.saturating_add(more.discarded);
    }

    /// Zero, unless the warehouse has lost or gained money.
    pub fn difference(&self) -> Decimal {
        let kept = [self.placed, self.held, self.discarded].into_iter();
        kept.fold(self.source.saturating_add(self.mended), Decimal::saturating_sub)
    }

    pub fn get(&self, figure: Figure) -> Decimal {
        match figure {
            Figure::Source => self.source,
            Figure::Mended => self.mended,
            Figure::Placed => self.placed,
            Figure::Held => self.held,
            Figure::Discarded => self.discarded,
            Figure::Difference => self.difference(),
        }
    }
}

/// The column that dates a feed's amounts: its own at depth 0, its header's at 1, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MonthColumn {
    pub depth: usize,
    pub column: usize,
}

/// `amount.date`, else the country rule's date, else the only date column; for an item without any, its header's.
pub fn month_column(definition: &Definition, feed: &Feed) -> Option<MonthColumn> {
    let own = |column: usize| Some(MonthColumn { depth: 0, column });
    let is_date = |column: &usize| matches!(feed.columns[*column].kind, Type::Date | Type::Timestamp);
    // A change log's stamp says when a row was edited, not when it was booked.
    let dates = (0..feed.columns.len()).filter(is_date).filter(|column| feed.latest_by != Some(*column));
    match (feed.amount.and_then(|amount| amount.date), &feed.route, &dates.collect::<Vec<_>>()[..]) {
        (Some(Reach::Own(column)), ..) => own(column),
        (Some(Reach::Parent(column)), ..) => Some(MonthColumn { depth: 1, column }),
        (None, Route::Rule { date: Some(column), .. }, _) | (None, _, [column]) => own(*column),
        (None, _, []) => {
            let above = month_column(definition, definition.parent_of(feed)?)?;
            Some(MonthColumn { depth: above.depth + 1, ..above })
        }
        _ => None,
    }
}

/// Of a canonical date or timestamp.
pub fn month_of(date: &str) -> &str {
    date.get(..7).unwrap_or_default()
}

/// `2026-12`, `12.2026`, `202612`, or SAP's period `2026012` or `012.2026`.
pub fn month_in_digits(typed: &str) -> Option<Text> {
    let parts: Vec<_> = typed.trim().split(['-', '.', '/', ' ']).collect();
    let (year, month) = match parts[..] {
        [both] if matches!(both.len(), 6 | 7) => both.split_at_checked(4)?,
        [year, month] if year.len() == 4 => (year, month),
        [month, year] if year.len() == 4 => (year, month),
        _ => return None,
    };
    let (year, month) = (year.parse::<u16>().ok()?, month.parse::<u8>().ok()?);
    ((1900..).contains(&year) && (1..=12).contains(&month)).then(|| format_compact!("{year}-{month:02}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_is_read_as_people_and_sap_write_it() {
        for typed in ["2026-02", "2026/2", "02.2026", "2/2026", "202602", "2026002", "002.2026"] {
            assert_eq!(month_in_digits(typed).as_deref(), Some("2026-02"), "{typed}");
        }
        for typed in ["", "2026", "2026-13", "02.26", "022026", "2026-02-01", "äöü"] {
            assert_eq!(month_in_digits(typed), None, "{typed}");
        }
    }
}
