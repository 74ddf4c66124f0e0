//! What a change is about, and so which runs it must wait for.

use std::collections::BTreeSet;

use super::entry::{Entry, OwnTarget, Target};
use crate::backend::tables::locks;
use crate::db::Locks;
use crate::model::country::attribute_name;
use crate::model::definition::{Definition, Feed, Route};
use crate::model::id::Domain;
use crate::model::steward::StewardTable;
use crate::model::value::Text;

/// A faulty file may name a million.
const MOST: usize = 1000;

/// Names are as they were typed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Everything,
    Rows {
        feed: Text,
    },
    History {
        feed: Text,
    },
    /// Its mappings, codes or historic IDs.
    Ids {
        domain: Text,
    },
    Ranges {
        domain: Text,
    },
    Rules {
        attribute: Text,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Subjects {
    all: BTreeSet<Subject>,
    /// The last entry's target, and which of its cells names the subject.
    naming_cell: Option<(Target, Option<usize>)>,
}

impl FromIterator<Subject> for Subjects {
    fn from_iter<I: IntoIterator<Item = Subject>>(subjects: I) -> Self {
        Self { all: subjects.into_iter().collect(), naming_cell: None }
    }
}

impl Subjects {
    pub fn add(&mut self, others: &Subjects) {
        self.all.extend(others.all.iter().cloned());
    }

    pub fn note(&mut self, target: &Target, entry: &Entry) {
        if self.naming_cell.as_ref().is_none_or(|(last, _)| last != target) {
            self.naming_cell = Some((target.clone(), naming_cell(target)));
        }
        let at = self.naming_cell.as_ref().and_then(|(_, at)| *at);
        for row in entry.before.iter().chain(&entry.after) {
            let name = at.and_then(|at| row.get(at)).cloned().unwrap_or_default();
            let subject = if self.all.len() < MOST { subject_of(target, name) } else { Some(Subject::Everything) };
            self.all.extend(subject);
        }
    }

    /// A name that the definition lacks, as it is typed, excludes all.
    pub fn locks(&self, definition: &Definition) -> Locks {
        let feeds: Option<Vec<_>> = self.all.iter().map(|subject| subject.feeds(definition)).collect();
        feeds.map_or(Locks::All, |feeds| locks::for_change(definition, feeds.concat()))
    }
}

fn naming_cell(target: &Target) -> Option<usize> {
    let is_naming = |column: &str| ["feed", "domain", "attribute"].contains(&column);
    match target {
        Target::Steward(table) => table.columns().iter().position(|column| is_naming(column)),
        Target::Own(own) => own.fields().iter().position(|field| is_naming(&field.name)),
        Target::Legacy { .. } => None,
    }
}

/// None for what no run reads.
fn subject_of(target: &Target, name: Text) -> Option<Subject> {
    use OwnTarget::{
        Adoptions, Decisions, Definition, Erasures, Ids, MendedLines, Mends, Refusals, Rejects, Runs, Waits,
    };
    Some(match target {
        Target::Steward(StewardTable::Mappings | StewardTable::Codes) | Target::Own(Ids) => {
            Subject::Ids { domain: name }
        }
        Target::Steward(StewardTable::Ranges) => Subject::Ranges { domain: name },
        Target::Steward(StewardTable::Rules) => Subject::Rules { attribute: name },
        Target::Legacy { feed, .. } => Subject::History { feed: feed.text() },
        Target::Own(Decisions | Waits | Rejects | Runs | Mends | MendedLines) => Subject::Rows { feed: name },
        Target::Own(Refusals) => return None,
        Target::Steward(StewardTable::Countries) | Target::Own(Adoptions | Definition | Erasures) => {
            Subject::Everything
        }
    })
}

impl Subject {
    /// The feeds whose rows are placed by it. None where they cannot be told.
    fn feeds<'a>(&self, definition: &'a Definition) -> Option<Vec<&'a Feed>> {
        let with_ids_of = |domain: &Domain| definition.columns_of(domain.index).map(|(feed, _)| feed);
        Some(match self {
            Subject::Everything => return None,
            Subject::Rows { feed } => vec![definition.feed(feed)?],
            Subject::History { feed } => {
                let feed = definition.feed(feed)?;
                feed.id_columns()
                    .flat_map(|(_, id)| with_ids_of(&definition.domains[id.domain]))
                    .chain([feed])
                    .collect()
            }
            Subject::Ids { domain } => with_ids_of(definition.domain(domain)?).collect(),
            Subject::Ranges { domain } => {
                let domain = definition.domain(domain)?;
                with_ids_of(domain).filter(|_| domain.enforce_ranges).collect()
            }
            Subject::Rules { attribute } => {
                let name = attribute_name(attribute);
                let is_routed =
                    |feed: &&Feed| matches!(&feed.route, Route::Rule { attribute, .. } if *attribute == name);
                definition.feeds.iter().filter(is_routed).collect()
            }
        })
    }
}
