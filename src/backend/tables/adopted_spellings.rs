//! Learns how an adopted table writes its values, so that loaded ones can be shown in the same way.

use super::adopted_rows::YES;
use super::adoptions::{Adoption, Spelling};
use super::layout::Layout;
use crate::db::{Dialect, SqlType, Store, literal, quote};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::value::{Text, Type, trim};

/// For a table that shows only one of the two.
const YES_AND_NO: [(&str, &str); 8] =
    [("1", "0"), ("X", ""), ("TRUE", "FALSE"), ("T", "F"), ("YES", "NO"), ("Y", "N"), ("JA", "NEIN"), ("J", "N")];

/// One of their columns.
struct Sample<'a> {
    store: &'a mut Store,
    /// As it stands after FROM.
    table: String,
    /// Its value as it is stored, and as trimmed text.
    cell: String,
    text: String,
}

pub fn learn(store: &mut Store, layout: &Layout, feed: &Feed, adoption: &mut Adoption) -> Result<()> {
    let (fields, is_sqlite) = (store.fields(&adoption.table)?, layout.dialect == Dialect::Sqlite);
    for (index, column) in feed.columns.iter().enumerate() {
        let (table, text) = (format!("{} theirs", layout.dialect.table(&adoption.table)), adoption.text(column));
        let Some(theirs) = adoption.columns.get_mut(&column.name) else { continue };
        let Some(field) = fields.iter().find(|field| field.name == theirs.name) else { continue };
        let mut sample = Sample { store, table, cell: format!("theirs.{}", quote(&field.name)), text };
        theirs.holds_text = is_sqlite && field.kind == SqlType::Code && sample.holds_text()?;
        let is_text = theirs.holds_text || matches!(field.kind, SqlType::Text | SqlType::Padded);
        let is_number = match layout.definition().domain_of(column) {
            Some(domain) => !domain.keep_zeros,
            None => column.kind == Type::Integer,
        };
        theirs.spelling = match column.kind {
            _ if is_number && is_text && !theirs.as_stored => sample.zeros()?,
            _ if is_text && feed.language() == Some(index) => sample.language()?,
            Type::Boolean if is_text => sample.flag()?,
            Type::Date | Type::Timestamp if is_text || is_sqlite => sample.digits()?,
            _ => None,
        };
    }
    Ok(())
}

impl Sample<'_> {
    fn any(&mut self, condition: &str) -> Result<bool> {
        self.store.any(&format!("{} WHERE {condition}", self.table), &[])
    }

    /// The most frequent value of an expression.
    fn usual(&mut self, expression: &str, condition: &str) -> Result<Option<Text>> {
        let (table, order) = (&self.table, "GROUP BY 1 ORDER BY COUNT(*) DESC, 1 LIMIT 1");
        let row = self.store.row(&format!("SELECT {expression} FROM {table} WHERE {condition} {order}"), &[])?;
        Ok(row.and_then(|row| row.into_iter().next()))
    }

    fn holds_text(&mut self) -> Result<bool> {
        let kind = self.usual(&format!("typeof({})", self.cell), &format!("{} IS NOT NULL", self.text))?;
        Ok(kind.is_some_and(|kind| kind == "text"))
    }

    /// Numbers are padded if the usual length is also that of one with a zero in front.
    fn zeros(&mut self) -> Result<Option<Spelling>> {
        let text = self.text.clone();
        let is_number = format!("ltrim({text}, '0123456789') = ''");
        let width = self.usual(&format!("length({text})"), &is_number)?.and_then(|width| width.parse().ok());
        let Some(width) = width.filter(|width| *width > 1) else { return Ok(None) };
        let is_padded = self.any(&format!("{is_number} AND {text} LIKE '0%' AND length({text}) = {width}"))?;
        Ok(is_padded.then_some(Spelling::Zeros(width)))
    }

    fn digits(&mut self) -> Result<Option<Spelling>> {
        let text = self.text.clone();
        if self.usual(&format!("length({text})"), &format!("{text} IS NOT NULL"))?.is_none_or(|length| length != "8") {
            return Ok(None);
        }
        Ok(Some(Spelling::Digits { zeros_for_none: self.any(&format!("{text} = '00000000'"))? }))
    }

    fn language(&mut self) -> Result<Option<Spelling>> {
        let text = self.text.clone();
        Ok(match self.usual(&text, &format!("{text} IS NOT NULL"))? {
            Some(code) if code.chars().count() == 1 => Some(Spelling::SapLanguage),
            Some(code) if code.chars().all(char::is_lowercase) => Some(Spelling::LowerCase),
            _ => None,
        })
    }

    fn flag(&mut self) -> Result<Option<Spelling>> {
        let stored = format!("CAST({} AS text)", self.cell);
        let is_set = format!("lower(COALESCE({}, '')) IN ({})", self.text, YES.map(literal).join(", "));
        let yes = self.usual(&stored, &is_set)?;
        let no = self.usual(&stored, &format!("{stored} IS NOT NULL AND NOT {is_set}"))?;
        let in_case_of = |seen: &str, other: &str| -> Text {
            if seen.chars().any(char::is_lowercase) { other.to_lowercase().into() } else { other.into() }
        };
        let is = |seen: &str, listed: &str| trim(seen).eq_ignore_ascii_case(listed);
        let pair = match (yes, no) {
            (Some(yes), Some(no)) => Some((yes, no)),
            (Some(yes), None) => {
                YES_AND_NO.iter().find(|(set, _)| is(&yes, set)).map(|(_, no)| (yes.clone(), in_case_of(&yes, no)))
            }
            (None, Some(no)) => {
                YES_AND_NO.iter().find(|(_, unset)| is(&no, unset)).map(|(yes, _)| (in_case_of(&no, yes), no.clone()))
            }
            (None, None) => None,
        };
        Ok(pair.map(|(yes, no)| Spelling::Flag { yes, no }))
    }
}
