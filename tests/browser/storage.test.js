import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import { addressWith, choose, click, clickOn, current, download, press, reload, seek, site, type } from "./harness.js";

const open = site(suite);

test("a cell travels from its row to its chunk", async (t) => {
  const page = await open(t, "#example=parquet&step=6", { reducedMotion: "no-preference" });
  const cell = await page.locator(".s-value.s-left").nth(1).elementHandle();
  const before = (await cell.boundingBox()).x;
  await cell.evaluate((cell) => cell.addEventListener("transitionrun", () => (window.hasMoved = true)));
  await press(page, "ArrowRight");
  await page.waitForFunction(() => window.hasMoved);
  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
  await page.waitForFunction(([cell, before]) => cell.getBoundingClientRect().x < before, [cell, before]);
});

test("sorting the file on another column spoils the skipping, at the same step", async (t) => {
  const page = await open(t, "#example=parquet&step=16");
  assert.match((await current(page)).caption, /group 4, the values of day are 16 to 20.*skips this row group/);
  await choose(page, "#panel-0-sorted", "shop");
  assert.match((await current(page)).caption, /group 4, the values of day are 1 to 30.*reads this row group/);
});

test("an insert is made in Data, is read by the query, and survives a reload", async (t) => {
  const page = await open(t, "#example=on-or-where");
  await click(page, "Plan");
  await click(page, "Data");
  await click(page, "+ INSERT");
  await type(page, "#into-0-partition", "item");
  await seek(page, 99);
  await page.fill("#sql", "SELECT name FROM out1 WHERE item IS NULL");
  await addressWith(page, "s=");
  await reload(page);
  await press(page, "End");
  assert.match(await page.textContent(".findings"), /The INSERT before the query cost/);
});

test("repartitioning leaves one file in each directory", async (t) => {
  const page = await open(t, "#example=partitioned-write&step=4");
  const files = async () => (await page.locator("#picture .s-muted").allTextContents()).filter((name) => name.startsWith("part-")).length;
  assert.equal(await files(), 10);
  await clickOn(page.getByRole("switch", { name: "Repartition first" }));
  assert.equal(await files(), 4);
});

test("Share saves a script for each engine", async (t) => {
  const page = await open(t, "#example=spark-broadcast");
  assert.match(await download(page, "SQL script"), /CREATE TEMPORARY TABLE "orders".*\nJOIN "customers" ON /s);
  assert.match(await download(page, "PySpark script"), /spark\.sql\.shuffle\.partitions.*JOIN `customers` ON /s);
});
