// What this release wrote of queries, conventions, lessons and running orders. Every later one has to open it whole.

import assert from "node:assert/strict";
import { join } from "node:path";
import * as suite from "node:test";
import { test } from "node:test";
import { ROOT, click, clickOn, download, go, readJson, shownScenario, site } from "./harness.js";
import { prepare } from "./teaching.js";

const open = site(suite);
const FOLDER = "tests/fixtures/courses";
const STORED = await readJson("tests/browser/fixtures/storage-courses.json");

test("links open with their scenario and their words", async (t) => {
  const page = await open(t);
  for (const { about, fragment, scenario, shows } of await readJson(`${FOLDER}/links.json`)) {
    await go(page, fragment);
    assert.ok(await page.isHidden(".guide [role=alert]"), about);
    await page.locator("main", { hasText: shows }).waitFor();
    assert.deepEqual(await shownScenario(page), scenario, about);
  }
});

test("a lesson's file and an order's are saved again as they were", async (t) => {
  const page = await open(t);
  for (const [file, button] of [["lesson.json", "Lesson file"], ["query-lesson.json", "Lesson file"], ["order.json", "Running order file"]]) {
    await prepare(page);
    await page.setInputFiles("dialog input[type=file]", join(ROOT, FOLDER, file));
    await page.waitForSelector("dialog[open]", { state: "hidden" });
    assert.deepEqual(JSON.parse(await download(page, button)), await readJson(`${FOLDER}/${file}`));
  }
});

test("the storage opens with its tables, query, lessons, order and progress", async (t) => {
  const page = await open(t, "#lang=en", { prepare: (page) => page.addInitScript((stored) => Object.assign(localStorage, stored), STORED) });
  assert.equal(await page.title(), `${(await page.evaluate(() => joinscope.examples())).find(({ id }) => id === "grace").title} · JoinScope`);
  for (const [at, line] of STORED["joinscope.tables"].split("\n").entries()) {
    const saved = JSON.parse(line.split("\t")[3]);
    if (!(await page.isVisible(".data"))) await click(page, "Data");
    await click(page, "Your saved tables");
    await clickOn(page.locator(".saved li").nth(at).getByRole("button").first());
    const file = saved.lessons ? "Running order file" : saved.scenario ? "Lesson file" : "Scenario file";
    assert.deepEqual(JSON.parse(await download(page, file)), saved);
  }
});
