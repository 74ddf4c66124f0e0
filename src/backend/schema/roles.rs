//! The three roles of a team on PostgreSQL: the SQL that sets them up, and what a login's rights allow.

use std::collections::BTreeSet;

use super::late_indexes::LateIndexes;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{known_lines, objects, rejects};
use crate::db::postgres::rights::Template;
use crate::db::{Dialect, Name, ObjectKind, Store, literal, quote};
use crate::error::{Error, Result};
use crate::model::definition::OWN_SCHEMA;
use crate::model::words::quoted;

/// Of keybridge's own tables, those that a load writes.
const WRITTEN_BY_LOADS: [&str; 15] = [
    "commits",
    "known_lines",
    "emptied_cells",
    "revision",
    "runs",
    "run_files",
    "run_coverage",
    "slices",
    "purges",
    "rejects",
    "reject_lines",
    "routing_values",
    "held_totals",
    "stand_ins",
    "waits",
];
const LONGEST_NAME: usize = 63;
/// Each locks a table, its indexes and its long texts, and PostgreSQL's table of locks is small.
const STATEMENTS_PER_TRANSACTION: usize = 500;

/// The names of the roles.
#[derive(Clone, Debug)]
pub struct Roles {
    pub reader: String,
    pub loader: String,
    pub steward: String,
}

impl Roles {
    fn names(&self) -> [&str; 3] {
        [&self.reader, &self.loader, &self.steward]
    }

    fn check(&self) -> Result<()> {
        let is_unusable = |name: &&str| {
            !(1..=LONGEST_NAME).contains(&name.len()) || name.contains(char::is_control) || *name == "public"
        };
        if let Some(name) = self.names().into_iter().find(is_unusable) {
            return Err(Error::usage(format!("{} cannot name a role", quoted(name)))
                .hint(format!("use 1 to {LONGEST_NAME} bytes of printable text, other than public")));
        }
        if BTreeSet::from(self.names()).len() < 3 {
            return Err(Error::usage("two of the roles have one name").hint("give one login several roles instead"));
        }
        Ok(())
    }
}

/// The script that gives the three roles their rights on this database as it stands. Nothing is run.
pub fn grants(tx: &mut Tx<'_>, roles: &Roles) -> Result<String> {
    if tx.store.dialect == Dialect::Sqlite {
        return Err(Error::usage("SQLite has no roles").hint("whoever may write the file may do everything"));
    }
    roles.check()?;
    Ok(script(tx, roles)?.join("\n") + "\n")
}

pub fn is_steward(store: &mut Store) -> Result<bool> {
    let may_log =
        "pg_catalog.pg_class WHERE oid = to_regclass('keybridge.changes') AND has_table_privilege(oid, 'INSERT')";
    Ok(store.dialect == Dialect::Sqlite || store.any(may_log, &[])?)
}

/// Whether a table tells of columns that no feed declares, so that readers must not see it.
pub fn is_for_writers(table: &Name) -> bool {
    *table == rejects::lines_table() || *table == known_lines::table_name()
}

fn written_by_loads(layout: &Layout) -> BTreeSet<Name> {
    let generated = layout.definition().feeds.iter().flat_map(|feed| layout.tables(feed));
    let generated = generated.filter(|plan| !plan.is_legacy).map(|plan| plan.table.name);
    WRITTEN_BY_LOADS
        .map(|table| Name::new(OWN_SCHEMA, table))
        .into_iter()
        .chain([Template::Loaded.name()])
        .chain(generated)
        .collect()
}

/// Our own and the generated tables and views, and none of a user's that share their schemas.
fn our_objects(tx: &mut Tx<'_>) -> Result<Vec<(Name, ObjectKind)>> {
    let made = objects::all(tx.store)?;
    let all = tx.store.relations()?.into_values().map(|relation| (relation.name, relation.kind));
    let mut ours: Vec<_> = all
        .filter(|(name, kind)| *kind != ObjectKind::Index && (name.schema == OWN_SCHEMA || made.contains_key(name)))
        .collect();
    ours.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(ours)
}

/// Makes whoever runs the script a member, who need not be the login that prints it.
fn join_role(role: &str, server_version: u64) -> String {
    let has = |right: &str| format!("pg_has_role({}, '{right}')", literal(role));
    // From PostgreSQL 16 on, making a role lets its maker grant it, but neither act as it nor use its rights.
    let (is_member, options) = if server_version >= 160_000 {
        (format!("{} AND {}", has("USAGE"), has("SET")), " WITH INHERIT TRUE, SET TRUE")
    } else {
        (has("USAGE"), "")
    };
    let block = format!("BEGIN IF NOT ({is_member}) THEN GRANT {} TO CURRENT_USER{options}; END IF; END", quote(role));
    let mut tag = "$join$".to_owned();
    while block.contains(&tag) {
        tag.insert(1, '_');
    }
    format!("DO {tag} {block} {tag};")
}

