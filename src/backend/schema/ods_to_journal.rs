//! In format 1, `ods.FEED` was a table of current rows, and a master's earlier versions stood in `ods.FEED_past`.
//! Both move into the journal, and a view with the same columns takes the table's place.

use compact_str::format_compact;

use super::citus::view_prefix;
use crate::backend::tables::layout::{Layout, SOURCE_KEY};
use crate::db::postgres::rights::{Rights, Template};
use crate::db::{Dialect, Name, ObjectKind, SqlType, Store, quote, record};
use crate::error::{Error, ErrorKind, Result};
use crate::model::definition::{Feed, Kind};
use crate::model::value::Text;

record! {
    /// Something of a user's that hangs on a table.
    pub struct Dependent {
        /// Quoted.
        pub name: Text,
        /// The statement that makes a view again. Empty for anything else.
        pub statement: Text,
    }
}

/// Pass the table's quoted name. With the empty search path, a view's text names every table in full.
const DEPENDENTS: &str = "SELECT DISTINCT CAST(CAST(v.oid AS regclass) AS text), CASE v.relkind WHEN 'v' THEN \
        'CREATE OR REPLACE VIEW ' || CAST(CAST(v.oid AS regclass) AS text) \
        || COALESCE(' WITH (' || array_to_string(v.reloptions, ', ') || ')', '') || ' AS ' || pg_get_viewdef(v.oid) END \
    FROM pg_catalog.pg_depend d JOIN pg_catalog.pg_rewrite r ON r.oid = d.objid \
    JOIN pg_catalog.pg_class v ON v.oid = r.ev_class \
    WHERE d.classid = CAST('pg_catalog.pg_rewrite' AS regclass) AND d.refobjid = to_regclass($1) \
    UNION ALL SELECT 'the trigger ' || quote_ident(tgname), NULL FROM pg_catalog.pg_trigger \
    WHERE tgrelid = to_regclass($1) AND NOT tgisinternal \
    UNION ALL SELECT 'the policy ' || quote_ident(polname), NULL FROM pg_catalog.pg_policy WHERE polrelid = to_regclass($1) \
    UNION ALL SELECT 'the foreign key ' || quote_ident(conname), NULL FROM pg_catalog.pg_constraint \
    WHERE confrelid = to_regclass($1)";

fn dependents(store: &mut Store, table: &Name) -> Result<Vec<Dependent>> {
    if store.dialect == Dialect::Sqlite {
        // A view there is only its text, and goes on naming the table.
        let triggers = "SELECT 'the trigger ' || name, '' FROM sqlite_master WHERE type = 'trigger' AND tbl_name = $1";
        return store.select(triggers, &[store.dialect.plain(table).as_str().into()]);
    }
    let path = store.value("SELECT current_setting('search_path')", &[])?;
    let set_path = "SELECT set_config('search_path', $1, true)";
    store.execute(set_path, &["".into()])?;
    let found = store.select(DEPENDENTS, &[store.dialect.table(table).as_str().into()])?;
    store.execute(set_path, &[path.into()])?;
    Ok(found)
}

fn in_the_way(dependent: &Dependent, table: &str, why: &str) -> Error {
    Error::environment(format!("{} depends on {table}, {why}", dependent.name))
        .hint("drop it, upgrade, and make it again; nothing was changed")
}

/// The journal and the table of current versions must be there, and empty.
pub fn convert(store: &mut Store, layout: &Layout, feed: &Feed, rights: &Rights) -> Result<()> {
    let dialect = store.dialect;
    let old = layout.ods(feed);
    let past = Name::new(&old.name.schema, format_compact!("{}_past", feed.name));
    let past = (feed.kind == Kind::Master).then_some(past);
    let views = dependents(store, &old.name)?;
    if let Some(other) = views.iter().find(|dependent| dependent.statement.is_empty()) {
        return Err(in_the_way(other, &dialect.plain(&old.name), "which becomes a view"));
    }
    copy_rows(store, layout, feed, past.as_ref())?;
    if let Some(past) = &past {
        if let Some(dependent) = dependents(store, past)?.first() {
            return Err(in_the_way(dependent, &dialect.plain(past), "whose rows move into the journal"));
        }
        store.script(&format!("DROP TABLE {}", dialect.table(past)))?;
    }
    let view = layout.ods_view(feed);
    let query = view.select(dialect, &view.order_after(&store.fields(&old.name)?));
    if dialect == Dialect::Sqlite {
        return store.script(&format!("DROP TABLE {0}; CREATE VIEW {0} AS {query}", old.sql));
    }
    let aside = Name::new(&old.name.schema, "keybridge_format_1");
    store.script(&format!("ALTER TABLE {} RENAME TO {}", old.sql, quote(&aside.name)))?;
    store.script(&format!("CREATE VIEW {} AS {}{query}", old.sql, view_prefix(layout)))?;
    rights.give(store, &old.name, ObjectKind::View, Template::ReadOnly)?;
    for dependent in &views {
        store.script(&dependent.statement).map_err(|error| match error.kind {
            ErrorKind::Environment => in_the_way(
                dependent,
                &dialect.plain(&old.name),
                &format!("and cannot be made again: {}", error.message),
            ),
            _ => error,
        })?;
    }
    store.script(&format!("DROP TABLE {}", dialect.table(&aside)))
}

/// Earlier versions have no run, so they get negative numbers, which count back from the current one.
fn copy_rows(store: &mut Store, layout: &Layout, feed: &Feed, past: Option<&Name>) -> Result<()> {
    let (old, journal, current) = (layout.ods(feed).sql, layout.journal(feed).sql, layout.current(feed).sql);
    let names: Vec<_> = feed.columns.iter().map(|column| quote(&column.name)).collect();
    let values = |alias: &str| names.iter().map(|name| format!("{alias}.{name}")).collect::<Vec<_>>().join(", ");
    let into =
        format!("INSERT INTO {journal} ({SOURCE_KEY}, {}, _dmr, _deleted_fg, _dcr, _run, _follows", names.join(", "));
    let mut follows = layout.dialect.cast("NULL", SqlType::Bigint);
    let mut join = String::new();
    if let Some(past) = past.map(|past| layout.dialect.table(past)) {
        let of_key = format!("PARTITION BY p.{SOURCE_KEY}");
        let run = format!("-ROW_NUMBER() OVER ({of_key} ORDER BY p._dmr DESC)");
        store.script(&format!(
            "{into}) SELECT p.{SOURCE_KEY}, {}, p._dmr, p._deleted_fg, o._dcr, {run}, \
             NULLIF({run} - 1, -COUNT(*) OVER ({of_key}) - 1) FROM {past} p JOIN {old} o ON o.{SOURCE_KEY} = p.{SOURCE_KEY}",
            values("p")
        ))?;
        follows = format!("CASE WHEN p.{SOURCE_KEY} IS NOT NULL THEN -1 END");
        join = format!(" LEFT JOIN (SELECT DISTINCT {SOURCE_KEY} FROM {past}) p ON p.{SOURCE_KEY} = o.{SOURCE_KEY}");
    }
    store.script(&format!(
        "{into}, _delete_stamp) SELECT o.{SOURCE_KEY}, {}, o._dmr, o._deleted_fg, o._dcr, o._run, {follows}, \
         o._delete_stamp FROM {old} o{join}",
        values("o")
    ))?;
    let columns = format!("{SOURCE_KEY}, _run, _deleted_fg, _update_hash");
    store.script(&format!("INSERT INTO {current} ({columns}) SELECT {columns} FROM {old}"))
}
