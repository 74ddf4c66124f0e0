//! The views restate some of the model's rules in SQL. These tests give both the same random input.
//!
//! The stories do that for imported history: `_key`, `_global`, languages, and replaced documents with their items.
//! Here is what they never meet: adopted tables, oddly written IDs, and items of items.

use std::collections::BTreeSet;

use fastrand::Rng;
use keybridge::db::dialect;
use keybridge::model::id::without_zeros;

use crate::seeds;
use crate::shape::pick;
use crate::support::{Engine, MAPPING, Scratch, Site, one_feed};

on_both_engines!(
    zeros_are_dropped_alike,
    adopted_ids_are_read_like_imported_ones,
    adopted_ids_are_trimmed_like_imported_ones,
    legacy_texts_are_chosen_like_loaded_ones,
    adopted_texts_are_chosen_like_loaded_ones_in_any_spelling,
    a_migrated_document_replaces_items_at_every_depth,
);

fn text(random: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..random.usize(..=most)).map(|_| pick(random, pieces)).collect()
}

/// Makes the table `theirs` of two or more columns, from lines of CSV without quotes.
fn their_table(site: &Site, columns: &str, lines: &[String]) {
    let rows: Vec<_> = lines.iter().map(|line| format!("('{}')", line.replace(',', "', '"))).collect();
    site.db.sql(&format!("CREATE TABLE theirs ({columns})"));
    site.db.sql(&format!("INSERT INTO theirs VALUES {}", rows.join(", ")));
}

fn zeros_are_dropped_alike(engine: Engine) {
    let db = Scratch::new(engine);
    for seed in seeds(engine, 3_000_000) {
        let mut random = Rng::with_seed(seed);
        let pieces = ["0", "0", "0", "00", "1", "9", "12345678901234567890", "A", "-", "+", " ", ".", "٣", "é"];
        let ids: Vec<_> = (0..400).map(|_| text(&mut random, &pieces, 5)).collect();
        let rows: Vec<_> = ids.iter().map(|id| format!("('{id}')")).collect();
        let (rows, bare) = (rows.join(", "), dialect::without_zeros("id"));
        let found =
            db.sql(&format!("WITH ids(id) AS (VALUES {rows}) SELECT '<' || id || '> <' || {bare} || '>' FROM ids"));
        assert_eq!(found.len(), ids.len());
        for (found, id) in found.iter().zip(&ids) {
            assert_eq!(*found, format!("<{id}> <{}>", without_zeros(id)), "KEYBRIDGE_SEED={seed}");
        }
    }
}

fn adopted_ids_are_read_like_imported_ones(engine: Engine) {
    adopt_and_import(engine, &["", "", " "]);
}

fn adopted_ids_are_trimmed_like_imported_ones(engine: Engine) {
    adopt_and_import(engine, &["", " ", "\t", "\u{a0}"]);
}

