//! The fields of each steward table's form.

use super::edited_row::cell_named;
use crate::backend::Catalog;
use crate::model::mapping::Role;
use crate::model::steward::StewardTable;
use crate::model::value::Text;
use crate::tui::state::context::Context;
use crate::tui::widgets::form::{Completion, Field};

fn role_choices() -> [(&'static str, &'static str); 3] {
    [Role::Main, Role::Alias, Role::Rekey].map(|role| {
        let meaning = match role {
            Role::Main => "the same thing",
            Role::Alias => "merged into it",
            Role::Rekey => "new, under a free ID",
        };
        (role.into_str(), meaning)
    })
}

/// Each field is named as its column. `countries` includes the drafted ones.
pub fn fields(table: StewardTable, catalog: &Catalog, countries: &[Text]) -> Vec<Field> {
    let domains: Vec<Text> = catalog.domains.iter().map(|domain| domain.name.text()).collect();
    let domain = Field::new("domain", "Domain", "").required().among(Completion::OneOf, &domains);
    let country = Field::new("country", "Country", "").required();
    let id = |name, label| Field::new(name, label, "").required().among(Completion::Fetched, &[] as &[Text]).wide(22);
    match table {
        StewardTable::Countries => vec![
            country.choosing(Completion::Offered, rust_iso3166::ALL.iter().map(|code| (code.alpha2, code.name))),
            Field::new("name", "Name", "ISO's name"),
            Field::new("languages", "Languages", "e.g. DE FR, preferred first"),
            Field::new("letter", "Letter", "for Base 24 IDs"),
        ],
        StewardTable::Rules => vec![
            Field::new("attribute", "Attribute", "").required().among(Completion::Offered, &catalog.attributes),
            Field::new("value", "Value", "").required(),
            country.among(Completion::OneOf, countries),
            Field::new("valid_from", "Valid from", "always, or e.g. 2026-12-31"),
            Field::new("valid_to", "Valid to", "open"),
        ],
        StewardTable::Mappings => vec![
            domain.wide(22),
            country.among(Completion::OneOf, countries).wide(22),
            Field::new("year", "Year", "").wide(22),
            id("new_id", "New ID"),
            id("old_id", "Old ID"),
            Field::new("role", "Role", Role::Main.into_str()).choosing(Completion::OneOf, role_choices()).wide(22),
            Field::new("note", "Note", "").wide(60),
        ],
        StewardTable::Ranges => vec![
            domain.wide(14),
            Field::new("name", "Name", "").required().wide(43),
            Field::new("size", "Size", "how many").wide(14),
            Field::new("within", "Within", "no range").among(Completion::OneOf, &[] as &[Text]).wide(18),
            Field::new("countries", "Countries", "all").among(Completion::SomeOf, countries).wide(11),
            Field::new("from", "From", "").required().wide(14),
            Field::new("to", "To", "").required().wide(14),
            Field::new("from_year", "Years", "any").wide(5),
            Field::new("to_year", "to", "any").wide(4),
            Field::new("type", "Types", "any").wide(14),
            Field::new("note", "Note", "").wide(43),
        ],
        StewardTable::Codes => vec![
            domain.wide(22),
            Field::new("partner", "Partner", "").required().wide(22),
            Field::new("code", "Code", "").required().wide(22),
            id("id", "New ID"),
            Field::new("note", "Note", "").wide(60),
        ],
    }
}

/// The stored countries and the drafted ones.
pub fn countries(cx: &Context) -> Vec<Text> {
    let drafted = cx
        .draft
        .entries()
        .iter()
        .map(|entry| &entry.edit)
        .filter(|edit| edit.table == StewardTable::Countries && edit.before.is_none());
    let drafted =
        drafted.filter_map(|edit| Some(cell_named(edit.table, edit.after.as_ref()?, "country")?.to_uppercase()));
    let all: indexmap::IndexSet<Text> = cx.catalog.countries.iter().map(|code| code.text()).chain(drafted).collect();
    all.into_iter().collect()
}
