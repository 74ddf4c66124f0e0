//! Whether a user's table can serve as legacy rows: every report will read it, so no value may be misread.

use crate::backend::tables::adopted_names::Astray;
use crate::backend::tables::adopted_rows::YES;
use crate::backend::tables::adoptions::Adoption;
use crate::backend::tables::legacy;
use crate::backend::tables::transaction::Tx;
use crate::db::postgres::rights;
use crate::db::{Dialect, Field, Name, SqlType};
use crate::error::Result;
use crate::model::definition::{Column, Feed, Kind};
use crate::model::finding::{Code, Finding};
use crate::model::value::{Text, Type, flag_text, parse_decimal, parse_timestamp};
use crate::model::words::quoted;
use crate::read::typed_value;

const CONVERT_IT: &str = "adopt a view that converts the column";

/// The name must lead to a table of the user's own. The views read that with their owner's rights, not with those of
/// whoever adopts it.
pub fn out_of_reach(tx: &mut Tx<'_>, table: &Name) -> Result<Option<Finding>> {
    let (dialect, name) = (tx.layout.dialect, tx.layout.dialect.plain(table));
    if let Some(astray) = Astray::of(tx.store, table)? {
        return Ok(Some(astray.finding(dialect, table)));
    }
    if dialect == Dialect::Sqlite {
        return Ok(None);
    }
    let owner = rights::owner(tx.store)?;
    if tx.store.may_read(Some(&owner), table)? && tx.store.may_read(None, table)? {
        return Ok(None);
    }
    let finding = Finding::new(Code::Invalid, format!("{owner}, which owns keybridge's views, may not read {name}"));
    Ok(Some(finding.hint(rights::reading_grant(table, &owner))))
}

/// What stands against the adoption, on the table as it is now.
pub fn faults(tx: &mut Tx<'_>, feed: &Feed, adoption: &Adoption) -> Result<Vec<Finding>> {
    if let Some(finding) = out_of_reach(tx, &adoption.table)? {
        return Ok(vec![finding]);
    }
    let (fields, mut findings) = (tx.store.fields(&adoption.table)?, Vec::new());
    for (column, theirs) in feed.columns.iter().filter_map(|ours| Some((ours, adoption.columns.get(&ours.name)?))) {
        match fields.iter().find(|field| field.name == theirs.name) {
            Some(field) if !theirs.as_stored || is_as_stored(tx, feed, &adoption.table, column, field)? => {
                findings.extend(unreadable_value(tx, adoption, column, field)?);
            }
            _ => {
                let message =
                    format!("{} of {} has changed meanwhile", theirs.name, tx.layout.dialect.plain(&adoption.table));
                findings.push(Finding::new(Code::Stale, message).hint("adopt the table again"));
            }
        }
    }
    if findings.is_empty() && feed.kind != Kind::Fact {
        findings.extend(repeated_key(tx, feed, adoption)?);
    }
    Ok(findings)
}

/// Whether the column can be read bare. Text that rows are matched by can only if converting it would change nothing.
pub fn is_as_stored(tx: &mut Tx<'_>, feed: &Feed, table: &Name, column: &Column, field: &Field) -> Result<bool> {
    let kind = tx.layout.stored_type(column);
    let is_matched = column.id.is_some() || feed.key.iter().any(|&part| feed.columns[part].name == column.name);
    let is_time = |kind| matches!(kind, SqlType::Date | SqlType::Timestamp);
    match column.kind {
        Type::Boolean => Ok(false),
        _ if is_matched && kind.is_text() && matches!(field.kind, SqlType::Text | SqlType::Padded) => {
            Ok(!legacy::conversion_changes(tx, table, column, &field.name)?)
        }
        // Times must not pass through text, which follows each session's DateStyle.
        _ => Ok(field.kind == kind
            || (kind.is_integer() && field.kind.is_integer())
            || (is_time(kind) && is_time(field.kind))),
    }
}

/// SQLite turns what it cannot read into 0, and PostgreSQL would fail every report, so each converted value is tried.
fn unreadable_value(tx: &mut Tx<'_>, adoption: &Adoption, column: &Column, field: &Field) -> Result<Option<Finding>> {
    let is_postgres = tx.layout.dialect == Dialect::Postgres;
    if column.kind == Type::Text || (is_postgres && adoption.columns[&column.name].as_stored) {
        return Ok(None);
    }
    if is_postgres && field.kind == SqlType::Code && matches!(column.kind, Type::Date | Type::Timestamp) {
        let message = format!("{} is no plain {}: its value may depend on who reads it", field.name, column.kind);
        return Ok(Some(
            Finding::new(Code::Invalid, message).hint(format!("{CONVERT_IT}, as with AT TIME ZONE 'UTC'")),
        ));
    }
    let mut first: Option<Text> = None;
    legacy::each_distinct_text(tx.store, adoption, column, |value| {
        if first.is_none() && !value.is_empty() && !is_readable(&value, column.kind) {
            first = Some(value);
        }
        Ok(())
    })?;
    Ok(first.map(|value| {
        let message = format!("{} holds {}, which is no plain {}", field.name, quoted(&value), column.kind);
        Finding::new(Code::Invalid, message).hint(CONVERT_IT)
    }))
}

/// Whether [`Adoption::expression`] gives this text its meaning.
fn is_readable(text: &str, kind: Type) -> bool {
    match kind {
        Type::Text => true,
        Type::Boolean => {
            let in_views = flag_text(YES.iter().any(|yes| yes.eq_ignore_ascii_case(text)));
            typed_value(text, kind).is_ok_and(|value| value == in_views)
        }
        Type::Integer => text.parse::<i64>().is_ok(),
        Type::Decimal => {
            !text.contains('_') && (parse_decimal(text).is_some() || text.parse::<f64>().is_ok_and(f64::is_finite))
        }
        _ if text.len() == 8 => text == "00000000" || chrono::NaiveDate::parse_from_str(text, "%Y%m%d").is_ok(),
        _ => {
            Type::Date.is_canonical(text)
                || parse_timestamp(text).is_some()
                || (kind == Type::Date && text.get(..10).is_some_and(|day| Type::Date.is_canonical(day)))
        }
    }
}

/// A master or a text that stands twice would double every fact that is joined to it.
fn repeated_key(tx: &mut Tx<'_>, feed: &Feed, adoption: &Adoption) -> Result<Option<Finding>> {
    let table = &adoption.table;
    Ok(legacy::repeated_key(tx, feed, adoption)?.map(|key| {
        let message =
            format!("{} has several rows with the key {}", tx.layout.dialect.plain(table), quoted(&key.join(" ")));
        Finding::new(Code::Invalid, message).hint("adopt a view that keeps one row per key")
    }))
}
