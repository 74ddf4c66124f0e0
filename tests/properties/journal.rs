//! Stories in which runs are taken back and the journal is purged. The oracle knows of neither.

use keybridge::backend::Change;
use keybridge::model::steward::StewardTable;

use crate::bench::{Undos, took_back};
use crate::story::Story;
use crate::support::Engine;
use crate::{AMPLE_MEMORY, seeds, steps};

on_both_engines!(an_undo_leaves_what_the_other_runs_make, a_purge_changes_no_view);

impl Story {
    /// One of the last runs after `purged_up_to`. The test's own record then loads the others afresh.
    pub fn take_back_a_run(&mut self, purged_up_to: i64, undos: &mut Undos) -> bool {
        let recent = self.extracts.iter().rev().take(12).map(|extract| extract.run).filter(|run| *run > purged_up_to);
        let Some(run) = self.random.choice(recent.collect::<Vec<_>>()) else { return false };
        let is_undone = undos.count(took_back(&mut self.backend, &Change::UndoRun(run)));
        if is_undone {
            self.extracts.retain(|extract| extract.run != run);
            self.world.ods.clear();
            for extract in &self.extracts {
                self.world.load(&extract.feed, &extract.lines, extract.day);
            }
        }
        is_undone
    }

    /// Returns how many placed rows left the journal.
    fn purge(&mut self) -> u64 {
        let before = self.snapshot();
        let rows = self.backend.purge(None, false).unwrap().iter().map(|purged| purged.rows).sum();
        for (view, rows) in before {
            crate::checks::same(&view, self.db.rows(&view), rows);
        }
        rows
    }
}

/// Decisions are left out, since the other runs alone might not have held those rows.
fn an_undo_leaves_what_the_other_runs_make(engine: Engine) {
    let mut undos = Undos::default();
    for seed in seeds(engine, 3_000_000) {
        let mut story = Story::new(engine, seed, if seed % 4 == 1 { 0 } else { AMPLE_MEMORY }, false);
        story.open();
        let mut purged_up_to = 0;
        for step in 1..=steps(engine) {
            match story.random.u8(..20) {
                0 | 1 => story.map(),
                2 => story.edit(StewardTable::Rules),
                3 => story.import_history(),
                4 => story.apply(false),
                _ => story.load_some(),
            };
            if step == 22 && seed % 2 == 0 {
                story.purge();
                purged_up_to = story.extracts.last().map_or(0, |extract| extract.run);
            }
            if step > 10 && step % 6 == 0 && story.take_back_a_run(purged_up_to, &mut undos) {
                story.check_everything();
            }
        }
        story.check_everything();
    }
    undos.expect_a_fair_share();
}

fn a_purge_changes_no_view(engine: Engine) {
    let mut purged = 0;
    for seed in seeds(engine, 4_000_000) {
        let mut story = Story::new(engine, seed, if seed % 4 == 1 { 0 } else { AMPLE_MEMORY }, true);
        story.open();
        // Most facts are held by chance, and a held one is never purged.
        for step in 1..=steps(engine) {
            if step <= 15 {
                story.load_some();
                story.note_waits();
            } else if story.step(true) {
                story.check_placement();
            }
            if step % 5 == 0 {
                purged += story.purge();
            }
            if step % 20 == 0 {
                story.check_everything();
                story.backend.rebuild(false).unwrap();
                story.check_placement();
            }
        }
    }
    assert!(purged > 0, "no story had a row to purge");
}
