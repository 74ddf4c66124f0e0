//! A `[feeds.NAME]` table.

use super::column::{self, named, of_type, typed};
use super::formula;
use super::node::Node;
use super::slicing;
use crate::error::Result;
use crate::model::country::{attribute_name, country_code, iso_hint, iso_name};
use crate::model::definition::{Amount, Column, Condition, Feed, Kind, Missing, Mode, Reach, Route, Window};
use crate::model::id::Domain;
use crate::model::types::{CountryCode, FeedIx};
use crate::model::value::Type;
use crate::model::words::{did_you_mean, quoted};
use crate::read::typed_value;

const KEYS: &[&str] = &[
    "kind",
    "source",
    "files",
    "every",
    "mode",
    "key",
    "slice",
    "keep",
    "country",
    "label",
    "filter",
    "delete_when",
    "latest_by",
    "window",
    "amount",
    "checks",
    "release",
    "replaces_legacy",
    "large",
    "read",
    "layouts",
    "columns",
];
const DATES: [Type; 2] = [Type::Date, Type::Timestamp];

/// The values that name other feeds, which must be parsed first.
pub fn dependencies<'a>(feed: &Node<'a>) -> Vec<Node<'a>> {
    let columns = feed.get("columns").and_then(|columns| columns.entries().ok()).unwrap_or_default();
    let masters = columns.into_iter().filter_map(|(_, column)| column.get("references"));
    masters.chain(feed.get("country").and_then(|country| country.get("parent"))).collect()
}

pub fn parse(name: &str, node: &Node<'_>, domains: &[Domain], earlier: &[Feed]) -> Result<Feed> {
    node.check_name(name, 63 - "_versions".len())?;
    node.only_keys(KEYS)?;
    let kinds = [("master", Kind::Master), ("text", Kind::Text), ("fact", Kind::Fact)];
    let kind = node.need("kind", "\"master\", \"text\" or \"fact\"")?.choice(&kinds)?;
    let mode = node.need("mode", "\"full\" (each extract holds every row) or \"delta\" (only changes)")?;
    let mode = mode.choice(&[("full", Mode::Full), ("delta", Mode::Delta), ("slice", Mode::Slice)])?;
    let declared = node.need("columns", "{ id = \"text\" }")?;
    let mut columns = column::parse(&declared, domains, earlier)?;
    let key = match node.get("key") {
        None if mode == Mode::Slice => Vec::new(),
        _ => key(&node.need("key", "[\"id\"]")?, &columns)?,
    };
    let slice = slicing::slice_columns(node, kind, mode, &columns)?;
    for &column in &slice {
        columns[column].required = true;
    }
    let route =
        route(&node.need("country", "\"DE\", \"all\" or { column = \"land1\" }")?, kind, &columns, &key, earlier)?;
    let parent = if let Route::Parent { feed, .. } = &route { Some(&earlier[feed.0]) } else { None };
    let releases = [("auto", false), ("manual", true)];
    let feed = Feed {
        index: FeedIx(earlier.len()),
        name: name.into(),
        label: node.get("label").map(|label| named(&label, &columns)).transpose()?,
        otherwise: node.get("country").and_then(|country| country.get("otherwise")).map(otherwise).transpose()?,
        checks: formula::checks(node.get("checks"), &columns)?,
        filter: conditions(node.get("filter"), &columns, domains)?,
        delete_when: conditions(node.get("delete_when"), &columns, domains)?,
        latest_by: node.get("latest_by").map(|column| named(&column, &columns)).transpose()?,
        window: window(node, kind, mode, &columns, parent)?,
        amount: node.get("amount").map(|node| amount(&node, &columns, parent)).transpose()?,
        keep_days: slicing::keep_days(node, kind)?,
        manual_release: node.get("release").map_or(Ok(false), |release| release.choice(&releases))?,
        replaces_legacy: node.flag("replaces_legacy", false)?,
        large: node.flag("large", kind == Kind::Fact)?,
        kind,
        mode,
        columns,
        key,
        slice,
        route,
    };
    check(&feed, node, &declared)?;
    check_codes(&feed, &declared)?;
    formula::check_uses(&feed, &declared)?;
    Ok(feed)
}

/// Contradictions between settings that are each well-formed.
fn check(feed: &Feed, node: &Node<'_>, declared: &Node<'_>) -> Result<()> {
    for (key, set) in [("release", feed.manual_release), ("replaces_legacy", feed.replaces_legacy)] {
        if let Some(setting) = node.get(key).filter(|_| set && feed.kind != Kind::Fact) {
            return Err(setting.error("this is for facts only", "remove it"));
        }
    }
    if let Some(setting) = node.get("replaces_legacy").filter(|_| feed.replaces_legacy && !feed.can_replace_legacy()) {
        return Err(setting.error("no mapping can reach this feed's key", "give a key column a domain"));
    }
    for (index, id) in feed.id_columns() {
        let unassigned = id.reference.is_some_and(|reference| reference.missing == Missing::Unassigned);
        if let Some(column) =
            declared.get(&feed.columns[index].name).filter(|_| unassigned && !feed.can_unassign(index))
        {
            return Err(column.error("many rows would share the dummy's key", "use missing = \"hold\" or \"infer\""));
        }
    }
    Ok(())
}

