//! An activity is an exercise or a challenge, on built-in tables or on the user's own. A seed makes a problem from it.

use super::challenges::queries::{QueryChallenge, QueryProblem};
use super::challenges::tuning::{Tuning, TuningChallenge};
use super::exercises::{self, Exercise, Recipe};
use super::{challenges, dealer};
use crate::query::sql::is_among;
use crate::scenario::{Algorithm, JoinKind, JoinScenario, Scenario};
use crate::text::{ActivityName, MistakeName, Phrase, PracticeText};
use std::rc::Rc;

/// The score, out of 100, at which an activity is passed.
pub const PASS_MARK: u32 = 75;
/// The ids of the two challenges that are made from the user's own join or query.
const OWN_JOIN: &str = "own-join";
const OWN_QUERY: &str = "own-query";

pub struct Activity {
    pub id: String,
    /// The position of the activity's track in the course.
    pub track: usize,
    pub name: Phrase,
    pub kind: ActivityKind,
    /// As much of the user's scenario as the activity uses.
    pub own: Option<Scenario>,
}

pub enum ActivityKind {
    Exercise(&'static Recipe),
    Tuning(TuningChallenge),
    Query(QueryChallenge),
}

pub enum PracticeProblem {
    Exercise(Box<Exercise>),
    Tuning(Rc<Tuning>),
    Query(Box<QueryProblem>),
}

/// The mark for one attempt.
#[derive(Default)]
pub struct Marking {
    /// The score out of 100.
    pub score: u32,
    pub is_finished: bool,
    pub mistakes: Vec<MistakeName>,
    pub has_impossible_move: bool,
}

thread_local! {
    static BUILT_IN: Vec<Rc<Activity>> = {
        let exercises = exercises::ALL.into_iter().map(|recipe| Activity::of_recipe(recipe, None));
        let mut all: Vec<Rc<Activity>> = exercises.chain(challenges::built_in()).map(Rc::new).collect();
        all.sort_by_key(|activity| activity.track);
        all
    };
}

impl PartialEq for Activity {
    fn eq(&self, other: &Activity) -> bool {
        self.id == other.id && self.own == other.own
    }
}

impl Activity {
    /// The built-in activities, track by track.
    pub fn all() -> Vec<Rc<Activity>> {
        BUILT_IN.with(Vec::clone)
    }

    pub fn find(id: &str) -> Option<Rc<Activity>> {
        Activity::all().into_iter().find(|activity| activity.id == id)
    }

    fn of_recipe(recipe: &'static Recipe, own: Option<Scenario>) -> Activity {
        let (id, name) = (recipe.id.to_owned(), recipe.name.clone().phrase());
        Activity { id, track: recipe.track, name, kind: ActivityKind::Exercise(recipe), own }
    }

    /// The exercise that is closest to a scenario.
    pub fn id_for(scenario: &Scenario) -> &'static str {
        let join = match scenario {
            Scenario::Join(join) => join,
            Scenario::Query(query) => {
                let uses = |keywords| query.sql.split_whitespace().any(|word| is_among(word, keywords));
                let known = [("LEFT RIGHT FULL", "outer-join"), ("EXISTS", "exists")];
                return known.into_iter().find(|(keywords, _)| uses(keywords)).map_or("inner-join", |(_, id)| id);
            }
        };
        match (join.algorithm(), join.join) {
            (_, JoinKind::Left | JoinKind::Right | JoinKind::Full) => "outer-join",
            (_, JoinKind::Semi | JoinKind::Anti) => "exists",
            (Algorithm::SimpleNestedLoop, _) => "simple-loop",
            (Algorithm::PageNestedLoop | Algorithm::BlockNestedLoop, _) => "block-loop",
            (Algorithm::IndexNestedLoop, _) => "index-join",
            (Algorithm::SortMerge, _) => "merge-join",
            (Algorithm::Hash, _) => "hash-join",
            (Algorithm::GraceHash | Algorithm::HybridHash, _) => "grace",
            (Algorithm::ReduceSide, _) => "reduce-side",
            (Algorithm::SecondarySort, _) => "secondary-sort",
            (Algorithm::MapSide, _) => "map-side",
            (Algorithm::BucketMap | Algorithm::SortMergeBucket | Algorithm::PrejoinedScan, _) => "bucket-join",
            (Algorithm::Spark, _) => "spark-shuffle",
            (Algorithm::Distributed, _) if join.distributed().is_some_and(|it| it.strategy.needs_whole_tables()) => {
                "semijoin"
            }
            (Algorithm::Distributed, _) => "send-rows",
        }
    }

