//! What may be erased, how erased cells stay blank, and how a value is struck from free text.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::definition::{Definition, Feed, Reach, Route};
use super::formula::computing_order;
use super::key::hash_text;
use super::row_hash::RowHasher;
use super::value::{Text, trim};
use super::words::{did_you_mean, quoted};
use crate::error::{Error, Result};

const STRUCK: &str = "(erased)";
/// A shorter value says nothing of a person, and would match counts and country codes.
const FEWEST_CHARS: usize = 3;
/// Messages cut a value off here.
const QUOTED_CHARS: usize = 60;

/// Why a column must keep its values, if it must.
fn purpose(definition: &Definition, feed: &Feed, column: usize) -> Option<&'static str> {
    let it = Some(column);
    let items = || definition.feeds.iter().filter(|item| item.parent().is_some_and(|(parent, _)| parent == feed.index));
    let is_reached = |reach: fn(&Feed) -> Option<Reach>| {
        reach(feed) == Some(Reach::Own(column)) || items().any(|item| reach(item) == Some(Reach::Parent(column)))
    };
    let routes = match &feed.route {
        Route::Rule { column: value, date, .. } => *value == column || *date == it,
        Route::Parent { on, .. } => on.contains(&column),
        Route::Column(value) | Route::Language(value) => *value == column,
        Route::All | Route::One(_) => false,
    };
    if feed.key.contains(&column) {
        Some("is part of the key")
    } else if feed.id_columns().any(|(own, id)| own == column || id.year == it || id.partner == it) {
        Some("is part of an ID")
    } else if routes {
        Some("picks the row's country")
    } else if feed.amount.is_some_and(|amount| amount.column == column) {
        Some("is the amount")
    } else if is_reached(|feed| feed.amount?.currency) || feed.columns.iter().any(|other| other.sap_currency == it) {
        Some("is an amount's currency")
    } else if feed.slice.contains(&column) || feed.latest_by == it || is_reached(|feed| Some(feed.window?.column)) {
        Some("tells loads which rows to replace")
    } else {
        None
    }
}

/// The columns of these names, and all that are computed from them. Names that the feed has lost are passed over.
pub fn with_derived(feed: &Feed, names: &[Text]) -> Vec<usize> {
    let mut columns: BTreeSet<usize> = names.iter().filter_map(|name| feed.column(name)).collect();
    for computed in computing_order(&feed.columns).unwrap_or_default() {
        if feed.columns[computed].compute.iter().any(|formula| formula.inputs().any(|input| columns.contains(&input))) {
            columns.insert(computed);
        }
    }
    columns.into_iter().collect()
}

pub fn known_column(feed: &Feed, name: &str) -> Result<usize> {
    feed.column(name).ok_or_else(|| {
        let names = feed.columns.iter().map(|column| column.name.as_str());
        let hint = did_you_mean(name, names, "use its name in keybridge.toml");
        Error::usage(format!("{} has no column {}", feed.name, quoted(name))).hint(hint)
    })
}

/// The same as [`with_derived`], or why one of them cannot be erased.
pub fn erasable(definition: &Definition, feed: &Feed, names: &[Text]) -> Result<Vec<usize>> {
    let named = names.iter().map(|name| known_column(feed, name)).collect::<Result<Vec<_>>>()?;
    let columns = with_derived(feed, names);
    for &column in &columns {
        let name = &feed.columns[column].name;
        if let Some(purpose) = purpose(definition, feed, column) {
            let how = if named.contains(&column) { "" } else { " is computed from these columns and" };
            return Err(Error::usage(format!("{}.{name}{how} {purpose}, so it cannot be erased", feed.name))
                .hint("keys, IDs, amounts and what routes a row stay, so that every total does"));
        }
        if feed.columns[column].compute.as_ref().is_some_and(|it| it.inputs().all(|input| !columns.contains(&input))) {
            return Err(Error::usage(format!("{}.{name} is computed, and would come back", feed.name))
                .hint("erase the columns that its formula reads"));
        }
    }
    Ok(columns)
}

pub fn blank(values: &mut [Text], columns: &[usize]) {
    for &column in columns {
        values[column].clear();
    }
}

/// How a row without a key is known again, and what of it stays blank.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remainder {
    pub erased: Vec<usize>,
    /// What was left of it when it was erased, so a column that the feed gains later does not count.
    pub known_by: Vec<usize>,
}

