//! Opens a web page or an XML spreadsheet, and chooses among its tables.

use std::io::Read;
use std::ops::ControlFlow;

use encoding_rs::Encoding;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{MessageParser, MimeHeaders};

use super::sheet::Sheet;
use super::sniff::{Markup, START_BYTES};
use super::{damaged, html, too_large, xml};
use crate::error::{Error, Result};
use crate::model::words::quoted;
use crate::read::bytes::{Bytes, unreadable};
use crate::read::header::{self, Search, Sought};
use crate::read::limits;
use crate::read::options::ReadOptions;
use crate::read::table::{Layout, Table, Visit};
use crate::read::text::TextWindow;

struct Headed {
    sheet: Sheet,
    /// 0 when it has none.
    header_line: u64,
    headers: Vec<String>,
}

pub struct DocumentTable {
    markup: Markup,
    size: u64,
    /// One, but for a list that starts a new table on each page.
    parts: Vec<Headed>,
    layout: Layout,
}

pub fn open(
    bytes: &Bytes,
    markup: Markup,
    name: &str,
    sought: Sought<'_>,
    options: &ReadOptions,
) -> Result<DocumentTable> {
    let mut content = Vec::new();
    let limit = limits::WORKBOOK_MEMORY_BYTES;
    let (stream, size) = bytes.stream();
    stream.take(limit + 1).read_to_end(&mut content).map_err(|error| unreadable(name, &error))?;
    if content.len() as u64 > limit {
        return Err(too_large("the document", limit).at(name));
    }
    let mut sheets = match markup {
        Markup::Xml => xml::sheets(&decoded(content, None, name, options)?, name)?,
        Markup::Html => html::sheets(&decoded(content, None, name, options)?, name)?,
        Markup::Mhtml => html::sheets(&pages(&content, name, options)?, name)?,
    };
    let several = sheets.len() > 1;
    if let Some(stated) = &options.sheet {
        let all = names(sheets.iter());
        sheets.retain(|sheet| header::folded(&sheet.name) == header::folded(stated));
        if sheets.is_empty() {
            let message = format!("there is no sheet {} (read.sheet)", quoted(stated));
            return Err(Error::refused(message).at(name).hint(format!("the file has {all}")));
        }
    }
    let parts = choose(sheets, markup, sought, options).map_err(|error| error.at(name))?;
    let workbook = markup == Markup::Xml;
    let layout = Layout {
        name: name.to_owned(),
        headers: parts[0].headers.clone(),
        workbook,
        sheet_among_several: (several && workbook).then(|| parts[0].sheet.name.clone()),
        may_hold_totals: true,
        ..Layout::default()
    };
    Ok(DocumentTable { markup, size: size.get(), parts, layout })
}

/// The HTML parts of a MIME message, one after the other.
fn pages(content: &[u8], name: &str, options: &ReadOptions) -> Result<String> {
    let broken = |why| damaged("MHTML file", why).at(name);
    let message = MessageParser::default().parse(content).ok_or_else(|| broken("it has no parts"))?;
    let mut text = String::new();
    for part in message.parts.iter().filter(|part| part.is_content_type("text", "html")) {
        // The parser's own text has invalid bytes replaced, so the part is decoded again.
        let raw = content.get(part.offset_body as usize..part.offset_end as usize);
        let body = raw.and_then(|raw| match part.encoding {
            mail_parser::Encoding::None => Some(raw.to_vec()),
            mail_parser::Encoding::Base64 => base64_decode(raw),
            mail_parser::Encoding::QuotedPrintable => quoted_printable_decode(raw),
        });
        let encoded = part.content_transfer_encoding().is_some_and(|way| !way.ends_with("bit") && way != "binary");
        let body =
            body.filter(|_| !(encoded && part.is_encoding_problem)).ok_or_else(|| broken("a part is not whole"))?;
        let charset = part.content_type().and_then(|kind| kind.attribute("charset"));
        text.push_str(&decoded(body, charset, name, options)?);
    }
    Ok(text)
}

