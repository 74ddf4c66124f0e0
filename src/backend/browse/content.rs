//! What a column's cells are to a reader: how they are shown, which words find them, and whether they add up.

use rust_decimal::Decimal;

use super::query::GridColumn;
use crate::model::amounts::Amounts;
use crate::model::diff::Counts;
use crate::model::filter::{Term, Test};
use crate::model::place::Cause;
use crate::model::value::{Text, Type, parse_decimal};
use crate::model::words::{self, cause_in_words, grouped, money_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Names, IDs, codes, years and dates: shown as stored.
    Plain,
    /// A feed's whole numbers. They add up, but may be codes, so they get no marks.
    Whole,
    /// Counts and quantities.
    Number,
    Money,
    /// An amount for each currency, as [`Amounts`] writes them.
    Amounts,
    Causes,
    /// A state, whose words are stored with `_` between them.
    State,
    Flag,
}

/// Where the currency of a column's numbers stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Currency {
    /// In a column with a usual name for it, if there is one.
    #[default]
    ByName,
    In(Text),
    /// In another feed's row, so that these rows alone cannot be added up.
    InHeader,
}

impl GridColumn {
    pub fn content(&self) -> Content {
        let name = self.name.as_str();
        self.content.unwrap_or(match (self.kind, name) {
            (Type::Decimal, _) if !self.key => Content::Money,
            (Type::Integer, _) if name == "rows" || Counts::NAMES.contains(&name) => Content::Number,
            (Type::Integer, "_deleted_fg" | "_inferred") => Content::Flag,
            (Type::Text, "cause" | "causes") => Content::Causes,
            (Type::Text, "state" | "status") => Content::State,
            _ => Content::Plain,
        })
    }

    pub fn heading(&self, columns: &[GridColumn]) -> String {
        words::heading(&self.name, columns.iter().map(|column| column.name.as_str()))
    }

    pub fn is_money(&self) -> bool {
        matches!(self.content(), Content::Money | Content::Amounts)
    }

    pub fn adds_up(&self) -> bool {
        match self.content() {
            _ if self.currency == Currency::InHeader => false,
            // A run's held rows are all that its feed has by then, not the run's own.
            Content::Number => self.content.is_some() || self.name != "held",
            content => matches!(content, Content::Whole | Content::Money | Content::Amounts),
        }
    }

    /// The place of the column that has this one's currency.
    pub fn currency_among(&self, columns: &[GridColumn]) -> Option<usize> {
        columns.iter().position(|other| match &self.currency {
            Currency::In(name) => other.name == *name,
            Currency::ByName if self.kind == Type::Decimal && self.content() != Content::Amounts => {
                ["currency", "waers"].iter().any(|name| other.name.eq_ignore_ascii_case(name))
            }
            Currency::ByName | Currency::InHeader => false,
        })
    }

    /// Its `cell` of this row as a steward reads it.
    pub fn shown(&self, cell: &str, columns: &[GridColumn], row: &[Text]) -> String {
        let beside = |at: Option<usize>| at.and_then(|at| row.get(at)).map_or("", Text::as_str);
        let shown = match self.content() {
            Content::Plain | Content::Whole => None,
            Content::Number => parse_decimal(cell).map(grouped),
            Content::Money => parse_decimal(cell).map(|amount| money_in(amount, beside(self.currency_among(columns)))),
            Content::Amounts => amounts_in(cell).map(|amounts| amounts_in_words(&amounts)),
            Content::Causes => {
                let subject = beside(columns.iter().position(|column| column.name == "subject"));
                let words = cell.split(", ").map(|cause| Some(cause_in_words(cause.parse().ok()?, subject)));
                words.collect::<Option<Vec<_>>>().map(|words| words.join(", "))
            }
            Content::State => Some(cell.replace('_', " ")),
            Content::Flag => Some(if cell == "1" { "yes" } else { "" }.into()),
        };
        shown.unwrap_or_else(|| cell.to_owned())
    }

    /// A stored cell that passes any of these has the word in it, as it is stored or as it is shown.
    pub(super) fn word_tests(&self, term: &Term) -> Vec<Test> {
        let (mut tests, word) = (vec![term.word_test()], term.value.to_lowercase());
        match self.content() {
            Content::Number | Content::Money => tests.extend(term.number_tests()),
            Content::Causes => {
                let says = |cause: &&Cause| {
                    ["", "country"]
                        .iter()
                        .any(|subject| cause_in_words(**cause, subject).to_lowercase().contains(&word))
                };
                tests.extend(Cause::ALL.iter().filter(says).map(|cause| Test::Contains(cause.to_string())));
            }
            Content::State if word.contains(' ') => tests.push(Test::Contains(word.replace(' ', "_"))),
            Content::Flag if word == "yes" => tests.push(Test::Contains("1".into())),
            _ => {}
        }
        tests
    }
}

pub(super) fn has_word(columns: &[GridColumn], term: &Term) -> impl Fn(&[Text]) -> bool + use<> {
    let tests: Vec<_> = columns.iter().map(|column| column.word_tests(term)).collect();
    move |row| row.iter().zip(&tests).any(|(cell, tests)| tests.iter().any(|test| test.holds(cell)))
}

/// Reads back what [`Amounts`] has written.
pub(super) fn amounts_in(cell: &str) -> Option<Amounts> {
    let part = |part: &str| {
        let (amount, currency) = part.split_once(' ').unwrap_or((part, ""));
        Some((currency.into(), parse_decimal(&amount.replace(',', ""))?))
    };
    cell.split(" + ").filter(|part| !part.is_empty()).map(part).collect::<Option<_>>().map(Amounts)
}

/// Each with its currency's decimals.
pub fn amounts_in_words(amounts: &Amounts) -> String {
    let shown = |(currency, total): (&Text, &Decimal)| {
        format!("{} {currency}", money_in(*total, currency)).trim_end().to_owned()
    };
    amounts.0.iter().map(shown).collect::<Vec<_>>().join(" + ")
}
