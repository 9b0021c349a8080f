// A lecturer's own lessons, playlists, problem sheets and slides.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import * as suite from "node:test";
import { test } from "node:test";
import { addressWith, button, choose, click, clickOn, current, download, drawn, number, press, reload, seek, site, type } from "./harness.js";
import { pasteTable } from "./tables.js";
import { addNote, prepare } from "./teaching.js";

const open = site(suite);
const MARKUP = '<img src=x onerror="alert(1)"> *a* {io} &amp;';
const stored = (page) => page.evaluate(() => localStorage["joinscope.tables"]);
const banner = (page) => page.textContent(".banner p");

async function sharedLink(page) {
  await clickOn(page.locator("header").getByRole("button", { name: "Share" }));
  const link = await page.inputValue("#link");
  await click(page.locator("dialog"), "Close");
  return link.slice(link.indexOf("#"));
}

/** Presses a key until nothing more happens, and gives each title, note and takeaway that was shown. */
async function walk(page, key) {
  const shown = () => page.evaluate(() => [document.querySelector(".lead, .query").innerText, joinscope.current().step].join());
  const said = new Set();
  for (let before; before !== (before = await shown()); await press(page, key)) {
    for (const text of await page.locator(".banner p, .narration:not(:empty), .takeaway > p").allTextContents()) said.add(text);
  }
  return [...said];
}

test("a lesson is written on pasted tables, outlasts a reload, and is presented from its link in a fresh profile", async (t) => {
  const page = await open(t, "#example=grace");
  await prepare(page, "Write a new lesson");
  await pasteTable(page, "left", "sid\tname\n1\tMina\n2\tJun\n3\tSora\n4\tHyun\n5\tYuna\n6\tDae");
  await pasteTable(page, "right", "sid\tcourse\n2\tDB\n5\tOS\n2\tAI\n3\tDB");
  await click(page, "Data");
  await type(page, "#lesson-title", "Who takes what");
  await type(page, "#lesson-question", "Does it fit?");
  await addNote(page, 3, MARKUP);
  await click(page, "Add an experiment");
  await type(page, "#frames", "6");
  await type(page, "#lesson-try", "More frames");
  await type(page, "#lesson-tried", "No gain.");
  await click(page, "Back to the main example");
  await type(page, "#lesson-takeaway", "Partition first.");
  await addressWith(page, "write=");

  await reload(page);
  assert.equal(await page.inputValue("#note-0"), MARKUP);
  const hall = await open(t, await sharedLink(page));
  assert.ok(!(await hall.isVisible(".writer")) && (await hall.textContent("#picture")).includes("Mina"));
  await seek(hall, 3);
  assert.deepEqual([await hall.textContent(".narration"), await hall.locator(".narration :is(img, strong)").count()], [MARKUP, 0]);
  await press(hall, "Home");
  await press(hall, "f");
  const title = "Who takes what";
  const forwards = [title, "Does it fit?", MARKUP, `${title} · Try: More frames`, "Try: More frames. What will change?", "No gain.", "Partition first."];
  assert.deepEqual(await walk(hall, "PageDown"), forwards);
  assert.deepEqual((await walk(hall, "PageUp")).toSorted(), forwards.toSorted());
  assert.deepEqual([await banner(hall), (await current(hall)).step, await stored(hall)], [title, 0, undefined]);
});

test("a copied lesson flags a note whose event is gone, and its stale numbers", async (t) => {
  const page = await open(t, "#example=grace");
  await prepare(page, "Copy and edit");
  const note = await page.inputValue("#note-3");
  await choose(page, "#algorithm", "Block nested-loop join (B − 2 pages)");
  assert.equal(await page.locator(".notes .warning", { hasText: "no longer happens" }).count(), 4);
  assert.match(await page.textContent("#lesson-takeaway + .warning"), /lesson that you copied/);
  await seek(page, 2);
  await clickOn(button(page, "Move to this step").last());
  assert.equal(await page.inputValue(".note[aria-current=true] textarea"), note);
  assert.match(await page.textContent(".guide p"), /no step for 3 notes/);
});

