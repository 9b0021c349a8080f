// The engine's own time in the worker, against plain JavaScript and against itself on ten times the rows.

import { classic, load, seeded } from "../harness.js";
import { mb, median, memoryOf, ms, times } from "./laboratory.js";

const REPEATS = 3;
/** Each with what it needs to run on the larger tables. */
const SCALED = {
  "index-nested-loop": { options: { fanout: 100 } },
  "sort-merge": {},
  hash: { frames: 3_000 },
  "grace-hash": {},
  "hybrid-hash": {},
  "reduce-side": {},
  "secondary-sort": {},
  "map-side": { frames: 2_000 },
  "bucket-map": { frames: 2_000, buckets: 4 },
  "sort-merge-bucket": { buckets: 4 },
  "prejoined-scan": {},
  "spark, sort-merge": { options: { strategy: "sort-merge" } },
  "spark, shuffled-hash": { frames: 2_000, options: { strategy: "shuffled-hash" } },
  "distributed, by hash": { options: { machines: 8 } },
  "distributed, by semijoin": { options: { strategy: "semijoin" } },
  "spark, broadcast": { frames: 2_000, options: { strategy: "broadcast" } },
};

async function medianOf(measure) {
  const timings = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) timings.push(await measure());
  return median(timings);
}

/** Runs in the page. */
async function engineTime([method, scenario]) {
  await joinscope[method](scenario);
  return performance.getEntriesByName("engine")[0].duration;
}

/** `run` only counts, and `load` also records the steps. */
function measure(lab, method, scenario) {
  return lab.inPage(async (page) => {
    const idle = await memoryOf(page);
    const time = await medianOf(() => page.evaluate(engineTime, [method, scenario]));
    const held = await memoryOf(page);
    return { time, ...held, added: held.total - idle.total };
  });
}

/** Runs in the page. */
function bareLoop([left, right]) {
  const matches = (key, keys) => {
    let found = 0;
    for (let at = 0; at < keys.length; at++) if (keys[at] === key) found++;
    return found;
  };
  const [outer, inner] = [Int32Array.from(left), Int32Array.from(right)];
  const started = performance.now();
  const found = outer.reduce((sum, key) => sum + matches(key, inner), 0);
  if (found !== outer.length) throw new Error(`the loop found ${found} rows`);
  return performance.now() - started;
}

/** Runs in the page. */
function bareSort(keys) {
  const started = performance.now();
  keys.sort((one, other) => one - other);
  return performance.now() - started;
}

function shuffled(keys) {
  const random = seeded(1);
  for (let at = keys.length - 1; at > 0; at--) {
    const other = random(at + 1);
    [keys[at], keys[other]] = [keys[other], keys[at]];
  }
  return keys;
}

export async function* classicCase(lab) {
  const { left, right } = classic();
  const keys = [left, right].map(({ generate }) =>
    Array.from({ length: generate.rows }, (_, row) => row % generate.distinct),
  );
  const baseline = (bare, input) => lab.inPage((page) => medianOf(() => page.evaluate(bare, input)));
  const loop = { name: "a bare loop", time: await baseline(bareLoop, keys) };
  const sort = { name: "a JavaScript sort", time: await baseline(bareSort, shuffled(keys.flat())) };

  for (const [algorithm, bare] of [
    ["block-nested-loop", loop],
    ["sort-merge", sort],
    ["grace-hash", sort],
  ]) {
    const runs = {
      counted: await measure(lab, "run", classic(algorithm)),
      recorded: await measure(lab, "load", classic(algorithm)),
    };
    for (const [how, { time }] of Object.entries(runs)) {
      const measured = `${ms(time)}, ${times(time / bare.time)} ${bare.name}'s ${ms(bare.time)}`;
      yield [`classic ${algorithm}, ${how}`, measured];
    }
    const most = Math.max(runs.counted.total, runs.recorded.total);
    yield [`classic ${algorithm}, memory`, mb(most)];
  }
}

const scaledJoin = (name, { frames, buckets, options }) => (left, right) => {
  const table = (rows) => ({ generate: { keys: "cycle", rows, distinct: right }, rows_per_page: 100, buckets });
  return { ...classic(name.split(",")[0], frames), left: table(left), right: table(right), options };
};

function scaledQuery(orders, customers) {
  const table = (name, rows, columns) => ({ name, rows_per_page: 100, generate: { rows, columns } });
  return {
    sql: "SELECT region, sum(qty) FROM customers JOIN orders USING (cid) JOIN items USING (iid) WHERE qty > 0 GROUP BY region",
    frames: 102,
    tables: [
      table("customers", customers, { cid: { distinct: customers }, region: { distinct: 20 } }),
      table("orders", orders, { cid: { distinct: customers }, iid: { distinct: 100 }, qty: { distinct: 7 } }),
      table("items", 100, { iid: { distinct: 100 } }),
    ],
  };
}

export async function* scale(lab) {
  const joins = Object.entries(SCALED).map(([name, needs]) => [name, scaledJoin(name, needs)]);
  const onSpark = (...rows) => ({ ...scaledQuery(...rows), options: { engine: "spark", broadcast_threshold: -1 } });
  for (const [name, withRows] of [...joins, ["a query of three tables", scaledQuery], ["that query on Spark", onSpark]]) {
    const [small, large] = [
      await measure(lab, "run", withRows(25_000, 10_000)),
      await measure(lab, "run", withRows(250_000, 100_000)),
    ];
    yield [`ten times 35,000 rows: ${name}`, growth(small, large)];
  }
  yield ["ten times 17,500 rows: that query's Rows view", growth(await rowsView(lab, 12_500, 5_000), await rowsView(lab, 125_000, 50_000))];
}

function growth(small, large) {
  const [time, memory] = [large.time / small.time, large.added / small.added];
  return `time ${times(time)} of ${ms(small.time)}, memory ${times(memory)} of ${mb(small.added)}`;
}

/** From a click on Rows until its tables are drawn. The page does this work itself, so the time is also a freeze. */
function rowsView(lab, ...rows) {
  return lab.inPage(async (page) => {
    const idle = await memoryOf(page);
    await load(page, scaledQuery(...rows));
    const time = await page.evaluate(async () => {
      const started = performance.now();
      document.querySelector("#show-rows").click();
      await drawn();
      return document.querySelector(".rows-view") ? performance.now() - started : NaN;
    });
    return { time, added: (await memoryOf(page)).total - idle.total };
  });
}
