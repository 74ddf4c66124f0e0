//! The grids of the steward tables, and of what they still lack.

use std::collections::BTreeSet;

use foldhash::HashMap;
use foldhash::HashSet;

use super::grid::{Col, Grid, NamedRows};
use crate::backend::tables::address::{IdScope, under};
use crate::backend::tables::held_totals::GroupTotal;
use crate::backend::tables::historic_ids::HistoricId;
use crate::backend::tables::layout::id_probe;
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{mappings, steward_tables};
use crate::db::{Params, SqlType, literal, quote, record};
use crate::error::Result;
use crate::model::definition::{Kind, Labelling};
use crate::model::names::{likeness, unlike};
use crate::model::steward::StewardTable;
use crate::model::types::{CountryCode, DomainIx, NewId};
use crate::model::value::{Row, Text};

/// Below this, two names have too little in common to be worth a steward's look.
const LEAST_LIKENESS: f64 = 0.6;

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
    grid.columns.push(Col { computed: true, measure: Some(differs), ..Col::new("names", "''", SqlType::Text) });
    grid.finish = Some(Box::new(|_, page| {
        let [old_name, new_name, names] = page.positions(["old_name", "new_name", "names"])?;
        for row in page.rows.iter_mut().filter(|row| unlike(&row[old_name], &row[new_name])) {
            row[names] = "unlike".into();
        }
        Ok(())
    }));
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

/// Only of domains that have masters: nobody maps ten years of document numbers.
pub fn unmapped(tx: &Tx<'_>) -> Grid {
    let (historic, definition) = (tx.store.name_of::<HistoricId>(), tx.layout.definition());
    let own = |name: &str, column: &str| Col::new(name, format!("t.{column}"), SqlType::Code).key();
    let computed = |name: &str| Col {
        computed: true,
        measure: Some(old_name(tx, "t.address")),
        ..Col::new(name, "''", SqlType::Text)
    };
    let mut columns = vec![
        own("domain", "domain"),
        own("country", "country"),
        own("year", "year"),
        Col { ignores_zeros: true, ..own("old_id", "id") },
    ];
    columns.extend([
        Col::new("old_name", old_name(tx, "t.address"), SqlType::Text),
        computed("likely_id"),
        computed("likely_name"),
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
    grid.finish = Some(Box::new(likely_matches));
    grid
}

record! {
    pub struct NewMaster {
        pub id: NewId,
        pub name: Text,
    }
}

fn start_of(name: &str) -> String {
    name.chars().take(3).collect::<String>().to_lowercase()
}

/// The live masters whose names start like one of these, by that start.
fn masters_starting_like<'a>(
    tx: &mut Tx<'_>,
    Labelling { feed, id, label }: Labelling<'_>,
    names: impl Iterator<Item = &'a Text>,
) -> Result<HashMap<String, Vec<NewMaster>>> {
    let mut params = Params::default();
    let starts: BTreeSet<_> = names.map(|name| start_of(name)).collect();
    let starts: Vec<_> = starts.iter().map(|start| params.bind(start.as_str())).collect();
    let label = format!("CAST({} AS text)", quote(&feed.columns[label].name));
    let statement = format!(
        "SELECT {}, {label} FROM {} t WHERE _deleted_fg = 0 AND {} IN ({}) LIMIT 5000",
        quote(&feed.columns[id].name),
        tx.layout.ods_rows(feed),
        tx.layout.dialect.lower(&format!("substr({label}, 1, 3)")),
        starts.join(", ")
    );
    let mut by_start: HashMap<String, Vec<NewMaster>> = HashMap::default();
    for master in tx.store.select::<NewMaster>(&statement, &params.0)? {
        by_start.entry(start_of(&master.name)).or_default().push(master);
    }
    Ok(by_start)
}

/// For each old name, the likest new master that starts the same way and is not mapped in that country.
fn likely_matches(tx: &mut Tx<'_>, page: &mut NamedRows<'_>) -> Result<()> {
    let layout = tx.layout.clone();
    let [of_domain, country, old_name, likely_id, likely_name] =
        page.positions(["domain", "country", "old_name", "likely_id", "likely_name"])?;
    for domain in &layout.definition().domains {
        let named: Vec<&mut Row> =
            page.rows.iter_mut().filter(|row| domain.name == row[of_domain] && !row[old_name].is_empty()).collect();
        let labelling = layout.definition().labelling(domain.index);
        let Some(&labelling) = labelling.first().filter(|_| !named.is_empty()) else { continue };
        let by_start = masters_starting_like(tx, labelling, named.iter().map(|row| &row[old_name]))?;
        let mut ranked = Vec::new();
        for row in &named {
            let alike = by_start.get(&start_of(&row[old_name])).into_iter().flatten();
            let mut likely: Vec<_> = alike.map(|new| (likeness(&row[old_name], &new.name), new)).collect();
            likely.retain(|(likeness, _)| *likeness >= LEAST_LIKENESS);
            likely.sort_by(|(a, one), (b, other)| b.total_cmp(a).then(one.id.cmp(&other.id)));
            let scope = IdScope { domain, country: &CountryCode::from(&row[country]) };
            ranked
                .push(likely.into_iter().take(5).map(|(_, new)| (scope.new_address(&new.id), new)).collect::<Vec<_>>());
        }
        let addresses = ranked.iter().flatten().map(|(address, _)| address.clone()).collect();
        let mapped: HashSet<_> =
            mappings::by_new_addresses(tx.store, &addresses)?.into_iter().map(|mapping| mapping.new_address).collect();
        for (row, ranked) in named.into_iter().zip(ranked) {
            if let Some((_, new)) = ranked.into_iter().find(|(address, _)| !mapped.contains(address)) {
                row[likely_id] = new.id.text();
                row[likely_name] = new.name.clone();
            }
        }
    }
    Ok(())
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
