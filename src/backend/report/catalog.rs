//! What forms need: the names to choose from, and the IDs that start as typed.

use std::collections::BTreeSet;
use std::hash::Hash;

use foldhash::HashMap;

use super::explain::Side;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::ods_ids::IdsIn;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{historic_ids, labels};
use crate::backend::workspace::session::Session;
use crate::config::Source;
use crate::error::Result;
use crate::model::country::country_code;
use crate::model::definition::{Kind, Route};
use crate::model::id;
use crate::model::id::Domain;
use crate::model::mapping::known_domain;
use crate::model::types::{CountryCode, DomainName, FeedName, NewId, WarehouseId};
use crate::model::value::Text;

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub user: String,
    pub read_only: bool,
    pub approval: bool,
    /// `keybridge.toml` differs from the stored definition, so writes are refused until `apply`.
    pub needs_apply: bool,
    pub countries: Vec<CountryCode>,
    pub domains: Vec<DomainInfo>,
    /// In load order.
    pub feeds: Vec<FeedInfo>,
    /// The attributes that feeds route by or rules name.
    pub attributes: Vec<Text>,
    /// The names under `[publish]`.
    pub targets: Vec<Text>,
}

#[derive(Clone, Debug)]
pub struct DomainInfo {
    pub name: DomainName,
    pub yearly: bool,
    pub base24: bool,
    pub renumbered: bool,
    /// The names of its ranges.
    pub ranges: Vec<Text>,
    /// Some column binds its IDs to ranges by document type.
    pub has_range_types: bool,
}

#[derive(Clone, Debug)]
pub struct FeedInfo {
    pub name: FeedName,
    pub master: bool,
    pub manual_release: bool,
    /// It is a fact feed with an amount.
    pub has_totals: bool,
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

pub fn catalog(session: &mut Session) -> Result<Catalog> {
    let needs_apply = session.needs_apply()?;
    let latest = session.latest_config()?;
    session.read(|tx| {
        let layout = tx.layout.clone();
        let definition = layout.definition();
        let mut attributes: BTreeSet<Text> = tx.stewards.rules.all().map(|rule| rule.attribute.clone()).collect();
        let mut feeds = Vec::new();
        for feed in &definition.feeds {
            if let Route::Rule { attribute, .. } = &feed.route {
                attributes.insert(attribute.clone());
            }
            let settings = latest.sources.get(&feed.name);
            let source = match settings.and_then(|settings| settings.source.as_ref()) {
                Some(Source::Query { url_env, .. }) => format!("a query on ${url_env}"),
                _ => settings.map(|settings| settings.patterns().join(", ")).unwrap_or_default(),
            };
            feeds.push(FeedInfo {
                name: feed.name.clone(),
                master: feed.kind == Kind::Master,
                manual_release: feed.manual_release,
                has_totals: feed.kind == Kind::Fact && feed.amount.is_some(),
                source,
                view: layout.dialect.plain(&layout.in_warehouse(feed, "")),
            });
        }
        let domain = |domain: &Domain| DomainInfo {
            name: domain.name.clone(),
            yearly: domain.yearly,
            base24: domain.base24.is_some(),
            renumbered: domain.renumbered,
            ranges: tx.stewards.ranges_of(domain.index).map(|range| range.name.clone()).collect(),
            has_range_types: definition
                .columns_of(domain.index)
                .any(|(feed, at)| feed.columns[at].id.is_some_and(|id| id.range_type.is_some())),
        };
        Ok(Catalog {
            user: tx.user.to_owned(),
            read_only: !tx.store.may_write()?,
            approval: definition.approval,
            needs_apply,
            countries: layout.countries.clone(),
            domains: definition.domains.iter().map(domain).collect(),
            feeds,
            attributes: attributes.into_iter().collect(),
            targets: latest.publications.iter().map(|publication| publication.name.clone()).collect(),
        })
    })
}

pub fn complete_id(
    tx: &mut Tx<'_>,
    domain: &str,
    country: &str,
    side: Side,
    typed: &str,
    limit: usize,
) -> Result<Vec<NamedId>> {
    let layout = tx.layout.clone();
    let domain = known_domain(domain, layout.definition())?;
    let scope = IdScope { domain, country: &country_code(country) };
    let typed = typed.replace('\0', "");
    Ok(match side {
        Side::Old => {
            let ids = shortest(old_ids(tx, scope, &domain.old_id(&typed), limit)?, limit);
            named(labels::of_old_ids(tx, scope, &ids)?, ids)
        }
        Side::New => {
            let ids = shortest(new_ids(tx, domain, &domain.new_id(&typed), limit)?, limit);
            named(labels::of_new_ids(tx, domain, &ids)?, ids)
        }
    })
}

fn shortest<Id: AsRef<str> + PartialEq>(mut ids: Vec<Id>, limit: usize) -> Vec<Id> {
    ids.sort_by_cached_key(|id| (id.as_ref().len(), id::order(id.as_ref())));
    ids.dedup();
    ids.truncate(limit);
    ids
}

fn named<Id: Hash + Eq + Into<Text>>(mut names: HashMap<Id, Text>, ids: Vec<Id>) -> Vec<NamedId> {
    ids.into_iter().map(|id| NamedId { name: names.remove(&id).unwrap_or_default(), id: id.into() }).collect()
}

/// An ID may stand in several rows.
fn rows_for(limit: usize) -> usize {
    limit.min(1000) * 4
}

/// Numbers are ordered by their length first, so each length has its own stretch of the index.
fn old_ids(tx: &mut Tx<'_>, scope: IdScope<'_>, typed: &WarehouseId, limit: usize) -> Result<Vec<WarehouseId>> {
    let digits = id::without_zeros(typed);
    let mut starts = Vec::new();
    if id::is_digits(digits) {
        let lengths = digits.len()..=(digits.len() + 9).min(id::MOST_DIGITS);
        starts.extend(lengths.map(|length| format!("{length:02}{digits}")));
    }
    starts.push(if typed.is_empty() { String::new() } else { format!("~{}", typed.folded()) });
    let mut ids = Vec::new();
    for start in starts {
        if ids.len() < limit {
            ids.extend(historic_ids::starting_at(tx.store, scope, &start, rows_for(limit))?);
            ids.retain(|id| id.folded().starts_with(typed.folded().as_str()));
            ids.dedup();
        }
    }
    Ok(ids)
}

fn new_ids(tx: &mut Tx<'_>, domain: &Domain, typed: &NewId, limit: usize) -> Result<Vec<NewId>> {
    let mut ids = Vec::new();
    for (feed, column) in tx.layout.clone().definition().owners_of(domain.index) {
        let column = IdsIn { feed, column };
        if !column.years_of(tx, typed)?.is_empty() {
            ids.push(typed.clone());
        }
        ids.extend(column.starting_with(tx, typed, rows_for(limit))?);
    }
    Ok(ids)
}
