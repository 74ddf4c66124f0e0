//! A feed of each mode, with rejected lines, undos and purges, beside a twin that loads only the runs that stand.
//! A target is published to on the way.

use chrono::{Days, NaiveDate};
use fastrand::Rng;
use keybridge::backend::{Change, LoadRequest};
use keybridge::model::steward::StewardTable;

use crate::bench::{Bench, Undos, took_back};
use crate::checks::same;
use crate::publishing::Follower;
use crate::seeds;
use crate::shape::{Name, pick};
use crate::support::Engine;

on_both_engines!(an_undo_equals_the_story_without_the_run);

const FEEDS: [(Name, Name); 10] = [
    ("full_master", "kind = 'master'\nmode = 'full'\nkey = ['id']"),
    ("delta_master", "kind = 'master'\nmode = 'delta'\nkey = ['id']\ndelete_when = { gone = 'X' }"),
    ("log_master", "kind = 'master'\nmode = 'delta'\nkey = ['id']\nlatest_by = 'stamp'\ndelete_when = { gone = 'X' }"),
    ("full_fact", "kind = 'fact'\nmode = 'full'\nkey = ['id']\nwindow = 'all'"),
    ("stamped_fact", "kind = 'fact'\nmode = 'full'\nkey = ['id']\nwindow = 'all'\nlatest_by = 'stamp'"),
    ("window_fact", "kind = 'fact'\nmode = 'full'\nkey = ['id']\nwindow = { column = 'day', days = 6 }"),
    ("delta_fact", "kind = 'fact'\nmode = 'delta'\nkey = ['id']"),
    ("keyed_slices", "kind = 'fact'\nmode = 'slice'\nkey = ['id']\nslice = ['shop']"),
    ("keyless_slices", "kind = 'fact'\nmode = 'slice'\nslice = ['shop']"),
    ("file_slices", "kind = 'fact'\nmode = 'slice'"),
];
const COLUMNS: Name = "id, shop, article, land, day, stamp, amount";

fn definition(feeds: &[(Name, Name)]) -> String {
    let mut text = "[domains.article]\nleading_zeros = 'keep'\n".to_owned();
    for (name, settings) in feeds {
        let (keep, id, article) = match settings.contains("'fact'") {
            true => ("keep = '28 days'", "'text'", "{ domain = 'article', codes = 'shop' }"),
            false => ("", "{ domain = 'article' }", "'text'"),
        };
        text += &format!(
            "[feeds.{name}]\n{settings}\n{keep}\ncountry = {{ column = 'land' }}\n[feeds.{name}.columns]\nid = {}\n\
             shop = 'text'\narticle = {article}\nland = 'text'\nday = 'date'\nstamp = 'integer'\namount = 'decimal'\n",
            id.replace("article", name)
        );
        if keep.is_empty() {
            text += &format!("[domains.{name}]\nleading_zeros = 'keep'\n");
        }
    }
    text
}

#[derive(Debug)]
struct Sent {
    feed: Name,
    name: String,
    content: String,
    day: NaiveDate,
}

/// Values are few, so that a line often repeats what is stored, or what was stored before that.
fn some_file(random: &mut Rng, feed: Name, day: NaiveDate, last: &mut [Option<String>; 5], rejects_one_in: u8) -> Sent {
    let mut content = format!("{},gone\n", COLUMNS.replace(' ', ""));
    let certain = random.usize(..last.len());
    for (id, last) in last.iter_mut().enumerate() {
        if last.is_none() || random.u8(..3) == 0 {
            let (shop, land) = (pick(random, &["N", "S"]), pick(random, &["DE", "DE", "DE", "HR", "AT"]));
            let dated = if feed == "window_fact" { (day - Days::new(random.u64(..8))).to_string() } else { "".into() };
            *last = Some(format!("{id},{shop},a,{land},{dated},{}", random.u8(1..4)));
        }
        if id == certain || random.u8(..3) > 0 {
            let amount = if id != certain && random.u8(..rejects_one_in) == 0 {
                "x"
            } else {
                pick(random, &["1.5", "1.5", "1.5", "2.25"])
            };
            let gone = if random.u8(..6) == 0 { "X" } else { "" };
            let line = format!("{},{amount},{gone}\n", last.as_ref().unwrap());
            content += &line.repeat(if feed == "keyless_slices" { random.usize(1..3) } else { 1 });
        }
    }
    Sent { feed, name: format!("{feed}-{}.csv", random.u8(..2)), content, day }
}

fn load(bench: &mut Bench, sent: &Sent) -> i64 {
    let request = LoadRequest {
        feed: sent.feed.into(),
        files: Some(vec![bench.send(&sent.name, &sent.content, 0)]),
        as_of: sent.day.and_hms_opt(0, 0, 0),
        allow_deletes: true,
        allow_rejects: true,
        allow_incomplete: true,
        again: true,
        ..LoadRequest::default()
    };
    let run = bench.backend.load(&request).unwrap().remove(0);
    assert_eq!(run.refusal, None, "{sent:?}");
    run.run.unwrap()
}

