//! An adopted table is renamed, or its name comes to lead to keybridge's own rows.

use crate::adoption::adopt;
use crate::support::{Answer, Engine, RETAIL, Site};

on_both_engines!(
    a_name_that_leads_to_us_is_refused,
    a_view_that_takes_the_name_too_early_stops_loads,
    an_adopted_view_that_comes_to_read_ours_stops_loads,
    renamed_tables_are_followed_together,
    only_the_renamed_table_is_followed,
    an_adoption_is_undone_after_its_table_was_renamed,
    another_table_takes_the_name,
);

const PUT_IN_PLACE: &str = "CREATE VIEW kreditor AS SELECT * FROM dwh_de.supplier_as_adopted";

fn create(site: &Site, name: &str, rows: &str) {
    site.db.sql(&format!("CREATE TABLE {name} (nr INTEGER, name TEXT)"));
    site.db.sql(&format!("INSERT INTO {name} VALUES {rows}"));
}

/// With the number of the adoption.
fn adopted(engine: Engine) -> (Site, i64) {
    let site = Site::new(engine, RETAIL, "DE AT");
    create(&site, "kreditor", "(1, 'Aspen')");
    let change = adopt(&site, "supplier", "kreditor", "--column id=nr").change();
    site.load("supplier", "id,name\n7,Elm\n", "").ok();
    (site, change)
}

fn follow(site: &Site, name: &str) -> Answer {
    adopt(site, "supplier", "", &format!("--renamed {name}"))
}

fn a_name_that_leads_to_us_is_refused(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE HR");
    site.load("supplier", "id,name\n7,Elm\n", "").ok();
    let ours =
        ["dwh.supplier", "dwh_hr.supplier", "dwh_de.supplier_loaded", "ods.supplier", "keybridge.journal_supplier"];
    for (index, ours) in ours.into_iter().enumerate() {
        site.db.sql(&format!("CREATE VIEW near{index} AS SELECT id, name FROM {ours}"));
        site.db.sql(&format!("CREATE VIEW far{index} AS SELECT * FROM (SELECT * FROM near{index}) inner_rows"));
        for view in ["near", "far"] {
            let refusal = adopt(&site, "supplier", &format!("{view}{index}"), "--accept-warnings");
            refusal.refused(&["invalid"]).says("leads to keybridge's own");
        }
    }
    let own = if engine == Engine::Sqlite { "keybridge_historic_ids" } else { "keybridge.historic_ids" };
    adopt(&site, "supplier", own, "").refused(&["invalid"]).says("is keybridge's own");
    site.expect("SELECT id_key FROM dwh.supplier", &["DE:7", "HR:7"]);

    // A column that is named like a view of ours leads nowhere.
    create(&site, "kreditor", "(1, 'Aspen')");
    site.db.sql("CREATE VIEW harmless AS SELECT nr AS id, name AS dwh_supplier, name AS near0 FROM kreditor");
    adopt(&site, "supplier", "harmless", "").change();
}

fn a_view_that_takes_the_name_too_early_stops_loads(engine: Engine) {
    let (site, _) = adopted(engine);
    site.db.sql("ALTER TABLE kreditor RENAME TO former");
    site.run("verify").exits(1).says("--renamed").says("former");
    site.load("supplier", "id,name\n7,Elm\n8,Fir\n", "").ok();

    site.db.sql(PUT_IN_PLACE);
    let more = "id,name\n7,Elm\n8,Fir\n9,Oak\n";
    let definition = std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap();
    site.write("keybridge.toml", format!("{definition}[publish.files]\nfolder = 'out'\n"));
    let refusals = [
        site.run("publish"),
        site.load("supplier", more, ""),
        site.run("verify"),
        site.run("rebuild"),
        site.import("countries", "country\nHR\n", ""),
        site.import("rules", "attribute,value,country\nplant,1000,DE\n", ""),
        adopt(&site, "supplier", "kreditor", "--accept-warnings"),
    ];
    for refusal in refusals {
        refusal.exits(1).says("leads to keybridge's own").says("--renamed");
    }
    let change = follow(&site, "former").change();
    site.load("supplier", more, "").ok().counts("held=0");
    site.expect("SELECT * FROM kreditor", &["1|Aspen", "7|Elm", "8|Fir", "9|Oak"]);
    site.run(&format!("undo {change} -m back")).refused(&["invalid"]);
    site.run("rebuild").ok();
    site.verify();
}

