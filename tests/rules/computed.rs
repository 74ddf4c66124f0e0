//! Computed columns and checks.

use crate::support::{Engine, Site, one_feed};
use crate::{NONE, fields};

on_both_engines!(
    formulas_are_exact,
    a_failing_formula_rejects_its_row,
    a_formula_that_runs_too_long_rejects_its_row,
    apply_computes_stored_rows_again,
    a_computed_column_can_route,
    history_gets_what_its_file_lacks,
    failed_checks_are_held,
    changed_checks_place_the_feed_again
);

const FACT: &str = "kind = 'fact'\nwindow = 'all'\namount = { column = 'net' }";
const HEADER: &str = "id,units,price\n";
const NET: &str = "SELECT id, net FROM dwh.t";

fn sales(settings: &str, formula: &str) -> String {
    let net = format!("net = {{ type = 'decimal', compute = '{formula}' }}");
    one_feed(&format!("{FACT}\n{settings}"), &format!("id = 'text'\n{net}\nunits = 'integer'\nprice = 'decimal'"))
}

fn formulas_are_exact(engine: Engine) {
    let formulas = [
        ("7 / 2", "3.5"),
        ("0.1 + 0.2 - units * -price", "0.6"),
        ("10 / units", "3.333333333333333333333333333"),
        ("round(price * 1.25, 2)", "0.13"),
        ("round(-price * 1.25, 2)", "-0.13"),
        ("abs(1 - units) % 2", "0"),
        ("upper(trim(package)) + lower(\"X\")", "ÄB-12x"),
        ("part(trim(package), 2, 2)", "b-"),
        ("number(part(package, \"-\", 2)) * 2", "24"),
        ("join(\"/\", id, units, price)", "a/3/0.1"),
        ("if units > 5 { 1 } else if !(day < \"2026-01-01\") && units == 3 { 2 } else { 3 }", "2"),
        ("c0 * 2", "7"),
        ("units * blank", ""),
    ];
    let mut columns =
        "id = 'text'\nunits = 'integer'\nprice = 'decimal'\npackage = 'text'\nday = 'date'\nblank = 'decimal'"
            .to_owned();
    for (index, (formula, _)) in formulas.iter().enumerate() {
        let formula = formula.replace("c0", "number(c0)");
        columns += &format!("\nc{index} = {{ type = 'text', compute = '{formula}' }}");
    }
    let site = Site::new(engine, &one_feed("", &columns), "DE");
    site.load("t", "id,units,price,package,day,blank,c0\na,3,0.10, Äb-12 ,2026-05-01,,ignored\n", "").ok();
    for (index, (_, result)) in formulas.iter().enumerate() {
        site.expect(&format!("SELECT id || ':' || COALESCE(c{index}, '') FROM dwh.t"), &[&format!("a:{result}")]);
    }
    site.verify();
}

#[test]
fn mistakes_are_errors_at_their_line() {
    let site = Site::new(Engine::Sqlite, "", "");
    for (formula, words) in [
        ("units *", "cannot be read"),
        ("unit * price", "no column \"unit\""),
        ("net + 1", "its own result"),
        ("units > 1", "gives true or false"),
        ("if id == 5 { 1 } else { 2 }", "(text, a number)"),
        ("if units > 1 { 1 }", "needs its `else`"),
        ("eval(\"1\")", "cannot be read"),
        ("loop { }", "formula"),
        ("units ** 999", "no \"**\""),
        (&format!("{}1{}", "(".repeat(500), ")".repeat(500)), "cannot be read"),
    ] {
        let definition = sales("", formula);
        let line = definition.lines().position(|line| line.starts_with("net")).unwrap() + 1;
        site.write("keybridge.toml", definition);
        site.run_args(&["apply"]).exits(2).says(words).says(&format!("line {line}"));
    }
    for (settings, words) in [
        ("key = ['net']", "part of the key"),
        ("latest_by = 'net'", "`latest_by`"),
        ("filter = { net = 1 }", "`filter`"),
        ("checks = { some = 'units' }", "gives a number"),
    ] {
        site.write("keybridge.toml", sales(settings, "units * price"));
        site.run_args(&["apply"]).exits(2).says(words);
    }
}

fn a_failing_formula_rejects_its_row(engine: Engine) {
    let site = Site::new(engine, &sales("checks = { odd = '1 / price > 0' }", "price * 10 / units"), "DE");
    let rows = "a,2,1\nb,0,1\nc,1,9999999999999999999999999999\nd,1,0\n";
    site.load("t", &format!("{HEADER}{rows}"), "").counts("inserted=1 rejected=3");
    site.run("export held held.csv").ok();
    let rejects = std::fs::read_to_string(site.path().join("held.csv")).unwrap();
    for words in ["division by zero", "overflow", "the check odd"] {
        assert!(rejects.contains(words), "{rejects}");
    }
    site.expect(NET, &["a|5"]);
    site.verify();
}

