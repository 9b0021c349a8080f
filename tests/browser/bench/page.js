// The page: its download, a step, a seek, and its memory.

import { classic, current, examples, firstLoad, load, seeded } from "../harness.js";
import { count, mb, median, memoryOf, ms, times } from "./laboratory.js";

const FRAME = 1000 / 60;
const PLACES_A_LESSON = 12;
const SEEKS = 150;
/** The heap's size wavers by about this much. */
const NOISE_BYTES = 1e6;
/** The multiple of the classic sort-merge that takes just under 1,000,000 steps, the most that are recorded. */
const MILLION_STEPS = 2.23;

function longRun(multiple) {
  const scenario = classic("sort-merge");
  for (const { generate } of [scenario.left, scenario.right]) {
    for (const name of ["rows", "distinct"]) generate[name] = Math.round(generate[name] * multiple);
  }
  return scenario;
}

/** Runs in the page. Times each move, a key or a step to seek, up to the end of its layout. */
async function timeMoves(moves) {
  const timings = [];
  const shown = () => document.querySelector(".step").textContent;
  for (const { from, key, to } of moves) {
    if (key) await joinscope.seek(from);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    // A large run steps by IO, so where a key leads is not known beforehand.
    const [before, started] = [shown(), performance.now()];
    if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
    else joinscope.seek(to);
    // Yew draws in a microtask, which is queued by now, unless a slow draw has made it wait for a timer.
    await null;
    for (let waits = 0; shown() === before; waits++) {
      if (waits === 10) throw new Error(`the move from “${before}” is not drawn`);
      await drawn();
    }
    document.body.getBoundingClientRect();
    timings.push(performance.now() - started);
  }
  return timings;
}

/** Ten copies of each table, whose keys match only within a copy. */
function tenfold(scenario) {
  const repeat = (table) => {
    if (table.generate) {
      const { rows, distinct } = table.generate;
      return { ...table, generate: { ...table.generate, rows: 10 * rows, distinct: 10 * distinct } };
    }
    const key = table.columns.indexOf(table.key);
    const shift = (cell, copy) => (typeof cell === "number" ? cell + 100 * copy : cell && `${cell}${copy}`);
    const copies = Array.from({ length: 10 }, (_, copy) =>
      table.rows.map((row) => row.with(key, shift(row[key], copy))),
    );
    return { ...table, rows: copies.flat() };
  };
  return { ...scenario, left: repeat(scenario.left), right: repeat(scenario.right) };
}

/** Runs in the page. */
async function loadWithEnoughFrames(scenario) {
  for (; ; scenario.frames++) {
    try {
      return await joinscope.load(scenario);
    } catch (error) {
      if (error.field !== "frames") throw error;
    }
  }
}

async function medianStep(page, scenario) {
  await page.evaluate(loadWithEnoughFrames, scenario);
  const { steps } = await current(page);
  const places = Array.from({ length: PLACES_A_LESSON }, (_, at) => Math.floor(((at + 0.5) * steps) / PLACES_A_LESSON));
  const bothWays = (at) => [
    { from: at, key: "ArrowRight" },
    { from: at + 1, key: "ArrowLeft" },
  ];
  return median(await page.evaluate(timeMoves, places.flatMap(bothWays)));
}

export async function* size({ browser, server }) {
  const sizes = await firstLoad(browser, server);
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  yield ["gzipped bytes before the first stage", count(total), "≤ 350,000", total <= 350_000];
  const hasWorker = "worker.js" in sizes;
  yield ["the worker, before it is needed", hasWorker ? "loaded" : "not loaded", "not loaded", !hasWorker];

  const page = await browser.newPage();
  await page.route("**/*.wasm", () => {});
  await page.goto(server.url, { waitUntil: "commit" });
  const painted = await page.waitForFunction(
    () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
  );
  const isShell = await page.isVisible(".shell");
  yield ["the shell, with the program held back", `painted at ${ms(await painted.jsonValue())}`, "shows", isShell];
  await page.close();
}

export async function* step(lab) {
  const lessons = await lab.inPage(async (page) => {
    const [all, measured] = [await examples(page), []];
    // Lets the compilers warm up, so that the first lesson is not judged cold.
    await medianStep(page, all[0].scenario);
    for (const { id, scenario } of all) {
      const [time, larger] = [await medianStep(page, scenario), await medianStep(page, tenfold(scenario))];
      measured.push({ id, time, larger, ratio: larger / time });
    }
    return measured;
  });
  const row = (what, name, write, most) => {
    const [worst] = lessons.toSorted((one, other) => other[name] - one[name]);
    const over = lessons.filter((lesson) => lesson[name] > most).length;
    const typical = write(median(lessons.map((lesson) => lesson[name])));
    const measured = `${write(worst[name])} at worst (${worst.id}), ${typical} typically; ${over} of ${lessons.length} lessons over`;
    return [what, measured, `≤ ${write(most)}`, over === 0];
  };
  yield row("a lesson's median step, key to layout", "time", ms, FRAME / 2);
  yield row("with ten times the rows, against that lesson", "ratio", times, 1.5);
  yield row("with ten times the rows, in all", "larger", ms, (1.5 * FRAME) / 2);
}

export async function* seek(lab) {
  const measure = (multiple) =>
    lab.inPage(async (page) => {
      await load(page, longRun(multiple));
      const [{ steps }, random] = [await current(page), seeded(1)];
      const moves = Array.from({ length: SEEKS }, () => ({ to: random(steps) }));
      return { steps: count(steps), time: median(await page.evaluate(timeMoves, moves)) };
    });
  const [long, short] = [await measure(MILLION_STEPS), await measure(MILLION_STEPS / 10)];
  const ratio = long.time / short.time;
  yield [`median seek in ${long.steps} steps`, ms(long.time), `≤ ${ms(3 * FRAME)}`, long.time <= 3 * FRAME];
  yield [`against a seek in ${short.steps} steps`, `${times(ratio)} of ${ms(short.time)}`, "≤ 1.5×", ratio <= 1.5];
}

export async function* memory(lab) {
  const [steps, held] = await lab.inPage(async (page) => {
    await load(page, longRun(MILLION_STEPS));
    return [(await current(page)).steps, await memoryOf(page)];
  });
  yield [
    `memory of a run of ${count(steps)} steps`,
    `${mb(held.total)} (${held.parts})`,
    "< 200 MB",
    held.total < 200e6,
  ];

  // The first hundred fill the undo list and take memory to its high-water mark, which would hide a leak after a larger run.
  const [before, after] = await lab.inPage(async (page) => {
    const lessons = await examples(page);
    const hundred = async () => {
      for (let at = 0; at < 100; at++) await load(page, at % 10 ? lessons[at % lessons.length].scenario : longRun(0.2));
      return (await memoryOf(page)).total;
    };
    return [await hundred(), await hundred()];
  });
  const growth = after - before;
  yield [
    "growth over 100 more scenarios",
    `${mb(growth)}, from ${mb(before)}`,
    `none (< ${mb(NOISE_BYTES)})`,
    growth < NOISE_BYTES,
  ];
}
