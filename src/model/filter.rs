//! The grid's filter: `country=DE name~alder`, or plain words. It is typed key by key, so a half-typed one is no error.

use std::cmp::Ordering;

use crate::error::{Error, Result};
use crate::model::id::without_zeros;
use crate::model::value::{Text, Type, decimal_text, parse_decimal};
use crate::model::words::{did_you_mean, heading, quoted};

const MOST_TERMS: usize = 30;
/// Longer signs first.
const OPERATORS: [(&str, Operator); 8] = [
    ("!=", Operator::Not(&Operator::Is)),
    ("!~", Operator::Not(&Operator::Contains)),
    (">=", Operator::Compares(">=")),
    ("<=", Operator::Compares("<=")),
    ("=", Operator::Is),
    ("~", Operator::Contains),
    (">", Operator::Compares(">")),
    ("<", Operator::Compares("<")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Is,
    Contains,
    Compares(&'static str),
    Not(&'static Operator),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// None: any column.
    pub column: Option<usize>,
    pub operator: Operator,
    pub value: String,
    /// In quotes, a value is matched exactly; else in any case.
    pub exact: bool,
}

/// The filter term that matches exactly this cell, quoted as needed.
pub fn filter_term(column: &str, value: &str) -> String {
    let in_quotes = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let column =
        if column.chars().all(|c| c.is_alphanumeric() || c == '_') { column.to_owned() } else { in_quotes(column) };
    let is_plain = value.chars().all(|c| c.is_ascii_digit() || c == '-' || c == '.');
    format!("{column}={}", if is_plain { value.to_owned() } else { in_quotes(value) })
}

/// A word up to a space or to where `ends` says, or the text between quotes. Returns whether it was quoted.
fn word(rest: &mut &str, ends: impl Fn(&str) -> bool) -> (String, bool) {
    let Some(mut inside) = rest.strip_prefix('"') else {
        let end = rest
            .char_indices()
            .find(|(at, c)| c.is_whitespace() || ends(&rest[*at..]))
            .map_or(rest.len(), |(at, _)| at);
        let word = rest[..end].to_owned();
        *rest = &rest[end..];
        return (word, false);
    };
    let mut word = String::new();
    loop {
        let (part, after) = inside.split_once('"').unwrap_or((inside, ""));
        word.push_str(part);
        match after.strip_prefix('"') {
            Some(more) => {
                word.push('"');
                inside = more;
            }
            None => break *rest = after,
        }
    }
    (word, true)
}

/// A column may be named as the screen heads it: `last_changed` or `"last changed"`.
fn is_heading_of(typed: &str, name: &str, columns: &[Text]) -> bool {
    heading(name, columns.iter().map(Text::as_str)).eq_ignore_ascii_case(&typed.replace('_', " "))
}

pub fn parse(filter: &str, columns: &[Text]) -> Result<Vec<Term>> {
    let operator = |text: &str| OPERATORS.into_iter().find(|(sign, _)| text.starts_with(sign));
    let (mut rest, mut terms) = (filter.trim_start(), Vec::new());
    while !rest.is_empty() {
        let (first, exact) = word(&mut rest, |text| operator(text).is_some());
        terms.push(match operator(rest) {
            Some((sign, operator)) if !first.is_empty() => {
                rest = &rest[sign.len()..];
                let (value, exact) = word(&mut rest, |_| false);
                let column = columns
                    .iter()
                    .position(|name| *name == first)
                    .or(columns.iter().position(|name| name.eq_ignore_ascii_case(&first)))
                    .or_else(|| columns.iter().position(|name| is_heading_of(&first, name, columns)));
                let unknown = || {
                    Error::usage(format!("there is no column {}", quoted(&first))).hint(did_you_mean(
                        &first,
                        columns.iter().map(Text::as_str),
                        "",
                    ))
                };
                Term { column: Some(column.ok_or_else(unknown)?), operator, value, exact }
            }
            Some(_) => Term { column: None, operator: Operator::Contains, value: word(&mut rest, |_| false).0, exact },
            None => Term { column: None, operator: Operator::Contains, value: first, exact },
        });
        if terms.len() > MOST_TERMS {
            return Err(
                Error::usage(format!("a filter has at most {MOST_TERMS} terms")).hint("put a phrase in double quotes")
            );
        }
        rest = rest.trim_start();
    }
    terms.retain(|term| !term.value.is_empty() || matches!(term.operator, Operator::Is | Operator::Not(Operator::Is)));
    Ok(terms)
}

/// What a filter needs to know of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filtered {
    pub kind: Type,
    /// Part of what identifies a row.
    pub key: bool,
    /// An ID, which may be typed with zeros before it.
    pub ignores_zeros: bool,
}

impl Filtered {
    pub const TEXT: Self = Self { kind: Type::Text, key: false, ignores_zeros: false };
}

/// What a term asks of a cell. [`Test::holds`] answers it for rows in memory, and the grid in SQL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Not(Box<Test>),
    /// In any case.
    Contains(String),
    IsEmpty,
    /// A filled cell compares so with this canonical value.
    Typed(Type, &'static str, Text),
    /// The cell compares so in natural order: numbers by value, then the rest in any case.
    Natural(&'static str, String),
    IsInAnyCase(String),
    /// Keys are compared bare, in their likely spellings, so that their index serves.
    IsOneOf(Vec<String>),
}

/// Reads a value as a person types it.
pub type ReadValue = fn(&str, Type) -> Result<Text, String>;

impl Term {
    /// For a term without a column: what any cell must contain.
    pub fn word_test(&self) -> Test {
        Test::Contains(without_zeros(&self.value).to_owned())
    }

    /// For a word that is written as amounts are shown, such as `1,200.50`: the tests that find it among stored numbers.
    pub fn number_tests(&self) -> Vec<Test> {
        let bare = self.value.replace(',', "");
        let Some(number) = parse_decimal(&bare).filter(|_| self.value.contains([',', '.'])) else { return Vec::new() };
        let equal = [number, -number.abs()].map(|number| Test::Typed(Type::Decimal, "=", decimal_text(number)));
        equal.into_iter().chain([Test::Contains(bare)]).collect()
    }

    /// The error says why the value cannot be compared with the column.
    pub fn test(&self, column: Filtered, read: ReadValue) -> Result<Test, String> {
        let (value, kind) = (self.value.clone(), column.kind);
        let typed = || if kind.is_canonical(&value) { Ok(Text::from(&value)) } else { read(&value, kind) };
        Ok(match self.operator {
            Operator::Not(&operator) => Test::Not(Box::new(Term { operator, ..self.clone() }.test(column, read)?)),
            Operator::Contains => Test::Contains(value),
            Operator::Is if value.is_empty() => Test::IsEmpty,
            Operator::Compares(sign) if kind == Type::Text => Test::Natural(sign, value),
            Operator::Compares(sign) => Test::Typed(kind, sign, typed()?),
            Operator::Is if kind != Type::Text => {
                typed().map_or(Test::IsOneOf(Vec::new()), |typed| Test::Typed(kind, "=", typed))
            }
            Operator::Is if !self.exact && !column.key && !column.ignores_zeros => Test::IsInAnyCase(value),
            Operator::Is => {
                let mut spellings = vec![value.clone()];
                if column.ignores_zeros {
                    spellings.push(without_zeros(&value).to_owned());
                }
                if !self.exact {
                    spellings.extend([value.to_uppercase(), value.to_lowercase()]);
                }
                spellings.sort();
                spellings.dedup();
                Test::IsOneOf(spellings)
            }
        })
    }
}

/// Sorts text as the grid does: empty first, then numbers by value, then the rest in any case.
pub fn natural_order(text: &str) -> (usize, String) {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        let digits = text.trim_start_matches('0');
        (digits.len(), digits.to_owned())
    } else {
        (usize::MAX, text.to_lowercase())
    }
}

impl Test {
    pub fn holds(&self, cell: &str) -> bool {
        let is = |sign: &str, order: Ordering| match order {
            Ordering::Less => sign.contains('<'),
            Ordering::Equal => sign.contains('='),
            Ordering::Greater => sign.contains('>'),
        };
        match self {
            Test::Not(test) => !test.holds(cell),
            Test::Contains(part) => cell.to_lowercase().contains(&part.to_lowercase()),
            Test::IsEmpty => cell.is_empty(),
            Test::Typed(kind, sign, value) => !cell.is_empty() && is(sign, kind.compare(cell, value)),
            Test::Natural(sign, value) => is(sign, natural_order(cell).cmp(&natural_order(value))),
            Test::IsInAnyCase(value) => cell.to_lowercase() == value.to_lowercase(),
            Test::IsOneOf(spellings) => spellings.iter().any(|spelling| spelling == cell),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn term(column: Option<usize>, operator: Operator, value: &str, exact: bool) -> Term {
        Term { column, operator, value: value.into(), exact }
    }

    #[test]
    fn terms_words_and_half_typed_ones() {
        let terms =
            parse("Country=DE name~\"alder p\" tools name~ name!=\"a", &["country".into(), "name".into()]).unwrap();
        let expected = [
            term(Some(0), Operator::Is, "DE", false),
            term(Some(1), Operator::Contains, "alder p", true),
            term(None, Operator::Contains, "tools", false),
            term(Some(1), Operator::Not(&Operator::Is), "a", true),
        ];
        assert_eq!(terms, expected);
        assert_eq!(parse("nme=1", &["name".into()]).unwrap_err().hint.unwrap(), "did you mean \"name\"?");
    }

    #[test]
    fn any_cell_can_be_filtered_by_and_any_text_parses_or_is_refused() {
        let mut random = fastrand::Rng::with_seed(5);
        let alphabet: Vec<char> = "a1-\"=~!<> \\é\t東".chars().collect();
        let mut text = |most| (0..random.usize(..most)).filter_map(|_| random.choice(&alphabet)).collect::<String>();
        for _ in 0..20_000 {
            let (column, value) = (format!("c{}", text(4)), text(8));
            let terms = parse(&filter_term(&column, &value), &[column.as_str().into()]).unwrap();
            assert!(
                terms.len() == 1
                    && terms[0].value == value
                    && terms[0].test(Filtered::TEXT, |text, _| Ok(text.into())).unwrap().holds(&value),
                "{column:?} {value:?}"
            );
            assert!(
                parse(&text(12), &["a".into()]).map_or_else(|error| error.hint.is_some(), |terms| terms.len() <= 12)
            );
        }
    }
}
