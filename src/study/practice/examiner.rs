//! The examiner follows an exercise from its start, with a student's moves. An exercise is a plain function that calls
//! `Examiner::ask` at each decision, so showing it, reloading it and grading it are all the same replay.

use super::desk::{Desk, Spot, Tile};
use crate::text::{MistakeName, Phrase, PracticeRule};

pub const MOST_DECISIONS: usize = 20;
/// The move of a presenter who shows the answer without choosing one.
pub const REVEAL: &str = "?";
/// The decisions that are kept free for each kind of move that is still to come.
const KEPT_PER_SKILL: usize = 2;

/// A kind of move. Once the student has made it correctly `streak` times in a row, its repeats are automatic.
pub struct Skill {
    pub name: &'static str,
    pub streak: usize,
    /// The hint. Skills that share a question share it, so that it does not reveal which move is due.
    pub rule: PracticeRule,
}

/// What the student sees at a decision.
pub struct Prompt {
    pub question: Phrase,
    pub buttons: Vec<Phrase>,
    pub desk: Desk,
}

/// Why a move is wrong, and what it would cause.
#[derive(Clone)]
pub struct Fault {
    pub mistake: MistakeName,
    pub reason: Phrase,
    pub harm: Harm,
}

#[derive(Clone)]
pub enum Harm {
    /// The reason says all that is known.
    Unstated,
    /// These rows would be missing from the result. If there are none, the move is harmless only by luck.
    Lost(Vec<Tile>),
    /// These rows would be in the result twice.
    Repeated(Vec<Tile>),
    /// These rows would be in the result, and must not be.
    Added(Vec<Tile>),
    ExtraIo(u64),
}

/// The decision that waits for the student.
pub struct OpenDecision {
    pub prompt: Prompt,
    pub rule: PracticeRule,
    /// A move is recorded as its position in this list. A right move has no fault.
    pub options: Vec<(Spot, Option<Fault>)>,
    /// The wrong moves that the student has tried at this decision, in order.
    pub tried: Vec<usize>,
}

/// A move that was made for the student: what they would have been asked, and the answer.
pub struct AutomaticMove {
    pub prompt: Prompt,
    pub answer: Spot,
}

/// What a student's moves amount to.
#[derive(Default)]
pub struct Standing {
    /// The decisions that have been completed, and those of them that were right at the first try.
    pub made: usize,
    pub right: usize,
    /// The decisions in all, if the student makes no further mistake.
    pub total: usize,
    pub mistakes: Vec<MistakeName>,
    /// The moves that were made automatically since the student's last move.
    pub automatic: Vec<AutomaticMove>,
    /// The rule behind the last move, if a presenter revealed that move.
    pub revealed: Option<PracticeRule>,
    /// Whether some move is not possible in this exercise. Such a move and all later moves are ignored.
    pub has_impossible_move: bool,
    /// `None` if the exercise is finished.
    pub open: Option<OpenDecision>,
}

pub struct Examiner<'a> {
    moves: std::slice::Iter<'a, String>,
    /// Whether the moves have run out. The engine's own moves then finish the exercise, to count its decisions.
    is_past_moves: bool,
    skills_in_all: usize,
    /// Each skill that has been asked, with the number of times in a row that it was right.
    pub streaks: Vec<(&'static str, usize)>,
    pub standing: Standing,
}

impl Fault {
    pub fn new(mistake: MistakeName, reason: impl Into<Phrase>, harm: Harm) -> Option<Fault> {
        Some(Fault { mistake, reason: reason.into(), harm })
    }
}

impl OpenDecision {
    pub fn position(&self, spot: Spot) -> Option<usize> {
        self.options.iter().position(|(own, _)| *own == spot)
    }

    /// The fault of the student's last move, if that move was wrong.
    pub fn last_fault(&self) -> Option<&Fault> {
        self.options[*self.tried.last()?].1.as_ref()
    }
}

impl Standing {
    /// The percentage of all the decisions that were right at the first try.
    pub fn score(&self) -> u32 {
        ((100 * self.right + self.total / 2) / self.total.max(1)) as u32
    }
}

impl<'a> Examiner<'a> {
    pub fn new(moves: &'a [String], skills_in_all: usize) -> Examiner<'a> {
        let (streaks, standing) = Default::default();
        Examiner { moves: moves.iter(), is_past_moves: false, skills_in_all, streaks, standing }
    }

    /// An examiner that makes every move itself.
    pub fn rehearsing(skills_in_all: usize) -> Examiner<'a> {
        Examiner { is_past_moves: true, ..Examiner::new(&[], skills_in_all) }
    }

