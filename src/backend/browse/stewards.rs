//! The grids of the steward tables, and of what they still lack.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::{Col, Grid, NamedRows};
use crate::backend::matching::doubt::{Likeness, likenesses};
use crate::backend::tables::address::{IdScope, under};
use crate::backend::tables::held_totals::GroupTotal;
use crate::backend::tables::historic_ids::HistoricId;
use crate::backend::tables::layout::id_probe;
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::refusals::Refusal;
use crate::backend::tables::steward_tables;
use crate::backend::tables::transaction::Tx;
use crate::db::{SqlType, literal, quote};
use crate::error::Result;
use crate::model::definition::{Kind, Labelling};
use crate::model::mapping::{Mapping, Role};
use crate::model::steward::StewardTable;
use crate::model::types::DomainIx;
use crate::model::value::{Row, Text};

pub fn table(tx: &Tx<'_>, table: StewardTable) -> Grid {
    let names: Row = table.columns().iter().copied().map(Text::from).collect();
    let identity = table.identity(&names);
    let column = |name: &Text| Col {
        key: identity.contains(name),
        ignores_zeros: table == StewardTable::Codes && ["code", "id"].contains(&name.as_str()),
        ..Col::new(name, format!("t.{}", quote(name)), SqlType::Code)
    };
    let order: &[&str] = match table {
        StewardTable::Countries => &["t.country"],
        StewardTable::Mappings => &["t.new_address", "t.year", "t.old_address"],
        _ => &["t.identity"],
    };
    Grid::new(
        names.iter().map(column).collect(),
        format!("{} t", steward_tables::table(tx.layout.dialect, table).sql),
        order,
    )
}

fn old_name(tx: &Tx<'_>, address: &str) -> String {
    format!("(SELECT MAX(h.label) FROM {} h WHERE h.address = {address})", tx.store.name_of::<HistoricId>())
}

/// With old and new names side by side.
pub fn mappings_grid(tx: &Tx<'_>) -> Result<Grid> {
    let (mut grid, layout) = (table(tx, StewardTable::Mappings), tx.layout.clone());
    let mut new_name = "CASE WHEN 1 = 0 THEN ''".to_owned();
    for domain in &layout.definition().domains {
        if let Some(&Labelling { feed, id, label }) = layout.definition().labelling(domain.index).first() {
            let (probe, kind) = id_probe(feed, id);
            let label = quote(&feed.columns[label].name);
            let name = format!(
                "SELECT MAX(CAST(o.{label} AS text)) FROM {} o WHERE o.{} = {}",
                layout.ods_rows(feed),
                probe,
                layout.dialect.cast("t.new_id", kind)
            );
            new_name += &format!(" WHEN t.domain = {} THEN ({name})", literal(&domain.name));
        }
    }
    let (new_name, old_name) = (new_name + " END", old_name(tx, "t.old_address"));
    let differs = format!(
        "CASE WHEN {} <> {} AND {old_name} <> '' THEN 1 ELSE 0 END",
        layout.dialect.lower(&new_name),
        layout.dialect.lower(&old_name)
    );
    grid.columns.extend([Col::new("new_name", new_name, SqlType::Text), Col::new("old_name", old_name, SqlType::Text)]);
    grid.columns.push(Col {
        computed: true,
        measure: Some(differs),
        // Judging every mapping is slow, so it takes more than a chance letter or two.
        may_show: |word| word.value.len() >= "doubt".len() && word.word_test().holds("doubtful"),
        ..Col::new("doubt", "''", SqlType::Text)
    });
    grid.finish = Some(Box::new(mark_doubtful));
    grid.column_mut("domain")?.shortcut = Some(Box::new(|domain, params| under("t.new_address", &[domain], params)));
    grid.column_mut("old_id")?.ignores_zeros = true;
    let new_id = grid.column_mut("new_id")?;
    new_id.ignores_zeros = true;
    new_id.shortcut = Some(Box::new(move |id, params| {
        let pairs = layout
            .definition()
            .domains
            .iter()
            .flat_map(|domain| layout.countries.iter().map(move |country| IdScope { domain, country }));
        let addresses: Vec<_> = pairs.map(|scope| params.bind(scope.new_address(&id.into()))).collect();
        if addresses.is_empty() { "1 = 0".into() } else { format!("t.new_address IN ({})", addresses.join(", ")) }
    }));
    Ok(grid)
}

