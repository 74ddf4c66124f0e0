//! A dataset as SQL, with a filter and a sort applied to it.

use super::content::{Content, Currency, has_word};
use super::query::{GridColumn, Sort};
use crate::backend::tables::transaction::Tx;
use crate::db::{Dialect, Params, SqlType};
use crate::error::{Error, Result};
use crate::model::filter::{Operator, Term, Test};
use crate::model::value::{Row, Text, Type};
use crate::model::words::quoted;

/// Gives an indexed condition that holds wherever the column equals a typed value.
pub type Shortcut = Box<dyn Fn(&str, &mut Params) -> String>;
/// Fills in the cells that the database cannot compute.
pub type Finish = Box<dyn Fn(&mut Tx<'_>, &mut NamedRows<'_>) -> Result<()>>;

pub type RowTest = Box<dyn Fn(&[Text]) -> bool>;

/// Rows of a grid, whose cells are reached by their column's name.
pub struct NamedRows<'a> {
    pub columns: &'a [Col],
    pub rows: &'a mut [Row],
}

impl NamedRows<'_> {
    pub fn positions<const N: usize>(&self, names: [&str; N]) -> Result<[usize; N]> {
        let mut positions = [0; N];
        for (position, name) in positions.iter_mut().zip(names) {
            *position = position_of(self.columns, name)?;
        }
        Ok(positions)
    }
}

fn position_of(columns: &[Col], name: &str) -> Result<usize> {
    let found = columns.iter().position(|column| column.name == name);
    found.ok_or_else(|| Error::usage(format!("there is no column {}", quoted(name))))
}

pub struct Col {
    pub name: Text,
    pub expression: String,
    pub kind: SqlType,
    pub key: bool,
    /// An ID, which may be typed with zeros before it.
    pub ignores_zeros: bool,
    /// The grid's `finish` gives its value, so a filter on it is applied to the finished rows.
    pub computed: bool,
    /// What to sort and compare by, where that is not the value itself.
    pub measure: Option<String>,
    pub shortcut: Option<Shortcut>,
    pub content: Option<Content>,
    pub currency: Currency,
    /// For a computed column: whether a plain word may be in its finished cells, though not in its expression.
    pub may_show: fn(&Term) -> bool,
}

impl Col {
    pub fn new(name: &str, expression: impl Into<String>, kind: SqlType) -> Self {
        Self {
            name: name.into(),
            expression: expression.into(),
            kind,
            key: false,
            ignores_zeros: false,
            computed: false,
            measure: None,
            shortcut: None,
            content: None,
            currency: Currency::ByName,
            may_show: |_| false,
        }
    }

    #[must_use]
    pub fn key(self) -> Self {
        Self { key: true, ..self }
    }

    pub fn shown(&self) -> GridColumn {
        let kind = match self.kind {
            SqlType::Smallint | SqlType::Integer | SqlType::Bigint => Type::Integer,
            SqlType::Decimal => Type::Decimal,
            SqlType::Date => Type::Date,
            SqlType::Timestamp => Type::Timestamp,
            SqlType::Code | SqlType::Text | SqlType::Padded => Type::Text,
        };
        let Self { key, ignores_zeros, content, .. } = *self;
        GridColumn { name: self.name.clone(), kind, key, ignores_zeros, content, currency: self.currency.clone() }
    }

    fn text(&self) -> String {
        format!("COALESCE(CAST({} AS text), '')", self.expression)
    }
}

pub struct Grid {
    pub columns: Vec<Col>,
    pub from: String,
    pub conditions: Vec<String>,
    pub params: Params,
    /// Tells every row from every other, by an index where there is one. Each expression with whether it descends.
    pub order: Vec<(String, bool)>,
    /// The first of them is a user's choice, and may be NULL, which the engines sort to different ends.
    sorted_by_choice: bool,
    pub finish: Option<Finish>,
    /// The tests that only a finished row can answer.
    pub late_tests: Vec<RowTest>,
}

impl Grid {
    pub fn new(columns: Vec<Col>, from: String, order: &[&str]) -> Self {
        let order = order.iter().map(|expression| ((*expression).to_owned(), false)).collect();
        Self {
            columns,
            from,
            conditions: Vec::new(),
            params: Params::default(),
            order,
            sorted_by_choice: false,
            finish: None,
            late_tests: Vec::new(),
        }
    }

    #[must_use]
    pub fn newest_first(mut self) -> Self {
        for (_, descends) in &mut self.order {
            *descends = true;
        }
        self
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        position_of(&self.columns, name)
    }

    pub fn column_mut(&mut self, name: &str) -> Result<&mut Col> {
        let position = self.column(name)?;
        Ok(&mut self.columns[position])
    }