    /// Returns the move that was made. `own` is the engine's move, and `judge` accepts every move that is as good.
    pub fn ask(
        &mut self,
        skill: &Skill,
        options: &[Spot],
        own: Spot,
        judge: impl Fn(Spot) -> Option<Fault>,
        prompt: impl FnOnce() -> Prompt,
    ) -> Spot {
        let judge = |spot: Spot| if spot == own { None } else { judge(spot) };
        if !self.is_due(skill) {
            if !self.is_past_moves && self.moves.len() == 0 {
                self.standing.automatic.push(AutomaticMove { prompt: prompt(), answer: own });
            }
            return own;
        }
        if options.iter().all(|&spot| judge(spot).is_none()) {
            return own;
        }
        self.standing.total += 1;
        let mut tried = Vec::new();
        let made = if self.is_past_moves { None } else { self.take_moves(skill, options, own, &judge, &mut tried) };
        self.note(skill, tried.is_empty() && (made.is_none() || self.standing.revealed.is_none()));
        if made.is_none() && !std::mem::replace(&mut self.is_past_moves, true) {
            let options = options.iter().map(|&spot| (spot, judge(spot))).collect();
            self.standing.open = Some(OpenDecision { prompt: prompt(), rule: skill.rule.clone(), options, tried });
        }
        made.unwrap_or(own)
    }

    /// Like `ask`, for a decision whose only options are its `count` buttons.
    pub fn ask_with_buttons(
        &mut self,
        skill: &Skill,
        count: usize,
        own: usize,
        judge: impl Fn(usize) -> Option<Fault>,
        prompt: impl FnOnce() -> Prompt,
    ) {
        let judge = |spot| if let Spot::Button(button) = spot { judge(button) } else { None };
        self.ask(skill, &(0..count).map(Spot::Button).collect::<Vec<_>>(), Spot::Button(own), judge, prompt);
    }

    /// Like `ask`, for a decision among `count` numbered places. Returns the place that was chosen.
    pub fn ask_for_place(
        &mut self,
        skill: &Skill,
        count: u32,
        own: u32,
        judge: impl Fn(u32) -> Option<Fault>,
        prompt: impl FnOnce() -> Prompt,
    ) -> u32 {
        let place = |spot| if let Spot::Place(place) = spot { place } else { own };
        let options: Vec<Spot> = (0..count).map(Spot::Place).collect();
        place(self.ask(skill, &options, Spot::Place(own), |spot| judge(place(spot)), prompt))
    }

    pub fn finish(mut self) -> Standing {
        self.standing.has_impossible_move |= self.moves.next().is_some();
        self.standing
    }

    /// A skill's first decision is always asked, so a rare and hard move is never made automatically.
    fn is_due(&self, skill: &Skill) -> bool {
        let kept = KEPT_PER_SKILL * self.skills_in_all.saturating_sub(self.streaks.len());
        match self.streaks.iter().find(|(name, _)| *name == skill.name) {
            Some(&(_, streak)) => streak < skill.streak && self.standing.total + kept < MOST_DECISIONS,
            None => self.standing.total < MOST_DECISIONS,
        }
    }

    /// Takes the student's moves up to the first right one.
    fn take_moves(
        &mut self,
        skill: &Skill,
        options: &[Spot],
        own: Spot,
        judge: &dyn Fn(Spot) -> Option<Fault>,
        tried: &mut Vec<usize>,
    ) -> Option<Spot> {
        let standing = &mut self.standing;
        for given in &mut self.moves {
            standing.revealed = None;
            if given == REVEAL {
                (standing.made, standing.revealed) = (standing.made + 1, Some(skill.rule.clone()));
                return Some(own);
            }
            let Some(at) = given.parse::<usize>().ok().filter(|&at| at < options.len()) else {
                standing.has_impossible_move = true;
                return None;
            };
            let Some(fault) = judge(options[at]) else {
                (standing.made, standing.right) = (standing.made + 1, standing.right + usize::from(tried.is_empty()));
                return Some(options[at]);
            };
            if !tried.contains(&at) {
                standing.mistakes.push(fault.mistake);
            }
            tried.push(at);
        }
        None
    }

    fn note(&mut self, skill: &Skill, is_right: bool) {
        match self.streaks.iter_mut().find(|(name, _)| *name == skill.name) {
            Some((_, streak)) => *streak = if is_right { *streak + 1 } else { 0 },
            None => self.streaks.push((skill.name, usize::from(is_right))),
        }
    }
}
