//! Number ranges: which IDs they hold, in which countries and years.

use std::collections::BTreeSet;

use compact_str::{ToCompactString, format_compact};

use super::country::{self, Country};
use super::definition::Definition;
use super::finding::{Code, Finding};
use super::id::{self, Domain, MOST_DIGITS, is_digits};
use super::mapping::{check_fit, known_domain, year_in};
use super::steward::RangeCells;
use super::types::{CountryCode, DomainIx, NewId, WarehouseId, Year};
use super::value::{Row, Text, trim};
use super::words::quoted;

/// Inclusive bounds on warehouse IDs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    /// Digit-only IDs, by value.
    Numbers(u128, u128),
    /// All other IDs, as text in upper case.
    Words(Text, Text),
}

impl Span {
    pub fn holds(&self, id: &WarehouseId) -> bool {
        match (self, id::number(id)) {
            (Span::Numbers(from, to), Some(number)) => (*from..=*to).contains(&number),
            (Span::Words(from, to), None) => (from..=to).contains(&&id::folded(id)),
            _ => false,
        }
    }

    fn meets(&self, other: &Span) -> bool {
        match (self, other) {
            (Span::Numbers(from, to), Span::Numbers(other_from, other_to)) => from <= other_to && other_from <= to,
            (Span::Words(from, to), Span::Words(other_from, other_to)) => from <= other_to && other_from <= to,
            _ => false,
        }
    }

    fn contains(&self, part: &Span) -> bool {
        match (self, part) {
            (Span::Numbers(from, to), Span::Numbers(first, last)) => from <= first && last <= to,
            (Span::Words(from, to), Span::Words(first, last)) => from <= first && last <= to,
            _ => false,
        }
    }

    /// Inclusive bounds on [`id::case_blind_order`].
    pub fn orders(&self) -> (Text, Text) {
        let order = |number: &u128| id::order(&number.to_compact_string());
        match self {
            // The slash sorts after the point that kept zeros follow, and before every digit.
            Span::Numbers(from, to) => (order(from), order(to) + "/"),
            Span::Words(from, to) => (format_compact!("~{from}"), format_compact!("~{to}{}", id::AFTER_SPELLINGS)),
        }
    }

