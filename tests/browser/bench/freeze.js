// The longest that the page stands still for a link, a file or a click, on the largest inputs.

import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { button, generated } from "../harness.js";
import { count, mb, ms } from "./laboratory.js";
import { MILLION_STEPS, longRun } from "./page.js";
import { SHAPES, eightTables } from "./query.js";

const PATIENCE = { timeout: 60_000 };
const QUERY_LESSON = "combine-filters";
const pack = (value) => deflateRawSync(JSON.stringify(value)).toString("base64url");

/** Runs in the page. A timer that is late has waited for the page's thread. */
export function watchForFreezes() {
  let last = performance.now();
  window.longest = 0;
  setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 5);
  // The page ends a worker on its last reply.
  window.workers = new Set();
  window.Worker = class extends Worker {
    constructor(...values) {
      super(...values);
      workers.add(this);
    }
    terminate() {
      workers.delete(this);
      super.terminate();
    }
  };
}

/** Does something, and waits until no worker is busy and the page has drawn. */
export async function freezeOf(page, act) {
  await page.evaluate(() => (longest = 0));
  await act();
  await page.waitForTimeout(400);
  await page.waitForFunction(() => workers.size === 0, undefined, { ...PATIENCE, polling: 200 });
  await page.waitForTimeout(800);
  return page.evaluate(() => longest);
}

const BROWSER_BACK = "the browser's Back";
const press = (page, name) => (name === BROWSER_BACK ? page.goBack(PATIENCE) : button(page, name).last().click(PATIENCE));
const follow = (page, fragment) => page.evaluate((fragment) => void setTimeout(() => (location.hash = fragment)), fragment);

/** Each view and dialog in turn. Gives the worst, with its button. */
async function clicks(page, names) {
  const freezes = [];
  for (const name of names) freezes.push([await freezeOf(page, () => press(page, name)), name]);
  const [[time, name]] = freezes.toSorted(([one], [other]) => other - one);
  if (process.env.EACH) console.error(freezes.map(([time, name]) => `${name} ${ms(time)}`).join(", "));
  return `${ms(time)} (${name})`;
}

const ON_A_JOIN = ["Next", "Data", "Data", "Increase: Buffer frames (B)", "Practice", "Cost calculator", "Watch", "Share", "Close", "Lessons", BROWSER_BACK];
const ON_A_QUERY = ["Next", "Data", "Data", "Plans", "Share", "Close"];
const ON_ONE_TABLE = ON_A_QUERY.filter((name) => name !== "Plans");
const PREPARING = ["Language, theme and keyboard shortcuts", "Prepare a class"];
const SAVING = ["Share", "Scenario file", "Result as CSV", "SQL script", "Close"];

function listed(rows) {
  const table = { columns: ["k"], key: "k", rows_per_page: 100, rows: Array.from({ length: rows }, (_, key) => [key]) };
  return { algorithm: "grace-hash", frames: 50, left: table, right: table };
}

const twoTables = (rows) => ({
  sql: "SELECT * FROM r JOIN s USING (k)",
  frames: 200,
  tables: ["r", "s"].map((name) => ({ name, rows_per_page: 100, generate: { rows, columns: { k: { distinct: rows } } } })),
});

