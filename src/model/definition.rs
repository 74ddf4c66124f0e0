//! The checked definition. Feeds, domains and columns refer to each other by position.

use super::country::{country_code, rule_value};
use super::currency::SapDecimals;
use super::id::{Domain, without_zeros};
use super::value::{Text, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub default_language: Text,
    pub approval: bool,
    pub citus: bool,
    pub schemas: Schemas,
    pub sap_decimals: SapDecimals,
    pub domains: Vec<Domain>,
    /// Masters and parents stand before the feeds that depend on them.
    pub feeds: Vec<Feed>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schemas {
    pub warehouse: Text,
    pub ods: Text,
    pub reference: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Master,
    Text,
    Fact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Full,
    Delta,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feed {
    /// Its position in the definition.
    pub index: usize,
    pub name: Text,
    pub kind: Kind,
    pub mode: Mode,
    pub columns: Vec<Column>,
    pub key: Vec<usize>,
    pub route: Route,
    pub label: Option<usize>,
    pub filter: Vec<Condition>,
    pub delete_when: Vec<Condition>,
    pub latest_by: Option<usize>,
    pub window: Option<Window>,
    pub amount: Option<Amount>,
    pub manual_release: bool,
    pub replaces_legacy: bool,
    /// On Citus, its tables are spread over the workers instead of copied to each.
    pub large: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: Text,
    /// Its header in extracts.
    pub header: Text,
    /// IDs are text until they are placed.
    pub kind: Type,
    pub required: bool,
    /// Texts that mean NULL in this column.
    pub null: Vec<Text>,
    pub id: Option<IdColumn>,
    /// For an amount from SAP's raw tables, the column with its currency.
    pub sap_currency: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdColumn {
    pub domain: usize,
    pub year: Option<usize>,
    pub reference: Option<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub master: usize,
    pub missing: Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Hold,
    Unassigned,
    Infer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    All,
    One(Text),
    Column(usize),
    Rule { attribute: Text, column: usize, date: Option<usize> },
    Parent { feed: usize, on: Vec<usize> },
    Language(usize),
}

/// A column of a feed, or of its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Own(usize),
    Parent(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub column: Reach,
    pub days: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    pub column: usize,
    pub currency: Option<Reach>,
}

/// A source column has one of these values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub header: Text,
    /// The declared column's type, else text.
    pub kind: Type,
    pub values: Vec<Text>,
    /// The column holds IDs whose leading zeros count.
    pub keeps_zeros: bool,
}

impl Condition {
    /// Digit-only values match without their leading zeros, which spreadsheets drop.
    pub fn holds(&self, value: &str) -> bool {
        if self.keeps_zeros {
            return self.values.iter().any(|accepted| accepted == value);
        }
        self.values.iter().any(|accepted| without_zeros(accepted) == without_zeros(value))
    }
}

impl Definition {
    pub fn feed(&self, name: &str) -> Option<&Feed> {
        self.feeds.iter().find(|feed| feed.name == name)
    }

    pub fn domain(&self, name: &str) -> Option<(usize, &Domain)> {
        self.domains.iter().enumerate().find(|(_, domain)| domain.name == name)
    }

    pub fn domain_of(&self, column: &Column) -> Option<&Domain> {
        column.id.map(|id| &self.domains[id.domain])
    }

    /// Every column, of any feed, that holds IDs of this domain.
    pub fn columns_of(&self, domain: usize) -> impl Iterator<Item = (&Feed, usize)> {
        self.feeds.iter().flat_map(move |feed| {
            feed.id_columns().filter(move |(_, id)| id.domain == domain).map(move |(column, _)| (feed, column))
        })
    }

    /// The feeds whose key holds an ID of this domain that they do not merely refer to, masters first.
    pub fn owners_of(&self, domain: usize) -> Vec<(&Feed, usize)> {
        let mut owners: Vec<_> = self.columns_of(domain).filter(|(feed, column)| feed.owns(*column)).collect();
        owners.sort_by_key(|(feed, _)| feed.kind != Kind::Master);
        owners
    }

    /// Every column that refers to this master.
    pub fn references_to(&self, master: usize) -> impl Iterator<Item = (&Feed, usize)> {
        self.feeds.iter().flat_map(move |feed| {
            let refers = move |id: &IdColumn| id.reference.is_some_and(|reference| reference.master == master);
            feed.id_columns().filter(move |(_, id)| refers(id)).map(move |(column, _)| (feed, column))
        })
    }

    pub fn parent_of(&self, feed: &Feed) -> Option<&Feed> {
        feed.parent().map(|(parent, _)| &self.feeds[parent])
    }
}

impl Feed {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    pub fn id_columns(&self) -> impl Iterator<Item = (usize, IdColumn)> + '_ {
        self.columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.id?)))
    }

    pub fn owns(&self, column: usize) -> bool {
        self.key.contains(&column) && self.columns[column].id.is_some_and(|id| id.reference.is_none())
    }

    /// The column whose ID the feed's label names: the one ID that the feed owns.
    pub fn labelled_id(&self) -> Option<usize> {
        let mut owned = self.key.iter().copied().filter(|&column| self.owns(column));
        owned.next().filter(|_| owned.next().is_none() && self.label.is_some())
    }

    pub fn parent(&self) -> Option<(usize, &[usize])> {
        match &self.route {
            Route::Parent { feed, on } => Some((*feed, on)),
            _ => None,
        }
    }

    pub fn language(&self) -> Option<usize> {
        match self.route {
            Route::Language(column) => Some(column),
            _ => None,
        }
    }

    /// The column whose value picks the country.
    pub fn routing_column(&self) -> Option<usize> {
        match self.route {
            Route::Column(column) | Route::Rule { column, .. } => Some(column),
            _ => None,
        }
    }

    /// What a cell of the routing column means: a rule's value, or a country's code.
    pub fn routing_value(&self, cell: &str) -> Text {
        match self.route {
            Route::Rule { .. } => rule_value(cell).into(),
            _ => country_code(cell),
        }
    }

    /// The columns that say when a row happened: the one that routes it or bounds its window, or else all its dates.
    pub fn dating_columns(&self) -> Vec<usize> {
        match (&self.route, self.window.map(|window| window.column)) {
            (_, Some(Reach::Own(column))) => vec![column],
            (_, Some(Reach::Parent(_))) => Vec::new(),
            (Route::Rule { date: Some(column), .. }, None) => vec![*column],
            _ => {
                let is_date = |column: &usize| matches!(self.columns[*column].kind, Type::Date | Type::Timestamp);
                (0..self.columns.len()).filter(is_date).collect()
            }
        }
    }

    /// The key under which a country holds one row: for a text, without the language.
    pub fn warehouse_key(&self) -> Vec<usize> {
        self.key.iter().copied().filter(|&column| Some(column) != self.language()).collect()
    }

    /// Whether a loaded row can ever take a legacy row's place.
    pub fn can_replace_legacy(&self) -> bool {
        (self.kind != Kind::Fact || self.replaces_legacy) && self.key.iter().any(|&key| self.columns[key].id.is_some())
    }

    /// Many masters or texts under the dummy's one key would multiply the facts that join them.
    pub fn can_unassign(&self, column: usize) -> bool {
        self.kind == Kind::Fact || !self.key.contains(&column)
    }
}
