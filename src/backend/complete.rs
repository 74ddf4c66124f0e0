//! What forms need: the names to choose from, and the IDs that start as typed.

use std::collections::BTreeSet;

use super::Backend;
use super::explain::Side;
use super::layout::own::{address, old_address};
use super::layout::{Layout, Own, SOURCE_KEY};
use super::names::Names;
use super::store::quote;
use super::transaction::Tx;
use crate::config::Source;
use crate::error::Result;
use crate::model::country::country_code;
use crate::model::definition::{Kind, Route};
use crate::model::id::{self, Domain};
use crate::model::mapping::known_domain;
use crate::model::value::Text;

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub user: String,
    pub read_only: bool,
    pub approval: bool,
    /// `keybridge.toml` differs from the stored definition, so writes are refused until `apply`.
    pub needs_apply: bool,
    pub countries: Vec<Text>,
    pub domains: Vec<DomainInfo>,
    /// In load order.
    pub feeds: Vec<FeedInfo>,
    /// The attributes that feeds route by or rules name.
    pub attributes: Vec<Text>,
}

#[derive(Clone, Debug)]
pub struct DomainInfo {
    pub name: Text,
    pub yearly: bool,
    pub base24: bool,
    pub renumbered: bool,
}

#[derive(Clone, Debug)]
pub struct FeedInfo {
    pub name: Text,
    pub master: bool,
    pub manual_release: bool,
    /// Its configured source, for display; empty if it has none.
    pub source: String,
    /// Its union view, as SQL names it.
    pub view: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedId {
    pub id: Text,
    pub name: Text,
}

impl Backend {
    pub fn catalog(&mut self) -> Result<Catalog> {
        let (needs_apply, file) = (self.needs_apply()?, self.workspace.file.clone());
        self.read(|tx| {
            let layout = tx.layout.clone();
            let (definition, sources) = (layout.definition(), &file.as_ref().unwrap_or(&layout.config).sources);
            let routed = definition.feeds.iter().filter_map(|feed| {
                if let Route::Rule { attribute, .. } = &feed.route { Some(attribute) } else { None }
            });
            let attributes: BTreeSet<_> =
                routed.chain(tx.setting.rules.all().map(|rule| &rule.attribute)).cloned().collect();
            let domain = |domain: &Domain| DomainInfo {
                name: domain.name.clone(),
                yearly: domain.yearly,
                base24: domain.base24.is_some(),
                renumbered: domain.renumbered,
            };
            let feeds = definition.feeds.iter().map(|feed| {
                let source = match sources.get(&feed.name).and_then(|feed| feed.source.as_ref()) {
                    Some(Source::Files(pattern)) => pattern.clone(),
                    Some(Source::Query { url_env, .. }) => format!("a query on ${url_env}"),
                    None => String::new(),
                };
                let view = layout.dialect.plain(&layout.in_warehouse(feed, ""));
                FeedInfo {
                    name: feed.name.clone(),
                    master: feed.kind == Kind::Master,
                    manual_release: feed.manual_release,
                    source,
                    view,
                }
            });
            Ok(Catalog {
                user: tx.user.to_owned(),
                read_only: !tx.store.may_write()?,
                approval: definition.approval,
                needs_apply,
                countries: layout.countries.clone(),
                domains: definition.domains.iter().map(domain).collect(),
                feeds: feeds.collect(),
                attributes: attributes.into_iter().collect(),
            })
        })
    }

    /// IDs that start as typed, the exact match first, with their names: for completion, and the name behind an ID.
    pub fn complete_id(
        &mut self,
        domain: &str,
        country: &str,
        side: Side,
        typed: &str,
        limit: usize,
    ) -> Result<Vec<NamedId>> {
        self.read(|tx| {
            let (layout, country, typed) = (tx.layout.clone(), country_code(country), typed.replace('\0', ""));
            let (index, domain) = known_domain(domain, layout.definition())?;
            let mut ids = match side {
                Side::Old => old_ids(tx, domain, &country, &domain.old_id(&typed), limit)?,
                Side::New => new_ids(tx, &layout, index, &domain.new_id(&typed), limit)?,
            };
            ids.sort_by_cached_key(|id| (id.len(), id::order(id)));
            ids.dedup();
            ids.truncate(limit);
            let key = |id: &Text| if side == Side::Old { old_address(domain, &country, id) } else { id.clone() };
            let keys = ids.iter().map(key).collect();
            let names = if side == Side::Old { Names::old(tx, &keys)? } else { Names::new_ids(tx, index, &keys)? };
            Ok(ids
                .into_iter()
                .map(|id| NamedId { name: names.get(&key(&id)).cloned().unwrap_or_default(), id })
                .collect())
        })
    }
}

fn starting_with(tx: &mut Tx<'_>, (id, table, by): (&str, &str, &str), start: &str, limit: usize) -> Result<Vec<Text>> {
    let statement =
        format!("SELECT {id} FROM {table} WHERE {by} >= $1 AND {by} < $2 ORDER BY {by} LIMIT {}", limit.min(1000) * 4);
    Ok(tx.store.rows(&statement, &[start.into(), format!("{start}{}", char::MAX).as_str().into()])?.concat())
}

/// Numbers are ordered by their length first, so each length has its own stretch of the index.
fn old_ids(tx: &mut Tx<'_>, domain: &Domain, country: &str, typed: &str, limit: usize) -> Result<Vec<Text>> {
    let (table, digits, mut ids) = (tx.own(Own::HistoricIds).sql, id::without_zeros(typed), Vec::new());
    let lengths = (digits.len()..=(digits.len() + 9).min(id::MOST_DIGITS)).filter(|_| id::is_digits(digits));
    for start in lengths.map(|length| format!("{length:02}{digits}")).chain([if typed.is_empty() {
        String::new()
    } else {
        format!("~{}", id::folded(typed))
    }]) {
        if ids.len() < limit {
            ids.extend(starting_with(
                tx,
                ("id", &table, "address"),
                &address(&[&domain.name, country, &start]),
                limit,
            )?);
            ids.retain(|id| id::folded(id).starts_with(id::folded(typed).as_str()));
            ids.dedup();
        }
    }
    Ok(ids)
}

fn new_ids(tx: &mut Tx<'_>, layout: &Layout, domain: usize, typed: &str, limit: usize) -> Result<Vec<Text>> {
    let mut ids = Vec::new();
    for (feed, column) in layout.definition().owners_of(domain) {
        let (id, table) = (quote(&feed.columns[column].name), layout.ods(feed).sql);
        ids.extend(
            tx.store
                .row(
                    &format!("SELECT {id} FROM {table} WHERE {} = $1 LIMIT 1", Layout::id_probe(feed, column).0),
                    &[typed.into()],
                )?
                .unwrap_or_default(),
        );
        if feed.key[0] == column {
            ids.extend(starting_with(tx, (&id, &table, SOURCE_KEY), typed, limit)?);
        }
    }
    Ok(ids)
}
