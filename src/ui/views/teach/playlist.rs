//! The playlist editor.

use super::{button, choosable, options, slide_editor, uses};
use crate::app::teaching::TeachAction;
use crate::app::{Action, State};
use crate::data::{Choice, Shared};
use crate::study::lessons::{Document, Entry, Playlist, PlaylistSlide, SlideKind, lectures};
use crate::text::{LectureText, Teach};
use crate::ui::context::{PageContext, use_page};
use crate::ui::views::convention::BookChooser;
use crate::ui::widgets::{DeleteButton, Field, IconButton, Labelled, Select, When, icon};
use std::rc::Rc;
use yew::prelude::*;

pub fn playlists(page: &PageContext, state: &Shared<State>) -> Html {
    let mut playlists: Vec<_> = state.library.playlists().collect();
    let open = state.teaching.playlist.as_ref();
    playlists.extend(open.filter(|open| playlists.iter().all(|saved| saved.id != open.id)).cloned());
    let titles: Vec<_> =
        playlists.iter().map(|playlist| page.say(Document::Playlist(playlist.clone()).title())).collect();
    let chosen = playlists.iter().position(|playlist| open.is_some_and(|open| open.id == playlist.id)).unwrap_or(0);
    html! {
        <>
            <p class="muted">{ page.say(Teach::PlaylistHint) }</p>
            <div class="toolbar">
                { button(page, Teach::NewPlaylist, TeachAction::NewPlaylist) }
                <BookChooser id="playlist-book" book={state.book} />
                if playlists.len() > 1 {
                    <Select
                        name={page.say(Teach::Playlists)}
                        options={titles}
                        {chosen}
                        on_choose={page.send(move |at: usize| Action::Teach(TeachAction::ChoosePlaylist(playlists[at].clone())))}
                    />
                }
            </div>
            if let Some(playlist) = open {
                <OnePlaylist key={&*playlist.id} {playlist} state={state.clone()} />
            }
            <h3>{ page.say(LectureText::ReadyLectures) }</h3>
            <ul class="listed ready">{ for lectures::all().iter().map(|lecture| to_copy(page, lecture)) }</ul>
            if let Some(Document::Playlist(linked)) = state.document().filter(|it| is_only_linked(state, it)) {
                <ul class="listed">{ to_copy(page, linked) }</ul>
            }
        </>
    }
}

fn is_only_linked(state: &State, playlist: &Document) -> bool {
    state.library.document(playlist.id()) != Some(playlist) && lectures::find(playlist.id()).as_ref() != Some(playlist)
}

/// Renders a playlist that is not the user's own, which they can use as it is or copy.
fn to_copy(page: &PageContext, playlist: &Rc<Playlist>) -> Html {
    let document = Document::Playlist(playlist.clone());
    html! {
        <li>
            <b>{ page.say(document.title()) }</b>
            { uses(page, &document) }
            { button(page, Teach::Copy, TeachAction::CopyPlaylist(playlist.clone())) }
        </li>
    }
}

fn changed(playlist: &Playlist, change: impl FnOnce(&mut Playlist)) -> Action {
    let mut playlist = playlist.clone();
    change(&mut playlist);
    Action::Teach(TeachAction::ChangePlaylist(playlist))
}

#[derive(Properties, PartialEq)]
struct OnePlaylistProps {
    playlist: Rc<Playlist>,
    state: Shared<State>,
}

/// What the editor remembers between renders: the slide whose fields are open, and the entry that was removed last.
#[derive(Clone, Default)]
struct Editing {
    open_slide: Option<usize>,
    taken_out: Option<(usize, Entry)>,
}

