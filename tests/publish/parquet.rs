//! Parquet files, published and exported. They are read back by the library's own reader of rows.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use keybridge::export::SheetWriter;
use keybridge::model::value::{Text, Type};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use crate::support::{Answer, Engine, MAPPING, PURCHASE, RETAIL, Site, deadline};

on_both_engines!(the_folder_follows_the_warehouse, many_row_groups_are_merged, an_export_is_typed);

const TARGET: &str = "[publish.files]\nfolder = 'out'\n";

fn published(engine: Engine) -> Site {
    let site = Site::retail(engine, &format!("{RETAIL}{TARGET}"));
    site.load("supplier", "id,name\n700001,Žuta =1\n", "").ok();
    purchases(&site, "101,700001,1000,2026-01-05,-40.5\n102,,2000,2026-01-06,2\n");
    site.run("publish").ok();
    site
}

fn purchases(site: &Site, rows: &str) {
    site.load("purchase", &format!("{PURCHASE}{rows}"), "--allow-deletes").ok();
}

fn many(site: &Site, docs: impl Iterator<Item = u32>, amount: impl Fn(u32) -> u32) {
    purchases(site, &docs.map(|doc| format!("{doc},,1000,2026-01-05,{}\n", amount(doc))).collect::<String>());
}

fn file(site: &Site, table: &str) -> PathBuf {
    site.path().join(format!("out/bi/{table}.parquet"))
}

/// These columns of every row, sorted.
fn rows(path: &Path, columns: &str) -> Vec<String> {
    let reader = SerializedFileReader::new(File::open(path).unwrap()).unwrap();
    let cell = |field: &Field| match field {
        Field::Null => String::new(),
        Field::Str(text) => format!("'{text}'"),
        other => other.to_string(),
    };
    let line = |row: parquet::record::Row| {
        let named: BTreeMap<_, _> = row.get_column_iter().map(|(name, field)| (name.as_str(), field)).collect();
        columns.split(' ').map(|name| cell(named[name])).collect::<Vec<_>>().join("|")
    };
    let mut lines: Vec<_> = reader.into_iter().map(Result::unwrap).map(line).collect();
    lines.sort();
    lines
}

/// By name, which file it is.
fn entries(folder: &Path) -> BTreeMap<String, u64> {
    let entry = |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), entry.metadata().unwrap().ino());
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(entry).collect()
}

fn names(folder: &Path) -> Vec<String> {
    entries(folder).into_keys().collect()
}

/// Inserted, updated and deleted.
fn sent(answer: &Answer, table: &str) -> [u64; 3] {
    let table = answer.json["tables"].as_array().unwrap().iter().find(|one| one["table"] == table).unwrap();
    ["inserted", "updated", "deleted"].map(|count| table[count].as_u64().unwrap())
}

