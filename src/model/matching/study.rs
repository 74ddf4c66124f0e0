//! Learns from the pairs what makes a match here, and answers for any pair.

use std::cell::RefCell;

use super::corpus::Corpus;
use super::likeness::Grade;
use super::names::{GramMarks, NameComparer};
use super::pairs::{self, Pairs, Wanted};
use super::reasons::{Agreement, Reason};
use super::records::Records;
use super::rivalry;
use super::trust::{Lesson, Trust};
use super::verdict::{self, Match};
use super::weights::OVERLAP;
use crate::error::Result;
use crate::model::value::Text;
use crate::progress::Watch;

const LESSONS: usize = 8;
/// More mappings than these teach nothing new.
const MOST_TEACHING: usize = 10_000;
/// What a steward's mapping adds to a pair's log-odds while learning. It is not more, since mappings can be wrong.
const MAPPED: f32 = 4.0;
/// Below these log-odds a mapping is doubtful; with another size or model number, already as far above even.
const DOUBTFUL: f32 = -1.5;
/// How much less likely a second old record of a new one is than the first.
const MERGING: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub new: u32,
    pub score: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// From 0 to 1, for the pair alone, whatever its rivals.
    pub score: f32,
    /// More speaks against the pair than for it.
    pub doubtful: bool,
    /// The weightiest first.
    pub reasons: Vec<Reason>,
}

pub struct Study {
    pub(super) corpus: Corpus,
    names: Vec<Text>,
    pub(super) pairs: Pairs,
    pub(super) trust: Trust,
    /// Log-odds that every pair gets from the share of records that have a partner.
    pub(super) overlap: f32,
    /// For each pair, its chance among its rivals.
    pub(super) chances: Vec<f32>,
    pub(super) is_offered: Vec<bool>,
    pub(super) is_taken: Vec<bool>,
    matches: Vec<Match>,
}

impl Study {
    pub fn new(mut records: Records, watch: &Watch) -> Result<Self> {
        let corpus = Corpus::new(&mut records);
        let wanted = wanted(&records, &corpus);
        let pairs = Pairs::find(&corpus, &wanted, watch)?;
        let mut study = Self {
            trust: Lesson::new(&corpus).trust(&corpus),
            overlap: 0.0,
            chances: vec![0.0; pairs.all.len()],
            is_offered: vec![true; pairs.all.len()],
            is_taken: vec![false; corpus.new.len()],
            matches: Vec::new(),
            names: std::mem::take(&mut records.columns),
            corpus,
            pairs,
        };
        for &(old, new) in &records.rejected {
            for pair in study.pairs.of(old).filter(|&pair| study.pairs.all[pair].new == new) {
                study.is_offered[pair] = false;
            }
        }
        let mut matched_before = 0.0;
        for lesson in 0..LESSONS {
            watch.working("weighing the columns", (lesson as u64, LESSONS as u64), 0)?;
            study.settle(|old, new| if wanted[old as usize].mapped_to == Some(new) { MAPPED } else { 0.0 });
            let matched = study.learn(&wanted);
            if (matched - std::mem::replace(&mut matched_before, matched)).abs() < matched * 0.0003 {
                break;
            }
        }
        for &(_, new) in &records.mapped {
            study.is_taken[new as usize] = true;
        }
        let closed = || records.mapped.iter().map(|(old, _)| *old).chain(records.closed.iter().copied());
        for old in closed() {
            study.is_offered[study.pairs.of(old)].fill(false);
        }
        study.pairs.crowded.retain(|&old| wanted[old as usize].mapped_to.is_none());
        study.settle(|_, _| 0.0);
        study.matches = verdict::matches(&study);
        Ok(study)
    }

    /// Each old record once, in their order.
    pub fn matches(&self) -> &[Match] {
        &self.matches
    }

    /// Best first, the proposed one among them.
    pub fn candidates(&self, old: u32) -> Vec<Candidate> {
        let mut pairs: Vec<_> = self.pairs.of(old).filter(|&pair| self.is_offered[pair]).collect();
        let chance = |pair: usize| self.chances[pair];
        pairs.sort_by(|&a, &b| chance(b).total_cmp(&chance(a)).then(self.weight(b).total_cmp(&self.weight(a))));
        pairs.into_iter().map(|pair| Candidate { new: self.pairs.all[pair].new, score: chance(pair) }).collect()
    }

