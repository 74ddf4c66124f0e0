//! Recognises a change log: rows that say whether they were inserted, updated or deleted.

use super::key::{may_be_in_key, tell_apart};
use super::profile::Profile;
use crate::model::value::Type;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangeLog {
    /// The column that says what happened.
    pub operation: String,
    /// Its value for a delete.
    pub delete: String,
    /// The column that orders a key's changes.
    pub stamp: Option<String>,
    /// Empty if no IDs tell the changed records apart.
    pub key: Vec<String>,
}

pub fn change_log(profiles: &[Profile]) -> Option<ChangeLog> {
    let (operation, delete) = profiles.iter().find_map(|profile| Some((profile, delete_value(profile)?)))?;
    let is_stamp = |profile: &&Profile| {
        profile.is_always_filled()
            && (matches!(profile.kind(), Type::Timestamp | Type::Date | Type::Integer | Type::Decimal))
            && (profile.meaning().contains("stamp changed updated modified sequence")
                || profile.meaning().has_word("ts seq lsn"))
    };
    let stamp = profiles.iter().find(is_stamp);
    let is_id = |profile: &&Profile| {
        let name = profile.meaning();
        may_be_in_key(profile)
            && profile.position != operation.position
            && (name.is_id() || name.is_line_number() || name.is("gjahr spras"))
    };
    // A log repeats its keys, so uniqueness proves little. Tables lead with their key: take the first run of IDs.
    let mut key: Vec<&Profile> = profiles.iter().skip_while(|profile| !is_id(profile)).take_while(is_id).collect();
    if let Some(id) = key.iter().copied().find(|profile| profile.name == "id") {
        key = vec![id];
    } else if let Some(line) = key.iter().position(|profile| profile.meaning().is_line_number()) {
        key.truncate(line + 1);
    }
    let versions: Vec<&Profile> = key.iter().copied().chain(stamp).chain([operation]).collect();
    if stamp.is_some() && !tell_apart(&versions, 0..operation.hashes.len()) {
        key.clear();
    }
    Some(ChangeLog {
        operation: operation.name.clone(),
        delete,
        stamp: stamp.map(|profile| profile.name.clone()),
        key: key.iter().map(|profile| profile.name.clone()).collect(),
    })
}

/// None unless both the name and the values are those of an operation: D alone may well mean debit.
fn delete_value(profile: &Profile) -> Option<String> {
    let names = "op operation operationflag operationtype changetype changemode odqchangemode cdcoperation chngind iuucoperation";
    let among = |value: &str, words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(value));
    let is_delete = |value: &&String| among(value, "d delete deleted");
    let is_other = |value: &String| among(value, "i u c l r insert inserted update updated create created");
    let first = profile.values.first().filter(|_| profile.meaning().is(names))?;
    if !profile.values.iter().all(|value| is_other(value) || is_delete(&value)) {
        return None;
    }
    // A sample without a delete still shows how one would be spelt.
    let word = if first.len() == 1 {
        "D"
    } else if among(first, "inserted updated created") {
        "Deleted"
    } else {
        "Delete"
    };
    let spelt = match (first.contains(char::is_uppercase), first.contains(char::is_lowercase)) {
        (true, true) => word.to_owned(),
        (true, false) => word.to_uppercase(),
        (false, _) => word.to_lowercase(),
    };
    Some(profile.values.iter().find(is_delete).cloned().unwrap_or(spelt))
}
