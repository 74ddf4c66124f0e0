//! `FEED_as_adopted`: a country's rows in the shape of its adopted table.

use crate::adoption::{adopt, table};
use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed, restored};
use crate::team::Team;

on_both_engines!(
    it_has_the_rows_of_the_countrys_view,
    replaced_documents_take_their_items_along,
    loaded_values_are_spelled_as_the_table_spells_them,
    padded_ids_lose_the_zeros_that_the_table_lacks,
    languages_are_spelled_as_the_table_spells_them,
    no_value_is_cut_or_rounded,
    what_is_no_number_is_never_shown_as_one,
    it_follows_the_definition_and_the_table,
    the_longest_name_of_a_feed_has_its_views,
    an_upgrade_learns_the_spellings,
);

const VIEW: &str = "SELECT * FROM dwh_de.t_as_adopted";

fn it_has_the_rows_of_the_countrys_view(engine: Engine) {
    let site = Site::new(engine, &RETAIL.replace("\"hold\"", "\"infer\""), "DE HR");
    site.import("rules", "attribute,value,country\nplant,1000,DE\nplant,2000,HR\n", "").ok();
    let rows = "('Aspen', '0000001001', 'old'), ('Alder', '0000065934', 'keep')";
    let suppliers = table(&site, "K", r#""Na""me" VARCHAR(35), nr CHAR(10), note TEXT"#, rows);
    let rows = "(10.5, '0000001001', 1), (4, '0000065934', 2)";
    let facts = table(&site, "B", "wert NUMERIC(9, 2), lief CHAR(10), doc INTEGER", rows);
    adopt(&site, "supplier", &suppliers, r#"--column id=nr --column name=Na"me"#).ok();
    adopt(&site, "purchase", &facts, "--column supplier=lief --column amount=wert").ok();
    site.import("mappings", &format!("{MAPPING}supplier,DE,500,1001,main\n"), "").ok();
    site.load("supplier", "id,name\n500,Aspen AG\n65934,Collides\n7,Elm\n", "").ok();
    let lines = "9,500,1000,2026-01-05,100\n2,7,1000,2026-01-05,7\n10,88,1000,2026-01-05,3\n11,7,2000,2026-01-05,9\n";
    site.load("purchase", &format!("{PURCHASE}{lines}"), "").ok().counts("held=1");

    let masters = ["Aspen AG|0000001001|", "Alder|0000065934|keep", "Elm|0000000007|", "|0000000088|"];
    site.expect("SELECT * FROM dwh_de.supplier_as_adopted", &masters);
    site.expect("SELECT COUNT(*) FROM dwh_de.supplier", &["4"]);
    let report = "SELECT k.nr, SUM(b.wert) FROM dwh_de.purchase_as_adopted b \
                  JOIN dwh_de.supplier_as_adopted k ON k.nr = b.lief GROUP BY k.nr";
    site.expect(report, &["0000001001|110.5", "0000065934|4", "0000000088|3"]);
    site.expect("SELECT SUM(amount) FROM dwh_de.purchase", &["117.5"]);
    assert!(site.db.try_sql("SELECT * FROM dwh_hr.supplier_as_adopted").is_err());
    site.verify();
}

const ORDERS: &str = r#"
[domains.order]
leading_zeros = "ignore"
[feeds.head]
kind = "fact"
mode = "full"
window = "all"
key = ["nr"]
country = "DE"
replaces_legacy = true
columns = { nr = { domain = "order" } }
[feeds.item]
kind = "fact"
mode = "full"
window = "all"
key = ["nr", "pos"]
country = { parent = "head", on = ["nr"] }
columns = { nr = { domain = "order" }, pos = "integer", net = "decimal" }
"#;

fn replaced_documents_take_their_items_along(engine: Engine) {
    let site = Site::new(engine, ORDERS, "DE");
    adopt(&site, "head", &table(&site, "H", "nr INTEGER", "(1), (2)"), "").ok();
    let items = table(&site, "I", "net NUMERIC, nr INTEGER, pos INTEGER", "(5, 1, 1), (6, 1, 2), (7, 2, 1)");
    adopt(&site, "item", &items, "").ok();
    site.import("mappings", &format!("{MAPPING}order,DE,901,1,main\n"), "").ok();
    site.load("head", "nr\n901\n", "").ok();
    site.load("item", "nr,pos,net\n901,1,12\n", "").ok();
    let both = |heads: &[&str], items: &[&str]| {
        for ending in ["", "_as_adopted"] {
            site.expect(&format!("SELECT nr FROM dwh_de.head{ending}"), heads);
            site.expect(&format!("SELECT nr, net FROM dwh_de.item{ending}"), items);
        }
    };
    both(&["1", "2"], &["1|12", "2|7"]);
    site.load("head", "nr\n902\n", "--allow-deletes").ok();
    both(&["2", "902"], &["2|7"]);
}

fn loaded_values_are_spelled_as_the_table_spells_them(engine: Engine) {
    let ours = "id = 'integer'\nsap = 'date'\nnumber = 'date'\niso = 'date'\nat = 'timestamp'\n\
                x = 'boolean'\nyn = 'boolean'\nbit = 'boolean'";
    let site = Site::new(engine, &one_feed("", ours), "DE");
    let theirs =
        "id VARCHAR(4), sap CHAR(8), number INTEGER, iso TEXT, at TEXT, x VARCHAR(1), yn CHAR(1), bit SMALLINT";
    let rows = "('0001', '20190501', 20190501, '2019-05-01', '2019-05-01 10:00:00', 'X', 'n', 1), \
                ('0002', '00000000', NULL, NULL, NULL, '', 'n', 0)";
    adopt(&site, "t", &table(&site, "A", theirs, rows), "").ok();
    let lines = "7,2026-01-05,2026-01-06,2026-01-07,2026-01-08 10:20:30,1,1,1\n123456,,,,,,0,0\n";
    site.load("t", &format!("id,sap,number,iso,at,x,yn,bit\n{lines}"), "").ok();
    let style = if engine == Engine::Postgres { "SET DateStyle = German; " } else { "" };
    let loaded = ["0007|20260105|20260106|2026-01-07|2026-01-08 10:20:30|X|y|1", "123456|00000000|||||n|0"];
    site.expect(&format!("{style}{VIEW} WHERE id > '0002'"), &loaded);
    site.expect("SELECT id FROM dwh_de.t_as_adopted WHERE x <> 'X'", &["0002", "123456"]);
    site.expect("SELECT id FROM dwh_de.t_as_adopted WHERE number > 20260000", &["0007"]);
    site.verify();
}

fn padded_ids_lose_the_zeros_that_the_table_lacks(engine: Engine) {
    for (kind, old) in [("INTEGER", "1001"), ("VARCHAR(10)", "'1001'")] {
        let site = Site::new(engine, &RETAIL.replace("stored_as = \"integer\"", "width = 10"), "DE");
        adopt(&site, "supplier", &table(&site, "K", &format!("id {kind}"), &format!("({old})")), "").ok();
        site.load("supplier", "id,name\n7,Elm\n", "").ok();
        site.expect("SELECT * FROM dwh_de.supplier_as_adopted", &["1001", "7"]);
        site.verify();
    }
}

fn languages_are_spelled_as_the_table_spells_them(engine: Engine) {
    let texts = "kind = 'text'\nkey = ['id', 'lang']\ncountry = { language = 'lang' }";
    for english in ["E", "en", "EN"] {
        let site = Site::new(engine, &one_feed(texts, "id = 'text'\nlang = 'text'"), "DE");
        adopt(&site, "t", &table(&site, "T", "id TEXT, lang TEXT", &format!("('a', '{english}')")), "").ok();
        site.load("t", "id,lang\nb,EN\n", "").ok();
        site.expect(&format!("SELECT id FROM dwh_de.t_as_adopted WHERE lang = '{english}'"), &["a", "b"]);
    }
}

fn no_value_is_cut_or_rounded(engine: Engine) {
    let ours = "id = 'integer'\nname = 'text'\ncode = 'text'\nprice = 'decimal'\nwhole = 'decimal'\n\
                rough = 'decimal'\nday = 'timestamp'";
    let site = Site::new(engine, &one_feed("", ours), "DE");
    let theirs = "id SMALLINT, name VARCHAR(5), code CHAR(2), price NUMERIC(4, 2), whole INTEGER, rough REAL, day DATE";
    adopt(&site, "t", &table(&site, "A", theirs, "(1, 'Aspen', 'ab', 1.5, 2, 123456.75, NULL)"), "").ok();
    let line = "5000000000,Birch Logistics,abc,1234.567,0.4,1234567.89,2026-01-05 10:20:30";
    site.load("t", &format!("id,name,code,price,whole,rough,day\n{line}\n"), "").ok();
    site.expect(VIEW, &["1|Aspen|ab|1.5|2|123456.75|", &line.replace(',', "|")]);
    site.verify();
}

fn what_is_no_number_is_never_shown_as_one(engine: Engine) {
    let site = Site::new(engine, &one_feed("", "id = 'text'\nplant = 'text'"), "DE");
    let theirs = table(&site, "A", "id INTEGER, plant INTEGER", "(1, 10)");
    adopt(&site, "t", &theirs, "").ok();
    site.load("t", "id,plant\n7,0010\n", "").ok();
    site.expect(&format!("{VIEW} WHERE plant = 10"), &["1|10", "7|10"]);
    site.verify();
    site.load("t", "id,plant\n7,K7\n007,1.5x\n8,99999999999999999999\n", "").ok();
    let whole = ["1|10", "7|K7", "007|1.5x", "8|99999999999999999999"];
    if engine == Engine::Postgres {
        site.expect(VIEW, &["1|10", "7|", "|", "8|"]);
        site.run("verify")
            .exits(1)
            .says("plant is a column of numbers, and shows NULL for 3 loaded values")
            .says("007");
        site.db.sql(&format!("CREATE VIEW wider AS SELECT CAST(id AS text), CAST(plant AS text) FROM {theirs}"));
        adopt(&site, "t", "wider", "--accept-warnings").change();
    }
    site.expect(VIEW, &whole);
    site.verify();
}

fn it_follows_the_definition_and_the_table(engine: Engine) {
    let columns = "id = 'integer'\nunused = 'text'";
    let site = Site::new(engine, &one_feed("", columns), "DE");
    let theirs = table(&site, "A", "city VARCHAR(9), id INTEGER", "('Bonn', 1)");
    adopt(&site, "t", &theirs, "").ok();
    // Removing a column makes the feed's tables and views anew.
    site.write("keybridge.toml", one_feed("", "id = 'integer'\ncity = 'text'"));
    site.run("apply").change();
    site.db.sql(&format!("CREATE VIEW report AS {VIEW}"));
    site.load("t", "id,city\n2,Graz\n", "").ok();
    site.expect(VIEW, &["Bonn|1", "|2"]);
    adopt(&site, "t", &theirs, "--accept-warnings").change();
    site.import("countries", "country\nAT\n", "").ok();
    site.expect("SELECT * FROM report", &["Bonn|1", "Graz|2"]);

    site.db.sql(&format!("ALTER TABLE {theirs} ADD COLUMN note TEXT DEFAULT 'old'"));
    site.run("verify").exits(1).says("does not have the columns");
    adopt(&site, "t", &theirs, "").change();
    site.expect(VIEW, &["Bonn|1|old", "Graz|2|"]);
    site.verify();

    site.db.sql("DROP VIEW report");
    site.db.sql("DROP VIEW dwh_de.t_as_adopted");
    site.db.sql(&format!("ALTER TABLE {theirs} DROP COLUMN note"));
    site.run("verify").exits(1).says("t_as_adopted is missing");
    adopt(&site, "t", &theirs, "").change();
    site.expect(VIEW, &["Bonn|1", "Graz|2"]);
    site.verify();
}

fn the_longest_name_of_a_feed_has_its_views(engine: Engine) {
    let feed = "f".repeat(54);
    let site = Site::new(engine, &one_feed("", "id = 'integer'").replace("feeds.t", &format!("feeds.{feed}")), "DE");
    adopt(&site, &feed, &table(&site, "A", "id INTEGER", "(1)"), "").ok();
    site.load(&feed, "id\n2\n", "").ok();
    site.expect(&format!("SELECT id FROM dwh_de.{feed}_as_adopted"), &["1", "2"]);
    site.expect(&format!("SELECT country_code, id FROM ods.{feed}_by_country"), &["DE|2"]);
    site.verify();
}

fn an_upgrade_learns_the_spellings(engine: Engine) {
    let site = restored("1", engine);
    if engine == Engine::Sqlite {
        site.db.sql("DROP TABLE kreditor");
        site.db.sql("CREATE TABLE kreditor (id TEXT, name TEXT)");
        site.db.sql("INSERT INTO kreditor VALUES ('000000001001', 'Aspen')");
    }
    site.run("status").ok();
    let count = |view: &str| site.db.sql(&format!("SELECT COUNT(*) FROM dwh_at.{view}"));
    assert_eq!(count("supplier_as_adopted"), count("supplier"));
    if engine == Engine::Sqlite {
        assert_ne!(count("supplier_loaded"), ["0"]);
        site.expect("SELECT DISTINCT length(id) FROM dwh_at.supplier_as_adopted WHERE id NOT LIKE '-%'", &["12"]);
    }
}

#[test]
fn columns_keep_their_types_on_postgres() {
    let ours = "id = 'integer'\nname = 'text'\nday = 'date'\nblocked = 'boolean'\ntoken = 'text'";
    let site = Site::new(Engine::Postgres, &one_feed("", ours), "DE");
    site.db.sql("CREATE DOMAIN needed AS varchar(3) NOT NULL; CREATE DOMAIN nested AS needed");
    site.db.sql("CREATE TYPE mood AS ENUM ('good')");
    let theirs = "id BIGINT, name VARCHAR(9) COLLATE \"C\", day DATE, blocked BOOLEAN, token UUID, \
                  note nested, mood mood, tags INTEGER[], bits BIT(3), weight REAL";
    let row = "(1, 'a', '2019-05-01', false, NULL, 'abc', 'good', '{1}', B'101', 0.1)";
    adopt(&site, "t", &table(&site, "A", theirs, row), "").ok();
    site.load("t", "id,name,day,blocked,token\n2,b,2026-01-05,X,none\n", "").ok();
    site.expect(VIEW, &["1|a|2019-05-01|f||abc|good|{1}|101|0.1", "2|b|2026-01-05|t|none|||||"]);
    let types = "SELECT string_agg(format_type(atttypid, NULL), ', ' ORDER BY attnum) FROM pg_attribute \
                 WHERE attrelid = 'dwh_de.t_as_adopted'::regclass";
    site.expect(
        types,
        &["bigint, character varying, date, boolean, text, character varying, mood, integer[], bit, real"],
    );
    site.verify();
}

#[test]
fn undeclared_columns_reach_only_those_who_are_granted_the_view_on_postgres() {
    let team = Team::of(Site::new(Engine::Postgres, RETAIL, "DE"));
    team.db.sql(
        "CREATE TABLE kreditor (id INTEGER, iban TEXT, note TEXT); INSERT INTO kreditor VALUES (1, 'DE12', 'old')",
    );
    team.db.sql(&format!("GRANT SELECT (id, note) ON kreditor TO {}", team.role("steward")));
    team.run_as("anna", "history adopt supplier kreditor --country DE").change();
    team.db.sql("ALTER TABLE kreditor RENAME TO former");
    team.run_as("bea", "history adopt supplier --country DE --renamed former").change();
    team.run_as("cron", &format!("load supplier {}", team.write("new.csv", "id,name\n7,Elm\n"))).ok();
    let read = |query: &str| team.sql_as("bi", query).unwrap();
    assert_eq!(read("SELECT country_code, id FROM ods.supplier_by_country"), ["DE|7"]);
    team.run_as("bi", "verify").ok();
    assert!(team.sql_as("bi", "SELECT * FROM dwh_de.supplier_as_adopted").is_err());
    team.db.sql(&format!("GRANT SELECT ON dwh_de.supplier_as_adopted TO {}", team.role("reader")));
    assert_eq!(read("SELECT * FROM dwh_de.supplier_as_adopted ORDER BY id"), ["1|old", "7|"]);

    // The script grants the whole table, so the view is made anew, and must get its rights again.
    team.grant();
    team.run_as("anna", "history adopt supplier former --country DE").change();
    assert_eq!(read("SELECT * FROM dwh_de.supplier_as_adopted ORDER BY id"), ["1|DE12|old", "7||"]);
    assert!(team.sql_as("cron", "SELECT * FROM dwh_de.supplier_as_adopted").is_err());
    team.run_as("cron", "verify").ok();
}
