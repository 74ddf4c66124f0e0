//! `held mend` and `held note`, and what `explain` says of a row.

use crate::fields;
use crate::support::{Answer, Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};
use crate::undo::undo;

on_both_engines!(
    a_mend_lasts_until_the_source_sends_another_value,
    mended_values_follow_later_rules_masters_and_mappings,
    a_rejected_line_is_mended_for_every_extract,
    a_runs_sums_have_the_mended_amount,
    lines_that_never_come_again_are_placed,
    an_emptied_cell_is_mended_anew,
    a_mend_is_undone_after_its_run,
    a_mend_waits_for_approval,
    a_mended_date_leaves_the_window,
    what_cannot_be_mended_says_why,
    formulas_and_checks_see_the_mend,
    a_header_carries_its_items,
    a_masters_past_stays_mended,
    mends_outlast_purge_and_stop_a_harmful_apply,
    erasing_reaches_mends_and_notes,
    a_note_stays_with_its_group
);

const ROW: &str = "SELECT country_code, plant, amount FROM dwh.purchase WHERE doc = 105";
const FACT: &str = "kind = 'fact'\nwindow = 'all'";

fn purchases(site: &Site, rows: &str) -> Answer {
    site.load("purchase", &format!("{PURCHASE}101,700001,1000,2026-01-05,1\n{rows}\n"), "")
}

fn shop(engine: Engine) -> Site {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", "id,name\n700001,Birch Logistics\n", "").ok();
    purchases(&site, "105,700001,1900,2026-01-07,5").ok();
    site
}

#[track_caller]
fn mend(site: &Site, what: &str) -> Answer {
    site.run(&format!("held mend --feed {what} -m test --accept-warnings"))
}

#[track_caller]
fn take_back(site: &Site, change: i64) -> Answer {
    site.run(&format!("undo {change} -m test --accept-warnings"))
}

fn a_mend_lasts_until_the_source_sends_another_value(engine: Engine) {
    let site = shop(engine);
    mend(&site, "purchase --key 105 --set plant=2000 --dry-run").ok();
    site.expect(ROW, &[]);
    take_back(&site, mend(&site, "purchase --key 000105 --set plant=2000").change()).ok();
    assert_eq!(site.held(), ["purchase no_country 1900 - 1"]);
    mend(&site, "purchase --cause no_country --set plant=1000").ok();
    purchases(&site, "105,700001,1900,2026-01-07,6").ok();
    site.expect(ROW, &["DE|1000|6"]);
    site.expect("SELECT plant FROM ods.purchase WHERE doc = '105'", &["1900"]);
    let row = &site.run("explain 105").ok().json["rows"][0];
    assert_eq!(fields(&row["mends"], "column sent mended"), ["plant 1900 1000"]);
    assert!(row["because"][0].as_str().unwrap().starts_with("by the rule plant 1000"), "{row}");

    purchases(&site, "105,700001,2000,2026-01-07,6").ok();
    site.expect(ROW, &["HR|2000|6"]);
    purchases(&site, "105,700001,1900,2026-01-07,7").ok();
    site.expect(ROW, &[]);
    site.verify();
    undo(&site, 4).ok();
    site.expect(ROW, &["DE|1000|7"]);
    site.verify();
}

fn mended_values_follow_later_rules_masters_and_mappings(engine: Engine) {
    let site = shop(engine);
    mend(&site, "purchase --key 105 --set plant=3000 --set supplier=0000700002").ok();
    site.import("rules", "attribute,value,country\nplant,3000,DE\n", "").ok();
    assert_eq!(site.held(), ["purchase missing_master 700002 DE 1"]);
    site.load("supplier", "id,name\n700001,Birch Logistics\n700002,Beech Tools\n", "").ok();
    site.expect(ROW, &["DE|3000|5"]);
    site.import("mappings", &format!("{MAPPING}supplier,DE,700002,1002,main\n"), "--accept-warnings").ok();
    site.expect("SELECT supplier FROM dwh.purchase WHERE doc = 105", &["1002"]);
    site.run("explain 105").says("supplier 700002 is 1002 by a main mapping");
    site.verify();
}

