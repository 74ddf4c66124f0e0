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

pub fn all(store: &mut Store) -> Result<BTreeMap<Name, MadeObject>> {
    let named = |made: MadeObject| (Name::new(&made.schema_name, made.name.clone()), made);
    Ok(store.records("", &[])?.into_iter().map(named).collect())
}

pub fn replace_all(store: &mut Store, objects: &[MadeObject]) -> Result<()> {
    store.delete_where::<MadeObject>("1 = 1", &[])?;
    store.insert_records(objects)
}
