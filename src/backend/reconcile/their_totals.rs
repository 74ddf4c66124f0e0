//! The source system's own totals, from a file with the column `amount` and some of `country`, `month` and `currency`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rust_decimal::Decimal;
use strum::VariantArray;

use super::groups::Group;
use crate::error::{Error, Result};
use crate::model::amounts::summand;
use crate::model::country::country_code;
use crate::model::currency::currency_code;
use crate::model::reconcile::{Dimension, GroupKey, month_in_digits, month_of};
use crate::model::value::{Text, Type};
use crate::model::words::{printable, quoted};
use crate::read::{self, Cell, Input, KeyPart, ReadOptions, Wanted, typed_value};

pub struct TheirTotals {
    pub by: Vec<Dimension>,
    amounts: BTreeMap<GroupKey, Decimal>,
    file: String,
}

/// Also `Dec 2026`, or a day of the month, which is what a spreadsheet makes of `2026-12`.
pub fn month_in(typed: &str) -> Option<Text> {
    let day = |text: &str| typed_value(text, Type::Date).ok().filter(|day| !day.is_empty());
    let has_name = typed.trim().starts_with(char::is_alphabetic);
    let first_day = || if has_name { day(&format!("1 {}", typed.replace('-', " "))) } else { None };
    month_in_digits(typed).or_else(|| Some(month_of(&first_day().or_else(|| day(typed))?).into()))
}

/// `by` are the columns that it must have. Without any, it is read by those that it has.
pub fn read(file: &Path, by: Option<&[Dimension]>) -> Result<TheirTotals> {
    let dimension = |dimension: &Dimension| Wanted {
        optional: by.is_none_or(|by| !by.contains(dimension)),
        part: KeyPart::Yes,
        ..Wanted::new(dimension.into_str(), Cell::Trimmed)
    };
    let amount = Wanted::new("amount", Cell::Typed(Type::Decimal));
    let wanted: Vec<_> = Dimension::VARIANTS.iter().map(dimension).chain([amount]).collect();
    let name = printable(&file.display().to_string());
    let mut totals = TheirTotals { by: by.unwrap_or_default().to_vec(), amounts: BTreeMap::new(), file: name.clone() };
    read::read(&Input::Files(vec![file.to_owned()]), &wanted, &ReadOptions::default(), &mut |record| {
        let faulty =
            |why: String, hint: &str| Error::refused(why).at(format!("{name}, line {}", record.line)).hint(hint);
        if let Some(fault) = record.faults.first() {
            return Err(faulty(fault.message.clone(), "mend that line of the totals"));
        }
        if by.is_none() {
            let present = Dimension::VARIANTS.iter().zip(record.present).filter(|(_, is_there)| **is_there);
            totals.by = present.map(|(dimension, _)| *dimension).collect();
        }
        let [country, month, currency, amount] = &*record.values else { return Ok(()) };
        let month = month_in(month)
            .or(month.is_empty().then(Text::default))
            .ok_or_else(|| faulty(format!("{} is no month", quoted(month)), "write it as 2026-12"))?;
        let key = GroupKey { country: country_code(country).into(), month, currency: currency_code(currency) };
        let total = totals.amounts.entry(key).or_default();
        *total = total.saturating_add(summand(amount).unwrap_or_default());
        Ok(())
    })?;
    if totals.amounts.is_empty() {
        return Err(Error::refused("the file has no totals").at(name).hint("it needs a line for each total"));
    }
    Ok(totals)
}

impl TheirTotals {
    pub fn months(&self) -> Vec<Text> {
        let months = self.amounts.keys().map(|key| key.month.clone()).filter(|month| !month.is_empty());
        BTreeSet::from_iter(months).into_iter().collect()
    }

    /// Gives each group their total, and adds the groups that only they have. Returns a note on months that they lack.
    pub fn set_beside(&self, groups: &mut BTreeMap<GroupKey, Group>, months: &[Text]) -> Result<Option<String>> {
        for group in groups.values_mut() {
            group.theirs = Some(Decimal::ZERO);
        }
        let is_looked_at = |month: &Text| months.is_empty() || month.is_empty() || months.contains(month);
        for (key, amount) in self.amounts.iter().filter(|(key, _)| is_looked_at(&key.month)) {
            let key = self.with_our_currency(key.clone().told_apart_by(&self.by), groups)?;
            let theirs = groups.entry(key).or_default().theirs.get_or_insert_default();
            *theirs = theirs.saturating_add(*amount);
        }
        let theirs = self.months();
        let lacks_a_month = groups.keys().any(|key| !key.month.is_empty() && !theirs.contains(&key.month));
        let latest = theirs.last().filter(|_| lacks_a_month && months.is_empty());
        Ok(latest.map(|month| format!("The file lacks some months. --month {month} proves that one alone.")))
    }

    /// Where one side names no currency, a total is in the one that the other has.
    fn with_our_currency(&self, key: GroupKey, groups: &BTreeMap<GroupKey, Group>) -> Result<GroupKey> {
        let first = GroupKey { currency: Text::default(), ..key.clone() };
        let ours = groups.range(first..).map(|(ours, _)| ours);
        let ours: Vec<_> = ours.take_while(|ours| ours.country == key.country && ours.month == key.month).collect();
        let same = ours.iter().find(|ours| currency_code(&ours.currency) == key.currency);
        let is_their_only = || self.amounts.keys().all(|other| other.currency == key.currency);
        match (&ours[..], same) {
            ([_, _, ..], _) if key.currency.is_empty() && !self.by.contains(&Dimension::Currency) => {
                let currencies: Vec<_> = ours.iter().map(|ours| ours.currency.as_str()).collect();
                Err(Error::refused(format!("one of its totals would mix {}", currencies.join(" and ")))
                    .at(&self.file)
                    .hint("give it a column `currency`"))
            }
            (_, Some(same)) => Ok((*same).clone()),
            ([only], _) if key.currency.is_empty() || (only.currency.is_empty() && is_their_only()) => {
                Ok((*only).clone())
            }
            _ => Ok(key),
        }
    }
}
