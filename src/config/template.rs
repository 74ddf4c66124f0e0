//! Definition text that keybridge writes: a new workspace's file, and a feed proposed from a sample.

use toml_edit::{Array, InlineTable, Key, Value};

use super::proposal::{FeedProposal, NewFeed};
use crate::model::definition::{Kind, Mode};
use crate::read::Sample;

pub const NEW_WORKSPACE: &str = r#"# The keybridge definition. After an edit, `keybridge apply` shows what will change and does it.

database = "keybridge.db"     # or postgres://user@host/name; the password comes from PGPASSWORD or .pgpass
default_language = "EN"
approval = false              # true: every change needs a second steward

# `keybridge feed add FILE` appends a feed from a sample of your data.
#
# IDs that the new system renumbered belong to a domain:
#
#   [domains.supplier]
#   leading_zeros = "ignore"
#
# and a column joins it with:  lifnr = { domain = "supplier" }
"#;

const FULL: &str = "# rows that an extract lacks are deleted; use \"delta\" for a change log";
const DELTA: &str = "# a row replaces the one with its key, and the others stay";
const SLICE: &str = "# a file replaces the slices that it holds, and the others stay";

pub(super) fn explains_a_mode(comment: &str) -> bool {
    [FULL, DELTA, SLICE].contains(&comment.trim())
}

/// The tables to append to a definition.
pub fn feed(feed: &NewFeed<'_>, proposal: &FeedProposal, sample: &Sample) -> String {
    let heading = format!("feeds.{}", Key::new(feed.name));
    let mut lines = vec![
        format!("\n[{heading}]"),
        format!("kind = \"{}\"", if feed.kind == Kind::Fact { "fact" } else { "master" }),
        format!("source = {}", Value::from(&proposal.source)),
        match proposal.mode {
            Mode::Full => format!("mode = \"full\"                 {FULL}"),
            Mode::Delta => format!("mode = \"delta\"                {DELTA}"),
            Mode::Slice => format!("mode = \"slice\"                {SLICE}"),
        },
    ];
    for (setting, columns) in [("key", &proposal.key), ("slice", &proposal.slice)] {
        if !columns.is_empty() {
            lines.push(format!("{setting} = {}", Array::from_iter(columns)));
        }
    }
    lines.push(format!("country = {}", Value::from(feed.country)));
    if let Some(log) = &proposal.change_log {
        lines.push(format!("delete_when = {}", InlineTable::from_iter([(&log.operation, &log.delete)])));
        lines.extend(log.stamp.iter().map(|stamp| format!("latest_by = {}", Value::from(stamp))));
    }
    if let Some(column) = sample.facts.amount.as_ref().filter(|_| feed.kind == Kind::Fact) {
        let currency = sample.facts.currency.iter().map(|currency| ("currency", currency));
        lines.push(format!("amount = {}", InlineTable::from_iter([("column", column)].into_iter().chain(currency))));
    }
    if let Some(label) = &sample.label {
        lines.push(format!("label = {}", Value::from(label)));
    }
    let mut read = InlineTable::new();
    let dates = sample.read.dates.map(|order| order.to_string());
    for (key, value) in [
        ("delimiter", sample.read.delimiter.clone()),
        ("quote", sample.read.quote.clone()),
        ("encoding", sample.read.encoding.clone()),
        ("decimal", sample.read.decimal.map(String::from)),
        ("dates", dates),
        ("sheet", sample.read.sheet.clone()),
    ] {
        if let Some(value) = value {
            read.insert(key, value.into());
        }
    }
    if !sample.read.null.is_empty() {
        read.insert("null", Array::from_iter(&sample.read.null).into());
    }
    if let Some(header) = &sample.read.header {
        read.insert("header", Array::from_iter(header).into());
    }
    if let Some(zone) = &sample.read.zone {
        read.insert("zone", zone.as_str().into());
    }
    if sample.read.trust_ids {
        read.insert("trust_ids", true.into());
    }
    if !read.is_empty() {
        lines.push(format!("read = {read}"));
    }
    lines.push(format!("[{heading}.columns]"));
    for column in &sample.columns {
        let link = proposal.links.iter().find(|link| link.declared && link.column == column.name);
        let mut settings = InlineTable::from_iter([match link {
            Some(link) => ("references", link.feed.as_str()),
            None => ("type", column.kind.into_str()),
        }]);
        if !column.header.trim().eq_ignore_ascii_case(&column.name) {
            settings.insert("from", column.header.as_str().into());
        }
        if !column.null.is_empty() {
            settings.insert("null", Array::from_iter(column.null.iter().copied()).into());
        }
        if let Some(sap) = sample
            .sap_amounts
            .as_ref()
            .filter(|sap| feed.shift_sap_amounts == Some(true) && sap.amount_columns.contains(&column.name))
        {
            settings.insert("sap_currency", sap.currency_column.as_str().into());
        }
        let value =
            if settings.len() == 1 && link.is_none() { Value::from(column.kind.into_str()) } else { settings.into() };
        lines.push(format!("{} = {value}", Key::new(&column.name)));
    }
    lines.join("\n") + "\n"
}
