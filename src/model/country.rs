//! Countries, and the rules that lead from a value in a row to one of them.

use foldhash::HashMap;

use super::finding::{Code, Finding};
use super::id::without_zeros;
use super::language;
use super::steward::{CountryCells, RuleCells};
use super::types::CountryCode;
use super::value::{Row, Text, trim};
use super::words::{did_you_mean, quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Country {
    pub code: CountryCode,
    pub name: Text,
    /// In order of preference.
    pub languages: Vec<Text>,
    pub letter: Option<char>,
}

impl Country {
    pub fn from_row(row: &[Text]) -> Self {
        let CountryCells { country, name, languages, letter } = CountryCells::of(row);
        let languages = languages.split_whitespace().map(Text::from).collect();
        Self { code: country.into(), name, languages, letter: letter.chars().next() }
    }

    /// The languages that its texts are taken from, best first.
    pub fn preferences<'a>(&'a self, default_language: &'a Text) -> impl Iterator<Item = &'a Text> {
        self.languages.iter().chain([default_language])
    }

    pub fn canonical(typed: &CountryCells) -> Result<Row, Finding> {
        let code = country_code(&typed.country);
        let Some(iso_name) = iso_name(&code) else {
            let message = format!("{} is no ISO 3166 country code", quoted(&typed.country));
            return Err(Finding::new(Code::UnknownCountry, message).hint(iso_hint(&typed.country)));
        };
        let mut languages: Vec<Text> = Vec::new();
        for word in list(&typed.languages) {
            let Some(language) = language::canonical(word).filter(|code| language::is_known(code)) else {
                return Err(Finding::new(Code::Invalid, format!("{} is no language", quoted(word)))
                    .hint(did_you_mean(word, language::known(), "") + " Write two-letter codes, such as DE FR IT"));
            };
            if !languages.contains(&language) {
                languages.push(language);
            }
        }
        let letter = typed.letter.trim().to_ascii_uppercase();
        if letter.len() > 1 || !letter.bytes().all(|byte| byte.is_ascii_uppercase()) {
            return Err(Finding::new(Code::Invalid, format!("{} is no country letter", quoted(&typed.letter)))
                .hint("give the one letter, A to Z, that this country's Base 24 IDs start with"));
        }
        let name = if typed.name.trim().is_empty() { iso_name } else { typed.name.trim() };
        let languages = languages.join(" ").into();
        Ok(CountryCells { country: code.into(), name: name.into(), languages, letter: letter.into() }.into_row())
    }
}

/// The items of a typed list, however they are separated.
pub fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty())
}

pub fn country_code(typed: &str) -> CountryCode {
    Text::from(trim(typed)).to_ascii_uppercase().into()
}

pub fn iso_name(code: &str) -> Option<&'static str> {
    // Kosovo has no ISO code; XK is the one in common use.
    if code == "XK" { Some("Kosovo") } else { rust_iso3166::from_alpha2(code).map(|country| country.name) }
}

pub fn iso_hint(typed: &str) -> String {
    let typed = if typed.trim().eq_ignore_ascii_case("UK") { "GBR" } else { typed.trim() };
    let meant = |country: &&rust_iso3166::CountryCode| {
        country.alpha3.eq_ignore_ascii_case(typed) || country.name.eq_ignore_ascii_case(typed)
    };
    match rust_iso3166::ALL.iter().find(meant) {
        Some(country) => format!("did you mean {}?", quoted(country.alpha2)),
        None => did_you_mean(typed, rust_iso3166::ALL_ALPHA2.iter().copied(), ""),
    }
}

