//! Writes CSV to a file or to standard output.

use std::fs::File;
use std::io::{self, Write};

use super::formulas::Guard;
use super::sink::{Sink, SinkError};
use crate::model::value::{Text, Type};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct CsvSink {
    writer: csv::Writer<Box<dyn Write + Send>>,
    kinds: Vec<Type>,
    guard: Guard,
}

impl CsvSink {
    pub fn to_file(mut file: File, columns: &[(Text, Type)], guard: Guard) -> Result<Self, SinkError> {
        file.write_all(BYTE_ORDER_MARK.as_bytes())?;
        Self::new(Box::new(file), columns, guard)
    }

    pub fn to_stdout(columns: &[(Text, Type)], guard: Guard) -> Result<Self, SinkError> {
        Self::new(Box::new(UntilClosed(io::stdout())), columns, guard)
    }

    fn new(out: Box<dyn Write + Send>, columns: &[(Text, Type)], guard: Guard) -> Result<Self, SinkError> {
        let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
        write_row(&mut writer, columns.iter().map(|(name, _)| (name.as_str(), Type::Text)), guard)?;
        Ok(Self { writer, kinds: columns.iter().map(|(_, kind)| *kind).collect(), guard })
    }
}

impl Sink for CsvSink {
    fn row(&mut self, values: &[Text]) -> Result<(), SinkError> {
        let cells = values.iter().map(Text::as_str).zip(self.kinds.iter().copied());
        Ok(write_row(&mut self.writer, cells, self.guard)?)
    }

    fn finish(mut self: Box<Self>) -> Result<(), SinkError> {
        Ok(self.writer.flush()?)
    }
}

fn write_row<'a>(
    writer: &mut csv::Writer<impl Write>,
    cells: impl Iterator<Item = (&'a str, Type)>,
    guard: Guard,
) -> csv::Result<()> {
    for (value, kind) in cells {
        writer.write_field(guard(value, kind).as_bytes())?;
    }
    writer.write_record(None::<&[u8]>)
}

/// A reader that has seen enough, such as `head`, is no error.
struct UntilClosed(io::Stdout);

impl Write for UntilClosed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(outcome: io::Result<T>, if_closed: T) -> io::Result<T> {
    outcome.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(if_closed) } else { Err(error) })
}