#[function_component]
fn OnePlaylist(OnePlaylistProps { playlist, state }: &OnePlaylistProps) -> Html {
    let (page, picked, editing) = (&use_page(), use_state(|| None), use_state(Editing::default));
    let others: Vec<_> = choosable(state).into_iter().filter(|lesson| !playlist.has_lesson(&lesson.id)).collect();
    let (to_name, choices, language) = (playlist.clone(), options(page, &others, 1), page.language);
    let accept = move |title| Ok(Some(changed(&to_name, |playlist| playlist.title.rewrite(language, title))));
    let chosen = others.iter().position(|lesson| Some(lesson) == picked.as_ref());
    let add = chosen.map(|at| page.click(changed(playlist, |it| it.entries.push(Entry::Lesson(others[at].clone())))));
    let on_choose = move |at: usize| picked.set(at.checked_sub(1).map(|at| others[at].clone()));
    let is_absent =
        |entry: &Entry| entry.lesson().map_or(!playlist.entries.contains(entry), |it| !playlist.has_lesson(&it.id));
    let put_back = editing.taken_out.as_ref().filter(|(_, entry)| is_absent(entry) && !playlist.is_full()).map(|(at, entry)| {
        let action = changed(playlist, |playlist| playlist.entries.insert(playlist.entries.len().min(*at), entry.clone()));
        html! { <button type="button" onclick={page.click(action)}>{ page.say(Teach::PutBack { title: entry.title() }) }</button> }
    });
    let mut entries: Vec<Html> =
        (0..playlist.entries.len()).map(|at| entry(page, state, playlist, at, &editing)).collect();
    // The way back is offered where the entry was, because a long list does not fit on the screen.
    if let Some((button, (at, _))) = put_back.zip(editing.taken_out.as_ref()) {
        entries.insert(entries.len().min(*at), html! { <li key="taken out">{ button }</li> });
    }
    html! {
        <section class="order">
            <Labelled id="order-title" label={page.say(Teach::Title)}>
                <Field id="order-title" value={playlist.title.written_in(language).to_owned()} {accept} when={When::AfterAPause} />
            </Labelled>
            <ol class="listed">{ for entries }</ol>
            <div class="toolbar">
                if !playlist.is_full() {
                    <Select id="add-lesson" name={page.say(Teach::AddLesson)} options={vec![page.say(Teach::AddLesson)]} chosen={chosen.map_or(0, |at| at + 1)} {on_choose}>
                        { choices }
                    </Select>
                    <button type="button" id="add-to-order" disabled={add.is_none()} onclick={add}>{ page.say(Teach::Add) }</button>
                    { add_slide(page, state, playlist, editing.setter()) }
                }
            </div>
            <div class="toolbar">
                if !playlist.entries.is_empty() {
                    { uses(page, &Document::Playlist(playlist.clone())) }
                }
                <DeleteButton action={page.single_click(Action::DeleteSaved { id: playlist.id.clone() })} />
            </div>
        </section>
    }
}

fn add_slide(
    page: &PageContext,
    state: &Shared<State>,
    playlist: &Rc<Playlist>,
    editing: UseStateSetter<Editing>,
) -> Html {
    let (state, playlist, name) = (state.clone(), playlist.clone(), page.say(LectureText::AddSlide));
    let options: Vec<_> =
        [name.clone()].into_iter().chain(SlideKind::ALL.iter().map(|it| page.say(it.name()))).collect();
    let on_choose = page.send(move |at: usize| {
        let mut slide = PlaylistSlide::blank(SlideKind::ALL[at.checked_sub(1)?]);
        if let Some(runs) = slide_editor::runs_on_page(&state, slide.kind).filter(|runs| runs.len() == 2) {
            slide.runs = runs;
        }
        editing.set(Editing { open_slide: Some(playlist.entries.len()), taken_out: None });
        Some(changed(&playlist, |playlist| playlist.entries.push(Entry::Slide(Rc::new(slide)))))
    });
    html! { <Select id="add-slide" {name} {options} chosen={0} {on_choose} /> }
}

fn entry(
    page: &PageContext,
    state: &State,
    playlist: &Rc<Playlist>,
    at: usize,
    editing: &UseStateHandle<Editing>,
) -> Html {
    let (entry, is_open) = (&playlist.entries[at], editing.open_slide == Some(at));
    let title = entry.title();
    // The fields belong to a position in the list, so they close when the list changes.
    let remove = {
        let (editing, taken_out) = (editing.setter(), Some((at, entry.clone())));
        let click = page.single_click(changed(playlist, |playlist| _ = playlist.entries.remove(at)));
        move |event: MouseEvent| {
            if event.detail() < 2 {
                editing.set(Editing { open_slide: None, taken_out: taken_out.clone() });
            }
            click.emit(event);
        }
    };
    let toggle = {
        let editing = editing.clone();
        move |_| editing.set(Editing { open_slide: (!is_open).then_some(at), ..(*editing).clone() })
    };
    let positions: Vec<AttrValue> = (1..=playlist.entries.len()).map(|number| number.to_string().into()).collect();
    let move_to = page.send({
        let (playlist, editing) = (playlist.clone(), editing.clone());
        move |to: usize| {
            editing.set(Editing { open_slide: is_open.then_some(to), ..(*editing).clone() });
            changed(&playlist, |playlist| {
                let entry = playlist.entries.remove(at);
                playlist.entries.insert(to, entry);
            })
        }
    });
    let save = {
        let playlist = playlist.clone();
        move |slide| changed(&playlist, |playlist| playlist.entries[at] = Entry::Slide(Rc::new(slide)))
    };
    html! {
        <li key={entry.lesson().map_or(format!("slide {at}"), |lesson| lesson.id.clone())}>
            <Select name={page.say(LectureText::Position { title: title.clone() })} options={positions} chosen={at} on_choose={move_to} />
            <b>{ page.say(title.clone()) }</b>
            if let Some(slide) = entry.slide() {
                <span class="muted">{ page.say(slide.kind.name()) }</span>
                <button type="button" aria-expanded={is_open.to_string()} aria-label={page.say(LectureText::EditSlide { title: title.clone() })} onclick={toggle}>
                    { page.say(Teach::Edit) }
                </button>
            }
            <IconButton path={icon::CLOSE} name={page.say(Teach::TakeOut { title })} is_quiet=true onclick={remove} />
            if let Some(slide) = entry.slide().filter(|_| is_open) {
                { slide_editor::fields(page, state, slide, save) }
            }
        </li>
    }
}
