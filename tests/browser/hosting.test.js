import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import * as suite from "node:test";
import { test } from "node:test";
import { DIST, click, current, go, press, reload, serve, site, staged, visit } from "./harness.js";

const open = site(suite);

/** Waits until the service worker controls the page and keeps a release that holds `text`. */
async function kept(page, text = "") {
  const isKept = async (text) => {
    const release = await caches.match(new URL(".", location));
    return Boolean(navigator.serviceWorker.controller) && Boolean((await release?.text())?.includes(text));
  };
  while (!(await page.evaluate(isKept, text))) await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** One visit to a server of its own, which a test closes to go offline. */
async function visitOnce(t) {
  const server = await serve();
  const { page, errors } = await visit(open.shared.browser, server.url, { serviceWorkers: "allow" });
  t.after(async () => {
    await page.context().close();
    server.close();
    assert.deepEqual(errors, []);
  });
  await kept(page);
  return { server, page };
}

async function assertRunsLarge(page) {
  await go(page, "#example=classic");
  await page.waitForSelector("#picture svg, .waiting [role=alert]");
  assert.equal((await press(page, "End")).io.total, 7_500);
}

test("after one visit it works offline, a large run too", { timeout: 120_000 }, async (t) => {
  const { server, page } = await visitOnce(t);
  server.close();
  await reload(page);
  assert.equal((await press(page, "ArrowRight")).step, 1);
  await assertRunsLarge(page);
});

test("a new release is picked up, and is the one that works offline", { timeout: 120_000 }, async (t) => {
  const { server, page } = await visitOnce(t);
  const renamed = (text) => text.replace(/page-([0-9a-f]{8,})/g, "page-next-$1");
  for (const file of await readdir(DIST)) {
    const body = await readFile(join(DIST, file));
    server.overrides.set(renamed(file), file === "index.html" ? renamed(String(body)) : body);
  }
  const isNew = async () => (await page.getAttribute("link[rel=modulepreload]", "href")).includes("page-next-");
  await reload(page);
  assert.ok(await isNew());
  await kept(page, "page-next-");
  server.close();
  await reload(page);
  assert.ok(await isNew());
  await assertRunsLarge(page);
});

test("Share's snippet runs from a sub-path inside an iframe, and fits it", async (t) => {
  const page = await open(t, "#example=grace&step=9");
  const shared = await current(page);
  await click(page, "Share");
  const { url, overrides } = open.shared.server;
  overrides.set("slides.html", `<!doctype html><link rel="icon" href="data:,">${await page.inputValue("#snippet")}`);
  await page.goto(`${url}slides.html`);
  const frame = await (await page.$("iframe")).contentFrame();
  await staged(frame);
  assert.deepEqual(await current(frame), shared);
  assert.ok(await frame.isHidden("header"));
  assert.ok(
    await frame.$eval("html", (root) => root.scrollHeight <= root.clientHeight && root.scrollWidth <= root.clientWidth),
  );

  await click(frame, "Next");
  await page.keyboard.press("ArrowRight");
  assert.equal((await current(frame)).step, 11);
  assert.equal(await frame.getByLabel("Open in JoinScope").getAttribute("href"), "#example=grace&step=11&lang=en");
  await go(frame, "#example=classic&embed");
  await staged(frame);
});

test("nothing is loaded from outside the site's own path", async (t) => {
  const requested = [];
  await open(t, "#example=classic", {
    prepare: (page) => page.on("request", (request) => requested.push(request.url())),
  }).then(staged);
  assert.deepEqual(
    requested.filter((url) => !url.startsWith(open.shared.server.url)),
    [],
  );
});
