use super::*;
use crate::app::state::session::{LessonState, Session};
use crate::app::teaching::{Purpose, TeachAction};
use crate::data::Choice;
use crate::replay::SharedClock;
use crate::scenario::Algorithm;
use crate::scenario::{Book, Convention};
use crate::study::compare::Variant;
use crate::study::lessons::{self, Document, Entry, EventSource, Playlist, PlaylistSlide, SlideKind, lectures};

impl BrowserTab {
    fn lecturing(fragment: &str) -> BrowserTab {
        let mut tab = BrowserTab::at(fragment);
        tab.finish_any(WorkerSlot::Run).act(Action::Present(true));
        tab
    }

    /// Presses a key, and returns everything that says what is then shown.
    fn place_after(&mut self, action: Action) -> String {
        let state = &self.act(action).finish_any(WorkerSlot::Run).state;
        let address =
            crate::app::address::Address { step: state.address().step.min(state.session.step), ..state.address() };
        format!("{} {:?}", address.fragment(), state.slide)
    }

    /// The events at which Present stops in a lesson's experiment.
    fn experiment_stops(id: &str) -> Vec<(&'static str, String)> {
        let mut tab = BrowserTab::lecturing(&format!("#example={id}"));
        let session = &tab.act(Action::Try).finish_any(WorkerSlot::Run).state.session;
        let run = session.run.as_ref().unwrap();
        let phase = |step| crate::narration::phase(run, step).map(|it| it.plain(Language::English)).unwrap_or_default();
        session.paced_stops(Vec::new).iter().map(|&step| (run.event_at(step), phase(step))).collect()
    }
}

#[test]
fn every_lesson_takes_at_most_thirty_presses_and_stops_at_its_notes() {
    for lesson in lessons::course() {
        let mut tab = BrowserTab::lecturing(&format!("#example={}", lesson.id));
        let (mut notes, mut presses) = (tab.state.session.bookmark_steps(), 1);
        while tab.state.slide != Some(crate::app::state::Slide::Takeaway) {
            let session = &tab.state.session;
            notes.retain(|&step| (step, session.lesson_state()) != (session.step, Some(LessonState::Original)));
            tab.place_after(Action::NEXT);
            presses += 1;
        }
        assert!(presses <= 30 && notes.is_empty(), "{}: {presses} presses, and no stop at {notes:?}", lesson.id);
        let tried = Session::run_if_quick(lesson.tried(), lesson.view).ok().flatten();
        assert!(lesson.try_stops.iter().all(|stop| stop.step_in(tried.as_ref().unwrap()).is_some()), "{}", lesson.id);
    }
}

#[test]
fn an_experiment_stops_on_what_it_is_about() {
    let stops_at = |id, event| BrowserTab::experiment_stops(id).iter().any(|(other, _)| *other == event);
    assert!(stops_at("rewind", "no-rewind") && stops_at("skew", "send") && stops_at("hash-join", "rehash"));
    let in_merge = BrowserTab::experiment_stops("sort-then-merge").into_iter().filter(|(_, phase)| phase == "Merge");
    assert!(in_merge.count() >= 3);
}

#[test]
fn the_steps_between_two_stops_are_played_and_a_press_meanwhile_skips_no_stop() {
    let mut tab = BrowserTab::lecturing("#example=simple-loop");
    let stops = tab.state.session.paced_stops(Vec::new).to_vec();
    let at = stops.windows(2).position(|pair| pair[1] - pair[0] > 3 && pair[1] - pair[0] < 14).unwrap();
    tab.act(Action::Seek(stops[at]));
    let (mut hurried, mut seen) = (tab.state.clone(), Vec::new());
    update(&mut tab.state, Action::NEXT);
    while tab.state.player.tick_interval().is_some() {
        seen.push(tab.step());
        update(&mut tab.state, Action::Tick);
    }
    assert_eq!((seen, tab.step()), (Vec::from_iter(stops[at] + 1..stops[at + 1]), stops[at + 1]));
    for action in [Action::NEXT, Action::NEXT, Action::EndGlide] {
        update(&mut hurried, action);
    }
    assert_eq!(hurried.session.step, stops[at + 2]);
}

