//! Infers each column's type from its values and its name.

use foldhash::HashSet;

use super::names::identifier;
use crate::model::currency::sap_decimals;
use crate::model::value::{Text, Type};
use crate::read::header;
use crate::read::table::NativeType;
use crate::read::values::{convention, number};

/// What a database writes for NULL. A file that has one among numbers or dates writes it so in every column.
pub const DATABASE_NULLS: [&str; 3] = ["NULL", "null", "\\N"];

/// What else stands for a missing number or date. In text it may be a value: NA is Namibia.
const MISSING_VALUES: [&str; 5] = ["NA", "N/A", "n/a", "NaN", "#N/A"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SampleColumn {
    pub header: String,
    /// A unique identifier of the form `[a-z][a-z0-9_]*`.
    pub name: String,
    pub kind: Type,
    /// Texts that mean NULL in this column alone.
    pub null: Vec<&'static str>,
}

/// One per header that can be declared: it has a name, and no other has the same.
pub fn profiles(headers: &[String]) -> Vec<Profile> {
    let mut counts = foldhash::HashMap::<String, usize>::default();
    for header in headers {
        *counts.entry(header::folded(header)).or_default() += 1;
    }
    let mut taken = HashSet::default();
    let mut profiles = Vec::new();
    for (position, header) in headers.iter().enumerate() {
        if header.is_empty() || counts[&header::folded(header)] > 1 {
            continue;
        }
        let base = identifier(header, position);
        let mut name = base.clone();
        let mut number = position;
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{base}_{number}");
        }
        profiles.push(Profile { position, header: header.clone(), name, ..Profile::default() });
    }
    profiles
}

/// What a column's values have in common.
#[derive(Default)]
pub struct Profile {
    pub position: usize,
    header: String,
    pub name: String,
    /// Hashes of the first values, 0 for an empty one.
    pub hashes: Vec<u64>,
    pub filled: u64,
    numbers: u64,
    dates: u64,
    flags: u64,
    currencies: u64,
    pub has_letters: bool,
    has_decimals: bool,
    has_time: bool,
    /// Digits that a number would not give back, or too many for a quantity.
    has_code: bool,
    has_common_currency: bool,
    pub odd_currency: Option<Text>,
    pub null_words: Vec<&'static str>,
}

impl Profile {
    pub fn add(&mut self, text: &str, native_type: NativeType, key_rows: usize) {
        if self.hashes.len() < key_rows {
            self.hashes.push(if text.is_empty() { 0 } else { xxhash_rust::xxh3::xxh3_64(text.as_bytes()) });
        }
        if let Some(word) = DATABASE_NULLS.iter().chain(&MISSING_VALUES).find(|word| **word == text) {
            if !self.null_words.contains(word) {
                self.null_words.push(word);
            }
            return;
        } else if text.is_empty() {
            return;
        }
        // A type that one value has ruled out is not tried again.
        if self.numbers == self.filled && number::is_number(text) {
            self.numbers += 1;
            let digits = text.trim_start_matches('-');
            self.has_decimals |= text.contains(['.', ',']);
            self.has_code |= text.contains(['+', 'e', 'E']) && !text.contains(['.', ','])
                || number::all_digits(digits) && (digits.len() > 11 || (digits.len() > 1 && digits.starts_with('0')));
        }
        if self.dates == self.filled
            && let Some(has_time) = date_with_time(text, native_type)
        {
            self.dates += 1;
            self.has_time |= has_time;
        }
        self.flags += u64::from(["true", "false", "wahr", "falsch"].iter().any(|word| word.eq_ignore_ascii_case(text)));
        if (3..=4).contains(&text.len()) && text.bytes().take(3).all(|byte| byte.is_ascii_uppercase()) {
            self.currencies += 1;
            self.has_common_currency |= ["EUR", "USD", "GBP", "CHF", "CNY"].contains(&text);
            if self.odd_currency.is_none() && sap_decimals(text) != 2 {
                self.odd_currency = Some(text.into());
            }
        }
        self.has_letters |= text.chars().any(char::is_alphabetic);
        self.filled += 1;
    }

    pub fn column(&self) -> SampleColumn {
        let kind = self.kind();
        let null = MISSING_VALUES.into_iter().filter(|word| kind != Type::Text && self.null_words.contains(word));
        SampleColumn { header: self.header.clone(), name: self.name.clone(), kind, null: null.collect() }
    }

    pub fn kind(&self) -> Type {
        match self.filled {
            0 => Type::Text,
            all if self.flags == all => Type::Boolean,
            all if self.dates == all && !(self.numbers == all && self.is_named_like_id()) => {
                if self.has_time {
                    Type::Timestamp
                } else {
                    Type::Date
                }
            }
            all if self.numbers < all || self.has_code => Type::Text,
            _ if self.has_decimals => Type::Decimal,
            _ if self.is_named_like_id() => Type::Text,
            // The next extract may well have cents.
            _ if self.is_named_like_amount() || self.name.contains("weight") => Type::Decimal,
            _ => Type::Integer,
        }
    }

    fn is_named_like_id(&self) -> bool {
        let ends = ["id", "nr", "no", "number", "nummer", "code", "key", "zip", "plz", "ean", "gtin", "sku"];
        let name = self.name.trim_end_matches(|c: char| c == '_' || c.is_ascii_digit());
        let false_friends = ["paid", "valid"];
        let things = "material product order batch plant document customer vendor supplier vbeln ebeln werks bukrs ekorg vkorg mandt";
        (ends.iter().any(|end| name.ends_with(end)) && !false_friends.iter().any(|end| name.ends_with(end)))
            || things.split(' ').any(|thing| name == thing)
    }

    pub fn holds_currencies(&self) -> bool {
        let is_named_so = ["waer", "waehrung", "curr", "ccy"].iter().any(|word| self.name.contains(word));
        self.currencies == self.filled && (is_named_so || self.has_common_currency || self.odd_currency.is_some())
    }

    pub fn is_named_like_measure(&self) -> bool {
        ["menge", "qty", "quantity", "weight", "gewicht", "rate", "kurs"].iter().any(|word| self.name.contains(word))
    }

    pub fn is_named_like_amount(&self) -> bool {
        ["amount", "price", "value", "cost", "total", "betrag", "preis", "wert", "netwr", "netpr", "wrbtr", "dmbtr"]
            .iter()
            .any(|word| self.name.contains(word))
    }
}

/// Whether the value has a time of day, if it is a date at all.
fn date_with_time(text: &str, native_type: NativeType) -> Option<bool> {
    let [first, second] = convention::readings(text, Type::Timestamp, None);
    let time = first.or(second).ok()?;
    // Bare digits are a date only in the years that business data has.
    let plausible = match number::is_number(text) && native_type != NativeType::Date {
        true if time.is_empty() => text.len() == 8 || text.len() == 14,
        true => text.len() != 12 && ["19", "2", "9999"].iter().any(|start| time.starts_with(start)),
        false => true,
    };
    plausible.then(|| !time.is_empty() && !time.ends_with(" 00:00:00"))
}
