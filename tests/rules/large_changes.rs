//! Changes of more rows than are checked at once: rows far apart must still be judged together.

use crate::fields;
use crate::support::{Engine, MAPPING, RANGE, RETAIL, Site};

on_both_engines!(
    faults_are_found_between_distant_lines,
    distant_lines_make_room_for_each_other,
    one_target_in_every_line,
    codes_and_replacing,
    history_is_counted_across_batches,
    status_counts_each_ranges_collisions
);

/// More than one batch holds.
const MANY: usize = 2100;

/// These rows of mappings, with many sound ones between them.
fn apart(first: &str, last: &str) -> String {
    let lines = |rows: &str| rows.split_whitespace().map(|row| format!("supplier,{row}\n")).collect::<String>();
    let between: String = (0..MANY).map(|n| format!("supplier,DE,{},{},rekey\n", 100_000 + n, 200_000 + n)).collect();
    format!("{MAPPING}{}{between}{}", lines(first), lines(last))
}

fn faults_are_found_between_distant_lines(engine: Engine) {
    let site = Site::new(engine, &RETAIL.replace("stored_as = \"integer\"", ""), "DE HR").with_history();
    let last = MANY + 3;
    for (first, second, found) in [
        ("DE,7,1001,", "DE,07,1002,", vec![format!("two_targets {last}")]),
        ("DE,7,1001,", "DE,8,1001,", vec!["two_sources 2".into(), format!("two_sources {last}")]),
        ("DE,7,ab,rekey", "DE,8,AB,rekey", vec!["two_sources 2".into(), format!("two_sources {last}")]),
        ("DE,7,1001,alias", "HR,7,1001,", vec!["alias_without_main 2".into()]),
    ] {
        let answer = site.import("mappings", &apart(first, second), "--memory 0").exits(1);
        assert_eq!(fields(&answer.json["findings"], "code line"), found, "{first} and {second}");
    }
    let both = apart("DE,7,1001,main,", "DE,7,1001,main,remove").replace("role\n", "role,action\n");
    site.import("mappings", &both.replace("rekey\n", "rekey,\n"), "")
        .says("both kept and removed")
        .refused(&["invalid"]);
    let twice = site.import("mappings", &apart("DE,7,1001,", "DE,07,1001,main"), "").ok();
    assert_eq!(twice.json["added"], MANY + 1);
}

fn distant_lines_make_room_for_each_other(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", "id,name\n7,Aspen\n8,Beech\n555,Elm\n9,Fir\n", "").ok();
    let stored = |rows: &[&str]| site.expect("SELECT name, id FROM dwh_de.supplier_loaded", rows);
    // An alias comes long before its main mapping, and 555 is taken long before its holder moves away.
    let file = apart("DE,7,65934,alias DE,9,555,rekey DE,8,1002,", "DE,7,1001, DE,555,556,rekey");
    let first = site.import("mappings", &file, "--accept-warnings --memory 0").ok().change();
    stored(&["Aspen|1001", "Beech|1002", "Elm|556", "Fir|555"]);

    let swapped = apart("DE,7,1002,", "DE,8,1001,").replace(",20", ",30");
    let second = site.import("mappings", &swapped, "--accept-warnings").ok().change();
    stored(&["Aspen|1002", "Beech|1001", "Elm|556", "Fir|555"]);
    site.run(&format!("undo {first} -m early --accept-warnings")).says("meanwhile").exits(1);
    for change in [second, first] {
        site.run(&format!("undo {change} -m back --accept-warnings")).ok();
    }
    stored(&["Aspen|7", "Beech|8", "Elm|555", "Fir|9"]);
    site.verify();
}

fn one_target_in_every_line(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let lines: String = (0..2 * MANY).map(|n| format!("supplier,DE,{},1001,\n", 100_000 + n)).collect();
    let answer = site.import("mappings", &format!("{MAPPING}{lines}"), "").refused(&["two_sources"]);
    let first_lines: Vec<_> = (2..1002).map(|line| line.to_string()).collect();
    assert_eq!(fields(&answer.json["findings"], "line"), first_lines);
}

fn codes_and_replacing(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let codes = |numbers: std::ops::Range<usize>, last: &str| {
        let lines: String = numbers.map(|n| format!("supplier,North,{n},{}\n", n + 1)).collect();
        format!("domain,partner,code,id\n{lines}{last}")
    };
    site.import("codes", &codes(1..MANY, "supplier,North,001,9\n"), "").refused(&["two_targets"]);
    site.import("codes", &codes(1..2 * MANY, ""), "").ok();
    let replacing = codes(MANY..3 * MANY, "supplier,North,1,9\n");
    site.import("codes", &replacing, "--replace --memory 0").ok();
    let again = site.import("codes", &codes(1..3 * MANY, ""), "--replace").ok().json;
    assert_eq!([&again["added"], &again["changed"], &again["removed"]], [MANY - 2, 1, 0]);
}

fn history_is_counted_across_batches(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE");
    let lines: String = (1..=2 * MANY).map(|n| format!("{n},{}\n", 1 + n % 2)).collect();
    let file = format!("doc,supplier\n{lines}");
    let change = site.history("purchase", "DE", &file, "--accept-warnings --memory 0").ok().change();
    let hits = site.run("range check supplier 1 9").exits(1).json;
    assert_eq!(fields(&hits["hits"], "id seen"), ["1 2,100 in purchase", "2 2,100 in purchase"]);
    assert_eq!(site.run("range check document 1 9999").json["collisions"], 2 * MANY);
    site.verify();
    site.run(&format!("undo {change} -m back")).ok();
    assert_eq!(site.run("range check document 1 9999").json["collisions"], 0);
}

fn status_counts_each_ranges_collisions(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE HR");
    let ranges: String = (1..10).map(|n| format!("supplier,r{},{n}00,{n}49\n", 10 - n)).collect();
    site.import("ranges", &format!("{RANGE}{ranges}"), "--accept-warnings").ok();
    site.history("supplier", "DE", "id\n99\n150\n300\n349\n350\n949\n950\n", "--accept-warnings").ok();
    site.history("supplier", "HR", "id\n300\n500\n", "--accept-warnings").ok();
    let status = site.run("status").ok().json;
    let mut texts = fields(&status["items"], "text");
    texts.retain(|text| text.contains("collides"));
    let expected = [
        "supplier: r1 (900–949) collides with 1 taken ID",
        "supplier: r5 (500–549) collides with 1 taken ID",
        "supplier: r7 (300–349) collides with 3 taken IDs",
    ];
    assert_eq!(texts, expected);
}
