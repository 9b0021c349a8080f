//! The one place where the state changes.

use super::action::Action;
use super::address::View;
use super::change::Change;
use super::effect::{Effect, Write};
use super::state::calculator::CalculatorTab;
use super::state::progress::Progress;
use super::state::session::LessonState;
use super::state::{BOOK_KEY, Dialog, LANGUAGE_KEY, State};
use super::teaching::Purpose;
use super::work::WorkerSlot;
use super::{
    calculator, download, editing, history, importing, labs, lecture, opening, practice, presenting, side_by_side,
    stepping, teaching,
};
use crate::data::Choice;
use crate::replay::{Position, QueryView};
use crate::scenario::{Book, Convention};
use crate::study::{databases, lessons};

pub fn update(state: &mut State, action: Action) -> Vec<Effect> {
    let may_enter = matches!(
        action,
        Action::Show(_) | Action::Navigated(_) | Action::Returned { .. } | Action::Lesson(_) | Action::Entry(_)
    );
    // A script can seek, and a user can paste or drop a table, while the start screen is shown.
    if matches!(action, Action::Seek(_) | Action::Import(_)) && state.dialog.is_none() {
        history::set_start(state, false);
    }
    let is_in_background = matches!(
        action,
        Action::Tick
            | Action::AddressPauseOver
            | Action::Reply(..)
            | Action::ProgressStored(_)
            | Action::TablesSaved(..)
    );
    if !is_in_background {
        stepping::end_glide(state);
    }
    apply(state, action);
    if state.view == View::Calculator && state.session.query().is_some() {
        state.show(View::Watch);
    } else if may_enter && state.view == View::Calculator {
        calculator::enter(state);
    }
    settle(state);
    std::mem::take(&mut state.effects.waiting)
}

fn apply(state: &mut State, action: Action) {
    match action {
        Action::Navigated(fragment) => opening::follow(state, &fragment),
        Action::Returned { fragment, has_saved_document } => opening::return_to(state, &fragment, has_saved_document),
        Action::AddressPauseOver => state.navigation.end_pause(),
        Action::TablesStored(text) => teaching::handle_other_tab(state, &text),
        Action::ProgressStored(text) => state.progress.done.extend(Progress::read(&text).done),
        Action::TablesSaved(why, text) => {
            state.library.written(why, text.as_deref());
            if why == Write::Documents {
                teaching::handle_storage_result(state, text.is_some());
            }
            // Deleting an entry may have freed enough space for the unsaved tables.
            if why == Write::RenameOrDelete && state.library.is_unsaved() {
                editing::save(state);
            }
        }
        Action::Reply(WorkerSlot::Run, reply) => state.session.handle_reply(reply, &mut state.effects),
        Action::Reply(WorkerSlot::Compare, reply) => state.compare.handle_reply(reply, &mut state.effects),
        Action::Reply(WorkerSlot::Slides, reply) => lecture::handle_reply(state, reply),
        Action::Reply(WorkerSlot::Proof, reply) => state.calculator.proving.handle_reply(reply, &mut state.effects),
        Action::Reply(WorkerSlot::File, reply) => download::handle_reply(state, reply),

        Action::Show(view) => {
            history::add_entry(state);
            state.show(view);
        }
        Action::ShowQuery(view) => editing::show_query(state, view),
        Action::ShowStart => {
            history::set_start(state, true);
            state.labs.sitting = None;
            state.dialog = None;
        }
        Action::OpenDialog(dialog) => set_dialog(state, Some(dialog)),
        Action::CloseDialog => set_dialog(state, None),
        Action::Present(is_on) => presenting::set(state, is_on),
        Action::NextLanguage => {
            state.language = state.language.next();
            state.effects.push(Effect::Remember(LANGUAGE_KEY, state.language.code().into()));
        }
        Action::ToggleData if state.shows_parts() => {
            history::add_entry(state);
            state.show(View::Watch);
            state.layout.shows_data = true;
        }
        Action::ToggleData => state.layout.shows_data = !state.layout.shows_data,
        Action::ToggleMore => state.layout.shows_more = !state.layout.shows_more,
        Action::ToggleCode => state.layout.shows_code = !state.layout.shows_code,
        Action::ShowRealCode(is_real) => state.layout.shows_real_code = is_real,
        Action::Say(message) => state.message = Some(message),
        Action::Dismiss if state.message.is_none() => state.library.dismiss_warning(),
        Action::Dismiss => state.message = None,
        Action::FieldAccepted => {
            state.message = None;
            state.undo.end_typing();
        }

        Action::Step { forward, size } if state.layout.is_presenting || state.shows_parts() => {
            presenting::step(state, forward, size)
        }
        Action::Step { forward, size } => stepping::step(state, forward, size),
        Action::Seek(step) => stepping::seek(state, step),
        Action::Follow(row) => state.session.follow(row),
        Action::AskWhy(row) => {
            state.player.is_playing = false;
            state.session.ask_why(row);
        }
        Action::StepSize(size) => state.player.chosen_step_size = Some(size),
        Action::TogglePlay => stepping::toggle(state),
        Action::Speed(speed) => state.player.speed = speed,
        Action::Tick => stepping::tick(state),
        Action::EndGlide => {}
        Action::ToggleSingleSteps => stepping::toggle_single_steps(state),

        Action::Lesson(lesson) => editing::open_lesson(state, lesson),
        Action::Entry(entry) => lecture::open(state, entry, 0),
        Action::BesideLesson => side_by_side::with_lesson(state),
        Action::BesideVariant(variant) => side_by_side::with_variant(state, variant),
        Action::ToQuery if state.session.query().is_some() => {}
        Action::ToQuery => editing::switch_kind(state),
        Action::QueryTables => editing::query_tables(state),
        Action::OpenJoin(place) => editing::open_join(state, place),
        Action::OpenLocalJoin(machine) => editing::open_local_join(state, machine),
        Action::ToDistributedJoin => opening::return_to_parent(state),
        Action::OpenDatabase(at) => editing::open(state, databases::open(at).into(), None, Position::START),
        Action::Try => editing::try_lessons_change(state),
        Action::Load(scenario) => {
            let lesson = lessons::course().find(|lesson| lesson.scenario() == scenario);
            state.session.run.take_if(|_| state.session.scenario == scenario);
            editing::open(state, scenario, lesson, Position::START);
            state.show(View::Watch);
        }
        Action::Change(change) => change_setting(state, change),
        Action::TakeAdvice(change) => {
            history::add_entry(state);
            change_setting(state, change);
        }
        Action::Book(book) => choose_book(state, book),
        Action::Undo => editing::undo(state),
        Action::OpenSaved { id } => open_saved(state, &id),
        Action::RenameSaved { id, name } => state.effects.push(state.library.rename(&id, &name)),
        Action::DeleteSaved { id } => {
            teaching::forget(state, &id);
            state.effects.push(state.library.delete(&id));
        }
        Action::Import(action) => importing::apply(state, action),
        Action::Cancel if state.compare.has_begun() => _ = state.effects.stop(WorkerSlot::Compare),
        Action::Cancel => state.session.cancel(&mut state.effects),
        Action::RunAgain if state.compare.has_begun() => state.compare.forget(&mut state.effects),
        Action::RunAgain => state.session.run_again(&mut state.effects),
        Action::Download(what) => download::start(state, what),
        Action::Teach(action) => teaching::apply(state, action),

        Action::Compare { on_cluster } => {
            state.compare.forget(&mut state.effects);
            state.compare.on_cluster = on_cluster;
        }
        Action::OpenVariant(variant) if state.lecture.shown.is_some() => lecture::open_variant(state, variant),
        Action::OpenVariant(variant) => calculator::open_variant(state, variant),
        Action::Calculator(action) => calculator::apply(state, action),
        Action::Practice(action) => practice::apply(state, action),
        Action::Lab(action) => labs::apply(state, action),
    }
}

