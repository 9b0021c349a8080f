//! The round of Predict that is under way.

use super::session::Session;
use crate::data::Side;
use crate::scenario::Scenario;
use crate::study::quiz::Quiz;

#[derive(Clone, Default)]
pub struct Predict {
    pub seed: u32,
    /// While Predict is on show.
    pub quiz: Option<Quiz>,
    /// The scenario and the seed that the latest quiz was drawn from.
    problem: Option<(Scenario, u32)>,
    /// The latest quiz, while the user looks at something else.
    aside: Option<Quiz>,
}

impl Predict {
    pub(super) fn put_aside(&mut self) {
        self.aside = self.quiz.take().or(self.aside.take());
    }

    pub(super) fn start_again(&mut self) {
        (self.quiz, self.aside) = (None, None);
    }

    /// Takes up the quiz that was put aside if it is about this same problem, and else draws one.
    pub(super) fn show(&mut self, session: &mut Session) {
        let Some(run) = session.run() else { return };
        let quiz = self.quiz.get_or_insert_with(|| {
            let mut problem = (Scenario::clone(&session.scenario), self.seed);
            // A link does not carry them.
            Side::BOTH.into_iter().for_each(|side| problem.0.tables[side].notices.clear());
            let is_same = self.problem.replace(problem.clone()) == Some(problem);
            self.aside.take().filter(|_| is_same).unwrap_or_else(|| Quiz::new(run, self.seed))
        });
        session.step = quiz.step(run);
    }
}
