//! A grid's filter is applied in SQL to stored rows, and by `Term::matches` to rows in memory. Both must keep the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use keybridge::backend::{Dataset, Offset, Page, Query, Workspace};

use crate::seeds;
use crate::shape::pick;
use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    text_is_matched_alike,
    text_is_compared_alike,
    typed_columns_are_filtered_alike,
    words_are_found_alike
);

const TEXTS: &[&str] = &["", "7", "007", "10", "a", "A", "Ab", "ab", "b a", "élan", "ÉLAN", "50%", "a_b", "-3", "東"];
const COLUMNS: [(&str, &[&str]); 6] = [
    ("code", &["a", "A", "Ab", "ab", "7", "10"]),
    ("name", TEXTS),
    ("id", &["", "7", "007", "10", "Ab", "AB"]),
    ("count", &["", "0", "7", "10", "-3", "-20"]),
    ("amount", &["", "9", "10.5", "10.50", "-2", "100"]),
    ("day", &["", "2026-01-05", "2026-11-30", "2025-12-31"]),
];
const MATCHES: &[&str] = &["=", "!=", "~", "!~"];
const COMPARISONS: &[&str] = &["<", "<=", ">", ">="];

fn text_is_matched_alike(engine: Engine) {
    agree(engine, |random| term(random, &COLUMNS[1..2], MATCHES));
}

fn text_is_compared_alike(engine: Engine) {
    agree(engine, |random| term(random, &COLUMNS[1..2], COMPARISONS));
}

fn typed_columns_are_filtered_alike(engine: Engine) {
    agree(engine, |random| term(random, &COLUMNS, &[MATCHES, COMPARISONS].concat()));
}

fn words_are_found_alike(engine: Engine) {
    agree(engine, |random| value(random, TEXTS));
}

fn value(random: &mut Rng, values: &[&str]) -> String {
    let value = pick(random, values);
    if value.contains(' ') || random.bool() { format!("\"{value}\"") } else { value.to_owned() }
}

fn term(random: &mut Rng, columns: &[(&str, &[&str])], signs: &[&str]) -> String {
    let (column, values) = pick(random, columns);
    format!("{column}{}{}", pick(random, signs), value(random, values))
}

/// Fails with every filter on which the two differ, each with one row that shows it.
fn agree(engine: Engine, filter: impl Fn(&mut Rng) -> String) {
    let columns = "n = 'integer'\ncode = 'text'\nname = 'text'\nid = { domain = 'd' }\ncount = 'integer'\n\
                   amount = 'decimal'\nday = 'date'";
    let definition = one_feed("key = ['n', 'code']", columns) + "[domains.d]\nleading_zeros = 'ignore'\n";
    for seed in seeds(engine, 7_000_000) {
        let (site, mut random) = (Site::new(engine, &definition, "DE"), Rng::with_seed(seed));
        let mut file = format!("n,{}\n", COLUMNS.map(|(name, _)| name).join(","));
        for n in 0..60 {
            file += &format!("{n},{}\n", COLUMNS.map(|(_, values)| pick(&mut random, values)).join(","));
        }
        site.load("t", &file, "--as-of 2026-01-01").ok();
        let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
        let mut page = |dataset: &Dataset, filter: &str| -> Page {
            let query = Query { filter: filter.into(), ..Query::of(dataset.clone()) };
            backend.page(&query, Offset::FromStart(0), 1000).unwrap_or_else(|error| panic!("{filter}: {error}"))
        };
        let stored = Dataset::Ods { feed: "t".into() };
        let all = page(&stored, "");
        let in_memory = Dataset::Given(Arc::new(all.clone()));
        let mut differences = BTreeMap::new();
        for _ in 0..200 {
            let filter = filter(&mut random);
            let (by_sql, by_term) = (page(&stored, &filter).rows, page(&in_memory, &filter).rows);
            if let Some(row) = all.rows.iter().find(|row| by_sql.contains(row) != by_term.contains(row)) {
                let side = if by_sql.contains(row) { "SQL" } else { "memory" };
                differences.insert(filter, format!("only {side} keeps {}", row[..=COLUMNS.len()].join("|")));
            }
        }
        assert!(differences.is_empty(), "KEYBRIDGE_SEED={seed}: {differences:#?}");
    }
}
