//! A `[domains.NAME]` table.

use super::node::Node;
use crate::error::Result;
use crate::model::base24::{Base24, DEFAULT_ALPHABET};
use crate::model::id::{Domain, MOST_ID_BYTES, Storage};
use crate::model::types::DomainIx;

const KEYS: [&str; 9] = [
    "leading_zeros",
    "stored_as",
    "width",
    "yearly",
    "enforce_ranges",
    "renumbered",
    "codec",
    "alphabet",
    "sequence_digits",
];

pub fn parse(index: DomainIx, name: &str, node: &Node<'_>) -> Result<Domain> {
    node.check_name(name, 63)?;
    node.only_keys(&KEYS)?;
    let base24 = base24(node)?;
    let keep_zeros = base24.is_none() && {
        let zeros = node.need("leading_zeros", "\"ignore\" (0065 and 65 are one ID) or \"keep\" (they are two)")?;
        zeros.choice(&[("ignore", false), ("keep", true)])?
    };
    let choices = [
        ("smallint", Storage::Smallint),
        ("integer", Storage::Integer),
        ("bigint", Storage::Bigint),
        ("text", Storage::Text),
    ];
    let mut storage = node.get("stored_as").map_or(Ok(Storage::Text), |stored_as| stored_as.choice(&choices))?;
    if let Some(width) = node.get("width") {
        if storage != Storage::Text {
            return Err(width.error("only text has a width", "remove `width` or `stored_as`"));
        }
        storage = Storage::Padded(width.number(1, MOST_ID_BYTES as u32)? as usize);
    }
    if let Some(zeros) = node.get("leading_zeros") {
        if base24.is_some() && zeros.text()? != "ignore" {
            return Err(zeros.error("a Base 24 ID is stored as a number", "remove `leading_zeros`"));
        }
        if keep_zeros && storage != Storage::Text {
            return Err(zeros.error("zeros can only be kept in text without a width", "remove `stored_as` and `width`"));
        }
    }
    let renumbered = node.flag("renumbered", true)?;
    if let Some(codec) = node.get("codec").filter(|_| !renumbered) {
        return Err(codec.error("IDs that are encoded do not keep their number", "remove `renumbered = false`"));
    }
    let yearly = node.flag("yearly", false)?;
    let enforce_ranges = node.flag("enforce_ranges", false)?;
    Ok(Domain { index, name: name.into(), keep_zeros, storage, yearly, enforce_ranges, renumbered, base24 })
}

fn base24(node: &Node<'_>) -> Result<Option<Base24>> {
    let Some(codec) = node.get("codec") else {
        return match node.get("alphabet").or(node.get("sequence_digits")) {
            Some(setting) => Err(setting.error("this belongs to a codec", "add codec = \"base24\"")),
            None => Ok(None),
        };
    };
    codec.choice(&[("base24", ())])?;
    let mut alphabet = DEFAULT_ALPHABET;
    if let Some(own) = node.get("alphabet") {
        alphabet = own.text()?;
        let distinct: std::collections::HashSet<_> = alphabet.chars().filter(char::is_ascii_alphanumeric).collect();
        if distinct.len() != 24 || alphabet.len() != 24 {
            return Err(
                own.error("expected 24 different letters and digits", format!("the default is {DEFAULT_ALPHABET}"))
            );
        }
    }
    let sequence_digits = node.get("sequence_digits").map_or(Ok(1), |digits| digits.number(1, 12))? as usize;
    Ok(Some(Base24 { alphabet: alphabet.into(), sequence_digits }))
}