fn start_publish(site: &Site) -> Child {
    site.command().args(["publish", "--json"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn the_folder_follows_the_warehouse(engine: Engine) {
    let site = published(engine);
    let (out, folder) = (site.path().join("out"), site.path().join("out/bi"));
    let new_rows = |columns| rows(&file(&site, "purchase"), columns).into_iter().filter(|row| row.starts_with("10"));
    assert!(new_rows("doc supplier day amount").eq(["101|700001|2026-01-05|-40.5000", "102||2026-01-06|2.0000"]));
    assert!(rows(&file(&site, "supplier"), "id_key name").contains(&"'HR:700001'|'Žuta =1'".into()));
    assert_eq!(folder.metadata().unwrap().mode(), out.metadata().unwrap().mode());

    let before = entries(&folder);
    site.run("publish").ok();
    site.run("publish --verify").ok();
    purchases(&site, "101,700001,1000,2026-01-05,0.1234567890123456789012345678\n103,,1000,2026-01-06,9999999999\n");
    site.run("publish --dry-run").ok();
    assert_eq!(entries(&folder), before);
    assert_eq!(sent(&site.run("publish").ok(), "purchase"), [1, 1, 1]);
    let exact = ["101|0.1234567890123456789012345678", "103|9999999999.0000000000000000000000000000"];
    assert!(new_rows("doc amount").map(|row| row.replace("|.", "|0.")).eq(exact));
    let rewritten: Vec<_> = entries(&folder).into_iter().filter(|(name, file)| before[name] != *file).collect();
    assert_eq!(Vec::from_iter(rewritten.iter().map(|(name, _)| name)), [".keybridge_publish.json", "purchase.parquet"]);
    site.run("publish --verify").ok();

    site.import("mappings", &format!("{MAPPING}supplier,DE,700001,1001,\n"), "--accept-warnings").ok();
    site.write("keybridge.toml", format!("{RETAIL}note = 'text'\n{TARGET}feeds = ['purchase']\n"));
    site.run("apply").ok();
    site.run("publish").ok();
    assert!(new_rows("doc supplier note").eq(["101|1001|", "103||"]));
    assert_eq!(names(&folder)[1..], ["countries.parquet", "purchase.parquet", "purchase_held.parquet"]);
    assert_eq!(names(&out), ["bi"]);
    site.run("publish --verify").ok();
}

fn many_row_groups_are_merged(engine: Engine) {
    let site = published(engine);
    many(&site, 1000..9000, |doc| doc);
    site.run("publish --memory 1").ok();
    assert!(SerializedFileReader::new(File::open(file(&site, "purchase")).unwrap()).unwrap().num_row_groups() > 2);
    let (docs, amount) = ((1000..9500).filter(|doc| doc % 10 != 0), |doc| if doc % 10 == 1 { 1 } else { doc });
    many(&site, docs.clone(), amount);
    assert_eq!(sent(&site.run("publish --memory 1").ok(), "purchase"), [450, 800, 800]);
    let found = rows(&file(&site, "purchase"), "plant doc amount");
    let expected = docs.map(|doc| format!("'1000'|{doc}|{}.0000", amount(doc)));
    assert!(found.into_iter().filter(|row| row.starts_with("'1000'")).eq(expected));
    site.run("publish --verify --memory 1").ok();
}

/// Leaves its size and time as they were.
fn flip_a_bit(path: &Path) {
    let (modified, mut bytes) = (path.metadata().unwrap().modified().unwrap(), fs::read(path).unwrap());
    bytes[40] ^= 1;
    fs::write(path, bytes).unwrap();
    File::open(path).unwrap().set_modified(modified).unwrap();
}

#[test]
fn damage_is_found_and_mended() {
    let site = published(Engine::Sqlite);
    let damages: [fn(&Path); 3] =
        [flip_a_bit, |path| fs::remove_file(path).unwrap(), |path| fs::write(path, "PAR1").unwrap()];
    for damage in damages {
        for tables in [&["purchase"][..], &["purchase_held"], &["countries", "supplier", "purchase"]] {
            let read = || tables.iter().map(|table| fs::read(file(&site, table)).unwrap()).collect::<Vec<_>>();
            let before = read();
            tables.iter().for_each(|table| damage(&file(&site, table)));
            site.run("publish --verify").exits(1);
            site.run("publish").ok();
            assert!(read() == before, "{tables:?}");
            site.run("publish --verify").ok();
        }
    }
    // Damaged rows never pass into a new file.
    flip_a_bit(&file(&site, "purchase"));
    purchases(&site, "101,700001,1000,2026-01-05,-40.5\n102,,2000,2026-01-06,3\n");
    assert_eq!(sent(&site.run("publish").ok().says("is damaged"), "purchase"), [6, 0, 0]);
    site.run("publish --verify").ok();
}

#[test]
fn what_others_made_is_left_alone() {
    let site = Site::retail(Engine::Sqlite, &format!("{RETAIL}{TARGET}feeds = ['supplier']\n"));
    let (out, folder) = (site.path().join("out"), site.path().join("out/bi"));
    site.run("publish --dry-run").ok();
    assert!(!out.exists());
    fs::create_dir_all(&folder).unwrap();
    site.write("out/bi/supplier.parquet", "theirs");
    site.run("publish").exits(1).says("did not make");
    assert_eq!(names(&folder), ["supplier.parquet"]);
    fs::rename(&folder, out.join("theirs")).unwrap();
    std::os::unix::fs::symlink("theirs", &folder).unwrap();
    site.run("publish").exits(1).says("did not make");
    fs::remove_file(&folder).unwrap();
    site.run("publish").ok();

    site.write("out/bi/purchase.parquet", "theirs too");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o750)).unwrap();
    fs::set_permissions(file(&site, "supplier"), fs::Permissions::from_mode(0o600)).unwrap();
    site.load("supplier", "id,name\n700001,Aspen\n", "").ok();
    fs::create_dir(folder.join("old")).unwrap();
    let before = entries(&folder);
    site.run("publish").exits(1).says("bi/old");
    assert_eq!(entries(&folder), before);
    fs::remove_dir(folder.join("old")).unwrap();
    assert_eq!(sent(&site.run("publish").ok(), "supplier"), [2, 0, 0]);
    assert_eq!([&folder, &file(&site, "supplier")].map(|path| path.metadata().unwrap().mode() & 0o777), [0o750, 0o600]);

    site.write("keybridge.toml", format!("{RETAIL}{TARGET}"));
    site.run("publish").exits(1).says("bi/purchase.parquet");
    assert_eq!(entries(&folder)["purchase.parquet"], before["purchase.parquet"]);
    assert_eq!(fs::read_to_string(file(&site, "purchase")).unwrap(), "theirs too");
    assert_eq!(fs::read_to_string(out.join("theirs/supplier.parquet")).unwrap(), "theirs");
    assert_eq!(names(&out), ["bi", "theirs"]);
}

#[test]
fn a_name_cannot_lead_out_of_the_folder() {
    let site = Site::retail(Engine::Sqlite, &format!("{RETAIL}{TARGET}schema = '../up'\n"));
    site.run("publish").ok();
    assert_eq!(names(&site.path().join("out")), ["%2E.%2Fup"]);
}

#[test]
fn a_kill_leaves_one_moment() {
    let site = published(Engine::Sqlite);
    let out = site.path().join("out");
    let moment =
        || [("supplier", "name"), ("purchase", "doc")].map(|(table, column)| rows(&file(&site, table), column));
    let before = moment();
    site.load("supplier", "id,name\n700001,Renamed\n", "").ok();
    many(&site, 1000..21_000, |doc| doc);
    let mut publish = start_publish(&site);
    let has_reached_the_second_table =
        || names(&out).iter().any(|name| name != "bi" && out.join(name).join("purchase.parquet").exists());
    deadline::wait_until("the next folder", || has_reached_the_second_table() || publish.try_wait().unwrap().is_some());
    publish.kill().unwrap();
    publish.wait().unwrap();
    let found = moment();
    site.run("publish").ok();
    assert!(found == before || found == moment());
    assert_eq!(names(&out), ["bi"]);
    site.run("publish --verify").ok();
}

#[test]
fn two_publishes_take_turns() {
    let site = published(Engine::Sqlite);
    many(&site, 1000..6000, |doc| doc);
    let both = [start_publish(&site), start_publish(&site)];
    let mut counts = both.map(|child| sent(&Answer::of(&deadline::finish("publish", child)).ok(), "purchase"));
    counts.sort();
    assert_eq!(counts, [[0, 0, 0], [5000, 0, 2]]);
    site.run("publish --verify").ok();
}

#[test]
fn a_column_of_too_many_digits_is_not_published() {
    let site = published(Engine::Sqlite);
    let before = entries(&site.path().join("out/bi"));
    purchases(&site, "101,,1000,2026-01-05,0.1234567890123456789012345678\n102,,2000,2026-01-06,12345678901\n");
    site.run("publish").exits(1).says("amount needs 11 digits before the point and 28 after it");
    assert_eq!(entries(&site.path().join("out/bi")), before);
    assert_eq!(names(&site.path().join("out")), ["bi"]);
    site.run("export purchase all.parquet").ok();
    assert!(rows(&site.path().join("all.parquet"), "amount").contains(&"'0.1234567890123456789012345678'".into()));
}

fn an_export_is_typed(engine: Engine) {
    let site = published(engine);
    assert_eq!(site.run("export purchase copy.PARQUET --filter amount<0").ok().json["rows"], 1);
    assert_eq!(rows(&site.path().join("copy.PARQUET"), "doc day amount"), ["'101'|2026-01-05|-40.5000"]);
    site.run("export purchase copy.PARQUET").exits(1).says("--force");
    for what in ["countries", "rules", "mappings", "ranges", "codes", "held", "log", "supplier"] {
        let count = site.run(&format!("export {what} all-{what}.parquet")).ok().json["rows"].clone();
        let reader = SerializedFileReader::new(File::open(site.path().join(format!("all-{what}.parquet"))).unwrap());
        assert_eq!(count, reader.unwrap().into_iter().map(Result::unwrap).count());
    }
}

#[test]
fn every_type_keeps_its_extremes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("types.parquet");
    let columns = [
        ("text", Type::Text, "=1+1", Field::Str("=1+1".into())),
        ("integer", Type::Integer, "-9223372036854775808", Field::Long(i64::MIN)),
        ("first", Type::Date, "0001-01-01", Field::Date(-719_162)),
        ("last", Type::Timestamp, "9999-12-31 23:59:59.999999", Field::TimestampMicros(253_402_300_799_999_999)),
        ("flag", Type::Boolean, "1", Field::Bool(true)),
        ("stray", Type::Integer, "007", Field::Str("007".into())),
    ];
    let widest = "-99999999999999999999999999999999999.999";
    let kinds = columns.iter().map(|(name, kind, ..)| ((*name).into(), *kind)).chain([("Text".into(), Type::Decimal)]);
    let mut writer = SheetWriter::create(&path, &Vec::from_iter(kinds)).unwrap();
    writer.row(&Vec::from_iter(columns.iter().map(|(_, _, value, _)| *value).chain([widest]).map(Text::from))).unwrap();
    writer.row(&vec![Text::default(); 7]).unwrap();
    writer.finish().unwrap();
    let reader = SerializedFileReader::new(File::open(&path).unwrap()).unwrap();
    let first = reader.into_iter().next().unwrap().unwrap().into_columns();
    assert_eq!(first[..6], columns.map(|(name, _, _, field)| (name.to_owned(), field)));
    assert_eq!(rows(&path, "integer Text_2"), [format!("{}|{widest}", i64::MIN), "|".into()]);
}
