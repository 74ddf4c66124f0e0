//! A `[feeds.NAME.columns]` table.

use foldhash::HashSet;

use super::formula;
use super::layout;
use super::node::Node;
use crate::error::Result;
use crate::model::definition::{Column, Feed, IdColumn, Kind, Missing, Reference};
use crate::model::id::Domain;
use crate::model::value::Type;
use crate::model::words::quoted;

/// Views add three columns per ID, and PostgreSQL allows 1,600.
const MOST_COLUMNS: usize = 390;
const KEYS: [&str; 16] = [
    "type",
    "from",
    "value",
    "from_file",
    "from_title",
    "default",
    "required",
    "null",
    "domain",
    "references",
    "missing",
    "year",
    "sap_currency",
    "compute",
    "codes",
    "range_type",
];

/// `earlier` holds every feed that these columns refer to.
pub fn parse(table: &Node<'_>, domains: &[Domain], earlier: &[Feed]) -> Result<Vec<Column>> {
    let entries = table.entries()?;
    if entries.len() > MOST_COLUMNS {
        return Err(
            table.error(format!("a feed has at most {MOST_COLUMNS} columns"), "declare only those that reports need")
        );
    }
    let mut columns = Vec::new();
    let mut in_views: HashSet<String> = ["country_code".to_owned()].into_iter().collect();
    for (name, node) in &entries {
        let column = column(name, node, domains, earlier)?;
        node.check_name(name, if column.id.is_some() { 63 - "_source".len() } else { 63 })?;
        // PostgreSQL's tables have system columns of these names.
        if name.starts_with('_') || ["tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"].contains(name) {
            return Err(node.error("this name is reserved", format!("choose another, with from = {}", quoted(name))));
        }
        let suffixes: &[&str] = if column.id.is_some() { &["", "_source", "_global", "_key"] } else { &[""] };
        let mut suffixes = suffixes.iter().copied().chain(node.get("codes").map(|_| "_code"));
        if let Some(suffix) = suffixes.find(|suffix| !in_views.insert(format!("{name}{suffix}").to_lowercase())) {
            let message = format!("the views would have two columns {}", quoted(&format!("{name}{suffix}")));
            return Err(node.error(message, "rename one, and keep its header with `from`"));
        }
        columns.push(column);
    }
    for (index, (_, node)) in entries.iter().enumerate() {
        let yearly = columns[index].id.is_some_and(|id| domains[id.domain.0].yearly);
        if yearly {
            let year = typed(&node.need("year", "\"the column with the fiscal year\"")?, &columns, &[Type::Integer])?;
            columns[index].id = columns[index].id.map(|id| IdColumn { year: Some(year), ..id });
        } else if let Some(year) = node.get("year") {
            return Err(year.error("only an ID of a yearly domain has a year", "set yearly = true on the domain"));
        }
        if let Some(currency) = node.get("sap_currency") {
            if columns[index].kind != Type::Decimal {
                return Err(currency.error("only an amount has a currency", "set type = \"decimal\""));
            }
            columns[index].sap_currency = Some(named(&currency, &columns)?);
        }
        if let Some(of_type) = node.get("range_type") {
            let range_type = Some(typed(&of_type, &columns, &[Type::Text, Type::Integer])?);
            let Some(id) = columns[index].id else {
                return Err(of_type.error("only an ID lies in a range", "give the column a `domain`"));
            };
            columns[index].id = Some(IdColumn { range_type, ..id });
        }
        if let Some(codes) = node.get("codes") {
            let partner = typed(&codes, &columns, &[Type::Text, Type::Integer])?;
            let Some(id) = columns[index].id.filter(|_| !yearly) else {
                let hint = "add `references`, or a `domain` that is not yearly";
                return Err(codes.error("a code stands for an ID that has no year", hint));
            };
            if entries[partner].1.get("codes").is_some() {
                return Err(codes.error("a partner cannot itself be a code", "name the column that holds the partner"));
            }
            columns[index].id = Some(IdColumn { partner: Some(partner), ..id });
        }
    }
    formula::compile_columns(&entries, &mut columns)?;
    Ok(columns)
}

fn column(name: &str, node: &Node<'_>, domains: &[Domain], earlier: &[Feed]) -> Result<Column> {
    let types = Type::ALL.map(|kind| (kind.into_str(), kind));
    let mut column = Column {
        name: name.into(),
        header: name.into(),
        kind: Type::Text,
        required: false,
        null: Vec::new(),
        id: None,
        sap_currency: None,
        compute: None,
    };
    if !node.is_table() {
        return Ok(Column { kind: node.choice(&types)?, ..column });
    }
    node.only_keys(&KEYS)?;
    column.required = node.flag("required", false)?;
    for null in node.get("null").iter().flat_map(Node::items) {
        column.null.push(null.cell()?.into());
    }
    if let Some(from) = node.get("from") {
        column.header = layout::headers(&from)?.swap_remove(0).into();
    }
    match (node.get("type"), node.get("domain"), node.get("references")) {
        (Some(kind), None, None) => column.kind = kind.choice(&types)?,
        (None, Some(domain), None) => {
            let domain = domain.position("domain", domains.iter().map(|domain| domain.name.as_str()))?;
            column.id = Some(IdColumn {
                domain: domains[domain].index,
                year: None,
                reference: None,
                partner: None,
                range_type: None,
            });
        }
        (None, None, Some(master)) => column.id = Some(reference(node, &master, earlier)?),
        _ => return Err(node.error("a column has exactly one of `type`, `domain` and `references`", "keep or add one")),
    }
    match node.get("missing") {
        Some(missing) if node.get("references").is_none() => {
            Err(missing.error("only a reference can lack its master", "add `references`"))
        }
        _ => Ok(column),
    }
}

fn reference(column: &Node<'_>, named: &Node<'_>, earlier: &[Feed]) -> Result<IdColumn> {
    let master = &earlier[named.position("feed", earlier.iter().map(|feed| feed.name.as_str()))?];
    let Some(id) = master
        .key
        .first()
        .and_then(|&key| master.columns[key].id)
        .filter(|_| master.kind == Kind::Master && master.key.len() == 1)
    else {
        let message = format!("{} is not a master whose key is one column with a domain", master.name);
        return Err(named.error(message, "give its key a domain, or use `domain` here"));
    };
    let choices = [("hold", Missing::Hold), ("unassigned", Missing::Unassigned), ("infer", Missing::Infer)];
    let missing = column.get("missing").map_or(Ok(Missing::Hold), |missing| missing.choice(&choices))?;
    let reference = Some(Reference { master: master.index, missing });
    Ok(IdColumn { domain: id.domain, year: None, reference, partner: None, range_type: None })
}

/// The declared column that a value names.
pub fn named(node: &Node<'_>, columns: &[Column]) -> Result<usize> {
    node.position("column", columns.iter().map(|column| column.name.as_str()))
}

/// The same, where only some types will do.
pub fn typed(node: &Node<'_>, columns: &[Column], types: &[Type]) -> Result<usize> {
    let index = named(node, columns)?;
    of_type(node, &columns[index], types).map(|()| index)
}

pub fn of_type(node: &Node<'_>, column: &Column, types: &[Type]) -> Result<()> {
    if types.contains(&column.kind) {
        return Ok(());
    }
    let names: Vec<_> = types.iter().map(|kind| kind.into_str()).collect();
    Err(node.error(
        format!("{} is {}", column.name, column.kind.into_str()),
        format!("declare it as {}", names.join(" or ")),
    ))
}
