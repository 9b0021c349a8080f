// Serves the built site and opens it in Chromium. Whatever the page logs as an error fails the test that opened it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const DIST = process.env.DIST ?? join(ROOT, "dist");
/** The site is always served from a sub-path, as it is on a course's host. */
const BASE = "/courses/db/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

/** A file server. `overrides` maps a path to what is served in its place. */
export async function serve() {
  const overrides = new Map();
  const requested = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html").replace(BASE, "");
    requested.push(path);
    const body = overrides.get(path) ?? (await readFile(join(DIST, path)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}${BASE}`, overrides, requested, close };
}

export const launch = (args = []) => chromium.launch({ executablePath: process.env.CHROMIUM, args: [...QUIET, ...args] });

/** Opens the page at a fragment. `errors` collects what it logs or throws. */
export async function visit(browser, url, { prepare, ...options } = {}) {
  const defaults = { viewport: { width: 1280, height: 720 }, reducedMotion: "reduce", serviceWorkers: "block", locale: "en-GB" };
  const context = await browser.newContext({ ...defaults, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error.stack)));
  await prepare?.(page);
  await page.goto(url);
  return { page, errors };
}

/** One server and one browser for a file of tests. Returns what opens a page for one test. */
export function site({ before, after }) {
  const shared = {};
  before(async () => Object.assign(shared, { server: await serve(), browser: await launch() }));
  after(async () => {
    await shared.browser.close();
    shared.server.close();
  });
  const open = async (test, fragment = "", options = {}) => {
    const { page, errors } = await visit(shared.browser, shared.server.url + fragment, options);
    test.after(async () => {
      await page.context().close();
      assert.deepEqual(errors, []);
    });
    await ready(page);
    return page;
  };
  return Object.assign(open, { shared });
}

export const ready = (page) => page.waitForSelector("main:not(.shell)");
export const current = (page) => page.evaluate(() => joinscope.current());
export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const load = (page, scenario) => page.evaluate((scenario) => joinscope.load(scenario), scenario);

/** Types into a field and leaves it. */
export async function type(page, selector, text) {
  await page.fill(selector, text);
  await page.press(selector, "Enter");
}

export const generated = (algorithm, frames, rows, rows_per_page, options = {}) => {
  const table = (rows) => ({ generate: { keys: "cycle", rows, distinct: rows }, rows_per_page });
  return { version: 1, algorithm, frames, left: table(rows[0]), right: table(rows[1]), options };
};
