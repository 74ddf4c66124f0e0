//! The running sums of the lines that share some values, and whether a suspect equals a stretch of them.

use super::numbers::Shown;

/// A total covers at most this many subtotals, unless it starts with the group.
const MOST_PARTS: usize = 2000;
/// How deep totals that stand above their lines may nest.
const MOST_WAITING: usize = 8;

/// How well a suspect's numbers equal sums. Better is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    /// It shows nothing but zeros.
    Zeros,
    /// Some of its numbers are sums. The others may be averages.
    Partly,
    OneLine,
    Sums,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    pub fit: Fit,
    pub lines: u64,
}

pub const NO_MATCH: Match = Match { fit: Fit::None, lines: 0 };

/// The group so far, with and without the suspects that were taken for data.
#[derive(Clone, Default)]
struct Mark {
    plain_lines: u64,
    all_lines: u64,
    plain: Vec<f64>,
    all: Vec<f64>,
}

/// A suspect that the lines above it do not account for, so those below it may.
struct Waiting {
    finding: usize,
    numbers: Vec<Shown>,
    is_labelled: bool,
    from: Mark,
}

#[derive(Default)]
pub struct Group {
    now: Mark,
    /// Where totals have stood, but for those inside a wider one. A stretch starts at one, or with the group.
    starts: Vec<Mark>,
    waiting: Vec<Waiting>,
}

fn fit(numbers: &[Shown], is_labelled: bool, to: &[f64], from: &[f64], lines: u64) -> Fit {
    let (mut shown, mut sums) = (0, 0);
    for (at, number) in numbers.iter().enumerate().filter(|(_, number)| number.value != 0.0) {
        let sum = to.get(at).unwrap_or(&0.0) - from.get(at).unwrap_or(&0.0);
        // A column that only the totals fill holds something else, such as an average.
        shown += usize::from(sum != 0.0);
        sums += usize::from(sum != 0.0 && number.is_sum(sum, lines));
    }
    match lines {
        _ if sums == 0 => Fit::None,
        1 if sums == shown => Fit::OneLine,
        _ if sums == shown => Fit::Sums,
        _ if is_labelled || (lines > 1 && sums * 2 >= shown) => Fit::Partly,
        _ => Fit::None,
    }
}

impl Mark {
    fn since(&self, from: &Mark, numbers: &[Shown], is_labelled: bool) -> Match {
        let (plain_lines, all_lines) = (self.plain_lines - from.plain_lines, self.all_lines - from.all_lines);
        // Two equal lines with the same gap are two sales.
        if plain_lines == 0 && !is_labelled {
            return NO_MATCH;
        }
        let plain = Match { fit: fit(numbers, is_labelled, &self.plain, &from.plain, plain_lines), lines: plain_lines };
        let all = Match { fit: fit(numbers, is_labelled, &self.all, &from.all, all_lines), lines: all_lines };
        Some(plain.max(all)).filter(|best| best.fit != Fit::None).unwrap_or(NO_MATCH)
    }
}

impl Group {
    pub fn add(&mut self, numbers: &[Shown], is_plain: bool) {
        let add_to = |sums: &mut Vec<f64>| {
            sums.resize(numbers.len(), 0.0);
            for (sum, number) in sums.iter_mut().zip(numbers) {
                *sum += number.value;
            }
        };
        add_to(&mut self.now.all);
        self.now.all_lines += 1;
        if is_plain {
            add_to(&mut self.now.plain);
            self.now.plain_lines += 1;
        }
    }

    pub fn has_lines(&self) -> bool {
        self.now.plain_lines > 0
    }

    /// The best stretch that ends here. The subtotals inside it no longer start one.
    pub fn close(&mut self, numbers: &[Shown], is_labelled: bool) -> Match {
        let whole = (self.now.since(&Mark::default(), numbers, is_labelled), 0);
        let mut best = whole;
        for (at, start) in self.starts.iter().enumerate().rev().take(MOST_PARTS) {
            if best.0.fit == Fit::Sums {
                break;
            }
            best = best.max((self.now.since(start, numbers, is_labelled), at + 1));
        }
        if best.0.fit == Fit::Sums {
            self.starts.truncate(best.1);
        }
        best.0
    }

    pub fn start_a_stretch(&mut self) {
        if self.starts.last().map_or(0, |last| last.all_lines) < self.now.all_lines {
            self.starts.push(self.now.clone());
        }
    }

    pub fn wait(&mut self, finding: usize, numbers: &[Shown], is_labelled: bool) {
        if self.waiting.len() == MOST_WAITING {
            self.waiting.remove(MOST_WAITING / 2);
        }
        self.waiting.push(Waiting { finding, numbers: numbers.to_vec(), is_labelled, from: self.now.clone() });
    }

    /// Tells `found` of each waiting suspect that the lines since then account for.
    pub fn settle(&mut self, mut found: impl FnMut(usize, Match)) {
        self.waiting.retain(|Waiting { finding, numbers, is_labelled, from }| {
            let lines = self.now.plain_lines - from.plain_lines;
            let fit = fit(numbers, *is_labelled, &self.now.plain, &from.plain, lines);
            found(*finding, Match { fit, lines });
            fit < Fit::OneLine
        });
    }
}
