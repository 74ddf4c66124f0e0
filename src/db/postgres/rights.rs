//! Owners and grants of generated objects on PostgreSQL. New objects copy them from two empty tables of keybridge's
//! own, so no role's name is stored, and it does not matter which steward adds a country.

use std::collections::BTreeMap;

use crate::db::{Dialect, Name, ObjectKind, Store, quote, record};
use crate::error::Result;
use crate::model::definition::OWN_SCHEMA;
use crate::model::value::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    /// For the tables that loads write.
    Loaded,
    /// For legacy tables and views.
    ReadOnly,
}

impl Template {
    pub fn name(self) -> Name {
        Name::new(OWN_SCHEMA, if self == Template::Loaded { "rights_of_loaded" } else { "rights_of_read_only" })
    }
}

record! {
    pub struct Grant {
        pub schema: Text,
        pub table: Text,
        /// None for the whole table.
        pub column: Option<Text>,
        pub privilege: Text,
        /// Quoted, or `PUBLIC`.
        pub grantee: Text,
        pub may_pass_on: bool,
    }
}

/// What keybridge's tables and views had granted at one moment. SQLite has no rights, so there it is empty.
#[derive(Default)]
pub struct Rights {
    /// Of the templates, and so of all that is generated.
    owner: Option<Text>,
    grants: BTreeMap<Name, Vec<Grant>>,
}

const GRANTS: &str = "SELECT n.nspname, c.relname, acl.column_name, a.privilege_type, \
        CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(a.grantee AS regrole) AS text) END, a.is_grantable \
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace, \
    LATERAL (SELECT '', c.relacl UNION ALL SELECT CAST(attname AS text), attacl FROM pg_catalog.pg_attribute \
        WHERE attrelid = c.oid AND attacl IS NOT NULL AND NOT attisdropped) acl (column_name, items), \
    aclexplode(acl.items) a \
    WHERE c.relkind IN ('r', 'v') AND a.grantee <> c.relowner AND (n.nspname = 'keybridge' \
        OR (CAST(n.nspname AS text), CAST(c.relname AS text)) IN (SELECT schema_name, name FROM keybridge.objects))";

/// The role that owns what keybridge generates. Views read adopted tables with its rights.
pub fn owner(store: &mut Store) -> Result<Text> {
    let statement = "SELECT pg_get_userbyid(relowner) FROM pg_catalog.pg_class WHERE oid = to_regclass($1)";
    store.value(statement, &[store.dialect.table(&Template::Loaded.name()).as_str().into()])
}

/// The statements that let a role read a table, for a hint.
pub fn reading_grant(table: &Name, role: &str) -> String {
    let (schema, table, role) = (quote(&table.schema), Dialect::Postgres.table(table), quote(role));
    format!("GRANT USAGE ON SCHEMA {schema} TO {role}; GRANT SELECT ON {table} TO {role}")
}

/// Whether this login has the owner's rights.
pub fn is_owner(store: &mut Store) -> Result<bool> {
    let template = store.dialect.table(&Template::Loaded.name());
    store.any(
        "pg_catalog.pg_class WHERE oid = to_regclass($1) AND pg_has_role(relowner, 'USAGE')",
        &[template.as_str().into()],
    )
}

impl Rights {
    pub fn read(store: &mut Store) -> Result<Self> {
        if store.dialect == Dialect::Sqlite {
            return Ok(Self::default());
        }
        let mut rights = Self { owner: Some(owner(store)?), grants: BTreeMap::new() };
        for grant in store.select::<Grant>(GRANTS, &[])? {
            rights.grants.entry(Name::new(&grant.schema, grant.table.clone())).or_default().push(grant);
        }
        Ok(rights)
    }

    /// Whether others than the owner may load.
    pub fn are_shared(&self) -> bool {
        self.on(&Template::Loaded.name()).iter().any(|grant| grant.privilege == "INSERT")
    }

    fn on(&self, name: &Name) -> &[Grant] {
        self.grants.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whoever has any right on the templates may look into the schema.
    pub fn create_schema(&self, store: &mut Store, schema: &str) -> Result<()> {
        let owner = self.owner.as_ref().map(|owner| format!(" AUTHORIZATION {}", quote(owner))).unwrap_or_default();
        store.script(&format!("CREATE SCHEMA {}{owner}", quote(schema)))?;
        let grants = [Template::Loaded, Template::ReadOnly].into_iter().flat_map(|template| self.on(&template.name()));
        let grantees: std::collections::BTreeSet<_> = grants.map(|grant| &grant.grantee).collect();
        grantees.iter().try_for_each(|to| store.script(&format!("GRANT USAGE ON SCHEMA {} TO {to}", quote(schema))))
    }

    /// For a new table that only those who load or change may read.
    pub fn give_to_writers(&self, store: &mut Store, name: &Name) -> Result<()> {
        let template = self.on(&Template::Loaded.name());
        let writes =
            |grant: &&Grant| template.iter().any(|other| other.grantee == grant.grantee && other.privilege == "INSERT");
        let grants = [(Template::Loaded.name(), template.iter().filter(writes).cloned().collect())].into();
        Self { owner: self.owner.clone(), grants }.give(store, name, ObjectKind::Table, Template::Loaded)
    }

    /// For a new view that shows more than the templates' roles may see: only the rights of an earlier one of its name.
    pub fn keep_private(&self, store: &mut Store, name: &Name) -> Result<()> {
        let grants = [(name.clone(), self.on(name).to_vec())].into();
        Self { owner: self.owner.clone(), grants }.give(store, name, ObjectKind::View, Template::ReadOnly)
    }

    /// For an object that was just made: the template's rights, and those of an earlier object of its name.
    pub fn give(&self, store: &mut Store, name: &Name, kind: ObjectKind, template: Template) -> Result<()> {
        let Some(owner) = &self.owner else { return Ok(()) };
        let (object, earlier) = (store.dialect.table(name), self.on(name));
        let fields = if earlier.iter().any(|grant| grant.column.is_some()) { store.fields(name)? } else { Vec::new() };
        let mut statements = vec![format!("ALTER {kind} {object} OWNER TO {}", quote(owner))];
        for Grant { privilege, column, grantee, may_pass_on, .. } in self.on(&template.name()).iter().chain(earlier) {
            if column.as_ref().is_none_or(|column| fields.iter().any(|field| field.name == *column)) {
                let column = column.as_ref().map(|column| format!(" ({})", quote(column))).unwrap_or_default();
                let option = if *may_pass_on { " WITH GRANT OPTION" } else { "" };
                statements.push(format!("GRANT {privilege}{column} ON {object} TO {grantee}{option}"));
            }
        }
        store.script(&statements.join("; "))
    }
}