fn decoded(content: Vec<u8>, charset: Option<&str>, name: &str, options: &ReadOptions) -> Result<String> {
    let start = String::from_utf8_lossy(&content[..content.len().min(START_BYTES as usize)]).to_ascii_lowercase();
    let declared = ["encoding=", "charset="].iter().find_map(|key| {
        let label = start.split_once(key)?.1.trim_start_matches(['"', '\'']);
        label.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).next()
    });
    // SAP declares UTF-16 in files that are UTF-8. What is truly UTF-16 has a byte-order mark.
    let declared =
        charset.or(declared).and_then(|label| Encoding::for_label(label.as_bytes())).map(Encoding::output_encoding);
    let mut window = TextWindow::open(&Bytes::Memory(content.into()), name, options.stated_encoding().or(declared))?;
    while !window.at_end {
        window.extend()?;
    }
    Ok(window.rest().to_owned())
}

/// The tables that fit best: at least one.
fn choose(sheets: Vec<Sheet>, markup: Markup, sought: Sought<'_>, options: &ReadOptions) -> Result<Vec<Headed>> {
    let mut found = Vec::new();
    for sheet in sheets {
        if let Some(names) = &options.header {
            let headers = names.iter().map(|name| header::tidy(name)).collect();
            found.push(((true, 0), Headed { sheet, header_line: 0, headers }));
            continue;
        }
        let mut search = Search::new(sought);
        let mut offered = 0;
        let _ = sheet.walk(0, &mut |row| {
            offered += 1;
            let goes_on = search.offer((), row) && offered < limits::HEADER_LINES;
            Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        if let Some((score, header)) = search.finish() {
            let headed = Headed { sheet, header_line: header.line, headers: header.cells };
            found.push(((score.complete, score.matched), headed));
        }
    }
    let empty = || Error::refused("the web page or XML holds no table").hint("check the export that wrote it");
    let best @ (complete, _) = found.iter().map(|(rank, _)| *rank).max().ok_or_else(empty)?;
    let mut parts: Vec<_> = found.into_iter().filter(|(rank, _)| *rank == best).map(|(_, part)| part).collect();
    let alike = parts.iter().all(|part| part.header_line > 0 && part.headers == parts[0].headers);
    let is_proposal = matches!(sought, Sought::AnyTable) && markup == Markup::Xml && options.header.is_none();
    if !complete || is_proposal {
        parts.truncate(if alike && !is_proposal { parts.len() } else { 1 });
    } else if parts.len() > 1 && (markup == Markup::Xml || !alike) {
        let all = names(parts.iter().map(|part| &part.sheet));
        return Err(Error::refused(format!("several tables could be meant: {all}")).hint("name one with read.sheet"));
    }
    Ok(parts)
}

fn names<'a>(sheets: impl Iterator<Item = &'a Sheet>) -> String {
    sheets.take(20).map(|sheet| quoted(&sheet.name)).collect::<Vec<_>>().join(", ")
}

impl Table for DocumentTable {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>> {
        for part in &self.parts {
            let flow = part.sheet.walk(self.size, &mut |row| {
                let is_data = row.line > part.header_line && !header::is_repeat(row, &self.layout.headers);
                if is_data { visit(row) } else { Ok(ControlFlow::Continue(())) }
            })?;
            if flow.is_break() {
                break;
            }
        }
        let header = match self.parts[0].header_line {
            0 => "no header".to_owned(),
            line => format!("header on line {line}"),
        };
        Ok(vec![self.markup.to_string(), names(self.parts.iter().map(|part| &part.sheet)), header])
    }

    fn titles(&self) -> Result<Vec<String>> {
        let mut titles = Vec::new();
        let _ = self.parts[0].sheet.walk(0, &mut |row| {
            if row.line >= self.parts[0].header_line {
                return Ok(ControlFlow::Break(()));
            }
            titles.push(row.cells().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" "));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(titles)
    }
}