fn set_code(bench: &mut Bench, before: Option<Name>, id: Name) {
    let row = |id| ["article", "N", "a", id, ""];
    bench.edit(StewardTable::Codes, before.map(row).as_ref().map(|row| &row[..]), &row(id));
}

fn open(engine: Engine, feeds: &[(Name, Name)], code: Name) -> Bench {
    let mut bench = Bench::new(engine, &definition(feeds));
    set_code(&mut bench, None, code);
    bench.edit(StewardTable::Codes, None, &["article", "S", "a", "9", ""]);
    bench
}

/// With the rejected lines that are open.
fn held(bench: &mut Bench) -> Vec<Vec<String>> {
    let mut groups = Vec::new();
    bench
        .backend
        .held(None, |group| {
            groups.push(serde_json::json!(group));
            Ok(())
        })
        .unwrap();
    let cells = |group: &serde_json::Value| ["feed", "cause", "country", "rows"].map(|part| group[part].to_string());
    groups.iter().map(|group| cells(group).into()).collect()
}

fn compare(bench: &mut Bench, twin: &mut Bench, feed: Name, story: &str) {
    let mut views = vec![
        format!("SELECT country_code, {COLUMNS}, _deleted_fg FROM dwh§{feed}"),
        format!("SELECT country_code, {COLUMNS}, _causes FROM dwh§{feed}_held"),
    ];
    views.extend(feed.ends_with("master").then(|| format!("SELECT * FROM dwh§{feed}_versions")));
    for view in views {
        same(&format!("{story}{view}"), bench.db.rows(&view), twin.db.rows(&view));
    }
    same(&format!("{story}held"), held(bench), held(twin));
    bench.verify();
}

fn tell(engine: Engine, seed: u64, feed: (Name, Name), undos: &mut Undos) {
    let mut random = Rng::with_seed(seed);
    // The first three days are past `keep`.
    let (mut code, mut day) = ("1", NaiveDate::from_ymd_opt(2026, 12, 1).unwrap());
    let rejects_one_in = pick(&mut random, &[4, 25]);
    let mut bench = open(engine, &[feed], code);
    let mut follower = Follower::new(&bench.scratch, Engine::Sqlite, 64);
    let (mut standing, mut last, mut purged_up_to) = (Vec::new(), Default::default(), 0);
    let mut story = format!("KEYBRIDGE_SEED={}\n", seed / 16);
    for round in 0..random.u8(1..=4) {
        for _ in 0..random.u8(if round == 0 { 4..7 } else { 0..2 }) {
            day = day + Days::new(pick(&mut random, &[0, 1, 1]));
            let sent = some_file(&mut random, feed.0, day, &mut last, rejects_one_in);
            let run = load(&mut bench, &sent);
            story += &format!("run {run}, {} on {day}:\n{}", sent.name, sent.content);
            standing.push((run, sent));
            if random.u8(..8) == 0
                && let Some(purged) = bench.backend.purge(None, false).unwrap().pop()
            {
                story += "purge\n";
                purged_up_to = purged.up_to_run.unwrap_or(0);
            }
        }
        follower.follow(&story);
        if random.u8(..3) == 0 {
            let before = std::mem::replace(&mut code, ["2", "3", "4", "5"][usize::from(round)]);
            set_code(&mut bench, Some(before), code);
        }
        let unpurged: Vec<_> = standing.iter().map(|(run, _)| *run).filter(|run| *run > purged_up_to).collect();
        let Some(run) = random.choice(unpurged) else { continue };
        if undos.count(took_back(&mut bench.backend, &Change::UndoRun(run))) {
            story += &format!("undo {run}\n");
            standing.retain(|(other, _)| *other != run);
        }
    }
    follower.follow(&story);
    let mut twin = open(engine, &[feed], code);
    for (_, sent) in &standing {
        load(&mut twin, sent);
    }
    compare(&mut bench, &mut twin, feed.0, &story);
}

fn an_undo_equals_the_story_without_the_run(engine: Engine) {
    let (mut undos, mut failed) = (Undos::default(), Vec::new());
    // Each story makes two databases, which on PostgreSQL takes longer than the story.
    let stride = if engine == Engine::Postgres && std::env::var_os("KEYBRIDGE_STORIES").is_none() { 2 } else { 1 };
    for seed in seeds(engine, 5_000_000) {
        for (feed, number) in FEEDS.into_iter().zip(0..).step_by(stride) {
            // Each mode has its own way to fail, so one must not hide the others.
            let told = std::panic::AssertUnwindSafe(|| tell(engine, seed * 16 + number, feed, &mut undos));
            failed.extend(std::panic::catch_unwind(told).is_err().then_some((feed.0, seed)));
        }
    }
    undos.expect_a_fair_share();
    assert_eq!(failed, []);
}
