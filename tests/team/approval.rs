//! Four eyes: with `approval`, no change takes effect until someone else approves it.

use keybridge::backend::{Intent, Outcome};
use keybridge::model::finding::Code;

use crate::support::{Answer, Engine, MAPPING, PURCHASE, RANGE, RETAIL, Site};
use crate::team::{Team, because, own_table};

on_both_engines!(
    a_proposal_waits_for_someone_else,
    every_kind_of_change_becomes_a_proposal,
    a_stale_proposal_is_refused_with_the_reason,
    an_edited_definition_does_not_get_round_it,
    new_ids_of_an_adopted_table_need_approval,
    history_is_checked_again_at_approval,
);

fn guarded(definition: &str) -> String {
    format!("approval = true\n{definition}")
}

/// One purchase is held for want of supplier 500, and supplier 1002 for a collision.
fn team(engine: Engine) -> Team {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", "id,name\n600,Cedar\n1002,Beech Tools\n", "").ok();
    site.load("purchase", &format!("{PURCHASE}9,500,1000,2026-01-05,100\n10,600,1000,2026-01-05,5\n"), "").ok();
    site.write("keybridge.toml", guarded(RETAIL));
    site.run("apply").change();
    Team::of(site)
}

#[track_caller]
fn proposed(answer: Answer) -> i64 {
    let answer = answer.ok();
    assert_eq!(answer.json["committed"], false, "{}", answer.said);
    answer.json["proposal"].as_i64().unwrap_or_else(|| panic!("no proposal in {}", answer.said))
}

fn approve(team: &Team, proposal: i64) -> Outcome {
    team.backend("bea").approve(proposal, &because("checked")).unwrap()
}

#[track_caller]
fn assert_refused(outcome: &Outcome, code: Code) {
    assert!(
        outcome.blocked && !outcome.committed && outcome.findings.iter().any(|finding| finding.code == code),
        "{outcome:?}"
    );
}

/// All that a change could alter.
fn state(site: &Site) -> Vec<Vec<String>> {
    let own = [
        "meta",
        "countries",
        "rules",
        "mappings",
        "ranges",
        "codes",
        "historic_ids",
        "adoptions",
        "decisions",
        "objects",
    ];
    let tables = own
        .map(|name| format!("keybridge.{name}"))
        .into_iter()
        .chain(["dwh.supplier", "dwh.purchase", "dwh.purchase_held"].map(String::from));
    let sorted = |table| {
        let mut rows = site.db.sql(&format!("SELECT * FROM {table}"));
        rows.sort();
        rows
    };
    tables.map(sorted).collect()
}

fn a_proposal_waits_for_someone_else(engine: Engine) {
    let team = team(engine);
    let mapping = format!("{MAPPING}supplier,DE,600,1001,main\n");
    team.import("mappings", &mapping, "").refused(&["restates"]);
    assert!(team.import("mappings", &mapping, "--accept-warnings --dry-run").ok().json["proposal"].is_null());
    let shown = team.import("mappings", &mapping, "--accept-warnings");
    let preview = shown.json["preview"].clone();
    let number = proposed(shown);
    assert_eq!(preview["moved"], 2);
    assert_eq!(team.run("proposal list").json["proposals"][0]["outcome"]["preview"], preview);
    team.run(&format!("proposal approve {number} --accept-warnings")).exits(1).says("nobody approves their own");
    team.run(&format!("undo {number} -m early")).exits(1);
    assert!(!team.backend("bea").approve(number, &Intent { dry_run: true, ..because("") }).unwrap().committed);
    team.expect("SELECT supplier FROM dwh.purchase WHERE doc = 10", &["600"]);

    assert_eq!(approve(&team, number).change, Some(number));
    team.expect("SELECT supplier FROM dwh.purchase WHERE doc = 10", &["1001"]);
    let decided =
        format!("SELECT status, comment FROM keybridge.changes WHERE change = {number} AND decided_by LIKE '%bea'");
    team.expect(&decided, &["committed|checked"]);
    assert!(team.backend("anna").approve(number, &because("twice")).is_err());

    let rejected = proposed(team.import("countries", "country\nAT\n", ""));
    team.run(&format!("proposal reject {rejected} -m later")).ok();
    assert!(team.backend("bea").approve(rejected, &because("")).unwrap_err().message.contains("rejected"));
    team.run("proposal list").ok().says("\"proposals\":[]");
    team.verify();
}

fn every_kind_of_change_becomes_a_proposal(engine: Engine) {
    let team = team(engine);
    team.write("at.csv", "country\nAT\n");
    team.write("ids.csv", "id\n31\n");
    team.db.sql("CREATE TABLE austrian (doc INTEGER, amount INTEGER)");
    if engine == Engine::Postgres {
        team.db.sql("GRANT SELECT ON austrian TO PUBLIC");
    }
    let mut last = 0;
    for command in [
        "import countries at.csv",
        "history import supplier ids.csv --country AT",
        "history ids document ids.csv --country HR",
        "history adopt purchase austrian --country AT",
        "held same --feed supplier --value 1002",
        "held release --feed purchase --as unassigned",
        "undo LAST",
        "held discard --feed purchase",
    ] {
        let before = state(&team);
        last = proposed(team.run(&format!("{} -m why --accept-warnings", command.replace("LAST", &last.to_string()))));
        assert_eq!(state(&team), before, "{command}");
        let outcome = approve(&team, last);
        assert!(outcome.committed && state(&team) != before, "{command}: {outcome:?}");
    }
    team.load("supplier", "id,name\n600,Cedar Ltd\n1002,Beech Tools\n", "").ok().counts("updated=1");
    team.verify();
}

