//! What must hold of the SQL views, whatever the story.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;

use crate::oracle::{Oracle, warehouse_key, year_of};
use crate::shape::{Feed, Id, Route, Shape};
use crate::story::Story;
use crate::world::{Row, Source};

type Rows = Vec<Vec<String>>;

const FIRST: &str = "1900-01-01";
const LAST: &str = "9999-12-31";

#[track_caller]
pub fn same(what: &str, mut found: Rows, mut expected: Rows) {
    found.sort();
    expected.sort();
    let only = |ours: &Rows, theirs: &Rows| -> Vec<_> {
        ours.iter().filter(|row| !theirs.contains(row)).map(|row| row.join("|")).collect()
    };
    assert!(
        found == expected,
        "{what}\nsurplus: {:#?}\nlacking: {:#?}",
        only(&found, &expected),
        only(&expected, &found)
    );
}

fn padded(shape: &Shape, feed: &Feed, row: &Row) -> Row {
    let mut padded = row.clone();
    for id in feed.ids.iter().filter(|id| id.domain == "article" && row.get(id.column).parse::<u32>().is_ok()) {
        padded.set(id.column, &format!("{:0>1$}", row.get(id.column), shape.article_width));
    }
    padded
}

impl Oracle<'_> {
    /// A row of the union view. A legacy row has no `source`.
    fn shown(&self, feed: &Feed, country: &str, row: &Row, source: Option<&Row>, flags: [bool; 2]) -> Vec<String> {
        let mut cells = vec![country.to_owned()];
        cells.extend(padded(self.shape, feed, row).cells(&feed.columns()));
        for id in &feed.ids {
            let (old, year) = (row.get(id.column), year_of(id, row));
            let dated =
                |id: &str| if year.is_empty() || id.is_empty() { id.to_owned() } else { format!("{year}:{id}") };
            let key = if old.is_empty() { String::new() } else { format!("{country}:{}", dated(old)) };
            let mapping =
                self.mappings(id.domain, country, year).into_iter().find(|row| row[4] == old && row[5] != "rekey");
            let new = source.map_or("", |source| source.get(id.column));
            let global = match (source, mapping) {
                (Some(_), _) if new.is_empty() => key.clone(),
                (Some(_), _) => dated(new),
                _ if id.domain == "currency" => old.into(),
                (_, Some(mapping)) => dated(&mapping[3]),
                _ => key.clone(),
            };
            cells.extend([new.into(), global, key]);
        }
        cells.extend(flags.iter().take(1 + usize::from(feed.kind == "master")).map(|flag| u8::from(*flag).to_string()));
        cells
    }

    fn is_replaced(&self, feed: &Feed, country: &str, key: &str) -> bool {
        self.placed.iter().any(|(place, placed)| {
            placed.replaces_legacy
                && (place.0, &*place.2) == (feed.name, country)
                && warehouse_key(feed, &placed.row) == key
        })
    }

    fn has_better_language(&self, feed: &Feed, country: &str, row: &Row) -> bool {
        let own = self
            .world
            .table("countries")
            .iter()
            .filter(|known| known[0] == country)
            .flat_map(|known| known[2].split_whitespace());
        let preferred: Vec<_> = own.chain([self.shape.default_language]).collect();
        let rank = |row: &Row| {
            let language = row.get(feed.key[1]).to_owned();
            (preferred.iter().position(|code| *code == language).unwrap_or(usize::MAX), language)
        };
        let is_better = |(there, other): (&str, &Row)| {
            there == country && warehouse_key(feed, other) == warehouse_key(feed, row) && rank(other) < rank(row)
        };
        feed.kind == "text" && self.world.legacy(feed.name).any(is_better)
    }

    fn union_view(&self, feed: &Feed) -> Rows {
        let mut rows = Vec::new();
        for (country, row) in self.world.legacy(feed.name) {
            let went_with_header = feed.route == Route::Invoice
                && self.is_replaced(self.shape.feed("invoice"), country, &row.key(&["doc", "year"]));
            if !went_with_header
                && !self.has_better_language(feed, country, row)
                && !self.is_replaced(feed, country, &warehouse_key(feed, row))
            {
                rows.push(self.shown(feed, country, row, None, [false; 2]));
            }
        }
        for ((_, _, country), placed) in self.placed.iter().filter(|(place, _)| place.0 == feed.name) {
            if feed.kind == "master" || !placed.deleted {
                rows.push(self.shown(feed, country, &placed.row, Some(&placed.source), [placed.deleted, false]));
            }
        }
        for (_, country, id, source) in self.stand_ins.iter().filter(|(master, ..)| *master == feed.name) {
            let [row, source_row] = [id, source].map(|id| Row([("id", id.clone())].into()));
            if !self.has_legacy(feed, country, id) {
                rows.push(self.shown(feed, country, &row, Some(&source_row), [false, !source.is_empty()]));
            }
        }
        rows
    }

    /// Each loaded version's country, source ID, name, deleted flag and start.
    fn versions(&self, feed: &Feed) -> Rows {
        let mut rows = Vec::new();
        for ((_, key, country), placed) in self.placed.iter().filter(|(place, _)| place.0 == feed.name) {
            for (index, version) in placed.versions.iter().enumerate() {
                let is_first = index == 0 && !placed.replaces_legacy;
                let from = if is_first { FIRST.into() } else { version.since.to_string() };
                let deleted = u8::from(version.deleted).to_string();
                rows.push(vec![country.clone(), key.clone(), version.row.get("name").into(), deleted, from]);
            }
        }
        rows
    }
}

