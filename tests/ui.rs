//! The code of `src/ui` that needs a browser. `scripts/test` builds this file, and `browser/worker.test.js` runs it.

#![cfg(target_arch = "wasm32")]

use gloo::utils::{body, document, window};
use joinscope::internals::{
    BackgroundTask, Message, NoFiles, Reply, Request, Scenario, Turns, Work, Worker, parts_of, reading, set_program,
};
use js_sys::{Array, Date, Function, JSON, Promise, Reflect, Uint8Array};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Once;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{Event, File, HtmlElement, HtmlInputElement, Storage};
use yew::platform::time::sleep;

wasm_bindgen_test_configure!(run_in_browser);

/// Lets the browser run until `check` returns a value.
async fn wait_for<T>(what: &str, check: impl Fn() -> Option<T>) -> T {
    let deadline = Date::now() + 30_000.0;
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(Date::now() < deadline, "timed out waiting for {what}");
        sleep(Duration::from_millis(5)).await;
    }
}

/// Runs `work` as a task, and returns its result.
async fn in_turns<T: 'static>(work: impl AsyncFnOnce(Turns) -> Option<T> + 'static) -> T {
    let result = Rc::new(RefCell::new(None));
    let slot = result.clone();
    let _task = BackgroundTask::start(work, move |value| *slot.borrow_mut() = Some(value));
    wait_for("the task", || result.take()).await
}

/// The test runner's bindings take no placeholders, so a small loader stands in for `static/loader.js`.
fn program() -> JsValue {
    let bindings = format!("{}/wasm-bindgen-test.js", window().origin());
    let loader = format!(
        "data:text/javascript,export async function load({{ core }}) {{ const exports = await import('{bindings}'); \
         await exports.default({{ module_or_path: core }}); return {{ exports }}; }}"
    );
    JSON::parse(&json!({ "files": { "loader": loader, "bindings": bindings } }).to_string()).unwrap()
}

/// A block nested-loop join with 10 rows per page and 12 frames. Each right row matches one left row.
fn join(left_rows: u32, right_rows: u32) -> Value {
    let table = |count: u32| {
        let rows: Vec<Value> = (0..count).map(|id| json!([id, (id % 3 > 0).then(|| format!("행 😀 {id}"))])).collect();
        json!({"columns": ["id", "note"], "key": "id", "rows": rows, "rows_per_page": 10})
    };
    json!({"version": 1, "algorithm": "block-nested-loop", "frames": 12, "left": table(left_rows), "right": table(right_rows)})
}

mod messages {
    use super::*;

    fn request(scenario: Value) -> Request {
        Request::new(Scenario::from_json(&scenario.to_string(), &NoFiles).unwrap(), Work::Run { is_recorded: true })
    }

    fn last_reply(request: &Request) -> Reply {
        let last = RefCell::new(None);
        request.perform(|reply| *last.borrow_mut() = Some(reply));
        last.take().unwrap()
    }

    fn log_and_io(reply: &Reply) -> (Vec<u8>, u64) {
        let Reply::Ran(Ok(ran)) = reply else { panic!("the join did not run") };
        (ran.outcome.log.packed.clone(), ran.outcome.io.total())
    }

    async fn unpack(packed: Array) -> Option<Message> {
        in_turns(async move |mut turns| Some(Message::unpack(&packed, &mut turns).await)).await
    }

    #[wasm_bindgen_test]
    async fn a_run_is_unpacked_with_its_event_log_and_its_piles() {
        let reply = last_reply(&request(join(30, 20)));
        assert!(!log_and_io(&reply).0.is_empty());
        let message = unpack(Message { milliseconds: 1.5, reply: reply.clone() }.pack()).await.unwrap();
        let (Reply::Ran(Ok(sent)), Reply::Ran(Ok(received))) = (reply, message.reply) else { panic!("no run") };
        assert!(message.milliseconds == 1.5 && sent.outcome == received.outcome);
    }

    #[wasm_bindgen_test]
    async fn any_other_reply_is_unpacked_only_if_it_is_complete() {
        let packed = Message { milliseconds: 0.0, reply: Reply::PlanCounted(Ok(u64::MAX)) }.pack();
        assert!(matches!(unpack(packed.clone()).await.unwrap().reply, Reply::PlanCounted(Ok(u64::MAX))));
        let bytes = Uint8Array::new(&packed.get(1));
        for length in 0..bytes.length() {
            assert!(unpack(Array::of2(&packed.get(0), &bytes.slice(0, length).buffer())).await.is_none());
        }
    }

    #[wasm_bindgen_test]
    async fn a_large_request_is_sent_in_parts_and_put_together_again() {
        let request = request(join(25_000, 3));
        let sent = request.clone();
        let parts = in_turns(async |turns| parts_of(sent, turns).await).await;
        assert!(parts.length() > 3, "the left table is in one part");
        assert!(Request::from_parts(parts.iter().map(|part| Uint8Array::new(&part).to_vec())) == Some(request));
    }