fn a_formula_that_runs_too_long_rejects_its_row(engine: Engine) {
    let sum = format!("({})", ["1"; 16].join("+"));
    let sum = format!("({})", [sum.as_str(); 16].join("+"));
    let formula = format!("if units == 0 {{ 0 }} else {{ {} }}", [sum.as_str(); 12].join("+"));
    let site = Site::new(engine, &sales("", &formula), "DE");
    site.load("t", &format!("{HEADER}a,0,1\nb,1,1\n"), "").counts("inserted=1 rejected=1");
    site.run("runs 1").says("too many steps");
    site.verify();
}

fn apply_computes_stored_rows_again(engine: Engine) {
    let site = Site::new(engine, &sales("", "units * price"), "DE");
    let extract = format!("{HEADER}a,2,1.5\nb,0,4\nc,,4\n");
    site.load("t", &extract, "").ok();
    site.write("keybridge.toml", sales("", "price / units"));
    site.run("apply --accept-warnings").exits(1).says("division by zero");
    let doubled = sales("", "units * price * 2");
    site.write("keybridge.toml", &doubled);
    site.run("apply").refused(&["restates"]);
    site.run("apply --accept-warnings").ok();
    site.expect(NET, &["a|6", "b|0", "c|"]);
    site.load("t", &extract, "").ok().counts("unchanged=3");

    site.write("keybridge.toml", doubled.clone() + "gross = { type = 'decimal', compute = 'net * 1.19' }\n");
    site.run("apply --accept-warnings").ok();
    site.expect("SELECT gross FROM dwh.t WHERE id = 'a'", &["7.14"]);
    site.verify();
    site.write("keybridge.toml", doubled.replace("price = 'decimal'", "price = { type = 'decimal', compute = '1' }"));
    site.run("apply --accept-warnings").exits(1).says("overwrite");
    site.write("keybridge.toml", &doubled);
    site.run("apply --accept-warnings").ok();
    site.load("t", &extract, "").ok().counts("unchanged=3");
    site.verify();
}

fn a_computed_column_can_route(engine: Engine) {
    let from = |at: u8| {
        let land = format!("id = 'text'\nland = {{ type = 'text', compute = 'part(id, \"-\", {at})' }}");
        one_feed("country = { column = 'land' }", &land)
    };
    let site = Site::new(engine, &from(1), "DE");
    site.load("t", "id\nDE-HR\n", "").ok();
    site.write("keybridge.toml", from(2));
    site.run("apply --accept-warnings").ok();
    assert_eq!(site.held(), ["t no_country HR - 1"]);
    site.import("countries", "country\nHR\n", "").ok();
    site.expect("SELECT country_code FROM dwh.t", &["HR"]);
    site.verify();
}

fn history_gets_what_its_file_lacks(engine: Engine) {
    let site = Site::new(engine, &sales("", "units * price"), "DE");
    site.history("t", "DE", &format!("{HEADER}a,2,1.5\n"), "").ok();
    site.history("t", "DE", "id,units,price,net\nb,2,1.5,2.99\n", "").ok();
    site.expect(NET, &["a|3", "b|2.99"]);
    site.history("t", "DE", "id,units\na,4\n", "--accept-warnings").ok();
    site.history("t", "DE", "id\nb\n", "--accept-warnings").ok();
    site.expect(NET, &["a|6", "b|2.99"]);
    site.verify();
}

fn failed_checks_are_held(engine: Engine) {
    let site = Site::new(
        engine,
        &sales("checks = { not_negative = 'units >= 0', small = 'net < 100' }", "units * price"),
        "DE",
    );
    let extract = format!("{HEADER}a,1,1\nb,-1,2\nc,500,1\nd,,1\n");
    site.load("t", &extract, "").ok().counts("inserted=4 held=2");
    assert_eq!(site.held(), ["t check not_negative DE 1", "t check small DE 1"]);
    site.run("held release --feed t -m routine").exits(1).says("--cause check");
    let released = site.run("held release --feed t --cause check --value not_negative -m return").ok().change();
    site.run("held discard --feed t --cause check -m typo").ok();
    site.load("t", &extract, "").ok().counts("unchanged=4");
    site.expect(NET, &["a|1", "b|-2", "d|"]);
    site.verify();
    site.run(&format!("undo {released} -m no --accept-warnings")).ok();
    assert_eq!(site.held(), ["t check not_negative DE 1"]);

    site.run("held release --feed t --cause check -m return").ok();
    site.load("t", &format!("{HEADER}a,1,1\nb,-9,2\nc,5,1\nd,,1\n"), "").ok();
    assert_eq!(fields(&site.run("held").json["groups"], "value rows"), ["not_negative 1"]);
    site.expect(NET, &["a|1", "c|5", "d|"]);
    site.verify();
}

fn changed_checks_place_the_feed_again(engine: Engine) {
    let site = Site::new(engine, &sales("", "units * price"), "DE");
    site.load("t", &format!("{HEADER}a,1,1\nb,-1,2\nc,0,1\n"), "").ok();
    site.write("keybridge.toml", sales("checks = { positive = '1 / units > 0' }", "units * price"));
    site.run("apply").refused(&["restates"]);
    site.run("apply --accept-warnings").ok();
    assert_eq!(site.held(), ["t check positive DE 2"]);
    site.write("keybridge.toml", sales("", "units * price"));
    site.run("apply --accept-warnings").ok();
    assert_eq!(site.held(), NONE);
    site.verify();
}