    pub fn numbers(&self) -> Option<(u128, u128)> {
        match self {
            Span::Numbers(from, to) => Some((*from, *to)),
            Span::Words(..) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub domain: DomainIx,
    pub name: Text,
    /// The bounds as the new system writes them.
    pub from: NewId,
    pub to: NewId,
    pub span: Span,
    /// In a Base 24 domain, the letter of both bounds.
    pub letter: Option<char>,
    /// Empty: all.
    pub countries: Vec<CountryCode>,
    pub from_year: Option<Year>,
    pub to_year: Option<Year>,
    pub note: Text,
    /// The name of the larger range that it is a part of; empty if there is none.
    pub within: Text,
    /// The document types that it is for, in upper case. Empty: any that has no range of its own.
    pub types: Vec<Text>,
}

impl Range {
    pub fn parse(typed: &RangeCells, definition: &Definition, countries: &[Country]) -> Result<Self, Finding> {
        let domain = known_domain(&typed.domain, definition)?;
        let (from, to) = (domain.new_id(&typed.from), domain.new_id(&typed.to));
        let (span, letter) = span(domain, &from, &to)?;
        let mut own = Vec::new();
        for code in country::list(&typed.countries).filter(|word| !word.eq_ignore_ascii_case("all")) {
            own.push(country::known(code, countries)?.code.clone());
        }
        own.sort();
        own.dedup();
        if let Some(letter) = letter {
            let Some(owner) = countries.iter().find(|country| country.letter == Some(letter)) else {
                return Err(Finding::new(Code::UnknownCountry, format!("no country has the letter {letter}"))
                    .hint("give the country its letter first"));
            };
            if own.iter().any(|code| *code != owner.code) {
                return Err(Finding::new(Code::Invalid, format!("IDs that start with {letter} are {}'s", owner.code))
                    .hint("leave the countries blank"));
            }
        }
        let (from_year, to_year) = (year_in(domain, &typed.from_year)?, year_in(domain, &typed.to_year)?);
        if to_year.is_some() && from_year > to_year {
            return Err(Finding::new(Code::Invalid, "the last year lies before the first").hint("swap the years"));
        }
        let (name, note) = (typed.name.trim().into(), typed.note.clone());
        let types = country::list(&typed.types).map(document_type).collect::<BTreeSet<_>>().into_iter().collect();
        let (domain, countries, within) = (domain.index, own, typed.within.trim().into());
        Ok(Self { domain, name, from, to, span, letter, countries, from_year, to_year, note, within, types })
    }

    pub fn canonical(typed: &RangeCells, definition: &Definition, countries: &[Country]) -> Result<Row, Finding> {
        let range = Self::parse(typed, definition, countries)?;
        if range.name.is_empty() {
            return Err(
                Finding::new(Code::Invalid, "the range has no name").hint("say what it is for, such as logistics")
            );
        }
        let cells = RangeCells {
            domain: definition.domains[range.domain].name.text(),
            name: range.name,
            from: range.from.into(),
            to: range.to.into(),
            countries: range.countries.join(" ").into(),
            from_year: Year::to_cell(range.from_year),
            to_year: Year::to_cell(range.to_year),
            note: range.note,
            within: range.within,
            types: range.types.join(" ").into(),
        };
        Ok(cells.into_row())
    }

    pub fn concerns(&self, country: &Country) -> bool {
        match self.letter {
            Some(_) => self.letter == country.letter,
            None => self.countries.is_empty() || self.countries.contains(&country.code),
        }
    }

    /// Without a year, an ID stands in all of them.
    pub fn covers(&self, country: &Country, year: Option<Year>, old_id: &WarehouseId) -> bool {
        self.concerns(country) && self.shares_a_year(year, year) && self.span.holds(old_id)
    }

    /// What a new ID is stored as, if it lies in this range and its years, in whichever country.
    pub fn place_of(&self, domain: &Domain, year: Option<Year>, new_id: &NewId) -> Option<WarehouseId> {
        domain.pass_through(new_id, self.letter).filter(|id| self.shares_a_year(year, year) && self.span.holds(id))
    }

    /// Whether a taken ID inside the bounds makes the range collide: in some year of both, the new ID of that number
    /// is not mapped. An ID that is taken without a year is so in all of them.
    pub fn collides(&self, taken_in: Option<Year>, mapped_in: &[Option<Year>]) -> bool {
        match taken_in {
            Some(_) => self.shares_a_year(taken_in, taken_in) && !mapped_in.contains(&taken_in),
            // Only a domain without years has a mapping without one.
            None if mapped_in.contains(&None) => false,
            None => {
                let mut years = self.from_year.unwrap_or(Year::FIRST).through(self.to_year.unwrap_or(Year::LAST));
                years.any(|year| !mapped_in.contains(&Some(year)))
            }
        }
    }

    pub fn shares_a_year(&self, from: Option<Year>, to: Option<Year>) -> bool {
        self.from_year <= to.or(Some(Year::LAST)) && from <= self.to_year.or(Some(Year::LAST))
    }

    /// Whether both ranges draw on the new system's same supply of numbers, whatever their countries.
    pub fn competes_with(&self, other: &Range) -> bool {
        self.domain == other.domain && self.letter == other.letter && self.shares_a_year(other.from_year, other.to_year)
    }

    /// Those of `ranges` that share numbers with it, but for itself, the ranges that it is a part of, and its own parts.
    pub fn overlapping<'a>(&'a self, ranges: &'a [Range]) -> impl Iterator<Item = &'a Range> {
        let meets =
            |other: &&Range| other.name != self.name && self.competes_with(other) && self.span.meets(&other.span);
        ranges.iter().filter(meets).filter(|other| !self.is_part_of(other, ranges) && !other.is_part_of(self, ranges))
    }

    pub fn whole<'a>(&self, ranges: &'a [Range]) -> Option<&'a Range> {
        ranges
            .iter()
            .take_while(|_| !self.within.is_empty())
            .find(|whole| whole.domain == self.domain && whole.name == self.within)
    }

