//! Work that the steward waits for, with its progress and a way to cancel.

use ratatui::layout::Rect;

use crate::backend::Backend;
use crate::error::Result;
use crate::tui::commands::{Command, Scope};
use crate::tui::jobs::Task;
use crate::tui::render::canvas::Canvas;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::progress;

type Then<T> = Box<dyn FnOnce(Result<T>, &mut Context)>;

struct Waiting<T> {
    title: &'static str,
    task: Task<T>,
    then: Option<Then<T>>,
    /// A cancel waits for the answer too.
    is_answer_owed: bool,
}

/// After a failure the dialog underneath is still there, to try again from.
pub fn wait_for<T: Send + 'static>(
    title: &'static str,
    cx: &mut Context,
    work: impl FnOnce(&mut Backend) -> Result<T> + Send + 'static,
    then: impl FnOnce(T, &mut Context) + 'static,
) {
    let task = cx.jobs.run(work);
    let then = |answer: Result<T>, cx: &mut Context| match answer {
        Ok(value) => then(value, cx),
        Err(error) => cx.fail(&error),
    };
    cx.open(Waiting { title, task, then: Some(Box::new(then)), is_answer_owed: false });
}

/// For work of which a part stands after a cancel, so that its answer must be shown all the same.
pub fn wait_to_the_end<T: Send + 'static>(
    title: &'static str,
    cx: &mut Context,
    work: impl FnOnce(&mut Backend) -> Result<T> + Send + 'static,
    then: impl FnOnce(Result<T>, &mut Context) + 'static,
) {
    let task = cx.jobs.run(work);
    cx.open(Waiting { title, task, then: Some(Box::new(then)), is_answer_owed: true });
}

impl<T: 'static> View for Waiting<T> {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Waiting]
    }

    fn must_wait(&self, _command: Option<Command>, _cx: &Context) -> bool {
        true
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        if command == Command::Back && self.is_answer_owed {
            self.task.cancel();
        } else if command == Command::Back {
            self.then = None;
            cx.close();
            cx.warn("Cancelled");
        }
    }

    fn sync(&mut self, cx: &mut Context) {
        let Some(answer) = self.task.finished() else { return };
        cx.close();
        if let Some(then) = self.then.take() {
            then(answer, cx);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let inside = canvas.dialog(area, self.title, 1);
        canvas.line(inside, &progress::line(self.task.report(), inside.width.into()));
    }
}
