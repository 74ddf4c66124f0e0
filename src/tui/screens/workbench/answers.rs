//! What the steward has answered in the workbench and not yet committed, with undo.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::backend::{MatchAnswer, MatchDecision, MatchQueue};
use crate::model::mapping::Role;
use crate::model::types::NewId;

/// What is to become of one old record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Proposed,
    Other(NewId),
    NoSuccessor,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub choice: Option<Choice>,
    pub rejected: BTreeSet<NewId>,
}

static OPEN: Answer = Answer { choice: None, rejected: BTreeSet::new() };

impl Answer {
    pub fn is_open(&self) -> bool {
        *self == OPEN
    }
}

/// What undo puts back.
enum Step {
    One(usize, Answer),
    AllSure(Vec<usize>),
}

/// By place in the queue.
#[derive(Default)]
pub struct Answers {
    given: Vec<Answer>,
    steps: Vec<Step>,
    count: usize,
}

impl Answers {
    pub fn of(&self, at: usize) -> &Answer {
        self.given.get(at).unwrap_or(&OPEN)
    }

    /// The old records that have an answer.
    pub fn count(&self) -> usize {
        self.count
    }

    fn put(&mut self, at: usize, answer: Answer) -> Answer {
        if self.given.len() <= at {
            self.given.resize_with(at + 1, Answer::default);
        }
        self.count += usize::from(!answer.is_open());
        let before = std::mem::replace(&mut self.given[at], answer);
        self.count -= usize::from(!before.is_open());
        before
    }

    pub fn give(&mut self, at: usize, answer: Answer) {
        let before = self.put(at, answer);
        self.steps.push(Step::One(at, before));
    }

    /// Returns how many. A new record that the steward has answered otherwise for is left alone: its pair is in doubt.
    pub fn accept_the_sure(&mut self, queue: &MatchQueue) -> usize {
        let mut disputed = HashSet::default();
        for (at, answer) in self.given.iter().enumerate() {
            if !answer.is_open() && answer.choice != Some(Choice::Proposed) {
                let found = queue.get(at);
                disputed.insert((found.scope, found.new_id.clone()));
                if let Some(Choice::Other(id)) = &answer.choice {
                    disputed.insert((found.scope, id.clone()));
                }
            }
        }
        let is_disputed = |at: usize| {
            let found = queue.get(at);
            disputed.contains(&(found.scope, found.new_id.clone()))
        };
        let open = (0..queue.len()).filter(|&at| queue.is_sure(at) && self.of(at).is_open());
        let accepted: Vec<usize> = open.filter(|&at| disputed.is_empty() || !is_disputed(at)).collect();
        for &at in accepted.iter().rev() {
            self.put(at, Answer { choice: Some(Choice::Proposed), ..Answer::default() });
        }
        let count = accepted.len();
        self.steps.extend((count > 0).then_some(Step::AllSure(accepted)));
        count
    }

    /// Returns the place that it was about.
    pub fn undo(&mut self) -> Option<usize> {
        match self.steps.pop()? {
            Step::One(at, before) => {
                self.put(at, before);
                Some(at)
            }
            Step::AllSure(places) => {
                for &at in &places {
                    self.put(at, Answer::default());
                }
                places.first().copied()
            }
        }
    }

    pub fn decisions(&self, queue: &MatchQueue) -> Vec<MatchDecision> {
        let mut decisions = Vec::with_capacity(self.count);
        for (at, Answer { choice, rejected }) in self.given.iter().enumerate() {
            let chosen = choice.as_ref().map(|choice| match choice {
                Choice::Proposed => {
                    let found = queue.get(at);
                    MatchAnswer::Accept(found.new_id.clone(), found.role)
                }
                // It becomes the main one unless the new ID has another.
                Choice::Other(id) => MatchAnswer::Accept(id.clone(), Role::Alias),
                Choice::NoSuccessor => MatchAnswer::NoSuccessor,
            });
            let answers = chosen.into_iter().chain(rejected.iter().cloned().map(MatchAnswer::Reject));
            decisions.extend(answers.map(|answer| queue.decision(at, answer)));
        }
        decisions
    }
}