export async function* freeze(lab) {
  const watched = (measure) => lab.inPage((page) => page.evaluate(watchForFreezes).then(() => measure(page)));
  const lesson = { id: "large", scenario: listed(55_000), text: { title: "Large" } };
  const links = [
    ["a lesson", "#example=grace", [...ON_A_JOIN, "Compare", ...SAVING, "Share", "Diagram as PNG"]],
    ["the classic case", "#example=classic", [...ON_A_JOIN, "Compare", ...SAVING]],
    ["a link of 1 MB", `#s=${pack(listed(55_000))}`, ON_A_JOIN],
    ["a lesson of 1 MB", `#own=${pack(lesson)}`, [...PREPARING, "Copy and edit", "Add a note here", "Slides"]],
    ["a run of 1,000,000 steps", `#s=${pack(longRun(MILLION_STEPS))}`, ON_A_JOIN],
    ["1,000,000 generated rows per table", `#s=${pack(generated("grace-hash", 200, [1e6, 1e6], 100))}`, [...ON_A_JOIN, ...SAVING]],
    ["a query on as many", `#s=${pack(twoTables(1e6))}`, [...ON_A_QUERY, ...SAVING]],
    ["eight tables, bushy", `#s=${pack(eightTables(SHAPES["every pair joined"], "bushy"))}`, ON_A_QUERY],
  ];
  for (const [name, fragment, names] of links) {
    const measured = await watched(async (page) => `${ms(await freezeOf(page, () => follow(page, fragment)))} to open; ${await clicks(page, names)}`);
    yield [`longest freeze: ${name}`, measured];
  }

  const sheets = async (page) => {
    for (const name of [...PREPARING, "Problem sheets"]) await press(page, name);
    return freezeOf(page, () => page.fill("#variants", "500").then(() => page.waitForTimeout(1_000)).then(() => page.waitForSelector("iframe", PATIENCE)));
  };
  yield ["longest freeze: a sheet of 500 variants", ms(await watched(sheets))];

  const folder = mkdtempSync(join(tmpdir(), "joinscope-"));
  const [table, scenario] = ["table.csv", "scenario.json"].map((name) => join(folder, name));
  const columns = ["id", "name", "amount", "city"];
  const customer = (_, row) => [1_000_000 + row, `customer ${1_000_000 + row}`, 10_000 + (row % 9_000), "a city somewhere"];
  /** Opens a file from a lesson's Data panel, and waits for what comes of it. */
  async function opening(page, lesson, path, sign) {
    await follow(page, `#example=${lesson}`);
    await press(page, "Data");
    const choose = () => page.locator(".data input[type=file]").last().setInputFiles(path);
    return ms(await freezeOf(page, () => choose().then(() => page.waitForSelector(sign, PATIENCE))));
  }
  for (const rows of [20_000, 200_000, 1_000_000]) {
    writeFileSync(table, [columns, ...Array.from({ length: rows }, customer)].join("\n"));
    const name = `longest freeze: a file of ${count(rows)} rows, ${mb(statSync(table).size)}`;
    const intoJoin = async (page) =>
      `${await opening(page, "grace", table, "dialog table")} to preview; ${await clicks(page, ["Use this table", "Data", ...ON_A_JOIN])}`;
    yield [name, await watched(intoJoin)];
    const intoQuery = async (page) => `${await opening(page, QUERY_LESSON, table, "dialog table")} to preview; ${await clicks(page, ["Use this table", ...ON_ONE_TABLE])}`;
    yield [`${name}, in a query`, await watched(intoQuery)];
  }
  for (const rows of [2_000, 236_000]) {
    const insert = (_, row) => `INSERT INTO customers VALUES (${customer(_, row).map((cell) => (cell.length ? `'${cell}'` : cell))});`;
    const create = "CREATE TABLE customers (id INT PRIMARY KEY, name TEXT, amount NUMERIC(7,2), city TEXT);";
    writeFileSync(table, [create, ...Array.from({ length: rows }, insert)].join("\n"));
    const measured = await watched((page) => opening(page, QUERY_LESSON, table, `.data :text("${count(rows)}")`));
    yield [`longest freeze: a script of ${count(rows)} INSERTs, ${mb(statSync(table).size)}`, `${measured} to open`];
  }
  for (const rows of [20_000, 800_000]) {
    const right = { columns, key: "id", rows_per_page: 100, rows: Array.from({ length: rows }, customer) };
    writeFileSync(scenario, JSON.stringify({ ...listed(10), right }));
    const measured = await watched((page) => opening(page, "grace", scenario, `.data :text("${count(rows)}")`));
    yield [`longest freeze: a scenario file of ${mb(statSync(scenario).size)}`, `${measured} to open`];
  }
  rmSync(folder, { recursive: true });
}