impl Remainder {
    /// Formulas may change, so their results do not count.
    fn new(feed: &Feed, erased: Vec<usize>, is_known_by: impl Fn(usize) -> bool) -> Self {
        let is_left = |column: &usize| !erased.contains(column) && feed.columns[*column].compute.is_none();
        let known_by = (0..feed.columns.len()).filter(is_left).filter(|&column| is_known_by(column)).collect();
        Self { erased, known_by }
    }

    pub fn hash(&self, hasher: &mut RowHasher, values: &[Text]) -> Text {
        let mut left = vec![Text::default(); values.len()];
        for &column in &self.known_by {
            left[column] = values[column].clone();
        }
        hash_text(hasher.hash(&left))
    }

    /// For a row that loses these columns, and has lost others before.
    pub fn after(feed: &Feed, columns: &[usize], earlier: &[(&Remainder, Text)]) -> Self {
        let erased: BTreeSet<usize> = earlier.iter().flat_map(|(it, _)| &it.erased).chain(columns).copied().collect();
        Self::new(feed, Vec::from_iter(erased), |column| earlier.iter().all(|(it, _)| it.known_by.contains(&column)))
    }
}

/// The cells that stay blank, among a feed's source rows or one country's history.
#[derive(Default)]
pub struct ErasedCells {
    by_key: HashMap<Text, Vec<usize>>,
    remainders: BTreeMap<Remainder, BTreeSet<Text>>,
}

impl ErasedCells {
    /// `record` is a key, or without one the hash of a [`Remainder`]. An empty `known_by` stands for all other columns.
    pub fn add(&mut self, feed: &Feed, record: Text, names: &[Text], known_by: &[Text]) {
        let columns = with_derived(feed, names);
        if feed.key.is_empty() {
            let is_known_by = |column: usize| known_by.is_empty() || known_by.contains(&feed.columns[column].name);
            self.remainders.entry(Remainder::new(feed, columns, is_known_by)).or_default().insert(record);
        } else {
            self.by_key.insert(record, columns);
        }
    }

    pub fn of_key(&self, key: &str) -> &[usize] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    /// The erasures of a canonical row of a feed without a key, each with its hash.
    pub fn of_keyless(&self, hasher: &mut RowHasher, values: &[Text]) -> Vec<(&Remainder, Text)> {
        let mut found = Vec::new();
        for (remainder, hashes) in &self.remainders {
            let hash = remainder.hash(hasher, values);
            found.extend(hashes.contains(&hash).then_some((remainder, hash)));
        }
        found
    }

    pub fn blank_keyless(&self, hasher: &mut RowHasher, values: &mut [Text]) {
        for (remainder, _) in self.of_keyless(hasher, values) {
            blank(values, &remainder.erased);
        }
    }
}

/// The values that are being erased, to find them in messages and notes. They are never stored.
#[derive(Default)]
pub struct ErasedValues(BTreeSet<Text>);

/// Where `word` stands in `text`, other than inside a longer word.
pub fn find_word(text: &str, word: &str) -> Option<usize> {
    let joins = |a: Option<char>, b: Option<char>| a.zip(b).is_some_and(|(a, b)| is_spaced(a) && is_spaced(b));
    text.match_indices(word).map(|(at, _)| at).find(|&at| {
        !joins(text[..at].chars().next_back(), word.chars().next())
            && !joins(word.chars().next_back(), text[at + word.len()..].chars().next())
    })
}

/// Scripts from Thai on may be written without spaces between words.
fn is_spaced(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{e00}'
}

impl ErasedValues {
    pub fn add(&mut self, value: &str) {
        let value = trim(value);
        if value.chars().count() >= FEWEST_CHARS {
            self.0.insert(value.into());
        }
        if let Some((end, _)) = value.char_indices().nth(QUOTED_CHARS) {
            self.0.insert(value[..end].into());
        }
    }

    /// Notes the cells, and blanks them.
    pub fn take_from(&mut self, values: &mut [Text], columns: &[usize]) {
        for &column in columns {
            self.add(&std::mem::take(&mut values[column]));
        }
    }

    pub fn stand_in(&self, text: &str) -> bool {
        self.0.iter().any(|value| find_word(text, value).is_some())
    }

    pub fn struck_from(&self, text: &str) -> String {
        let mut found: Vec<_> = self.0.iter().filter(|value| text.contains(value.as_str())).collect();
        // A short value may be part of a long one.
        found.sort_by_key(|value| std::cmp::Reverse(value.len()));
        found.into_iter().fold(text.to_owned(), |text, value| {
            let (mut struck, mut rest) = (String::new(), text.as_str());
            while let Some(at) = find_word(rest, value) {
                struck.extend([&rest[..at], STRUCK]);
                rest = &rest[at + value.len()..];
            }
            struck + rest
        })
    }
}
