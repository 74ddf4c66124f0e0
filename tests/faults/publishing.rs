//! Targets that fail. Each stays whole, the message says why, and the next publish needs no repair.

use std::path::Path;

use crate::disks::{as_plain_user, run_behind, set_mode, with_room_for};
use crate::postgres_network::{Cut, relay};
use crate::server::{PASSWORD, Server};
use crate::shop::{ahead_of, wait_for_the_server_of};
use crate::support::published::{Bi, PUBLISH, Tables};
use crate::support::{Answer, Engine, Scratch, Site, one_feed};

struct Scene {
    site: Site,
    bi: Bi,
    before: Tables,
}

impl Scene {
    fn new(bi: Bi) -> Self {
        Self { site: ahead_of(&bi, Engine::Sqlite), before: bi.contents(), bi }
    }

    fn publish_to(&self, url: &str) -> Answer {
        let mut command = self.bi.command(&self.site, "");
        command.env("BI_URL", url);
        Site::answer(command)
    }

    fn publish_behind(&self, prefix: &str, options: &str) -> Answer {
        run_behind(&self.site, &format!("export BI_URL={}; {prefix}", self.bi.url()), &format!("publish {options}"))
    }

    #[track_caller]
    fn assert_as_before(&self) {
        wait_for_the_server_of(&self.bi.db);
        assert!(self.bi.contents() == self.before, "the target has changed");
    }

    #[track_caller]
    fn assert_unharmed(&self) {
        self.assert_as_before();
        assert!(self.bi.publish(&self.site, "").ok().total("inserted") > 0);
        self.bi.assert_shows(&self.site.db);
    }
}

#[test]
fn a_wrong_password_and_a_server_that_is_down_on_postgres() {
    let server = Server::start();
    let scene = Scene::new(Bi { db: Scratch::on_server(&server.url()) });
    let fails = |url: &str, words: &str| {
        let in_plain = run_behind(&scene.site, &format!("BI_URL='{url}' exec"), "publish");
        for answer in [scene.publish_to(url), in_plain] {
            let said = answer.exits(2).says("publish.bi").says(words).said;
            assert!(!said.contains(PASSWORD), "{said}");
        }
    };
    let url = scene.bi.url();
    fails(&url.replace(PASSWORD, &format!("{PASSWORD}x")), "password authentication failed");
    fails(&format!("{}?password={PASSWORD}x", url.replace(&format!(":{PASSWORD}"), "")), "password authentication");
    fails(&format!("{url}_gone"), "does not exist");
    server.control("stop");
    fails(&url, "Connection refused");
    server.control("start");
    scene.assert_unharmed();
    let stored =
        [scene.bi.sql("SELECT * FROM bi._keybridge_publish"), scene.site.db.sql("SELECT * FROM keybridge.meta")];
    assert!(!stored.concat().concat().contains(PASSWORD));
}

#[test]
fn a_server_that_is_full_or_read_only_on_postgres() {
    let scene = Scene::new(Bi::new(Engine::Postgres));
    // Other tables have been changed by the time that this one is.
    scene.bi.sql(
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$; \
         CREATE TRIGGER no_room BEFORE INSERT ON bi.purchase EXECUTE FUNCTION no_room()",
    );
    scene.bi.publish(&scene.site, "").exits(2).says("publish.bi").says("disk is full");
    scene.bi.sql("DROP FUNCTION no_room CASCADE");
    scene.assert_as_before();

    let database = &scene.bi.sql("SELECT current_database()")[0];
    scene.bi.sql(&format!("ALTER DATABASE {database} SET default_transaction_read_only = on"));
    scene.bi.publish(&scene.site, "").exits(2).says("the target must be writable");
    assert!(scene.bi.publish(&scene.site, "--dry-run").ok().total("inserted") > 0);
    scene.bi.publish(&scene.site, "--verify").exits(1).says("the next publish will not mend");
    scene.bi.sql(&format!("BEGIN READ WRITE; ALTER DATABASE {database} RESET ALL; COMMIT"));
    scene.assert_unharmed();
}

