//! The settings that say how to read a file where it cannot say so itself, such as its encoding.

use serde::{Deserialize, Serialize};

use super::copies::Copies;
use crate::error::{Error, Result};
use crate::model::words::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
}

/// A feed's `read` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    pub delimiter: Option<String>,
    /// Empty turns quoting off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    pub encoding: Option<String>,
    pub decimal: Option<char>,
    pub dates: Option<DateOrder>,
    /// Where timestamps without an offset were written, such as `Europe/Berlin`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    pub null: Vec<String>,
    pub sheet: Option<String>,
    pub header: Option<Vec<String>>,
    /// Takes IDs as they stand, even those that look like a spreadsheet's damage.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trust_ids: bool,
    /// The year of the run, around which two-digit years lie. None is the present one.
    #[serde(skip)]
    pub this_year: Option<i32>,
    /// Where a pipe's bytes and a query's rows are kept for a second reading.
    #[serde(skip)]
    pub copies: Copies,
}

impl ReadOptions {
    /// These options with settings as they are typed, such as `decimal` and `,`.
    pub fn with_settings(&self, settings: &[(String, String)]) -> Result<Self> {
        let faulty = |why: String| {
            Error::usage(format!("a setting of read: {why}")).hint("such as decimal=, or dates=dmy or trust_ids=true")
        };
        let mut options = serde_json::json!(self);
        for (key, value) in settings {
            options[key] = match (key.as_str(), value.as_str()) {
                ("null" | "header", _) => value.split(',').collect(),
                ("trust_ids", "true" | "false") => (value == "true").into(),
                _ => value.as_str().into(),
            };
        }
        let options: Self = serde_json::from_value(options).map_err(|error| faulty(error.to_string()))?;
        options.check()?;
        Ok(Self { this_year: self.this_year, ..options })
    }

    pub(super) fn stated_encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        encoding_rs::Encoding::for_label_no_replacement(self.encoding.as_ref()?.as_bytes())
    }

    pub(super) fn stated_zone(&self) -> Option<chrono_tz::Tz> {
        self.zone.as_ref()?.parse().ok()
    }

    pub(super) fn check(&self) -> Result<()> {
        match self.fault() {
            Some((key, fault)) => Err(Error::usage(fault).at(format!("read.{key}"))),
            None => Ok(()),
        }
    }

    /// The key at fault and what is wrong with its value.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        if self.delimiter.as_deref().is_some_and(|signs| super::text::Separator::of(signs).is_none()) {
            Some((
                "delimiter",
                r#"the delimiter must be one to eight ASCII signs other than a quote, such as ";" or "\t""#.into(),
            ))
        } else if self.quote.as_deref().is_some_and(|quote| !["", "\""].contains(&quote)) {
            Some(("quote", r#"the quote must be '"', or "" for none"#.into()))
        } else if let Some(name) = self.encoding.as_deref().filter(|_| self.stated_encoding().is_none()) {
            let name = quoted(name);
            Some(("encoding", format!("{name} is not a known encoding, such as utf-8, utf-16le or windows-1252")))
        } else if self.decimal.is_some_and(|mark| mark != '.' && mark != ',') {
            Some(("decimal", r#"the decimal mark must be "." or ",""#.into()))
        } else if let Some(name) = self.zone.as_deref().filter(|_| self.stated_zone().is_none()) {
            Some((
                "zone",
                format!("{} is not a known time zone, such as Europe/Berlin or America/Chicago", quoted(name)),
            ))
        } else if self.header.as_ref().is_some_and(Vec::is_empty) {
            Some(("header", "the header must name the file's columns, in order".into()))
        } else {
            None
        }
    }
}
