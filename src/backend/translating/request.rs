//! What is to be translated, checked against the definition and the steward tables.

use std::collections::BTreeSet;
use std::path::PathBuf;

use chrono::Datelike;

use crate::backend::load::extract::cell_of;
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::country::{attribute_name, country_code};
use crate::model::definition::{Feed, Route};
use crate::model::id::Domain;
use crate::model::place::{LoneId, lone_id_feed};
use crate::model::types::Year;
use crate::model::value::parse_timestamp;
use crate::model::words::{did_you_mean, quoted};
use crate::read::{Origin, ReadOptions, Wanted, Way};

/// Columns are named by their headers in the file.
#[derive(Clone, Debug)]
pub struct TranslateRequest {
    pub domain: String,
    pub file: PathBuf,
    pub id_column: String,
    pub country: CountryFrom,
    pub year: Option<YearFrom>,
    /// The document type, where ranges go by it.
    pub type_column: Option<String>,
    /// As in a feed's `read`.
    pub read: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub enum CountryFrom {
    Code(String),
    Column(String),
    Rule { attribute: String, column: String, date_column: Option<String> },
}

#[derive(Clone, Debug)]
pub enum YearFrom {
    Constant(Year),
    Column(String),
}

/// A request in the terms of a load.
pub struct Plan {
    pub feed: Feed,
    pub wanted: Vec<Wanted>,
    pub options: ReadOptions,
    pub warnings: Vec<String>,
}

impl TranslateRequest {
    pub(super) fn plan(&self, tx: &Tx<'_>) -> Result<Plan> {
        let mut warnings = Vec::new();
        let route = self.route(tx, &mut warnings)?;
        let feed = lone_id_feed(tx.layout.definition(), self.checked_domain(tx)?, route, self.type_column.is_some());
        let this_year = parse_timestamp(&tx.now).map(|now| now.year());
        let options = ReadOptions { this_year, ..ReadOptions::default() }.with_settings(&self.read)?;
        let wanted = (0..feed.columns.len()).map(|column| self.wanted(&feed, column)).collect();
        Ok(Plan { feed, wanted, options, warnings })
    }

    fn checked_domain<'a>(&self, tx: &'a Tx<'_>) -> Result<&'a Domain> {
        let (definition, name) = (tx.layout.definition(), quoted(&self.domain));
        let Some(domain) = definition.domain(&self.domain) else {
            let names = definition.domains.iter().map(|domain| domain.name.as_str());
            let hint = did_you_mean(&self.domain, names, "keybridge.toml declares them under [domains]");
            return Err(Error::usage(format!("there is no domain {name}")).hint(hint));
        };
        match (domain.yearly, &self.year) {
            (true, None) => Err(Error::usage(format!("an ID of {name} needs its fiscal year"))
                .hint("add --year-column NAME, or --year 2027 for all rows")),
            (false, Some(_)) => Err(Error::usage(format!("the IDs of {name} have no year")).hint("leave the year out")),
            _ => Ok(domain),
        }
    }

    fn route(&self, tx: &Tx<'_>, warnings: &mut Vec<String>) -> Result<Route> {
        match &self.country {
            CountryFrom::Column(_) => Ok(Route::Column(LoneId::ROUTING)),
            CountryFrom::Code(typed) => {
                let code = country_code(typed);
                if tx.stewards.country(&code).is_none() {
                    let hint = "`keybridge export countries` lists them";
                    return Err(Error::usage(format!("there is no country {}", quoted(typed))).hint(hint));
                }
                Ok(Route::One(code))
            }
            CountryFrom::Rule { attribute, date_column, .. } => {
                let attribute = &attribute_name(attribute);
                let rules = || tx.stewards.rules.all().filter(|rule| rule.attribute == attribute);
                if rules().next().is_none() {
                    let known: BTreeSet<_> = tx.stewards.rules.all().map(|rule| rule.attribute.as_str()).collect();
                    let hint = did_you_mean(attribute, known, "`keybridge import rules` adds some");
                    return Err(Error::usage(format!("there is no rule for {}", quoted(attribute))).hint(hint));
                }
                if date_column.is_none() && rules().any(|rule| !rule.valid_from.is_empty() || !rule.valid_to.is_empty())
                {
                    warnings.push(format!(
                        "some rules for {attribute} have dates; without --date-column, only those without an end count"
                    ));
                }
                let date = date_column.as_ref().map(|_| LoneId::DATE);
                Ok(Route::Rule { attribute: attribute.clone(), column: LoneId::ROUTING, date })
            }
        }
    }

    fn wanted(&self, feed: &Feed, column: usize) -> Wanted {
        let constant = |value: String| Wanted {
            way: Way { origin: Origin::Constant(value), default: None },
            ..Wanted::new(&feed.columns[column].name, cell_of(feed, column))
        };
        let header = match (column, &self.country, &self.year) {
            (LoneId::ID, ..) => Some(&self.id_column),
            (LoneId::YEAR, _, Some(YearFrom::Constant(year))) => return constant(year.to_string()),
            (LoneId::YEAR, _, Some(YearFrom::Column(header))) => Some(header),
            (LoneId::ROUTING, CountryFrom::Column(header) | CountryFrom::Rule { column: header, .. }, _) => {
                Some(header)
            }
            (LoneId::DATE, CountryFrom::Rule { date_column, .. }, _) => date_column.as_ref(),
            (LoneId::DOCUMENT_TYPE, ..) => self.type_column.as_ref(),
            _ => None,
        };
        header.map_or_else(|| constant(String::new()), |header| Wanted::new(header, cell_of(feed, column)))
    }
}