    /// How many old records have only such common words that their search was cut short.
    pub fn crowded(&self) -> usize {
        self.pairs.crowded.len()
    }

    pub fn compare(&self, old: u32, new: u32) -> Comparison {
        thread_local!(static MARKS: RefCell<GramMarks> = RefCell::default());
        let (mut names, mut grades) = (NameComparer::new(&self.corpus, MARKS.take()), Vec::new());
        let compared = pairs::compare(&self.corpus, &mut names, old, new, &mut grades);
        MARKS.set(names.marks);
        let reason = |(column, &grade): (usize, &Grade)| {
            let of_name = if column == self.corpus.label { compared.of_names } else { 0.0 };
            let weight = self.trust.weight(column, grade) + of_name;
            Some(Reason { column: self.names[column].clone(), agreement: Agreement::of(grade)?, weight })
        };
        let mut reasons: Vec<_> = grades.iter().enumerate().filter_map(reason).collect();
        // What all records share, such as their country, is no reason.
        reasons.retain(|reason| reason.weight.abs() >= 0.3 || reason.column == self.names[self.corpus.label]);
        reasons.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        let weight = compared.of_names + compared.of_rarity + self.trust.of_all(&grades);
        let speaks_against = reasons.iter().any(|reason| reason.agreement != Agreement::Same);
        let tells_apart = compared.signs.is_some_and(|signs| signs.tell_apart());
        let doubtful = speaks_against && weight < if tells_apart { -DOUBTFUL } else { DOUBTFUL };
        Comparison { score: 1.0 / (1.0 + (-weight).exp()), doubtful, reasons }
    }

    /// The pair's own log-odds.
    pub(super) fn weight(&self, pair: usize) -> f32 {
        self.pairs.all[pair].fixed_weight + self.trust.of_all(self.pairs.grades(pair)) + self.overlap
    }

    fn settle(&mut self, bonus: impl Fn(u32, u32) -> f32) {
        for old in self.pairs.olds() {
            for pair in self.pairs.of(old) {
                let weight = self.weight(pair) + bonus(old, self.pairs.all[pair].new);
                self.chances[pair] = if self.is_offered[pair] { weight } else { f32::MIN };
            }
        }
        rivalry::settle(&self.pairs, &mut self.chances, MERGING, &self.is_taken);
    }

    /// Returns the number of matches to be expected.
    fn learn(&mut self, wanted: &[Wanted]) -> f64 {
        let (mut lesson, mut matched) = (Lesson::new(&self.corpus), 0.0);
        for (pair, &chance) in self.chances.iter().enumerate() {
            lesson.see(self.pairs.grades(pair), chance);
            matched += f64::from(chance);
        }
        self.trust = lesson.trust(&self.corpus);
        let searched = wanted.iter().filter(|wanted| wanted.search).count();
        // The odds that a record has a partner, kept off 0 and 1.
        let odds = |records: usize| {
            let margin = records as f64 * 0.02 + 5.0;
            (matched + margin) / ((records as f64 - matched).max(0.0) + margin)
        };
        let unsearched = self.corpus.old.len() - searched;
        let smaller_side = searched.min(self.corpus.new.len().saturating_sub(unsearched));
        self.overlap = OVERLAP * odds(smaller_side).ln() as f32;
        matched
    }
}

fn wanted(records: &Records, corpus: &Corpus) -> Vec<Wanted> {
    let mut wanted = vec![Wanted { search: !corpus.columns.is_empty(), mapped_to: None }; corpus.old.len()];
    for &old in &records.closed {
        wanted[old as usize].search = false;
    }
    let every = records.mapped.len() / MOST_TEACHING + 1;
    for (at, &(old, new)) in records.mapped.iter().enumerate() {
        let teaches = at % every == 0 && !corpus.columns.is_empty();
        wanted[old as usize] = Wanted { search: teaches, mapped_to: teaches.then_some(new) };
    }
    wanted
}
