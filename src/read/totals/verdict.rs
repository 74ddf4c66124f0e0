//! Decides what each suspect is. A row is passed over only if it adds up, and one in doubt is rejected.

use foldhash::{HashMap, HashSet};

use super::group::{Fit, Match};
use super::label::Reach;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Total,
    /// A grand total that the lines do not add up to, so some may be missing.
    UnmatchedTotal,
    /// With the reason for its reject.
    Doubtful(&'static str),
}

const EQUALS_A_LINE: Verdict = Verdict::Doubtful(
    "the row has the numbers of the line beside it, and may be that line's subtotal; export the list without totals",
);
const DOES_NOT_ADD_UP: Verdict = Verdict::Doubtful(
    "the row looks like a totals row, but the lines near it do not add up to it; export the list without totals",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// A word such as "Total", and nothing that data would have.
    Plain(Reach),
    /// Such a word with the name of a group of lines, or with nothing else.
    Named,
    /// Such a word in what may be a name: "Total Care".
    Worded,
    /// The word in capitals, where it may be a customer's code.
    Capitals,
    /// Hardly anything but numbers.
    Hollow,
    Unlabelled,
}

pub struct Finding {
    pub position: u64,
    /// The same for all suspects that fill the same columns.
    pub pattern: u64,
    pub look: Look,
    /// Its own numbers could be read.
    pub is_read: bool,
    pub lines_before: u64,
    pub found: Match,
}

impl Finding {
    pub fn note(&mut self, found: Match) {
        if found.fit != Fit::None {
            self.found = self.found.max(found);
        }
    }

    pub fn is_unproven_grand_total(&self, lines: u64) -> bool {
        let is_at_an_end = self.lines_before == 0 || self.lines_before == lines;
        let is_grand =
            self.look == Look::Plain(Reach::Whole) || (self.look == Look::Plain(Reach::Open) && is_at_an_end);
        is_grand && self.found.fit == Fit::None
    }

    pub fn may_be_of_one_unit(&self, lines: u64) -> bool {
        let is_hollow_at_the_end = self.look == Look::Hollow && self.lines_before == lines;
        self.is_unproven_grand_total(lines) || (is_hollow_at_the_end && self.found.fit == Fit::None)
    }

    /// Findings of one kind are weighed together.
    fn kind(&self) -> Option<(u64, bool)> {
        match self.look {
            Look::Plain(_) | Look::Named => None,
            look => Some((self.pattern, matches!(look, Look::Worded | Look::Capitals))),
        }
    }
}

/// How the suspects of one kind have fared.
#[derive(Clone, Copy, Default)]
struct Tally {
    failed: u64,
    /// In any way.
    fitted: u64,
    /// Wholly or partly, and of several lines.
    summed: u64,
}

impl Tally {
    fn is_data(self) -> bool {
        self.failed >= self.fitted
    }
}

fn tallies(findings: &[Finding]) -> HashMap<(u64, bool), Tally> {
    let mut tallies: HashMap<_, Tally> = HashMap::default();
    for finding in findings {
        let Some(kind) = finding.kind() else { continue };
        let tally = tallies.entry(kind).or_default();
        tally.failed += u64::from(finding.found.fit == Fit::None);
        tally.fitted += u64::from(finding.found.fit > Fit::Zeros);
        tally.summed += u64::from(finding.found.fit > Fit::Zeros && finding.found.lines > 1);
    }
    tallies
}

/// Those of unlabelled suspects that are too many, and fail too often, to be totals.
pub fn patterns_of_data(findings: &[Finding]) -> HashSet<u64> {
    let is_common = |tally: &Tally| tally.is_data() && tally.failed >= 2;
    let hollow: HashSet<u64> =
        findings.iter().filter(|finding| finding.look == Look::Hollow).map(|finding| finding.pattern).collect();
    let data = tallies(findings).into_iter().filter(|((_, is_worded), tally)| !is_worded && is_common(tally));
    data.map(|((pattern, _), _)| pattern).filter(|pattern| !hollow.contains(pattern)).collect()
}

/// `is_readable`: the numbers of all `lines` are known, so a total that differs from their sum says something.
pub fn weigh(findings: &[Finding], lines: u64, is_readable: bool) -> HashMap<u64, Verdict> {
    let tallies = tallies(findings);
    let is_complete = findings.iter().any(|finding| finding.found.fit > Fit::Zeros && finding.found.lines == lines);
    let verdict = |finding: &Finding| {
        let Some(tally) = finding.kind().map(|kind| tallies[&kind]) else {
            let is_missing_lines =
                finding.is_unproven_grand_total(lines) && finding.is_read && is_readable && !is_complete;
            return Some(match finding.found.fit {
                Fit::None if is_missing_lines => Verdict::UnmatchedTotal,
                Fit::None => DOES_NOT_ADD_UP,
                Fit::Zeros if !finding.is_read => DOES_NOT_ADD_UP,
                _ => Verdict::Total,
            });
        };
        // Several of its kind that add up show that this list has such totals.
        let has_such_totals = !tally.is_data() && tally.summed >= 2;
        let is_hollow = finding.look == Look::Hollow;
        match finding.found.fit {
            Fit::Sums if is_hollow || !tally.is_data() || finding.found.lines >= lines => Some(Verdict::Total),
            Fit::None if finding.look == Look::Capitals && finding.lines_before + 1 == lines => Some(DOES_NOT_ADD_UP),
            Fit::None => (is_hollow || has_such_totals).then_some(DOES_NOT_ADD_UP),
            _ if has_such_totals => Some(Verdict::Total),
            Fit::Zeros => is_hollow.then_some(Verdict::Total),
            Fit::Partly if is_hollow => Some(Verdict::Total),
            _ if tally.is_data() && !is_hollow => None,
            Fit::OneLine => Some(EQUALS_A_LINE),
            Fit::Partly | Fit::Sums => Some(DOES_NOT_ADD_UP),
        }
    };
    findings.iter().filter_map(|finding| Some((finding.position, verdict(finding)?))).collect()
}
