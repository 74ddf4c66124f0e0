//! Every command, definition and query that the README and docs/ show is run.

use std::path::{Path, PathBuf};

use keybridge::demo;

use crate::shell;
use crate::support::{Engine, RETAIL, Scratch, Site};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|kind| kind == "md")).chain([root.join("README.md")]).collect()
}

/// Each fenced block, with the words after its fence.
fn fenced(page: &Path) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(page).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(kind, block)| (kind.to_owned(), block.to_owned())).collect()
}

fn blocks(wanted: &str) -> Vec<String> {
    let found: Vec<_> = pages()
        .iter()
        .flat_map(|page| fenced(page))
        .filter(|(kind, _)| kind == wanted)
        .map(|(_, block)| block)
        .collect();
    assert!(!found.is_empty(), "the manual has no {wanted} block");
    found
}

#[test]
fn no_block_escapes_these_tests() {
    for page in pages() {
        for (kind, _) in fenced(&page) {
            assert!(
                ["sh", "sql", "toml", "toml feed", "toml theme", "text"].contains(&kind.as_str()),
                "{kind:?} in {}",
                page.display()
            );
        }
    }
}

on_both_engines!(commands, the_old_report_prints_what_the_manual_says);

fn commands(engine: Engine) {
    let for_a_server = |page: &PathBuf| page.ends_with("operating.md");
    for page in pages().into_iter().filter(|page| for_a_server(page) == (engine == Engine::Postgres)) {
        let script: String =
            fenced(&page).into_iter().filter(|(kind, _)| kind == "sh").map(|(_, block)| block).collect();
        let database = for_a_server(&page).then(|| Scratch::new(engine));
        let answer = shell::run(&script, tempfile::tempdir().unwrap().path(), database.as_ref().and_then(Scratch::url));
        assert_eq!(answer.status, 0, "{}: {}", page.display(), answer.said);
    }
}

fn the_old_report_prints_what_the_manual_says(engine: Engine) {
    let page = fenced(&Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/old-reports.md"));
    let all = |wanted: &str| -> String {
        page.iter().filter(|(kind, _)| kind == wanted).map(|(_, block)| block.as_str()).collect()
    };
    let database = (engine == Engine::Postgres).then(|| Scratch::new(engine));
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(all("text").lines().count(), 2);
    shell::run(&all("sh"), folder.path(), database.as_ref().and_then(Scratch::url)).ok().says(&all("text"));
}

#[test]
fn definitions() {
    let in_a_feed = |block: String| {
        RETAIL
            .replace("source = \"purchase.csv\"\n", "")
            .replace("[feeds.purchase.columns]", &format!("{block}[feeds.purchase.columns]"))
    };
    for definition in blocks("toml").into_iter().chain(blocks("toml feed").into_iter().map(in_a_feed)) {
        // Citus has its own test, where there is a server for it.
        Site::new(Engine::Sqlite, &definition.replace("citus = true", "citus = false"), "DE").verify();
    }
}

#[test]
fn themes() {
    for theme in blocks("toml theme") {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("mine.toml"), theme).unwrap();
        keybridge::tui::Theme::from_file(&folder.path().join("mine.toml")).unwrap();
    }
}

#[test]
fn queries_on_postgres() {
    let (database, folder) = (Scratch::new(Engine::Postgres), tempfile::tempdir().unwrap());
    demo::create(folder.path(), database.url()).unwrap();
    for query in blocks("sql") {
        assert!(!database.sql(&query).is_empty(), "no row from {query}");
    }
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for target in text
            .split("](")
            .skip(1)
            .filter_map(|link| link.split([')', '#']).next())
            .filter(|target| !target.contains("://"))
        {
            assert!(page.with_file_name("").join(target).exists(), "{target} in {}", page.display());
        }
    }
}
