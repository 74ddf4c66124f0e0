//! Number ranges: collisions, overlaps and free blocks.

use std::collections::BTreeSet;

use keybridge::backend::{Depth, RangeQuery, Workspace};
use serde_json::json;

use crate::fields;
use crate::support::{Engine, MAPPING, RANGE, RETAIL, Site};

on_both_engines!(
    a_check_names_the_owners,
    faulty_ranges_are_refused,
    bounds_are_numbers_or_words,
    dense_history_by_brute_force
);

fn a_check_names_the_owners(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE HR AT").with_history();
    let answer = site.run("range check supplier 60000 69999").exits(1).json;
    assert_eq!((&answer["verdict"], &answer["collisions"]), (&json!("collides"), &json!(2)));
    let hits = ["DE 61200 null 1 in purchase", "DE 65934 Alder Packaging supplier master, 1 in purchase"];
    assert_eq!(fields(&answer["hits"], "country id label seen"), hits);
    assert_eq!(answer["suggestion"], json!({ "from": "65935", "to": "75934" }));
    assert!(answer["searched"].as_str().unwrap().contains("AT, DE, HR"));
    assert_eq!(site.run("range check supplier 1001 1001").json["collisions"], 2);
    assert_eq!(site.run("range check supplier 60000 69999 --country HR").ok().json["verdict"], "free");
    let answer = site.run("range check supplier 1 1000").exits(1).json;
    assert_eq!((&answer["verdict"], &answer["without_history"]), (&json!("unproven"), &json!(["AT"])));

    // What passed through is no collision, nor is a number whose new ID is mapped; a mapping's target is one.
    site.load("supplier", "id,name\n7,Elm\n", "").ok();
    site.import("mappings", &format!("{MAPPING}supplier,DE,1002,500,rekey\n"), "").ok();
    assert_eq!(fields(&site.run("range check supplier 1 2000 --country DE").json["hits"], "id"), ["500", "1001"]);
    let block = site.run("range suggest supplier --size 600 --from 400 --country DE").ok().json;
    assert_eq!((&block["from"], &block["to"]), (&json!("1003"), &json!("1602")));
    site.run("range suggest supplier --size 3000000000").exits(1).says("no free block");
    site.run("range suggest supplier --size 0").exits(2);
    site.run("range check supplier 9 1").exits(2).says("swap");
    site.run("range check suplier 1 9").exits(2).says("did you mean");
}

fn faulty_ranges_are_refused(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE HR AT").with_history();
    let range = |row: &str| site.import("ranges", &format!("domain,name,from,to,countries\nsupplier,{row}\n"), "");
    range("a,60000,69999,DE").refused(&["collision"]).says("Alder Packaging");
    range("a,1,3000000000,DE").refused(&["does_not_fit"]);
    range("a,1,A,DE").refused(&["invalid"]);
    range("a,1,9,").refused(&["no_history"]).says("AT");
    range("a,60000,69999,HR").ok();
    range("b,69999,70000,DE").refused(&["overlap"]);
    assert_eq!(site.run("range check supplier 69999 70000 --country DE").exits(1).json["verdict"], "collides");
    assert_eq!(site.run("range suggest supplier --size 5 --from 66000").ok().json["from"], "70000");
    range("a,60000,79999,HR").ok();

    // The mapping that clears a number may not go while the range stands.
    site.import("mappings", &format!("{MAPPING}supplier,DE,1002,1002,main\n"), "").ok();
    range("c,1002,1999,DE").ok();
    site.import("mappings", "domain,country,new_id,action\nsupplier,DE,1002,remove\n", "").refused(&["collision"]);
}

fn bounds_are_numbers_or_words(engine: Engine) {
    let site = Site::new(engine, "[domains.code]\nleading_zeros = 'keep'\n", "DE");
    let long = "9".repeat(38);
    site.write("ids.csv", format!("id\n007\n7\n70\nB7\nb7\n{long}\n"));
    site.run("history ids code ids.csv --country DE").ok();
    let hits = |bounds: &str| fields(&site.run(&format!("range check code {bounds}")).json["hits"], "id");
    assert_eq!(hits("5 9"), ["7", "007"]);
    assert_eq!(hits("0A Z9"), ["B7", "b7"]);
    assert_eq!(hits(&format!("71 {long}")), [long.as_str()]);
    site.run(&format!("range check code 1 9{long}")).exits(2).says("38 digits");
    site.import("ranges", &format!("{RANGE}code,words,C0,C9\ncode,numbers,100,999\n"), "").ok();
}

/// Dense history is summarised in stretches, which must never hide a gap.
fn dense_history_by_brute_force(engine: Engine) {
    const END: u64 = 16_000;
    let (site, mut random) = (Site::new(engine, RETAIL, "DE HR"), fastrand::Rng::with_seed(3));
    let list = |country: &str, ids: &BTreeSet<u64>| {
        site.write("ids.csv", ids.iter().fold("id\n".to_owned(), |text, id| format!("{text}{id}\n")));
        site.run(&format!("history ids supplier ids.csv --country {country}")).ok().change()
    };
    let gaps = [4001..4060, 9001..9200, 12_501..12_900];
    let german: BTreeSet<u64> =
        (1..END).filter(|id| (id % 4 == 0 || random.bool()) && !gaps.iter().any(|gap| gap.contains(id))).collect();
    let croatian: BTreeSet<u64> = (8000..10_500).collect();
    let filling: BTreeSet<u64> = (3000..13_000).filter(|id| !german.contains(id)).collect();
    list("DE", &german);
    list("HR", &croatian);

    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    let mut compare = |german: &BTreeSet<u64>| {
        for (size, countries) in [59, 60, 199, 399, 400].into_iter().flat_map(|size| [(size, 1), (size, 2)]) {
            let taken = &[german, &croatian][..countries];
            let hits = |from: u64, to: u64| taken.iter().map(|ids| ids.range(from..=to).count() as u64).sum::<u64>();
            let (from, to) = (random.u64(1..3500), random.u64(3500..END));
            let query = RangeQuery {
                domain: "supplier".into(),
                from: from.to_string().into(),
                to: to.to_string().into(),
                countries: ["DE", "HR"][..countries].iter().copied().map(Into::into).collect(),
                ..RangeQuery::default()
            };
            let is_free = |start: &u64| taken.iter().all(|ids| ids.range(*start..start + size).next().is_none());
            let block = backend.suggest_range(&query, size.into()).unwrap();
            assert_eq!(block.from, (from..).find(is_free).unwrap().to_string(), "{size} in {query:?}");
            assert_eq!(backend.check_range(&query, Depth::Whole).unwrap().collisions, hits(from, to));
        }
    };
    compare(&german);
    let change = list("DE", &filling);
    compare(&(&german | &filling));
    site.run(&format!("undo {change} -m gaps")).ok();
    compare(&german);
    let mapped: Vec<u64> = german.range(6000..6100).copied().collect();
    let rows: String = mapped.iter().map(|id| format!("supplier,DE,{id},{id},main\n")).collect();
    site.import("mappings", &format!("{MAPPING}{rows}"), "").ok();
    // Mapped numbers collide no more, but the new system uses them.
    let query =
        RangeQuery { domain: "supplier".into(), from: "6000".into(), to: "6099".into(), ..RangeQuery::default() };
    let answer = backend.check_range(&query, Depth::Whole).unwrap();
    assert_eq!((answer.collisions, answer.in_use), (0, mapped.len() as u64));
    assert_eq!(backend.suggest_range(&query, 60).unwrap().from, "12501");
}
