//! Where translated rows go.

use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::backend::browse::export_target::{ExistingFile, check_export_target, export_would_replace};
use crate::backend::workspace::session::Session;
use crate::error::{Error, Result};
use crate::export::SheetWriter;
use crate::model::value::Text;

#[derive(Clone, Debug)]
pub enum TranslateTo {
    /// In the form that its name asks for, as for an export.
    File(PathBuf, ExistingFile),
    /// As CSV.
    StandardOutput,
    /// See [`Translated::json`](super::translator::Translated::json).
    Json,
}

pub enum Output {
    Sheet(SheetWriter),
    Json { file: BufWriter<File>, names: Vec<Text>, is_empty: bool },
}

impl TranslateTo {
    /// The input is never written, under any of its names.
    pub(super) fn check(&self, session: &mut Session, input: &Path) -> Result<()> {
        let identity = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()));
        let output = if let Self::File(file, _) = self { file } else { Path::new("/dev/stdout") };
        if identity(input).is_some() && identity(input) == identity(output) {
            let error = Error::usage("the output is the file that is to be translated");
            return Err(error.at(input.display().to_string()).hint("write to another name"));
        }
        let Self::File(file, existing) = self else { return Ok(()) };
        export_would_replace(session, file).map_err(|error| error.hint("write to another name"))?;
        check_export_target(session, file, *existing)
            .map_err(|error| error.hint("write to another name, or replace it with --force"))
    }

    pub(super) fn open(&self, names: Vec<Text>) -> Result<Output> {
        Ok(match self {
            Self::File(file, _) => Output::Sheet(SheetWriter::for_copy(Some(file), &names)?),
            Self::StandardOutput => Output::Sheet(SheetWriter::for_copy(None, &names)?),
            Self::Json => {
                let mut file = BufWriter::new(tempfile::tempfile().map_err(spill_failed)?);
                file.write_all(b"[").map_err(spill_failed)?;
                Output::Json { file, names, is_empty: true }
            }
        })
    }
}

impl Output {
    pub fn row(&mut self, cells: &[Text]) -> Result<()> {
        match self {
            Self::Sheet(writer) => writer.row(cells),
            Self::Json { file, names, is_empty } => {
                if !std::mem::take(is_empty) {
                    file.write_all(b",").map_err(spill_failed)?;
                }
                serde_json::to_writer(file, &names.iter().zip(cells).collect::<IndexMap<_, _>>()).map_err(spill_failed)
            }
        }
    }

    /// For JSON, the file that holds it.
    pub fn finish(self) -> Result<Option<File>> {
        match self {
            Self::Sheet(writer) => writer.finish().map(|_| None),
            Self::Json { mut file, .. } => {
                file.write_all(b"]").and_then(|()| file.rewind()).map_err(spill_failed)?;
                file.into_inner().map(Some).map_err(spill_failed)
            }
        }
    }
}

fn spill_failed(error: impl std::fmt::Display) -> Error {
    Error::environment(format!("cannot use the spill folder: {error}"))
        .at(std::env::temp_dir().display().to_string())
        .hint("make room there, or name another folder in TMPDIR")
}