fn script(tx: &mut Tx<'_>, roles: &Roles) -> Result<Vec<String>> {
    let (layout, objects) = (tx.layout.clone(), our_objects(tx)?);
    let [reader, loader, steward] = roles.names().map(quote);
    let mut lines = vec![
        "-- Run this as a superuser, or as the database's owner if that has CREATEROLE.".to_owned(),
        "-- Then give each login one of the roles: GRANT role TO login;".into(),
        "BEGIN;".into(),
    ];
    for role in roles.names() {
        if !tx.store.any("pg_catalog.pg_roles WHERE CAST(rolname AS text) = $1", &[role.into()])? {
            lines.push(format!("CREATE ROLE {} NOLOGIN;", quote(role)));
        }
    }
    lines.push(
        "\n-- Only a member can hand tables to a role, and go on using them. A superuser needs no membership.".into(),
    );
    lines.push(join_role(&roles.steward, tx.store.one("SELECT current_setting('server_version_num')", &[])?));
    let database = quote(&tx.store.value("SELECT current_database()", &[])?);
    lines.push(format!("GRANT CONNECT ON DATABASE {database} TO {reader}, {loader}, {steward};"));
    lines.push(
        "\n-- A new country gets a schema, and `apply` alters tables, so stewards own what keybridge made.".into(),
    );
    lines.push(format!("GRANT CREATE ON DATABASE {database} TO {steward};"));
    for schema in objects.iter().map(|(name, _)| quote(&name.schema)).collect::<BTreeSet<_>>() {
        lines.push(format!("GRANT USAGE, CREATE ON SCHEMA {schema} TO {steward};"));
        lines.push(format!("GRANT USAGE ON SCHEMA {schema} TO {reader}, {loader};"));
    }
    let table = |name: &Name| layout.dialect.table(name);
    let adopted: BTreeSet<_> = layout.adoptions.values().map(|adoption| &adoption.table).collect();
    if !adopted.is_empty() {
        lines.push("\n-- The views read adopted tables with their owner's rights.".into());
    }
    for name in adopted {
        lines.push(format!("GRANT USAGE ON SCHEMA {} TO {steward};", quote(&name.schema)));
        lines.push(format!("GRANT SELECT ON {} TO {steward};", table(name)));
    }
    let is_in_steps = objects.len() > STATEMENTS_PER_TRANSACTION;
    let (views, tables): (Vec<_>, Vec<_>) = objects.iter().partition(|(_, kind)| *kind == ObjectKind::View);
    let first_step = lines.len();
    if is_in_steps {
        lines.push("\n-- So many tables take several transactions. Reports work after each; if one fails, run `keybridge grants` again.".into());
        lines.extend(tables.iter().map(|(name, _)| format!("GRANT SELECT ON {} TO {steward};", table(name))));
    }
    // A view reads with its owner's rights, which the former owner loses with the tables.
    lines.extend(
        views.iter().chain(&tables).map(|(name, kind)| format!("ALTER {kind} {} OWNER TO {steward};", table(name))),
    );
    lines.push(
        "\n-- Later tables and views copy their rights from keybridge.rights_of_loaded and rights_of_read_only.".into(),
    );
    // These also show the columns that no feed declares.
    let mut as_adopted = BTreeSet::new();
    for (feed, country) in layout.adoptions.keys() {
        as_adopted.insert(layout.as_adopted_name(layout.feed(feed)?, country));
    }
    for (name, _) in objects.iter().filter(|(name, _)| !as_adopted.contains(name)) {
        let readers = if is_for_writers(name) { loader.clone() } else { format!("{reader}, {loader}") };
        lines.push(format!("GRANT SELECT ON {} TO {readers};", table(name)));
    }
    lines.extend(
        written_by_loads(&layout)
            .iter()
            .map(|name| format!("GRANT INSERT, UPDATE, DELETE ON {} TO {loader};", table(name))),
    );
    for feed in &layout.definition().feeds {
        // These wait for a feed's first load, but a loader may not build them.
        let LateIndexes { indexes, primary_keys } = LateIndexes::of(tx.store, &layout, feed)?;
        lines.extend(indexes.into_iter().chain(primary_keys).map(|statement| statement + ";"));
    }
    if is_in_steps {
        for line in lines.iter_mut().skip(first_step + STATEMENTS_PER_TRANSACTION).step_by(STATEMENTS_PER_TRANSACTION) {
            line.insert_str(0, "COMMIT;\nBEGIN;\n");
        }
    }
    lines.push("COMMIT;".into());
    Ok(lines)
}
