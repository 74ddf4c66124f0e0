//! Partners' codes: a retailer's own number for a thing that the new system knows under an ID.

use super::definition::Definition;
use super::finding::{Code, Finding};
use super::id::{MOST_ID_BYTES, is_digits, without_zeros};
use super::key::key_of_parts;
use super::mapping::known_domain;
use super::steward::CodeCells;
use super::value::{Row, Text, trim};

/// Rows are found by every padding of a code, so there must be an end to them.
const MOST_PADDED_DIGITS: usize = 40;

/// A partner and its code, in the form in which they are compared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartnerCode {
    pub partner: Text,
    pub code: Text,
}

impl PartnerCode {
    pub fn new(partner: &str, code: &str) -> Self {
        Self { partner: without_zeros(trim(partner)).into(), code: without_zeros(trim(code)).into() }
    }

    /// As a hold shows it: `North|N-9`. Two partners may use one code, and their rows must not share a group.
    pub fn held_value(&self) -> Text {
        key_of_parts(&[self.partner.clone(), self.code.clone()])
    }

    pub fn of_held_value(value: &str) -> Self {
        let mut found = Self::default();
        let (mut characters, mut in_code) = (value.chars(), false);
        while let Some(character) = characters.next() {
            let part = if in_code { &mut found.code } else { &mut found.partner };
            match character {
                '|' => in_code = true,
                '\\' => part.extend(characters.next()),
                plain => part.push(plain),
            }
        }
        found
    }
}

/// What the ODS keeps of a partner's code: all but the space around it.
pub fn as_stored(typed: &str) -> Result<Text, String> {
    let code = trim(typed);
    let most = if without_zeros(code) == code { MOST_ID_BYTES } else { MOST_PADDED_DIGITS };
    if code.len() > most { Err(format!("the code is longer than {most} bytes")) } else { Ok(code.into()) }
}

/// Every way in which the ODS may spell a code of the steward table.
pub fn spellings(code: &str) -> impl Iterator<Item = Text> + '_ {
    let most_zeros = if is_digits(code) { MOST_PADDED_DIGITS.saturating_sub(code.len()) } else { 0 };
    (0..=most_zeros).map(move |zeros| Text::new("0").repeat(zeros) + code)
}

/// A typed row of the steward table with what identifies it made canonical.
pub fn identifying(cells: CodeCells, definition: &Definition) -> CodeCells {
    let PartnerCode { partner, code } = PartnerCode::new(&cells.partner, &cells.code);
    let domain = known_domain(&cells.domain, definition).map_or(cells.domain.clone(), |domain| domain.name.text());
    CodeCells { domain, partner, code, ..cells }
}

pub fn canonical(cells: CodeCells, definition: &Definition) -> Result<Row, Finding> {
    let domain = known_domain(&cells.domain, definition)?;
    if domain.yearly {
        let message = format!("a code cannot stand for an ID of {}, which starts again each year", domain.name);
        return Err(Finding::new(Code::Invalid, message).hint("choose another domain"));
    }
    let cells = CodeCells { id: domain.new_id(trim(&cells.id)).into(), ..identifying(cells, definition) };
    for (name, value) in [("partner", &cells.partner), ("code", &cells.code), ("id", &cells.id)] {
        if value.is_empty() || value.contains(char::is_control) {
            let message = format!("{name} is empty, or holds a control character");
            return Err(Finding::new(Code::Invalid, message).hint("a code needs its partner and the new system's ID"));
        }
    }
    Ok(cells.into_row())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_value_gives_partner_and_code_back() {
        for (partner, code) in [("North", "N-9"), ("A|B", "1\\|2"), ("", "|")] {
            let code = PartnerCode::new(partner, code);
            assert_eq!(PartnerCode::of_held_value(&code.held_value()), code);
        }
    }
}