fn a_rejected_line_is_mended_for_every_extract(engine: Engine) {
    let site = shop(engine);
    let (bad, day) = ("105,700001,1000,2026-02-30,5", "SELECT day FROM dwh.purchase WHERE doc = 105");
    purchases(&site, bad).exits(3);
    assert_eq!(fields(&site.run("explain 105").ok().json["rows"], "state line"), ["rejected 3", "held 3"]);
    let change = mend(&site, "purchase --key 105 --set day=28.02.2026").change();
    site.expect(day, &["2026-02-28"]);
    site.verify();
    take_back(&site, change).ok();
    assert_eq!(site.held(), ["purchase invalid 2026-02-30 - 1", "purchase no_country 1900 - 1"]);
    site.verify();

    let change = mend(&site, "purchase --key 105 --set day=2026-02-27").change();
    purchases(&site, bad).ok().counts("rejected=0 unchanged=2");
    purchases(&site, "105,700001,1000,2026-02-30,6").ok();
    site.expect("SELECT day, amount FROM dwh.purchase WHERE doc = 105", &["2026-02-27|6"]);
    take_back(&site, change).exits(1).says("no longer the one");
    purchases(&site, "105,700001,1000,,6").ok();
    site.expect("SELECT COUNT(*) FROM dwh.purchase WHERE doc = 105 AND day IS NOT NULL", &["0"]);
    site.verify();
    undo(&site, 6).ok();
    site.expect(day, &["2026-02-27"]);
    purchases(&site, "105,700001,1000,2026-02-31,6").exits(3);
    mend(&site, "purchase --key 105 --set day=2026-03-01").ok();
    site.expect(day, &["2026-03-01"]);
    site.verify();
}

fn a_runs_sums_have_the_mended_amount(engine: Engine) {
    let site = shop(engine);
    purchases(&site, "105,700001,1900,2026-01-07,5\n106,700001,1000,2026-01-08,68O.41").exits(3);
    mend(&site, "purchase --key 106 --set amount=680.41").ok();
    purchases(&site, "105,700001,1900,2026-01-07,5\n106,700001,1000,2026-01-08,7").ok();
    let changes = |run: i64| site.run(&format!("runs {run} --changes")).ok().json.to_string();
    assert!(changes(3).matches("680.41").count() >= 2, "{}", changes(3));
    undo(&site, 4).ok().says("to 680.41");
    undo(&site, 3).ok().says("add up to 680.41");
    site.verify();
}

fn lines_that_never_come_again_are_placed(engine: Engine) {
    for mode in ["mode = 'delta'", "mode = 'slice'\nslice = ['week']"] {
        let feed =
            one_feed(&format!("kind = 'fact'\n{mode}"), "id = 'text'\nweek = 'text'\nn = 'integer'\nday = 'date'");
        let site = Site::new(engine, &feed, "DE");
        site.load("t", "id,week,n,day\na,1,1,2026-01-01\nb,1,x,never\nc,1,1,2026-01-01\n", "").exits(3);
        mend(&site, "t --key b --set n=2").exits(1).says("mend day in the same change");
        let change = mend(&site, "t --key b --set n=2 --set day=2026-01-02").change();
        site.expect("SELECT n, day FROM dwh.t WHERE id = 'b'", &["2|2026-01-02"]);
        site.verify();
        take_back(&site, change).ok();
        site.expect("SELECT id FROM ods.t", &["a", "c"]);
        assert_eq!(site.held(), ["t invalid x - 1"]);
        site.verify();
    }
}

fn with_a_reject(engine: Engine) -> Site {
    let site = Site::new(engine, &one_feed(FACT, "id = 'text'\nn = 'integer'"), "DE");
    site.load("t", "id,n\na,1\nb,x\nc,1\n", "").exits(3);
    site
}

fn an_emptied_cell_is_mended_anew(engine: Engine) {
    let site = with_a_reject(engine);
    mend(&site, "t --key b --set n=2").ok();
    site.load("t", "id,n\na,1\nb,\nc,1\n", "").ok();
    site.expect("SELECT id FROM dwh.t WHERE n IS NULL", &["b"]);
    mend(&site, "t --key b --set n=3").ok();
    site.expect("SELECT n FROM dwh.t WHERE id = 'b'", &["3"]);
    site.verify();
}

