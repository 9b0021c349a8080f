// Does exercises as a student would, for the tests and the screenshots.

import { deflateRawSync } from "node:zlib";
import { drawn } from "./harness.js";

const tasks = [{ activity: "merge-join" }, { activity: "no-orders", note: "Use <b>NOT EXISTS</b>." }];
export const LAB = `#lab=${deflateRawSync(JSON.stringify({ version: 1, id: "week-5", title: "Week 5", tasks })).toString("base64url")}`;

/** @param {import("playwright-core").Page} page @param {"click" | "tap" | "keyboard"} how */
export async function skipAutomatic(page, how) {
  if (!(await page.locator("#skip").count())) return;
  if (how === "keyboard") await page.keyboard.press("ArrowRight");
  else await page.locator("#skip")[how === "tap" ? "tap" : "click"]();
  await page.locator("#skip").waitFor({ state: "detached" });
}

/**
 * Tries each move that has not been rejected yet, until the exercise ends.
 * @param {import("playwright-core").Page} page
 * @param {"click" | "tap" | "keyboard"} how
 * @param {() => Promise<void>} [check] Called before each move.
 */
export async function solve(page, how, check) {
  const next = page.locator("[data-move]:not([data-wrong])").first();
  await next.waitFor();
  while (await next.count()) {
    await check?.();
    if (how === "keyboard") {
      do await page.keyboard.press("ArrowRight");
      while (!(await page.evaluate(() => document.activeElement.matches("[data-move]:not([data-wrong])"))));
      await page.keyboard.press("Enter");
    } else {
      await next[how]();
    }
    await drawn(page);
    await skipAutomatic(page, how);
  }
}