fn check_codes(feed: &Feed, declared: &Node<'_>) -> Result<()> {
    for (index, id) in feed.id_columns().filter(|(index, _)| feed.key.contains(index)) {
        let Some((partner, node)) = id.partner.zip(declared.get(&feed.columns[index].name)) else { continue };
        if feed.kind != Kind::Fact {
            let message = "many codes may lead to one ID, so only a fact's key can hold a code";
            return Err(node.error(message, "key this feed by the new system's ID"));
        }
        if !feed.key.contains(&partner) {
            let hint = format!("add {} to the key", quoted(&feed.columns[partner].name));
            return Err(node.error("two partners may use the same code", hint));
        }
    }
    Ok(())
}

fn otherwise(node: Node<'_>) -> Result<CountryCode> {
    let typed = node.text()?;
    let code = Some(country_code(typed)).filter(|code| iso_name(code).is_some());
    code.ok_or_else(|| node.error(format!("{} is no country code", quoted(typed)), iso_hint(typed)))
}

fn key(node: &Node<'_>, columns: &[Column]) -> Result<Vec<usize>> {
    let mut key = Vec::new();
    for item in node.items() {
        let column = named(&item, columns)?;
        if key.contains(&column) {
            return Err(item.error(format!("{} stands twice", columns[column].name), "name it once"));
        }
        key.push(column);
    }
    // PostgreSQL indexes at most 32 columns.
    if key.is_empty() || key.len() > 16 {
        return Err(node.error("a key has 1 to 16 columns", "name those that tell one row from another"));
    }
    match key.iter().filter_map(|&column| columns[column].id?.year).find(|year| !key.contains(year)) {
        Some(year) => Err(node.error(
            "the key's numbers start again each year",
            format!("add {} to the key", quoted(&columns[year].name)),
        )),
        None => Ok(key),
    }
}

fn route(node: &Node<'_>, kind: Kind, columns: &[Column], key: &[usize], earlier: &[Feed]) -> Result<Route> {
    let route = if !node.is_table() {
        match node.text()? {
            "all" if kind == Kind::Fact => {
                return Err(node.error(
                    "a fact in every country would count many times",
                    "name its country, or route it by a rule",
                ));
            }
            "all" => Route::All,
            code if iso_name(&country_code(code)).is_some() => Route::One(country_code(code)),
            other => {
                return Err(
                    node.error(format!("{} is neither \"all\" nor a country code", quoted(other)), iso_hint(other))
                );
            }
        }
    } else if let Some(attribute) = node.get("rule") {
        node.only_keys(&["rule", "column", "date", "otherwise"])?;
        attribute.check_name(attribute.text()?, 63)?;
        Route::Rule {
            attribute: attribute_name(attribute.text()?),
            column: typed(&node.need("column", "\"werks\"")?, columns, &[Type::Text, Type::Integer])?,
            date: node.get("date").map(|date| typed(&date, columns, &DATES)).transpose()?,
        }
    } else if let Some(parent) = node.get("parent") {
        node.only_keys(&["parent", "on"])?;
        parent_route(node, &parent, kind, columns, earlier)?
    } else if let Some(language) = node.get("language") {
        node.only_keys(&["language"])?;
        let column = typed(&language, columns, &[Type::Text])?;
        if !key.contains(&column) || key.len() < 2 || columns[column].id.is_some() {
            return Err(language.error(
                "the language must be a text column of the key, beside others",
                "such as key = [\"matnr\", \"spras\"]",
            ));
        }
        Route::Language(column)
    } else {
        node.only_keys(&["column", "rule", "parent", "language", "otherwise"])?;
        Route::Column(typed(&node.need("column", "\"land1\"")?, columns, &[Type::Text])?)
    };
    if (kind == Kind::Text) != matches!(route, Route::Language(_)) {
        return Err(node.error(
            "texts, and only texts, go to countries by language",
            "use kind = \"text\" with country = { language = \"spras\" }",
        ));
    }
    Ok(route)
}