    #[wasm_bindgen_test]
    async fn a_worker_replies_with_the_run_that_the_page_would_compute() {
        set_program(program());
        let (request, last) = (request(join(300, 20)), Rc::new(RefCell::new(None)));
        let slot = last.clone();
        let _worker = Worker::start(request.clone(), Rc::new(move |reply| *slot.borrow_mut() = Some(reply)));
        let is_final = |reply: &Reply| !matches!(reply, Reply::Progress(_) | Reply::Sized(_));
        let reply = wait_for("the worker", || last.take().filter(is_final)).await;
        assert_eq!(log_and_io(&reply), log_and_io(&last_reply(&request)));
    }
}

mod files {
    use super::*;

    async fn read(bytes: &[u8], encoding: &'static str) -> String {
        let file = File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)), "table.csv").unwrap();
        in_turns(async move |mut turns| reading::file(&file, encoding, &mut turns).await).await.unwrap()
    }

    #[wasm_bindgen_test]
    async fn a_file_is_decoded_in_the_chosen_encoding() {
        assert_eq!(read(b"\xc7\xd1\xb1\xdb", "euc-kr").await, "한글");
        assert_eq!(read(b"caf\xe9", "windows-1252").await, "café");
        assert_eq!(read(b"caf\xe9", "utf-8").await, "caf\u{fffd}");
        assert_eq!(read(b"", "utf-8").await, "");
    }

    #[wasm_bindgen_test]
    async fn a_byte_order_mark_overrides_the_chosen_encoding() {
        assert_eq!(read(b"\xff\xfei\0d\0", "utf-8").await, "id");
        assert_eq!(read("\u{feff}한글".as_bytes(), "euc-kr").await, "한글");
    }

    #[wasm_bindgen_test]
    async fn a_long_file_is_never_cut_inside_an_emoji() {
        // An emoji is two UTF-16 units, so a cut at any fixed position would split one in one of these two texts.
        for start in ["", "a"] {
            let text = start.to_owned() + &("😀".repeat(70_000) + "\r\n").repeat(3);
            assert!(read(text.as_bytes(), "utf-8").await == text, "the text that starts with {start:?} has changed");
        }
    }

    #[wasm_bindgen_test]
    async fn a_long_table_is_read_to_its_last_row() {
        let text = (0..1_050).fold("id,name\n".to_owned(), |text, id| text + &format!("{id},row {id}\n"));
        let work = async move |mut turns| reading::table(&text, &Default::default(), true, &mut turns).await.unwrap();
        let (sheet, profiles) = in_turns(work).await;
        assert_eq!((sheet.has_header, sheet.grid.rows.len(), profiles.len()), (true, 1_050, 2));
    }

    #[wasm_bindgen_test]
    async fn a_script_is_loaded_or_refused_as_a_whole() {
        let load = |values: &str| {
            let script = format!("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES {values};");
            in_turns(async move |mut turns| reading::script(&script, Vec::new(), &mut turns).await.transpose())
        };
        assert_eq!(load("(1), (2)").await.unwrap().tables.len(), 1);
        assert!(load("(1), (1)").await.is_err());
    }
}

mod turns {
    use super::*;

    #[wasm_bindgen_test]
    async fn long_work_lets_timers_run_and_stops_when_its_task_is_dropped() {
        let has_stopped = Rc::new(Cell::new(false));
        let flag = has_stopped.clone();
        let work = async move |mut turns: Turns| {
            let deadline = Date::now() + 10_000.0;
            while Date::now() < deadline && !flag.get() {
                flag.set(turns.go_on().await.is_none());
            }
            Some(())
        };
        let has_reported = Rc::new(Cell::new(false));
        let report = has_reported.clone();
        let task = BackgroundTask::start(work, move |()| report.set(true));
        sleep(Duration::from_millis(100)).await;
        assert!(!has_reported.get(), "the work kept the timer waiting until its end");
        drop(task);
        wait_for("the work to stop", || has_stopped.get().then_some(())).await;
        assert!(!has_reported.get(), "a dropped task reported its result");
    }
}

/// These tests share one page, so each begins by opening what it needs.
mod page {
    use super::*;

    thread_local! {
        /// The theme and the step that the page started with.
        static AT_START: RefCell<Value> = RefCell::default();
    }

    fn storage() -> Storage {
        window().local_storage().unwrap().unwrap()
    }

