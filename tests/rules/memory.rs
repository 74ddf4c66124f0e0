//! More rows, versions and groups than fit in a batch give the same results as few.

use crate::NONE;
use crate::support::{Engine, RETAIL, Site, one_feed};

on_both_engines!(
    wide_masters_keep_every_version,
    rows_of_many_columns_share_their_pages,
    totals_of_many_groups_stay_right,
    a_new_country_releases_only_what_waits_for_it,
    verify_finds_strays_beside_lost_rows
);

fn wide_masters_keep_every_version(engine: Engine) {
    let site = Site::new(engine, &one_feed("country = \"all\"", "id = \"text\"\nnote = \"text\""), "DE HR");
    let note = "x".repeat(20_000);
    for day in 1..=4 {
        let rows: String = (0..60).map(|id| format!("{id},{day}{note}\n")).collect();
        site.load("t", &format!("id,note\n{rows}"), &format!("--memory 0 --as-of 2026-01-0{day}")).ok();
    }
    let by_day = "SELECT substr(note, 1, 1), COUNT(*) FROM dwh.t_versions GROUP BY 1";
    site.expect(by_day, &["1|120", "2|120", "3|120", "4|120"]);
    site.import("countries", "country\nAT\n", "--memory 0").ok();
    site.run("runs undo 4 -m back --accept-warnings --memory 0").ok();
    site.expect(by_day, &["1|180", "2|180", "3|180"]);
    site.run("verify --memory 0").ok();
}

fn rows_of_many_columns_share_their_pages(engine: Engine) {
    let names: Vec<_> = (0..60).map(|column| format!("c{column}")).collect();
    let definition = one_feed("", &format!("id = 'text'\n{} = 'text'", names.join(" = 'text'\n")));
    let site = Site::new(engine, &definition, "DE");
    let rows: String = (0..1000).map(|id| format!("{id}{}\n", ",twenty letters of it".repeat(60))).collect();
    site.load("t", &format!("id,{}\n{rows}", names.join(",")), "").ok();
    if engine == Engine::Sqlite {
        // Each row stands in the journal and in its country.
        site.expect("SELECT page_count < 1000 FROM pragma_page_count", &["1"]);
    }
    site.write("keybridge.toml", format!("{definition}more = 'text'\n"));
    site.run("apply").ok();
    site.load("t", &format!("id,{},more\n{}", names.join(","), rows.replace('\n', ",x\n")), "").ok();
    site.expect("SELECT COALESCE(more, '-'), COUNT(*) FROM dwh.t_versions GROUP BY 1", &["-|1000", "x|1000"]);
    site.verify();
}

fn totals_of_many_groups_stay_right(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    // Each group's two rows lie far apart, so that its total is spilled twice.
    let rows: String =
        (0..9000).map(|row| format!("{},{},1000,2026-01-05,0.5\n", 100_000 + row, 800_000 + row % 4500)).collect();
    site.load("purchase", &format!("doc,supplier,plant,day,amount\n{rows}"), "--memory 1").ok().counts("held=9000");
    let held = site.held();
    assert_eq!(held.len(), 4500);
    assert!(held.iter().all(|group| group.ends_with(" DE 2")), "{held:?}");
    site.run("verify --memory 1").ok();
    site.run("held release --feed purchase --as inferred -m now --memory 1").ok();
    assert_eq!(site.held(), NONE);
    site.expect("SELECT COUNT(*) FROM dwh.supplier WHERE _inferred = 1", &["4500"]);
    site.run("verify --memory 1").ok();
}

fn a_new_country_releases_only_what_waits_for_it(engine: Engine) {
    let definition = RETAIL.replace(r#"{ rule = "plant", column = "plant", date = "day" }"#, r#"{ column = "plant" }"#);
    let site = Site::new(engine, &definition, "DE");
    site.load("supplier", "id,name\n7,Elm\n", "").ok();
    let rows = "1,7,DE,2026-01-05,1\n2,7,FR,2026-01-05,1\n3,8,FR,2026-01-05,1\n";
    site.load("purchase", &format!("doc,supplier,plant,day,amount\n{rows}"), "").ok().counts("held=2");
    let added = site.import("countries", "country\nFR\n", "").ok().change();
    assert_eq!(site.held(), ["purchase missing_master 8 FR 1"]);
    site.load("supplier", "id,name\n7,Elm\n8,Fir\n", "").ok();
    site.expect("SELECT country_code, doc FROM dwh.purchase", &["DE|1", "FR|2", "FR|3"]);
    site.run(&format!("undo {added} -m back --accept-warnings")).ok();
    assert_eq!(site.held(), ["purchase no_country FR - 2"]);
    site.verify();
}

/// The table has as many rows as before.
fn verify_finds_strays_beside_lost_rows(engine: Engine) {
    let site = Site::new(engine, &one_feed("", "id = \"text\""), "DE");
    site.load("t", "id\n1\n2\n", "").ok();
    site.db.sql("UPDATE dwh_de.t_loaded SET _source_key = '3' WHERE _source_key = '2'");
    site.run("verify").exits(1).says("1 row that no source row accounts for").says("1 source key not as placed");
    site.run("rebuild").ok();
    site.verify();
}