#[test]
fn a_lecture_does_not_stop_again_at_what_an_earlier_lesson_has_shown() {
    let stops = |fragment| {
        let session = &BrowserTab::lecturing(fragment).act(Action::NEXT).state.session.clone();
        let events = session.paced_stops(Vec::new).iter().map(|&step| session.run.as_ref().unwrap().event_at(step));
        events.collect::<Vec<_>>()
    };
    assert!(stops("#example=secondary-sort").contains(&"write"));
    assert_eq!(
        stops("#lecture=mapreduce-and-spark&example=secondary-sort"),
        ["assign", "emit", "sorted", "call", "finish"]
    );
}

#[test]
fn a_lecturer_drops_to_single_steps_and_comes_back() {
    let mut tab = BrowserTab::lecturing("#example=grace&step=40");
    let next_stop = *tab.state.session.paced_stops(Vec::new).iter().find(|&&step| step > 42).unwrap();
    assert_eq!(tab.act(Action::ToggleSingleSteps).act(Action::NEXT).act(Action::NEXT).step(), 42);
    assert_eq!(tab.act(Action::ToggleSingleSteps).act(Action::NEXT).step(), next_stop);
}

#[test]
fn each_ready_lecture_takes_at_most_250_presses_and_goes_back_the_same_way() {
    for lecture in lectures::all() {
        let document = Document::Playlist(lecture.clone());
        let faults =
            lessons::check::faults(&document).into_iter().map(|it| (it.field, it.message.plain(Language::English)));
        assert_eq!(Vec::from_iter(faults), []);
        assert_eq!(Document::from_json(&document.to_json()).unwrap(), document);
        let mut tab = BrowserTab::lecturing(&format!("#lecture={}", lecture.id));
        let (mut places, mut visited) = (vec![tab.place_after(Action::EndGlide)], Vec::new());
        loop {
            let shown = tab.state.lecture.shown.as_ref().inspect(|shown| assert!(shown.problem.is_none()));
            visited.extend(
                shown.map(|it| Entry::Slide(it.slide.clone())).or(tab.state.session.lesson().map(Entry::Lesson)),
            );
            let place = tab.place_after(Action::NEXT);
            if places.last() == Some(&place) {
                break;
            }
            places.push(place);
        }
        visited.dedup();
        assert!(visited == lecture.entries && places.len() <= 250, "{}: {} presses", lecture.id, places.len());
        for place in places.iter().rev().skip(1) {
            assert_eq!(tab.place_after(Action::BACK), *place);
        }
    }
}

#[test]
fn every_text_of_a_ready_lecture_is_in_both_languages() {
    let slides = lectures::all().into_iter().flat_map(|it| it.entries.clone()).filter_map(|it| it.slide().cloned());
    for slide in slides {
        for text in [&slide.title, &slide.text, &slide.answer].into_iter().filter(|text| !text.is_empty()) {
            let [english, korean] = Language::ALL.map(|language| text.written_in(language));
            assert!(!english.is_empty() && korean.contains(|letter| ('가'..='힣').contains(&letter)), "{english}");
            // Markdown does not end an emphasis between a bracket and a letter, which Korean particles invite.
            for &book in Book::ALL {
                let lettered = [english, korean].map(|text| Convention::of(book).notation().fill(text));
                let markup = format!("{:?}", lettered.map(|text| crate::study::markdown::read(&text)));
                assert!(!markup.contains("Text(\"*") && !markup.contains('$'), "{markup}");
            }
        }
    }
}

