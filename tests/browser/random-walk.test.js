// `SEED=7` takes another walk.

import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import { FULL, examples, go, press, resize, seeded, site } from "./harness.js";

const open = site(suite);
const SEED = Number(process.env.SEED ?? 1);
const ACTIONS = FULL ? 2_000 : 250;
const KEYS = [
  "ArrowRight",
  "ArrowRight",
  "ArrowLeft",
  "Shift+ArrowRight",
  "PageDown",
  "Space",
  "Home",
  "End",
  "1",
  "2",
  "Escape",
  "Control+z",
  "f",
  "?",
  "Tab",
];
const TEXTS = [
  "0",
  "1",
  "2",
  "3",
  "4",
  "5",
  "7",
  "12",
  "40",
  "-1",
  "",
  "abc",
  "1 2 2 5",
  "가 나 나",
  "1.5",
  "99999999999999999999",
];
const PASTES = ["k,v\n1,a\n2,b\n2,c", "코드\t이름\n가\t1\n\t2", 'a;b\n"open', "k\n"];
const WINDOWS = [
  [1280, 720],
  [1920, 1080],
  [1024, 600],
  [700, 900],
  [390, 844],
  [320, 240],
];

/** Runs in the page. Picks a control that a user could reach, and scrolls to it. */
function pickControl([selector, draw]) {
  const controls = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(selector)];
  const usable = controls.filter((control) => control.checkVisibility() && !control.disabled && !control.readOnly);
  const control = usable[draw % usable.length];
  control?.scrollIntoView({ block: "center" });
  return control;
}

function actions(page, random, lessons) {
  const any = (list) => list[random(list.length)];
  const on = (selector, act) => async () => {
    const [draw, choice] = [random(1e6), random(1e6)];
    const control = (await page.evaluateHandle(pickControl, [selector, draw])).asElement();
    if (control) await act(control, choice);
    await control?.dispose();
  };
  const point = async (control, choice) => {
    const box = await control.boundingBox();
    if (box) await page.mouse.click(box.x + (box.width * (1 + (choice % 99))) / 100, box.y + box.height / 2);
  };
  const select = (control, choice) =>
    control.evaluate((list, choice) => {
      list.selectedIndex = choice % list.length;
      list.dispatchEvent(new Event("change", { bubbles: true }));
    }, choice);
  const write = async (control, choice) => {
    await control.evaluate((field) => field.select() ?? field.focus());
    await page.keyboard.insertText(TEXTS[choice % TEXTS.length]);
    await page.keyboard.press("Enter");
    await page.evaluate(() => document.activeElement.blur());
  };
  const paste = (text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  };
  const play = async () => {
    await on("#stepping[aria-expanded=false]", point)();
    await on("#speed", select)();
    await page.keyboard.press("Space");
  };
  const back = () =>
    page.evaluate(
      () =>
        navigation.canGoBack &&
        navigation.back().finished.then(
          () => {},
          () => {},
        ),
    );
  return [
    [22, "key", () => page.keyboard.press(any(KEYS))],
    [12, "click", on("main :is(button, [role=button], .choices a), dialog :is(button, a)", point)],
    [10, "setting", on(".settings button", point)],
    [8, "header", on("header button", point)],
    [3, "watch", on("header nav button:first-child", point)],
    [7, "data", on(".data button, .tools [aria-expanded=false]", point)],
    [7, "algorithm", on("#algorithm", select)],
    [6, "list", on("select", select)],
    [8, "type", on("input[type=text]", write)],
    [6, "timeline", on(".timeline input", point)],
    [3, "play", play],
    [1, "paste", () => page.evaluate(paste, any(PASTES))],
    [2, "resize", () => resize(page, ...any(WINDOWS))],
    [2, "back", back],
    [3, "lesson", () => go(page, `#example=${any(lessons).id}&step=${random(60)}`)],
  ].flatMap(([weight, ...action]) => Array(weight).fill(action));
}

test(`${ACTIONS} random actions from seed ${SEED} leave no error, and a page that steps`, async (t) => {
  const page = await open(t, "", { acceptDownloads: false });
  const random = seeded(SEED);
  const choices = actions(page, random, await examples(page));
  let failure;
  page.once("pageerror", (error) => (failure = error));
  for (let count = 1; count <= ACTIONS; count++) {
    const [name, act] = choices[random(choices.length)];
    const from = page.url();
    await act();
    assert.ok(!failure, `action ${count} (${name}) from ${from}: ${failure?.stack}`);
  }
  await go(page, "#example=rewind&step=3");
  await page.evaluate(() => document.activeElement.blur());
  const { step, caption } = await press(page, "ArrowRight");
  assert.ok(step > 3);
  assert.equal(await page.textContent("#caption"), caption);
});
