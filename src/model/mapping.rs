//! A mapping from a new ID to an ID in one country's warehouse.

use strum::VariantArray;

use super::country::{self, Country};
use super::definition::Definition;
use super::finding::{Code, Finding};
use super::id::{DUMMY, Domain};
use super::steward::MappingCells;
pub use super::steward::Role;
use super::types::{CountryCode, DomainName, NewId, WarehouseId, Year};
use super::value::{Row, Text};
use super::words::{did_you_mean, quoted};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mapping {
    pub domain: DomainName,
    pub country: CountryCode,
    pub year: Option<Year>,
    pub new_id: NewId,
    pub old_id: WarehouseId,
    pub role: Role,
}

impl Mapping {
    /// None for a row that is not canonical.
    pub fn from_row(row: &[Text]) -> Option<Self> {
        let MappingCells { domain, country, year, new_id, old_id, role, .. } = MappingCells::of(row);
        Some(Self {
            domain: domain.into(),
            country: country.into(),
            year: if year.is_empty() { None } else { Some(year.parse().ok()?) },
            new_id: new_id.into(),
            old_id: old_id.into(),
            role: role.parse().ok()?,
        })
    }

    pub fn into_row(self, note: Text) -> Row {
        let cells = MappingCells {
            domain: self.domain.into(),
            country: self.country.into(),
            year: Year::to_cell(self.year),
            new_id: self.new_id.into(),
            old_id: self.old_id.into(),
            role: self.role.into_str().into(),
            note,
        };
        cells.into_row()
    }

    pub fn canonical(typed: &MappingCells, definition: &Definition, countries: &[Country]) -> Result<Row, Finding> {
        let domain = known_domain(&typed.domain, definition)?;
        let country = country::known(&typed.country, countries)?.code.clone();
        if !domain.renumbered {
            return Err(Finding::new(Code::Invalid, format!("{} IDs are never translated", domain.name))
                .hint("the domain has `renumbered = false`"));
        }
        let year = year_in(domain, &typed.year)?;
        if domain.yearly && year.is_none() {
            return Err(Finding::new(Code::Invalid, format!("{} IDs are counted by year", domain.name))
                .hint("fill in the fiscal year"));
        }
        let (new_id, old_id) = (domain.new_id(&typed.new_id), domain.old_id(&typed.old_id));
        if new_id.is_empty() || old_id.is_empty() {
            let lacking = if new_id.is_empty() { "new_id" } else { "old_id" };
            return Err(Finding::new(Code::Invalid, format!("{lacking} is empty")).hint("a mapping needs both IDs"));
        }
        if old_id == DUMMY || new_id == DUMMY {
            return Err(Finding::new(Code::DoesNotFit, "-1 is the dummy master's ID").hint("choose another ID"));
        }
        check_fit(domain, &old_id)?;
        let role = match typed.role.trim() {
            "" => Role::Main,
            name => name.parse().map_err(|_| {
                Finding::new(Code::Invalid, format!("{} is no role", quoted(name))).hint(did_you_mean(
                    name,
                    Role::VARIANTS.iter().map(Role::into_str),
                    "",
                ))
            })?,
        };
        Ok(Self { domain: domain.name.clone(), country, year, new_id, old_id, role }.into_row(typed.note.clone()))
    }

    /// Whether loads write the new ID under the old one.
    pub fn translates(&self) -> bool {
        self.role != Role::Alias
    }
}

pub fn known_domain<'a>(typed: &str, definition: &'a Definition) -> Result<&'a Domain, Finding> {
    let typed = typed.trim();
    let loosely = || definition.domains.iter().find(|domain| domain.name.eq_ignore_ascii_case(typed));
    definition.domain(typed).or_else(loosely).ok_or_else(|| {
        let names = definition.domains.iter().map(|domain| domain.name.as_str());
        Finding::new(Code::UnknownDomain, format!("there is no domain {}", quoted(typed))).hint(did_you_mean(
            typed,
            names,
            "declare it in keybridge.toml, then run `keybridge apply`",
        ))
    })
}

pub fn check_fit(domain: &Domain, old_id: &WarehouseId) -> Result<(), Finding> {
    if domain.fits(old_id) && (domain.base24.is_none() || old_id.parse::<i64>().is_ok()) {
        return Ok(());
    }
    let hint = match domain.base24 {
        Some(_) => "give the number that the warehouse stores, not the Base 24 form",
        None => "check the ID, or widen the domain's `stored_as`",
    };
    let message = format!("{} does not fit {}, which is {}", quoted(old_id), domain.name, domain.storage.describe());
    Err(Finding::new(Code::DoesNotFit, message).hint(hint))
}

/// A typed fiscal year, which may be left blank.
pub fn year_in(domain: &Domain, typed: &str) -> Result<Option<Year>, Finding> {
    match (typed.trim(), domain.yearly) {
        ("", _) => Ok(None),
        (year, true) => year
            .parse()
            .map(Some)
            .map_err(|_| Finding::new(Code::Invalid, format!("{} is no year", quoted(year))).hint("write it as 2027")),
        (_, false) => Err(Finding::new(Code::Invalid, format!("{} IDs are not counted by year", domain.name))
            .hint("leave the year blank; cells without headings need its empty column too")),
    }
}

/// An ID that was declared historic without a year is so in every year.
pub fn year_matches(historic_year: Option<Year>, year: Option<Year>) -> bool {
    historic_year.is_none() || historic_year == year
}
