//! Runs long work on the page's thread in short turns, so that the page can redraw between them.

use js_sys::Date;
use std::rc::{Rc, Weak};
use std::time::Duration;
use yew::platform::{spawn_local, time::sleep};

const TURN_MILLISECONDS: f64 = 40.0;

/// A handle to running work. Dropping the handle stops the work.
pub struct BackgroundTask {
    _is_wanted: Rc<()>,
}

pub struct Turns {
    task: Weak<()>,
    turn_began: f64,
}

impl BackgroundTask {
    /// Starts the work. `on_end` receives its result, unless the task has been dropped.
    pub fn start<T>(
        work: impl AsyncFnOnce(Turns) -> Option<T> + 'static,
        on_end: impl FnOnce(T) + 'static,
    ) -> BackgroundTask {
        let is_wanted = Rc::new(());
        let task = Rc::downgrade(&is_wanted);
        spawn_local(async move {
            // The action that started the work may have used up a turn already, so the first `go_on` always yields.
            let made = work(Turns { task: task.clone(), turn_began: 0.0 }).await;
            if let Some(made) = made.filter(|_| task.strong_count() > 0) {
                on_end(made);
            }
        });
        BackgroundTask { _is_wanted: is_wanted }
    }
}

impl Turns {
    /// Yields to the browser if the current turn is over. Returns `None` if the task has been dropped.
    pub async fn go_on(&mut self) -> Option<()> {
        if Date::now() - self.turn_began > TURN_MILLISECONDS {
            sleep(Duration::ZERO).await;
            self.turn_began = Date::now();
        }
        self.task.upgrade().map(drop)
    }
}
