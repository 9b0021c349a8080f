import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import {
  addressWith,
  click,
  clickOn,
  current,
  example,
  examples,
  go,
  number,
  press,
  run,
  site,
  staged,
  type,
} from "./harness.js";

const open = site(suite);
const PREDICT = "#example=rewind&view=predict";

const byKey = (page, choice) => press(page, "abcde"[choice]);

async function onStage(page, choice) {
  const name = await page
    .locator("button.choice")
    .nth(choice)
    .evaluate((button) => button.lastChild.data);
  await click(page.locator("#picture"), name);
}

/** Plays a round from its guess to its score, and gives each question as it went. */
async function play(page, total, answer) {
  await type(page, "#guess", String(total));
  const asked = [];
  while (await page.isVisible("button.choice")) {
    const prompt = await page.textContent("#caption");
    await answer(asked.length);
    const right = await page
      .locator("button.choice")
      .evaluateAll((choices) => choices.findIndex((choice) => choice.matches(".right")));
    assert.ok(right >= 0, `no answer was taken to: ${prompt}`);
    asked.push({ prompt, right, verdict: await page.textContent("#caption"), ...(await current(page)) });
    await press(page, "ArrowRight");
  }
  return asked;
}

test("a round with right and wrong answers ends with its score and links to the misses", async (t) => {
  const page = await open(t, PREDICT);
  const { total } = (await run(page, await example(page, "rewind"))).io;
  const key = await play(page, 999, () => byKey(page, 0));
  assert.match(await page.textContent("#caption"), new RegExp(`guessed 999 IOs, and the run took ${total}`));

  await click(page, "Start again");
  const isMissed = (at) => at === 1 || at === 2;
  const asked = await play(page, total, (at) =>
    byKey(page, isMissed(at) ? Number(key[at].right === 0) : key[at].right),
  );
  for (const [at, { verdict, caption }] of asked.entries()) {
    assert.match(verdict, isMissed(at) ? /^Not “/ : /^Right\./);
    assert.ok(verdict.endsWith(caption), "the verdict gives the reason");
  }
  assert.match(await page.textContent("#caption"), new RegExp(`${asked.length - 1} of ${asked.length + 1} right`));
  assert.equal(await page.locator(".choices a").count(), 2);
  await clickOn(page.locator(".choices a").first());
  await page.waitForSelector(".timeline");
  assert.equal((await current(page)).step, asked[1].step);
});

for (const lesson of ["rewind", "grace", "reduce-side"]) {
  test(`${lesson} can be answered on the stage`, async (t) => {
    const page = await open(t, `#example=${lesson}&view=predict`);
    const key = await play(page, 1, () => byKey(page, 0));
    await click(page, "Start again");
    let clicks = 0;
    const asked = await play(page, 1, async (at) => {
      const isOnStage = (await page.locator(".s-choice").count()) === (await page.locator("button.choice").count());
      clicks += isOnStage;
      await (isOnStage ? onStage(page, key[at].right) : clickOn(page.locator("button.choice").nth(key[at].right)));
    });
    assert.ok(clicks > 0);
    for (const { verdict } of asked) assert.match(verdict, /^Right\./);
  });
}

test("nothing is given away before an answer", async (t) => {
  const page = await open(t, "#example=sort-then-merge&view=predict");
  const { total } = (await run(page, await example(page, "sort-then-merge"))).io;
  assert.doesNotMatch(await page.innerText("main"), new RegExp(`\\b${total}\\b`));
  await play(page, 1, async () => {
    const before = await current(page);
    for (const key of ["ArrowRight", "End", "Space", "ArrowLeft"])
      assert.deepEqual(await press(page, key), before, key);
    assert.match(await page.textContent(".textbook"), /Hidden until the end/);
    assert.equal(
      await page.locator(".timeline, .bookmark, .choice.right, .code [aria-current=true], .s-arrow").count(),
      0,
    );
    assert.equal(number(await page.textContent("#io")), before.io.total);
    assert.doesNotMatch(page.url(), /step=/);
    await byKey(page, 0);
  });
});

test("a fresh problem is reproduced by its link", async (t) => {
  const page = await open(t, PREDICT);
  await type(page, "#seed", "41");
  const first = await play(page, 1, () => byKey(page, 0));
  await click(page, "New problem");
  const other = await open(t, await addressWith(page, "seed=42"));
  const second = await play(page, 1, () => byKey(page, 0));
  assert.deepEqual(await play(other, 1, () => byKey(other, 0)), second);
  assert.notDeepEqual(second, first);
});

test("a guess that is no number is named, until one is given", async (t) => {
  const page = await open(t, PREDICT);
  await type(page, "#guess", "lots");
  assert.match(await page.textContent("[role=alert]"), /whole number.*lots/);
  await type(page, "#guess", "6");
  assert.ok(await page.isHidden("[role=alert]"), "the complaint stays after it was mended");
});

test("every lesson has a round that reaches its score", async (t) => {
  const page = await open(t);
  for (const { id } of await examples(page)) {
    await go(page, `#example=${id}&view=predict`);
    await staged(page);
    await type(page, "#guess", "1");
    while (await page.isVisible("button.choice")) for (const key of ["1", "ArrowRight"]) await press(page, key);
    assert.match(await page.textContent("#caption"), /You got \d+ of \d+ right/, id);
  }
});
