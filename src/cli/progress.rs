//! The progress bar, on standard error and only where that is a terminal.

use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::backend::Progress;
use crate::model::words::{grouped, printable};

const WITH_TOTAL: &str = "{prefix} [{bar:30}] {percent}%  {msg}  {eta} left";
const WITHOUT_TOTAL: &str = "{prefix} {spinner} {msg}";

/// The bar of the step that is under way.
#[derive(Clone, Default)]
pub struct ProgressMeter(Arc<Mutex<Option<(String, ProgressBar)>>>);

impl ProgressMeter {
    pub fn show(&self, progress: &Progress) {
        let (step, done, total, rows) = match progress {
            Progress::Working { step, done, total, rows } => (step, *done, *total, *rows),
            Progress::Waiting { holder } => return self.say(&format!("waiting for {holder}; Ctrl+C cancels")),
        };
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, bar)) = current.take_if(|(shown, _)| shown != step) {
            bar.finish_and_clear();
        }
        let (_, bar) = current.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(if total > 0 { WITH_TOTAL } else { WITHOUT_TOTAL });
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
            (step.clone(), ProgressBar::new(total).with_style(style).with_prefix(printable(step)))
        });
        bar.set_position(done);
        bar.set_message(format!("{} rows", grouped(rows)));
    }

    /// A line that cannot wait for the command's report.
    pub fn say(&self, line: &str) {
        self.clear();
        let _ = writeln!(std::io::stderr(), "{}", printable(line));
    }

    pub fn clear(&self) {
        if let Some((_, bar)) = self.0.lock().unwrap_or_else(PoisonError::into_inner).take() {
            bar.finish_and_clear();
        }
    }
}