fn a_mend_is_undone_after_its_run(engine: Engine) {
    let site = with_a_reject(engine);
    let change = mend(&site, "t --key b --set n=2").change();
    undo(&site, 1).ok();
    site.expect("SELECT id FROM dwh.t", &[]);
    take_back(&site, change).ok();
    site.expect("SELECT source_key FROM keybridge.mends", &[]);
    assert!(site.held().is_empty());
    site.verify();
}

fn a_mend_waits_for_approval(engine: Engine) {
    let site = with_a_reject(engine);
    let definition = std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap();
    site.write("keybridge.toml", format!("approval = true\n{definition}"));
    site.run("apply").ok();
    let proposal = mend(&site, "t --key b --set n=2").json["proposal"].as_i64().unwrap();
    site.expect("SELECT id FROM ods.t", &["a", "c"]);
    site.expect("UPDATE keybridge.changes SET author = 'a colleague'", &[]);
    site.run(&format!("proposal approve {proposal} -m fine")).ok();
    site.expect("SELECT n FROM dwh.t WHERE id = 'b'", &["2"]);
    site.verify();
}

fn a_mended_date_leaves_the_window(engine: Engine) {
    let feed = one_feed("kind = 'fact'\nwindow = { column = 'day', days = 30 }", "id = 'text'\nday = 'date'");
    let site = Site::new(engine, &feed, "DE");
    site.load("t", "id,day\na,2020-02-27\nb,2020-02-30\nc,2020-02-28\n", "--as-of 2020-03-01").exits(3);
    mend(&site, "t --key b --set day=2020-02-29").ok();
    site.load("t", "id,day\nd,2020-05-30\n", "--as-of 2020-06-01 --allow-deletes").ok().counts("deleted=0");
    site.expect("SELECT day FROM dwh.t WHERE id = 'b'", &["2020-02-29"]);
}

fn what_cannot_be_mended_says_why(engine: Engine) {
    let site = shop(engine);
    mend(&site, "purchase --key 105 --set doc=7").exits(1).says("part of the key");
    mend(&site, "purchase --key 105 --set plnt=7").exits(2).says("plant");
    mend(&site, "purchase --key 105 --set day=2026-02-30").exits(1).says("day");
    mend(&site, "purchase --key 104 --key 105 --set plant=1000").exits(1).says("has no row");
    let rows = "105,700001,1900,2026-01-07,5\n106,700001,1000,2026-01-07,5\n106,700001,1000,2026-01-07,6\n,700001,1000,2026-01-07,1";
    site.load("purchase", &format!("{PURCHASE}101,700001,1000,2026-01-05,1\n{rows}\n"), "--allow-rejects").exits(3);
    mend(&site, "purchase --key 106 --set amount=5").exits(1).says("another line");
    mend(&site, "purchase --cause invalid --set amount=5").exits(1).says("no key");
}

fn formulas_and_checks_see_the_mend(engine: Engine) {
    let columns =
        "id = 'text'\nnet = 'decimal'\nunits = 'integer'\nprice = { type = 'decimal', compute = 'net / units' }";
    let site = Site::new(engine, &one_feed(&format!("{FACT}\nchecks = {{ positive = 'price > 0' }}"), columns), "DE");
    let extract = "id,net,units\na,6,-2\nb,6,0\nc,1,1\n";
    site.load("t", extract, "").exits(3);
    mend(&site, "t --key a --set price=3").exits(1).says("computed");
    mend(&site, "t --key a --set units=0").exits(1).says("price");
    mend(&site, "t --key a b --set units=2").ok();
    site.load("t", extract, "").ok();
    site.expect("SELECT id, price FROM dwh.t", &["a|3", "b|3", "c|1"]);
    site.verify();
}

fn a_header_carries_its_items(engine: Engine) {
    let items = "[feeds.item]\nkind = 'fact'\nsource = 'item.csv'\nmode = 'delta'\nkey = ['doc', 'n']\n\
                 country = { parent = 'purchase', on = ['doc'] }\namount = { column = 'net' }\n\
                 [feeds.item.columns]\ndoc = { domain = 'document' }\nn = 'integer'\nnet = 'decimal'\n";
    let site = Site::retail(engine, &format!("{RETAIL}{items}"));
    site.load("supplier", "id,name\n700001,Birch Logistics\n", "").ok();
    purchases(&site, "105,700001,1900,2026-01-07,5").ok();
    site.load("item", "doc,n,net\n105,1,5\n", "").ok();
    mend(&site, "purchase --key 105 --set plant=2000 --set day=2026-03-01").ok();
    site.expect("SELECT country_code, net FROM dwh.item", &["HR|5"]);
    assert_eq!(fields(&site.run("reconcile item").ok().json["groups"], "country month placed"), ["HR 2026-03 5"]);
    site.verify();
}

