//! What comes in by files and arguments is taken as it was meant, or refused.

use keybridge::backend::{Change, HistoryCountry, ImportOptions, Input, Intent, Workspace};
use keybridge::model::steward::StewardTable;

use crate::support::{Engine, RETAIL, Site, one_feed};

on_both_engines!(
    only_feed_add_proposes_an_encoding,
    imports_read_two_digit_years_by_their_own_clock,
    sap_amounts_are_honoured_or_refused,
    a_proposal_keeps_namibia,
    an_unread_column_is_a_warning,
    export_replaces_only_with_force,
    export_feeds_no_source,
    the_demo_ignores_the_variable,
);

fn only_feed_add_proposes_an_encoding(engine: Engine) {
    let site = Site::new(engine, "", "");
    site.write("t.csv", b"id;name\n1;\xc8akovec mlinovi\n");
    site.run_args(&["feed", "add", "t.csv", "--dry-run"]).ok().says("encoding = \"windows-125").says("line 2 reads");
    site.run("feed add t.csv --read encoding=klingon").exits(2).says("not a known encoding");
    let added = site.run("feed add t.csv --country HR --read encoding=windows-1250").ok();
    assert_eq!(added.json["sample_line"]["text"], "1;Čakovec mlinovi");
    site.run("load t").ok();
    site.expect("SELECT name FROM dwh.t", &["Čakovec mlinovi"]);

    site.write("lands.csv", b"country;name\nCZ;\xc8esko\n");
    site.run("import countries lands.csv -m new").refused(&["invalid"]).says("line 2").says("read.encoding");
    site.run("import countries lands.csv -m new --read encoding=windows-1250").ok();
    site.expect("SELECT name FROM ref.countries WHERE country = 'CZ'", &["Česko"]);
}

fn imports_read_two_digit_years_by_their_own_clock(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let workspace = Workspace::open(site.path(), site.db.url()).unwrap();
    let mut backend = workspace.at_time("2090-01-01T00:00:00".parse().unwrap()).connect().unwrap();
    let file = |name, content: &str| Input::Files(vec![site.path().join(site.write(name, content))]);
    let rules = Change::Import {
        table: StewardTable::Rules,
        input: file("rules.csv", "attribute,value,country,valid_from\nplant,3000,DE,15.01.95\n"),
        options: ImportOptions::default(),
    };
    let history = Change::HistoryRows {
        feed: "purchase".into(),
        input: file("old.csv", "doc,day,amount\n9,15.01.85,1\n"),
        country: HistoryCountry::Code("DE".into()),
        options: ImportOptions { read: vec![("dates".into(), "dmy".into())], ..ImportOptions::default() },
    };
    for change in [rules, history] {
        assert!(backend.commit(&change, &Intent { reason: "test".into(), ..Intent::default() }).unwrap().committed);
    }
    site.expect("SELECT valid_from FROM ref.rules WHERE value = '3000'", &["2095-01-15"]);
    site.expect("SELECT day FROM dwh.purchase WHERE doc = 9", &["2085-01-15"]);
}

fn sap_amounts_are_honoured_or_refused(engine: Engine) {
    let site = Site::new(engine, "", "");
    for lacking in ["id;netwr\n1;10.00\n", "id;waers\n1;EUR\n"] {
        site.write("t.csv", lacking);
        site.run("feed add t.csv --sap-amounts yes").exits(1).says("a column of currencies and one of amounts");
    }
    site.write("t.csv", "id;netwr;meins;waers\n1;10.00;PCE;EUR\n");
    site.run("feed add t.csv --country DE --sap-amounts yes").ok();
    site.load("t", "id;netwr;meins;waers\n1;10.00;PCE;EUR\n2;10.00;PCE;JPY\n", "").ok();
    site.expect("SELECT netwr FROM dwh.t", &["10", "1000"]);
}

fn a_proposal_keeps_namibia(engine: Engine) {
    let site = Site::new(engine, "", "");
    site.write("t.csv", "id,land,score,size\n1,NA,5,NULL\n2,NULL,NA,3\n");
    site.run("feed add t.csv --country DE").ok();
    site.run("load t").ok();
    site.expect("SELECT id, land FROM dwh.t WHERE size IS NULL", &["1|NA"]);
    site.expect("SELECT id FROM dwh.t WHERE land IS NULL AND score IS NULL", &["2"]);
}

