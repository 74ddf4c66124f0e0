//! In words: why a row is held, and which rule and mappings applied to it.

use std::collections::BTreeMap;

use crate::backend::tables::address::IdScope;
use crate::backend::tables::holds::StoredHold;
use crate::backend::tables::mappings;
use crate::backend::tables::transaction::Tx;
use crate::error::Result;
use crate::model::code::PartnerCode;
use crate::model::definition::Feed;
use crate::model::key::key_of;
use crate::model::mapping::Role;
use crate::model::place::Cause;
use crate::model::types::CountryCode;
use crate::model::value::Text;

pub fn why_held(StoredHold { cause, subject, value, .. }: &StoredHold) -> String {
    match cause {
        Cause::NoCountry if value.is_empty() => format!("its {subject} is empty, so it has no country"),
        Cause::NoCountry => format!("no country is known for {subject} {value}"),
        Cause::MissingParent => format!("its header {value} is not in {subject}, or is held itself"),
        Cause::MissingMaster => format!("{subject} {value} has not arrived in its country"),
        Cause::Collision if subject.is_empty() => "a legacy row has its key".into(),
        Cause::Collision => format!("{subject} {value} already means something else in its country"),
        Cause::OutsideRange => format!("no range covers {subject} {value}"),
        Cause::DoesNotFit => format!("{subject} {value} cannot be stored as it is"),
        Cause::UnknownCode => {
            let PartnerCode { partner, code } = PartnerCode::of_held_value(value);
            format!("no {subject} is known for the code {code} of {partner}")
        }
        Cause::Check => format!("it fails the check {value}"),
        Cause::Ready => "it waits for a steward's release".into(),
        Cause::Discarded => "a steward discarded it".into(),
        Cause::Unassigned => format!("it stands on the dummy for {subject} {value}"),
        Cause::Inferred => format!("it stands on an inferred {subject} {value}"),
        Cause::Invalid | Cause::Duplicate => "it was rejected".into(),
    }
}

/// For each of these countries. `values` are as mended.
pub fn what_applied<'a>(
    tx: &mut Tx<'_>,
    feed: &Feed,
    values: &[Text],
    countries: impl Iterator<Item = &'a CountryCode>,
) -> Result<BTreeMap<CountryCode, Vec<String>>> {
    let layout = tx.layout.clone();
    let mut applied =
        Vec::from_iter(tx.stewards.rule_for(feed, values).map(|rule| format!("by the rule {}", rule.describe())));
    if let Some((parent, on)) = feed.parent() {
        applied.push(format!(
            "it follows its header, {} {}",
            layout.definition().feeds[parent].name,
            key_of(values, on)
        ));
    }
    let mut by_country: BTreeMap<_, _> = countries.map(|country| (country.clone(), applied.clone())).collect();
    for (column, id) in feed.id_columns().filter(|(column, id)| id.partner.is_none() && !values[*column].is_empty()) {
        let (domain, name) = (&layout.definition().domains[id.domain], &feed.columns[column].name);
        let new_id = domain.new_id(&values[column]);
        let addresses = by_country.keys().map(|country| IdScope { domain, country }.new_address(&new_id)).collect();
        for mapping in mappings::by_new_addresses(tx.store, &addresses)? {
            if mapping.role != Role::Alias && mapping.year == id.year_in(values) {
                let told = format!("{name} {} is {} by a {} mapping", mapping.new_id, mapping.old_id, mapping.role);
                by_country.entry(mapping.country).or_default().push(told);
            }
        }
    }
    Ok(by_country)
}
