//! A job's progress as one line: its share, rate and time left, or who holds the lock that it waits for.

use std::time::Duration;

use crate::backend::Progress;
use crate::model::words::{counted, grouped};
use crate::tui::jobs::ProgressReport;
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;

/// A rate over less time than this is noise.
const SETTLED: Duration = Duration::from_millis(300);

pub fn line(report: Option<ProgressReport>, room: usize) -> StyledLine {
    let Some(ProgressReport { progress, elapsed }) = report else { return StyledLine::of(Slot::Muted, "working…") };
    let (step, done, total, rows) = match progress {
        Progress::Waiting { holder } => {
            return StyledLine::of(Slot::Warning, text::cut(&format!("waiting for {holder}"), room));
        }
        Progress::Working { step, done, total, rows } => (step, done, total, rows),
    };
    let share = (total > 0).then(|| (done as f64 / total as f64).min(1.0));
    let mut figures = Vec::new();
    match share {
        Some(share) => figures.push(format!("{:.0}%", share * 100.0)),
        None if rows > 0 => figures.push(counted(rows, "row")),
        None => {}
    }
    if elapsed >= SETTLED {
        let seconds = elapsed.as_secs_f64();
        if rows > 0 {
            figures.push(format!("{} rows/s", grouped((rows as f64 / seconds) as u64)));
        }
        if let Some(share) = share
            && share > 0.0
        {
            figures.push(time_left(seconds / share - seconds));
        }
    }
    let figures = StyledLine::plain(format!(" {}", figures.join(", ")));
    let step = StyledLine::of(Slot::Muted, text::cut(&format!("{step} "), room.saturating_sub(figures.width())));
    let cells = room.saturating_sub(step.width() + figures.width()).min(30);
    let bar = share.map_or_else(StyledLine::default, |share| {
        let filled = (share * cells as f64) as usize;
        StyledLine::of(Slot::Good, "█".repeat(filled)).and(Slot::Muted, "░".repeat(cells - filled))
    });
    step.then(bar).then(figures)
}

fn time_left(seconds: f64) -> String {
    if seconds < 100.0 { format!("{:.0} s left", seconds.ceil()) } else { format!("{:.0} min left", seconds / 60.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_shows_its_share_its_rate_and_the_time_left() {
        let progress = Progress::Working { step: "reading".into(), done: 25, total: 100, rows: 500_000 };
        let line = line(Some(ProgressReport { progress, elapsed: Duration::from_secs(2) }), 46);
        assert_eq!(line.text(), "reading ██░░░░░░ 25%, 250,000 rows/s, 6 s left");
    }
}