#[test]
fn a_slide_and_its_answer_survive_a_reload_and_back() {
    let mut tab = BrowserTab::at("#lecture=join-algorithms&slide=3");
    assert_eq!(tab.act(Action::NEXT).wait().fragment(), "#lecture=join-algorithms&slide=3&part=1&lang=en");
    assert!(tab.reloaded().state.lecture.shown.unwrap().shows_answer);
    assert_eq!(tab.act(Action::NEXT).act(Action::NEXT).wait().place(), ("simple-loop".into(), 0));
    assert_eq!(tab.back().state.lecture.shown.as_ref().unwrap().at, 3);
    assert!(BrowserTab::at("#lecture=none").warning().contains("no ready lecture"));
}

#[test]
fn a_copy_of_a_lecture_is_changed_in_one_language_and_keeps_the_other() {
    let (mut tab, lecture) = (BrowserTab::at("#open=prepare"), lectures::all().remove(0));
    let copy =
        tab.act(Action::Teach(TeachAction::CopyPlaylist(lecture.clone()))).state.teaching.playlist.clone().unwrap();
    let mut changed = Playlist::clone(&copy);
    let mut slide = PlaylistSlide::clone(changed.entries[0].slide().unwrap());
    slide.text.rewrite(Language::English, "<b>{Mine}*".into());
    changed.entries[0] = Entry::Slide(slide.into());
    changed.entries.extend(SlideKind::ALL.iter().map(|&kind| Entry::Slide(PlaylistSlide::blank(kind).into())));
    tab.act(Action::Teach(TeachAction::ChangePlaylist(changed.clone())));
    let saved = tab.reloaded().state.library.playlists().next().unwrap();
    assert!(*saved == changed && saved.id != lecture.id);

    tab.act(Action::Teach(TeachAction::Open(Document::Playlist(saved), Purpose::Watch))).wait();
    let linked = BrowserTab::at(tab.fragment()).state.lecture.shown.unwrap().slide;
    assert_eq!(linked.text.shown_in(Language::English), "<b>{Mine}*");
    assert_eq!(
        linked.text.shown_in(Language::Korean),
        lecture.entries[0].slide().unwrap().text.shown_in(Language::Korean)
    );
}

