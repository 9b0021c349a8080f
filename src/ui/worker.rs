//! Large runs, away from the page. `static/worker.js` starts this same program and calls `work`, so the two sides can
//! never be of different releases.

use super::browser;
use super::message::Message;
use super::turns::{BackgroundTask, Turns};
use crate::app::work::{Reply, Request};
use futures_util::StreamExt;
use gloo::events::EventListener;
use gloo::utils::window;
use js_sys::{Array, Uint8Array};
use serde::Serialize;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageEvent};
use yew::platform::pinned::mpsc::{self, UnboundedReceiver};

thread_local! {
    /// The `Program` of `static/loader.js`, from which a worker loads its own copy of this program.
    static PROGRAM: RefCell<JsValue> = const { RefCell::new(JsValue::UNDEFINED) };
}

pub fn set_program(program: JsValue) {
    PROGRAM.set(program);
}

pub struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
    _tasks: [BackgroundTask; 2],
}

impl Worker {
    pub fn start(request: Request, on_reply: Rc<dyn Fn(Reply)>) -> Worker {
        let worker = web_sys::Worker::new("worker.js").unwrap_or_else(|_| from_blob());
        // Unpacking a reply can take several turns, so the replies wait in a queue that keeps their order.
        let (queue, events) = mpsc::unbounded();
        let listen = |kind| {
            let queue = queue.clone();
            EventListener::new(&worker, kind, move |event| _ = queue.send_now(event.clone()))
        };
        let listeners = [listen("message"), listen("error")];
        let receiving = BackgroundTask::start(async |turns| receive(events, on_reply, turns).await, drop);
        let addressee = worker.clone();
        let send = move |parts: Array| {
            let message = Array::of3(&PROGRAM.with_borrow(JsValue::clone), &wasm_bindgen::module(), &parts);
            addressee.post_message_with_transfer(&message, &parts).unwrap_throw();
        };
        let sending = BackgroundTask::start(async |turns| parts_of(request, turns).await, send);
        Worker { worker, _listeners: listeners, _tasks: [sending, receiving] }
    }
}

pub async fn parts_of(request: Request, mut turns: Turns) -> Option<Array> {
    let parts = Array::new();
    for part in request.into_parts() {
        parts.push(&Uint8Array::from(&part[..]).buffer());
        turns.go_on().await?;
    }
    Some(parts)
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// A sandboxed frame has no origin, so it cannot start a worker from the site's file. It can start one from a blob.
fn from_blob() -> web_sys::Worker {
    let url = browser::blob_url("text/javascript", include_str!("../../static/worker.js"));
    web_sys::Worker::new(&url).unwrap_throw()
}

async fn receive(mut events: UnboundedReceiver<Event>, on_reply: Rc<dyn Fn(Reply)>, mut turns: Turns) -> Option<()> {
    loop {
        let reply = reply_in(&events.next().await?, &mut turns).await;
        turns.go_on().await?;
        on_reply(reply);
    }
}

async fn reply_in(event: &Event, turns: &mut Turns) -> Reply {
    // `worker.js` catches its own errors, so an error event means that the script did not load.
    let Some(data) = event.dyn_ref().map(MessageEvent::data).filter(|data| data != "missing") else {
        return Reply::Missing;
    };
    let Some(packed) = data.dyn_ref() else { return Reply::Failed };
    let Some(message) = Message::unpack(packed, turns).await else { return Reply::Failed };
    if matches!(message.reply, Reply::Ran(_) | Reply::Queried(_)) {
        note_engine_time(message.milliseconds);
    }
    message.reply
}

/// The engine's own time goes on the page's performance timeline, where a profiler or the benchmark finds it.
fn note_engine_time(milliseconds: f64) {
    #[derive(Serialize)]
    struct TimeSpan {
        start: f64,
        end: f64,
    }
    if let Some(performance) = window().performance() {
        performance.clear_measures_with_measure_name("engine");
        measure("engine", &serde_wasm_bindgen::to_value(&TimeSpan { start: 0.0, end: milliseconds }).unwrap_throw());
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn measure(name: &str, options: &JsValue);

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// Carries out a request inside the worker, and posts each reply to the page.
#[wasm_bindgen]
pub fn work(parts: Array) {
    let request = Request::from_parts(parts.iter().map(|part| Uint8Array::new(&part).to_vec()));
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let started = now();
    let send = |reply| {
        let packed = Message { milliseconds: now() - started, reply }.pack();
        scope.post_message_with_transfer(&packed, &packed.slice(1, packed.length())).unwrap_throw();
    };
    match request {
        Some(request) => request.perform(send),
        None => send(Reply::Failed),
    }
}