fn parent_route(node: &Node<'_>, name: &Node<'_>, kind: Kind, columns: &[Column], earlier: &[Feed]) -> Result<Route> {
    let parent = &earlier[name.position("feed", earlier.iter().map(|feed| feed.name.as_str()))?];
    if kind != Kind::Fact || parent.kind != Kind::Fact {
        return Err(name.error("an item and its parent are both facts", "use `references` for a master"));
    }
    if parent.key.is_empty() {
        return Err(name.error(format!("{} has no key for its items to name", parent.name), "give it a `key`"));
    }
    let listed = node.need("on", "[\"the columns that hold the parent's key\"]")?;
    let mut on = listed.items().iter().map(|item| named(item, columns)).collect::<Result<Vec<_>>>()?;
    let theirs: Vec<_> = parent.key.iter().map(|&column| &parent.columns[column]).collect();
    // Columns that are named as in the parent's key may be listed in any order.
    let by_name = |column: &&Column| on.iter().copied().find(|&ours| columns[ours].name == column.name);
    if let Some(ordered) =
        theirs.iter().map(by_name).collect::<Option<Vec<_>>>().filter(|ordered| ordered.len() == on.len())
    {
        on = ordered;
    }
    let shape = |column: &Column| (column.kind, column.id.map(|id| id.domain), column.is_coded());
    if !on.iter().map(|&ours| shape(&columns[ours])).eq(theirs.iter().map(|column| shape(column))) {
        let names: Vec<_> = theirs.iter().map(|column| column.name.as_str()).collect();
        let hint = format!("list columns of the same types and domains as its {}", names.join(", "));
        return Err(listed.error(format!("these columns do not hold the whole key of {}", parent.name), hint));
    }
    Ok(Route::Parent { feed: parent.index, on })
}

fn conditions(node: Option<Node<'_>>, columns: &[Column], domains: &[Domain]) -> Result<Vec<Condition>> {
    let mut conditions = Vec::new();
    for (name, accepted) in node.map_or(Ok(Vec::new()), |node| node.entries())? {
        let declared = columns.iter().find(|column| column.name == name);
        let kind = declared.map_or(Type::Text, |column| column.kind);
        let value = |item: &Node<'_>| {
            typed_value(item.cell()?.trim(), kind).map_err(|why| item.error(why, "write it as the extract does"))
        };
        let values = accepted.items().iter().map(value).collect::<Result<Vec<_>>>()?;
        if values.is_empty() {
            return Err(accepted.error("no value can match an empty list", "name a value"));
        }
        let keeps_zeros = declared
            .and_then(|column| column.id)
            .is_some_and(|id| id.partner.is_none() && domains[id.domain.0].keep_zeros);
        conditions.push(Condition { name: name.into(), kind, values, keeps_zeros });
    }
    Ok(conditions)
}

fn reach(node: &Node<'_>, columns: &[Column], parent: Option<&Feed>, types: &[Type]) -> Result<Reach> {
    match (node.text()?.strip_prefix("parent."), parent) {
        (Some(name), Some(parent)) => {
            let names = parent.columns.iter().map(|column| column.name.as_str());
            let lacking =
                || node.error(format!("{} has no column {}", parent.name, quoted(name)), did_you_mean(name, names, ""));
            let column = parent.column(name).ok_or_else(lacking)?;
            of_type(node, &parent.columns[column], types).map(|()| Reach::Parent(column))
        }
        _ => typed(node, columns, types).map(Reach::Own),
    }
}

fn window(
    feed: &Node<'_>,
    kind: Kind,
    mode: Mode,
    columns: &[Column],
    parent: Option<&Feed>,
) -> Result<Option<Window>> {
    if kind == Kind::Fact && mode == Mode::Full {
        feed.need("window", "\"all\" if each extract holds all years, or { column = \"budat\", days = 90 }")?;
    }
    let Some(node) = feed.get("window") else { return Ok(None) };
    if !node.is_table() {
        return node.choice(&[("all", None)]);
    }
    match mode {
        Mode::Delta => return Err(node.error("a delta load deletes only by `delete_when`", "remove the window")),
        Mode::Slice => return Err(node.error("a file replaces its slices, whatever their dates", "remove the window")),
        Mode::Full => {}
    }
    node.only_keys(&["column", "days"])?;
    let column = reach(&node.need("column", "\"budat\"")?, columns, parent, &DATES)?;
    Ok(Some(Window { column, days: node.need("days", "90")?.number(1, 100_000)? }))
}

fn amount(node: &Node<'_>, columns: &[Column], parent: Option<&Feed>) -> Result<Amount> {
    node.only_keys(&["column", "currency", "date"])?;
    let column = typed(&node.need("column", "\"netwr\"")?, columns, &[Type::Decimal, Type::Integer])?;
    let currency =
        node.get("currency").map(|name| reach(&name, columns, parent, &[Type::Text, Type::Integer])).transpose()?;
    let date = node.get("date").map(|name| reach(&name, columns, parent, &DATES)).transpose()?;
    Ok(Amount { column, currency, date })
}
