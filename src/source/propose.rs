//! A first draft of a feed from a sample file: its columns, their types and a likely key.

use std::ops::ControlFlow;
use std::path::Path;

use foldhash::HashSet;

use super::encoding::{LikelyEncoding, TellingLine, likely_encoding, telling_line};
use super::header::{self, Sought};
use super::table::{Layout, Origin, Table, trim};
use super::{ReadOptions, bytes, convention, list, number};
use crate::error::{Error, Result};
use crate::model::currency::sap_decimals;
use crate::model::value::{Text, Type};

/// Types come from every row, the key from as many as hold this many cells.
const KEY_SAMPLE_CELLS: usize = 2_000_000;
/// What a database writes for NULL. A file that has one among numbers or dates writes it so in every column.
const DATABASE_NULLS: [&str; 3] = ["NULL", "null", "\\N"];
/// What else stands for a missing number or date. In text it may be a value: NA is Namibia.
const MISSING_VALUES: [&str; 5] = ["NA", "N/A", "n/a", "NaN", "#N/A"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub columns: Vec<SampleColumn>,
    /// The names of the likely key; empty if no few columns tell the rows apart.
    pub key: Vec<String>,
    pub label: Option<String>,
    /// What was stated, and what must be: `encoding`, `null`, `sheet`, and `header` for a file that has none.
    /// What the file leaves ambiguous is not guessed: the load will ask for it.
    pub read: ReadOptions,
    /// To judge `read.encoding` by.
    pub telling_line: Option<TellingLine>,
    /// Set when the file has a currency and amounts.
    pub sap_amounts: Option<SapAmounts>,
    pub rows: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SampleColumn {
    pub header: String,
    /// A unique identifier of the form `[a-z][a-z0-9_]*`.
    pub name: String,
    pub kind: Type,
    /// Texts that mean NULL in this column alone.
    pub null: Vec<&'static str>,
}

/// Columns, by name, whose amounts need shifting if they come from SAP's raw tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SapAmounts {
    pub currency_column: String,
    /// The first currency without two decimals that was met.
    pub odd_currency: Option<String>,
    pub amount_columns: Vec<String>,
}

pub fn propose(file: &Path, stated: &ReadOptions) -> Result<Sample> {
    let mut options = stated.clone();
    if options.encoding.is_none()
        && let LikelyEncoding::CodePage(name) = likely_encoding(file)?
    {
        options.encoding = Some(name.to_owned());
    }
    let Layout { headers, sheet_among_several, .. } =
        bytes::with_table(file, Sought::AnyTable, &options, |table| Ok(table.layout().clone()))?;
    options.sheet = options.sheet.or(sheet_among_several);
    if options.header.is_none() && !header::is_names(&headers) {
        options.header = Some((1..=headers.len()).map(|number| format!("column_{number}")).collect());
    }
    let mut sample = bytes::with_table(file, Sought::AnyTable, &options, |table| sample(table, &options))?;
    if options.encoding.is_some() {
        sample.telling_line = telling_line(file, &options)?;
    }
    Ok(sample)
}

