//! Why a pair has its score, in a steward's words.

use std::fmt;

use serde::{Serialize, Serializer};

use super::likeness::Grade;
use crate::model::value::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Same,
    Alike,
    Partly,
    Differs,
}

impl Agreement {
    pub(super) fn of(grade: Grade) -> Option<Self> {
        match grade {
            Grade::Same => Some(Self::Same),
            Grade::Nearly | Grade::Mostly => Some(Self::Alike),
            Grade::Half => Some(Self::Partly),
            Grade::Little | Grade::Nothing => Some(Self::Differs),
            Grade::Unknown => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub column: Text,
    pub agreement: Agreement,
    /// In log-odds: above 0 it speaks for the pair.
    pub weight: f32,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.agreement {
            Agreement::Same => "is the same",
            Agreement::Alike => "is alike",
            Agreement::Partly => "is partly alike",
            Agreement::Differs => "differs",
        };
        write!(out, "{} {verdict}", self.column)
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
