//! Databases as a released keybridge stored them. A fixture is never edited.

use std::path::PathBuf;

use super::{Engine, Site, postgres};

/// `name` starts with the number of the format.
pub fn fixture(name: &str, engine: Engine) -> PathBuf {
    let file = format!("{name}-{engine:?}.sql").to_lowercase();
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/release/formats").join(file)
}

/// For a steward who has only the database.
pub fn restored(name: &str, engine: Engine) -> Site {
    let (site, dump) = (Site::new(engine, "", ""), std::fs::read_to_string(fixture(name, engine)).unwrap());
    std::fs::remove_file(site.path().join("keybridge.toml")).unwrap();
    match engine {
        Engine::Sqlite => rusqlite::Connection::open(site.db.url().unwrap()).unwrap().execute_batch(&dump).unwrap(),
        Engine::Postgres => drop(postgres(site.db.url().unwrap(), &dump).unwrap()),
    }
    site
}

pub fn stored_format(site: &Site) -> String {
    site.db.sql("SELECT value FROM keybridge.meta WHERE name = 'format'").concat()
}