fn an_unread_column_is_a_warning(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let dated =
        "domain,country,new_id,old_id,valid_from,empty,\nsupplier,DE,7,1001,,,\nsupplier,DE,8,1002,2026-07-01,,x\n";
    site.import("mappings", dated, "").refused(&["unread_column"]).says(r#"in \"valid_from\", column 7 are not read"#);
    site.expect("SELECT new_id FROM ref.mappings", &[]);
    for options in ["--column note=empty", "--set note=x", "--where country=DE"] {
        site.import("mappings", dated, &format!("{options} --dry-run")).ok();
    }
    site.import("mappings", dated, "--accept-warnings").ok();
    site.expect("SELECT new_id FROM ref.mappings", &["7", "8"]);
    site.import("countries", "country,new_name\nFR,France\n", "").refused(&["unread_column"]);
}

fn export_replaces_only_with_force(engine: Engine) {
    let site = Site::new(engine, "", "DE");
    let mine = || std::fs::read_to_string(site.path().join("mine.csv")).unwrap();
    site.write("mine.csv", "a week's work");
    site.run("export countries mine.csv").exits(1).says("--force");
    site.run("export countries mine.csv --dry-run").exits(1).says("--force");
    assert_eq!(mine(), "a week's work");
    site.run("export countries mine.csv --force").ok();
    assert!(mine().contains("DE,Germany"));
    if cfg!(unix) {
        site.run("export countries /dev/null").ok();
        site.run_args(&["export", "countries", "/dev/stdout"]).ok().says("DE,Germany");
    }
}

fn export_feeds_no_source(engine: Engine) {
    let feed = |name: &str, source: &str| {
        one_feed(&format!("source = '{source}'"), "id = 'text'").replace("feeds.t", &format!("feeds.{name}"))
    };
    let definition = [feed("a", "./in/*.csv"), feed("b", "b.csv"), feed("c", "deep/**/c-*.txt")].concat();
    let site = Site::new(engine, &definition, "DE");
    std::fs::create_dir_all(site.path().join("in/done")).unwrap();
    for (file, feed) in [("in/new.csv", "a"), ("in/done/../new.csv", "a"), ("b.csv", "b"), ("deep/c-1.txt", "c")] {
        site.run(&format!("export countries {file} --force")).exits(2).says(&format!("what {feed} is loaded from"));
        assert!(!site.path().join(file).exists());
    }
    for file in ["in/new.xlsx", "in/done/new.csv", "new.csv"] {
        site.run(&format!("export countries {file}")).ok();
    }
}

fn the_demo_ignores_the_variable(engine: Engine) {
    let site = Site::new(engine, "", "FR");
    site.run_args(&["demo", "shop", "--no-ui"]).ok().says("unset KEYBRIDGE_DATABASE");
    site.expect("SELECT country FROM ref.countries", &["FR"]);
    assert!(site.path().join("shop/keybridge.db").exists());
    site.run("--database named.db demo other --no-ui").ok();
    assert!(site.path().join("named.db").exists() && !site.path().join("other/keybridge.db").exists());
}

#[test]
fn a_connection_string_is_neither_shown_nor_made_a_file() {
    let site = Site::new(Engine::Sqlite, "", "");
    for string in ["odbc:Driver={SQL Server};PWD=made up42", "Server=x;Password=up42", "mysql:me:up42@x", "me/up42@x"] {
        let (joined, misspelt) = (format!("--database={string}"), format!("--memory={string}"));
        for arguments in [["--database", string].as_slice(), &[&joined], &[string], &[&misspelt]] {
            let answer = site.run_args(&[&["status"], arguments].concat()).exits(2);
            assert!(!answer.said.contains("up42"), "{}", answer.said);
        }
    }
    assert_eq!(std::fs::read_dir(site.path()).unwrap().count(), 1);
    std::fs::create_dir(site.path().join("year=2026")).unwrap();
    site.run("apply --database year=2026/me@work.db").ok();
    assert!(site.path().join("year=2026/me@work.db").exists());
}
