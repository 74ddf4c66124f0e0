//! The pairs that are worth a look, each compared once.

use rayon::prelude::*;

use super::corpus::Corpus;
use super::likeness::{self, Grade};
use super::names::{Doubt, GramMarks, NameComparer, Signs};
use super::search::Index;
use super::weights::{NAME_AT_LEAST, NAME_AT_MOST, NAME_BASE, NO_NAME, VALUE_RARITY};
use crate::error::Result;
use crate::progress::Watch;

/// Old records between two reports of progress, per thread.
const STEP: usize = 2_000;

/// What comparing two records found, but for the columns' grades.
#[derive(Clone, Copy)]
pub struct Pair {
    pub new: u32,
    /// The log-odds that learning does not change: of the names, and of how rare the shared values are.
    pub fixed_weight: f32,
    pub doubt: Doubt,
}

/// Each old record's pairs.
#[derive(Default)]
pub struct Pairs {
    /// Where each old record's pairs end.
    ends: Vec<usize>,
    pub all: Vec<Pair>,
    /// For each pair, one per column.
    grades: Vec<Grade>,
    /// The old records whose search was cut short, in order.
    pub crowded: Vec<u32>,
}

/// What is to be compared with one old record.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub search: bool,
    pub mapped_to: Option<u32>,
}

/// One comparison's fixed log-odds.
pub struct Compared {
    pub signs: Option<Signs>,
    pub doubt: Doubt,
    pub of_names: f32,
    pub of_rarity: f32,
}

/// Adds one grade per column to `grades`.
pub fn compare(corpus: &Corpus, names: &mut NameComparer<'_>, old: u32, new: u32, grades: &mut Vec<Grade>) -> Compared {
    let (old, new) = (corpus.old.record(old), corpus.new.record(new));
    let named = names.compare(old, new);
    let (signs, name_grade) = named.as_ref().map(|named| (named.signs, named.grade)).unzip();
    let mut of_rarity = 0.0;
    for (column, (old, new)) in old.cells().zip(new.cells()).enumerate() {
        if column == corpus.label {
            grades.push(name_grade.unwrap_or(Grade::Unknown));
            continue;
        }
        let grade = likeness::of_cells(corpus, column, old, new, &mut names.joined);
        if grade == Grade::Same {
            of_rarity += VALUE_RARITY * corpus.rarity_above_usual(column, old).clamp(-3.0, 3.0);
        }
        grades.push(grade);
    }
    let of_names = signs.map_or(NO_NAME, |signs| (NAME_BASE + signs.weight()).clamp(NAME_AT_LEAST, NAME_AT_MOST));
    Compared { signs, doubt: named.map_or(Doubt::Addition, |named| named.doubt), of_names, of_rarity }
}

impl Pairs {
    pub fn find(corpus: &Corpus, wanted: &[Wanted], watch: &Watch) -> Result<Self> {
        let index = Index::new(corpus, wanted.iter().filter(|wanted| wanted.search).count());
        let threads = rayon::current_num_threads().min(wanted.len() / 200 + 1).min(8);
        let mut spaces: Vec<_> =
            (0..threads).map(|_| (index.searcher(), NameComparer::new(corpus, GramMarks::default()))).collect();
        let mut pairs = Self::default();
        for round in wanted.chunks(STEP * threads) {
            let done = pairs.ends.len();
            watch.working("matching", (done as u64, wanted.len() as u64), done as u64)?;
            let share = round.len().div_ceil(threads);
            let parts =
                round.par_chunks(share).zip(&mut spaces).enumerate().map(|(part, (wanted, (searcher, names)))| {
                    let (mut pairs, mut found) = (Self::default(), Vec::new());
                    for (old, wanted) in ((done + part * share) as u32..).zip(wanted) {
                        found.clear();
                        if wanted.search && !searcher.search(old, &mut found) {
                            pairs.crowded.push(old);
                        }
                        found.extend(wanted.mapped_to.filter(|new| !found.contains(new)));
                        for &new in &found {
                            let Compared { doubt, of_names, of_rarity, .. } =
                                compare(corpus, names, old, new, &mut pairs.grades);
                            pairs.all.push(Pair { new, fixed_weight: of_names + of_rarity, doubt });
                        }
                        pairs.ends.push(pairs.all.len());
                    }
                    pairs
                });
            for part in parts.collect::<Vec<_>>() {
                pairs.append(part);
            }
        }
        Ok(pairs)
    }

    fn append(&mut self, more: Self) {
        self.ends.extend(more.ends.iter().map(|end| end + self.all.len()));
        self.all.extend(more.all);
        self.grades.extend(more.grades);
        self.crowded.extend(more.crowded);
    }

    pub fn olds(&self) -> std::ops::Range<u32> {
        0..self.ends.len() as u32
    }

    pub fn of(&self, old: u32) -> std::ops::Range<usize> {
        let old = old as usize;
        old.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[old]
    }

    pub fn grades(&self, pair: usize) -> &[Grade] {
        let width = self.grades.len() / self.all.len();
        &self.grades[pair * width..][..width]
    }
}
