// A lab from the lecturer's editor to a student's hand-in, and back to the gradebook.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import * as suite from "node:test";
import { test } from "node:test";
import { addressWith, choose, click, clickOn, drawn, go, load, ready, readJson, reload, site, type } from "./harness.js";
import { LAB, solve } from "./practice.js";
import { prepare } from "./teaching.js";

const open = site(suite);

async function saved(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const { name, text } of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

test("a lab with a task on the lecturer's tables is set, done, and graded from dropped files", async (t) => {
  const lecturer = await open(t);
  await load(lecturer, { ...(await readJson("static/databases/shop.json")), sql: "SELECT name FROM customers WHERE age > 50" });
  await prepare(lecturer, "Labs");
  await click(lecturer, "New lab");
  for (const name of ["Write the query (your tables)", "Hash join"]) {
    await choose(lecturer, "#add-task", name);
    await click(lecturer, "Add");
  }
  await type(lecturer, "#task-note-0", "Who is over 50?");

  const student = await open(t, new URL(await lecturer.inputValue("#lab-link")).hash);
  await student.fill("#student-name", "=<i>김</i>");
  await type(student, "#student", "007");
  await clickOn(student.locator(".tasks button").first());
  assert.match(await student.innerText("main"), /Who is over 50\?/);
  await student.fill("#answer", "SELECT name FROM customers WHERE 50 < age");
  await student.press("#answer", "Control+Enter");
  await click(student, "Next task");
  await solve(student, "click");
  await click(student.locator("header"), "All tasks");
  const handIn = await saved(student, "Save my hand-in file");

  await go(lecturer, "#");
  await reload(lecturer);
  await drop(lecturer, [{ name: "notes.docx", text: "PK" }, handIn]);
  await lecturer.waitForSelector(".gradebook");
  const [marks, heading] = await Promise.all([".gradebook", ".grading h3"].map((part) => lecturer.locator(part).boundingBox()));
  assert.ok(marks.y > heading.y && marks.height > 60 && marks.y + marks.height < 720, "the marks are in view");
  assert.match(await lecturer.innerText(".problems"), /^notes\.docx: This file is damaged/);
  assert.equal(await lecturer.locator(".gradebook i").count(), 0);
  assert.match((await saved(lecturer, "Save the gradebook (CSV)")).text, /\r\n"007","'=<i>김<\/i>",100,\d+,\d+,".*","hand-in-007.json"\r\n/);
});

test("a student's work survives a reload, Back and a second tab", async (t) => {
  const page = await open(t, LAB);
  await type(page, "#student", "a1");
  await clickOn(page.locator(".tasks button").nth(1));
  assert.equal(await page.innerText(".guide"), "Use <b>NOT EXISTS</b>.");
  await page.fill("#answer", "SELECT na");
  await addressWith(page, "task=no-orders");
  await reload(page);
  assert.equal(await page.inputValue("#answer"), "SELECT na");

  const other = await page.context().newPage();
  await other.goto(open.shared.server.url + LAB);
  await ready(other);
  await clickOn(other.locator(".tasks button").first());
  await solve(other, "click");
  await page.goBack();
  await drawn(page);
  assert.match(await page.locator(".tasks li").first().innerText(), /\d+ of 100/);
  assert.doesNotMatch(await page.locator(".tasks li").first().innerText(), /Not/);
});

test("a move that is made for the student stays until they continue", async (t) => {
  const page = await open(t, "#view=predict&task=merge-join&seed=1");
  while (!(await page.locator("#skip").count())) await clickOn(page.locator("[data-move]:not([data-wrong])").first());
  await page.waitForSelector("#skip.primary");
  assert.match(await page.innerText(".automatic"), /^JoinScope chooses: \w/);
  assert.equal(await page.locator("[data-move]").count(), 0);
  await click(page, "Continue");
  assert.ok(await page.locator("[data-move]").count());
});
