//! The checked definition. Feeds, domains and columns refer to each other by position.

use super::country::{country_code, rule_value};
use super::currency::SapDecimals;
use super::formula::{Formula, RowCheck, computing_order};
use super::id::{Domain, without_zeros};
use super::key::key_of;
use super::types::{CountryCode, DomainIx, FeedIx, FeedName, Year};
use super::value::{Text, Type, trim};

/// The schema of keybridge's own tables.
pub const OWN_SCHEMA: &str = "keybridge";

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
    /// A file replaces the stored rows of each slice that it holds.
    Slice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feed {
    pub index: FeedIx,
    pub name: FeedName,
    pub kind: Kind,
    pub mode: Mode,
    pub columns: Vec<Column>,
    /// Empty only in slice mode.
    pub key: Vec<usize>,
    /// In slice mode, the columns that name a row's slice. Without any, its file's name does.
    pub slice: Vec<usize>,
    pub route: Route,
    /// The country of the rows whose routing column is empty.
    pub otherwise: Option<CountryCode>,
    pub checks: Vec<RowCheck>,
    pub label: Option<usize>,
    pub filter: Vec<Condition>,
    pub delete_when: Vec<Condition>,
    pub latest_by: Option<usize>,
    pub window: Option<Window>,
    pub amount: Option<Amount>,
    /// For how many days the ODS keeps what `purge` may drop.
    pub keep_days: Option<u32>,
    pub manual_release: bool,
    pub replaces_legacy: bool,
    /// On Citus, its tables are spread over the workers instead of copied to each.
    pub large: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: Text,
    /// Its header in legacy files and tables. Loads go by the feed's layouts, which may be newer.
    pub header: Text,
    /// IDs are text until they are placed.
    pub kind: Type,
    pub required: bool,
    /// Texts that mean NULL in this column.
    pub null: Vec<Text>,
    pub id: Option<IdColumn>,
    /// For an amount from SAP's raw tables, the column with its currency.
    pub sap_currency: Option<usize>,
    /// With a formula, the column is not read from extracts.
    pub compute: Option<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdColumn {
    pub domain: DomainIx,
    pub year: Option<usize>,
    pub reference: Option<Reference>,
    /// Where the source sends a partner's code instead of the ID, the column with the partner.
    pub partner: Option<usize>,
    /// The column with the document type, which says in which ranges the ID may lie.
    pub range_type: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub master: FeedIx,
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
    One(CountryCode),
    Column(usize),
    Rule { attribute: Text, column: usize, date: Option<usize> },
    Parent { feed: FeedIx, on: Vec<usize> },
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
    /// The day on which it is booked.
    pub date: Option<Reach>,
}

/// A source column has one of these values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// A declared column's name, or else a header.
    pub name: Text,
    /// The declared column's type, else text.
    pub kind: Type,
    pub values: Vec<Text>,
    /// The column holds IDs whose leading zeros count.
    pub keeps_zeros: bool,
}

/// A feed that names a domain's IDs, with the columns of the ID and of the name.
#[derive(Clone, Copy, Debug)]
pub struct Labelling<'a> {
    pub feed: &'a Feed,
    pub id: usize,
    pub label: usize,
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

impl Column {
    /// Whether its source values are partners' codes, which must never be taken for IDs.
    pub fn is_coded(&self) -> bool {
        self.id.is_some_and(|id| id.partner.is_some())
    }
}

impl IdColumn {
    /// The fiscal year of this column's ID in a row.
    pub fn year_in(self, values: &[Text]) -> Option<Year> {
        Year::in_cell(&values[self.year?])
    }
}

impl Definition {
    pub fn feed(&self, name: &str) -> Option<&Feed> {
        self.feeds.iter().find(|feed| feed.name == name)
    }

    pub fn domain(&self, name: &str) -> Option<&Domain> {
        self.domains.iter().find(|domain| domain.name == name)
    }

    pub fn domain_of(&self, column: &Column) -> Option<&Domain> {
        column.id.map(|id| &self.domains[id.domain])
    }

    /// Every column, of any feed, that holds IDs of this domain.
    pub fn columns_of(&self, domain: DomainIx) -> impl Iterator<Item = (&Feed, usize)> {
        self.feeds.iter().flat_map(move |feed| {
            feed.id_columns().filter(move |(_, id)| id.domain == domain).map(move |(column, _)| (feed, column))
        })
    }

    /// The feeds whose key holds an ID of this domain that they do not merely refer to, masters first.
    pub fn owners_of(&self, domain: DomainIx) -> Vec<(&Feed, usize)> {
        let mut owners: Vec<_> = self.columns_of(domain).filter(|(feed, column)| feed.owns(*column)).collect();
        owners.sort_by_key(|(feed, _)| feed.kind != Kind::Master);
        owners
    }

