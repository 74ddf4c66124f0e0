//! Which tables and views a name leads to.

use std::collections::BTreeSet;

use super::{Dialect, Name, Store};
use crate::error::{ErrorKind, Result};
use crate::model::definition::OWN_SCHEMA;
use crate::model::value::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lineage {
    Missing,
    /// What a view reads, at any depth. A table reads nothing.
    Reads(BTreeSet<Name>),
    /// SQLite will not say what a view reads that comes back to itself.
    Circle,
}

/// The relation itself, and all that its rule depends on, through other views too if `$3` is 1. A materialized view has
/// such a rule as well.
const POSTGRES_LINEAGE: &str = "WITH RECURSIVE reached (id, goes_on) AS ( \
        SELECT c.oid, true FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace \
        WHERE n.nspname = CAST(CAST($1 AS text) AS name) AND c.relname = CAST(CAST($2 AS text) AS name) \
        UNION SELECT d.refobjid, CAST($3 AS bigint) = 1 FROM reached \
        JOIN pg_catalog.pg_rewrite r ON r.ev_class = id AND r.ev_type = '1' AND goes_on \
        JOIN pg_catalog.pg_depend d ON d.objid = r.oid AND d.classid = CAST('pg_catalog.pg_rewrite' AS regclass) \
        AND d.refclassid = CAST('pg_catalog.pg_class' AS regclass)) \
    SELECT n.nspname, c.relname FROM reached JOIN pg_catalog.pg_class c ON c.oid = id \
    JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace";

impl Store {
    pub fn lineage(&mut self, name: &Name) -> Result<Lineage> {
        if self.dialect == Dialect::Postgres {
            let mut reached = self.reached_on_postgres(name, true)?;
            return Ok(if reached.remove(name) { Lineage::Reads(reached) } else { Lineage::Missing });
        }
        let kind = "SELECT type FROM sqlite_master WHERE name = $1 COLLATE NOCASE AND type IN ('table', 'view')";
        match self.value(kind, &[self.dialect.plain(name).as_str().into()])?.as_str() {
            "" => return Ok(Lineage::Missing),
            "table" => return Ok(Lineage::Reads(BTreeSet::new())),
            _ => {}
        }
        let (dialect, statement) = (self.dialect, format!("SELECT * FROM {}", self.dialect.table(name)));
        match self.engine(None)?.names_read_by(&statement) {
            Ok(names) => {
                let names = names.into_iter().map(|read| Name::new("", read));
                Ok(Lineage::Reads(names.filter(|read| dialect.folded(read) != dialect.folded(name)).collect()))
            }
            Err(error) if error.kind != ErrorKind::Environment => Err(error),
            Err(error) if error.message.contains("is circularly defined") => Ok(Lineage::Circle),
            Err(error) if error.message.contains("no such ") => Ok(Lineage::Missing),
            Err(error) => Err(error),
        }
    }

    /// The one table or view that a view reads under this alias. Both databases carry a rename into their views.
    pub fn source_of_view(&mut self, view: &Name, alias: &str) -> Result<Option<Name>> {
        if self.dialect == Dialect::Postgres {
            // A view of ours may also name a table of ours that it does not read.
            let is_source = |name: &Name| name != view && name.schema != OWN_SCHEMA;
            return Ok(self.reached_on_postgres(view, false)?.into_iter().find(is_source));
        }
        let stored = "SELECT sql FROM sqlite_master WHERE name = $1 AND type = 'view'";
        let text = self.value(stored, &[self.dialect.plain(view).as_str().into()])?;
        Ok(last_quoted_name(&text, alias).map(|name| Name::new("", name)))
    }

    fn reached_on_postgres(&mut self, name: &Name, at_any_depth: bool) -> Result<BTreeSet<Name>> {
        let params = [(&name.schema).into(), (&name.name).into(), i64::from(at_any_depth).into()];
        let reached: Vec<(Text, Text)> = self.select(POSTGRES_LINEAGE, &params)?;
        Ok(reached.into_iter().map(|(schema, name)| Name { schema, name }).collect())
    }
}

/// The name in the last `"name" alias`.
fn last_quoted_name(text: &str, alias: &str) -> Option<String> {
    let (before, _) = text.rsplit_once(&format!("\" {alias}"))?;
    // Quotes within a name come in pairs, so an odd number of them opens it.
    let mut end = before.len();
    let opening = loop {
        let last = before[..end].rfind('"')?;
        end = before[..last].trim_end_matches('"').len();
        if (last - end).is_multiple_of(2) {
            break end;
        }
    };
    Some(before[opening + 1..].replace("\"\"", "\""))
}

#[cfg(test)]
mod tests {
    use super::last_quoted_name;

    #[test]
    fn a_name_is_found_whatever_it_holds() {
        for name in ["kreditor", "a\"b", "x\" theirs", "ü FROM \"y\"", "\"both\""] {
            let view = format!("SELECT theirs.\"nr\" FROM {} theirs) t", crate::db::quote(name));
            assert_eq!(last_quoted_name(&view, "theirs").as_deref(), Some(name));
        }
    }
}
