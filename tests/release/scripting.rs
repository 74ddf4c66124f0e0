//! Every JSON field that docs/scripting.md lists is in its command's answer.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::published::{Bi, PUBLISH};
use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site};

on_both_engines!(the_listed_fields_are_printed);

/// By heading, the fields in the first column of its table.
fn listed() -> BTreeMap<&'static str, Vec<&'static str>> {
    let mut listed = BTreeMap::new();
    for section in include_str!("../../docs/scripting.md").split("\n### ").skip(1) {
        let cells = section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
        let fields: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
        listed.insert(section.lines().next().unwrap(), fields);
    }
    listed
}

/// Whether the answer has a field such as `runs[].feed`. None if an empty list or a null leaves that open.
fn has(answer: &Value, field: &str) -> Option<bool> {
    let mut value = answer;
    for step in field.split('.') {
        if value.is_null() {
            return None;
        }
        let Some(found) = value.get(step.trim_end_matches("[]")) else { return Some(false) };
        value = found;
        if step.ends_with("[]") {
            let Some(list) = found.as_array() else { return Some(false) };
            value = list.first()?;
        }
    }
    Some(true)
}

/// By heading, what its commands print.
fn answers(engine: Engine) -> BTreeMap<&'static str, Vec<Value>> {
    let definition = RETAIL.replace("kind = \"fact\"", "kind = \"fact\"\nkeep = \"35 days\"");
    let site = Site::retail(engine, &definition);
    site.write("supplier.csv", "id,name\n65934,Nordlicht\n1002,Beech Tools\n");
    site.write(
        "purchase.csv",
        format!("{PURCHASE}10,8,1000,2026-01-05,9\n11,9,1000,2026-01-05,1\n12,8,1000,never,1\n"),
    );
    site.write("faulty.csv", format!("{MAPPING}supplier,XX,7,1001,\n"));
    site.write("mapping.csv", format!("{MAPPING}supplier,DE,7,1001,\n"));
    site.write("ids.csv", "id\n5000\n");
    site.write("store.csv", "id,name\n1,North\n");
    site.db.sql("CREATE TABLE theirs (id INTEGER, name VARCHAR(35))");
    site.db.sql("INSERT INTO theirs VALUES (1, 'Alpen')");
    site.import("countries", "country\nAT\n", "").ok();

    let mut answers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut run = |heading, arguments: &str, status| {
        let answer = site.run(arguments).exits(status).json;
        answers.entry(heading).or_default().push(answer.clone());
        answer
    };
    run("Errors", "load nothing", 2);
    run("load", "load supplier", 0);
    let load = run("load", "load purchase", 3);
    run("runs", "runs", 0);
    run("runs NUMBER", &format!("runs {}", load["runs"][0]["run"]), 0);
    run("runs NUMBER --changes", &format!("runs {} --changes", load["runs"][0]["run"]), 0);
    run("Changes", &format!("runs undo {} --dry-run --accept-warnings", load["runs"][0]["run"]), 0);
    run("purge", "purge", 0);
    run("status", "status", 0);
    run("held", "held", 0);
    run("reconcile", "reconcile purchase", 0);
    run("range allocate", "range allocate supplier --size 5 --name few --dry-run --accept-warnings", 0);
    run("match", "match supplier", 0);
    run("Changes", "match supplier --accept --dry-run --accept-warnings", 0);
    run("Changes", "import mappings faulty.csv -m test", 1);
    let change = run("Changes", "import mappings mapping.csv -m test", 0)["change"].clone();
    for command in [
        &format!("undo {change}"),
        "history import supplier store.csv --country HR",
        "history ids supplier ids.csv --country HR",
        "history adopt supplier theirs --country AT",
        "held release --feed purchase --as unassigned",
        "held discard --feed purchase",
        "held same --feed supplier --value 1002",
        "held different --feed supplier --value 65934",
    ] {
        run("Changes", &format!("{command} -m test --dry-run --accept-warnings"), 0);
    }
    run("log", "log", 0);
    run("log NUMBER", &format!("log {change}"), 0);
    run("verify", "verify", 0);
    run("rebuild", "rebuild --dry-run", 0);
    run("explain", "explain 65934", 0);
    run("range check", "range check supplier 60000 69999", 1);
    run("range suggest", "range suggest supplier --size 10", 0);
    run("export", "export supplier", 0);
    run("export", "export supplier out.csv", 0);
    run("translate", "translate supplier ids.csv --column id --country DE", 0);
    run("init", "init", 0);
    run("feed add", "feed add store.csv --country DE --dry-run", 0);
    run("grants, completions and man", "completions bash", 0);
    run("grants, completions and man", "man", 0);
    match engine {
        Engine::Sqlite => run("Errors", "grants", 2),
        Engine::Postgres => run("grants, completions and man", "grants", 0),
    };
    run("demo", "demo example --no-ui", 0);

    site.write("keybridge.toml", format!("approval = true\n{definition}"));
    run("Changes", "apply", 0);
    let proposal = run("Changes", &format!("undo {change} -m test --accept-warnings"), 0)["proposal"].clone();
    run("proposal list", "proposal list", 0);
    run("Errors", &format!("proposal approve {proposal} -m mine"), 1);
    run("proposal reject", &format!("proposal reject {proposal} -m test"), 0);

    let published = Site::retail(engine, &format!("{RETAIL}{PUBLISH}"));
    answers.insert("publish", vec![Bi::new(engine).publish(&published, "").ok().json]);
    answers
}

fn the_listed_fields_are_printed(engine: Engine) {
    let (listed, answers) = (listed(), answers(engine));
    assert_eq!(Vec::from_iter(listed.keys()), Vec::from_iter(answers.keys()));
    for (heading, fields) in listed {
        assert!(!fields.is_empty(), "{heading} lists no field");
        for field in fields {
            let found: Vec<_> = answers[heading].iter().filter_map(|answer| has(answer, field)).collect();
            assert!(!found.is_empty(), "{heading}: no answer here gets as far as {field}");
            assert!(!found.contains(&false), "{heading}: {field} is not in each of {:#?}", answers[heading]);
        }
    }
}
