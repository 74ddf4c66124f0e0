//! How a sample's rows would be told apart and added up, if they are facts.
//!
//! A key that is unique only by chance would let a later row overwrite a true one. So being unique in the sample is
//! never enough: the columns' names must say that they number the rows.

use super::key::{may_be_in_key, tell_apart};
use super::profile::Profile;
use crate::model::value::Type;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FactShape {
    /// Empty unless it is beyond doubt.
    pub key: Vec<String>,
    /// The rows' date, after the columns that say whose file it is. Empty without a date.
    pub slice: Vec<String>,
    pub amount: Option<String>,
    pub currency: Option<String>,
}

pub fn fact_shape(profiles: &[Profile]) -> FactShape {
    let names = |columns: Vec<&Profile>| columns.iter().map(|profile| profile.name.clone()).collect();
    let date = date(profiles);
    let key = row_id(profiles, date).map(|id| vec![id]).or_else(|| document_line(profiles, date));
    let slice = date.map(|date| profiles.iter().filter(|profile| is_sender(profile)).chain([date]).collect());
    let amount = amount(profiles);
    let currencies = profiles.iter().filter(|profile| profile.filled > 0 && profile.holds_currencies());
    let currency = amount.and_then(|amount| {
        currencies.min_by_key(|one| (one.position.abs_diff(amount.position), one.position < amount.position))
    });
    FactShape {
        key: names(key.unwrap_or_default()),
        slice: names(slice.unwrap_or_default()),
        amount: amount.map(|profile| profile.name.clone()),
        currency: currency.map(|profile| profile.name.clone()),
    }
}

/// The date by which files are likely to be cut. A due date is none: next week's file has the same ones.
fn date(profiles: &[Profile]) -> Option<&Profile> {
    let is_incidental = |profile: &Profile| {
        profile
            .meaning()
            .contains("deliver liefer valid gueltig birth expir updat chang modif faellig eindt aedat launch")
            || profile.meaning().has_word("due open opened since promised requested")
    };
    let dates = profiles.iter().filter(|profile| matches!(profile.kind(), Type::Date | Type::Timestamp));
    dates.filter(|profile| profile.is_always_filled() && !is_incidental(profile)).min_by_key(|profile| {
        let is_booking = profile.meaning().contains("post budat buchung billing fkdat");
        // A file may end in the middle of a day, and the next would then replace that day's first part.
        (!is_booking, profile.kind() != Type::Timestamp, profile.values.len())
    })
}

/// With one store per file, another store's file for the same day must not replace this one.
fn is_sender(profile: &Profile) -> bool {
    let senders = "store shop retailer marketplace settlement company plant branch filiale werk werks bukrs vkorg";
    profile.values.len() == 1
        && may_be_in_key(profile)
        && profile.kind() != Type::Date
        && profile.meaning().has_word(senders)
}

fn is_unique(columns: &[&Profile]) -> bool {
    tell_apart(columns, 0..columns[0].hashes.len())
}

fn row_id<'a>(profiles: &'a [Profile], date: Option<&Profile>) -> Option<&'a Profile> {
    // In one day's or week's figures, an ID may be the article's.
    let spans_dates = date.is_none_or(|date| date.values.len() > 1);
    // A count from 0 or 1 may start again in the next file.
    let counts_lines = |profile: &Profile| profile.values.iter().any(|value| value.parse().is_ok_and(|n: u64| n < 2));
    profiles.iter().find(|profile| {
        profile.meaning().is("id uuid guid rowid recordid lineid")
            && spans_dates
            && may_be_in_key(profile)
            && profile.values.len() > 1
            && !counts_lines(profile)
            && is_unique(&[profile])
    })
}

/// A document's number and its line's, with all that such numbers may start again in.
fn document_line<'a>(profiles: &'a [Profile], date: Option<&'a Profile>) -> Option<Vec<&'a Profile>> {
    let usable = || profiles.iter().filter(|profile| may_be_in_key(profile));
    let documents = "vbeln ebeln belnr mblnr beleg belegnummer document documentnumber invoice invoiceno invoicenumber";
    let document = usable().find(|profile| profile.meaning().is(documents))?;
    let line = usable().find(|profile| profile.meaning().is_line_number())?;
    // Schedule lines, conditions and ledgers repeat a document's line.
    let has_finer_rows = profiles.iter().any(|profile| profile.meaning().is("etenr kschl zekkn vgabe rldnr"));
    let has_dates = profiles.iter().any(|profile| matches!(profile.kind(), Type::Date | Type::Timestamp));
    if has_finer_rows || has_dates && date.is_none() || is_unique(&[document]) || !is_unique(&[document, line]) {
        return None;
    }
    let scope = "mandt bukrs rbukrs companycode buchungskreis gjahr mjahr fiscalyear store storeid storeno filiale";
    Some(usable().filter(|profile| profile.meaning().is(scope)).chain([document, line]).chain(date).collect())
}

fn amount(profiles: &[Profile]) -> Option<&Profile> {
    let amounts = profiles.iter().filter(|profile| {
        profile.kind() == Type::Decimal && profile.meaning().is_amount() && !profile.meaning().is_measure()
    });
    amounts.min_by_key(|profile| {
        let name = profile.meaning();
        let is_side_figure = name.contains("tax fee discount cost shipping unit");
        (is_side_figure, name.contains("price preis netpr"), !name.contains("net total amount betrag"))
    })
}
