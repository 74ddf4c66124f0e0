//! Writes a file under a name that the steward chooses: the current view, or anything else.

use std::path::{Path, PathBuf};

use super::chooser::{Choice, Chooser};
use super::prompt::Prompt;
use super::waiting::wait_for;
use crate::backend::{Backend, ExistingFile, Query};
use crate::error::Result;
use crate::model::words::counted;
use crate::tui::render::text::StyledLine;
use crate::tui::state::context::{Action, Context};
use crate::tui::widgets::form::Field;

/// Writes the file, and returns the words that stand before its name in the notice.
pub trait Writer: Fn(&mut Backend, &Path, ExistingFile) -> Result<String> + Clone + Send + 'static {}
impl<F: Fn(&mut Backend, &Path, ExistingFile) -> Result<String> + Clone + Send + 'static> Writer for F {}

pub fn export(title: &str, query: Query) -> Prompt {
    save_as("Export", "Every row of this view, as filtered and sorted.", title, move |backend, file, existing| {
        Ok(format!("Exported {} to", counted(backend.export(&query, file, existing)?, "row")))
    })
}

/// The file's name is proposed from the words of `subject`.
pub fn save_as(title: &str, about: &str, subject: &str, writer: impl Writer) -> Prompt {
    let words: Vec<&str> =
        subject.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = format!("{}.xlsx", words.join("-").to_lowercase());
    let about = StyledLine::plain(format!(
        "{about} A name that ends in .xlsx makes a workbook, .parquet a Parquet file, any other a CSV file. The file \
         goes into the workspace's folder, unless you give a whole path."
    ));
    let fields = vec![Field::new("file", "File", "").required().wide(60).holding(&name)];
    Prompt::new((title, "save"), about, fields, move |form, cx| {
        let writer = writer.clone();
        let file = cx.workspace.folder().join(form.value("file").trim());
        let target = file.clone();
        wait_for(
            "Saving",
            cx,
            move |backend| backend.export_would_replace(&target),
            move |would_replace, cx| {
                if would_replace {
                    let replace =
                        Choice::new("Replace it", "", move |cx| write(writer, file, ExistingFile::Replace, cx));
                    cx.open(Chooser::confirming("This file is already there", "Choose another name", replace));
                } else {
                    write(writer, file, ExistingFile::Keep, cx);
                }
            },
        );
        Ok(())
    })
}

fn write(writer: impl Writer, file: PathBuf, existing: ExistingFile, cx: &mut Context) {
    let name = file.display().to_string();
    wait_for(
        "Saving",
        cx,
        move |backend| writer(backend, &file, existing),
        move |done, cx| {
            cx.actions.push(Action::CloseAll);
            cx.tell(format!("{done} {name}"));
        },
    );
}
