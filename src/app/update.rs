//! The one place where the state changes.

use super::address::View;
use super::change::Change;
use super::homework::{self, Part};
use super::library::Write;
use super::progress::Progress;
use super::session::LessonState;
use super::work::Lane;
use super::{
    Action, Dialog, Effect, State, download, editing, importing, navigation, player, presenting, progress, query,
    teaching,
};
use crate::scenario::{Book, Convention};
use crate::study::lessons;
use crate::study::quiz;

pub fn update(state: &mut State, action: Action) -> Vec<Effect> {
    let may_enter = matches!(action, Action::Show(_) | Action::Navigated(_) | Action::Lesson(_));
    if let Some(action) = query::intercept(state, action) {
        apply(state, action);
    }
    if may_enter && state.view == View::Homework {
        homework::enter(state);
    }
    settle(state);
    std::mem::take(&mut state.effects)
}

fn apply(state: &mut State, action: Action) {
    match action {
        Action::Navigated(fragment) => navigation::follow(state, &fragment),
        Action::AddressPauseOver => state.navigation.end_pause(),
        Action::TablesStored(text) => {
            state.library.read(&text);
            teaching::hear_other_tab(state);
        }
        Action::ProgressStored(text) => state.progress.done.extend(Progress::read(&text).done),
        Action::TablesSaved(why, text) => {
            state.library.written(why, text.as_deref());
            if why == Write::Materials {
                teaching::hear_storage(state, text.is_some());
            }
            // Room may have been made.
            if why == Write::Tidying && state.library.is_unsaved() {
                editing::save(state);
            }
        }
        Action::Reply(Lane::Run, reply) => state.session.hear(reply, &mut state.effects),
        Action::Reply(Lane::Compare, reply) => state.compare.hear(reply, &mut state.effects),
        Action::Reply(Lane::Proof, reply) => state.homework.proving.hear(reply, &mut state.effects),
        Action::Reply(Lane::File, reply) => download::hear(state, reply),

        Action::Show(view) => state.show(view),
        Action::OpenDialog(dialog) => set_dialog(state, Some(dialog)),
        Action::CloseDialog => set_dialog(state, None),
        Action::Present(is_on) => presenting::set(state, is_on),
        Action::NextLanguage => {
            state.language = state.language.next();
            state.effects.push(Effect::RememberLanguage(state.language));
        }
        Action::ToggleData => state.layout.shows_data = !state.layout.shows_data,
        Action::ToggleMore => state.layout.shows_more = !state.layout.shows_more,
        Action::ToggleCode => state.layout.shows_code = !state.layout.shows_code,
        Action::Say(message) => state.message = Some(message),
        Action::Dismiss if state.message.is_none() => state.library.dismiss_warning(),
        Action::Dismiss => state.message = None,
        Action::FieldAccepted => {
            state.message = None;
            state.undo.end_typing();
        }

        Action::Step { forward, size } if state.layout.is_presenting => presenting::step(state, forward, size),
        Action::Step { forward, size } => player::step(state, forward, size),
        Action::Seek(step) => player::seek(state, step),
        Action::Follow(row) => state.session.follow(row),
        Action::StepSize(size) => state.player.chosen_step_size = Some(size),
        Action::TogglePlay => player::toggle(state),
        Action::Speed(speed) => state.player.speed = speed,
        Action::Tick => player::tick(state),

        Action::Lesson(lesson) => editing::open_lesson(state, lesson),
        Action::Query(action) => query::apply(state, action),
        Action::Try => editing::try_lessons_change(state),
        Action::Load(scenario) => {
            let lesson = lessons::all().find(|lesson| lesson.scenario() == *scenario);
            editing::open(state, *scenario, lesson);
            state.show(View::Watch);
        }
        Action::Change(change) => change_setting(state, change),
        Action::Book(book) => choose_book(state, book),
        Action::Undo => editing::undo(state),
        Action::OpenSaved { id } => editing::open_saved(state, &id),
        Action::RenameSaved { id, name } => state.effects.push(state.library.rename(&id, &name)),
        Action::DeleteSaved { id } => {
            teaching::forget(state, &id);
            state.effects.push(state.library.delete(&id));
        }
        Action::Import(action) => importing::apply(state, action),
        Action::Cancel if state.compare.comparison.is_some() => state.compare.stop(&mut state.effects),
        Action::Cancel => state.session.cancel(&mut state.effects),
        Action::RunAgain if state.compare.comparison.is_some() => state.compare.forget(&mut state.effects),
        Action::RunAgain => state.session.run_again(&mut state.effects),
        Action::Download(what) => download::start(state, what),
        Action::Teach(action) => teaching::apply(state, action),

        Action::Compare { on_cluster } => {
            state.compare.forget(&mut state.effects);
            state.compare.on_cluster = on_cluster;
        }
        Action::OpenVariant(variant) => {
            editing::open(state, variant.of(&state.session.scenario), state.session.lesson());
            state.show(View::Watch);
        }
        Action::Homework(action) => homework::apply(state, action),
        Action::GuessTotal(total) => {
            state.message = None;
            if let Some(quiz) = &mut state.predict.quiz {
                quiz.guess_total(total);
            }
        }
        Action::Answer(choice) => {
            if let Some(quiz) = &mut state.predict.quiz {
                quiz.answer(choice);
            }
        }
        Action::SameProblemAgain => state.predict.start_again(),
        Action::FreshProblem { seed } => {
            editing::open(state, quiz::fresh_problem(&state.session.scenario, seed), None);
            state.predict.seed = seed;
        }
    }
}

/// Brings what follows from the state into line with it.
fn settle(state: &mut State) {
    teaching::settle(state);
    match state.view {
        _ if state.query.is_some() => query::settle(state),
        View::Predict => state.predict.show(&mut state.session),
        View::Compare => state.compare.show(&state.session, &mut state.effects),
        View::Watch | View::Homework => {}
    }
    let is_solving = state.view == View::Homework && state.homework.part == Part::Solve;
    let puzzle = (is_solving && !state.session.scenario.algorithm().on_cluster()).then(|| state.puzzle());
    state.homework.proving.show(puzzle, &mut state.effects);
    state.player.is_playing &= state.session.run().is_some() || state.session.is_running() || state.query.is_some();
    progress::keep_up(state);
    navigation::keep_up(state);
}

fn change_setting(state: &mut State, change: Change) {
    if state.view == View::Homework { homework::change(state, change) } else { editing::change(state, change) }
}

/// A lesson takes the book's letters, and keeps the way of counting that its words are about.
fn choose_book(state: &mut State, book: Book) {
    state.book = book;
    state.effects.push(Effect::RememberBook(book));
    let own = state.session.scenario.convention;
    let is_taught = matches!(state.session.standing(), Some(LessonState::AsTaught | LessonState::AsTried))
        && state.teaching.writing.is_none();
    let switches = if is_taught && state.view != View::Homework { own } else { Convention::of(book) };
    change_setting(
        state,
        Change::Convention(Convention { book, result_rows_per_page: own.result_rows_per_page, ..switches }),
    );
}

fn set_dialog(state: &mut State, dialog: Option<Dialog>) {
    state.dialog = dialog;
    state.message = None;
    state.player.is_playing = false;
    state.importing.queue.clear();
}
