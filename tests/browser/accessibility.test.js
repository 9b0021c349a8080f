import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import { click, current, press, reload, site } from "./harness.js";

const open = site(suite);

const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

test("the theme follows the system, and a choice outlasts a reload", async (t) => {
  const page = await open(t, "", { colorScheme: "light" });
  const light = await background(page);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(page), light);
  await click(page, "Switch between light and dark");
  await reload(page);
  assert.equal(await background(page), light);
});

test("each sentence arrives in one live region", async (t) => {
  const page = await open(t);
  const region = await page.$("#caption[aria-live=polite]");
  for (const key of ["ArrowRight", "ArrowRight", "End", "Home"]) {
    const { caption } = await press(page, key);
    assert.equal(await region.evaluate((region) => region.isConnected && region.textContent), caption);
  }
});

test("Tab reaches Next, which keeps the focus as it steps", async (t) => {
  const page = await open(t);
  for (let presses = 0; !(await page.isVisible(".next:focus")); presses++) {
    assert.ok(presses < 60, "Next is too far away");
    await press(page, "Tab");
  }
  await press(page, "Enter");
  await press(page, "Space");
  assert.equal((await current(page)).step, 2);
});

test("rows fly, unless motion is reduced", async (t) => {
  const animations = async (reducedMotion) => {
    const page = await open(t, "", { reducedMotion });
    return page.evaluate(async () => {
      let count = 0;
      for (let step = 1; step <= joinscope.current().steps; step++) {
        await showStep(step);
        count += document.getAnimations().length;
      }
      return count;
    });
  };
  assert.ok((await animations("no-preference")) > 0);
  assert.equal(await animations("reduce"), 0);
});
