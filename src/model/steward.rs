//! The tables that stewards own, and an edit to one of their rows.
//!
//! A row travels as text, since it may be half typed. Each table has a struct that gives its cells their names.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::value::{Row, Text, date_text, parse_date};

/// Declares a row of text cells. A row that is too short reads as empty in the rest.
macro_rules! named_cells {
    ($($name:ident { $($cell:ident $(as $column:literal)?),+ })+) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $name {
            $(pub $cell: Text,)+
        }

        impl $name {
            pub const COLUMNS: &'static [&'static str] = &[$([$($column,)? stringify!($cell)][0]),+];

            #[inline]
            pub fn of(row: &[Text]) -> Self {
                let (mut cells, empty) = (row.iter(), Text::default());
                Self { $($cell: cells.next().unwrap_or(&empty).clone(),)+ }
            }

            pub fn into_row(self) -> Row {
                vec![$(self.$cell),+]
            }
        }
    )+};
}

named_cells! {
    CountryCells { country, name, languages, letter }
    RuleCells { attribute, value, valid_from, country, valid_to }
    MappingCells { domain, country, year, new_id, old_id, role, note }
    RangeCells { domain, name, from, to, countries, from_year, to_year, note, within, types as "type" }
    CodeCells { domain, partner, code, id, note }
}

/// What a mapping is to its old ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive, const_into_str)]
pub enum Role {
    /// The new ID is the same thing as the historic one.
    Main,
    /// A further historic ID that was merged into the new one; loads never write to it.
    Alias,
    /// The new ID is a new thing whose number is taken.
    Rekey,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum StewardTable {
    Countries,
    Rules,
    Mappings,
    Ranges,
    Codes,
}

impl StewardTable {
    pub const ALL: &'static [Self] = Self::VARIANTS;

    /// Whether it is held in memory whole.
    pub fn is_small(self) -> bool {
        !matches!(self, Self::Mappings | Self::Codes)
    }

    /// The cells of a row, in order.
    pub fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Countries => CountryCells::COLUMNS,
            Self::Rules => RuleCells::COLUMNS,
            Self::Mappings => MappingCells::COLUMNS,
            Self::Ranges => RangeCells::COLUMNS,
            Self::Codes => CodeCells::COLUMNS,
        }
    }

    /// The cells that tell one row from another. An alias is identified by its old ID.
    pub fn identity(self, row: &[Text]) -> Row {
        match self {
            Self::Countries => vec![CountryCells::of(row).country],
            Self::Rules => {
                let RuleCells { attribute, value, valid_from, .. } = RuleCells::of(row);
                vec![attribute, value, valid_from]
            }
            Self::Mappings => {
                let MappingCells { domain, country, year, new_id, old_id, role, .. } = MappingCells::of(row);
                if role == Role::Alias.into_str() {
                    vec![domain, country, year, old_id, role]
                } else {
                    vec![domain, country, year, new_id]
                }
            }
            Self::Ranges => {
                let RangeCells { domain, name, .. } = RangeCells::of(row);
                vec![domain, name]
            }
            Self::Codes => {
                let CodeCells { domain, partner, code, .. } = CodeCells::of(row);
                vec![domain, partner, code]
            }
        }
    }
}

/// Adds (`before` is none), removes (`after` is none) or changes a row; a change may alter the identity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub table: StewardTable,
    /// The stored row as its editor saw it. The edit is refused if the row is no longer so.
    pub before: Option<Row>,
    /// The row as typed: the check makes it canonical, or says what is wrong with it.
    pub after: Option<Row>,
    /// Its line in an imported file or a paste.
    pub line: Option<u64>,
}

impl Edit {
    pub fn adding(table: StewardTable, row: Row) -> Self {
        Self { table, before: None, after: Some(row), line: None }
    }

    /// The row before and the row after, as far as there are any.
    pub fn sides(&self) -> impl Iterator<Item = &Row> {
        self.before.iter().chain(&self.after)
    }

    /// Moves the value of this edit's rule to another country from `day` on: the rule ends the day before, and a new
    /// one runs to where it ended. `rule` is the rule as it stands.
    pub fn moving_rule(&self, rule: &[Text], country: &str, day: NaiveDate) -> Result<Vec<Edit>, String> {
        let rule = RuleCells::of(rule);
        let is_inside = parse_date(&rule.valid_from).is_none_or(|first| first < day)
            && parse_date(&rule.valid_to).is_none_or(|last| day <= last);
        let eve = day
            .pred_opt()
            .filter(|_| is_inside)
            .ok_or("the day must lie after the rule's first day, and not after its last")?;
        let ended = RuleCells { valid_to: date_text(eve), ..rule.clone() };
        let started = RuleCells { valid_from: date_text(day), country: country.into(), ..rule };
        Ok(vec![Edit { after: Some(ended.into_row()), ..self.clone() }, Edit::adding(self.table, started.into_row())])
    }
}
