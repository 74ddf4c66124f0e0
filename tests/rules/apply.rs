//! A definition that changes.

use crate::support::{Engine, MAPPING, PURCHASE, RANGE, RETAIL, Site, one_feed};
use crate::{NONE, fields};

on_both_engines!(
    shows_its_plan_and_adds,
    widens_and_places_again,
    gives_a_key_a_domain,
    refuses_what_would_lose_data,
    refuses_to_read_keys_otherwise,
    reshapes_a_feed_without_rows
);

fn shows_its_plan_and_adds(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", "id,name\n7,Elm\n8,Fir\n", "").ok();
    let moved = RETAIL.replace("\"supplier.csv\"", "\"moved.csv\"\nread = { null = [\"-\"] } # no apply");
    site.write("keybridge.toml", &moved);
    site.write("moved.csv", "id,name,city\n7,Elm,-\n8,Fir,Ulm\n");
    site.run("load supplier").ok().counts("unchanged=2");

    let grown = moved.replace("name = \"text\"", "name = \"text\"\ncity = \"text\"")
        + "[domains.store]\nleading_zeros = 'ignore'\n"
        + one_feed("", "id = { domain = 'store' }").as_str();
    site.write("keybridge.toml", grown);
    site.run("load supplier").exits(2).says("keybridge apply");
    site.import("countries", "country\nAT\n", "").exits(2).says("keybridge apply");
    assert_eq!(site.run("status").ok().json["needs_apply"], true);
    let plan = site.run("apply --dry-run").ok().json;
    assert_eq!(
        plan["notes"],
        serde_json::json!(["add the domain store", "add the column city to supplier", "add the feed t"])
    );
    assert!(plan["committed"] == false && site.db.try_sql("SELECT * FROM dwh.t").is_err());

    let change = site.run("apply").ok().change();
    assert_eq!(site.run("apply").ok().json["committed"], false);
    site.run(&format!("undo {change} -m back")).exits(1).says("edit keybridge.toml back");
    site.run("load supplier").ok().counts("unchanged=1 updated=1");
    site.expect(
        "SELECT id, city FROM dwh.supplier_versions WHERE id < 9 AND country_code = 'DE'",
        &["7|", "8|", "8|Ulm"],
    );
    site.load("t", "id\n1\n", "").ok().counts("inserted=1");
    site.import("countries", "country\nAT\n", "").ok();
    let both = "SELECT * FROM dwh_de.supplier WHERE id = 8 UNION ALL SELECT * FROM dwh_at.supplier WHERE id = 8";
    site.expect(both, &["DE|8|Fir|8|8|DE:8|0|0|Ulm", "AT|8|Fir|8|8|AT:8|0|0|Ulm"]);
    site.verify();
}

fn widens_and_places_again(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", "id,name\n3000000000,Wide\n", "").ok().counts("held=1");
    site.load("purchase", &format!("{PURCHASE}10,3000000000,1000,2026-01-05,5\n11,7,1000,2026-01-05,6\n"), "").ok();
    let wide = RETAIL.replace("\"integer\"", "\"bigint\"").replace("\"hold\"", "\"infer\"");
    site.write("keybridge.toml", &wide);
    assert_eq!(site.run("apply").ok().json["preview"]["released"], 4);
    assert_eq!(site.held(), NONE);
    site.write("keybridge.toml", wide.replacen("stored_as = \"bigint\"", "width = 10", 1));
    site.run("apply").ok().says("change");
    let suppliers = ["1|0000001001", "2|0000065934", "3|0000061200", "10|3000000000", "11|0000000007"];
    site.expect("SELECT doc, supplier FROM dwh_de.purchase", &suppliers);
    site.verify();
}

fn gives_a_key_a_domain(engine: Engine) {
    let site = Site::new(engine, &one_feed("", "id = 'text'\nname = 'text'"), "DE");
    site.history("t", "DE", "id,name\n5,Old\n", "").ok();
    site.load("t", "id,name\n5,New\n6,Other\n", "").ok().counts("held=1");
    site.run("held").says("give the key a domain");
    let domain = "[domains.store]\nleading_zeros = 'ignore'\nstored_as = 'integer'\n";
    site.write("keybridge.toml", one_feed("", "id = { domain = 'store' }\nname = 'text'") + domain);
    site.run("apply").ok();
    assert_eq!(fields(&site.run("range check store 1 9").exits(1).json["hits"], "id"), ["5"]);
    site.run("held same --feed t -m same").says("record of store 5 in DE differ").refused(&["unlike_names"]);
    site.run("held same --feed t -m same --accept-warnings").ok();
    site.expect("SELECT id, name FROM dwh.t", &["5|New", "6|Other"]);
    site.load("t", "id,name\n05,New\n6,Other\n", "").ok().counts("unchanged=2");
    site.verify();
}

