//! Collects the tables of a web page. Their rows are numbered through the whole page.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::damaged;
use super::sheet::{Budget, Cell, Sheet, without_float_noise};
use crate::error::Result;
use crate::read::table::NativeType;
use crate::read::values::number::is_number;

#[derive(Default)]
struct OpenTable {
    sheet: Sheet,
    line: Option<u64>,
    cell: Option<Cell>,
    /// The cell's `x:num`, which is exact where its text is rounded.
    number: Option<String>,
}

#[derive(Default)]
struct Page {
    /// Tables are often nested for the sake of layout. The innermost is the last.
    open: Vec<OpenTable>,
    closed: Vec<Sheet>,
    line: u64,
    in_code: bool,
    budget: Budget,
}

pub fn sheets(text: &str, name: &str) -> Result<Vec<Sheet>> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
        page.take(token).map_err(|error| error.at(format!("{name}, line {}", page.line)))?;
    }
    if !page.open.is_empty() {
        return Err(damaged("web page", "a table is not closed").at(name));
    }
    Ok(page.closed)
}

impl Page {
    fn take(&mut self, token: Token) -> Result<()> {
        if matches!(&token, Token::StartTag(tag) if tag.name.as_slice() == b"table") {
            self.budget.spend(size_of::<OpenTable>())?;
            let sheet = Sheet::named(format!("table {}", self.open.len() + self.closed.len() + 1));
            self.open.push(OpenTable { sheet, ..OpenTable::default() });
        }
        let Some(table) = self.open.last_mut() else { return Ok(()) };
        match token {
            Token::StartTag(tag) => match tag.name.as_slice() {
                b"tr" => table.end_row(&mut self.budget)?,
                b"td" | b"th" => {
                    table.end_cell(&mut self.budget)?;
                    table.start_cell(&tag);
                }
                b"br" | b"p" | b"div" => table.write(['\n']),
                b"script" | b"style" => self.in_code = true,
                _ => {}
            },
            Token::EndTag(tag) => match tag.name.as_slice() {
                b"td" | b"th" => table.end_cell(&mut self.budget)?,
                b"tr" => table.end_row(&mut self.budget)?,
                b"table" => {
                    table.end_row(&mut self.budget)?;
                    self.closed.extend(self.open.pop().map(|table| table.sheet));
                    return Ok(());
                }
                b"script" | b"style" => self.in_code = false,
                _ => {}
            },
            Token::String(text) if !self.in_code => {
                table.write(
                    String::from_utf8_lossy(&text).chars().map(|c| if c.is_ascii_whitespace() { ' ' } else { c }),
                );
            }
            _ => {}
        }
        if table.cell.is_some() && table.line.is_none() {
            self.line += 1;
            table.line = Some(self.line);
        }
        Ok(())
    }
}

impl OpenTable {
    fn start_cell(&mut self, tag: &StartTag<()>) {
        let attribute = |name: &str| {
            let (_, value) = tag.attributes.iter().find(|(key, _)| key.as_slice() == name.as_bytes())?;
            str::from_utf8(value).ok().map(str::trim)
        };
        let further =
            |name| attribute(name).and_then(|span| span.parse::<u32>().ok()).map_or(0, |span| span.saturating_sub(1));
        let cell = Cell { across: further("colspan") as usize, down: further("rowspan").into(), ..Cell::EMPTY };
        self.number = attribute("x:num").filter(|number| number.parse::<f64>().is_ok()).map(str::to_owned);
        self.cell = Some(cell);
    }

    /// Runs of spaces count as one, as on the screen.
    fn write(&mut self, text: impl IntoIterator<Item = char>) {
        let Some(cell) = &mut self.cell else { return };
        for c in text {
            if c != ' ' || !cell.text.ends_with([' ', '\n']) {
                cell.text.push(c);
            }
        }
    }

    fn end_cell(&mut self, budget: &mut Budget) -> Result<()> {
        let Some(mut cell) = self.cell.take() else { return Ok(()) };
        // SAP pads with spaces that do not break.
        cell.text = cell.text.replace('\u{a0}', " ").trim().into();
        cell.native_type = NativeType::Untyped;
        // A date's `x:num` is its serial number, and an ID's lacks the zeros: those are taken as shown.
        if let Some(number) = self.number.take().filter(|number| number.contains('.') && is_number(&cell.text)) {
            cell.text = without_float_noise(&number);
            cell.native_type = NativeType::Float;
        }
        self.sheet.add(None, cell, budget)
    }

    fn end_row(&mut self, budget: &mut Budget) -> Result<()> {
        self.end_cell(budget)?;
        self.line.take().map_or(Ok(()), |line| self.sheet.end_row(line, budget))
    }
}