fn view_columns(feed: &Feed) -> String {
    let derived = |id: &Id| format!("{0}_source, {0}_global, {0}_key", id.column);
    let derived: Vec<_> = feed.ids.iter().map(derived).collect();
    let inferred = if feed.kind == "master" { ", _inferred" } else { "" };
    format!("country_code, {}, {}, _deleted_fg{inferred}", feed.columns().join(", "), derived.join(", "))
}

impl Story {
    /// The views are the oracle's function of the ODS, the steward tables, history and the decisions.
    pub fn check_placement(&mut self) {
        let oracle = Oracle::new(&self.shape, &self.world);
        for feed @ Feed { name, key, .. } in &self.shape.feeds {
            let union = format!("SELECT {} FROM dwh§{name}", view_columns(feed));
            same(&union, self.db.rows(&union), oracle.union_view(feed));
            let held = format!("SELECT {}, country_code, _causes FROM dwh§{name}_held", key.join(" || '|' || "));
            let expected = oracle.held.iter().filter(|(place, _)| place.0 == *name);
            let expected =
                expected.map(|((_, key, country), causes)| vec![key.clone(), country.clone(), causes.clone()]);
            same(&held, self.db.rows(&held), expected.collect());
        }
        let held: BTreeSet<_> = oracle
            .held
            .iter()
            .filter(|(_, causes)| *causes != "discarded")
            .map(|((feed, key, _), _)| (feed, key))
            .collect();
        assert_eq!(self.backend.held(None, |_| Ok(())).unwrap().held, held.len() as u64);
    }

    pub fn check_everything(&mut self) {
        for feed in &self.shape.feeds.clone() {
            self.check_legacy_tables(feed);
            self.check_country_views(feed);
            self.check_joins(feed);
            match feed.kind {
                "master" => self.check_versions(feed),
                "fact" => self.check_amounts(feed),
                _ => {}
            }
        }
        self.check_that_an_id_is_one_thing();
        self.check_placement();
        assert_eq!(self.backend.verify().unwrap().differences, [""; 0]);
    }

    fn check_legacy_tables(&mut self, feed: &Feed) {
        for country in self.world.countries() {
            let (columns, code) = (feed.columns(), country.to_lowercase());
            let table = format!("SELECT {} FROM dwh_{code}§{}_legacy", columns.join(", "), feed.name);
            let imported = self.world.legacy(feed.name).filter(|(there, _)| *there == country);
            same(
                &table,
                self.db.rows(&table),
                imported.map(|(_, row)| padded(&self.shape, feed, row).cells(&columns)).collect(),
            );
        }
    }

    fn check_country_views(&mut self, feed: &Feed) {
        let view = |country: &String| format!("SELECT * FROM dwh_{}§{}", country.to_lowercase(), feed.name);
        let parts = self.world.countries().iter().flat_map(|country| self.db.rows(&view(country))).collect();
        same(feed.name, parts, self.db.rows(&format!("SELECT * FROM dwh§{}", feed.name)));
    }

