//! Matching: which records are compared, what is committed, what is never offered again, and the doubtful mark.

use std::collections::BTreeSet;

use keybridge::backend::{Backend, Change, Dataset, Intent, MatchAnswer, MatchRequest, Offset, Query, Workspace};
use keybridge::model::steward::{Role, StewardTable};

use crate::support::migration::{Migration, Pair};
use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};
use crate::{NONE, fields};

on_both_engines!(
    the_sure_pairs_are_committed_and_undone,
    refusals_are_logged_and_last,
    refusals_wait_for_approval,
    a_master_of_another_country_is_a_warning,
    the_largest_amount_comes_first,
    held_masters_are_offered_and_settled_ones_are_not,
    adopted_history_and_listed_ids_are_read,
    several_feeds_make_one_record,
    each_year_is_matched_apart,
    an_alias_alone_becomes_the_main,
    wrong_mappings_are_doubtful_and_right_ones_are_not,
    records_that_outgrow_a_chosen_memory_are_refused,
);

const DOMAIN: &str = "[domains.s]\nleading_zeros = 'ignore'\n";
const PAIRS: &str = "SELECT country, new_id, old_id, role FROM ref.mappings";

fn suppliers(engine: Engine) -> Site {
    let columns = "id = { domain = 's' }\nland = 'text'\nname = 'text'\ncity = 'text'\nvat = 'text'";
    let feed = one_feed("country = { column = 'land' }\nlabel = 'name'", columns);
    let site = Site::new(engine, &format!("{DOMAIN}{feed}"), "DE HR");
    let trees = "Aspen Beech Cedar Elder Hazel Larch Maple Olive Poplar Rowan".split(' ').enumerate();
    let others: Vec<_> =
        trees.map(|(nth, tree)| format!("{tree} Foods,Kiel,DE{:09}", 7919 * (nth + 3).pow(5))).collect();
    let old: String = others.iter().enumerate().map(|(nth, other)| format!("{},{other}\n", 100 + nth)).collect();
    let new: String = others.iter().enumerate().map(|(nth, other)| format!("{},DE,{other}\n", 800 + nth)).collect();
    let old = format!(
        "id,name,city,vat\n1,Müller Getränke GmbH,Köln,DE811111119\n3,Kranich Bau KG,Hof,DE833333337\n\
         4,KRANICH BAU,Hof,DE833333337\n5,Jadran Vino,Split,\n{old}"
    );
    site.history("t", "DE", &old, "").ok();
    let new = format!(
        "id,land,name,city,vat\n701,DE,GETRAENKE MUELLER,Koeln,DE811111119\n703,DE,Kranich Bau GmbH,Hof,DE833333337\n\
         705,HR,Jadran Vino,Split,\n{new}"
    );
    site.load("t", &new, "").ok();
    site
}

fn backend(site: &Site) -> Backend {
    Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap()
}

/// As `old new`, without the ten plain pairs of [`suppliers`].
fn offered(site: &Site, domain: &str) -> Vec<String> {
    let mut pairs = fields(&site.run(&format!("match {domain}")).ok().json["matches"], "old_id new_id");
    pairs.retain(|pair| !pair.contains(" 80"));
    pairs
}

fn the_sure_pairs_are_committed_and_undone(engine: Engine) {
    let site = suppliers(engine);
    assert_eq!(offered(&site, "s"), ["1 701", "3 703", "4 703"]);
    site.run_args(&["match", "s"]).ok().says("1 Müller Getränke GmbH").says("vat is the same").says("13 found");
    assert_eq!(fields(&site.run("match s --country hr").ok().json["matches"], "old_id"), NONE);
    site.run("match s --country XX").exits(2);
    site.run("match s -m idle").exits(2);
    site.run("match s --accept").exits(2).says("reason");
    site.run("match s --accept -m test").refused(&["restates"]);
    site.run("match s --accept --dry-run --accept-warnings").ok();
    site.expect(PAIRS, &[]);

    let change = site.run("match s --accept -m test --accept-warnings").ok().change();
    site.expect("SELECT role, COUNT(*) FROM ref.mappings GROUP BY 1", &["alias|1", "main|12"]);
    assert_eq!(offered(&site, "s"), NONE);
    site.verify();
    site.run(&format!("undo {change} -m back --accept-warnings")).ok();
    assert_eq!(offered(&site, "s"), ["1 701", "3 703", "4 703"]);
}

