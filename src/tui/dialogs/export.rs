//! Writes the current view, with its filter and sort, to a file.

use std::path::PathBuf;

use super::chooser::{Choice, Chooser};
use super::prompt::Prompt;
use super::waiting::wait_for;
use crate::backend::{ExistingFile, Query};
use crate::model::words::counted;
use crate::tui::render::text::StyledLine;
use crate::tui::state::context::{Action, Context};
use crate::tui::widgets::form::Field;

pub fn export(title: &str, query: Query) -> Prompt {
    let words: Vec<&str> =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = format!("{}.xlsx", words.join("-").to_lowercase());
    let about = StyledLine::plain(
        "Every row of this view, as filtered and sorted. A name that ends in .xlsx makes a workbook, any other a CSV \
         file. The file goes into the workspace's folder, unless you give a whole path.",
    );
    let fields = vec![Field::new("file", "File", "").required().wide(60).holding(&name)];
    Prompt::new(("Export", "export"), about, fields, move |form, cx| {
        let query = query.clone();
        let file = cx.workspace.folder().join(form.value("file").trim());
        let target = file.clone();
        wait_for(
            "Exporting",
            cx,
            move |backend| backend.export_would_replace(&target),
            move |would_replace, cx| {
                if would_replace {
                    let replace =
                        Choice::new("Replace it", "", move |cx| write(query, file, ExistingFile::Replace, cx));
                    cx.open(Chooser::confirming("This file is already there", "Choose another name", replace));
                } else {
                    write(query, file, ExistingFile::Keep, cx);
                }
            },
        );
        Ok(())
    })
}

fn write(query: Query, file: PathBuf, existing: ExistingFile, cx: &mut Context) {
    let name = file.display().to_string();
    wait_for(
        "Exporting",
        cx,
        move |backend| backend.export(&query, &file, existing),
        move |rows, cx| {
            cx.actions.push(Action::CloseAll);
            cx.tell(format!("Exported {} to {name}", counted(rows, "row")));
        },
    );
}
