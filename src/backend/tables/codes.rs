//! `keybridge.codes`: the new ID that each partner's code stands for, found from either side.

use std::collections::BTreeSet;

use super::address::{address, under};
use super::keyed_read::{KeyForm, KeyedRead};
use crate::db::{Batch, Dialect, Params, Store, record};
use crate::error::Result;
use crate::model::code::PartnerCode;
use crate::model::steward::CodeCells;
use crate::model::types::{DomainName, NewId};
use crate::model::value::{Row, Text};
use crate::model::{code, id};

/// Past this many spellings of codes, reading a feed whole is quicker than looking each up.
const MOST_SPELLINGS: usize = 1_000_000;

record! {
    pub struct StoredCode in "codes" {
        pub domain: DomainName,
        pub partner: Text,
        pub code: Text,
        pub id: NewId,
        pub note: Text,
        pub identity: Text,
        pub id_address: Text,
    }
}

record! {
    pub struct CodedId in "codes" {
        pub identity: Text,
        pub id: NewId,
    }
}

pub fn identity(domain: &str, code: &PartnerCode) -> Text {
    address(&[domain, &code.partner, &id::order(&code.code)])
}

impl StoredCode {
    fn of(row: &[Text]) -> Self {
        let CodeCells { domain, partner, code, id, note } = CodeCells::of(row);
        let (identity, id_address) = (identity(&domain, &PartnerCode::new(&partner, &code)), address(&[&domain, &id]));
        Self { domain: domain.into(), partner, code, id: id.into(), note, identity, id_address }
    }

    /// As stewards see it.
    pub fn steward_row(self) -> Row {
        let Self { domain, partner, code, id, note, .. } = self;
        CodeCells { domain: domain.into(), partner, code, id: id.into(), note }.into_row()
    }
}

fn identities<'a>(rows: impl Iterator<Item = &'a Row>) -> Batch {
    let identities: BTreeSet<_> = rows.map(|row| StoredCode::of(row).identity).collect();
    Batch::singles(identities.iter().filter(|identity| !identity.contains('\0')))
}

pub fn write(store: &mut Store, removed: &[&Row], added: &[&Row]) -> Result<()> {
    store.delete_records::<StoredCode>(&["identity"], &identities(removed.iter().copied()))?;
    store.insert_records(&added.iter().map(|row| StoredCode::of(row)).collect::<Vec<_>>())
}

/// The stored rows with the identities of these.
pub fn like<'a>(store: &mut Store, rows: impl Iterator<Item = &'a Row>) -> Result<Vec<Row>> {
    let found: Vec<StoredCode> = store.find_records(&["identity"], &identities(rows))?;
    Ok(found.into_iter().map(StoredCode::steward_row).collect())
}

/// Its keys are made by [`identity`].
pub fn translations(dialect: Dialect) -> KeyedRead<'static> {
    KeyedRead::of::<CodedId>(dialect, "identity", KeyForm::AsTheyAre)
}

/// The codes, of any partner, that stand for these new IDs.
pub fn leading_to(
    store: &mut Store,
    domain: &DomainName,
    ids: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Vec<StoredCode>> {
    store.find_records(&["id_address"], &Batch::singles(ids.into_iter().map(|id| address(&[domain, id.as_ref()]))))
}

/// What to look for in the ODS to find the rows with these codes. None where that is too much.
pub fn spellings<'a>(codes: impl IntoIterator<Item = &'a Text>) -> Option<Batch> {
    let distinct: BTreeSet<_> = codes.into_iter().collect();
    let all = Batch::singles(distinct.into_iter().flat_map(|code| code::spellings(code)).take(MOST_SPELLINGS));
    (all.cells() < MOST_SPELLINGS).then_some(all)
}

pub fn each_of_domain(
    store: &mut Store,
    domain: &DomainName,
    each: impl FnMut(StoredCode) -> Result<()>,
) -> Result<()> {
    let mut params = Params::default();
    let of_domain = under("identity", &[domain], &mut params);
    store.each_record(&format!("WHERE {of_domain}"), &params.0, each)
}
