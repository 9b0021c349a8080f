//! `window.joinscope`: plain objects in and out.

use super::store::Store;
use super::worker::Worker;
use crate::app::Action;
use crate::app::address::View;
use crate::app::query::QueryAction;
use crate::app::work::{self, Reply, Request, Work};
use crate::engine;
use crate::export::query_report::QueryReport;
use crate::export::report::{IoReport, Report};
use crate::narration::{self, names};
use crate::query::prepare;
use crate::scenario::{AnyScenario, NoFiles, Query, Refusal, Scenario};
use crate::study::lessons::{self, AnyLesson};
use crate::text::{Language, Name, Problem};
use js_sys::{Function, JSON, Object, Promise, Reflect};
use serde::Serialize;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use yew::Callback;

type Answer = Result<JsValue, Refusal>;
type Method = fn(&Store, JsValue) -> Answer;

pub fn install(store: &Store) {
    let api = Object::new();
    let methods: [(&str, Method); 5] =
        [("run", run), ("examples", examples), ("load", load), ("seek", seek), ("current", current)];
    for (name, method) in methods {
        let store = store.clone();
        let function = Closure::<dyn Fn(JsValue) -> Result<JsValue, JsValue>>::new(move |argument| {
            method(&store, argument).map_err(|refusal| error(refusal, store.state().language))
        });
        set(&api, name, &function.into_js_value());
    }
    set(&gloo::utils::window(), "joinscope", &api);
}

fn set(object: &JsValue, name: &str, value: &JsValue) {
    _ = Reflect::set(object, &name.into(), value);
}

fn error(refusal: Refusal, language: Language) -> JsValue {
    let error = js_sys::Error::new(&refusal.message.plain(language));
    set(&error, "field", &refusal.field.into());
    error.into()
}

fn plain(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = JSON, js_name = rawJSON)]
    fn raw_json(text: &JsValue) -> Result<JsValue, JsValue>;
}

fn scenario(value: &JsValue) -> Result<AnyScenario, Refusal> {
    // JSON would refuse a BigInt, and write NaN as a null.
    let exact = Closure::<dyn Fn(JsValue, JsValue) -> Result<JsValue, JsValue>>::new(|_, value: JsValue| {
        if value.is_bigint() || value.as_f64().is_some_and(|number| !number.is_finite()) {
            raw_json(&value)
        } else {
            Ok(value)
        }
    });
    let json = JSON::stringify_with_replacer(value, exact.as_ref()).ok().and_then(|json| json.as_string());
    AnyScenario::from_json(&json.ok_or_else(|| Refusal::new("scenario", Problem::NotPlainData))?, &NoFiles)
}

/// A promise, and what settles it.
fn promise(language: Language) -> (Promise, impl Fn(Answer)) {
    let mut settlers: Option<[Function; 2]> = None;
    let promise = Promise::new(&mut |resolve, reject| settlers = Some([resolve, reject]));
    let [resolve, reject] = settlers.unwrap_throw();
    (promise, move |answer: Answer| {
        _ = match answer {
            Ok(value) => resolve.call1(&JsValue::NULL, &value),
            Err(refusal) => reject.call1(&JsValue::NULL, &error(refusal, language)),
        };
    })
}

fn run(store: &Store, value: JsValue) -> Answer {
    match scenario(&value)? {
        AnyScenario::Join(join) => run_join(*join, store.state().language),
        AnyScenario::Query(query) => run_query(*query, store.state().language),
    }
}

fn run_join(scenario: Scenario, language: Language) -> Answer {
    let algorithm = scenario.algorithm();
    if work::is_quick(&scenario) {
        let tables = engine::prepare(&scenario)?;
        let outcome = engine::execute(&scenario, &tables, 0, &|_| ())?;
        return Ok(plain(&Report::new(algorithm, &tables, &outcome, language)));
    }
    in_a_worker(Request::new(scenario.clone(), Work::Run { max_steps: 0 }), language, move |reply| {
        reply.ran(&scenario).map(|ran| plain(&Report::new(algorithm, &ran.tables, &ran.outcome, language)))
    })
}