/// Germany adopts the rows, so SQL converts them. Croatia imports them, so the model does.
fn adopt_and_import(engine: Engine, margins: &[&str]) {
    const DIGITS: &[&str] = &["0", "0", "0", "1", "7"];
    const MIXED: &[&str] = &["0", "0", "0", "1", "7", "A", "ž", "-"];
    let domains = [
        ("bare", "leading_zeros = 'ignore'", MIXED),
        ("kept", "leading_zeros = 'keep'", MIXED),
        ("padded", "leading_zeros = 'ignore'\nwidth = 4", MIXED),
        ("wide", "leading_zeros = 'ignore'\nwidth = 40", MIXED),
        ("small", "leading_zeros = 'ignore'\nstored_as = 'smallint'", DIGITS),
        ("big", "leading_zeros = 'ignore'\nstored_as = 'bigint'", DIGITS),
    ];
    let (mut definition, mut columns) = (String::new(), "n = 'integer'\n".to_owned());
    for (name, settings, _) in domains {
        definition += &format!("[domains.{name}]\n{settings}\n");
        columns += &format!("{name} = {{ domain = '{name}' }}\n");
    }
    definition += &one_feed("kind = 'fact'\nmode = 'delta'\nkey = ['n']", &columns);
    let names = domains.map(|(name, ..)| name);
    for seed in seeds(engine, 4_000_000) {
        let (site, mut random) = (Site::new(engine, &definition, "DE HR"), Rng::with_seed(seed));
        let mut id = |pieces: &[&str]| {
            // An integer with another margin than spaces would have the whole table refused.
            let margins = if pieces == DIGITS { &["", " "] } else { margins };
            format!("{}{}{}", pick(&mut random, margins), text(&mut random, pieces, 4), pick(&mut random, margins))
        };
        let rows: Vec<_> = (0..150).map(|_| domains.map(|(.., pieces)| id(pieces))).collect();
        let lines: Vec<_> = rows.iter().enumerate().map(|(n, ids)| format!("{n},{}", ids.join(","))).collect();
        site.history("t", "HR", &format!("n,{}\n{}\n", names.join(","), lines.join("\n")), "").ok();
        their_table(&site, &format!("n INTEGER, {} VARCHAR(50)", names.join(" VARCHAR(50), ")), &lines);
        site.run("history adopt t theirs --country DE").ok();
        for (column, name) in names.into_iter().enumerate() {
            let shown = |country: &str, cell: &str| {
                site.db.sql(&format!("SELECT {cell} FROM dwh.t WHERE country_code = '{country}' ORDER BY n"))
            };
            let (adopted, imported) = (shown("DE", name), shown("HR", name));
            let derived = shown("DE", &format!("{name}_key, {name}_global"));
            for (n, ids) in rows.iter().enumerate() {
                let case = format!("{name} {:?}, KEYBRIDGE_SEED={seed}", ids[column]);
                assert_eq!(adopted[n], imported[n], "{case}");
                let old_id = if name == "kept" { &imported[n] } else { without_zeros(&imported[n]) };
                let key = if old_id.is_empty() { String::new() } else { format!("DE:{old_id}") };
                assert_eq!(derived[n], format!("{key}|{key}"), "{case}");
            }
        }
        site.verify();
    }
}

/// Each language as its code, in lower case, and as SAP's key.
const LANGUAGES: [[&str; 3]; 5] =
    [["DE", "de", "D"], ["EN", "en", "E"], ["HR", "hr", "6"], ["SH", "sh", "d"], ["FR", "fr", "F"]];

fn legacy_texts_are_chosen_like_loaded_ones(engine: Engine) {
    choose_texts(engine, 1);
}

fn adopted_texts_are_chosen_like_loaded_ones_in_any_spelling(engine: Engine) {
    choose_texts(engine, 3);
}

/// The ID n has legacy texts, and n + 100 has loaded ones in the same languages. Only Germany's are adopted.
fn choose_texts(engine: Engine, spellings: usize) {
    let feed = one_feed(
        "kind = 'text'\nkey = ['id', 'language']\ncountry = { language = 'language' }",
        "id = 'integer'\nlanguage = 'text'\nname = 'text'",
    );
    for seed in seeds(engine, 5_000_000) {
        let mut random = Rng::with_seed(seed);
        let site = Site::new(engine, &format!("default_language = '{}'\n{feed}", pick(&mut random, &LANGUAGES)[0]), "");
        let mut countries = "country,languages\n".to_owned();
        for (country, least) in [("AT", 0), ("HR", 1), ("DE", 2)] {
            let mut codes = LANGUAGES.map(|[code, ..]| code);
            random.shuffle(&mut codes);
            countries += &format!("{country},{}\n", codes[..least + random.usize(..2)].join(" "));
        }
        site.import("countries", &countries, "").ok();
        let (mut legacy, mut loaded) = (Vec::new(), Vec::new());
        // The bits of an ID say which languages it has, so every combination is there.
        for id in 1..32 {
            for (_, language) in LANGUAGES.iter().enumerate().filter(|(bit, _)| id & (1 << bit) != 0) {
                let written = pick(&mut random, &language[..spellings]);
                legacy.push(format!("{id},{written},{}", language[0]));
                loaded.push(format!("{},{written},{}", id + 100, language[0]));
            }
        }
        let file = |lines: &[String]| format!("id,language,name\n{}\n", lines.join("\n"));
        site.history("t", "AT", &file(&legacy), "").ok();
        site.history("t", "HR", &file(&legacy), "").ok();
        their_table(&site, "id INTEGER, language VARCHAR(2), name VARCHAR(2)", &legacy);
        site.run("history adopt t theirs --country DE").ok();
        site.load("t", &file(&loaded), "").ok();
        let pairs = "FROM dwh.t o JOIN dwh.t l ON l.id = o.id + 100 AND l.country_code = o.country_code";
        assert!(site.db.sql(&format!("SELECT 1 {pairs}")).len() >= 40);
        let unlike =
            site.db.sql(&format!("SELECT o.country_code, o.id, o.language, l.language {pairs} WHERE o.name <> l.name"));
        assert!(unlike.is_empty(), "country|ID|legacy|loaded: {unlike:?}\n{countries}KEYBRIDGE_SEED={seed}");
        site.expect("SELECT country_code, id FROM dwh.t GROUP BY 1, 2 HAVING COUNT(*) > 1", &[]);
    }
}

