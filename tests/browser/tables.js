// Bringing tables in through the Data panel, and reading them back from it.

import { button, click, clickOn, press } from "./harness.js";

export const card = (page, side) => page.locator(`.data [data-side=${side}]`);

export async function openData(page) {
  if (!(await page.isVisible(".data"))) await click(page, "Data");
}

export async function accept(page) {
  await click(page, "Use this table");
  await page.waitForSelector("dialog[open]", { state: "hidden" });
}

/** Pastes where the focus is, through the real clipboard. */
export async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await press(page, "ControlOrMeta+v");
}

export async function pasteTable(page, side, text) {
  await openData(page);
  await clickOn(button(card(page, side), "Paste…"));
  await page.fill("dialog textarea", text);
  await accept(page);
}

/** `file` is a path, or a name and a text. */
export async function openFile(page, side, file) {
  await openData(page);
  const chosen =
    file.text === undefined ? file : { name: file.name, mimeType: "text/plain", buffer: Buffer.from(file.text) };
  await card(page, side).locator("input[type=file]").setInputFiles(chosen);
}

export function cells(page, side) {
  const values = (rows) => rows.map((row) => [...row.querySelectorAll("input")].map((input) => input.value));
  return card(page, side).locator("tbody tr").evaluateAll(values);
}

export const keys = (page, side) =>
  card(page, side)
    .locator("td[data-key] input")
    .evaluateAll((inputs) => inputs.map((input) => input.value).join(" "));
