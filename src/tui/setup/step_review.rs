//! A review that leads on to the next step once it is committed.

use ratatui::layout::Rect;

use crate::backend::Change;
use crate::tui::commands::{Command, Scope};
use crate::tui::dialogs::Review;
use crate::tui::keys::Key;
use crate::tui::render::canvas::Canvas;
use crate::tui::state::context::{Action, Context, View};

type Then = Box<dyn FnOnce(&mut Context)>;

struct StepReview {
    review: Review,
    then: Option<Then>,
}

/// `reason` is offered for the log. A review that is cancelled drops `then`.
pub fn review(change: Change, reason: &str, cx: &mut Context, then: impl FnOnce(&mut Context) + 'static) {
    let mut review = Review::of(change);
    review.paste(reason, cx);
    cx.open(StepReview { review, then: Some(Box::new(then)) });
}

impl View for StepReview {
    fn scopes(&self) -> Vec<Scope> {
        self.review.scopes()
    }

    fn obstacle(&self, command: Command, cx: &Context) -> Option<&'static str> {
        self.review.obstacle(command, cx)
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        self.review.run(command, cx);
    }

    fn must_wait(&self, command: Option<Command>, cx: &Context) -> bool {
        self.review.must_wait(command, cx)
    }

    fn has_the_lock(&self) -> bool {
        self.review.has_the_lock()
    }

    fn type_key(&mut self, key: Key) {
        self.review.type_key(key);
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        self.review.paste(text, cx);
    }

    fn sync(&mut self, cx: &mut Context) {
        self.review.sync(cx);
        // A review closes all dialogs when, and only when, it has gone through.
        if let Some(then) = self.then.take_if(|_| cx.actions.iter().any(|action| matches!(action, Action::CloseAll))) {
            then(cx);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        self.review.draw(canvas, area, cx);
    }

    fn hint(&self, command: Command, cx: &Context) -> Option<&'static str> {
        self.review.hint(command, cx)
    }
}