const NESTED: &str = "
[domains.order]
leading_zeros = 'ignore'
width = 5

[feeds.head]
kind = 'fact'
mode = 'delta'
key = ['nr']
country = { column = 'land' }
replaces_legacy = true
columns = { nr = { domain = 'order' }, land = 'text' }

[feeds.item]
kind = 'fact'
mode = 'delta'
key = ['nr', 'pos']
country = { parent = 'head', on = ['nr'] }
columns = { nr = { domain = 'order' }, pos = 'integer' }

[feeds.part]
kind = 'fact'
mode = 'delta'
key = ['nr', 'pos', 'sub']
country = { parent = 'item', on = ['nr', 'pos'] }
columns = { nr = { domain = 'order' }, pos = 'integer', sub = 'integer' }
";

/// The views hide the legacy rows of exactly those documents that the model has placed.
fn a_migrated_document_replaces_items_at_every_depth(engine: Engine) {
    const COUNTRIES: [&str; 2] = ["DE", "HR"];
    let feeds = [("head", "nr", ""), ("item", "nr,pos", ",1"), ("part", "nr,pos,sub", ",1,1")];
    for seed in seeds(engine, 6_000_000) {
        let (site, mut random) = (Site::new(engine, NESTED, "DE HR"), Rng::with_seed(seed));
        let (mut mappings, mut heads, mut all) = (MAPPING.to_owned(), "nr,land\n".to_owned(), BTreeSet::new());
        for nr in 1..=40 {
            all.extend(COUNTRIES.map(|country| format!("{country}:{nr}")));
            if random.u8(..4) > 0 {
                mappings += &format!("order,{},{},{nr},main\n", pick(&mut random, &COUNTRIES), 900 + nr);
            }
            if random.u8(..4) > 0 {
                heads += &format!("{},{}\n", 900 + nr, pick(&mut random, &COUNTRIES));
            }
        }
        for (feed, header, rest) in feeds {
            let rows: String = (1..=40).map(|nr| format!("{nr}{rest}\n")).collect();
            for country in COUNTRIES {
                site.history(feed, country, &format!("{header}\n{rows}"), "").ok();
            }
        }
        site.import("mappings", &mappings, "").ok();
        site.load("head", &heads, "").ok();
        let placed = BTreeSet::from_iter(site.db.sql("SELECT nr_key FROM dwh.head WHERE nr_source IS NOT NULL"));
        assert!(!all.is_disjoint(&placed), "KEYBRIDGE_SEED={seed} migrates no document");
        let kept: Vec<_> = all.difference(&placed).map(String::as_str).collect();
        for (feed, ..) in feeds {
            site.expect(&format!("SELECT nr_key FROM dwh.{feed} WHERE nr_source IS NULL"), &kept);
        }
    }
}
