//! SIGKILL at random moments. KEYBRIDGE_KILLS sets how many per engine, and KEYBRIDGE_SEED where they fall.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::shop::{NEXT_LOAD, ahead_of, contents, last_run, shop, wait_for_the_server, wait_for_the_server_of};
use crate::support::deadline::finish;
use crate::support::published::Bi;
use crate::support::{Engine, MAPPING, RETAIL, Site, restored, stored_format};

on_both_engines!(
    kills_leave_it_before_or_after,
    a_killed_upgrade_leaves_the_old_format_whole,
    a_killed_publish_leaves_the_target_before_or_after
);

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Each kind of writing, with the workspace that it starts from.
fn scenes(engine: Engine) -> Vec<(&'static str, Site)> {
    let site = shop(engine);
    site.write("fix.csv", format!("{MAPPING}supplier,DE,700000,1001,\n"));
    let (edited, damaged) = (site.duplicate(), site.duplicate());
    edited.write("keybridge.toml", RETAIL.replace("\"integer\"", "\"bigint\"").replace("\"hold\"", "\"infer\""));
    damaged.db.sql("DELETE FROM dwh_de.purchase_loaded");
    let (loaded, kept) = (site.duplicate(), site.duplicate());
    loaded.run(NEXT_LOAD).ok();
    kept.write("keybridge.toml", RETAIL.replace("window = \"all\"", "window = \"all\"\nkeep = \"1 day\""));
    kept.run("apply").ok();
    vec![
        ("runs undo 3 -m test --accept-warnings", loaded.duplicate()),
        ("erase supplier 700001 --column name -m test --accept-warnings", loaded),
        ("purge", kept),
        ("import mappings fix.csv -m test --accept-warnings", site.duplicate()),
        ("held release --feed purchase --as unassigned -m test", site.duplicate()),
        (NEXT_LOAD, site),
        ("apply --accept-warnings", edited),
        ("rebuild", damaged),
        ("apply", Site::new(engine, RETAIL, "")),
    ]
}

/// Returns whether the program still ran when the kill came.
fn is_killed(program: &mut Command, after: Duration) -> bool {
    let mut child = program.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(after);
    child.kill().unwrap();
    finish("the killed program", child).status.code().is_none()
}

fn is_killed_during(site: &Site, command: &str, after: Duration) -> bool {
    let was_running = is_killed(site.command().args(command.split(' ')), after);
    wait_for_the_server(site);
    was_running
}

fn a_killed_publish_leaves_the_target_before_or_after(engine: Engine) {
    let (behind, mut random) = (Bi::new(engine), fastrand::Rng::with_seed(setting("KEYBRIDGE_SEED", 1)));
    let (site, kills) = (ahead_of(&behind, engine), setting("KEYBRIDGE_KILLS", 12).div_ceil(4));
    for template in [Bi::new(engine), behind] {
        let (undisturbed, before) = (template.duplicate(), template.duplicate().contents());
        let start = Instant::now();
        undisturbed.publish(&site, "").ok();
        let (duration, after) = (start.elapsed(), undisturbed.contents());
        assert!(before != after, "the publish changes nothing");
        let (mut landed, mut tries) = (0, 0);
        while landed < kills {
            tries += 1;
            assert!(tries <= 200 * kills, "only {landed} kills came before the end of the publish");
            let bi = template.duplicate();
            // The target's own tables are changed last.
            landed += u64::from(is_killed(&mut bi.command(&site, ""), duration.mul_f64(random.f64().sqrt())));
            wait_for_the_server_of(&bi.db);
            let found = bi.contents();
            assert!(found == before || found == after, "the publish was left half done");
            assert_eq!(bi.publish(&site, "").ok().total("inserted") > 0, found == before);
            assert!(bi.contents() == after, "the publish gives another result after a kill");
        }
    }
}

fn a_killed_upgrade_leaves_the_old_format_whole(engine: Engine) {
    let (template, mut random) = (restored("1", engine), fastrand::Rng::with_seed(setting("KEYBRIDGE_SEED", 1)));
    let (undisturbed, before) = (template.duplicate(), contents(&template));
    let start = Instant::now();
    undisturbed.run("log").ok();
    let (duration, after) = (start.elapsed(), contents(&undisturbed));
    let mut left_before = 0;
    for _ in 0..1000 {
        let site = template.duplicate();
        is_killed_during(&site, "log", duration.mul_f64(random.f64()));
        let is_old = stored_format(&site) == "1";
        assert!(contents(&site) == *if is_old { &before } else { &after }, "the upgrade was left half done");
        site.verify();
        assert!(contents(&site) == after, "the upgrade gives another result after a kill");
        left_before += u64::from(is_old);
        if left_before == setting("KEYBRIDGE_KILLS", 12).div_ceil(2) {
            return;
        }
    }
    panic!("only {left_before} kills came before the commit");
}

fn kills_leave_it_before_or_after(engine: Engine) {
    let (scenes, mut random) = (scenes(engine), fastrand::Rng::with_seed(setting("KEYBRIDGE_SEED", 1)));
    let kills = setting("KEYBRIDGE_KILLS", 12).div_ceil(scenes.len() as u64);
    for (command, template) in scenes {
        let (undisturbed, before) = (template.duplicate(), contents(&template.duplicate()));
        let start = Instant::now();
        undisturbed.run(command).ok();
        let (duration, after) = (start.elapsed(), contents(&undisturbed));
        assert!(before != after, "{command} changes nothing");
        let (mut landed, mut left_before, mut tries) = (0, 0, 0);
        // A kill that comes after the program's end does not count.
        while landed < kills {
            tries += 1;
            assert!(tries <= 200 * kills, "only {landed} kills came before the end of {command}");
            let site = template.duplicate();
            landed += u64::from(is_killed_during(&site, command, duration.mul_f64(random.f64())));
            let found = contents(&site);
            assert!(found == before || found == after, "{command} was left half done");
            if command == NEXT_LOAD {
                let has_begun = site.db.sql("SELECT 1 FROM keybridge.runs WHERE run = 3").len() == 1;
                assert_eq!(last_run(&site), if has_begun && found == before { "interrupted" } else { "loaded" });
            }
            if found == before {
                left_before += 1;
                // The warehouse that is to be rebuilt was damaged on purpose.
                site.run("verify").exits(i32::from(command == "rebuild"));
                site.run(command).ok();
                assert!(contents(&site) == after, "{command} gives another result after a kill");
            }
            site.verify();
        }
        println!("{engine:?}, {command}: {landed} kills, {left_before} before the commit");
    }
}