test("a damaged or oversized file is refused by cause, and loses nothing", async (t) => {
  const page = await open(t, "#example=grace");
  await prepare(page, "Copy and edit");
  await click(page, "Done");
  const [file, before] = [await download(page, "Lesson file"), await stored(page)];
  const choose = (name, text) => page.setInputFiles("dialog input[type=file]", { name, mimeType: "application/json", buffer: Buffer.from(text) });
  await prepare(page);
  for (const [name, text, cause] of [
    ["cut.json", file.slice(0, -40), /incomplete or damaged/],
    ["large.json", file.padEnd(1_000_001), /limit of 1 MB/],
    ["event.json", file.replace('"write"', '"wrote"'), /bookmarks\[0\]\.event/],
  ]) {
    await choose(name, text);
    assert.match(await page.locator("dialog [role=alert]", { hasText: name }).textContent(), cause);
    assert.equal(await stored(page), before);
  }
  await choose("whole.json", `\ufeff${file.replace("GRACE hash join", "Another")}`);
  await page.waitForSelector(".guide :text('Another')");
  assert.ok((await stored(page)).endsWith(before));
});

test("a playlist is one link, which Present walks from end to end", async (t) => {
  const page = await open(t, "#example=not-in");
  await prepare(page, "Write a new lesson");
  await type(page, "#lesson-title", "Mine");
  await click(page, "Done");
  await prepare(page, "Playlist", "New playlist");
  for (const title of ["Mine", "Predicate pushdown"]) await choose(page, "#add-lesson", title).then(() => page.click("#add-to-order"));
  const position = page.locator(".order li", { hasText: "Predicate pushdown" }).locator("select");
  await position.selectOption({ index: (await position.evaluate((select) => select.selectedIndex)) - 1 });
  await click(page.locator(".order"), "Share");
  const hall = await open(t, new URL(await page.inputValue("#link")).hash);
  await press(hall, "f");
  const headings = (await walk(hall, "ArrowRight")).filter((text) => /^\d\. /.test(text));
  assert.deepEqual([...new Set(headings.map((text) => text.split(" · ")[0]))], ["1. Predicate pushdown", "2. Mine"]);
  assert.equal(await hall.textContent(".up-next"), "This is the last lesson.");
});

test("a sheet prints one variant per page, and its key's link opens the run that gives the answer", async (t) => {
  const page = await open(t);
  await prepare(page, "Problem sheets");
  await type(page, "#variants", "3");
  const saved = async () => {
    const [file] = await Promise.all([page.waitForEvent("download"), click(page, "Save as HTML")]);
    const paper = await page.context().newPage();
    await paper.setContent(await readFile(await file.path(), "utf8"));
    return paper;
  };
  assert.equal(pages(await (await saved()).pdf({ format: "A4" })).length, 3);
  await click(page, "Answer key");
  const answer = (await saved()).locator("li p", { hasText: /^\d+ I\/Os/ }).first();
  const run = await open(t, `${new URL(await answer.locator("a").getAttribute("href")).hash}&step=99999`);
  await run.waitForSelector("#picture svg");
  assert.equal((await current(run)).io.total, number(await answer.locator(".answer").textContent()));
});

