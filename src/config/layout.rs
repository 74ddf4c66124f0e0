//! A `[feeds.NAME.layouts.NAME]` table, and the keys that say where a column's value comes from.

use std::collections::BTreeMap;

use super::column::named;
use super::node::Node;
use super::source;
use crate::error::Result;
use crate::model::definition::{Column, Feed};
use crate::model::lateness::Rhythm;
use crate::model::value::Text;
use crate::model::words::{did_you_mean, quoted};
use crate::read::{Cell, Origin, Pattern, ReadOptions, Way, lone_value};

/// The keys of a column that a layout may set too.
pub const WAY_KEYS: [&str; 5] = ["from", "value", "from_file", "from_title", "default"];
/// Those that put a value into the warehouse which no file holds.
pub const CONSTANT_KEYS: [&str; 2] = ["value", "default"];

/// One form in which a feed's files come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileLayout {
    /// Empty for the feed's own settings.
    pub name: Text,
    /// A path or a glob, relative to the workspace.
    pub source: Option<String>,
    /// With the feed's settings where the layout has none.
    pub read: ReadOptions,
    pub every: Option<Rhythm>,
    /// By name, since the stored definition may have the columns in another order.
    pub ways: BTreeMap<Text, Way>,
}

/// The layout that the feed's own keys describe.
pub fn own(node: &Node<'_>, feed: &Feed, source: Option<String>, read: ReadOptions) -> Result<FileLayout> {
    let every = node.get("every").map(|every| source::rhythm(&every)).transpose()?;
    let mut layout = FileLayout { source, read, every, ..FileLayout::default() };
    for column in &feed.columns {
        if let Some(settings) = node.get("columns").and_then(|columns| columns.get(&column.name)) {
            layout.ways.insert(column.name.clone(), way(&settings, column, Way::default(), &layout.read)?);
        }
    }
    Ok(layout)
}

/// `plain` is the same table without places, as serde reads it.
pub fn parse(
    name: &str,
    node: &Node<'_>,
    plain: Option<&toml::Value>,
    feed: &Feed,
    own: &FileLayout,
) -> Result<FileLayout> {
    node.check_name(name, 63)?;
    node.only_keys(&["source", "read", "every", "unpivot", "columns"])?;
    let mut layout = FileLayout {
        name: name.into(),
        source: node.get("source").map(|source| files(&source)).transpose()?,
        read: source::read(node, plain, &own.read)?,
        every: node.get("every").map(|every| source::rhythm(&every)).transpose()?,
        ways: own.ways.clone(),
    };
    for (name, settings) in node.get("columns").map_or(Ok(Vec::new()), |columns| columns.entries())? {
        let Some(column) = feed.column(name).map(|column| &feed.columns[column]) else {
            let names = feed.columns.iter().map(|column| column.name.as_str());
            let hint = format!("{} A layout fills the feed's columns", did_you_mean(name, names, ""));
            return Err(settings.error(format!("{} has no column {}", feed.name, quoted(name)), hint));
        };
        settings.only_keys(&WAY_KEYS)?;
        let inherited = layout.ways.remove(name).unwrap_or_default();
        layout.ways.insert(name.into(), way(&settings, column, inherited, &layout.read)?);
    }
    if let Some(table) = node.get("unpivot") {
        unpivot(&table, node.get("columns"), feed, &mut layout)?;
    }
    Ok(layout)
}

fn files(node: &Node<'_>) -> Result<String> {
    match source::source(node)? {
        source::Source::Files(pattern) => Ok(pattern),
        source::Source::Query { .. } => {
            Err(node.error("a layout's source is a file or a glob", "give the query to the feed, or to another feed"))
        }
    }
}

fn way(node: &Node<'_>, column: &Column, inherited: Way, read: &ReadOptions) -> Result<Way> {
    let constant = |node: &Node<'_>| {
        let text = node.cell()?;
        match lone_value(&text, Cell::Typed(column.kind), read) {
            Ok(_) => Ok(text),
            Err(why) => Err(node.error(why, format!("{} is declared as {}", column.name, column.kind.into_str()))),
        }
    };
    let origin = match (node.get("from"), node.get("value"), node.get("from_file"), node.get("from_title")) {
        (None, None, None, None) => inherited.origin,
        (Some(from), None, None, None) => Origin::Headers(headers(&from)?),
        (None, Some(value), None, None) => Origin::Constant(constant(&value)?),
        (None, None, Some(file), None) => Origin::FileName(with_group(&file)?),
        (None, None, None, Some(title)) => Origin::Title(with_group(&title)?),
        _ => {
            let message = "a column has at most one of `from`, `value`, `from_file` and `from_title`";
            return Err(node.error(message, "keep one; `default` fills empty cells"));
        }
    };
    let default = node.get("default").map(|default| constant(&default)).transpose()?;
    Ok(Way { origin, default: default.or(inherited.default) })
}

/// There is at least one.
pub fn headers(from: &Node<'_>) -> Result<Vec<String>> {
    let headers = from.items().iter().map(|item| item.text().map(str::to_owned)).collect::<Result<Vec<_>>>()?;
    if headers.is_empty() { Err(from.error("the list is empty", "name a header")) } else { Ok(headers) }
}

fn pattern(node: &Node<'_>) -> Result<Pattern> {
    Pattern::new(node.text()?).map_err(|why| {
        node.error(
            format!("this is no pattern: {why}"),
            r"write a regular expression in single quotes: 'sales_(\d{8})'",
        )
    })
}

fn with_group(node: &Node<'_>) -> Result<Pattern> {
    Some(pattern(node)?).filter(Pattern::has_group).ok_or_else(|| {
        node.error("the pattern has no group", r"put brackets around the part that is the value: 'sales_(\d{8})'")
    })
}

fn unpivot(node: &Node<'_>, columns: Option<Node<'_>>, feed: &Feed, layout: &mut FileLayout) -> Result<()> {
    node.only_keys(&["headers", "name", "value"])?;
    let headers = pattern(&node.need("headers", r"'^\d{4}-\d\d-\d\d$'")?)?;
    let name = named(&node.need("name", "\"the column that takes the header\"")?, &feed.columns)?;
    let value = named(&node.need("value", "\"the column that takes the cell\"")?, &feed.columns)?;
    if name == value {
        return Err(node.error("`name` and `value` are the same column", "name one for the header, one for the cell"));
    }
    for (column, origin) in [(name, Origin::UnpivotedHeader(headers.clone())), (value, Origin::UnpivotedCell(headers))]
    {
        let name = &feed.columns[column].name;
        if let Some(settings) = columns.as_ref().and_then(|columns| columns.get(name)) {
            return Err(settings.error("`unpivot` fills this column", "remove it from the layout's columns"));
        }
        layout.ways.insert(name.clone(), Way { origin, default: None });
    }
    Ok(())
}
