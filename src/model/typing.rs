//! What a feed asks of a row beyond its cells' types: canonical IDs and languages, a whole key, required values.
//! Computed columns get their values here too.

use super::code;
use super::currency::shift_sap_amount;
use super::definition::{Definition, Feed, Reach};
use super::formula::{Formula, computing_order};
use super::id::{MOST_ID_BYTES, THOUSANDS_MARKS, has_thousands_marks, without_zeros};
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
    /// Each after those that it reads.
    computed: Vec<(usize, &'a Formula)>,
}

impl<'a> Typing<'a> {
    pub fn new(definition: &'a Definition, feed: &'a Feed, system: System, trusts_ids: bool) -> Self {
        let currency = |feed: &Feed| feed.amount.and_then(|amount| amount.currency);
        let items =
            definition.feeds.iter().filter(|item| item.parent().is_some_and(|(parent, _)| parent == feed.index));
        let mut limited: Vec<usize> =
            feed.id_columns().map(|(column, _)| column).chain(feed.routing_column()).collect();
        limited.extend(&feed.slice);
        limited.extend(feed.id_columns().filter_map(|(_, id)| id.partner));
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
            let has_work =
                if feed.key.contains(index) { column.required || column.sap_currency.is_some() } else { !plain };
            has_work && (column.compute.is_none() || system == System::Legacy)
        };
        let order = computing_order(&feed.columns).unwrap_or_default().into_iter();
        Self {
            definition,
            feed,
            system,
            trusts_ids,
            special: (0..feed.columns.len()).filter(is_special).collect(),
            limited,
            computed: order.filter_map(|column| Some((column, feed.columns[column].compute.as_ref()?))).collect(),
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
            if self.system == System::New && self.feed.holds_a_code_or_its_partner(column) {
                // Two spellings that lead to one ID must not be two rows.
                values[column] = without_zeros(trim(&values[column])).into();
            }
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
        self.rest_without(values, &[])
    }

    /// The same for a row whose `erased` columns are blank, even if they are required.
    pub fn rest_without(&self, values: &mut [Text], erased: &[usize]) -> Result<(), Flaw> {
        for &index in self.special.iter().filter(|index| !erased.contains(index)) {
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
        if self.system == System::New { self.derive(values, erased) } else { Ok(()) }
    }

    /// Makes the `mended` cells of a row canonical.
    pub fn mended(&self, values: &mut [Text], mended: &[usize]) -> Result<(), Flaw> {
        mended.iter().try_for_each(|&column| {
            if values[column].is_empty() && self.feed.columns[column].required {
                return Err((column, "a value is required".into()));
            }
            self.canonical(values, column)
        })
    }

    /// All that needs the values which were read to be canonical.
    pub fn derive(&self, values: &mut [Text], erased: &[usize]) -> Result<(), Flaw> {
        self.compute(values)?;
        for &(column, _) in &self.computed {
            if self.feed.columns[column].required && values[column].is_empty() && !erased.contains(&column) {
                return Err((column, "a value is required, and the formula gives none".into()));
            }
        }
        for (column, id) in self.feed.id_columns().filter(|(column, _)| !values[*column].is_empty()) {
            if let Some(partner) = id.partner.filter(|&partner| trim(&values[partner]).is_empty()) {
                return Err((partner, format!("the code in {} needs its partner", self.feed.columns[column].name)));
            }
        }
        for check in &self.feed.checks {
            let column = check.formula.inputs().next().unwrap_or_default();
            check.formula.evaluate(values).map_err(|why| (column, format!("the check {}: {why}", check.name)))?;
        }
        Ok(())
    }

    /// Gives the computed columns of a canonical row their values. Returns whether that changes any.
    pub fn compute(&self, values: &mut [Text]) -> Result<bool, Flaw> {
        let mut differs = false;
        for &(column, formula) in &self.computed {
            let before = std::mem::take(&mut values[column]);
            values[column] = formula.evaluate(values).map_err(|why| (column, why))?;
            self.canonical(values, column)?;
            differs |= values[column] != before;
        }
        Ok(differs)
    }

    /// Computes what a legacy file lacks, from its values and the `stored` row's, and marks that as `present`. A stored
    /// value may have come from another file, so it stays unless this one has something to compute it from.
    pub fn complete(&self, values: &mut [Text], present: &mut [bool], stored: Option<&[Text]>) -> Result<(), Flaw> {
        for (column, value) in stored.into_iter().flatten().enumerate().filter(|(column, _)| !present[*column]) {
            values[column] = value.clone();
        }
        for &(column, formula) in &self.computed {
            let is_due = values[column].is_empty() || formula.inputs().any(|input| present[input]);
            // Such a formula gives a partner's code, where history has warehouse IDs.
            if present[column] || !is_due || self.feed.columns[column].is_coded() {
                continue;
            }
            let value = formula.evaluate(values).map_err(|why| (column, why))?;
            if !value.is_empty() {
                (values[column], present[column]) = (value, true);
                self.canonical(values, column)?;
            }
        }
        Ok(())
    }

    fn canonical(&self, values: &mut [Text], column: usize) -> Result<(), Flaw> {
        if values[column].len() > MOST_ID_BYTES && self.limited.contains(&column) {
            return Err((column, format!("the value is longer than {MOST_ID_BYTES} bytes")));
        }
        let Some(id) = self.feed.columns[column].id.filter(|_| !values[column].is_empty()) else { return Ok(()) };
        if id.partner.is_some() && self.system == System::New {
            values[column] = code::as_stored(&values[column]).map_err(|why| (column, why))?;
            return Ok(());
        }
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
