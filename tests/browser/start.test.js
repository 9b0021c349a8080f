// The start screen: its three tracks, its search, a student's progress, and its ways into the rest of the page.

import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import { click, course, current, drawn, go, ready, reload, site, staged } from "./harness.js";

const open = site(suite);
const link = (page, name) => page.getByRole("link", { name, exact: true });
const shownIds = (page) => page.locator(".lesson:visible").evaluateAll((links) => links.map((link) => link.dataset.id));

test("three tracks fit at 1280×720 in both languages, with every main lesson one click away", async (t) => {
  for (const language of ["en", "ko"]) {
    const page = await open(t, `#lang=${language}`);
    assert.equal(await page.locator(".track-card").count(), 3);
    assert.ok(await page.$eval("html", (root) => root.scrollHeight <= root.clientHeight), language);
    const ids = await shownIds(page);
    for (const id of ["rewind", "sort-then-merge", "grace", "reduce-side", "secondary-sort", "map-side"]) {
      assert.ok(ids.includes(id), id);
    }
    await page.click("[data-id=grace]");
    await staged(page);
    assert.match(await page.title(), /^GRACE/);
    assert.equal(await page.getAttribute("html", "lang"), language);
  }
});

test("it lists every lesson under the title that the lesson has", async (t) => {
  for (const language of ["en", "ko"]) {
    const page = await open(t, `#lang=${language}`);
    for (const all of await page.locator(".all").all()) await all.click();
    const listed = (links) => links.map((link) => `${link.dataset.id}: ${link.lastChild.textContent}`);
    const expected = (await course(page)).map(({ id, title }) => `${id}: ${title}`);
    assert.deepEqual((await page.locator(".lesson:visible").evaluateAll(listed)).sort(), expected.sort());
  }
});

test("a search finds an extension under its main lesson, and is still there after Back", async (t) => {
  const page = await open(t, "#");
  await page.fill("#search", "Late MATERIALIZATION");
  assert.deepEqual(await shownIds(page), ["hash-join", "materialisation"]);
  await page.click("[data-id=materialisation]");
  await staged(page);
  await page.goBack();
  assert.equal(await page.inputValue("#search"), "Late MATERIALIZATION");
  await page.fill("#search", "my left join loses rows");
  assert.ok((await shownIds(page)).includes("on-or-where"));
  await page.fill("#search", "<zzz>");
  assert.deepEqual(await shownIds(page), []);
  assert.ok(await page.isVisible(".nothing-found"));
});

test("a returning student continues at their step in one click, and sees what is done", async (t) => {
  const page = await open(t, "#example=not-in&view=predict");
  await page.fill("#answer", "SELECT name FROM customers LEFT JOIN orders ON id = cust WHERE cust IS NULL");
  await click(page, "Check");
  await go(page, "#example=grace&step=12");
  await page.waitForFunction(() => JSON.parse(localStorage["joinscope.progress"]).step === 12);
  await page.goto(open.shared.server.url);
  await ready(page);
  assert.deepEqual(await page.locator(".begin").allInnerTexts(), [
    "Continue: Inner join",
    "Continue: GRACE hash join",
    "Start",
  ]);
  assert.deepEqual(await page.locator("[data-done]").evaluateAll((all) => all.map((it) => it.dataset.id)), ["not-in"]);
  await page.click(".begin.primary");
  await staged(page);
  assert.equal((await current(page)).step, 12);
});

test("a lesson that is finished in another tab is marked at once", async (t) => {
  const page = await open(t, "#");
  const other = await page.context().newPage();
  await other.goto(`${open.shared.server.url}#example=map-side-wrong&step=999`);
  await page.waitForSelector("[data-id=map-side-wrong][data-done]", { state: "attached" });
});

test("stored progress that cannot be read is a first visit", async (t) => {
  for (const stored of ["[", "null", "7", '{"done": 3, "lesson": {}, "step": "x"}']) {
    const prepare = (page) => page.addInitScript((stored) => (localStorage["joinscope.progress"] = stored), stored);
    assert.deepEqual(await (await open(t, "#", { prepare })).locator(".begin").allInnerTexts(), Array(3).fill("Start"));
  }
});

test("the language and the theme that are chosen there hold in a lesson, and after a reload", async (t) => {
  const page = await open(t, "#");
  await page.click("[data-switches-theme]");
  await page.click("[data-language=ko]");
  await page.getByRole("link", { name: "시작하기" }).first().click();
  await staged(page);
  await page.goto(open.shared.server.url);
  await ready(page);
  assert.deepEqual(await page.$eval("html", (root) => [root.lang, root.dataset.theme]), ["ko", "dark"]);
});

test("Lessons leads to it, and Back returns to the same step", async (t) => {
  const page = await open(t, "#example=grace&step=9");
  await click(page, "Lessons");
  assert.equal(await page.title(), "JoinScope");
  await page.keyboard.press("ArrowRight");
  await reload(page);
  assert.ok(await page.isVisible(".start"));
  await page.goBack();
  await staged(page);
  assert.equal((await current(page)).step, 9);
});

test("its buttons open the Data panel, the calculator and a lecturer's tools", async (t) => {
  const page = await open(t, "#");
  for (const [name, selector] of [["Use my own data", ".data"], ["Cost calculator", ".calculator"], ["Prepare a class", ".preparing"]]) {
    await link(page, name).click();
    await page.waitForSelector(selector);
    await reload(page).then(() => drawn(page));
    await page.goBack();
    await page.waitForSelector(selector, { state: "detached" });
    await page.waitForSelector(".start");
  }
});

test("every page of the manual opens from the site, with its pictures", async (t) => {
  const page = await open(t, "#");
  await link(page, "Manual").click();
  const pages = await page.locator("main a").evaluateAll((links) => links.map((link) => link.href));
  assert.ok(pages.length > 12);
  for (const url of pages) {
    await page.goto(url);
    assert.notEqual(await page.innerText("h1"), "");
    assert.ok(await page.$$eval("img", (images) => images.every((image) => image.naturalWidth > 0 && image.alt)), url);
  }
  await link(page, "Open JoinScope").click();
  await page.waitForSelector(".start");
});
