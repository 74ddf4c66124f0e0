//! Finds a sample's amounts and their currency. SAP's raw tables store every amount as if it had two decimals.

use super::profile::Profile;
use crate::model::value::{Text, Type};

/// Columns, by name, whose amounts need shifting if they come from SAP's raw tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SapAmounts {
    pub currency_column: String,
    /// The first currency without two decimals that was met.
    pub odd_currency: Option<String>,
    pub amount_columns: Vec<String>,
}

pub fn sap_amounts(profiles: &[Profile]) -> Option<SapAmounts> {
    let currencies = profiles.iter().filter(|profile| profile.holds_currencies());
    let column = currencies.min_by_key(|profile| (profile.odd_currency.is_none(), profile.filled == 0))?;
    let decimals = || profiles.iter().filter(|profile| profile.kind() == Type::Decimal);
    let any_named = decimals().any(|profile| profile.meaning().is_amount());
    let amounts = decimals()
        .filter(|profile| if any_named { profile.meaning().is_amount() } else { !profile.meaning().is_measure() });
    let amount_columns: Vec<String> = amounts.map(|profile| profile.name.clone()).collect();
    if amount_columns.is_empty() {
        return None;
    }
    Some(SapAmounts {
        currency_column: column.name.clone(),
        odd_currency: column.odd_currency.as_ref().map(Text::to_string),
        amount_columns,
    })
}
