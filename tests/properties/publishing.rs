//! A target that is published to at random steps is the views, though each publish reads only what was touched.

use crate::bench::Undos;
use crate::story::Story;
use crate::support::published::{Bi, PUBLISH};
use crate::support::{Engine, Scratch, Site};
use crate::{AMPLE_MEMORY, seeds, steps};

on_both_engines!(a_published_target_is_the_views);

/// Publishes from a folder of its own, so the story's definition knows nothing of it.
pub struct Follower {
    site: Site,
    bi: Bi,
    options: String,
    /// The publishes that sent something without reading everything.
    incremental: u32,
}

impl Follower {
    pub fn new(warehouse: &Scratch, target: Engine, mebibytes: usize) -> Self {
        let options = format!("--database {} --memory {mebibytes}", warehouse.url().unwrap());
        Self { site: Site::new(Engine::Sqlite, PUBLISH, ""), bi: Bi::new(target), options, incremental: 0 }
    }

    pub fn follow(&mut self, story: &str) {
        let sent = self.bi.publish(&self.site, &self.options).ok();
        let verified = self.bi.publish(&self.site, &format!("{} --verify", self.options));
        assert_eq!(verified.status, 0, "{story}{}", verified.said);
        let rows = sent.total("inserted") + sent.total("updated") + sent.total("deleted");
        self.incremental += u32::from(rows > 0 && sent.total("compared") < verified.total("compared"));
    }
}

fn a_published_target_is_the_views(engine: Engine) {
    let mut incremental = 0;
    for seed in seeds(engine, 6_000_000) {
        let mut story = Story::new(engine, seed, AMPLE_MEMORY, true);
        story.open();
        let mut follower = Follower::new(&story.scratch, engine, if seed % 4 == 1 { 0 } else { 64 });
        // Without much history, a mapping or a replacing row would seldom reach a legacy row.
        for _ in 0..20 {
            story.import_history();
        }
        let mut purged_up_to = 0;
        for step in 1..=steps(engine) {
            match story.random.u8(..16) {
                0 => {
                    story.backend.purge(None, false).unwrap();
                    purged_up_to = story.extracts.last().map_or(0, |extract| extract.run);
                }
                // The test's own record cannot follow both undone runs and decisions.
                1 | 2 if seed % 2 == 1 => _ = story.take_back_a_run(purged_up_to, &mut Undos::default()),
                3..6 => {
                    story.map();
                    story.note_waits();
                }
                _ => _ = story.step(seed % 2 == 0),
            }
            if story.random.u8(..5) < 2 || step == steps(engine) {
                follower.follow(&format!("step {step}: "));
            }
        }
        follower.bi.assert_shows(&story.scratch);
        incremental += follower.incremental;
    }
    assert!(incremental > 0, "every publish compared in full");
}