fn a_masters_past_stays_mended(engine: Engine) {
    let site = Site::new(engine, &one_feed("", "id = 'text'\ncity = 'text'\nname = 'text'"), "DE");
    site.load("t", "id,city,name\na,Kln,A\n", "--as-of 2020-01-01").ok();
    mend(&site, "t --key a --set city=Köln").ok();
    for (year, row) in [(2021, "Kln,B"), (2022, "Bonn,B"), (2023, "Kln,C"), (2024, "Kln,D")] {
        site.load("t", &format!("id,city,name\na,{row}\n"), &format!("--as-of {year}-01-01")).ok();
        site.verify();
    }
    site.expect("SELECT city, name FROM dwh.t_versions", &["Bonn|B", "Kln|C", "Kln|D", "Köln|A", "Köln|B"]);
}

fn mends_outlast_purge_and_stop_a_harmful_apply(engine: Engine) {
    let feed = one_feed(&format!("{FACT}\nkeep = '1 day'"), "id = 'text'\nn = 'integer'\nremark = 'text'");
    let site = Site::new(engine, &feed, "DE");
    site.load("t", "id,n,remark\na,1,\nb,1,\n", "--as-of 2020-01-01").ok();
    site.run("purge").ok();
    let change = mend(&site, "t --key a --set n=2 --set remark=late").change();
    site.run("purge").ok();
    site.expect("SELECT id, n FROM ods.t", &["a|1"]);
    site.verify();
    let definition = std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap();
    site.write("keybridge.toml", definition.replace("remark = 'text'", ""));
    site.run("apply").exits(1).says("is mended");
    site.write("keybridge.toml", definition);
    take_back(&site, change).ok();
    site.expect("SELECT id, n FROM dwh.t", &["a|1", "b|1"]);
}

fn erasing_reaches_mends_and_notes(engine: Engine) {
    let site = Site::new(engine, &one_feed(FACT, "id = 'text'\nname = 'text'\nn = 'integer'"), "DE");
    site.load("t", "id,name,n\na,zzsent,1\nb,zzrejected,x\nc,other,1\n", "").exits(3);
    mend(&site, "t --key a --set name=zzmended").ok();
    site.run_args(&["held", "note", "--feed", "t", "-m", "ask zzrejected"]).ok();
    for key in ["a", "b"] {
        site.run(&format!("erase t {key} --column name -m request --accept-warnings")).ok();
    }
    for (table, text) in [
        ("mends", "sent || mended"),
        ("rejects", "cells"),
        ("held_notes", "note"),
        ("change_rows", "before || after"),
        ("changes", "summary || outcome"),
    ] {
        site.expect(&format!("SELECT COUNT(*) FROM keybridge.{table} WHERE {text} LIKE '%zz%'"), &["0"]);
    }
    mend(&site, "t --key a --set name=again").exits(1).says("erased");
    mend(&site, "t --key b --set n=1").ok();
    site.expect("SELECT id, name FROM dwh.t", &["a|", "b|", "c|other"]);
    site.verify();
}

fn a_note_stays_with_its_group(engine: Engine) {
    let site = shop(engine);
    let notes = || fields(&site.run("held").ok().json["groups"], "note owner");
    site.run("held note --feed purchase --value 01900 -m asked").ok();
    site.run("held note --feed purchase --cause no_country --owner Ana").ok();
    site.run("held note --feed purchase -m other --dry-run").ok();
    site.run("held note --feed purchase --cause collision -m other").exits(1);
    purchases(&site, "105,700001,1900,2026-01-07,6").ok();
    site.run("rebuild").ok();
    assert_eq!(notes(), ["asked Ana"]);
    site.run_args(&["held", "note", "--feed", "purchase", "-m", "", "--owner", ""]).ok();
    assert_eq!(notes(), [" "]);
}
