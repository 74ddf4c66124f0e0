//! `history adopt`: a user's table is read where it stands, under its own names and types.

use crate::support::{Answer, Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};
use crate::team::own_table;

on_both_engines!(
    a_table_with_its_own_names_and_types_serves_as_history,
    a_view_is_adopted_and_undone,
    changed_ids_fail_verify_until_adopted_again,
    what_would_be_misread_fails_verify_when_it_comes_later,
    zero_padded_keys_keep_their_index,
    a_small_key_keeps_its_index,
    values_are_converted_as_a_file_would_be,
    what_would_be_misread_is_refused,
    a_blank_key_part_is_an_empty_one,
    adopted_texts_are_shown_as_imported_ones_are,
    adopted_and_imported_history_exclude_each_other,
);

pub fn table(site: &Site, name: &str, columns: &str, rows: &str) -> String {
    let name = own_table(site, name);
    site.db.sql(&format!("CREATE TABLE {name} ({columns})"));
    site.db.sql(&format!("INSERT INTO {name} VALUES {rows}"));
    name
}

pub fn adopt(site: &Site, feed: &str, table: &str, options: &str) -> Answer {
    site.run(&format!("history adopt {feed} {table} --country DE {options}"))
}

fn plan(site: &Site, query: &str) -> String {
    let explain = if site.db.engine == Engine::Sqlite { "EXPLAIN QUERY PLAN" } else { "EXPLAIN" };
    site.db.sql(&format!("{explain} {query}")).join("\n")
}

/// Enough rows that a planner prefers an index where it can use one. `key` is an expression of `n`.
fn indexed_table(site: &Site, kind: &str, key: &str) -> String {
    let name = own_table(site, "Kreditor");
    site.db.sql(&format!("CREATE TABLE {name} (id {kind}, name VARCHAR(35))"));
    site.db.sql(&format!(
        "INSERT INTO {name} WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 2000) \
         SELECT {key}, 'Supplier ' || n FROM s"
    ));
    site.db.sql(&format!("CREATE INDEX their_index ON {name} (id)"));
    site.db.sql(&format!("ANALYZE {name}"));
    name
}