fn refuses_what_would_lose_data(engine: Engine) {
    let spare = "[domains.spare]\nleading_zeros = 'ignore'\n[domains.mapped]\nleading_zeros = 'ignore'\n";
    let definition = RETAIL.replace("\"full\"\nwindow = \"all\"", "\"delta\"") + spare;
    let site = Site::retail(engine, &definition);
    site.import("ranges", &format!("{RANGE}spare,all,1,99999\n"), "--accept-warnings").ok();
    site.import("mappings", &format!("{MAPPING}mapped,DE,1,X1,rekey\n"), "--accept-warnings").ok();
    site.load("purchase", &format!("{PURCHASE}10,1001,01000,2026-01-05,5.5\n"), "").ok();
    let without_purchases = definition.split("[feeds.purchase]").next().unwrap().to_owned() + spare;
    let edited = |was: &str, is: &str| definition.replacen(was, is, 1);
    for (faulty, message, hint) in [
        (without_purchases, "removing purchase would lose its rows", "put the feed back"),
        (
            edited("label = \"name\"\n", "").replace("name = \"text\"", ""),
            "would lose its values",
            "put the column back",
        ),
        (edited("[\"doc\"]", "[\"doc\", \"day\"]"), "key and kind cannot change", "another name"),
        (format!("schemas = {{ ods = 'raw' }}\n{definition}"), "cannot be renamed", "views of your own"),
        (edited("\"decimal\"", "\"integer\""), "5.5", "add another"),
        (edited("plant = \"text\"", "plant = \"integer\""), "01000", "add another"),
        (edited("plant = \"text\"", "plant = { domain = 'spare' }"), "01000", "add another"),
        (edited("\"decimal\"", "{ type = 'decimal', sap_currency = 'plant' }"), "old scale", "add another"),
        (edited("{ domain = \"document\" }", "{ domain = 'spare' }"), "must keep its domain", "keep this"),
        (edited("\"integer\"", "\"smallint\""), "historic IDs", "put the domain back"),
        (edited("[domains.spare]", "[domains.spare]\nstored_as = 'smallint'"), "ranges", "remove those rows"),
        (edited("[domains.mapped]", "[domains.mapped]\nstored_as = 'bigint'"), "mappings", "remove those rows"),
        (edited("\"ignore\"\nstored_as = \"bigint\"", "'keep'"), "leading zeros", "put"),
    ] {
        site.write("keybridge.toml", faulty);
        site.run("apply").says(message).says(hint).refused(&["invalid"]);
    }
    site.write("keybridge.toml", definition);
    assert_eq!(site.run("status").json["needs_apply"], false);
    site.expect("SELECT SUM(amount) FROM dwh.purchase", &["1577"]);
    site.verify();
}

/// The extract's `007` is stored as 7, and as text it would be a second row.
fn refuses_to_read_keys_otherwise(engine: Engine) {
    let definition =
        |key: &str| one_feed("mode = 'delta'", &format!("id = {key}")) + "[domains.d]\nleading_zeros = 'ignore'";
    let site = Site::new(engine, &definition("'integer'"), "DE");
    site.load("t", "id\n007\n", "").ok();
    site.write("keybridge.toml", definition("'text'"));
    site.run("apply").says("come again as others").refused(&["invalid"]);
    site.write("keybridge.toml", definition("{ domain = 'd' }"));
    site.run("apply").ok();
    site.load("t", "id\n007\n", "").ok().counts("unchanged=1");
}

fn reshapes_a_feed_without_rows(engine: Engine) {
    let site = Site::new(engine, &one_feed("", "id = 'text'\nname = 'text'"), "DE");
    site.write("keybridge.toml", one_feed("key = ['nr']", "nr = 'integer'"));
    site.run("apply").ok().says("remove the column name from t");
    site.load("t", "nr\n1\n", "--dry-run").ok().counts("inserted=1");
    site.write("keybridge.toml", "");
    site.run("apply").ok().says("remove the feed t");
    assert!(site.db.try_sql("SELECT * FROM ods.t").is_err());
    site.verify();
}