    /// Every column that refers to this master.
    pub fn references_to(&self, master: FeedIx) -> impl Iterator<Item = (&Feed, usize)> {
        self.feeds.iter().flat_map(move |feed| {
            let refers = move |id: &IdColumn| id.reference.is_some_and(|reference| reference.master == master);
            feed.id_columns().filter(move |(_, id)| refers(id)).map(move |(column, _)| (feed, column))
        })
    }

    /// The feeds that give new IDs of this domain their names.
    pub fn labelling(&self, domain: DomainIx) -> Vec<Labelling<'_>> {
        let mut found = Vec::new();
        for (feed, id) in self.owners_of(domain) {
            if let Some(label) = feed.label_of(id) {
                found.push(Labelling { feed, id, label });
            }
        }
        found
    }

    /// Whether this domain's documents may have been migrated, so that each must count in only one country.
    pub fn migrates(&self, domain: DomainIx) -> bool {
        self.owners_of(domain).iter().any(|(feed, _)| feed.replaces_legacy)
    }

    pub fn parent_of(&self, feed: &Feed) -> Option<&Feed> {
        feed.parent().map(|(parent, _)| &self.feeds[parent])
    }
}

impl Feed {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// The slice of a row from this file; empty in the other modes.
    pub fn slice_of(&self, values: &[Text], file: &str) -> Text {
        match self.mode {
            Mode::Slice if self.slice.is_empty() => file.into(),
            Mode::Slice => key_of(values, &self.slice),
            Mode::Full | Mode::Delta => Text::default(),
        }
    }

    pub fn is_sliced_by_file(&self) -> bool {
        self.mode == Mode::Slice && self.slice.is_empty()
    }

    pub fn names(&self, columns: &[usize]) -> Vec<&str> {
        columns.iter().map(|&column| self.columns[column].name.as_str()).collect()
    }

    pub fn id_columns(&self) -> impl Iterator<Item = (usize, IdColumn)> + '_ {
        self.columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.id?)))
    }

    pub fn holds_a_code_or_its_partner(&self, column: usize) -> bool {
        let declared = &self.columns[column];
        declared.is_coded() || (declared.id.is_none() && self.id_columns().any(|(_, id)| id.partner == Some(column)))
    }

    pub fn coded_columns(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.columns.len()).filter(|&column| self.columns[column].is_coded())
    }

    /// Where an ID column's new ID stands among a placed row's values.
    pub fn source_id_position(&self, column: usize) -> usize {
        self.columns.len() + self.id_columns().take_while(|(other, _)| *other < column).count()
    }

    /// Whether a file with the `present` columns gives this one, as it is or by its formula.
    pub fn is_given(&self, column: usize, present: &[bool]) -> bool {
        let mut given = present.to_vec();
        for computed in computing_order(&self.columns).unwrap_or_default() {
            let mut inputs = self.columns[computed].compute.iter().flat_map(Formula::inputs);
            given[computed] |= inputs.all(|input| given[input]);
        }
        given[column]
    }

    pub fn owns(&self, column: usize) -> bool {
        let is_own = |id: IdColumn| id.reference.is_none() && id.partner.is_none();
        self.key.contains(&column) && self.columns[column].id.is_some_and(is_own)
    }

    /// The column that names this column's ID. Only the one ID that a feed owns has a name.
    pub fn label_of(&self, id: usize) -> Option<usize> {
        let owned = self.key.iter().copied().filter(|&column| self.owns(column));
        self.label.filter(|_| owned.eq([id]))
    }

    pub fn parent(&self) -> Option<(FeedIx, &[usize])> {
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

    /// Whether all of a master's rows go to this country, whatever their values.
    pub fn always_goes_to(&self, country: &CountryCode) -> bool {
        self.route == Route::All || matches!(&self.route, Route::One(only) if only == country)
    }

    /// The column whose value picks the country.
    pub fn routing_column(&self) -> Option<usize> {
        match self.route {
            Route::Column(column) | Route::Rule { column, .. } => Some(column),
            _ => None,
        }
    }

    /// The country that `otherwise` gives this row.
    pub fn otherwise_for(&self, values: &[Text]) -> Option<&CountryCode> {
        self.otherwise.as_ref().filter(|_| self.routing_column().is_some_and(|column| trim(&values[column]).is_empty()))
    }

    /// What a cell of the routing column means: a rule's value, or a country's code.
    pub fn routing_value(&self, cell: &str) -> Text {
        match self.route {
            Route::Rule { .. } => rule_value(cell).into(),
            _ => country_code(cell).into(),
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
