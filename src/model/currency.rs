//! Amounts in SAP's raw tables, which carry two decimals whatever the currency.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::value::{Text, trim};

/// The currencies for which a customer has configured other decimals than SAP delivers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SapDecimals(pub BTreeMap<Text, u32>);

impl SapDecimals {
    pub fn of(&self, currency: &str) -> u32 {
        let code = currency_code(currency);
        self.0.get(&code).copied().unwrap_or_else(|| sap_decimals(&code))
    }
}

pub fn currency_code(typed: &str) -> Text {
    Text::from(trim(typed)).to_ascii_uppercase()
}

/// A currency's decimals in table TCURX as SAP delivers it (SAP Note 137626).
/// This is not ISO 4217: SAP gives none to COP, HUF, IDR and TWD.
pub fn sap_decimals(currency: &str) -> u32 {
    match currency_code(currency).as_str() {
        "ADP" | "AFA" | "BEF" | "BIF" | "BYB" | "BYR" | "CLP" | "COP" | "DJF" | "ECS" | "ESP" | "GNF" | "GRD"
        | "HUF" | "IDR" | "ISK" | "ITL" | "JPY" | "KMF" | "KRW" | "LAK" | "LUF" | "MGF" | "MZM" | "PTE" | "PYG"
        | "ROL" | "RWF" | "TJR" | "TMM" | "TPE" | "TRL" | "TWD" | "UGX" | "VND" | "VUV" | "XAF" | "XOF" | "XPF" => 0,
        "BHD" | "DEM3" | "IQD" | "JOD" | "KWD" | "LYD" | "OMR" | "TND" => 3,
        "USDN" => 5,
        _ => 2,
    }
}

/// The true amount behind a stored one: 10.00 JPY is 1000. `None` when it would not fit 28 digits.
pub fn shift_sap_amount(amount: Decimal, currency_decimals: u32) -> Option<Decimal> {
    rescale(amount, 2, currency_decimals)
}

/// The same digits, read with `to` decimals where they were read with `from`.
pub fn rescale(amount: Decimal, from: u32, to: u32) -> Option<Decimal> {
    let amount = amount.normalize();
    // Integer arithmetic, since Decimal's own would round instead of failing.
    let scale = amount.scale().checked_add(to)?;
    let digits = amount.mantissa() * 10_i128.pow(from.saturating_sub(scale));
    let shifted = Decimal::try_from_i128_with_scale(digits, scale.saturating_sub(from)).ok()?;
    (digits.abs() < 10_i128.pow(28)).then(|| shifted.normalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shifted(amount: &str, currency: &str) -> Option<String> {
        shift_sap_amount(amount.parse().unwrap(), sap_decimals(currency)).map(|amount| amount.to_string())
    }

    #[test]
    fn amounts_shift_by_their_currency() {
        assert_eq!(shifted("10.00", "JPY").unwrap(), "1000");
        assert_eq!(shifted("-0.5", "huf").unwrap(), "-50");
        assert_eq!(shifted("12.34", "KWD").unwrap(), "1.234");
        assert_eq!(shifted("12.34", "EUR").unwrap(), "12.34");
    }

    #[test]
    fn a_shift_never_rounds() {
        assert_eq!(shifted("999999999999999999999999999", "JPY"), None);
        assert_eq!(shifted("0.0000000000000000000000000001", "KWD"), None);
    }
}
