//! The reader and the writer, driven through their public surface with files as users save them.

#[allow(dead_code)]
#[path = "../support/deadline.rs"]
mod deadline;

mod conventions;
mod databases;
mod export;
mod fixture;
mod forms;
mod limits;
mod lists;
mod merged_cells;
mod properties;
mod proposals;
mod spellings;
mod text;
mod totals;
mod workbooks;