/// One of the workspace's countries, by its typed code.
pub fn known<'a>(typed: &str, countries: &'a [Country]) -> Result<&'a Country, Finding> {
    let code = country_code(typed);
    countries.iter().find(|country| country.code == code).ok_or_else(|| {
        let nearest = did_you_mean(&code, countries.iter().map(|country| country.code.as_str()), "there are none yet.");
        Finding::new(Code::UnknownCountry, format!("{} is not one of the countries", quoted(typed)))
            .hint(format!("{nearest} Add a country under Countries, or with `keybridge import countries`"))
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub attribute: Text,
    pub value: Text,
    /// Inclusive; empty is open.
    pub valid_from: Text,
    pub country: CountryCode,
    pub valid_to: Text,
}

impl Rule {
    pub fn from_row(row: &[Text]) -> Self {
        let RuleCells { attribute, value, valid_from, country, valid_to } = RuleCells::of(row);
        Self { attribute, value, valid_from, country: country.into(), valid_to }
    }

    /// The dates must be canonical already.
    pub fn canonical(typed: &RuleCells, countries: &[Country]) -> Result<Row, Finding> {
        let (attribute, value) = (attribute_name(&typed.attribute), rule_value(&typed.value));
        if attribute.is_empty() || value.is_empty() {
            return Err(
                Finding::new(Code::Invalid, "a rule needs an attribute and a value").hint("such as plant, 1000")
            );
        }
        let country = known(&typed.country, countries)?;
        if !typed.valid_to.is_empty() && typed.valid_from > typed.valid_to {
            return Err(Finding::new(Code::Invalid, format!("the rule ends on {}, before it starts", typed.valid_to))
                .hint("swap the dates, or leave one blank"));
        }
        // SAP writes an open end as the last day there is.
        let valid_to = if typed.valid_to == "9999-12-31" { Text::default() } else { typed.valid_to.clone() };
        let valid_from = typed.valid_from.clone();
        Ok(RuleCells { attribute, value: value.into(), valid_from, country: country.code.text(), valid_to }.into_row())
    }

    pub fn shares_a_day_with(&self, other: &Rule) -> bool {
        let starts_in_time = |a: &Rule, b: &Rule| b.valid_to.is_empty() || a.valid_from <= b.valid_to;
        starts_in_time(self, other) && starts_in_time(other, self)
    }

    /// `day` is none where the feed routes without a date.
    fn applies_on(&self, day: Option<&str>) -> bool {
        match day {
            None => self.valid_to.is_empty(),
            Some("") => self.valid_from.is_empty() && self.valid_to.is_empty(),
            Some(day) => self.valid_from.as_str() <= day && (self.valid_to.is_empty() || day <= self.valid_to.as_str()),
        }
    }

    pub fn describe(&self) -> String {
        let date = |word: &str, day: &str| if day.is_empty() { String::new() } else { format!(" {word} {day}") };
        let dates = date("from", &self.valid_from) + date("until", &self.valid_to).as_str();
        format!("{} {} → {}{dates}", self.attribute, self.value, self.country)
    }
}

pub fn attribute_name(typed: &str) -> Text {
    typed.trim().to_lowercase().into()
}

/// A row's value as rules know it.
pub fn rule_value(value: &str) -> &str {
    without_zeros(trim(value))
}

/// All rules, by value.
#[derive(Clone, Debug, Default)]
pub struct Rules(HashMap<Text, Vec<Rule>>);

impl Rules {
    pub fn of(&self, attribute: &str, value: &str) -> impl Iterator<Item = &Rule> {
        self.0.get(rule_value(value)).into_iter().flatten().filter(move |rule| rule.attribute == attribute)
    }

    pub fn valid(&self, attribute: &str, value: &str, day: Option<&str>) -> Option<&Rule> {
        self.of(attribute, value).find(|rule| rule.applies_on(day))
    }

    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        self.0.values().flatten()
    }
}

impl FromIterator<Rule> for Rules {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        let mut by_value: HashMap<Text, Vec<Rule>> = HashMap::default();
        for rule in rules {
            by_value.entry(rule_value(&rule.value).into()).or_default().push(rule);
        }
        Self(by_value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_inclusive_and_an_empty_date_needs_an_undated_rule() {
        let rows = [["plant", "30", "", "DE", "2026-06-30"], ["plant", "30", "2026-07-01", "HR", ""]];
        let rules: Rules = rows.iter().map(|row| Rule::from_row(&row.map(Text::from))).collect();
        let country = |day| rules.valid("plant", "0030 ", day).map(|rule| rule.country.as_str());
        assert_eq!(country(Some("2026-06-30")), Some("DE"));
        assert_eq!(country(Some("2026-07-01")), Some("HR"));
        assert_eq!(country(None), Some("HR"));
        assert_eq!(country(Some("")), None);
    }

    #[test]
    fn a_wrong_code_names_the_right_one() {
        assert_eq!([iso_hint("Germany"), iso_hint("uk")], ["did you mean \"DE\"?", "did you mean \"GB\"?"]);
    }
}