#[test]
fn a_bad_slide_is_refused_with_its_field() {
    for (slide, field) in [
        (r#"{"slide": "video"}"#, "lessons[0].slide"),
        (r#"{"slide": "text", "text": {"fr": "Bonjour"}}"#, "lessons[0].text.fr"),
        (r#"{"slide": "chart"}"#, "lessons[0].runs"),
        (r#"{"slide": "chart", "runs": [{"lesson": "not-in"}]}"#, "lessons[0].runs"),
        (r#"{"slide": "formulas", "runs": [{"lesson": "none"}]}"#, "lessons[0].runs[0].lesson"),
        (
            r#"{"slide": "chart", "runs": [{"lesson": "grace", "scenario": {"frames": 1}}]}"#,
            "lessons[0].runs[0].scenario.frames",
        ),
    ] {
        let json = format!(r#"{{"version": 1, "id": "a", "lessons": [{slide}]}}"#);
        assert_eq!(Document::from_json(&json).unwrap_err().field, field);
    }
}

#[test]
fn a_charts_costs_are_measured_in_the_background_whatever_is_on_the_page() {
    let json = r#"{"version": 1, "id": "a", "lessons": ["not-in", {"slide": "chart", "runs": [{"lesson": "grace"}]}]}"#;
    let mut tab = BrowserTab::lecturing(&format!("#own={}", crate::scenario::link::pack_json(json).unwrap()));
    while tab.state.is_measuring_slides() {
        tab.finish(WorkerSlot::Slides);
    }
    let entries = tab.state.entries();
    let comparison = tab.state.lecture.comparison(entries[1].slide().unwrap()).unwrap().unwrap();
    let block = comparison.point(Algorithm::BlockNestedLoop, 4).unwrap();
    assert_eq!((block.io, block.was_run, tab.place().0.as_str()), (12, true, "not-in"));
}

#[test]
fn two_runs_never_pass_their_clock_and_both_reach_their_end() {
    for lesson in lessons::course() {
        let mut tab = BrowserTab::at(&format!("#example={}", lesson.id));
        let Some(pair) = tab.act(Action::Try).act(Action::BesideLesson).state.side_by_side.clone() else {
            assert!(!tab.warning().is_empty(), "{}", lesson.id);
            continue;
        };
        let runs = &pair.runs;
        let steps: Vec<_> = (0..=runs.last_position()).map(|position| runs.steps_at(position)).collect();
        assert_eq!(
            [steps[0], steps[steps.len() - 1]],
            [[0, 0], runs.runs.each_ref().map(|run| run.last_step())],
            "{}",
            lesson.id
        );
        for (side, run) in runs.runs.iter().enumerate() {
            assert!(steps.is_sorted_by_key(|steps| steps[side]), "{}", lesson.id);
            let is_on_time =
                |(position, steps): (u32, &[u32; 2])| runs.clock.at(run, steps[side]) <= runs.reading(position);
            assert!((0..).zip(&steps).all(is_on_time), "{}", lesson.id);
        }
    }
}

#[test]
fn two_algorithms_open_from_compare_and_have_a_link() {
    let mut tab = BrowserTab::at("#example=grace&view=compare");
    tab.act(Action::BesideVariant(Variant::new(Algorithm::BlockNestedLoop, 4))).act(Action::Seek(12)).wait();
    let pair = tab.reloaded().state.side_by_side.unwrap();
    assert_eq!((pair.runs.clock, pair.runs.totals, pair.position), (SharedClock::Io, [24.0, 12.0], 12));
    let sentence = crate::narration::side_by_side::sentence(&pair.runs, 12).plain(Language::English);
    assert_eq!(sentence, "The second run has finished, after 12 I/Os. The first has not.");
    assert!(tab.back().state.side_by_side.is_none() && tab.state.view == View::Compare);
    let mut large = BrowserTab::at("#example=classic");
    assert!(large.act(Action::BesideLesson).warning().contains("too large to show side by side"));
}

#[test]
fn a_note_takes_the_place_of_the_steps_sentence() {
    for mut tab in [BrowserTab::at("#example=rewind"), BrowserTab::lecturing("#example=rewind")] {
        let (step, note) = tab.state.session.bookmarks[0].clone();
        assert_eq!(
            tab.act(Action::Seek(step)).state.narration().unwrap().plain(Language::English),
            note.plain(Language::English)
        );
        assert!(tab.act(Action::Seek(step - 1)).state.narration().is_none());
    }
}

#[test]
fn a_slide_and_its_measured_formulas_have_the_letters_of_the_chosen_textbook_after_a_reload_too() {
    let mut tab = BrowserTab::at("#lecture=join-algorithms");
    let is_formulas = |entry: &Entry| entry.slide().is_some_and(|slide| slide.kind == SlideKind::Formulas);
    let entry = tab.state.entries().into_iter().find(is_formulas).unwrap();
    tab.act(Action::Entry(entry.clone())).finish_any(WorkerSlot::Slides).act(Action::Book(Book::Silberschatz));
    for tab in [tab.wait().reloaded(), tab] {
        let comparison = tab.state.lecture.comparison(entry.slide().unwrap()).unwrap().unwrap();
        assert_eq!([tab.state.notation(), comparison.base.notation()].map(|it| it.letters.frames), ["M"; 2]);
    }
}

#[test]
fn a_position_in_a_link_opens_a_lesson_too() {
    let entries = BrowserTab::at("#lecture=sql-joins").state.entries();
    let last = entries.iter().rposition(|entry| entry.lesson().is_some()).unwrap();
    let tab = BrowserTab::at(&format!("#lecture=sql-joins&slide={}", last + 1));
    assert!(tab.state.session.lesson().as_ref() == entries[last].lesson());
}