    /// Directly, or through other parts.
    pub fn is_part_of(&self, other: &Range, ranges: &[Range]) -> bool {
        let wholes = std::iter::successors(Some(self), |part| part.whole(ranges));
        !other.name.is_empty() && wholes.take(ranges.len() + 1).any(|part| part.within == other.name)
    }

    /// Why it cannot be a part of the range that it names.
    pub fn fault_as_part(&self, ranges: &[Range]) -> Option<Finding> {
        let invalid = |message: String, hint: &str| Some(Finding::new(Code::Invalid, message).hint(hint));
        let Some(whole) = self.whole(ranges) else {
            let message =
                format!("the range {} is within {}, and there is no such range", self.describe(), quoted(&self.within));
            return invalid(message, "name a range of the same domain, or leave `within` empty")
                .filter(|_| !self.within.is_empty());
        };
        let has_its_countries =
            whole.countries.is_empty() || self.countries.iter().all(|code| whole.countries.contains(code));
        let has_its_years = whole.from_year <= self.from_year
            && self.to_year.or(Some(Year::LAST)) <= whole.to_year.or(Some(Year::LAST));
        let (part, larger) = (self.describe(), whole.describe());
        if self.is_part_of(self, ranges) {
            invalid(format!("the range {part} would be a part of itself"), "name a larger range")
        } else if self.letter != whole.letter || !whole.span.contains(&self.span) {
            invalid(
                format!("the range {part} does not lie inside {larger}"),
                "a part's bounds lie inside the larger range's",
            )
        } else if !has_its_years || !has_its_countries || (self.countries.is_empty() && !whole.countries.is_empty()) {
            invalid(
                format!("the range {part} has countries or years that {larger} has not"),
                "give the part only those",
            )
        } else {
            None
        }
    }

    pub fn capacity(&self) -> Option<u128> {
        self.span.numbers().map(|(from, to)| to - from + 1)
    }

    pub fn describe(&self) -> String {
        format!("{} ({}–{})", self.name, self.from, self.to)
    }
}

fn document_type(typed: &str) -> Text {
    id::folded(id::without_zeros(trim(typed)))
}

/// Whether a document of this type may have this number. A type that has ranges keeps to them, and no other enters them.
pub fn admits_type<'a>(
    ranges: impl Iterator<Item = &'a Range>,
    (country, year): (&Country, Option<Year>),
    id: &WarehouseId,
    of_type: &str,
) -> bool {
    let of_type = document_type(of_type);
    let mut is_free = true;
    for range in ranges.filter(|range| range.concerns(country) && range.shares_a_year(year, year)) {
        match (range.types.contains(&of_type), range.span.holds(id)) {
            (true, true) => return true,
            (true, false) => is_free = false,
            (false, holds) => is_free &= !holds || range.types.is_empty(),
        }
    }
    is_free
}

/// How many days the numbers that are left will last, if `recent` were given out in the last `days`.
pub fn days_left(left: u128, recent: u64, days: u64) -> Option<u128> {
    left.saturating_mul(days.into()).checked_div(recent.into()).filter(|_| days > 0)
}

