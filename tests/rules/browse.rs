//! Every grid, paged, filtered and sorted in the database, against the same done to its rows here.

use std::collections::BTreeMap;

use keybridge::backend::{Backend, Dataset, HeldSelection, Offset, Query, Sort, Workspace, filter_term};
use keybridge::error::ErrorKind;
use keybridge::model::steward::StewardTable;
use keybridge::model::value::Row;

use crate::support::{Engine, MAPPING, PURCHASE, RANGE, RETAIL, Site};

on_both_engines!(every_grid_agrees_with_its_rows, filters_and_sorts_by_example);

fn filled(engine: Engine) -> (Site, Backend) {
    let site = Site::retail(engine, RETAIL);
    site.import(
        "mappings",
        &format!("{MAPPING}supplier,DE,7,1001,\nsupplier,HR,7,1001,\nsupplier,DE,100,900,rekey\n"),
        "",
    )
    .ok();
    site.import("ranges", &format!("{RANGE}supplier,b,700000,799999\nsupplier,a,80000,89999\n"), "").ok();
    site.load("supplier", "id,name\n7,Aspen Foods\n100,élan 100%\n20,Beech Tool\n65934,\n", "--as-of 2026-01-01").ok();
    site.load("supplier", "id,name\n7,ASPEN FOODS\n100,élan 100%\n20,Beech Tool\n65934,\n", "--as-of 2026-01-02").ok();
    let rows = "10,7,1000,2026-01-05,9\n11,8,1000,2026-01-05,10.5\n12,8,1000,,-2\n2,9,1000,2026-01-06,100\n\
                13,7,3000,2026-01-07,\n14,7,400,2026-01-07,3\n15,7,1000,never,1\n16,7,1000,,much\n";
    site.load("purchase", &format!("{PURCHASE}{rows}"), "").exits(3);
    let backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    (site, backend)
}

fn rows(backend: &mut Backend, query: &Query) -> Vec<Row> {
    backend.page(query, Offset::FromStart(0), 1000).unwrap_or_else(|error| panic!("{query:?}: {error}")).rows
}

fn sorted(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort();
    rows
}

fn datasets() -> Vec<(Dataset, usize)> {
    let held = |cause: Option<&str>, value: Option<&str>| {
        let (cause, value) = (cause.map(|name| name.parse().unwrap()), value.map(Into::into));
        Dataset::HeldRows(HeldSelection { feed: "purchase".into(), cause, value, ..HeldSelection::default() })
    };
    vec![
        (Dataset::Steward(StewardTable::Countries), 2),
        (Dataset::Steward(StewardTable::Rules), 2),
        (Dataset::Steward(StewardTable::Mappings), 3),
        (Dataset::Steward(StewardTable::Ranges), 2),
        (Dataset::Bare(StewardTable::Mappings), 3),
        (Dataset::Unmapped, 3),
        (Dataset::ValuesWithoutRule, 2),
        (Dataset::HeldGroups, 8),
        (held(None, None), 5),
        (held(Some("missing_master"), Some("8")), 2),
        (held(Some("invalid"), None), 2),
        (Dataset::AllHeld, 8),
        (Dataset::Runs, 3),
        (Dataset::Rejects { run: 3 }, 2),
        (Dataset::Ods { feed: "purchase".into() }, 6),
        (Dataset::Warehouse { feed: "purchase".into(), country: None }, 5),
        (Dataset::Warehouse { feed: "supplier".into(), country: Some("HR".into()) }, 4),
        (Dataset::Versions { feed: "supplier".into() }, 13),
        (Dataset::Changes, 6),
        (Dataset::ChangeRows { change: 5 }, 3),
        (Dataset::WholeLog, 17),
    ]
}