    /// The ids and names of the activities that a scenario of this kind might make.
    pub fn offered_for(scenario: &Scenario) -> Vec<(&'static str, Phrase)> {
        if scenario.query().is_some() {
            return vec![(OWN_QUERY, ActivityName::OwnQuery.phrase())];
        }
        let recipes = exercises::ALL.into_iter().filter(|recipe| recipe.needs.is_some());
        recipes
            .map(|it| (it.id, it.name.clone().phrase()))
            .chain([(OWN_JOIN, ActivityName::OwnJoin.phrase())])
            .collect()
    }

    /// Keeps as much of the user's scenario as the activity needs. `on_own` then makes the activity from it.
    pub fn part_of(id: &str, scenario: &Scenario) -> Result<Scenario, Phrase> {
        match scenario.join().filter(|_| id != OWN_JOIN) {
            Some(join) => dealer::excerpt(join).map(Scenario::from).ok_or(PracticeText::NeedsOneKeyColumn.phrase()),
            None => Ok(scenario.clone()),
        }
    }

    /// An activity on the user's own tables. The error says what the tables lack.
    pub fn on_own(id: &str, own: Scenario) -> Result<Activity, Phrase> {
        let challenge = |name: ActivityName, track, kind| Activity {
            id: id.to_owned(),
            track,
            name: name.phrase(),
            kind,
            own: Some(own.clone()),
        };
        let recipe = exercises::ALL.into_iter().find(|recipe| recipe.id == id);
        match (id, &own, recipe.and_then(|recipe| Some((recipe, recipe.needs.clone()?)))) {
            (OWN_JOIN, Scenario::Join(join), _) => {
                Ok(challenge(ActivityName::OwnJoin, 1, ActivityKind::Tuning(TuningChallenge::of_own(join)?)))
            }
            (OWN_QUERY, Scenario::Query(query), _) => {
                Ok(challenge(ActivityName::OwnQuery, 0, ActivityKind::Query(QueryChallenge::of_own(query)?)))
            }
            (_, Scenario::Join(join), Some((recipe, needs))) => match recipe.exercise(0, Some(join)) {
                Some(_) => Ok(Activity::of_recipe(recipe, Some(own.clone()))),
                None => Err(PracticeText::Unsuitable { needs: needs.phrase() }.phrase()),
            },
            _ => Err(PracticeText::NotOnOwnTables.phrase()),
        }
    }

    pub fn is_exercise(&self) -> bool {
        matches!(self.kind, ActivityKind::Exercise(_))
    }

    pub fn problem(&self, seed: u32) -> PracticeProblem {
        match &self.kind {
            ActivityKind::Exercise(recipe) => {
                let own: Option<&JoinScenario> = self.own.as_ref().and_then(Scenario::join).map(|join| &**join);
                // A seed can be unlucky with tables that barely suit the exercise.
                let exercise = recipe.exercise(seed, own).or_else(|| recipe.exercise(0, own));
                PracticeProblem::Exercise(Box::new(exercise.expect("seed 0 was tried when the activity was made")))
            }
            ActivityKind::Tuning(challenge) => PracticeProblem::Tuning(challenge.variant(seed)),
            ActivityKind::Query(challenge) => PracticeProblem::Query(Box::new(challenge.problem(seed))),
        }
    }
}

impl PracticeProblem {
    /// An exercise scores the percentage of its decisions that were right at the first try. A challenge scores 100 once
    /// any try has reached its goal.
    pub fn mark(&self, moves: &[String]) -> Marking {
        let of_tries = |tries: Vec<Option<Option<MistakeName>>>| {
            let is_finished = tries.contains(&Some(None));
            let has_impossible_move = tries.contains(&None);
            let mistakes = tries.into_iter().flatten().flatten().collect();
            Marking { score: 100 * u32::from(is_finished), is_finished, mistakes, has_impossible_move }
        };
        match self {
            PracticeProblem::Exercise(exercise) => {
                let (standing, _) = exercise.replay(moves);
                Marking {
                    score: standing.score(),
                    is_finished: standing.open.is_none(),
                    mistakes: standing.mistakes,
                    has_impossible_move: standing.has_impossible_move,
                }
            }
            PracticeProblem::Tuning(tuning) => {
                of_tries(moves.iter().map(|it| Some(tuning.mistake(tuning.trial(it)?))).collect())
            }
            PracticeProblem::Query(problem) => of_tries(moves.iter().map(|sql| Some(problem.mistake(sql))).collect()),
        }
    }
}

impl Marking {
    pub fn is_passed(&self) -> bool {
        self.is_finished && self.score >= PASS_MARK
    }
}
