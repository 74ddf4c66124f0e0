//! Each command's help has an example that works; completions and the man page know every command.

use crate::shell;
use crate::support::{Engine, PURCHASE, RETAIL, Site};

fn examples(command: &clap::Command, found: &mut Vec<String>) {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let example = help.lines().map(str::trim).find(|line| line.starts_with("keybridge "));
    found.push(example.unwrap_or_else(|| panic!("{} has no example", command.get_name())).to_owned());
    command.get_subcommands().for_each(|inner| examples(inner, found));
}

/// Holds everything that the examples name.
fn workspace() -> Site {
    let site = Site::new(Engine::Sqlite, RETAIL, "DE HR AT").with_history();
    site.import("countries", "country,languages\nDE,DE\n", "").ok();
    site.load("supplier", "id,name\n1002,Beech Tools\n65934,Birch Logistics\n", "").ok();
    site.load("purchase", &format!("{PURCHASE}101,700009,1000,2026-01-05,40\n102,700009,9000,2026-01-05,2\n"), "").ok();
    site.db.sql("CREATE TABLE kreditor AS SELECT 5 AS nr, 'Elm Trading' AS name");
    site.write("stores.csv", "store,city\n1,Graz\n2,Linz\n");
    site.write("plants.csv", "WERKS,LAND1\n3000,HR\n");
    site.write("legacy.csv", "id,name1\n7,Fir Foods\n");
    site.write("ids.csv", "id\n7\n");
    site.write("suppliers.csv", "id,name\n1002,Beech Tools\n65934,Birch Logistics\n700009,Cedar Paper\n");
    site
}

on_both_engines!(every_command_has_an_example_that_works);

fn every_command_has_an_example_that_works(engine: Engine) {
    let (template, mut all) = (workspace(), Vec::new());
    examples(&keybridge::cli::command(), &mut all);
    for example in all.into_iter().filter(|example| example.contains("grants") == (engine == Engine::Postgres)) {
        let site = template.duplicate();
        if example.contains("proposal") {
            site.write("keybridge.toml", format!("approval = true\n{RETAIL}"));
            site.run("apply").ok();
            site.import("countries", "country\nRS\n", "").ok().says("\"proposal\":7");
            site.db.sql("UPDATE keybridge.changes SET author = 'another steward'");
        }
        if example.contains("publish") {
            site.write("keybridge.toml", format!("{RETAIL}[publish.files]\nfolder = \"out\"\n"));
        }
        let postgres = (engine == Engine::Postgres).then(|| Site::new(engine, RETAIL, "DE"));
        let site = postgres.as_ref().unwrap_or(&site);
        let answer = shell::run(&example, site.path(), site.db.url().filter(|_| !example.contains("demo")));
        assert_eq!(answer.status, 0, "{example}: {}", answer.said);
    }
}

#[test]
fn completions_and_the_man_page_name_every_command() {
    let site = Site::new(Engine::Sqlite, "", "");
    for printed in [
        &["man"][..],
        &["completions", "bash"],
        &["completions", "zsh"],
        &["completions", "fish"],
        &["completions", "powershell"],
    ] {
        let text = site.run_args(printed).ok().said;
        for command in keybridge::cli::command().get_subcommands() {
            assert!(text.contains(command.get_name()), "{printed:?} lacks {}", command.get_name());
        }
    }
}
