//! How much of each country's history is mapped, in IDs and in money.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::queue::matchable;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{historic_ids, legacy_amounts, mappings};
use crate::error::Result;
use crate::model::mapping::Role;
use crate::model::types::{CountryCode, DomainName};
use crate::model::value::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub domain: DomainName,
    pub country: CountryCode,
    pub ids: Share,
    /// By currency. Each ID counts with the size of its total, so that credits cannot push a share past the whole.
    pub money: BTreeMap<Text, Share>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub mapped: Decimal,
    pub whole: Decimal,
}

impl Share {
    /// Rounded down, so that 1,000 means all.
    pub fn per_mille(self) -> usize {
        let share = self.mapped.checked_div(self.whole).unwrap_or(Decimal::ONE);
        (share * Decimal::ONE_THOUSAND).floor().to_usize().unwrap_or(0)
    }
}

/// For each domain that has masters, and each country with history in it.
pub fn coverage(tx: &mut Tx<'_>) -> Result<Vec<Coverage>> {
    let layout = tx.layout.clone();
    let mut found = Vec::new();
    for (domain, _) in matchable(layout.definition()) {
        for country in &layout.countries {
            let scope = IdScope { domain, country };
            let (historic, mapped) = historic_ids::count_mapped(tx.store, scope)?;
            if historic == 0 {
                continue;
            }
            let mut targets = HashSet::default();
            mappings::each_of_scope(tx.store, scope, |mapping| {
                targets.extend((mapping.role != Role::Rekey).then_some((mapping.old_id, mapping.year)));
                Ok(())
            })?;
            let mut money: BTreeMap<Text, Share> = BTreeMap::new();
            legacy_amounts::each(tx, scope, |amount| {
                let share = money.entry(amount.currency).or_default();
                share.whole = share.whole.saturating_add(amount.total.abs());
                if targets.contains(&(amount.id, amount.year)) {
                    share.mapped = share.mapped.saturating_add(amount.total.abs());
                }
            })?;
            let ids = Share { mapped: mapped.into(), whole: historic.into() };
            found.push(Coverage { domain: domain.name.clone(), country: country.clone(), ids, money });
        }
    }
    Ok(found)
}
