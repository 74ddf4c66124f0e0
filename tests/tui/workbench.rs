//! The Match screen, and the other places where the score fills an answer in.

use std::collections::BTreeSet;

use keybridge::backend::{Dataset, Workspace};
use keybridge::model::steward::StewardTable::Mappings;

use crate::demo::Demo;
use crate::driver::{Tui, events};
use crate::support::migration::Migration;
use crate::support::{Engine, RETAIL, Site, one_feed};

on_both_engines!(
    a_migrations_sure_pairs_are_committed_in_a_few_keys,
    each_answer_is_one_key,
    collisions_come_with_their_answers,
    an_unknown_code_gets_a_suggestion,
);

fn open(site: &Site) -> Tui {
    Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join("drafts"))
}

fn a_migrations_sure_pairs_are_committed_in_a_few_keys(engine: Engine) {
    let migration = Migration::new(2);
    let site = migration.site(engine);
    let keys = "9A{Ctrl+S}{Ctrl+A}sure{Ctrl+S}";
    assert!(events(keys).len() < 20);
    open(&site).sees("Match 5").keys(keys).sees("Committed as change");

    let truth: BTreeSet<_> =
        migration.truth.iter().map(|(country, old, new)| format!("{country}|{old}|{new}")).collect();
    let mapped = site.db.sql("SELECT country, old_id, new_id FROM ref.mappings");
    assert_eq!(Vec::from_iter(mapped.iter().filter(|pair| !truth.contains(*pair))), [""; 0]);
    assert!(mapped.len() * 100 >= truth.len() * 95, "{} of {}", mapped.len(), truth.len());
    site.verify();
}

fn each_answer_is_one_key(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("9").down_to("1700 QUINCE").sees("700042 Quince Candles");
    tui.keys("g").down_to("1041 Poplar").sees("name Poplar Coffee = Poplar Coffee").keys("a").sees("1 answered");
    tui.keys("g").down_to("1043 Rowan").keys("r");
    tui.keys("g").down_to("1044 Spruce").keys("x");
    tui.keys("g").down_to("1045 Teak").keys("a").sees("4 answered").keys("u").sees("3 answered");
    tui.keys("q").sees("not committed").keys("{Esc}1").keys("9{Ctrl+S}");
    tui.sees("1 pair accepted, 1 pair rejected, 1 old ID without a successor").keys("{Ctrl+A}").commit("looked at");

    assert_eq!(demo.table(Mappings, "new_id~70004 new_id>700040", "new_id old_id"), ["700041|1041"]);
    tui.resize(160, 45).settle().sees("1045 Teak").sees_no("1041 Poplar").sees_no("1043 Rowan").sees_no("1044 Spruce");
    tui.keys("2{Tab}").filter("country=DE old_id=1200").keys("x").commit("closed down");
    assert_eq!(demo.rows(Dataset::Unmapped, "successor=none", "old_id"), ["1044", "1200"]);
}

fn collisions_come_with_their_answers(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("5").filter("cause=collision").keys("{Ctrl+A}f").sees("Kapok Mills Kapok Mills same");
    tui.sees("Alder Packaging Birch Logistics different: 2000000");
    tui.down_to("1062").keys("  ").sees("stays held").keys("{Enter}").commit("as suggested");
    assert_eq!(demo.held("cause=collision"), ["collision|1062"]);
    assert_eq!(demo.table(Mappings, "role=rekey", "new_id"), ["20010", "20011", "20012", "65934"]);
    assert_eq!(demo.table(Mappings, "domain=supplier new_id<2000", "role"), ["main"; 7]);
}

fn an_unknown_code_gets_a_suggestion(engine: Engine) {
    let columns = "id = 'text'\nshop = 'text'\nsupplier = { references = 'supplier', codes = 'shop' }\nsays = 'text'";
    let sales = one_feed("kind = 'fact'\nmode = 'delta'", columns);
    let site = Site::retail(engine, &(RETAIL.to_owned() + sales.as_str()));
    site.load("supplier", "id,name\n500,Elm Paper\n501,Müller Getränke GmbH\n502,Oak Tools\n", "").ok();
    site.load("t", "id,shop,supplier,says\na,North,N-9,GETRAENKE MUELLER\n", "").ok();
    let mut tui = open(&site);
    tui.keys("5").down_to("unknown code").keys("f").sees("Suggested: 501 Müller Getränke GmbH");
    tui.keys("{Enter}{Ctrl+S}").commit("their new line");
    site.expect("SELECT partner, code, id FROM ref.codes", &["North|N-9|501"]);
}
