import assert from "node:assert/strict";
import * as suite from "node:test";
import { test } from "node:test";
import { firstLoad, site, visit } from "./harness.js";

const { shared } = site(suite);
/** About a twentieth above the build, so that a large addition is noticed. */
const MOST_BYTES = 2_300_000;

test("at most 2.3 MB, gzipped, come before the first stage", async () => {
  const sizes = await firstLoad(shared.browser, shared.server);
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  assert.ok(total <= MOST_BYTES, `${total} bytes: ${JSON.stringify(sizes)}`);
});

test("a styled shell shows before the program runs", async (t) => {
  const { page } = await visit(shared.browser, shared.server.url, { javaScriptEnabled: false });
  t.after(() => page.context().close());
  assert.ok(await page.isVisible("header h1"));
  assert.ok((await page.locator(".shell .card").first().boundingBox()).height > 300);
});
