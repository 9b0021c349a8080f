//! `window.joinscope`: plain objects in and out.

use super::action::Action;
use super::worker::{self, Job, Reply, Task, Worker};
use super::{MODEL, dispatch};
use crate::app::address::View;
use crate::engine::tables::Tables;
use crate::engine::{self, Outcome};
use crate::export::report::IoReport;
use crate::narration::{self, names};
use crate::scenario::{NoFiles, Refusal, Scenario};
use crate::text::{Language, Name, Problem};
use js_sys::{Array, Function, JSON, Object, Promise, Reflect};
use serde::Serialize;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

type Answer = Result<JsValue, Refusal>;
type Method = fn(JsValue) -> Answer;

pub fn install() {
    let api = Object::new();
    let methods: [(&str, Method); 5] =
        [("run", run), ("examples", examples), ("load", load), ("seek", seek), ("current", current)];
    for (name, method) in methods {
        let function = Closure::<dyn Fn(JsValue) -> Result<JsValue, JsValue>>::new(move |argument| {
            method(argument).map_err(error)
        });
        set(&api, name, &function.into_js_value());
    }
    set(&gloo::utils::window(), "joinscope", &api);
}

fn set(object: &JsValue, name: &str, value: &JsValue) {
    _ = Reflect::set(object, &name.into(), value);
}

fn language() -> Language {
    MODEL.with_borrow(|model| model.language)
}

fn error(refusal: Refusal) -> JsValue {
    error_in(refusal, language())
}

fn error_in(refusal: Refusal, language: Language) -> JsValue {
    let error = js_sys::Error::new(&refusal.message.plain(language));
    set(&error, "field", &refusal.field.into());
    error.into()
}

fn plain(json: &impl Serialize) -> JsValue {
    json.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = JSON, js_name = rawJSON)]
    fn raw_json(text: &JsValue) -> Result<JsValue, JsValue>;
}

fn scenario(value: &JsValue) -> Result<Scenario, Refusal> {
    // JSON would refuse a BigInt, and write NaN as a null.
    let exact = Closure::<dyn Fn(JsValue, JsValue) -> Result<JsValue, JsValue>>::new(|_, value: JsValue| {
        if value.is_bigint() || value.as_f64().is_some_and(|number| !number.is_finite()) {
            raw_json(&value)
        } else {
            Ok(value)
        }
    });
    let json = JSON::stringify_with_replacer(value, exact.as_ref()).ok().and_then(|json| json.as_string());
    Scenario::from_json(&json.ok_or_else(|| Refusal::new("scenario", Problem::NotPlainData))?, &NoFiles)
}

/// A promise, and what settles it.
fn promise() -> (Promise, impl Fn(Answer)) {
    let (mut settlers, language): (Option<[Function; 2]>, _) = (None, language());
    let promise = Promise::new(&mut |resolve, reject| settlers = Some([resolve, reject]));
    let [resolve, reject] = settlers.unwrap_throw();
    (promise, move |answer: Answer| {
        _ = match answer {
            Ok(value) => resolve.call1(&JsValue::NULL, &value),
            Err(refusal) => reject.call1(&JsValue::NULL, &error_in(refusal, language)),
        };
    })
}

fn run(value: JsValue) -> Answer {
    let scenario = scenario(&value)?;
    let tables = crate::engine::prepare(&scenario)?;
    let job = (!worker::is_quick(&scenario)).then(|| Job::new(&scenario, Task::Run { max_steps: 0 }));
    let Some(job) = job else {
        return Ok(reported(&scenario, &tables, &engine::execute(&scenario, &tables, 0, &|_| ())?));
    };
    let ((promise, settle), running) = (promise(), Rc::new(RefCell::new(None)));
    let finished = running.clone();
    let on_reply = move |reply| {
        if !matches!(reply, Reply::Progress(_)) {
            finished.take();
            settle(reply.outcome().map(|outcome| reported(&scenario, &tables, &outcome)));
        }
    };
    running.replace(Some(Worker::start(&job, Box::new(on_reply))));
    Ok(promise.into())
}

fn reported(scenario: &Scenario, tables: &Tables, outcome: &Outcome) -> JsValue {
    plain(&crate::export::report::Report::new(scenario.algorithm(), tables, outcome, language()))
}

fn examples(_: JsValue) -> Answer {
    let example = |lesson: &crate::study::lessons::Lesson| {
        let example = plain(&serde_json::json!({"id": lesson.id, "title": lesson.title().plain(language())}));
        set(&example, "scenario", &JSON::parse(&lesson.scenario().to_json()).unwrap_or_default());
        example
    };
    Ok(crate::study::lessons::all().map(example).collect::<Array>().into())
}

/// A quick scenario that is refused leaves the page as it was.
fn load(value: JsValue) -> Answer {
    let scenario = scenario(&value)?;
    let is_quick = worker::is_quick(&scenario);
    if is_quick {
        engine::execute(&scenario, &crate::engine::prepare(&scenario)?, 0, &|_| ())?;
    }
    let lesson = crate::study::lessons::all().find(|lesson| lesson.scenario() == scenario);
    let (promise, settle) = promise();
    MODEL.with_borrow_mut(|model| {
        model.open(scenario, lesson);
        model.show(View::Watch);
        match is_quick {
            true => settle(Ok(JsValue::UNDEFINED)),
            false => model.session.on_end = Some(Box::new(move |end| settle(end.map(|()| JsValue::UNDEFINED)))),
        }
    });
    dispatch(Action::Redraw);
    Ok(promise.into())
}

fn seek(step: JsValue) -> Answer {
    let step = step.as_f64().filter(|step| !step.is_nan()).ok_or_else(|| Refusal::new("step", Problem::NotAStep))?;
    MODEL.with_borrow_mut(|model| (model.view != View::Watch).then(|| model.show(View::Watch)));
    dispatch(Action::Seek(step as u32));
    Ok(JsValue::UNDEFINED)
}

fn current(_: JsValue) -> Answer {
    Ok(MODEL.with_borrow(|model| {
        let moment = model.session.run().map(|run| run.at(model.session.step));
        let phase = moment.as_ref().and_then(|moment| Some(names::phase(moment.state.phase?, &moment.run.tables)));
        let caption =
            moment.as_ref().map_or_else(|| model.session.excuse(), |moment| narration::caption(moment).sentence);
        plain(&serde_json::json!({
            "step": moment.as_ref().map_or(0, |moment| moment.step),
            "steps": moment.as_ref().map_or(0, |moment| moment.run.last_step()),
            "phase": phase.unwrap_or(Name::Start.phrase()).plain(model.language),
            "caption": caption.plain(model.language),
            "io": IoReport::from(moment.map(|moment| moment.state.io).unwrap_or_default()),
        }))
    }))
}
