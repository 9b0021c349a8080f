//! Runs a query's rival plans, for Compare and Predict: at once if they are small, else one by one in a worker.

use crate::app::Effect;
use crate::app::work::{self, Lane, Reply, Request, Work};
use crate::replay::QueryRun;
use crate::scenario::Refusal;
use crate::study::plan_quiz::{self, Question};
use crate::study::rivals::{self, Rival};

#[derive(Clone)]
pub struct Contest {
    pub rivals: Vec<Rival>,
    /// The IO of the first so many.
    pub counts: Vec<Result<u64, Refusal>>,
    pub is_counting: bool,
    /// Once the counting is over.
    pub quiz: PlanQuiz,
}

#[derive(Clone, Default)]
pub struct PlanQuiz {
    pub questions: Vec<Question>,
    /// To the first so many. A question that was only revealed has none.
    pub answers: Vec<Option<usize>>,
    /// The question on show. After the last comes the score.
    pub turn: usize,
}

impl Contest {
    pub(super) fn start(run: &QueryRun, effects: &mut Vec<Effect>) -> Contest {
        let (query, rivals) = (&run.planned.query, rivals::all(&run.planned));
        let count = |rival: &Rival| match run.planned.with(rival.pins.on(&query.options)) {
            Ok(planned) => Some(work::run_if_quick(&planned, false)?.map(|outcome| outcome.io().total())),
            Err(unplanned) => Some(Err(unplanned.refusal)),
        };
        let counts: Vec<_> = rivals.iter().map_while(count).collect();
        let is_counting = counts.len() < rivals.len() && run.planned.unrunnable_table().is_none();
        let mut contest = Contest { rivals, counts, is_counting, quiz: PlanQuiz::default() };
        if is_counting {
            let rest = contest.rivals[contest.counts.len()..].iter().map(|rival| rival.pins.clone()).collect();
            effects.push(Effect::Start(Lane::Compare, Request::new(query.clone(), Work::CountPlans(rest))));
        } else {
            contest.set_questions(run);
        }
        contest
    }

    pub(super) fn hear(&mut self, reply: Reply, run: &QueryRun, effects: &mut Vec<Effect>) {
        match reply {
            Reply::Progress(_) => return,
            Reply::PlanCounted(count) => self.counts.push(count),
            other => self.counts.resize(self.rivals.len(), Err(other.failure())),
        }
        if self.counts.len() >= self.rivals.len() {
            self.cancel(run, effects);
        }
    }

    /// Keeps what has been counted.
    pub(super) fn cancel(&mut self, run: &QueryRun, effects: &mut Vec<Effect>) {
        self.stop(effects);
        self.set_questions(run);
    }

    pub(super) fn stop(&mut self, effects: &mut Vec<Effect>) {
        if std::mem::take(&mut self.is_counting) {
            effects.push(Effect::Stop(Lane::Compare));
        }
    }

    fn set_questions(&mut self, run: &QueryRun) {
        let counts: Vec<Option<u64>> = self.counts.iter().map(|count| count.clone().ok()).collect();
        self.quiz.questions = plan_quiz::questions(run, &self.rivals, &counts);
    }
}

impl PlanQuiz {
    pub fn question(&self) -> Option<&Question> {
        self.questions.get(self.turn)
    }

    pub fn is_answered(&self) -> bool {
        self.turn < self.answers.len()
    }

    pub fn score(&self) -> usize {
        self.questions.iter().zip(&self.answers).filter(|(question, given)| **given == Some(question.answer)).count()
    }

    pub(super) fn answer(&mut self, choice: usize) {
        if !self.is_answered() && self.question().is_some_and(|question| choice < question.choices.len()) {
            self.answers.push(Some(choice));
        }
    }

    /// A hall answers aloud, so a presenter may reveal an answer without giving one.
    pub(super) fn step(&mut self, forward: bool, is_presenting: bool) {
        match (forward, self.is_answered()) {
            (true, true) => self.turn += 1,
            (true, false) if is_presenting && self.question().is_some() => self.answers.push(None),
            (true, false) => {}
            (false, _) => self.turn = self.turn.saturating_sub(1),
        }
    }
}
