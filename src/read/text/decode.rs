//! Decodes a stream of bytes a chunk at a time. Bytes that are invalid in the encoding are an error, never replaced.

use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::split::line_ends;
use crate::error::{Error, Result};
use crate::read::bytes::{Bytes, BytesRead, unreadable};

const CHUNK_BYTES: usize = 128 << 10;

/// The text that is decoded and not yet consumed.
pub struct TextWindow<'a> {
    name: &'a str,
    stream: Box<dyn Read>,
    progress: BytesRead,
    chunk: Vec<u8>,
    decoder: Decoder,
    text: String,
    start: usize,
    /// The line on which `rest` starts.
    pub line: u64,
    /// Whether `rest` reaches to the end of the input.
    pub at_end: bool,
}

impl<'a> TextWindow<'a> {
    pub fn open(bytes: &Bytes, name: &'a str, stated: Option<&'static Encoding>) -> Result<Self> {
        let (stream, progress) = bytes.stream();
        // This decoder lets a byte-order mark overrule its encoding.
        let decoder = stated.unwrap_or(UTF_8).new_decoder();
        let mut window = Self {
            name,
            stream,
            progress,
            chunk: Vec::new(),
            decoder,
            text: String::new(),
            start: 0,
            line: 1,
            at_end: false,
        };
        window.read(CHUNK_BYTES)?;
        window.decode()?;
        Ok(window)
    }

    pub fn rest(&self) -> &str {
        &self.text[self.start..]
    }

    pub fn advance(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.line += lines;
    }

    /// Lengthens `rest`: by as much as it holds, so that trying a long row again and again stays linear.
    pub fn extend(&mut self) -> Result<()> {
        self.text.drain(..std::mem::take(&mut self.start));
        self.read(CHUNK_BYTES.max(self.text.len()))?;
        self.decode()
    }

    pub fn progress(&self) -> u64 {
        self.progress.get()
    }

    pub fn encoding(&self) -> &'static str {
        self.decoder.encoding().name()
    }

    fn read(&mut self, bytes: usize) -> Result<()> {
        self.chunk.reserve(bytes);
        let count = self.stream.by_ref().take(bytes as u64).read_to_end(&mut self.chunk);
        self.at_end = count.map_err(|error| unreadable(self.name, &error))? < bytes;
        Ok(())
    }

    fn decode(&mut self) -> Result<()> {
        let decoder = &mut self.decoder;
        self.text.reserve(decoder.max_utf8_buffer_length_without_replacement(self.chunk.len()).unwrap_or(0));
        let (result, _) = decoder.decode_to_string_without_replacement(&self.chunk, &mut self.text, self.at_end);
        self.chunk.clear();
        if result == DecoderResult::InputEmpty {
            return Ok(());
        }
        Err(Error::refused(format!("the bytes here are not valid {}", self.encoding()))
            .at(format!("{}, line {}", self.name, self.line + line_ends(self.rest())))
            .hint(
                "name the file's encoding in read.encoding, such as \"windows-1252\" (elsewhere: --read); if that is \
                 right already, the file is cut off or mixes encodings",
            ))
    }
}