fn a_table_with_its_own_names_and_types_serves_as_history(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE HR");
    site.import("rules", "attribute,value,country\nplant,1000,DE\n", "").ok();
    let suppliers = table(
        &site,
        "Kreditor",
        r#""Nr" CHAR(10), "Na""me" VARCHAR(35)"#,
        "('0000001001', 'Aspen'), ('0000065934', 'Alder')",
    );
    let facts = table(
        &site,
        "Beleg",
        r#"doc INTEGER, "Lief" SMALLINT, "Wert" NUMERIC(9, 2)"#,
        "(1, 1001, 10.5), (2, 77, 4), (3, NULL, 1)",
    );
    adopt(&site, "supplier", &suppliers.replace('"', "").to_lowercase(), r#"--column id=nr --column name=Na"me"#).ok();
    adopt(&site, "purchase", &facts, "--column supplier=Lief").refused(&["no_amount"]);
    adopt(&site, "purchase", &facts, "--column supplier=Lief --column amount=Wert").ok();

    site.import("mappings", &format!("{MAPPING}supplier,DE,500,1001,main\n"), "").ok();
    site.load("supplier", "id,name\n500,Aspen AG\n77,Newcomer\n", "").ok();
    site.load("purchase", &format!("{PURCHASE}9,500,1000,2026-01-05,100\n2,500,1000,2026-01-05,7\n"), "").ok();
    site.expect("SELECT id, name, id_global FROM dwh_de.supplier", &["1001|Aspen AG|500", "65934|Alder|DE:65934"]);
    site.expect("SELECT supplier_global, SUM(amount) FROM dwh.purchase GROUP BY 1", &["500|110.5", "DE:77|4", "|1"]);
    site.expect("SELECT id, country_code, _causes FROM dwh.supplier_held", &["77|DE|collision"]);
    site.expect("SELECT doc, _causes FROM dwh.purchase_held", &["2|collision"]);
    site.expect(&format!("SELECT * FROM {suppliers}"), &["0000001001|Aspen", "0000065934|Alder"]);
    assert_eq!(site.run("range check supplier 65000 66000 --country DE").json["hits"][0]["label"], "Alder");
    site.verify();
}

fn a_view_is_adopted_and_undone(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE");
    let all = table(&site, "All", "land TEXT, id INTEGER, name TEXT", "('DE', 1, 'Aspen'), ('AT', 2, 'Beech')");
    site.db.sql(&format!("CREATE VIEW german AS SELECT id, name FROM {all} WHERE land = 'DE'"));
    site.load("supplier", "id,name\n1,New one\n2,New two\n", "").ok();
    adopt(&site, "supplier", "german", "").refused(&["restates"]);
    let change = adopt(&site, "supplier", "german", "--accept-warnings").change();
    site.expect("SELECT id, name FROM dwh.supplier", &["1|Aspen", "2|New two"]);
    site.expect("SELECT id, name FROM dwh_de.supplier_legacy", &["1|Aspen"]);
    site.import("countries", "country,action\nDE,remove\n", "--accept-warnings").refused(&["in_use"]);

    let undo = site.run(&format!("undo {change} -m mistake")).change();
    site.expect("SELECT id, name FROM dwh.supplier", &["1|New one", "2|New two"]);
    site.expect("SELECT COUNT(*) FROM dwh_de.supplier_legacy", &["0"]);
    site.verify();
    site.db.sql("DROP VIEW german");
    site.run(&format!("undo {undo} -m again --accept-warnings")).refused(&["stale"]);
}

fn changed_ids_fail_verify_until_adopted_again(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE");
    let theirs = table(&site, "K", "nr INTEGER, name TEXT", "(1, 'Aspen'), (2, 'Beech')");
    adopt(&site, "supplier", &theirs, "--column id=nr").ok();
    assert_eq!(adopt(&site, "supplier", &theirs, "").ok().json["committed"], false);
    site.db.sql(&format!("UPDATE {theirs} SET nr = 3 WHERE nr = 2"));
    site.run("verify").exits(1).says("history adopt");
    adopt(&site, "supplier", &theirs, "").change();
    site.verify();
    site.load("supplier", "id,name\n2,Free now\n3,Taken now\n", "").ok();
    assert_eq!(site.held(), ["supplier collision 3 DE 1"]);
}

fn zero_padded_keys_keep_their_index(engine: Engine) {
    let site = Site::new(engine, &RETAIL.replace("stored_as = \"integer\"", "width = 10"), "DE HR");
    let theirs = indexed_table(&site, "CHAR(10)", "substr(CAST(10000000000 + n AS text), 2)");
    assert_eq!(adopt(&site, "supplier", &theirs, "").ok().json["notes"], serde_json::json!([]));
    site.import("mappings", &format!("{MAPPING}supplier,DE,500000,42,main\n"), "").ok();
    let query = "SELECT name, id_global FROM dwh.supplier WHERE id = '0000000042'";
    site.expect(query, &["Supplier 42|500000"]);
    assert!(plan(&site, query).contains("their_index"), "{}", plan(&site, query));
    site.verify();
}

fn a_small_key_keeps_its_index(engine: Engine) {
    let site = Site::new(engine, &RETAIL.replace("\"integer\"", "\"smallint\""), "DE HR");
    adopt(&site, "supplier", &indexed_table(&site, "SMALLINT", "n"), "").ok();
    for view in ["dwh.supplier", "dwh_de.supplier", "dwh.supplier_versions"] {
        let plan = plan(&site, &format!("SELECT * FROM {view} WHERE id = 42"));
        assert!(plan.contains("their_index"), "{plan}");
    }
}

#[test]
fn a_varchar_key_keeps_its_index_on_postgres() {
    let site = Site::new(Engine::Postgres, &RETAIL.replace("\"integer\"", "\"text\""), "DE HR");
    adopt(&site, "supplier", &indexed_table(&site, "VARCHAR(10)", "'K' || n"), "").ok();
    let plan = plan(&site, "SELECT * FROM dwh.supplier WHERE id = 'K42'");
    assert!(plan.contains("their_index"), "{plan}");
}

#[test]
fn an_index_that_cannot_serve_is_named_on_postgres() {
    let site = Site::new(Engine::Postgres, &RETAIL.replace("\"integer\"", "\"text\""), "DE");
    adopt(&site, "supplier", &table(&site, "A", "id SMALLINT", "(1)"), "").ok().says("cannot use its index");
}

#[test]
fn a_country_filter_reads_that_country_alone_on_postgres() {
    let site = Site::new(Engine::Postgres, RETAIL, "DE HR");
    adopt(&site, "purchase", &table(&site, "Beleg", "doc BIGINT, amount NUMERIC", "(1, 5)"), "").ok();
    adopt(&site, "supplier", &table(&site, "Kreditor", "id INTEGER", "(1)"), "").ok();
    for (view, theirs) in [("purchase", "Beleg"), ("supplier", "Kreditor"), ("supplier_versions", "Kreditor")] {
        let of =
            |country: &str| plan(&site, &format!("VERBOSE SELECT * FROM dwh.{view} WHERE country_code = '{country}'"));
        let (german, croatian) = (of("DE"), of("HR"));
        assert!(german.contains(theirs) && german.contains("dwh_de.") && !german.contains("dwh_hr."), "{german}");
        assert!(
            croatian.contains("dwh_hr.") && !croatian.contains("dwh_de.") && !croatian.contains(theirs),
            "{croatian}"
        );
    }
}

const TYPED: &str = "id = \"integer\"\nday = \"date\"\nblocked = \"boolean\"\nprice = \"decimal\"";

fn values_are_converted_as_a_file_would_be(engine: Engine) {
    let site = Site::new(engine, &one_feed("", TYPED), "DE");
    let rows = "('01', '20190501', 'Y', 123456.75), ('2', '00000000', 'n', 0.5), ('3', ' ', ' ', NULL)";
    adopt(&site, "t", &table(&site, "A", "id VARCHAR(4), day CHAR(8), blocked CHAR(1), price REAL", rows), "").ok();
    site.expect("SELECT id, day, blocked, price FROM dwh.t", &["1|2019-05-01|1|123456.75", "2||0|0.5", "3|||"]);
}

#[test]
fn times_do_not_depend_on_who_reads_them_on_postgres() {
    let site = Site::new(Engine::Postgres, &one_feed("", TYPED), "DE");
    let zoned = table(&site, "Zoned", "id INTEGER, day TIMESTAMPTZ", "(1, '2019-05-01 23:30+00')");
    adopt(&site, "t", &zoned, "").refused(&["invalid"]).says("AT TIME ZONE");
    adopt(&site, "t", &table(&site, "Plain", "id INTEGER, day TIMESTAMP", "(1, '2019-05-01 23:30')"), "").ok();
    site.expect("SET DateStyle = German; SELECT to_char(day, 'YYYY-MM-DD') FROM dwh.t", &["2019-05-01"]);
}

fn what_would_be_misread_fails_verify_when_it_comes_later(engine: Engine) {
    let site = Site::new(engine, &one_feed("", TYPED), "DE");
    let theirs = table(&site, "K", "id INTEGER, price TEXT", "(1, '1.5')");
    adopt(&site, "t", &theirs, "").ok();
    site.db.sql(&format!("UPDATE {theirs} SET price = '1,5'"));
    site.run("verify").exits(1).says("no plain decimal");
    site.db.sql(&format!("UPDATE {theirs} SET price = '2'"));
    site.verify();
    site.db.sql(&format!("INSERT INTO {theirs} VALUES (1, '3')"));
    site.run("verify").exits(1).says("several rows with the key");
}

fn what_would_be_misread_is_refused(engine: Engine) {
    let site = Site::new(engine, &one_feed("", TYPED), "DE");
    for (index, (columns, rows, words)) in [
        ("id INTEGER, day INTEGER", "(1, 20190501), (2, 0)", "no plain date"),
        ("id INTEGER, day TEXT", "(1, '01.05.2019')", "no plain date"),
        ("id INTEGER, blocked SMALLINT", "(1, 2)", "no plain boolean"),
        ("id INTEGER, blocked TEXT", "(1, 'oui')", "no plain boolean"),
        ("id INTEGER, price TEXT", "(1, '1,5')", "no plain decimal"),
        ("id TEXT", "('7'), ('007')", "several rows"),
        ("nr TEXT", "('7')", "--column id="),
    ]
    .into_iter()
    .enumerate()
    {
        adopt(&site, "t", &table(&site, &format!("T{index}"), columns, rows), "").refused(&["invalid"]).says(words);
    }
    adopt(&site, "t", "nowhere", "").exits(2).says("no table or view");

    let site = Site::new(engine, RETAIL, "DE");
    site.load("supplier", "id,name\n1,New\n", "").ok();
    for (name, kind, id) in [("Letters", "TEXT", "'K1'"), ("Wide", "BIGINT", "3000000000")] {
        adopt(&site, "supplier", &table(&site, name, &format!("id {kind}"), &format!("({id})")), "")
            .exits(1)
            .says("stored_as");
    }
    site.expect("SELECT id FROM dwh.supplier", &["1"]);
}

fn a_blank_key_part_is_an_empty_one(engine: Engine) {
    let feed =
        one_feed("kind = \"fact\"\nwindow = \"all\"\nkey = [\"id\", \"part\"]", "id = \"text\"\npart = \"text\"");
    let site = Site::new(engine, &feed, "DE");
    adopt(&site, "t", &table(&site, "A", "id TEXT, part TEXT", "('a', ''), ('b ', 'x')"), "").ok();
    site.load("t", "id,part\na,\nb,x\n", "").ok().counts("held=2");
    site.expect("SELECT COUNT(*) FROM dwh.t", &["2"]);
}

fn adopted_texts_are_shown_as_imported_ones_are(engine: Engine) {
    let texts = "kind = 'text'\nkey = ['id', 'lang']\ncountry = { language = 'lang' }";
    let feed = one_feed(texts, "id = 'text'\nlang = 'text'\nname = 'text'");
    let site = Site::new(engine, &(feed.replace("feeds.t", "feeds.imported") + feed.as_str()), "");
    site.import("countries", "country,languages\nDE,DE\n", "").ok();
    let rows = [("a", "EN"), ("a", "DE"), ("b", "FR"), ("b", "EN"), ("c", "IT"), ("c", "FR"), ("d", "IT")];
    let lines = rows.map(|(id, language)| format!("{id},{language},x\n")).concat();
    site.history("imported", "DE", &format!("id,lang,name\n{lines}"), "").ok();
    let values = rows.map(|(id, language)| format!("('{id}', '{language}', 'x')")).join(", ");
    adopt(&site, "t", &table(&site, "Texts", "id TEXT, lang TEXT, name TEXT", &values), "").ok();
    for view in ["dwh.imported", "dwh.t", "dwh_de.t_as_adopted"] {
        site.expect(&format!("SELECT id, lang FROM {view}"), &["a|DE", "b|EN", "c|FR", "d|IT"]);
    }
    // A search for each row would read a table without an index as many times as it has rows.
    let plan = plan(&site, "SELECT * FROM dwh.t");
    let scan = if engine == Engine::Sqlite { "SCAN theirs" } else { "on \"Texts\"" };
    assert_eq!(plan.matches(scan).count(), 1, "{plan}");
}

fn adopted_and_imported_history_exclude_each_other(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE");
    let theirs = table(&site, "K", "id INTEGER", "(1)");
    let import = site.history("supplier", "DE", "id\n5\n", "").change();
    adopt(&site, "supplier", &theirs, "").exits(1).says("undo those imports");
    site.run(&format!("undo {import} -m replaced")).ok();
    adopt(&site, "supplier", &theirs, "").ok();
    site.history("supplier", "DE", "id\n5\n", "").exits(1);
    site.expect("SELECT id FROM dwh.supplier", &["1"]);
}