fn every_grid_agrees_with_its_rows(engine: Engine) {
    let (_site, mut backend) = filled(engine);
    for (dataset, count) in datasets() {
        let all = Query::of(dataset);
        let page = backend.page(&all, Offset::FromStart(0), 1000).unwrap();
        assert_eq!((page.rows.len(), backend.count(&all).unwrap()), (count, count as u64), "{all:?}");
        assert_eq!(backend.page(&all, Offset::FromStart(1), 1).unwrap().rows, page.rows[1..2], "{all:?}");
        assert_eq!(backend.page(&all, Offset::FromEnd(0), 2).unwrap().rows, page.rows[count - 2..], "{all:?}");
        assert_eq!(backend.count(&Query { filter: "nowhere".into(), ..all.clone() }).unwrap(), 0);
        for (at, column) in page.columns.iter().enumerate() {
            let mut counts = BTreeMap::new();
            page.rows.iter().for_each(|row| *counts.entry(row[at].clone()).or_insert(0) += 1);
            let found = backend.value_counts(&all, &column.name).unwrap();
            assert_eq!(BTreeMap::from_iter(found), counts, "{} of {all:?}", column.name);

            // The lowest value is the empty one, if there is one.
            for value in counts.keys().take(1).chain(counts.keys().next_back()) {
                let query = Query { filter: filter_term(&column.name, value), ..all.clone() };
                let (matching, others): (Vec<_>, Vec<_>) = page.rows.iter().cloned().partition(|row| row[at] == *value);
                assert_eq!(rows(&mut backend, &query), matching, "{query:?}");
                let negated = Query { filter: query.filter.replacen('=', "!=", 1), ..query };
                assert_eq!(backend.count(&negated).unwrap(), others.len() as u64, "{negated:?}");
            }
            let query =
                Query { sort: Some(Sort { column: column.name.clone(), descending: at % 2 == 0 }), ..all.clone() };
            let found = rows(&mut backend, &query);
            assert_eq!(backend.page(&query, Offset::FromEnd(0), 1000).unwrap().rows, found, "{query:?}");
            assert_eq!(sorted(found), sorted(page.rows.clone()), "{query:?}");
        }
    }
}

fn filters_and_sorts_by_example(engine: Engine) {
    let (_site, mut backend) = filled(engine);
    let mut column = |dataset: &Dataset, filter: &str, sort: &str, at: usize| {
        let sort = Some(Sort { column: sort.trim_start_matches('-').into(), descending: sort.starts_with('-') });
        let found = rows(&mut backend, &Query { dataset: dataset.clone(), filter: filter.into(), sort });
        found.iter().map(|row| row[at].as_str()).collect::<Vec<_>>().join(" ")
    };
    let (purchases, suppliers) = (Dataset::Ods { feed: "purchase".into() }, Dataset::Ods { feed: "supplier".into() });
    // Empty cells come first on both engines.
    assert_eq!(column(&purchases, "", "amount", 0), "13 12 14 10 11 2");
    assert_eq!(column(&purchases, "", "-day", 0), "13 14 2 10 11 12");
    assert_eq!(column(&purchases, "amount>=9", "-doc", 0), "11 10 2");
    assert_eq!(column(&purchases, "amount=10.50 day=05.01.2026", "doc", 0), "11");
    assert_eq!(column(&purchases, "plant<1000", "doc", 0), "14");
    assert_eq!(column(&suppliers, "id=0000007", "id", 0), "7");
    assert_eq!(column(&suppliers, "name~ÉLAN", "id", 0), "100");
    assert_eq!(column(&suppliers, "name~%", "id", 0), "100");
    assert_eq!(column(&suppliers, "name!~ee", "id", 0), "7 100 65934");
    assert_eq!(column(&suppliers, "foods aspen", "id", 0), "7");
    assert_eq!(column(&Dataset::Steward(StewardTable::Mappings), "doubt=doubtful", "new_id", 8), "Jadran Vino");
    assert_eq!(column(&Dataset::Unmapped, "beech", "old_id", 3), "1002");
    assert_eq!(column(&Dataset::HeldGroups, "cause=missing_master", "-amount", 5), "100.00 8.50");
    for filter in ["amont=1", "amount>much"] {
        let query = Query { filter: filter.into(), ..Query::of(purchases.clone()) };
        assert_eq!(backend.count(&query).unwrap_err().kind, ErrorKind::Usage);
    }
}
