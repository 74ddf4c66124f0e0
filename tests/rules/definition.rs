//! The definition file: its errors, set-up on first use, and the names that it generates.

use crate::support::{Engine, RETAIL, Site, one_feed};

on_both_engines!(a_steward_needs_only_the_database, schemas_can_be_named, names_must_not_clash);

/// What to replace in the retail definition, by what, and then the error's line, message and hint.
const FAULTS: &[(&str, &str, u32, &str, &str)] = &[
    ("stored_as = \"integer\"", "stored = \"integer\"", 4, "unknown key", "stored_as"),
    ("stored_as = \"integer\"", "stored_as = \"intger\"", 4, "is not a choice", "\"integer\""),
    ("stored_as = \"integer\"", "stored_as = integer", 4, "", "double quotes"),
    ("leading_zeros = \"ignore\"\n", "", 2, "`leading_zeros` is missing", "\"keep\""),
    ("\"ignore\"", "\"keep\"", 3, "only be kept in text", "stored_as"),
    ("\"integer\"", "\"integer\"\nwidth = 10", 5, "only text has a width", "remove"),
    ("stored_as = \"integer\"", "width = 0", 4, "out of range", "1 to 200"),
    ("\"integer\"", "\"integer\"\nyearly = \"yes\"", 5, "true or false", "without quotes"),
    ("\"integer\"", "\"integer\"\nsequence_digits = 2", 5, "belongs to a codec", "base24"),
    ("\"integer\"", "\"integer\"\ncodec = \"base24\"\nalphabet = \"ABC\"", 6, "24 different", "0123"),
    ("\"integer\"", "\"integer\"\ncodec = \"base24\"\nrenumbered = false", 5, "do not keep their number", "remove"),
    ("\n[domains.supplier]", "default_language = \"QQ\"\n[domains.supplier]", 1, "is no language", "EN"),
    ("\n[domains.supplier]", "schemas = { ods = \"keybridge\" }\n[domains.supplier]", 1, "reserved", "another"),
    ("mode = \"full\"\n", "", 10, "`mode` is missing", "delta"),
    ("key = [\"id\"]", "key = [\"di\"]", 14, "no column \"di\"", "\"id\""),
    ("key = [\"id\"]", "key = [\"id\", \"id\"]", 14, "stands twice", "once"),
    ("key = [\"id\"]", "key = []", 14, "1 to 16 columns", "one row"),
    ("\"all\"", "\"Germany\"", 15, "neither", "\"DE\""),
    ("kind = \"master\"", "kind = \"text\"", 15, "only texts", "language"),
    ("label = \"name\"", "release = \"manual\"", 16, "facts only", "remove"),
    ("label = \"name\"", "filter = { mandt = [] }", 16, "empty list", "name a value"),
    ("\"supplier.csv\"", "\"postgres://u:secret@db/erp\"", 12, "may hold a password", "url_env"),
    ("label = \"name\"", "read = { decimal = \"x\" }", 16, "read.decimal", "files.md"),
    ("{ domain = \"supplier\" }", "{ domain = \"suplier\" }", 18, "no domain", "\"supplier\""),
    ("{ domain = \"supplier\" }", "{ domain = \"supplier\", type = \"text\" }", 18, "exactly one", "keep"),
    (
        "{ domain = \"supplier\" }",
        "{ domain = \"supplier\", missing = \"infer\" }",
        18,
        "only a reference",
        "references",
    ),
    ("{ domain = \"supplier\" }", "{ domain = \"supplier\", year = \"name\" }", 18, "yearly domain", "yearly = true"),
    ("name = \"text\"", "name = \"text\"\nid_key = \"text\"", 20, "two columns", "`from`"),
    ("name = \"text\"", "name = \"text\"\n_run = \"text\"", 20, "reserved", "from ="),
    ("name = \"text\"", "name = { references = \"supplier\" }", 19, "in a circle", "`domain`"),
    ("{ domain = \"supplier\" }", "\"text\"", 31, "not a master whose key", "domain"),
    ("window = \"all\"\n", "", 21, "`window` is missing", "days = 90"),
    ("\"full\"\nwindow = \"all\"", "\"delta\"\nwindow = { column = \"day\", days = 9 }", 25, "delete_when", "remove"),
    ("window = \"all\"", "window = { column = \"plant\", days = 9 }", 25, "plant is text", "date"),
    ("{ rule = \"plant\", column = \"plant\", date = \"day\" }", "\"all\"", 27, "count many times", "rule"),
    (
        "{ rule = \"plant\", column = \"plant\", date = \"day\" }",
        "{ parent = \"supplier\" }",
        27,
        "both facts",
        "references",
    ),
    ("{ column = \"amount\" }", "{ column = \"day\" }", 28, "day is date", "decimal"),
    ("key = [\"doc\"]", "key = [\"plant\"]\nreplaces_legacy = true", 27, "no mapping can reach", "domain"),
    ("day = \"date\"", "day = { type = \"date\", sap_currency = \"plant\" }", 33, "only an amount", "decimal"),
    ("\"bigint\"", "\"bigint\"\nyearly = true", 31, "`year` is missing", "fiscal year"),
];