fn refusals_are_logged_and_last(engine: Engine) {
    let site = suppliers(engine);
    let refuse = "match s --country de --reject 001=0701 --no-successor 4 -m other";
    site.run(&format!("{refuse} --dry-run")).ok();
    assert_eq!(offered(&site, "s").len(), 3);
    let change = site.run(refuse).ok().says("1 pair rejected, 1 old ID without a successor").change();
    assert_eq!(offered(&site, "s"), ["3 703"]);
    assert_eq!(site.run(refuse).ok().json["added"], 0);
    site.run(&format!("log {change}")).ok().says("refused matches");
    site.run(&format!("undo {change} -m back")).ok();
    assert_eq!(offered(&site, "s").len(), 3);
    site.run(&format!("undo {change} -m again")).refused(&["stale"]);

    site.run("match s --no-successor 4 -m test").exits(2).says("--country");
    site.run("match s --country DE --no-successor 44 -m test").refused(&["unknown_old_id"]);
    site.run("match s --country DE --reject 1=7011 -m test").refused(&["invalid"]);
    site.import("mappings", &format!("{MAPPING}s,DE,701,1,\n"), "--accept-warnings").ok();
    site.run("match s --country DE --no-successor 1 -m test").says("is mapped to 701").refused(&["invalid"]);
}

fn refusals_wait_for_approval(engine: Engine) {
    let site = suppliers(engine);
    let definition = std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap();
    site.write("keybridge.toml", format!("approval = true\n{definition}"));
    site.run("apply").ok();
    let proposal = site.run("match s --country DE --no-successor 1 -m closed").ok().json["proposal"].as_i64().unwrap();
    assert_eq!(offered(&site, "s").len(), 3);
    site.db.sql("UPDATE keybridge.changes SET author = 'a colleague'");
    site.run(&format!("proposal approve {proposal} -m agreed")).ok();
    assert_eq!(offered(&site, "s"), ["3 703", "4 703"]);
}

fn a_master_of_another_country_is_a_warning(engine: Engine) {
    let site = suppliers(engine);
    let map = |new_id: &str, options| site.import("mappings", &format!("{MAPPING}s,DE,{new_id},5,\n"), options);
    map("999", "--dry-run").ok();
    map("705", "").says("only in HR").refused(&["other_country"]);
    map("705", "--accept-warnings").ok();
}

