// Follows the manual's tasks in the page, and saves the screenshots that they show. `scripts/screenshots` runs this.
// The example data is read from the manual, so a step that no longer works makes this script fail.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT, choose, click, clickOn, launch, press, ready, seek, serve, staged, type, visit } from "./harness.js";
import { solve } from "./practice.js";

const [server, browser] = [await serve(), await launch()];

/** @param {string} fragment */
async function open(fragment) {
  const { page } = await visit(browser, server.url + fragment);
  await ready(page);
  return page;
}

/** @param {import("playwright-core").Page} page @param {string} name */
async function save(page, name) {
  await page.locator("progress").first().waitFor({ state: "detached" });
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.fonts.ready);
  // WebP is a third of PNG's size, and every visitor's browser keeps the manual for offline use.
  const session = await page.context().newCDPSession(page);
  const { data } = await session.send("Page.captureScreenshot", { format: "webp", quality: 80 });
  await writeFile(join(ROOT, `docs/images/${name}.webp`), data, "base64");
}

/**
 * Runs in the page. Draws a numbered frame around each element.
 * @param {string[]} selectors
 */
function numberParts(selectors) {
  selectors.forEach((selector, index) => {
    const { left, top, width, height } = document.querySelector(selector).getBoundingClientRect();
    const frame = `position: fixed; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; outline: 2px solid #c00`;
    const number = "display: block; margin: -13px auto 0; border-radius: 50%; width: 26px; background: #c00; color: white; font: 700 18px/26px Inter; text-align: center";
    document.body.insertAdjacentHTML("beforeend", `<div style="${frame}"><b style="${number}">${index + 1}</b></div>`);
  });
}

/** @param {"en" | "ko"} language */
async function studentGuide(language) {
  const suffix = language === "en" ? "" : `.${language}`;
  const page = await open(`#lang=${language}`);
  await save(page, `start${suffix}`);

  await page.click(".entrances a:nth-child(2)");
  await page.waitForSelector(".calculator");
  await choose(page, "#algorithm", language === "en" ? "Block nested-loop join (B − 2 pages)" : "블록 중첩 루프 조인(B − 2페이지)");
  const given = { "#left-pages": "1000", "#right-pages": "500", "#frames": "102", "#own-answer": "5500" };
  for (const [field, value] of Object.entries(given)) await type(page, field, value);
  await save(page, `calculator${suffix}`);

  const exercise = await open(`#example=rewind&view=predict&seed=3&lang=${language}`);
  for (const key of "312") await press(exercise, key);
  await save(exercise, `practice${suffix}`);

  const lesson = await open(`#example=rewind&step=6&lang=${language}`);
  await lesson.evaluate(numberParts, ["#picture", ".caption", ".meter", ".settings", ".timeline"]);
  await save(lesson, `lesson${suffix}`);
}

async function firstLecture() {
  const lesson = await open("#example=block-loop");
  // A headless browser's full screen is smaller than its window, and would crop the picture.
  await lesson.evaluate(() => (document.documentElement.requestFullscreen = async () => {}));
  await press(lesson, "f");
  await press(lesson, "2");
  await save(lesson, "present");

  const page = await open("#open=prepare");
  for (const name of ["Playlist", "New playlist"]) await click(page, name);
  await type(page, "#order-title", "Week 5: joins");
  for (const title of ["Block nested-loop join", "Sort-merge join and the rewind", "GRACE hash join"]) {
    await choose(page, "#add-lesson", title);
    await click(page, "Add");
  }
  await save(page, "playlist");

  await click(page, "Your lessons");
  await choose(page, "#to-copy", "Sort-merge join and the rewind");
  await click(page, "Copy and edit");
  await seek(page, 6);
  await click(page, "Add a note here");
  await type(page, ".notes textarea:focus", "Ask the class: where does s go next?");
  await save(page, "writer");
}

async function setHomework() {
  const page = await open("#open=prepare");
  await click(page, "Problem sheets");
  for (const [field, value] of Object.entries({ "#sheet-title": "Week 5", "#variants": "30", "#seed": "4711" })) {
    await type(page, field, value);
  }
  const preview = page.frameLocator("dialog iframe");
  await preview.getByText("Variant 30").first().waitFor();
  await save(page, "sheet");
  await click(page, "Answer key");
  await preview.getByText("4711").first().waitFor();
  await save(page, "key");
}

async function runLab() {
  const page = await open("#open=prepare");
  for (const name of ["Labs", "New lab"]) await click(page, name);
  await type(page, "#lab-title", "Lab 5: join algorithms");
  for (const name of ["Block nested-loop join", "Merge join and the rewind", "GRACE hash join", "Choose the cheapest algorithm"]) {
    await choose(page, "#add-task", name);
    await click(page, "Add");
  }
  const link = new URL(await page.inputValue("#lab-link")).hash;
  await page.$eval("#lab-link", (field, link) => (field.value = `https://example.edu/joinscope/${link}`), link);
  await save(page, "lab");

  const student = await open(link);
  await type(student, "#student", "2027001");
  await clickOn(student.locator(".tasks button").nth(1));
  await solve(student, "click");
  await click(student.locator("header"), "All tasks");
  await save(student, "lab-tasks");
  const [file] = await Promise.all([student.waitForEvent("download"), click(student, "Save my hand-in file")]);
  const buffer = await readFile(await file.path());
  await page.setInputFiles("#hand-ins", { name: file.suggestedFilename(), mimeType: "application/json", buffer });
  await page.locator(".gradebook").evaluate((marks) => marks.scrollIntoView());
  await save(page, "lab-marks");
}

async function ownData() {
  const manual = await readFile(join(ROOT, "docs/own-data.md"), "utf8");
  const [left, right, script, query] = [...manual.matchAll(/```\w+\n([^`]*)/g)].map(([, code]) => code.replace(/^ +/gm, ""));
  const page = await open("#open=data");
  for (const [side, name, text] of [["left", "student", left], ["right", "takes", right]]) {
    await click(page.locator(`[data-side=${side}].table`), "Paste…");
    await page.fill("dialog textarea", text);
    await page.fill("#import-name", name);
    if (side === "left") await save(page, "import");
    await click(page, "Use this table");
  }
  await choose(page, "#algorithm", "Block nested-loop join (B − 2 pages)");
  await seek(page, 4);
  await save(page, "own-tables");

  const database = await open("#open=data");
  await database.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, script);
  await clickOn(database.locator(".data").getByRole("button", { name: "Close" }));
  await database.fill("#sql", query.trim());
  await database.press("#sql", "Control+Enter");
  await database.getByText("Compilers").first().waitFor();
  await save(database, "own-query");
}

async function courseSite() {
  const page = await open("#example=grace&step=12");
  await staged(page);
  await click(page, "Share");
  // The test server's address changes at every run.
  await page.$$eval("#link, #snippet", (fields, url) => {
    for (const field of fields) field.value = field.value.replace(url, "https://example.edu/joinscope/");
  }, server.url);
  await save(page, "share");
}

try {
  await studentGuide("en");
  await studentGuide("ko");
  for (const task of [firstLecture, setHomework, runLab, ownData, courseSite]) await task();
} finally {
  await browser.close();
  server.close();
}
