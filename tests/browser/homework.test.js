import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import { choose, classic, click, number, press, site, type } from "./harness.js";

const open = site(suite);
const HOMEWORK = "#example=sort-then-merge&view=homework";

const figure = async (page, selector) => number(await page.textContent(selector));

async function ask(page, algorithm, sizes) {
  await choose(page, "#algorithm", algorithm);
  for (const [id, size] of Object.entries(sizes)) await type(page, `#${id}`, String(size));
}

test("the classic case has the textbook's answer beside a real run", async (t) => {
  const page = await open(t, HOMEWORK);
  await click(page, "The classic case");
  await type(page, "#frames", "100");
  assert.deepEqual([await figure(page, "#textbook"), await figure(page, "#io")], [7_500, 7_500]);
  assert.match(await page.textContent("main"), /M = 1,000, m = 100,000, N = 500, n = 40,000, B = 100/);
  assert.match(await page.textContent("main"), /Runs of R after each pass: 10 → 1/);
  const byPhase = await page.locator(".phase-io td:not(:first-child)").allTextContents();
  assert.equal(
    byPhase.map(number).reduce((sum, io) => sum + io),
    7_500,
  );

  await choose(page, "#algorithm", "GRACE hash join");
  const scenario = { ...classic("grace-hash", 100), options: { partitions: "enough" } };
  const counted = await page.evaluate(async (scenario) => (await joinscope.run(scenario)).io.total, scenario);
  assert.deepEqual([await figure(page, "#textbook"), await figure(page, "#io")], [4_500, counted]);
  assert.match(await page.textContent("main"), /Each of 6 partitions/);
});

test("typed sizes give an answer, a warning about common notes, and a run to step through", async (t) => {
  const page = await open(t, HOMEWORK);
  await ask(page, "Block nested loop (B − 2 pages)", { "left-pages": 4, "right-pages": 6, frames: 5 });
  assert.deepEqual([await figure(page, "#textbook"), await figure(page, "#io")], [16, 16]);
  assert.match(await page.textContent(".pitfalls"), /B = M \+ 2/);
  await click(page, "Swap outer and inner");
  assert.equal(await figure(page, "#textbook"), 14);
  await click(page, "Step through this run");
  assert.equal((await press(page, "End")).io.total, 14);
});

test("a given C goes into M + m·C", async (t) => {
  const page = await open(t, HOMEWORK);
  await ask(page, "Index nested loop", { "left-pages": 10, "left-page-rows": 5, cost: 1.2 });
  assert.equal(await figure(page, "#textbook"), 70);
  assert.match(await page.textContent("main"), /Measured C/);
  await type(page, "#cost", "much");
  assert.match(await page.textContent("[role=alert]"), /C must be a number/);
  await type(page, "#cost", "2");
  assert.equal(await figure(page, "#textbook"), 110);
  assert.ok(await page.isHidden("[role=alert]"), "the complaint stays after it was mended");
});

test("a question too large to run still has its answer, also after B changes", async (t) => {
  const page = await open(t, HOMEWORK);
  await ask(page, "Page nested loop (or “block”)", { "right-pages": 10, "left-pages": "2,000,000" });
  await click(page, "More: Frames, B");
  assert.equal(await figure(page, "#textbook"), 22_000_000);
  assert.match(await page.textContent("main"), /only the textbook answer/);
});