fn a_stale_proposal_is_refused_with_the_reason(engine: Engine) {
    let team = team(engine);
    let propose = |table: &str, content: &str| proposed(team.import(table, content, ""));
    let [first, overlapping] =
        ["a,700000,799999", "b,750000,850000"].map(|range| propose("ranges", &format!("{RANGE}supplier,{range}\n")));
    let [name, other_name] =
        ["Deutschland", "Allemagne"].map(|name| propose("countries", &format!("country,name\nDE,{name}\n")));
    let harmless = propose("mappings", &format!("{MAPPING}supplier,DE,700,1001,main\n"));
    let discard = proposed(team.run("held discard --feed purchase -m test"));
    assert!(approve(&team, first).committed && approve(&team, name).committed);
    assert_refused(&approve(&team, overlapping), Code::Overlap);
    assert_refused(&approve(&team, other_name), Code::Stale);

    // The row that was to be discarded gets a version that its author never saw.
    team.load("purchase", &format!("{PURCHASE}9,500,1000,2026-01-05,999\n10,600,1000,2026-01-05,5\n"), "").ok();
    assert_refused(&approve(&team, discard), Code::Stale);

    // A warning that the author never saw needs the approver's own consent.
    team.load("supplier", "id,name\n600,Cedar\n1002,Beech Tools\n700,Aspen\n", "").ok();
    assert_refused(&approve(&team, harmless), Code::Restates);
    assert!(team.backend("bea").approve(harmless, &Intent { accept_warnings: true, ..because("") }).unwrap().committed);
    team.verify();
}

fn an_edited_definition_does_not_get_round_it(engine: Engine) {
    let (team, mut proposals) = (team(engine), Vec::new());
    let before = state(&team);
    for edited in [
        RETAIL.to_owned(),
        guarded(&RETAIL.replace("missing = \"hold\"", "missing = \"unassigned\"")),
        guarded(&RETAIL.replace("stored_as = \"integer\"", "stored_as = \"integer\"\nrenumbered = false")),
        guarded(&RETAIL.replace("label = \"name\"\n", "")),
        guarded(&format!("{RETAIL}buyer = {{ references = \"supplier\" }}\n")),
    ] {
        team.write("keybridge.toml", &edited);
        team.import("countries", "country\nAT\n", "").exits(2).says("apply");
        team.run("rebuild").exits(2).says("apply");
        proposals.push(proposed(team.run("apply --accept-warnings")));
        assert_eq!(state(&team), before, "{edited}");
    }
    team.write("keybridge.toml", RETAIL);
    assert!(approve(&team, proposals[0]).committed);
    assert_refused(&approve(&team, proposals[1]), Code::Stale);
    team.import("countries", "country\nAT\n", "").change();
}

#[test]
fn a_new_feed_needs_no_approval_but_its_country_does() {
    let team = team(Engine::Sqlite);
    team.run(&format!("feed add {} --country AT", team.write("plants.csv", "id,name\n1,Graz\n2,Linz\n"))).ok();
    team.expect("SELECT COUNT(*) FROM dwh.plants", &["0"]);
    team.expect("SELECT country FROM ref.countries", &["DE", "HR"]);
    assert_eq!(team.backend("bea").proposals().unwrap().len(), 1);
}

fn austrian_suppliers(team: &Team) -> String {
    assert!(approve(team, proposed(team.import("countries", "country\nAT\n", ""))).committed);
    let theirs = own_table(team, "K");
    team.db.sql(&format!("CREATE TABLE {theirs} AS SELECT CAST('1' AS text) AS id"));
    if team.db.engine == Engine::Postgres {
        team.db.sql(&format!("GRANT USAGE ON SCHEMA \"Old\" TO PUBLIC; GRANT SELECT ON {theirs} TO PUBLIC"));
    }
    theirs
}

fn new_ids_of_an_adopted_table_need_approval(engine: Engine) {
    let team = team(engine);
    let theirs = austrian_suppliers(&team);
    let adopt = format!("history adopt supplier {theirs} --country AT --accept-warnings");
    assert!(approve(&team, proposed(team.run(&adopt))).committed);
    team.db.sql(&format!("INSERT INTO {theirs} VALUES ('2')"));
    let again = proposed(team.run(&adopt));
    team.run("rebuild").ok();
    team.expect("SELECT id FROM keybridge.historic_ids WHERE country = 'AT'", &["1"]);
    assert!(approve(&team, again).committed);
    team.expect("SELECT id FROM keybridge.historic_ids WHERE country = 'AT'", &["1", "2"]);
}

fn history_is_checked_again_at_approval(engine: Engine) {
    let team = team(engine);
    let theirs = austrian_suppliers(&team);
    let adoption = proposed(team.run(&format!("history adopt supplier {theirs} --country AT")));
    team.db.sql(&format!("INSERT INTO {theirs} VALUES ('01')"));
    assert_refused(&approve(&team, adoption), Code::Invalid);

    let import = proposed(team.history("supplier", "HR", "id,name\n5,Lipa\n", ""));
    team.write("keybridge.toml", guarded(&RETAIL.replace("stored_as = \"integer\"", "width = 10")));
    assert!(approve(&team, proposed(team.run("apply"))).committed);
    assert_refused(&approve(&team, import), Code::Stale);
    assert!(approve(&team, proposed(team.history("supplier", "HR", "id,name\n5,Lipa\n", ""))).committed);
    team.verify();
}
