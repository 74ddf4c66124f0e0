//! `keybridge.objects`: what keybridge has generated, so that a user's own objects are never taken for ours.

use std::collections::BTreeMap;

use crate::db::{Name, ObjectKind, Store, record};
use crate::error::Result;
use crate::model::value::Text;

record! {
    pub struct MadeObject in "objects" {
        pub schema_name: Text,
        pub name: Text,
        pub kind: ObjectKind,
        /// Of the statement that made it.
        pub fingerprint: Text,
    }
}

/// The fingerprint of what was made ahead of a change that is not committed.
const SPARE: &str = "spare";
const BY_NAME: &str = "schema_name = $1 AND name = $2";

impl MadeObject {
    pub fn spare(name: &Name, kind: ObjectKind) -> Self {
        Self { schema_name: name.schema.clone(), name: name.name.clone(), kind, fingerprint: SPARE.into() }
    }

    /// A schema is recorded only while it is spare, and then as a table without a name.
    pub fn spare_schema(schema: &str) -> Self {
        Self::spare(&Name::new(schema, ""), ObjectKind::Table)
    }

    pub fn is_spare(&self) -> bool {
        self.fingerprint == SPARE
    }

    pub fn is_schema(&self) -> bool {
        self.name.is_empty()
    }
}

/// Records these in place of any of their names.
pub fn put(store: &mut Store, objects: &[MadeObject]) -> Result<()> {
    for object in objects {
        store.delete_where::<MadeObject>(BY_NAME, &[(&object.schema_name).into(), (&object.name).into()])?;
    }
    store.insert_records(objects)
}

/// Waits for a commit that is under way, and says whether the object was still spare.
pub fn forget_if_spare(store: &mut Store, object: &MadeObject) -> Result<bool> {
    let table = store.name_of::<MadeObject>();
    let statement = format!("DELETE FROM {table} WHERE {BY_NAME} AND fingerprint = $3 RETURNING 1");
    Ok(store.row(&statement, &[(&object.schema_name).into(), (&object.name).into(), SPARE.into()])?.is_some())
}

pub fn all(store: &mut Store) -> Result<BTreeMap<Name, MadeObject>> {
    let named = |made: MadeObject| (Name::new(&made.schema_name, made.name.clone()), made);
    Ok(store.records("", &[])?.into_iter().map(named).collect())
}

pub fn replace_all(store: &mut Store, objects: &[MadeObject]) -> Result<()> {
    store.delete_where::<MadeObject>("1 = 1", &[])?;
    store.insert_records(objects)
}