fn run_query(query: Query, language: Language) -> Answer {
    let planned = prepare(query)?;
    if planned.unrunnable_table().is_some() {
        return Ok(plain(&QueryReport::new(&planned, None, language)));
    }
    if let Some(outcome) = work::run_if_quick(&planned, false) {
        return Ok(plain(&QueryReport::new(&planned, Some(&outcome?), language)));
    }
    in_a_worker(Request::new(planned.query.clone(), Work::Query { keeps_stages: false }), language, move |reply| {
        Ok(plain(&QueryReport::new(&planned, Some(&reply.queried()?), language)))
    })
}

/// A promise of what `answer` makes of the worker's last reply.
fn in_a_worker(request: Request, language: Language, answer: impl Fn(Reply) -> Answer + 'static) -> Answer {
    let (promise, settle) = promise(language);
    // The worker's own listener keeps it alive until its last reply.
    let worker = Rc::new(RefCell::new(None));
    let on_reply = {
        let worker = worker.clone();
        move |reply: Reply| {
            if !matches!(reply, Reply::Progress(_) | Reply::Sized(_)) {
                worker.take();
                settle(answer(reply));
            }
        }
    };
    worker.replace(Some(Worker::start(request, Rc::new(on_reply))));
    Ok(promise.into())
}

#[derive(Serialize)]
struct Example {
    id: String,
    title: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    scenario: JsValue,
}

fn examples(store: &Store, _: JsValue) -> Answer {
    let example = |lesson: AnyLesson| Example {
        id: lesson.id().to_owned(),
        title: lesson.words().title().plain(store.state().language),
        scenario: JSON::parse(&lesson.scenario().to_json()).unwrap_throw(),
    };
    Ok(plain(&lessons::course().map(example).collect::<Vec<_>>()))
}

/// A quick scenario that is refused leaves the page as it was.
fn load(store: &Store, value: JsValue) -> Answer {
    store.dispatch(match scenario(&value)? {
        AnyScenario::Join(join) => {
            if work::is_quick(&join) {
                engine::execute(&join, &engine::prepare(&join)?, 0, &|_| ())?;
            }
            Action::Load(join)
        }
        AnyScenario::Query(query) => {
            work::run_if_quick(&prepare(Query::clone(&query))?, false).transpose()?;
            Action::Query(QueryAction::Load(query))
        }
    });
    let (promise, settle) = promise(store.state().language);
    let on_end = Callback::from(move |end: Result<(), Refusal>| settle(end.map(|()| JsValue::UNDEFINED)));
    let state = store.state();
    if state.query.as_ref().map_or(state.session.is_running(), |query| query.is_running()) {
        store.on_run_end(on_end);
    } else {
        on_end.emit(Ok(()));
    }
    Ok(promise.into())
}

fn seek(store: &Store, step: JsValue) -> Answer {
    let step = step.as_f64().filter(|step| !step.is_nan()).ok_or_else(|| Refusal::new("step", Problem::NotAStep))?;
    if store.state().view != View::Watch {
        store.dispatch(Action::Show(View::Watch));
    }
    store.dispatch(Action::Seek(step as u32));
    Ok(JsValue::UNDEFINED)
}

#[derive(Serialize)]
struct Current {
    step: u32,
    steps: u32,
    phase: String,
    caption: String,
    io: IoReport,
}

fn current(store: &Store, _: JsValue) -> Answer {
    let state = store.state();
    if let Some(query) = &state.query {
        return Ok(plain(&Current {
            step: query.step(),
            steps: query.run.as_ref().map_or(0, |run| run.last_step()),
            phase: narration::query::phase(query.now().phase()).plain(state.language),
            caption: query.sentence().plain(state.language),
            io: query.run.as_ref().map(|run| run.io_at(query.now())).unwrap_or_default().into(),
        }));
    }
    let moment = state.session.run().map(|run| run.at(state.session.step));
    let moment = moment.as_ref();
    let phase = moment.and_then(|moment| Some(names::phase(moment.state.phase?, &moment.run.tables)));
    let caption = moment.map_or_else(|| state.session.excuse(), |moment| state.sentence(moment));
    Ok(plain(&Current {
        step: moment.map_or(0, |moment| moment.step),
        steps: moment.map_or(0, |moment| moment.run.last_step()),
        phase: phase.unwrap_or(Name::Start.phrase()).plain(state.language),
        caption: caption.lettered(state.session.scenario.notation()).plain(state.language),
        io: moment.map(|moment| moment.state.io).unwrap_or_default().into(),
    }))
}