    pub fn filter(&mut self, dialect: Dialect, terms: Vec<Term>) -> Result<()> {
        for term in terms {
            let Some(position) = term.column else {
                self.filter_by_word(dialect, &term);
                continue;
            };
            let column = &self.columns[position];
            let is_measured = column.measure.is_some() && matches!(term.operator, Operator::Compares(_));
            if column.computed && !is_measured {
                let test = GridColumn::text(&column.name).test(&term)?;
                self.late_tests.push(Box::new(move |row| test.holds(&row[position])));
            } else {
                self.conditions.push(condition(dialect, column, &column.shown().test(&term)?, &mut self.params));
            }
        }
        Ok(())
    }

    fn filter_by_word(&mut self, dialect: Dialect, term: &Term) {
        if self.columns.iter().any(|column| (column.may_show)(term)) {
            let shown: Vec<_> = self.columns.iter().map(Col::shown).collect();
            return self.late_tests.push(Box::new(has_word(&shown, term)));
        }
        let mut any = Vec::new();
        for column in &self.columns {
            let tests = column.shown().word_tests(term);
            any.extend(tests.iter().map(|test| condition(dialect, column, test, &mut self.params)));
        }
        self.conditions.push(format!("({})", any.join(" OR ")));
    }

    /// Text sorts as IDs do: numbers by value, then the rest.
    pub fn sort(&mut self, dialect: Dialect, sort: &Sort) -> Result<()> {
        let column = &self.columns[self.column(&sort.column)?];
        let keys = match (&column.measure, column.kind) {
            (Some(measure), _) => vec![measure.clone()],
            (None, SqlType::Decimal) => vec![dialect.as_number(&column.expression)],
            (None, kind) if kind.is_text() => natural(dialect, &column.text()).into(),
            (None, _) => vec![column.expression.clone()],
        };
        self.sorted_by_choice = true;
        self.order.splice(..0, keys.into_iter().map(|key| (key, sort.descending)));
        Ok(())
    }

    /// What follows FROM.
    pub fn source(&self) -> String {
        if self.conditions.is_empty() {
            self.from.clone()
        } else {
            format!("{} WHERE {}", self.from, self.conditions.join(" AND "))
        }
    }

    pub fn select(&self, reversed: bool) -> String {
        let cells: Vec<_> = self.columns.iter().map(|column| column.expression.as_str()).collect();
        let direction = |(index, (key, descends)): (usize, &(String, bool))| match (
            *descends == reversed,
            index == 0 && self.sorted_by_choice,
        ) {
            (true, true) => format!("{key} ASC NULLS FIRST"),
            (false, true) => format!("{key} DESC NULLS LAST"),
            (true, false) => format!("{key} ASC"),
            (false, false) => format!("{key} DESC"),
        };
        format!(
            "SELECT {} FROM {} ORDER BY {}",
            cells.join(", "),
            self.source(),
            self.order.iter().enumerate().map(direction).collect::<Vec<_>>().join(", ")
        )
    }
}

fn natural(dialect: Dialect, text: &str) -> [String; 2] {
    let is_number = format!("ltrim({text}, '0123456789') = ''");
    [
        format!("CASE WHEN {is_number} THEN length(ltrim({text}, '0')) ELSE 9999 END"),
        dialect.by_bytes(&format!("CASE WHEN {is_number} THEN ltrim({text}, '0') ELSE {} END", dialect.lower(text))),
    ]
}

/// [`Test::holds`] in SQL.
fn condition(dialect: Dialect, column: &Col, test: &Test, params: &mut Params) -> String {
    let expression = &column.expression;
    let mut as_text = |value: &str| format!("CAST({} AS text)", params.bind(value));
    match test {
        Test::Not(inner) => format!("NOT COALESCE({}, 1 = 0)", condition(dialect, column, inner, params)),
        Test::Contains(part) => dialect.contains(&dialect.lower(&column.text()), &dialect.lower(&as_text(part))),
        Test::IsEmpty => format!("{} = ''", column.text()),
        Test::Natural(sign, value) => {
            let [ours, theirs] = [column.text(), as_text(value)].map(|side| natural(dialect, &side).join(", "));
            format!("({ours}) {sign} ({theirs})")
        }
        Test::Typed(kind, sign, value) => {
            let bound = dialect.cast(&params.bind(value), (*kind).into());
            let [ours, bound] = [column.measure.as_ref().unwrap_or(expression), &bound]
                .map(|side| if *kind == Type::Decimal { dialect.as_number(side) } else { side.clone() });
            format!("{ours} {sign} {bound}")
        }
        Test::IsInAnyCase(value) => format!("{} = {}", dialect.lower(&column.text()), dialect.lower(&as_text(value))),
        Test::IsOneOf(spellings) if spellings.is_empty() => "1 = 0".into(),
        Test::IsOneOf(spellings) => {
            let one = |spelling: &String| {
                let shortcut =
                    column.shortcut.as_ref().map(|shortcut| shortcut(spelling, params) + " AND ").unwrap_or_default();
                format!("({shortcut}{expression} = {})", params.bind(spelling.as_str()))
            };
            format!("({})", spellings.iter().map(one).collect::<Vec<_>>().join(" OR "))
        }
    }
}
