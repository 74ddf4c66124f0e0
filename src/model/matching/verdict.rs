//! Which pairs are proposed, and which of those a steward can accept unseen.

use super::likeness::Grade;
use super::names::Doubt;
use super::study::Study;
use crate::model::mapping::Role;

const PROPOSED: f32 = 0.35;
const PROPOSED_ALIAS: f32 = 0.6;
const SURE: f32 = 0.997;
/// Two pairs whose log-odds are closer are a near tie.
const CLEAR_LEAD: f32 = 2.0;
/// A column that weighs less than the first needs a look, unless all together weigh more than the second.
const OBJECTION: f32 = -0.8;
const OVERWHELMING: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub old: u32,
    pub new: u32,
    /// An alias where the new record has another old one, in this list or in a mapping.
    pub role: Role,
    /// The chance that the pair is one thing, given its rivals.
    pub score: f32,
    pub sure: bool,
}

pub fn matches(study: &Study) -> Vec<Match> {
    let mut likely = Vec::new();
    for old in study.pairs.olds() {
        likely.extend(study.pairs.of(old).filter(|&pair| study.chances[pair] >= PROPOSED).map(|pair| (old, pair)));
    }
    let rank = |pair: usize| (study.chances[pair].min(SURE), study.weight(pair));
    likely.sort_by(|a, b| rank(b.1).partial_cmp(&rank(a.1)).unwrap_or(std::cmp::Ordering::Equal));
    // For each new record that has a main: whether that is beyond doubt.
    let mut mains: Vec<Option<bool>> = study.is_taken.iter().map(|&is_taken| is_taken.then_some(true)).collect();
    let mut matches: Vec<Option<Match>> = vec![None; study.corpus.old.len()];
    for (old, pair) in likely {
        let (new, score) = (study.pairs.all[pair].new, study.chances[pair]);
        let main = &mut mains[new as usize];
        if matches[old as usize].is_some() || (main.is_some() && score < PROPOSED_ALIAS) {
            continue;
        }
        let sure = *main != Some(false) && is_sure(study, old, pair);
        let role = if main.is_some() { Role::Alias } else { Role::Main };
        main.get_or_insert(sure);
        matches[old as usize] = Some(Match { old, new, role, score, sure });
    }
    matches.into_iter().flatten().collect()
}

fn is_sure(study: &Study, old: u32, pair: usize) -> bool {
    let Study { corpus, pairs, trust, .. } = study;
    if study.chances[pair] < SURE || pairs.crowded.binary_search(&old).is_ok() {
        return false;
    }
    let mut rivals = pairs.of(old).filter(|&rival| rival != pair && study.is_offered[rival]);
    if rivals.any(|rival| study.weight(rival) > study.weight(pair) - CLEAR_LEAD) {
        return false;
    }
    let grades = || pairs.grades(pair).iter().copied().enumerate().filter(|(column, _)| *column != corpus.label);
    let objects = |(column, grade): (usize, Grade)| match grade {
        Grade::Same | Grade::Unknown => false,
        _ if trust.identifies(column) => true,
        Grade::Nearly => false,
        _ => trust.is_steady(column) || (study.weight(pair) < OVERWHELMING && trust.weight(column, grade) < OBJECTION),
    };
    !grades().any(objects)
        && match pairs.all[pair].doubt {
            Doubt::None => true,
            Doubt::Addition => grades().any(|(column, grade)| grade == Grade::Same && trust.identifies(column)),
            // The firms of a group share an address and a VAT number.
            Doubt::Contradiction => false,
        }
}