fn span(domain: &Domain, from: &str, to: &str) -> Result<(Span, Option<char>), Finding> {
    let invalid = |message: String, hint: &str| Err(Finding::new(Code::Invalid, message).hint(hint));
    if from.is_empty() || to.is_empty() {
        return invalid("a range needs both bounds".into(), "fill in from and to");
    }
    let (span, letter) = if let Some(codec) = &domain.base24 {
        let example = || codec.decode('D', 343).unwrap_or_default();
        match (codec.encode(from), codec.encode(to)) {
            (Some((letter, from)), Some((other, to))) if letter == other => {
                (Span::Numbers(from.into(), to.into()), Some(letter))
            }
            (Some(_), Some(_)) => {
                return invalid("the bounds have different letters".into(), "a range lies in one country");
            }
            (first, _) => {
                let bound = quoted(if first.is_none() { from } else { to });
                return invalid(format!("{bound} is no Base 24 ID"), &format!("write it like {}", example()));
            }
        }
    } else {
        match (id::number(from), id::number(to)) {
            (Some(from), Some(to)) => (Span::Numbers(from, to), None),
            _ if is_digits(from) && is_digits(to) => {
                return invalid(format!("a bound has more than {MOST_DIGITS} digits"), "shorten it");
            }
            _ if is_digits(from) || is_digits(to) => {
                let message = format!("of {} and {}, only one is a number", quoted(from), quoted(to));
                return invalid(message, "write numbers in digits alone, without separators");
            }
            // Bounds such as B and a are in order only as they are spelt, where they take in all from B on.
            _ if from <= to && id::folded(from) > id::folded(to) => {
                (Span::Words(id::folded(from), char::MAX.to_compact_string()), None)
            }
            _ => (Span::Words(id::folded(from), id::folded(to)), None),
        }
    };
    let (reversed, bounds) = match &span {
        Span::Numbers(from, to) => (from > to, [from.to_compact_string(), to.to_compact_string()]),
        Span::Words(from, to) => (from > to, [from.clone(), to.clone()]),
    };
    if reversed {
        return invalid(format!("{} lies after {}", quoted(from), quoted(to)), "swap the bounds");
    }
    for bound in bounds {
        check_fit(domain, &bound.into()).map_err(|finding| match &domain.base24 {
            Some(codec) => {
                let last = letter.and_then(|letter| codec.decode(letter, domain.largest() as u64));
                finding.hint(format!("the last ID that fits is {}", last.unwrap_or_default()))
            }
            None => finding,
        })?;
    }
    Ok((span, letter))
}

/// The lowest block of `size` numbers, from `from` up to `largest`, that nothing stands in.
///
/// `last_obstacle` gives a number up to which no such block can start, if anything stands in the block it is shown.
pub fn lowest_free_block<E>(
    mut from: u128,
    size: u128,
    largest: u128,
    mut last_obstacle: impl FnMut(u128, u128) -> Result<Option<u128>, E>,
) -> Result<Option<(u128, u128)>, E> {
    while let Some(to) = from.checked_add(size.saturating_sub(1)).filter(|to| *to <= largest) {
        match last_obstacle(from, to)? {
            Some(obstacle) => from = obstacle + 1,
            None => return Ok(Some((from, to))),
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_words_never_mix() {
        let (numbers, words) = (Span::Numbers(60, 700), Span::Words("0A".into(), "9Z".into()));
        assert_eq!(["0060", "700", "6000", "61A"].map(|id| numbers.holds(&id.into())), [true, true, false, false]);
        assert_eq!(["61A", "61"].map(|id| words.holds(&id.into())), [true, false]);
    }

    #[test]
    fn order_bounds_hold_what_the_span_holds() {
        let span = Span::Numbers(9, 100);
        let (from, to) = span.orders();
        for id in ["8", "08", "9", "009", "99", "100", "0100", "101", "1000", "A"] {
            assert_eq!((from.clone()..=to.clone()).contains(&id::order(id)), span.holds(&id.into()), "{id}");
        }
    }

    #[test]
    fn the_block_starts_after_the_last_obstacle() {
        let obstacles = |from, to| Ok::<_, ()>([3, 7, 20].into_iter().rfind(|taken| (from..=to).contains(taken)));
        assert_eq!(lowest_free_block(1, 5, 99, obstacles), Ok(Some((8, 12))));
        assert_eq!(lowest_free_block(1, 80, 99, obstacles), Ok(None));
    }
}
