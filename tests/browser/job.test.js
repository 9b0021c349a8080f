// A cluster job's timeline, and the question "Why is this job slow?".

import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import { click, clickOn, example, load, press, reload, run, seek, site } from "./harness.js";

const open = site(suite);
const rightEdge = (page, run) =>
  page.locator(`${run} .job-lanes > i`).evaluateAll((bars) => Math.max(...bars.map((bar) => bar.getBoundingClientRect().right)));

test("the timeline has a bar for each task of the report, and a playhead while the job runs", async (t) => {
  const page = await open(t, "#example=reduce-side");
  const { time } = await run(page, await example(page, "reduce-side"));
  assert.equal(await page.locator(".job-lanes > i").count(), time.stages.flatMap((stage) => stage.tasks).length);
  assert.match(await page.innerText(".job-time"), new RegExp(`${Math.round(1000 * time.total)} ms\\s+modelled`));
  await seek(page, 30);
  assert.equal(await page.locator(".job-run[data-underway]").count(), 1);
});

test("a student finds the skew and fixes it, and the earlier run stays at the same scale", async (t) => {
  const page = await open(t, "#example=slow-job");
  await click(page, "Too few partitions");
  assert.match(await page.innerText(".finding"), /^No\./);
  await click(page, "Skew");
  assert.match(await page.innerText(".finding"), /^Yes\./);
  assert.match(await page.getAttribute(".finding a", "href"), /example=adaptive-skew/);
  await clickOn(page.locator(".finding button"));
  await page.waitForSelector(".job-run.earlier");
  const left = (await page.locator(".job-lanes").first().boundingBox()).x;
  const [before, after] = [await rightEdge(page, ".earlier"), await rightEdge(page, ".job-run:not(.earlier)")];
  assert.ok(after - left < 0.6 * (before - left), `${after} against ${before}`);
  const time = await page.innerText(".job-run:not(.earlier) .job-time b");
  await reload(page);
  assert.equal(await page.innerText(".job-run:not(.earlier) .job-time b"), time);
});

test("a number of mappers that equal splits cannot give is explained", async (t) => {
  const page = await open(t, "#example=skew");
  await page.fill("#mappers", "10");
  await press(page, "Enter");
  await page.waitForSelector(".settings [role=status]");
  assert.notEqual(await page.inputValue("#mappers"), "10");
});

test("a Spark join of the user's own tables is diagnosed at real size, and Back returns to the sample", async (t) => {
  const page = await open(t, "#example=rewind");
  const left = { name: "events", generate: { keys: "zipf", rows: 600, distinct: 100, skew: 1.5 } };
  await load(page, { algorithm: "spark", frames: 3, left, right: { generate: { rows: 100 } }, options: { partitions: 40 } });
  await click(page, "Why is this job slow?");
  assert.equal(await page.inputValue("#scale"), "1,000,000");
  await click(page, "Skew");
  assert.match(await page.innerText(".finding"), /^Yes\..*Hot keys: 0 \(\d+% of events\)/);
  await page.goBack();
  await page.waitForSelector("#picture svg");
});
