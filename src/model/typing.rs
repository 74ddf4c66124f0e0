//! What a feed asks of a row beyond its cells' types: canonical IDs and languages, a whole key, required values.

use super::currency::shift_sap_amount;
use super::definition::{Definition, Feed, Reach};
use super::id::{MOST_ID_BYTES, THOUSANDS_MARKS, has_thousands_marks};
use super::key::MOST_KEY_BYTES;
use super::language;
use super::mapping::check_fit;
use super::value::{Text, decimal_text, parse_decimal, trim};

/// The column at fault, and why.
pub type Flaw = (usize, String);

/// Which system a row comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    New,
    /// Its IDs are warehouse IDs already.
    Legacy,
}

pub struct Typing<'a> {
    definition: &'a Definition,
    feed: &'a Feed,
    system: System,
    /// `read.trust_ids`.
    trusts_ids: bool,
    /// The columns outside the key that there is anything to do for.
    special: Vec<usize>,
    /// Columns whose values are indexed, or stand in an indexed total.
    limited: Vec<usize>,
}

impl<'a> Typing<'a> {
    pub fn new(definition: &'a Definition, feed: &'a Feed, system: System, trusts_ids: bool) -> Self {
        let currency = |feed: &Feed| feed.amount.and_then(|amount| amount.currency);
        let items =
            definition.feeds.iter().filter(|item| item.parent().is_some_and(|(parent, _)| parent == feed.index));
        let mut limited: Vec<usize> =
            feed.id_columns().map(|(column, _)| column).chain(feed.routing_column()).collect();
        limited.extend(feed.parent().iter().flat_map(|(_, on)| *on));
        if let Some(Reach::Own(column)) = currency(feed) {
            limited.push(column);
        }
        for item in items {
            if let Some(Reach::Parent(column)) = currency(item) {
                limited.push(column);
            }
        }
        let is_special = |index: &usize| {
            let column = &feed.columns[*index];
            let plain = !column.required && column.sap_currency.is_none() && !limited.contains(index);
            if feed.key.contains(index) { column.required || column.sap_currency.is_some() } else { !plain }
        };
        Self {
            definition,
            feed,
            system,
            trusts_ids,
            special: (0..feed.columns.len()).filter(is_special).collect(),
            limited,
        }
    }

    /// Makes the key's values canonical.
    pub fn key(&self, values: &mut [Text]) -> Result<(), Flaw> {
        let key = &self.feed.key;
        let Some(&first) = key.first() else { return Ok(()) };
        let mut bytes = 0;
        for &column in key {
            let is_language = self.feed.language() == Some(column);
            if values[column].is_empty() && (self.feed.columns[column].id.is_some() || is_language) {
                return Err((column, "the key is empty".into()));
            }
            if is_language {
                values[column] = language::canonical(&values[column])
                    .ok_or_else(|| (column, "this is neither a SAP language key nor a two-letter code".to_owned()))?;
            }
            self.canonical(values, column)?;
            bytes += values[column].len();
        }
        match bytes {
            0 => Err((first, "the key is empty".into())),
            1..=MOST_KEY_BYTES => Ok(()),
            _ => Err((first, format!("the key is longer than {MOST_KEY_BYTES} bytes"))),
        }
    }

    /// Makes the other values canonical. Legacy rows need nothing but their key.
    pub fn rest(&self, values: &mut [Text]) -> Result<(), Flaw> {
        for &index in &self.special {
            let column = &self.feed.columns[index];
            if values[index].is_empty() && column.required && self.system == System::New {
                return Err((index, "a value is required".into()));
            }
            if !self.feed.key.contains(&index) {
                self.canonical(values, index)?;
            }
            if let (Some(currency), Some(amount), System::New) =
                (column.sap_currency, parse_decimal(&values[index]), self.system)
            {
                if trim(&values[currency]).is_empty() && !amount.is_zero() {
                    return Err((currency, format!("without a currency, the scale of {} is unknown", column.name)));
                }
                let shifted = shift_sap_amount(amount, self.definition.sap_decimals.of(&values[currency]));
                values[index] = decimal_text(shifted.ok_or_else(|| (index, "the amount is too large".to_owned()))?);
            }
        }
        Ok(())
    }

    fn canonical(&self, values: &mut [Text], column: usize) -> Result<(), Flaw> {
        if values[column].len() > MOST_ID_BYTES && self.limited.contains(&column) {
            return Err((column, format!("the value is longer than {MOST_ID_BYTES} bytes")));
        }
        let Some(id) = self.feed.columns[column].id.filter(|_| !values[column].is_empty()) else { return Ok(()) };
        if let Some(year) = id.year.filter(|_| id.year_in(values).is_none()) {
            return Err((year, format!("{} needs its fiscal year", self.feed.columns[column].name)));
        }
        let domain = &self.definition.domains[id.domain];
        if has_thousands_marks(&values[column]) && !(self.trusts_ids && domain.storage.is_text()) {
            return Err((column, THOUSANDS_MARKS.into()));
        }
        values[column] = match self.system {
            System::New => domain.new_id(&values[column]).into(),
            System::Legacy => {
                let old_id = domain.old_id(&values[column]);
                check_fit(domain, &old_id).map_err(|finding| (column, finding.message))?;
                domain.stored(old_id)
            }
        };
        Ok(())
    }
}