    /// A plain join to the master neither loses nor doubles a loaded fact.
    fn check_joins(&mut self, feed: &Feed) {
        for Id { column, domain, .. } in feed.ids.iter().filter(|id| feed.kind == "fact" && id.missing.is_some()) {
            let facts =
                |join: &str| format!("SELECT f.* FROM dwh§{} f {join} WHERE f.{column}_source IS NOT NULL", feed.name);
            let joined = facts(&format!("JOIN dwh§{domain} m ON m.id_key = f.{column}_key"));
            same(&joined, self.db.rows(&joined), self.db.rows(&facts("")));
        }
    }

    fn check_versions(&mut self, feed: &Feed) {
        let (name, columns) = (feed.name, view_columns(feed));
        let mut spans: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
        for row in self.db.rows(&format!("SELECT id_key, date(_valid_from), date(_valid_to) FROM dwh§{name}_versions"))
        {
            let twice = spans.entry(row[0].clone()).or_default().insert(row[1].clone(), row[2].clone());
            assert!(row[1] < row[2] && twice.is_none(), "{name}: {row:?}");
        }
        for (id, spans) in &spans {
            let starts = spans.keys().map(String::as_str).chain([LAST]);
            assert!(starts.eq([FIRST].into_iter().chain(spans.values().map(String::as_str))), "{name} {id}: {spans:?}");
        }
        let latest = format!("SELECT {columns} FROM dwh§{name}_versions WHERE _valid_to = '{LAST}'");
        same(&latest, self.db.rows(&latest), self.db.rows(&format!("SELECT {columns} FROM dwh§{name}")));
        let loaded = format!(
            "SELECT country_code, id_source, name, _deleted_fg, date(_valid_from) FROM dwh§{name}_versions \
             WHERE id_source IS NOT NULL AND _inferred = 0"
        );
        same(&loaded, self.db.rows(&loaded), Oracle::new(&self.shape, &self.world).versions(feed));
    }

    /// Placed, held and discarded amounts are the live source amounts, to the cent.
    fn check_amounts(&mut self, feed: &Feed) {
        let (name, id, oracle) = (feed.name, feed.ids[0].column, Oracle::new(&self.shape, &self.world));
        let shown = self.db.rows(&format!(
            "SELECT amount FROM dwh§{name} WHERE {id}_source IS NOT NULL UNION ALL SELECT amount FROM dwh§{name}_held"
        ));
        let live = self.world.sources(name).map(|(_, source)| source).filter_map(Source::live);
        let live = live.filter(|row| !oracle.is_deleted_with_header(feed, row));
        let exact = |amount: &str| amount.parse::<Decimal>().unwrap();
        let expected: Decimal = live.map(|row| exact(row.get("amount"))).sum();
        assert_eq!(shown.iter().map(|row| exact(&row[0])).sum::<Decimal>(), expected, "{name}");
    }

    /// Wherever a warehouse ID stands, the dummy's aside, it has one global ID.
    fn check_that_an_id_is_one_thing(&mut self) {
        let mut things: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
        for feed in &self.shape.feeds {
            let view = format!("dwh§{}{}", feed.name, if feed.kind == "master" { "_versions" } else { "" });
            for Id { column, domain, .. } in &feed.ids {
                for row in self.db.rows(&format!("SELECT {column}_key, {column}_global FROM {view}")) {
                    things.entry((*domain, row[0].clone())).or_default().insert(row[1].clone());
                }
            }
        }
        things.retain(|(_, key), globals| globals.len() > 1 && !key.is_empty() && !key.ends_with(":-1"));
        assert!(things.is_empty(), "{things:?}");
    }

    /// Every view's rows by the statement that reads them, without the times at which rows were held.
    pub fn snapshot(&mut self) -> Vec<(String, Rows)> {
        let mut statements = Vec::new();
        for feed @ Feed { name, .. } in &self.shape.feeds {
            statements.push(format!("SELECT * FROM dwh§{name}"));
            statements
                .push(format!("SELECT country_code, {}, _causes FROM dwh§{name}_held", feed.columns().join(", ")));
            statements.extend((feed.kind == "master").then(|| format!("SELECT * FROM dwh§{name}_versions")));
        }
        statements.into_iter().map(|statement| (statement.clone(), self.db.rows(&statement))).collect()
    }
}
