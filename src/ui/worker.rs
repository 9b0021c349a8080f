//! Large runs, away from the page. `static/worker.js` starts this same program and calls `work`, so the two sides can
//! never be of different releases.

use crate::engine::record::Io;
use crate::engine::{self, Outcome};
use crate::scenario::{NoFiles, Refusal, Scenario};
use crate::study::compare::{Counted, Variant};
use crate::text::Problem;
use gloo::events::EventListener;
use gloo::utils::{document, window};
use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, WorkerOptions, WorkerType};

/// Below these no algorithm holds the page up, whatever the keys are.
const QUICK_ROWS: u64 = 2_000;
const QUICK_PAIRS: u64 = 100_000;

pub fn is_quick(scenario: &Scenario) -> bool {
    let (left, right) = (u64::from(scenario.tables.left.row_count()), u64::from(scenario.tables.right.row_count()));
    left + right <= QUICK_ROWS && left * right <= QUICK_PAIRS
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Run { max_steps: usize },
    Count(Vec<Variant>),
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    scenario: String,
    task: Task,
}

impl Job {
    pub fn new(scenario: &Scenario, task: Task) -> Job {
        Job { scenario: scenario.to_json(), task }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    Progress(Io),
    Ran { outcome: Result<Box<Outcome>, Refusal>, microseconds: u64 },
    Counted(Counted),
    Failed,
}

impl Reply {
    fn log(&mut self) -> Option<&mut Vec<u8>> {
        if let Reply::Ran { outcome: Ok(outcome), .. } = self { Some(&mut outcome.log.packed) } else { None }
    }

    /// The reply, and after it the log.
    fn pack(mut self) -> Uint8Array {
        let (head, log) =
            (postcard::to_allocvec(&self).unwrap_or_default(), self.log().map(std::mem::take).unwrap_or_default());
        let bytes = Uint8Array::new_with_length((head.len() + log.len()) as u32);
        bytes.subarray(0, head.len() as u32).copy_from(&head);
        bytes.subarray(head.len() as u32, bytes.length()).copy_from(&log);
        bytes
    }

    fn unpack(bytes: &Uint8Array) -> Option<Reply> {
        let mut bytes = bytes.to_vec();
        let (mut reply, rest): (Reply, _) = postcard::take_from_bytes(&bytes).ok()?;
        bytes.drain(..bytes.len() - rest.len());
        if let Some(log) = reply.log() {
            *log = bytes;
        }
        Some(reply)
    }

    /// The engine's own time goes on the page's performance timeline, where a profiler or the benchmark finds it.
    pub fn outcome(self) -> Result<Outcome, Refusal> {
        let Reply::Ran { outcome, microseconds } = self else { return Err(failure()) };
        if let (Some(performance), Ok(options)) =
            (window().performance(), js_sys::JSON::parse(&format!(r#"{{"start":0,"end":{microseconds}e-3}}"#)))
        {
            performance.clear_measures_with_measure_name("engine");
            performance.unchecked_into::<Timeline>().measure("engine", &options);
        }
        outcome.map(|outcome| *outcome)
    }
}

pub fn failure() -> Refusal {
    Refusal::new("scenario", Problem::WorkerFailed)
}

#[wasm_bindgen]
extern "C" {
    type Timeline;

    #[wasm_bindgen(method)]
    fn measure(this: &Timeline, name: &str, options: &JsValue);

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

pub struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub fn start(job: &Job, on_reply: Box<dyn Fn(Reply)>) -> Worker {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = web_sys::Worker::new_with_options("worker.js", &options).unwrap_throw();
        let on_reply: Rc<dyn Fn(Reply)> = on_reply.into();
        let listen = |kind: &'static str| {
            let on_reply = on_reply.clone();
            EventListener::new(&worker, kind, move |event| {
                let bytes =
                    event.dyn_ref::<MessageEvent>().and_then(|message| message.data().dyn_into::<Uint8Array>().ok());
                let reply = bytes.and_then(|bytes| Reply::unpack(&bytes));
                on_reply(reply.unwrap_or(Reply::Failed));
            })
        };
        let script = document()
            .query_selector("link[rel=modulepreload]")
            .ok()
            .flatten()
            .and_then(|link| link.get_attribute("href"));
        let job = Uint8Array::from(&postcard::to_allocvec(job).unwrap_or_default()[..]);
        worker.post_message(&Array::of3(&script.into(), &wasm_bindgen::module(), &job)).unwrap_throw();
        Worker { _listeners: [listen("message"), listen("error")], worker }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

#[wasm_bindgen]
pub fn work(job: &[u8]) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let send = |reply: Reply| {
        let bytes = reply.pack();
        scope.post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).unwrap_throw();
    };
    let on_progress = |io| send(Reply::Progress(io));
    let Ok(Job { scenario, task }) = postcard::from_bytes(job) else { return send(Reply::Failed) };
    let Ok(scenario) = Scenario::from_json(&scenario, &NoFiles) else { return send(Reply::Failed) };
    match task {
        Task::Run { max_steps } => {
            let started = now();
            let outcome = crate::engine::prepare(&scenario)
                .and_then(|tables| engine::execute(&scenario, &tables, max_steps, &on_progress));
            send(Reply::Ran { outcome: outcome.map(Box::new), microseconds: ((now() - started) * 1e3) as u64 });
        }
        Task::Count(variants) => {
            variants.iter().for_each(|variant| send(Reply::Counted(variant.count(&scenario, &on_progress))))
        }
    }
}
