//! Disks that are full, and folders that cannot be written to.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::Command;

use crate::shop::{NEXT_LOAD, assert_unharmed, contents, last_run, shop};
use crate::support::{Answer, Engine, Site, one_feed};

on_both_engines!(a_spill_folder_that_is_full_or_gone);

/// Runs the program behind a shell's `prefix`.
pub fn run_behind(site: &Site, prefix: &str, arguments: &str) -> Answer {
    let program = site.command();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prefix} \"$0\" {arguments}")]).arg(program.get_program()).current_dir(site.path());
    shell.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Site::answer(shell)
}

/// A limit on file size makes writes fail as a full disk does. `sh` counts it in blocks of 512 bytes.
pub fn with_room_for(kibibytes: u32) -> String {
    format!("ulimit -f {}; exec", kibibytes * 2)
}

#[test]
fn the_databases_disk_is_full() {
    let site = shop(Engine::Sqlite);
    let before = contents(&site);
    for kibibytes in [0, 40, 300] {
        run_behind(&site, &with_room_for(kibibytes), NEXT_LOAD).exits(2).says("room");
    }
    assert_eq!(last_run(&site), "failed");
    assert_unharmed(&site, &before);
}

#[test]
fn the_servers_disk_is_full_on_postgres() {
    let site = shop(Engine::Postgres);
    let before = contents(&site);
    site.db.sql(
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$; \
         CREATE TRIGGER no_room BEFORE INSERT ON dwh_hr.purchase_loaded EXECUTE FUNCTION no_room()",
    );
    site.run(NEXT_LOAD).exits(2).says("disk is full");
    site.db.sql("DROP FUNCTION no_room CASCADE");
    assert_unharmed(&site, &before);
}

fn a_spill_folder_that_is_full_or_gone(engine: Engine) {
    let site = shop(engine);
    let (before, spilling) = (contents(&site), format!("{NEXT_LOAD} --memory 0"));
    run_behind(&site, "TMPDIR=gone exec", &spilling).exits(2).says("spill folder").says("TMPDIR");
    run_behind(&site, &with_room_for(80), &spilling).exits(2).says("spill folder");
    assert_unharmed(&site, &before);
}

/// The prefix under which the program obeys permissions, which root does only without this capability.
pub fn as_plain_user(site: &Site) -> &'static str {
    if site.path().metadata().unwrap().uid() == 0 { "exec setpriv --bounding-set -dac_override" } else { "exec" }
}

pub fn set_mode(path: impl AsRef<Path>, mode: u32) {
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_user_who_may_only_read_makes_no_files() {
    let site = Site::new(Engine::Sqlite, &one_feed("source = \"t.csv\"", "id = \"text\""), "DE");
    site.load("t", "id\nAspen\n", "").ok();
    let (file, as_user) = (Path::new(site.db.url().unwrap()), as_plain_user(&site));
    let beside = ["-wal", "-shm"].map(|ending| format!("{}{ending}", file.display()));
    let as_source = "source = { url_env = \"ERP\", query = \"SELECT id FROM dwh_t\" }";
    let other = Site::new(Engine::Sqlite, &one_feed(as_source, "id = \"text\""), "DE");
    let reads = || {
        for folder_mode in [0o555, 0o755] {
            set_mode(file.parent().unwrap(), folder_mode);
            run_behind(&site, as_user, "export t").ok().says("Aspen");
            run_behind(&site, as_user, "load").exits(2).says("may only read");
            run_behind(&other, &format!("ERP={} {as_user}", file.display()), "load").ok();
        }
    };
    set_mode(file, 0o444);
    beside.iter().for_each(|path| set_mode(path, 0o444));
    reads();

    // Another program, such as sqlite3, removes them as it closes.
    beside.iter().for_each(|path| std::fs::remove_file(path).unwrap());
    reads();
    assert!(beside.iter().all(|path| !Path::new(path).exists()));
    other.expect("SELECT id FROM dwh.t", &["Aspen"]);

    site.write("t.csv", "id\nAspen\nBirch\n");
    for mode in [0o600, 0o664] {
        set_mode(file, mode);
        run_behind(&site, as_user, "load").ok();
        for path in &beside {
            assert_eq!(Path::new(path).metadata().unwrap().mode() & 0o777, mode);
        }
    }
    assert_eq!(Path::new(&beside[0]).metadata().unwrap().len(), 0);
}

#[test]
fn a_read_only_folder() {
    let site = shop(Engine::Sqlite);
    let (before, file) = (contents(&site), Path::new(site.db.url().unwrap()));
    let set_modes = |mode: u32| [file, file.parent().unwrap(), site.path()].map(|path| set_mode(path, mode));
    set_modes(0o555);
    run_behind(&site, as_plain_user(&site), NEXT_LOAD).exits(2).says("writable");
    run_behind(&site, as_plain_user(&site), "apply --database new.db").exits(2).says("writable");
    set_modes(0o755);
    assert_unharmed(&site, &before);
}

#[test]
fn the_last_write_of_a_change_fails() {
    let site = Site::new(Engine::Sqlite, &one_feed("", "id = \"text\""), "DE HR");
    site.load("t", &(0..1500).fold("id\n".to_owned(), |file, id| file + format!("{id}\n").as_str()), "").ok();
    site.db.sql("CREATE TRIGGER no_room BEFORE INSERT ON dwh_hr_t_loaded BEGIN SELECT RAISE(FAIL, 'no room'); END");
    site.write("keybridge.toml", one_feed("country = \"HR\"", "id = \"text\"\nname = \"text\""));
    site.run("apply").exits(2).says("no room");
    site.expect("SELECT country_code, COUNT(*) FROM dwh.t GROUP BY 1", &["DE|1500"]);
}
