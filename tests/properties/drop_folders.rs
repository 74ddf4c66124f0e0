//! However a slice feed's files arrive, each slice ends as its latest file has it.

use std::collections::BTreeMap;

use fastrand::Rng;
use keybridge::backend::{Change, Guard, LoadRequest};

use crate::bench::{Bench, money, took_back};
use crate::checks::same;
use crate::seeds;
use crate::support::Engine;

on_both_engines!(each_slice_holds_its_latest_file);

/// By shop, its lines.
type Slices = BTreeMap<u8, Vec<Vec<String>>>;

#[derive(Clone)]
struct SalesFile {
    name: String,
    minute: u64,
    slices: Slices,
    /// The run that loaded it, while an undo of that run alone would take its lines back.
    only_run: Option<i64>,
}

impl SalesFile {
    /// One line is its own, so that it is no copy of another by chance. The others often agree with other files'.
    fn new(random: &mut Rng, minute: u64, is_keyed: bool) -> Self {
        let mut slices = Slices::new();
        for _ in 0..random.u8(1..4) {
            let shop = random.u8(..4);
            let line = |article: u8, cents| vec![shop.to_string(), article.to_string(), money(cents)];
            let mut lines = Vec::new();
            for article in 0..random.u8(1..5) {
                let cents =
                    if slices.is_empty() && article == 0 { 1001 + 10 * minute as i64 } else { random.i64(1..3) };
                lines.extend(vec![line(article, cents); if is_keyed { 1 } else { random.usize(1..3) }]);
            }
            slices.entry(shop).or_insert(lines);
        }
        Self { name: format!("drop/{}.csv", random.u32(..)), minute, slices, only_run: None }
    }

    fn send(&self, bench: &Bench, random: &mut Rng) -> std::path::PathBuf {
        let mut lines: Vec<_> = self.slices.values().flatten().map(|line| format!("{}\n", line.join(","))).collect();
        random.shuffle(&mut lines);
        bench.send(&self.name, &format!("shop,article,amount\n{}", lines.concat()), self.minute)
    }
}

fn tell(engine: Engine, seed: u64, is_keyed: bool) {
    let mut random = Rng::with_seed(seed);
    let key = if is_keyed { "key = ['shop', 'article']" } else { "" };
    let definition = format!(
        "[feeds.pos]\nkind = 'fact'\nmode = 'slice'\nslice = ['shop']\n{key}\nsource = 'drop/*.csv'\ncountry = 'DE'\n\
         keep = '2 days'\n[feeds.pos.columns]\nshop = 'text'\narticle = 'text'\namount = 'decimal'\n"
    );
    let mut bench = Bench::new(engine, &definition);
    let mut to_come: Vec<_> = (1..=14).map(|minute| SalesFile::new(&mut random, minute, is_keyed)).collect();
    random.shuffle(&mut to_come);
    let (mut arrived, mut story): (Vec<SalesFile>, _) = (Vec::new(), format!("KEYBRIDGE_SEED={seed} {key}\n"));
    while !to_come.is_empty() {
        let mut copy = None;
        if let Some(original) = random.choice(&mut arrived).filter(|_| random.bool()) {
            original.only_run = None;
            // Sent again as it was, or by a program that gives it a new time.
            let minute = if random.bool() { original.minute } else { 100 };
            story += &format!("copy of {} at {minute}\n", original.minute);
            let again = SalesFile { name: format!("drop/copy-{}.csv", to_come.len()), minute, ..original.clone() };
            copy = Some((again.send(&bench, &mut random), again.name));
        }
        let loaded = arrived.len();
        for mut file in to_come.split_off(to_come.len().saturating_sub(random.usize(1..4))) {
            // A correction takes the place of the last file of that name.
            let is_corrected = |old: &&SalesFile| {
                arrived
                    .iter()
                    .all(|other| other.name != old.name || other.minute < file.minute && other.minute <= old.minute)
            };
            if let Some(old) = random.choice(&arrived[..loaded]).filter(is_corrected).filter(|_| random.bool()) {
                file.name.clone_from(&old.name);
            }
            story += &format!("{} at {}: {:?}\n", file.name, file.minute, file.slices);
            file.send(&bench, &mut random);
            arrived.push(file);
        }
        let as_of = Some("2026-06-01T00:00:00".parse().unwrap());
        for run in bench.backend.load(&LoadRequest { feed: "pos".into(), as_of, ..LoadRequest::default() }).unwrap() {
            let is_the_copy = run.file.as_deref() == copy.as_ref().map(|(_, name)| name.as_str());
            assert!(run.refusal.is_none() || is_the_copy && run.guard == Some(Guard::Again), "{story}{run:?}");
            if let Some(file) = arrived[loaded..].iter_mut().find(|file| run.file.as_deref() == Some(&file.name)) {
                file.only_run = run.run;
            }
        }
        story += "load\n";
        if let Some((path, _)) = copy {
            std::fs::remove_file(path).unwrap();
        }
        if let Some(run) = random.choice(&arrived).and_then(|file| file.only_run)
            && took_back(&mut bench.backend, &Change::UndoRun(run))
        {
            story += &format!("undo {run}\n");
            arrived.retain(|file| file.only_run != Some(run));
        }
        if random.u8(..6) == 0 {
            bench.backend.purge(None, false).unwrap();
            arrived.iter_mut().for_each(|file| file.only_run = None);
        }
        let mut by_time: Vec<_> = arrived.iter().collect();
        by_time.sort_by_key(|file| file.minute);
        let mut latest = Slices::new();
        by_time.into_iter().for_each(|file| latest.extend(file.slices.clone()));
        same(
            &story,
            bench.db.rows("SELECT shop, article, amount FROM dwh§pos"),
            latest.into_values().flatten().collect(),
        );
    }
    bench.verify();
}

fn each_slice_holds_its_latest_file(engine: Engine) {
    for seed in seeds(engine, 6_000_000) {
        tell(engine, seed, true);
        tell(engine, seed, false);
    }
}