fn the_largest_amount_comes_first(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.history("purchase", "DE", &format!("{PURCHASE}8,65934,10,2019-05-01,600.1\n9,65934,10,2019-05-01,0.2\n"), "")
        .ok();
    site.load("supplier", "id,name\n7,Aspen Foods\n8,Beech Tools\n9,Alder Packaging\n10,Jadran Vino\n", "").ok();
    let matches = &site.run("match supplier").ok().json["matches"];
    let expected = [r#"DE 9 {"":"1100.3"}"#, r#"DE 7 {"":"1000"}"#, r#"HR 10 {"":"70"}"#, "DE 8 {}"];
    assert_eq!(fields(matches, "country new_id amounts"), expected);
    site.run("match document").exits(2).says("cannot be matched");

    site.import("mappings", &format!("{MAPPING}supplier,DE,7,1001,\n"), "--accept-warnings").ok();
    let coverage = backend(&site).coverage().unwrap();
    let shares: Vec<_> =
        coverage.iter().map(|it| (it.country.as_str(), it.ids.per_mille(), it.money[""].per_mille())).collect();
    assert_eq!(shares, [("DE", 250, 474), ("HR", 0, 0)]);
}

fn held_masters_are_offered_and_settled_ones_are_not(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", "id,name\n1001,Aspen Foods\n1002,Alder Packaging\n8,Beech Tools\n9,Jadran Vino\n", "").ok();
    site.load("supplier", "id,name\n1001,Aspen Foods\n1002,Alder Packaging\n8,Beech Tools\n", "--allow-deletes").ok();
    site.import("mappings", &format!("{MAPPING}supplier,DE,8,900,rekey\n"), "--accept-warnings").ok();
    assert_eq!(offered(&site, "supplier"), ["1001 1001", "65934 1002"]);
    let mut backend = backend(&site);
    let queue = backend.match_queue(&MatchRequest::default()).unwrap();
    let accept = |at| queue.decision(at, MatchAnswer::Accept(queue.get(at).new_id.clone(), Role::Main));
    let intent = Intent { reason: "test".into(), ..Intent::default() };
    assert!(backend.commit(&Change::Matches(vec![accept(0), accept(1)]), &intent).unwrap().committed);
    assert_eq!(site.held(), ["supplier collision 1001 HR 1"]);
}

fn adopted_history_and_listed_ids_are_read(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE HR");
    site.db.sql("CREATE TABLE theirs (id text, name text)");
    site.db.sql("INSERT INTO theirs VALUES ('0011', 'Aspen Foods'), ('12', 'Beech Tools')");
    site.run("history adopt supplier theirs --country DE").ok();
    site.run(&format!(
        "history ids supplier {} --country HR",
        site.write("ids.csv", "id,label\n21,Jadran Vino\n22,\n")
    ))
    .ok();
    site.load("supplier", "id,name\n7,Aspen Foods\n8,Jadran Vino\n", "").ok();
    assert_eq!(offered(&site, "supplier"), ["11 7", "21 8"]);
    let mut backend = backend(&site);
    let queue = backend.match_queue(&MatchRequest::default()).unwrap();
    for found in [queue.get(0), queue.get(1)] {
        assert_eq!(backend.paired_cells(found.scope, found.old_id, found.new_id).unwrap()[0].old, found.new_name);
    }
}

fn several_feeds_make_one_record(engine: Engine) {
    let master = one_feed("country = 'all'", "id = { domain = 's' }\nean = 'text'");
    let texts = "[feeds.texts]\nkind = 'text'\nmode = 'full'\nkey = ['id', 'language']\nlabel = 'text'\n\
        country = { language = 'language' }\n[feeds.texts.columns]\nid = { references = 't' }\nlanguage = 'text'\n\
        text = 'text'\n";
    let site = Site::new(engine, &format!("{DOMAIN}{master}{texts}"), "");
    site.import("countries", "country,languages\nHR,HR\n", "").ok();
    site.history("t", "HR", "id,ean\n2,4006381333931\n", "").ok();
    site.run(&format!("history ids s {} --country HR", site.write("ids.csv", "id,label\n2,Mlijeko trajno\n"))).ok();
    site.load("t", "id,ean\n7,3850102314126\n8,4006381333931\n", "").ok();
    site.load("texts", "id,language,text\n8,DE,Haltbare Milch\n8,HR,Mlijeko trajno\n9,HR,Mlijeko trajno\n", "").ok();
    assert_eq!(offered(&site, "s"), ["2 8"]);
    let mut backend = backend(&site);
    let queue = backend.match_queue(&MatchRequest::default()).unwrap();
    let cells = backend.paired_cells(queue.get(0).scope, &"2".into(), &"8".into()).unwrap();
    let cells: Vec<_> = cells.iter().map(|cell| format!("{}|{}|{}", cell.column, cell.old, cell.new)).collect();
    assert_eq!(cells, ["text|Mlijeko trajno|Mlijeko trajno", "ean|4006381333931|4006381333931"]);
    assert!(queue.candidates(0).iter().all(|candidate| candidate.id != "9"), "a text alone makes no master");
}

fn each_year_is_matched_apart(engine: Engine) {
    let columns = "id = { domain = 's', year = 'year' }\nyear = 'integer'\nname = 'text'";
    let feed = one_feed("key = ['id', 'year']\nlabel = 'name'", columns);
    let site = Site::new(engine, &format!("{DOMAIN}yearly = true\n{feed}"), "DE");
    site.history("t", "DE", "id,year,name\n1,2025,Spring Fair\n1,2026,Harvest Week\n", "").ok();
    site.load("t", "id,year,name\n7,2025,Spring Fair\n8,2026,Harvest Week\n9,2026,Spring Fair\n", "").ok();
    assert_eq!(fields(&site.run("match s").ok().json["matches"], "year old_id new_id"), ["2025 1 7", "2026 1 8"]);
    site.run("match s --country DE --no-successor 1 -m test").exits(2).says("year");
    site.run("match s --country DE --no-successor 1 --year 2025 -m test").ok();
    assert_eq!(offered(&site, "s"), ["1 8"]);
}

fn an_alias_alone_becomes_the_main(engine: Engine) {
    let site = suppliers(engine);
    let mut backend = backend(&site);
    let queue = backend.match_queue(&MatchRequest::default()).unwrap();
    let intent = Intent { reason: "test".into(), accept_warnings: true, ..Intent::default() };
    for (role, stored_as) in [(Role::Alias, "main"), (Role::Main, "alias")] {
        let at = (0..queue.len()).find(|at| *queue.get(*at).new_id == "703" && queue.get(*at).role == role).unwrap();
        let decision = queue.decision(at, MatchAnswer::Accept("703".into(), role));
        assert!(backend.commit(&Change::Matches(vec![decision]), &intent).unwrap().committed);
        site.expect(&format!("SELECT role FROM ref.mappings WHERE old_id = '{}'", queue.get(at).old_id), &[stored_as]);
    }
}

fn wrong_mappings_are_doubtful_and_right_ones_are_not(engine: Engine) {
    let migration = Migration::new(1);
    let site = migration.site(engine);
    let wrong = [&migration.namesakes[..], &migration.strangers].concat();
    let mut with_main = BTreeSet::new();
    let line = |(country, old, new): &Pair| {
        format!("supplier,{country},{new},{old},{}\n", if with_main.insert(*new) { "main" } else { "alias" })
    };
    let lines: String = migration.truth.iter().chain(&wrong).map(line).collect();
    site.import("mappings", &format!("{MAPPING}{lines}"), "--accept-warnings").ok();

    let query = Query { filter: "doubt=doubtful".into(), ..Query::of(Dataset::Steward(StewardTable::Mappings)) };
    let rows = backend(&site).page(&query, Offset::FromStart(0), 1000).unwrap().rows;
    let doubtful: BTreeSet<_> = rows.iter().map(|row| format!("{} {}", row[4], row[3])).collect();
    let flagged =
        |pairs: &[Pair]| pairs.iter().filter(|(_, old, new)| doubtful.contains(&format!("{old} {new}"))).count();
    assert!(flagged(&migration.truth) * 100 <= migration.truth.len() * 2, "{} right ones", flagged(&migration.truth));
    for pairs in [&migration.namesakes, &migration.strangers] {
        assert!(flagged(pairs) * 100 >= pairs.len() * 98, "only {} of {}", flagged(pairs), pairs.len());
    }
}

fn records_that_outgrow_a_chosen_memory_are_refused(engine: Engine) {
    let feed = one_feed("label = 'name'", "id = { domain = 's' }\nname = 'text'");
    let site = Site::new(engine, &format!("{DOMAIN}{feed}"), "DE");
    site.history("t", "DE", "id,name\n1,Aspen\n", "").ok();
    let name = "x".repeat(100_000);
    site.load("t", &format!("id,name\n{}", (700..800).map(|id| format!("{id},{name}\n")).collect::<String>()), "").ok();
    site.run("match s --memory 1").exits(1).says("needs about 3 MiB").says("raise --memory");
    site.run("match s --memory 3").ok();
}
