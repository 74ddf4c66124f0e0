//! Infers each column's type from its values and its name.

use foldhash::HashSet;

use super::meaning::Name;
use super::names::identifier;
use super::ways::Evidence;
use crate::model::currency::sap_decimals;
use crate::model::value::{Text, Type};
use crate::read::header;
use crate::read::table::NativeType;
use crate::read::values::{convention, id, number};

/// What a database writes for NULL. A file that has one among numbers or dates writes it so in every column.
pub const DATABASE_NULLS: [&str; 3] = ["NULL", "null", "\\N"];

/// What else stands for a missing number or date. In text it may be a value: NA is Namibia.
const MISSING_VALUES: [&str; 5] = ["NA", "N/A", "n/a", "NaN", "#N/A"];

/// So many different values of a column are kept.
const VALUES_KEPT: usize = 200;

/// Names that the views or PostgreSQL have taken.
const RESERVED: [&str; 7] = ["country_code", "tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SampleColumn {
    /// As `from` names it: `Units#2` for the second of a name.
    pub header: String,
    /// A unique identifier of the form `[a-z][a-z0-9_]*`.
    pub name: String,
    pub kind: Type,
    /// Texts that mean NULL in this column alone.
    pub null: Vec<&'static str>,
    /// Its first different values, as the file writes them.
    pub values: Vec<String>,
    pub(super) hashes: Vec<u64>,
}

/// One per header that can be declared: it has a name.
pub fn profiles(headers: &[String]) -> Vec<Profile> {
    let mut counts = foldhash::HashMap::<String, usize>::default();
    for header in headers {
        *counts.entry(header::folded(header)).or_default() += 1;
    }
    let mut taken: HashSet<String> = RESERVED.into_iter().map(String::from).collect();
    let mut met = foldhash::HashMap::<String, usize>::default();
    let mut profiles = Vec::new();
    for (position, header) in headers.iter().enumerate() {
        if header.is_empty() {
            continue;
        }
        let base = identifier(header, position);
        let mut name = base.clone();
        let mut number = 1;
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{base}_{number}");
        }
        let nth = met.entry(header::folded(header)).or_default();
        *nth += 1;
        let header = if counts[&header::folded(header)] > 1 { format!("{header}#{nth}") } else { header.clone() };
        profiles.push(Profile { position, header, name, ..Profile::default() });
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
    /// The first different values.
    pub values: indexmap::IndexSet<String>,
    pub decimal_mark: Evidence,
    pub date_order: Evidence,
    has_gaps: bool,
    zeros: u64,
    periods: u64,
    /// Written as `10.0`.
    made_decimal: u64,
    numbers: u64,
    dates: u64,
    flags: u64,
    currencies: u64,
    pub has_letters: bool,
    has_decimals: bool,
    /// In a text, where it may belong to a code.
    has_written_point: bool,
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
            self.has_gaps = true;
            return;
        } else if text.is_empty() {
            self.has_gaps = true;
            return;
        }
        if self.values.len() < VALUES_KEPT && !self.values.contains(text) {
            self.values.insert(text.to_owned());
        }
        let is_written = matches!(native_type, NativeType::Untyped | NativeType::Text);
        // A type that the values have ruled out is not tried again.
        if self.has_few_strays() && number::is_number(text) {
            self.numbers += 1;
            self.zeros += u64::from(text == "0");
            self.periods += u64::from(is_written && is_period(text));
            self.made_decimal +=
                u64::from(is_written && id::whole_of(text).is_some_and(|whole| whole.len() <= id::KEPT_DIGITS));
            self.has_written_point |= is_written && text.contains('.');
            if is_written && text.contains(['.', ',']) {
                self.decimal_mark.note(text, &convention::readings(text, Type::Decimal, None));
            }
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
            let readings = convention::readings(text, Type::Timestamp, None);
            // SAP writes a missing date as zeros.
            self.has_gaps |= readings.iter().flatten().any(|time| time.is_empty());
            if is_written {
                self.date_order.note(text, &readings);
            }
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
        SampleColumn {
            header: self.header.clone(),
            name: self.name.clone(),
            kind,
            null: null.collect(),
            values: self.values.iter().cloned().collect(),
            hashes: self.hashes.clone(),
        }
    }

    pub fn kind(&self) -> Type {
        let name = self.meaning();
        let is_figure = name.is_amount() || name.is_measure();
        match self.filled {
            0 => Type::Text,
            all if self.flags == all => Type::Boolean,
            all if self.periods == all && !is_figure => Type::Text,
            // As text, `10.0` would be rejected. As an integer it is the 10 of a clean file.
            all if self.made_decimal == all && (name.is_id() || name.is_line_number()) && !is_figure => Type::Integer,
            // Fees that nobody paid this time.
            all if self.zeros == all && !name.is_id() => Type::Decimal,
            all if self.dates == all && !(self.numbers == all && name.is_id()) => {
                if self.has_time {
                    Type::Timestamp
                } else {
                    Type::Date
                }
            }
            // A load rejects the odd cell that is no number. As text, the column could not be added up at all.
            all if self.numbers < all && self.is_an_amount_with_strays() => Type::Decimal,
            all if self.numbers < all || self.has_code || name.is_account() => Type::Text,
            // As decimals, the codes 250.1 and 250.10 would be one.
            _ if self.has_written_point && name.is_surely_an_id() && !is_figure => Type::Text,
            _ if self.has_decimals => Type::Decimal,
            _ if name.is_id() => Type::Text,
            // The next extract may well have cents.
            _ if name.is_amount() || self.name.contains("weight") => Type::Decimal,
            _ => Type::Integer,
        }
    }

    fn has_few_strays(&self) -> bool {
        self.filled - self.numbers <= 2 + self.filled / 200
    }

    fn is_an_amount_with_strays(&self) -> bool {
        let is_named_so = (self.meaning().is_amount() || self.meaning().is_measure()) && !self.meaning().is_id();
        is_named_so && !self.has_code && self.has_few_strays() && self.numbers * 10 >= self.filled * 8
    }

    pub fn meaning(&self) -> Name<'_> {
        Name(&self.name)
    }

    pub fn is_always_filled(&self) -> bool {
        self.filled > 0 && !self.has_gaps
    }

    pub fn holds_numbers(&self) -> bool {
        self.numbers == self.filled
    }

    pub fn holds_currencies(&self) -> bool {
        let is_named_so = ["waer", "waehrung", "curr", "ccy"].iter().any(|word| self.name.contains(word));
        self.currencies == self.filled && (is_named_so || self.has_common_currency || self.odd_currency.is_some())
    }
}

/// A month, week or posting period with its year: `10.2020`, or SAP's `010.2020`.
fn is_period(text: &str) -> bool {
    let Some((period, year)) = text.split_once('.') else { return false };
    period.len() <= 3
        && period.parse::<u8>().is_ok_and(|period| (1..=53).contains(&period))
        && year.len() == 4
        && year.parse::<u16>().is_ok_and(|year| (1970..2100).contains(&year))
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
