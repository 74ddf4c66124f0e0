//! What stands between the fields of delimited text: one ASCII sign, or a few.

const MOST_BYTES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator {
    bytes: [u8; MOST_BYTES],
    length: usize,
}

impl Separator {
    pub const fn one(byte: u8) -> Self {
        Self { bytes: [byte; MOST_BYTES], length: 1 }
    }

    /// None for text that cannot separate fields.
    pub fn of(text: &str) -> Option<Self> {
        let is_sign = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"\"\r\n".contains(c);
        let mut separator = Self::one(text.bytes().next().filter(|_| text.chars().all(is_sign))?);
        separator.bytes.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Some(Self { length: text.len(), ..separator })
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    pub fn first(&self) -> u8 {
        self.bytes[0]
    }

    /// The length of the field that `text` starts with, whatever quotes it holds.
    pub fn field_length(&self, text: &[u8]) -> usize {
        memchr::memchr3_iter(self.first(), b'\n', b'\r', text)
            .find(|&at| self.length == 1 || text[at] != self.first() || text[at..].starts_with(self.as_bytes()))
            .unwrap_or(text.len())
    }
}

impl PartialEq<u8> for Separator {
    fn eq(&self, byte: &u8) -> bool {
        self.as_bytes() == [*byte]
    }
}