fn an_adopted_view_that_comes_to_read_ours_stops_loads(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE");
    create(&site, "kreditor", "(1, 'Aspen')");
    let replace = |query: &str| {
        if engine == Engine::Sqlite {
            site.db.sql("DROP VIEW IF EXISTS mine");
        }
        let or_replace = if engine == Engine::Sqlite { "" } else { "OR REPLACE" };
        site.db.sql(&format!("CREATE {or_replace} VIEW mine AS SELECT nr AS id, name FROM kreditor {query}"));
    };
    replace("");
    adopt(&site, "supplier", "mine", "").ok();
    replace("UNION ALL SELECT id, name FROM dwh_de.supplier_loaded");
    site.load("supplier", "id,name\n7,Elm\n", "").exits(1).says("leads to keybridge's own");
    replace("UNION ALL SELECT id, name FROM dwh.supplier");
    site.run("verify").exits(1).says("must not read keybridge's views");
    assert_ne!(site.load("supplier", "id,name\n7,Elm\n", "").status, 0);
    replace("");
    site.expect("SELECT id FROM dwh.supplier", &["1"]);
    site.verify();
}

fn renamed_tables_are_followed_together(engine: Engine) {
    let (site, _) = adopted(engine);
    create(&site, "lieferant", "(2, 'Beech')");
    site.run("history adopt supplier lieferant --country AT --column id=nr").ok();
    site.db.sql("ALTER TABLE kreditor RENAME TO former");
    site.db.sql("ALTER TABLE lieferant RENAME TO \"Früher\"");
    adopt(&site, "supplier", "kreditor", "--renamed former").ok().says("AT's supplier history also follows");
    assert_eq!(follow(&site, "former").ok().json["committed"], false);
    site.expect("SELECT id_key FROM dwh.supplier", &["DE:1", "AT:2", "DE:7", "AT:7"]);
    site.verify();
}

fn only_the_renamed_table_is_followed(engine: Engine) {
    let (site, _) = adopted(engine);
    create(&site, "other", "(2, 'Beech')");
    follow(&site, "other").exits(1).says("has not been renamed");
    site.db.sql("ALTER TABLE kreditor RENAME TO former");
    follow(&site, "other").exits(1).says("was renamed to");
    follow(&site, "nowhere").exits(2).says("no table or view");
    adopt(&site, "supplier", "other", "--renamed former").exits(2).says("was adopted as");
    adopt(&site, "purchase", "", "--renamed former").exits(2).says("no adopted table");
    site.expect("SELECT id FROM dwh_de.supplier", &["1", "7"]);
}

fn an_adoption_is_undone_after_its_table_was_renamed(engine: Engine) {
    let (site, adoption) = adopted(engine);
    site.db.sql("ALTER TABLE kreditor RENAME TO former");
    follow(&site, "former").change();
    site.db.sql(PUT_IN_PLACE);
    let undo = format!("undo {adoption} -m mistake");
    if engine == Engine::Postgres {
        site.run(&format!("{undo} --accept-warnings")).exits(2).says("view kreditor depends");
    }
    site.db.sql("DROP VIEW kreditor");
    site.run(&undo).refused(&["restates"]);
    site.run(&format!("{undo} --accept-warnings")).change();
    assert!(site.db.try_sql("SELECT * FROM dwh_de.supplier_as_adopted").is_err());
    site.expect("SELECT id FROM dwh_de.supplier", &["7"]);
    site.expect("SELECT * FROM former", &["1|Aspen"]);
    site.verify();
}

fn another_table_takes_the_name(engine: Engine) {
    let (site, _) = adopted(engine);
    site.db.sql("ALTER TABLE kreditor RENAME TO former");
    create(&site, "kreditor", "(1, 'Aspen AG')");
    site.run("verify").exits(1).says("the views read");
    adopt(&site, "supplier", "kreditor", "").change();
    for view in ["dwh_de.supplier", "dwh_de.supplier_as_adopted"] {
        site.expect(&format!("SELECT name FROM {view}"), &["Aspen AG", "Elm"]);
    }
    site.verify();
}