fn mark_doubtful(tx: &mut Tx<'_>, page: &mut NamedRows<'_>) -> Result<()> {
    let (layout, [doubt]) = (tx.layout.clone(), page.positions(["doubt"])?);
    let mut scopes: BTreeMap<_, (Vec<usize>, Vec<_>)> = BTreeMap::new();
    for (at, row) in page.rows.iter().enumerate() {
        if let Some(it) = Mapping::from_row(row).filter(|mapping| mapping.role != Role::Rekey) {
            let (places, pairs) = scopes.entry((it.domain, it.country, it.year)).or_default();
            places.push(at);
            pairs.push((it.old_id, it.new_id));
        }
    }
    for ((domain, country, year), (places, pairs)) in scopes {
        let Some(domain) = layout.definition().domain(&domain) else { continue };
        let judged = likenesses(tx, IdScope { domain, country: &country }, year, &pairs)?;
        for (at, _) in places.into_iter().zip(judged).filter(|(_, likeness)| *likeness == Likeness::Doubtful) {
            page.rows[at][doubt] = "doubtful".into();
        }
    }
    Ok(())
}

/// Only of domains that have masters: nobody maps ten years of document numbers.
pub fn unmapped(tx: &Tx<'_>) -> Grid {
    let (historic, definition) = (tx.store.name_of::<HistoricId>(), tx.layout.definition());
    let own = |name: &str, column: &str| Col::new(name, format!("t.{column}"), SqlType::Code).key();
    let successor = format!(
        "(SELECT MAX('none') FROM {} r WHERE r.domain = t.domain AND r.country = t.country AND r.year = t.year \
         AND r.old_id = t.id AND r.new_id = '')",
        tx.store.name_of::<Refusal>()
    );
    let mut columns = vec![
        own("domain", "domain"),
        own("country", "country"),
        own("year", "year"),
        Col { ignores_zeros: true, ..own("old_id", "id") },
    ];
    columns.extend([
        Col::new("old_name", old_name(tx, "t.address"), SqlType::Text),
        Col::new("successor", successor, SqlType::Text),
    ]);
    let mut grid = Grid::new(columns, format!("{historic} t"), &["t.address", "t.year"]);
    let is_for_documents =
        |index: DomainIx| definition.owners_of(index).first().is_some_and(|(feed, _)| feed.kind == Kind::Fact);
    let names: BTreeSet<_> = definition
        .domains
        .iter()
        .filter(|domain| domain.renumbered && !is_for_documents(domain.index))
        .map(|domain| &domain.name)
        .collect();
    grid.conditions = match names.first().zip(names.last()) {
        None => vec!["1 = 0".into()],
        Some((first, last)) => vec![
            format!(
                "t.address > {} AND t.address < {}",
                grid.params.bind(*first),
                grid.params.bind(format!("{last} ").as_str())
            ),
            format!(
                "t.domain IN ({})",
                names.iter().map(|name| grid.params.bind(*name)).collect::<Vec<_>>().join(", ")
            ),
            format!(
                "NOT EXISTS (SELECT 1 FROM {historic} e WHERE e.address = t.address AND e.year = t.year AND e.origin < t.origin)"
            ),
            format!(
                "NOT EXISTS (SELECT 1 FROM {} m WHERE m.old_address = t.address AND t.year IN ('', m.year))",
                tx.store.name_of::<StoredMapping>()
            ),
        ],
    };
    grid
}

pub fn values_without_rule(tx: &Tx<'_>) -> Grid {
    let groups = format!(
        "(SELECT address, subject, value, feed, SUM(row_count) AS row_count FROM {} WHERE cause = 'no_country' AND subject <> 'country' \
         GROUP BY address, subject, value, feed) t",
        tx.store.name_of::<GroupTotal>()
    );
    let key = |name: &str, column: &str| Col::new(name, format!("t.{column}"), SqlType::Code).key();
    let columns = vec![
        key("attribute", "subject"),
        key("value", "value"),
        key("feed", "feed"),
        Col::new("rows", "t.row_count", SqlType::Bigint),
    ];
    Grid::new(columns, groups, &["t.subject", "t.address"])
}