#[track_caller]
fn refused(site: &Site, definition: &str, (line, message, hint): (u32, &str, &str)) {
    site.write("keybridge.toml", definition);
    let answer = site.run("status").exits(2);
    let part = |name: &str| answer.json["error"][name].as_str().unwrap();
    assert_eq!(part("place"), format!("keybridge.toml, line {line}"), "{}", answer.said);
    assert!(part("message").contains(message) && part("hint").contains(hint), "{message} {hint} {}", answer.said);
    assert!(part("hint").trim() == part("hint") && !answer.said.contains("secret"), "{}", answer.said);
}

#[test]
fn each_fault_has_its_line_and_a_hint() {
    let site = Site::new(Engine::Sqlite, "", "");
    for (sound, faulty, line, message, hint) in FAULTS {
        refused(&site, &RETAIL.replacen(sound, faulty, 1), (*line, message, hint));
    }
    let yearly = "[domains.d]\nleading_zeros = 'ignore'\nyearly = true\n".to_owned()
        + one_feed("", "id = { domain = 'd', year = 'y' }\ny = 'integer'").as_str();
    refused(&site, &yearly, (7, "start again each year", "add \"y\""));
    let item = one_feed("kind = 'fact'\nmode = 'delta'\ncountry = { parent = 'purchase', on = ['id'] }", "id = 'text'");
    refused(&site, &(RETAIL.to_owned() + item.as_str()), (39, "whole key of purchase", "doc"));
    let shared_dummy = one_feed("", "id = { references = 'supplier', missing = 'unassigned' }");
    refused(&site, &(RETAIL.to_owned() + shared_dummy.as_str()), (42, "dummy's key", "infer"));
    assert!(!std::path::Path::new(site.db.url().unwrap()).exists(), "a faulty definition sets nothing up");
}

fn a_steward_needs_only_the_database(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let exported = site.run_args(&["export", "purchase"]).ok().said;
    std::fs::remove_file(site.path().join("keybridge.toml")).unwrap();
    assert_eq!(site.run_args(&["export", "purchase"]).ok().said, exported, "the columns keep their order");
    site.import("countries", "country\nAT\n", "").ok();
    site.load("supplier", "id,name\n7,Elm\n", "").ok();
    site.expect("SELECT * FROM dwh_at.supplier", &["AT|7|Elm|7|7|AT:7|0|0"]);
    site.run("apply").exits(2).says("there is no keybridge.toml");
}

fn schemas_can_be_named(engine: Engine) {
    let schemas = "schemas = { warehouse = 'mart', ods = 'raw', reference = 'lookup' }\n";
    let site = Site::new(engine, &(schemas.to_owned() + one_feed("", "id = 'text'").as_str()), "DE");
    site.load("t", "id\nx\n", "").ok();
    let dot = if engine == Engine::Sqlite { "_" } else { "." };
    let tables = format!("mart{dot}t a, mart_de{dot}t b, raw{dot}t c, lookup{dot}countries d");
    site.expect(&format!("SELECT a.id, b.id, c.id, d.name FROM {tables}"), &["x|x|x|Germany"]);
}

fn names_must_not_clash(engine: Engine) {
    let feed = one_feed("", "id = 'text'");
    let site = Site::new(engine, &(feed.clone() + feed.replace("feeds.t", "feeds.t_held").as_str()), "");
    site.run("status").exits(2).says("another generated name");
    site.write("keybridge.toml", &feed);
    site.run("apply").ok();
    site.db.sql("CREATE TABLE dwh.theirs (id integer)");
    site.write("keybridge.toml", feed.clone() + feed.replace("feeds.t", "feeds.theirs").as_str());
    site.run("apply").exits(2).says("did not make");
}

#[test]
fn the_option_overrides_the_variable_which_overrides_the_file() {
    let site = Site::new(Engine::Sqlite, "database = 'file.db'", "");
    let made = |variable: &str, arguments: &[&str]| {
        let mut command = site.command();
        command.env("KEYBRIDGE_DATABASE", variable).arg("apply").args(arguments);
        Site::answer(command).ok();
        ["option.db", "variable.db", "file.db"].map(|name| site.path().join(name).exists())
    };
    assert_eq!(made("variable.db", &["--database", "option.db"]), [true, false, false]);
    assert_eq!(made("variable.db", &[]), [true, true, false]);
    assert_eq!(made("", &[]), [true, true, true]);
}