/// Updates everything that is derived from the state. It runs after every action.
fn settle(state: &mut State) {
    state.session.show_as(if state.view == View::Watch { state.query_view } else { QueryView::Plan });
    teaching::settle(state);
    lecture::settle(state);
    if state.view == View::Compare {
        state.compare.show(&state.session, &mut state.effects);
    }
    practice::settle(state);
    if state.shows_labs() && state.labs.edited.is_none() {
        labs::edit_latest(state);
    }
    let is_solving =
        state.view == View::Calculator && state.calculator.part == CalculatorTab::Solve && !state.is_on_cluster();
    let puzzle = is_solving.then(|| state.puzzle()).flatten();
    state.calculator.proving.show(puzzle, &mut state.effects);
    state.player.is_playing &= state.session.run.is_some() || state.session.is_running();
    if !state.navigation.is_paused {
        editing::save_typing(state);
    }
    history::keep_up(state);
}

fn open_saved(state: &mut State, id: &str) {
    if let Some((_, scenario)) = state.library.find(Some(id)) {
        editing::leave(state);
        editing::choose_view(state, &scenario, None);
        editing::start(state, scenario, None, Position::START, Some(id));
    } else if let Some(document) = state.library.document(id).cloned() {
        teaching::open(state, document, Purpose::Watch);
    }
}

fn change_setting(state: &mut State, change: Change) {
    if state.view == View::Calculator { calculator::change(state, change) } else { editing::change(state, change) }
}

/// Sets the textbook.
/// A lesson takes the textbook's notation, but keeps the counting convention that its text describes.
fn choose_book(state: &mut State, book: Book) {
    (state.book, state.teaching.brief.book) = (book, book);
    state.effects.push(Effect::Remember(BOOK_KEY, book.word().into()));
    if let Some(shown) = state.lecture.shown.clone() {
        return lecture::show(state, shown.at, shown.slide, state.part());
    }
    let Some(own) = state.session.join().map(|join| join.convention) else { return };
    let is_taught = matches!(state.session.lesson_state(), Some(LessonState::Original | LessonState::Experiment))
        && state.teaching.writing.is_none();
    let switches = if is_taught && state.view != View::Calculator { own } else { Convention::of(book) };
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
