//! One table's answers to one kind of question, read for some keys or whole.

use super::address::{IdScope, key_addresses, under};
use crate::db::{Batch, Dialect, Lookup, Params, Record, Store};
use crate::error::Result;
use crate::model::id::folded;
use crate::model::key::key_of_parts;
use crate::model::types::FeedName;
use crate::model::value::{Row, Text};

/// How the keys that are asked for become what is looked up.
pub enum KeyForm<'a> {
    AsTheyAre,
    SourceKeysOf(&'a FeedName),
    NewIds(IdScope<'a>),
    /// Each key is folded, and finds the rows of all its spellings.
    OldIdsInAnyCase(IdScope<'a>),
}

/// Each row starts with the cells of the key that it answers.
pub struct KeyedRead<'a> {
    pub lookup: Lookup,
    pub form: KeyForm<'a>,
}

impl<'a> KeyedRead<'a> {
    pub fn of<R: Record>(dialect: Dialect, address: &str, form: KeyForm<'a>) -> Self {
        Self { lookup: R::table(dialect).by(&[address]), form }
    }

    /// The key that a row answers.
    pub fn key_in(&self, row: &[Text]) -> Text {
        let key = key_of_parts(&row[..self.lookup.by.len()]);
        if matches!(self.form, KeyForm::OldIdsInAnyCase(_)) { folded(&key) } else { key }
    }

    fn whole(&self, params: &mut Params) -> String {
        let (statement, address) = (&self.lookup.statement, self.lookup.leading());
        match self.form {
            KeyForm::AsTheyAre => statement.clone(),
            KeyForm::SourceKeysOf(feed) => format!("{statement} WHERE {}", under(address, &[feed], params)),
            KeyForm::NewIds(scope) | KeyForm::OldIdsInAnyCase(scope) => {
                format!("{statement} WHERE {}", scope.under(address, params))
            }
        }
    }

    pub fn has_more_rows_than(&self, store: &mut Store, count: usize) -> Result<bool> {
        let mut params = Params::default();
        let whole = self.whole(&mut params);
        store.any(&format!("({whole} LIMIT 1 OFFSET {count}) beyond"), &params.0)
    }

    pub fn read_whole(&self, store: &mut Store, each: impl FnMut(&mut Row) -> Result<()>) -> Result<()> {
        let mut params = Params::default();
        let whole = self.whole(&mut params);
        store.each(&whole, &params.0, each)
    }

    /// Each key comes with its parts, if it has several.
    pub fn read_keys(
        &self,
        store: &mut Store,
        keys: &[(Text, Row)],
        each: impl FnMut(&mut Row) -> Result<()>,
    ) -> Result<()> {
        let whole_keys = keys.iter().map(|(key, _)| key);
        let batch = match self.form {
            KeyForm::OldIdsInAnyCase(scope) => return scope.lookup_in_any_case(store, &self.lookup, whole_keys, each),
            KeyForm::NewIds(scope) => {
                let mut addresses: Vec<_> = whole_keys.map(|id| scope.new_address(&id.into())).collect();
                addresses.sort_unstable();
                Batch::singles(addresses)
            }
            KeyForm::SourceKeysOf(feed) => key_addresses(feed, whole_keys),
            KeyForm::AsTheyAre if self.lookup.by.len() == 1 => Batch::singles(whole_keys),
            KeyForm::AsTheyAre => Batch::of(keys.iter().map(|(_, parts)| parts)),
        };
        store.lookup(&self.lookup, &batch, each)
    }
}
