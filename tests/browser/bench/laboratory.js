// Pages with instruments in them, and how their readings are written.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { DIST, launch, serve, staged, visit } from "../harness.js";

/** An isolated page has a clock that reads in microseconds. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
export const count = (value) => value.toLocaleString("en");
export const ms = (value) => `${value < 100 ? value.toFixed(1) : count(Math.round(value))} ms`;
export const mb = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
export const times = (ratio) => `${ratio.toFixed(2)}×`;

/** Runs in the page and in the worker. */
function watchMemory() {
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (...values) => {
      const made = await original(...values);
      globalThis.wasmMemory = (made.instance ?? made).exports.memory;
      return made;
    };
  }
}

/** Runs in the worker, which is ended on its last reply, so it reports before each. */
function reportMemory() {
  const post = postMessage;
  globalThis.postMessage = (reply, transfer) => {
    post({ workerBytes: wasmMemory.buffer.byteLength + transfer.reduce((bytes, part) => bytes + part.byteLength, 0) });
    post(reply, transfer);
  };
}

/** Runs in the page. Takes the worker's reports before the page's own listener sees them. */
function hearWorkers() {
  window.workerBytes = 0;
  window.Worker = class extends Worker {
    constructor(...values) {
      super(...values);
      this.addEventListener("message", (event) => {
        if (!event.data?.workerBytes) return;
        window.workerBytes = event.data.workerBytes;
        event.stopImmediatePropagation();
      });
    }
  };
}

/** `BASELINE` names another build's `dist/`, to compare with. */
const BASELINE = process.env.BASELINE;

async function instrumented(dist) {
  const server = await serve({ dist, headers: ISOLATED });
  const worker = await readFile(join(dist, "worker.js"));
  server.overrides.set("worker.js", `(${watchMemory})(); (${reportMemory})();\n${worker}`);
  return server;
}

export async function laboratory() {
  const [server, browser] = [await instrumented(DIST), await launch()];
  const baseline = BASELINE && (await instrumented(BASELINE));
  const prepare = (page) => page.addInitScript(`(${watchMemory})(); (${hearWorkers})();`);
  return {
    server,
    baseline,
    browser,
    /** WebAssembly memory never shrinks, so each measurement has a fresh page. */
    async inPage(measure, { url } = server) {
      const { page, errors } = await visit(browser, `${url}#example=rewind`, { prepare, reducedMotion: "no-preference" });
      await staged(page);
      const measured = await measure(page);
      await page.context().close();
      assert.deepEqual(errors, []);
      return measured;
    },
    async close() {
      await browser.close();
      server.close();
      if (baseline) baseline.close();
    },
  };
}

/** In bytes: the page's WebAssembly memory, the last worker's with its reply, and the live JavaScript heap. */
export async function memoryOf(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize: heap } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  const [wasm, worker] = await page.evaluate(() => [wasmMemory.buffer.byteLength, workerBytes]);
  return { total: wasm + worker + heap, parts: `page ${mb(wasm)}, worker ${mb(worker)}, heap ${mb(heap)}` };
}