#[test]
fn a_file_that_is_full_read_only_or_no_database() {
    let scene = Scene::new(Bi::new(Engine::Sqlite));
    for kibibytes in [40, 300] {
        scene.publish_behind(&with_room_for(kibibytes), "").exits(2).says("publish.bi").says("room");
        scene.assert_as_before();
    }
    scene.publish_behind("TMPDIR=gone exec", "--memory 0").exits(2).says("spill folder");

    let file = Path::new(scene.bi.db.url().unwrap());
    let set_modes = |mode: u32| [file, file.parent().unwrap()].map(|path| set_mode(path, mode));
    set_modes(0o555);
    scene.publish_behind(as_plain_user(&scene.site), "").exits(2).says("writable");
    set_modes(0o755);

    let notes = "These are somebody's notes, and no database.\n".repeat(20);
    let other = scene.site.write("notes.txt", &notes);
    scene.publish_to(&format!("sqlite:{other}")).exits(2).says("not a database").says("the target's URL");
    assert_eq!(std::fs::read_to_string(scene.site.path().join(other)).unwrap(), notes);
    scene.publish_to("sqlite:gone/bi.db").exits(2).says("folder must exist");
    scene.assert_unharmed();
}

#[test]
fn a_cut_connection_is_tried_again_on_postgres() {
    let template = Scene::new(Bi::new(Engine::Postgres));
    for (word, delivered) in [("PGCOPY", true), ("INSERT INTO", true), ("COMMIT\0", false), ("COMMIT\0", true)] {
        let bi = template.bi.duplicate();
        let answer = template.publish_to(&relay(&bi.url(), Cut { word, after: 0, delivered }, 1));
        let inserted = answer.ok().says("tried again after").total("inserted");
        assert_eq!(inserted == 0, word == "COMMIT\0" && delivered, "{word}");
        bi.assert_shows(&template.site.db);
    }
}

#[test]
fn a_commit_that_stays_in_doubt_says_so_on_postgres() {
    let scene = Scene::new(Bi::new(Engine::Postgres));
    let cut_at_the_commit = |delivered: bool| {
        let answer = scene.publish_to(&relay(&scene.bi.url(), Cut { word: "COMMIT\0", after: 0, delivered }, 0));
        assert_eq!(answer.exits(2).says("publish again").json["error"]["kind"], "in_doubt");
        wait_for_the_server_of(&scene.bi.db);
    };
    cut_at_the_commit(false);
    scene.assert_as_before();
    cut_at_the_commit(true);
    scene.bi.assert_shows(&scene.site.db);
    scene.bi.publish(&scene.site, "").ok().sent(&[]);
}

/// A load refuses such values, so only an adopted table has them.
#[test]
fn what_an_adopted_table_has_does_not_fit_on_postgres() {
    let feed = one_feed("", "id = 'text'\nday = 'date'");
    let (site, bi) = (Site::new(Engine::Sqlite, &format!("{feed}{PUBLISH}"), "DE"), Bi::new(Engine::Postgres));
    site.db.sql("CREATE TABLE theirs AS SELECT 'a' AS id, '2019-05-01' AS day");
    site.run("history adopt t theirs --country DE").ok();
    bi.publish(&site, "").ok();
    let (before, mut random) = (bi.contents(), fastrand::Rng::with_seed(1));
    let long: String = (0..5000).map(|_| random.alphanumeric()).collect();
    site.db.sql(&format!("UPDATE theirs SET id = '{long}'"));
    bi.publish(&site, "").exits(2).says("a key is too long").says("t_id_idx");
    site.db.sql("UPDATE theirs SET id = 'a', day = '2019-02-30'");
    bi.publish(&site, "").exits(1).says("2019-02-30").says("theirs");
    assert_eq!(bi.contents(), before);
    site.db.sql("UPDATE theirs SET day = '2019-02-28'");
    bi.publish(&site, "").ok().sent(&["t +0 ~1 -0", "t_versions +0 ~1 -0"]);
}