fn sample(table: &dyn Table, options: &ReadOptions) -> Result<Sample> {
    let layout = table.layout();
    let mut profiles = profiles(&layout.headers);
    if profiles.is_empty() {
        let message = "the file has no header: no line names its columns, each once";
        return Err(Error::refused(message)
            .at(&layout.name)
            .hint("add a header, or declare the feed with read.header"));
    }
    let (mut rows, key_rows) = (0, KEY_SAMPLE_CELLS / profiles.len());
    table.scan(&mut |row| {
        rows += 1;
        // SAP's spreadsheet export ends with sums that have neither a label nor a star.
        let is_bare_sum = || {
            row.cell(profiles[0].position).is_empty()
                && row.cells().filter(|cell| !cell.is_empty()).count() * 2 < profiles.len()
        };
        if row.flaw.is_none() && !list::is_labelled_total(row) && !is_bare_sum() {
            for profile in &mut profiles {
                let text = trim(row.cell(profile.position));
                let is_null = options.null.iter().any(|null| trim(null) == text);
                profile.add(if is_null { "" } else { text }, row.origin(profile.position), key_rows);
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let key = likely_key(&profiles);
    let typed = profiles.iter().filter(|profile| profile.kind() != Type::Text);
    let mut null = options.null.clone();
    for word in DATABASE_NULLS {
        if typed.clone().any(|profile| profile.null_words.contains(&word)) {
            null.push(word.to_owned());
        }
    }
    let is_label = |profile: &&Profile| {
        profile.kind() == Type::Text
            && profile.has_letters
            && !key.contains(&profile.name)
            && ["name", "descr", "text", "title", "label", "bezeichnung", "maktx", "txt"]
                .iter()
                .any(|word| profile.name.contains(word))
    };
    Ok(Sample {
        columns: profiles.iter().map(Profile::column).collect(),
        label: profiles.iter().find(is_label).map(|profile| profile.name.clone()),
        read: ReadOptions { null, ..options.clone() },
        telling_line: None,
        sap_amounts: sap_amounts(&profiles),
        key,
        rows,
    })
}

/// One per header that can be declared: it has a name, and no other has the same.
fn profiles(headers: &[String]) -> Vec<Profile> {
    let mut counts = foldhash::HashMap::<String, usize>::default();
    headers.iter().for_each(|header| *counts.entry(header::folded(header)).or_default() += 1);
    let mut taken = HashSet::default();
    let usable =
        headers.iter().enumerate().filter(|(_, header)| !header.is_empty() && counts[&header::folded(header)] == 1);
    usable
        .map(|(position, header)| {
            let base = identifier(header, position);
            let mut name = base.clone();
            for number in position + 1.. {
                if taken.insert(name.clone()) {
                    break;
                }
                name = format!("{base}_{number}");
            }
            Profile { position, header: header.clone(), name, ..Profile::default() }
        })
        .collect()
}

fn identifier(header: &str, position: usize) -> String {
    /// Leaves room for the views' suffixes within PostgreSQL's 63 bytes.
    const LENGTH: usize = 48;
    const LETTERS: [(&str, &str); 17] = [
        ("ä", "ae"),
        ("ö", "oe"),
        ("ü", "ue"),
        ("ß", "ss"),
        ("àáâãåą", "a"),
        ("çćč", "c"),
        ("đď", "d"),
        ("èéêëęě", "e"),
        ("ìíîï", "i"),
        ("ł", "l"),
        ("ñńň", "n"),
        ("òóôõøő", "o"),
        ("ř", "r"),
        ("śš", "s"),
        ("ùúûůű", "u"),
        ("ý", "y"),
        ("źżž", "z"),
    ];
    let mut plain = String::new();
    for c in header.to_lowercase().chars() {
        match LETTERS.iter().find(|(accented, _)| accented.contains(c)) {
            Some((_, letters)) => plain.push_str(letters),
            None => plain.push(if c.is_ascii_alphanumeric() { c } else { ' ' }),
        }
    }
    let mut name = plain.split_whitespace().collect::<Vec<_>>().join("_");
    if name.is_empty() {
        name = format!("column_{}", position + 1);
    } else if name.starts_with(|c: char| c.is_ascii_digit()) {
        name.insert_str(0, "column_");
    }
    name.truncate(LENGTH);
    name.trim_end_matches('_').to_owned()
}

/// What a column's values have in common.
#[derive(Default)]
struct Profile {
    position: usize,
    header: String,
    name: String,
    /// Hashes of the first values, 0 for an empty one.
    hashes: Vec<u64>,
    filled: u64,
    numbers: u64,
    dates: u64,
    flags: u64,
    currencies: u64,
    has_letters: bool,
    has_decimals: bool,
    has_time: bool,
    /// Digits that a number would not give back, or too many for a quantity.
    has_code: bool,
    has_common_currency: bool,
    odd_currency: Option<Text>,
    null_words: Vec<&'static str>,
}

impl Profile {
    fn add(&mut self, text: &str, origin: Origin, key_rows: usize) {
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
            && let Some(has_time) = date_with_time(text, origin)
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

    fn column(&self) -> SampleColumn {
        let kind = self.kind();
        let null = MISSING_VALUES.into_iter().filter(|word| kind != Type::Text && self.null_words.contains(word));
        SampleColumn { header: self.header.clone(), name: self.name.clone(), kind, null: null.collect() }
    }

    fn kind(&self) -> Type {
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

    fn holds_currencies(&self) -> bool {
        let is_named_so = ["waer", "waehrung", "curr", "ccy"].iter().any(|word| self.name.contains(word));
        self.currencies == self.filled && (is_named_so || self.has_common_currency || self.odd_currency.is_some())
    }

    fn is_named_like_measure(&self) -> bool {
        ["menge", "qty", "quantity", "weight", "gewicht", "rate", "kurs"].iter().any(|word| self.name.contains(word))
    }

    fn is_named_like_amount(&self) -> bool {
        ["amount", "price", "value", "cost", "total", "betrag", "preis", "wert", "netwr", "netpr", "wrbtr", "dmbtr"]
            .iter()
            .any(|word| self.name.contains(word))
    }
}

/// Whether the value has a time of day, if it is a date at all.
fn date_with_time(text: &str, origin: Origin) -> Option<bool> {
    let [first, second] = convention::readings(text, Type::Timestamp, None);
    let time = first.or(second).ok()?;
    // Bare digits are a date only in the years that business data has.
    let plausible = match number::is_number(text) && origin != Origin::Moment {
        true if time.is_empty() => text.len() == 8 || text.len() == 14,
        true => text.len() != 12 && ["19", "2", "9999"].iter().any(|start| time.starts_with(start)),
        false => true,
    };
    plausible.then(|| !time.is_empty() && !time.ends_with(" 00:00:00"))
}

/// The fewest and leftmost columns that tell the distinct rows apart.
fn likely_key(profiles: &[Profile]) -> Vec<String> {
    const CANDIDATES: usize = 6;
    let rows = profiles[0].hashes.len();
    let distinct = |columns: &[&Profile]| {
        let mix = |row: usize| {
            columns.iter().fold(0_u64, |sum, one| sum.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ one.hashes[row])
        };
        (0..rows).map(mix).collect::<HashSet<u64>>().len()
    };
    let all = distinct(&profiles.iter().collect::<Vec<_>>());
    let is_candidate = |profile: &&Profile| {
        matches!(profile.kind(), Type::Text | Type::Integer | Type::Date) && rows > 0 && !profile.hashes.contains(&0)
    };
    let candidates: Vec<&Profile> = profiles.iter().filter(is_candidate).take(CANDIDATES).collect();
    // Counting up tries the sets among the first columns before any that needs a later one.
    let sets = (1..1_u32 << candidates.len()).filter(|set| set.count_ones() <= 4);
    let members = |set: u32| -> Vec<&Profile> {
        candidates.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1).map(|(_, profile)| *profile).collect()
    };
    let key = sets.map(members).find(|columns| distinct(columns) == all).unwrap_or_default();
    key.iter().map(|profile| profile.name.clone()).collect()
}

fn sap_amounts(profiles: &[Profile]) -> Option<SapAmounts> {
    let currencies = profiles.iter().filter(|profile| profile.holds_currencies());
    let column = currencies.min_by_key(|profile| (profile.odd_currency.is_none(), profile.filled == 0))?;
    let decimals = || profiles.iter().filter(|profile| profile.kind() == Type::Decimal);
    let any_named = decimals().any(Profile::is_named_like_amount);
    let amounts = decimals()
        .filter(|profile| if any_named { profile.is_named_like_amount() } else { !profile.is_named_like_measure() });
    let amount_columns: Vec<String> = amounts.map(|profile| profile.name.clone()).collect();
    (!amount_columns.is_empty()).then(|| SapAmounts {
        currency_column: column.name.clone(),
        odd_currency: column.odd_currency.as_ref().map(Text::to_string),
        amount_columns,
    })
}
