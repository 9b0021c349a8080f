import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import * as suite from "node:test";
import { test } from "node:test";
import {
  addressWith,
  button,
  click,
  go,
  load,
  press,
  readJson,
  reload,
  shownScenario,
  site,
  staged,
  type,
  visit,
} from "./harness.js";
import { keys, openData, pasteTable } from "./tables.js";

const open = site(suite);
const [{ link: SOMEONES }] = await readJson("tests/fixtures/v1/links.json");
const OWN = "8 6 7 5 3";

const entries = (page) => page.locator(".saved li");

async function openSaved(page, index) {
  await openData(page);
  await click(page, "Your saved tables");
  await click(entries(page).nth(index), "Open");
}

async function withOwnTables(t, options) {
  const page = await open(t, "", options);
  await openData(page);
  await type(page, "#left-keys", OWN);
  return page;
}

async function savedKeys(page, index) {
  await openSaved(page, index);
  return keys(page, "left");
}

test("own tables survive a reload", async (t) => {
  const page = await withOwnTables(t);
  await addressWith(page, "#s=");
  await reload(page);
  await openData(page);
  assert.equal(await keys(page, "left"), OWN);
});

test("the latest edit survives a reload that follows at once", async (t) => {
  // With the page's delays held, the reload comes before any of them ends.
  const holdDelays = () => {
    const timer = setTimeout;
    window.setTimeout = (act, delay) => (delay ? 0 : timer(act));
  };
  const page = await open(t, "", { prepare: (page) => page.addInitScript(holdDelays) });
  await openData(page);
  await type(page, "#left-keys", "1 2");
  await type(page, "#left-keys", OWN);
  await reload(page);
  await openData(page);
  assert.equal(await keys(page, "left"), OWN);
});

test("own tables survive an example, someone's link, and edits to that", async (t) => {
  const page = await withOwnTables(t);
  await go(page, "#example=grace");
  await reload(page);
  assert.equal(await savedKeys(page, 0), OWN);
  await go(page, `#s=${SOMEONES}`);
  await type(page, "#left-keys", "1 1");
  await reload(page);
  assert.equal(await savedKeys(page, 1), OWN);
});

test("tables too large for a link survive a reload", async (t) => {
  const page = await open(t);
  const table = (rows) => ({
    columns: ["k", "v"],
    key: "k",
    rows: Array.from({ length: rows }, (_, k) => [k, "v".repeat(2_000)]),
  });
  await load(page, { algorithm: "sort-merge", frames: 50, left: table(600), right: table(3) });
  await openData(page);
  await type(page, "#right-keys", OWN);
  await addressWith(page, "#saved=");
  await reload(page);
  await openData(page);
  assert.equal(await keys(page, "right"), OWN);
});

test("an entry has a date, can be named, and goes only when its deletion is confirmed", async (t) => {
  const page = await withOwnTables(t);
  await click(page, "Your saved tables");
  assert.match(await entries(page).textContent(), new RegExp(String(new Date().getFullYear())));
  await type(page, ".saved input", "<b>Week 3</b>");
  await click(page, "Delete");
  await reload(page);
  await openData(page);
  await click(page, "Your saved tables");
  assert.equal(await page.inputValue(".saved input"), "<b>Week 3</b>");
  await click(page, "Delete");
  await click(page, "Delete for good");
  assert.equal(await entries(page).count(), 0);
  assert.equal(await page.evaluate(() => localStorage.getItem("joinscope.tables")), "");
});

test("what a second tab saves is not written over", async (t) => {
  const page = await open(t);
  const other = await page.context().newPage();
  await other.goto(`${open.shared.server.url}#example=rewind`);
  await openData(other);
  await type(other, "#left-keys", OWN);
  await openData(page);
  await button(page, "Your saved tables").waitFor();
  await type(page, "#left-keys", "1");
  assert.equal(await savedKeys(page, 1), OWN);
});

/** Each runs in the page before it starts. */
const FAILURES = {
  blocked: () => {
    const get = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  },
  full: () => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {}
    }
  },
};

for (const [name, fail] of Object.entries(FAILURES)) {
  const options = { prepare: (page) => page.addInitScript(fail) };

  test(`with storage ${name}, an edit works and says that it is not saved`, async (t) => {
    const page = await withOwnTables(t, options);
    assert.match(await page.textContent("[role=alert]"), /cannot be saved/);
    assert.equal(await keys(page, "left"), OWN);
    await click(page, "Switch between light and dark");
    await click(page, "한국어");
    assert.equal((await press(page, "ArrowRight")).step, 1);
  });

  test(`with storage ${name}, a pasted table says that it is not saved`, async (t) => {
    const page = await open(t, "", options);
    await pasteTable(page, "left", "k,v\n2,a\n");
    // The dialog's `close` event comes with the next frame.
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    assert.match(await page.textContent(".guide"), /cannot be saved/);
  });
}

test("what version 1 stored still opens", async (t) => {
  const stored = await readJson("tests/browser/fixtures/storage-v1.json");
  const localStorage = Object.entries(stored).map(([name, value]) => ({ name, value }));
  const origins = [{ origin: new URL(open.shared.server.url).origin, localStorage }];
  const page = await open(t, "", { storageState: { cookies: [], origins } });
  assert.equal(await page.getAttribute("html", "lang"), "ko");
  assert.equal(await page.getAttribute("html", "data-theme"), "dark");
  await click(page, "English");
  await openData(page);
  for (const [at, line] of stored["joinscope.tables"].split("\n").entries()) {
    await openSaved(page, at);
    await staged(page);
    assert.deepEqual(await shownScenario(page), JSON.parse(line));
  }
});

test("stored lines that cannot be read do no harm, and are kept", async (t) => {
  const unreadable = '{"version":2,"later":true}\n{"cut';
  const prepare = (page) => page.addInitScript((lines) => localStorage.setItem("joinscope.tables", lines), unreadable);
  const page = await withOwnTables(t, { prepare });
  assert.ok((await page.evaluate(() => localStorage.getItem("joinscope.tables"))).endsWith(unreadable));
});

test("a panic says so, and the user's tables can be saved and are there after its reload", async (t) => {
  const { page, errors } = await visit(open.shared.browser, open.shared.server.url);
  t.after(() => page.context().close());
  await openData(page);
  await type(page, "#left-keys", OWN);
  // Yew panics if it cannot make an element of the stage.
  await page.evaluate(() => {
    document.createElementNS = () => {
      throw new Error("no more shapes");
    };
  });
  await page.evaluate(() => joinscope.seek(Infinity));
  await page.waitForSelector("#crash");
  assert.match(await page.textContent("[role=alert]"), /saved tables are safe/);
  assert.match(errors[0], /panicked/);

  const [file] = await Promise.all([page.waitForEvent("download"), click(page, "Save these tables as a file")]);
  const saved = await readFile(await file.path(), "utf8");
  assert.equal(JSON.parse(saved).left.rows.map(([key]) => key).join(" "), OWN);
  await button(page, "Reload").click();
  await staged(page);
  await openData(page);
  assert.equal(await keys(page, "left"), OWN);
});
