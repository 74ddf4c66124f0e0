//! What each column's agreement is worth here, learned as Fellegi and Sunter's weights: how much more often a grade
//! is seen among the pairs that are one thing than among their rivals.

use super::corpus::Corpus;
use super::likeness::{GRADES, Grade};
use super::weights::{COLUMNS, IDENTIFIERS, NAME_GRADE};

/// What is expected before anything is seen, in pairs, from `Same` down.
const EXPECTED_OF_MATCHES: [f64; GRADES] = [3.0, 0.3, 0.25, 0.2, 0.1, 0.15];
const EXPECTED_OF_RIVALS: [f64; GRADES] = [0.0, 0.1, 0.2, 0.5, 1.0, 6.0];
/// No column decides alone by more than this.
const MOST: f32 = 9.0;

/// How often each grade was seen in one column.
#[derive(Clone, Copy, Default)]
struct Seen {
    matches: [f64; GRADES],
    rivals: [f64; GRADES],
}

pub struct Lesson(Vec<Seen>);

impl Lesson {
    pub fn new(corpus: &Corpus) -> Self {
        Self(vec![Seen::default(); corpus.columns.len()])
    }

    /// `chance` is that of the pair being one thing. Only the likeliest pairs count as matches, or a few namesakes would
    /// teach that an address may differ, and so let in the rest.
    pub fn see(&mut self, grades: &[Grade], chance: f32) {
        for (seen, &grade) in self.0.iter_mut().zip(grades).filter(|(_, grade)| **grade != Grade::Unknown) {
            seen.matches[grade as usize] += f64::from(chance.powi(3));
            seen.rivals[grade as usize] += f64::from(1.0 - chance);
        }
    }

    pub fn trust(&self, corpus: &Corpus) -> Trust {
        let columns = self.0.iter().zip(&corpus.columns).enumerate().map(|(at, (seen, column))| {
            let chance = f64::from(column.chance_of_same);
            let mut expected_of_rivals = EXPECTED_OF_RIVALS.map(|pairs| pairs * (1.0 - chance));
            expected_of_rivals[Grade::Same as usize] = chance * EXPECTED_OF_RIVALS.iter().sum::<f64>();
            // Among few records, a pair that is still in doubt would be its own rival.
            let mut seen_in_rivals = seen.rivals;
            seen_in_rivals[Grade::Same as usize] = (seen.rivals[Grade::Same as usize] - 1.0).max(0.0);
            let (matches, rivals) =
                (shares(seen.matches, EXPECTED_OF_MATCHES), shares(seen_in_rivals, expected_of_rivals));
            let identifies = at != corpus.label && matches[0] + matches[1] > 0.95 && rivals[0] < 0.01 && chance < 0.001;
            let scale = if identifies {
                IDENTIFIERS
            } else if at == corpus.label {
                NAME_GRADE
            } else {
                COLUMNS
            };
            let mut weights = in_order(matches, rivals).map(|weight| weight.clamp(-MOST, MOST) * scale);
            if identifies && seen.matches[Grade::Half as usize..].iter().sum::<f64>() < 1.5 {
                // Among few records, one namesake would teach that it may differ.
                weights[Grade::Half as usize..].fill(-MOST * scale);
            }
            ColumnTrust { weights, identifies, is_steady: at != corpus.label && matches[0] + matches[1] > 0.95 }
        });
        Trust(columns.collect())
    }
}

fn shares(seen: [f64; GRADES], expected: [f64; GRADES]) -> [f64; GRADES] {
    let all: f64 = seen.iter().chain(&expected).sum();
    std::array::from_fn(|grade| (seen[grade] + expected[grade]) / all)
}

/// The log of each grade's ratio. A grade that would weigh more than a better one is pooled with it, since it is rare
/// grades that do so, by chance.
fn in_order(matches: [f64; GRADES], rivals: [f64; GRADES]) -> [f32; GRADES] {
    let ratio = |from: usize, to: usize| matches[from..=to].iter().sum::<f64>() / rivals[from..=to].iter().sum::<f64>();
    std::array::from_fn(|grade| {
        let highest_from = |from: usize| (grade..GRADES).map(|to| ratio(from, to)).fold(0.0, f64::max);
        (0..=grade).map(highest_from).fold(f64::MAX, f64::min).ln() as f32
    })
}

struct ColumnTrust {
    weights: [f32; GRADES],
    identifies: bool,
    is_steady: bool,
}

pub struct Trust(Vec<ColumnTrust>);

impl Trust {
    /// In log-odds.
    pub fn weight(&self, column: usize, grade: Grade) -> f32 {
        self.0[column].weights.get(grade as usize).copied().unwrap_or(0.0)
    }

    pub fn of_all(&self, grades: &[Grade]) -> f32 {
        grades.iter().enumerate().map(|(column, &grade)| self.weight(column, grade)).sum()
    }

    /// Whether the column is the same in nearly every match, as a unit is.
    pub fn is_steady(&self, column: usize) -> bool {
        self.0[column].is_steady
    }

    /// Whether the column tells records apart and stays the same in a match, as a VAT number does.
    pub fn identifies(&self, column: usize) -> bool {
        self.0[column].identifies
    }
}
