// Whole lectures: their pace, their slides, two runs side by side, and printing.

import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import { FULL, addressWith, choose, click, clickOn, current, drawn, go, press, readJson, reload, site } from "./harness.js";

const open = site(suite);
const LECTURES = ["sql-joins", "join-algorithms", "mapreduce-and-spark"];

/** Runs in the page. Presses → until `until` is on the page, and returns the presses and the labels that were not whole. */
async function present(until) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isWhole = (node) => {
    const label = node.parentElement;
    const range = document.createRange();
    range.selectNodeContents(node);
    return [...range.getClientRects()].every(({ left, right, top, bottom, width }) => {
      const middle = (top + bottom) / 2;
      const ends = width > 6 ? [left + 2, right - 2] : [];
      return ends.every((x) => {
        const front = document.elementFromPoint(x, middle);
        // A shape of the diagram that lies over a label is found by the diagram's own tests.
        return label.closest("svg") ? front?.closest("main") : front && (label.contains(front) || label.parentElement.contains(front));
      });
    });
  };
  const labels = () => {
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const isMeant = (label) => !label.closest(".unseen, .bookmark, textarea, .editor, .rows");
    const isShown = (label) => label.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return nodes.filter((node) => node.data.trim() && isMeant(node.parentElement) && isShown(node.parentElement));
  };
  const isBusy = () => all("main progress, .guide [role=status], .needs").some((it) => it.matches("progress") || /…/.test(it.textContent));
  const faults = new Set();
  await document.fonts.ready;
  for (let presses = 0; presses <= 300; presses++) {
    for (let draws = 0; draws < 3 || isBusy(); draws++) await drawn();
    const place = `${document.title}, step ${joinscope.current().step}`;
    for (const node of labels().filter((node) => !isWhole(node))) faults.add(`${place}: “${node.data}” is cut off or covered`);
    for (const box of all("html, .text-slide, .slide, .cards > .card")) {
      if (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1) faults.add(`${place}: ${box.className} scrolls`);
    }
    if (new RegExp(until).test(document.querySelector("main").innerHTML)) return { presses, faults: [...faults] };
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  }
  return { presses: Infinity, faults: [...faults] };
}

for (const [width, height] of [
  [1280, 720],
  [1024, 768],
]) {
  for (const language of FULL ? ["en", "ko"] : ["en"]) {
    test(`every main lesson and lecture is presented whole at ${width}×${height} (${language})`, async (t) => {
      const page = await open(t, "#example=rewind", { viewport: { width, height } });
      await press(page, "f");
      const faults = [];
      for (const { main } of (await readJson("static/course.json")).flatMap((track) => track.lessons)) {
        await go(page, `#example=${main}&lang=${language}`);
        const found = await page.evaluate(present, "slide takeaway");
        // One more press opens the next lesson.
        assert.ok(found.presses + 1 <= 30, `${main}: ${found.presses + 1} presses`);
        faults.push(...found.faults);
      }
      for (const id of LECTURES) {
        const entries = (await readJson(`static/lectures/${id}.json`)).lessons.length;
        await go(page, `#lecture=${id}&lang=${language}`);
        const found = await page.evaluate(present, `${entries} (of|/) ${entries}<`);
        t.diagnostic(`${id}: ${found.presses} presses`);
        assert.ok(found.presses <= 250, `${id}: ${found.presses} presses`);
        faults.push(...found.faults);
      }
      assert.deepEqual(faults, []);
    });
  }
}

test("the steps between two stops are played, and S changes to single steps and back", async (t) => {
  const page = await open(t, "#example=block-loop&step=7", { reducedMotion: "no-preference" });
  await press(page, "f");
  await page.keyboard.press("PageDown");
  await page.waitForFunction(() => joinscope.current().step > 10 && joinscope.current().step < 30);
  await page.waitForSelector(".caption.note");
  const { step } = await current(page);
  assert.ok(step > 30 && (await page.isHidden(".guide.note")));
  await press(page, "s");
  assert.equal((await press(page, "PageDown")).step, step + 1);
  await press(page, "s");
  await press(page, "PageDown");
  await page.waitForFunction(() => joinscope.current().step === joinscope.current().steps);
});

test("two runs open from an experiment and from Compare, and their link opens at the same place", async (t) => {
  const page = await open(t, "#example=rewind&step=999");
  await click(page, /^Try:/);
  await click(page, "Side by side");
  await press(page, "End");
  await addressWith(page, "beside=.*part=");
  await reload(page);
  assert.match(await page.innerText("#caption"), /The first has 7 result rows, but the second has 4/);

  await go(page, "#example=grace&view=compare");
  await choose(page, "#beside", "Sort-merge join");
  assert.equal(await page.locator(".side-by-side svg").count(), 2);
  await page.goBack();
  await page.waitForSelector(".ranks");
});

test("a lecturer copies a lecture and adds a slide, whose HTML stays text", async (t) => {
  const page = await open(t, "#open=prepare");
  await click(page, "Playlist");
  await clickOn(page.locator(".ready li").first().getByRole("button", { name: "Copy and edit" }));
  await choose(page, "#add-slide", "A question for the class");
  await page.fill("#slide-title", "Mine");
  await page.fill("#slide-text", "<img src=x onerror='window.ran=1'> **why?**");
  await page.fill("#slide-answer", "Because.");
  await drawn(page);
  await click(page.locator(".order > .toolbar"), "Present");
  const link = await addressWith(page, "own=");
  const entries = (await readJson("static/lectures/sql-joins.json")).lessons.length;
  await go(page, link.replace("slide=1", `slide=${entries + 1}`));
  assert.match(await page.innerText(".text-slide"), /Mine\s+<img src=x onerror='window.ran=1'> why\?$/);
  await press(page, "PageDown");
  assert.match(await page.innerText(".text-slide"), /Because\.$/);
  assert.equal(await page.locator("main img").count(), 0);
});

test("a whole lecture prints, with its charts measured and nothing cut off", async (t) => {
  const page = await open(t, "#lecture=join-algorithms&slides");
  await page.waitForSelector(".deck > .toolbar .primary:enabled", { timeout: 120_000 });
  for (const part of [".text-slide", ".side-by-side", ".formulas b", ".ranks b", ".takeaway"]) {
    assert.ok((await page.locator(`.deck-page ${part}`).count()) > 0, part);
  }
  const overflowing = (boxes) => boxes.filter((box) => box.scrollHeight > box.clientHeight + 2).map((box) => box.innerText);
  assert.deepEqual(await page.locator(".deck-page, .deck-page .text-slide").evaluateAll(overflowing), []);
});

test("a ready lecture is printed in the chosen textbook's letters, with their subscripts", async (t) => {
  const page = await open(t, "#lecture=join-algorithms&slides&book=silberschatz");
  await page.waitForSelector(".deck button.primary:enabled");
  const text = await page.innerText("main");
  assert.match(text, /br \+ ⌈br\/\(M − 2\)⌉·bs/);
  assert.doesNotMatch(text, /b_[rs]|\bB\b(?!\+)|M \+ N/);
});