test("a sheet is saved for Moodle, for Canvas and as CSV, and a question's link opens its answer", async (t) => {
  const page = await open(t);
  await prepare(page, "Problem sheets");
  await clickOn(page.locator("#sql-joins"));
  await type(page, "#variants", "3");
  await click(page, "Question bank");
  const saved = async (name) => {
    const [file] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
    return [file.suggestedFilename(), await readFile(await file.path())];
  };
  const [moodleName, moodle] = await saved("Save for Moodle");
  const bank = await page.evaluate((xml) => {
    const quiz = new DOMParser().parseFromString(xml, "application/xml");
    const question = [...quiz.querySelectorAll("idnumber")].find((id) => id.textContent === "count-hash-p1-v3").parentNode;
    const solution = new DOMParser().parseFromString(question.querySelector("generalfeedback text").textContent, "text/html");
    return {
      counts: ["category", "idnumber", "parsererror"].map((name) => quiz.querySelectorAll(name).length),
      right: Number(question.querySelector('answer[fraction="100"] > text').textContent),
      link: solution.querySelector("a").href,
    };
  }, moodle.toString());
  assert.deepEqual(bank.counts, [9, 27, 0]);
  const [qtiName, qti] = await saved("Save for Canvas");
  assert.ok(qti.toString("latin1", 0, 2) === "PK" && qti.includes("imsmanifest.xml"));
  const [csvName, csv] = await saved("Save the key as CSV");
  assert.ok(csv.includes('"sql-joins-p3-v3"') && csv.includes(bank.link));
  assert.deepEqual([moodleName, qtiName, csvName], ["joinscope-moodle.xml", "joinscope-qti.zip", "joinscope-key.csv"]);

  const run = await open(t, `${new URL(bank.link).hash}&step=99999`);
  await run.waitForSelector("#picture svg");
  assert.equal((await current(run)).io.total, bank.right);
});

/** Each page's width and height. */
const pages = (pdf) => [...pdf.toString("latin1").matchAll(/\/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]/g)].map((box) => box.slice(1).map(Number));

test("a lesson's key moments print as a 16:9 page each, with their notes", async (t) => {
  const page = await open(t, "#example=rewind");
  const { caption } = await press(page, "1");
  const note = await page.textContent("#note");
  await prepare(page, "Make slides of the current example");
  assert.deepEqual(await page.locator(".deck-page").nth(1).locator(".caption p").allTextContents(), [note]);
  assert.deepEqual(pages(await page.pdf({ preferCSSPageSize: true })), Array(await page.locator(".deck-page").count()).fill([960, 540]));
  await press(page, "Escape");
  assert.equal(await page.textContent("#caption"), caption);
});

test("the diagram saves as a PNG, and a saved chart has its title and axes", async (t) => {
  const page = await open(t, "#example=grace&step=9");
  await click(page, "Share");
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, "Diagram as PNG")]);
  const png = await readFile(await file.path());
  assert.ok(png.toString("latin1", 1, 4) === "PNG" && png.readUInt32BE(16) > 2_000 && png.length > 50_000);
  await click(page.locator("dialog"), "Close");
  await click(page, "Compare");
  await drawn(page);
  const svg = await download(page, "Diagram as SVG");
  for (const words of ["customers ⋈ orders: Page I/O vs. buffer frames (B)", "Page I/O<", "frames (B)<", "measured I/O"]) {
    assert.ok(svg.includes(words), words);
  }
});

test("two tabs that edit one lesson follow each other, and a reload in mid-sentence loses no word", async (t) => {
  const page = await open(t, "#example=grace");
  await prepare(page, "Write a new lesson");
  await type(page, "#lesson-title", "Mine");
  await addressWith(page, "write=");
  const other = await page.context().newPage();
  await other.goto(page.url());
  const shows = (tab, id, text) => tab.waitForFunction(([id, text]) => document.getElementById(id)?.value === text, [id, text]);
  await other.fill("#lesson-question", "Why?");
  await shows(page, "lesson-question", "Why?");
  await type(page, "#frames", "6");
  await shows(other, "frames", "6");

  await page.locator("#lesson-takeaway").pressSequentially("Half a sen");
  await reload(page);
  await shows(page, "lesson-takeaway", "Half a sen");
  await shows(other, "lesson-takeaway", "Half a sen");
  assert.equal((await stored(page)).split("\n").length, 1);
});

test("slides and a problem sheet's brief outlast a reload, and Back leaves the slides", async (t) => {
  const page = await open(t, "#example=grace");
  await prepare(page, "Problem sheets");
  await type(page, "#seed", "4711");
  await reload(page);
  await prepare(page, "Problem sheets");
  assert.equal(number(await page.inputValue("#seed")), 4711);
  await click(page, "Your lessons");
  await click(page.locator("dialog"), "Make slides of the current example");
  await addressWith(page, "slides");
  await reload(page);
  assert.ok(await page.isVisible(".deck"));
  await page.goBack();
  await page.waitForSelector(".watch");
});