    async fn start() {
        static START: Once = Once::new();
        START.call_once(|| {
            storage().set_item("joinscope.progress", r#"{"lesson": "grace", "step": 7}"#).unwrap();
            // The diagram is laid out for the size that these style sheets give it.
            let css = concat!(include_str!("../static/theme.css"), include_str!("../static/page.css"));
            body().insert_adjacent_html("beforeend", &format!("<style>{css}</style><div id=page></div>")).unwrap();
            // The page's panic hook would remove the element that the results are written in.
            let hook = std::panic::take_hook();
            joinscope::internals::page(program());
            std::panic::set_hook(hook);
        });
        if AT_START.with_borrow(Value::is_null) {
            let stored_step = current().await["step"].take();
            AT_START.set(stored_step);
            open_lesson("rewind").await;
        }
        element("#caption").await;
    }

    async fn element(selector: &str) -> HtmlElement {
        wait_for(selector, || document().query_selector(selector).unwrap()).await.unchecked_into()
    }

    async fn click(name: &str) {
        let find = || {
            let buttons = Array::from(&document().query_selector_all("button").unwrap());
            let mut buttons = buttons.into_iter().map(JsCast::unchecked_into::<HtmlElement>);
            buttons.find(|button| button.text_content().is_some_and(|text| text.trim() == name))
        };
        wait_for(name, find).await.click();
    }

    /// Calls a method of `window.joinscope`. An error is returned as the field that it names.
    async fn call(method: &str, argument: Value) -> Result<Value, String> {
        let get = |object: &JsValue, name: &str| Reflect::get(object, &name.into()).unwrap();
        let method: Function = get(&get(&window(), "joinscope"), method).unchecked_into();
        let answer = match method.call1(&JsValue::NULL, &JSON::parse(&argument.to_string()).unwrap()) {
            Ok(answer) => JsFuture::from(Promise::resolve(&answer)).await,
            thrown => thrown,
        };
        answer.map(|answer| serde_wasm_bindgen::from_value(answer).unwrap()).map_err(|error| {
            assert!(error.is_instance_of::<js_sys::Error>(), "{error:?}");
            get(&error, "field").as_string().unwrap()
        })
    }

    async fn current() -> Value {
        call("current", Value::Null).await.unwrap()
    }

    async fn open_lesson(id: &str) {
        window().history().unwrap().push_state_with_url(&JsValue::NULL, "", Some(&format!("#example={id}"))).unwrap();
        window().dispatch_event(&Event::new("popstate").unwrap()).unwrap();
        sleep(Duration::ZERO).await;
    }

    #[wasm_bindgen_test]
    async fn the_page_starts_with_the_stored_step() {
        start().await;
        assert_eq!(AT_START.with_borrow(Value::clone), json!(7));
    }

    #[wasm_bindgen_test]
    async fn the_lesson_and_its_step_are_stored() {
        start().await;
        open_lesson("rewind").await;
        call("seek", json!(5)).await.unwrap();
        let progress = || serde_json::from_str::<Value>(&storage().get_item("joinscope.progress").unwrap()?).ok();
        wait_for("the progress", || progress().filter(|it| it["lesson"] == "rewind" && it["step"] == 5)).await;
    }

    #[wasm_bindgen_test]
    async fn an_edited_table_is_stored() {
        start().await;
        open_lesson("rewind").await;
        click("Data").await;
        let keys: HtmlInputElement = element("#left-keys").await.unchecked_into();
        keys.set_value("4711 4712");
        for kind in ["input", "change"] {
            keys.dispatch_event(&Event::new(kind).unwrap()).unwrap();
        }
        let stored = || storage().get_item("joinscope.tables").unwrap();
        wait_for("the stored table", || stored().filter(|tables| tables.contains("[4712,"))).await;
    }

    #[wasm_bindgen_test]
    async fn run_returns_a_report_and_leaves_the_page_as_it_was() {
        start().await;
        let before = current().await;
        // The 3 left pages fit in one block, so the 2 right pages are read once.
        assert_eq!(call("run", join(30, 20)).await.unwrap()["io"]["total"], 5);
        assert_eq!(current().await, before);
    }

    #[wasm_bindgen_test]
    async fn load_and_seek_change_what_the_page_shows() {
        start().await;
        call("load", join(30, 20)).await.unwrap();
        assert_eq!(current().await["step"], 0);
        call("seek", json!(1e9)).await.unwrap();
        let last = current().await;
        assert_eq!((&last["step"], &last["io"]["total"]), (&last["steps"], &json!(5)));
        let caption = || document().get_element_by_id("caption")?.text_content();
        wait_for("the last caption", || caption().filter(|text| last["caption"] == *text)).await;
    }

    #[wasm_bindgen_test]
    async fn a_refusal_names_its_field_and_leaves_the_page_as_it_was() {
        start().await;
        let (before, mut scenario) = (current().await, join(3, 2));
        scenario["frames"] = json!(0);
        assert_eq!(call("load", scenario).await, Err("frames".into()));
        assert_eq!(call("seek", json!("next")).await, Err("step".into()));
        assert_eq!(current().await, before);
    }
}
