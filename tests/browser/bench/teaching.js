// A class of 500: grading its hand-ins and writing its question bank, in the terminal and on the page.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, reload } from "../harness.js";
import { prepare } from "../teaching.js";
import { ms } from "./laboratory.js";
import { freezeOf, watchForFreezes } from "./freeze.js";

const STUDENTS = 500;
const FIXTURES = join(ROOT, "tests/fixtures/labs");

function inTerminal(...words) {
  const started = performance.now();
  execFileSync(join(ROOT, "target/release/joinscope"), words, { stdio: "ignore" });
  return ms(performance.now() - started);
}

/** @param {Awaited<ReturnType<import("./laboratory.js").laboratory>>} lab */
export async function* teaching(lab) {
  execFileSync("cargo", ["build", "--quiet", "--release", "--bin", "joinscope"], { cwd: ROOT });
  const folder = mkdtempSync(join(tmpdir(), "joinscope-"));
  for (const name of ["1", "2"]) {
    // Each student has other tables, so most of these moves are wrong. They are all judged, and that takes the time.
    const work = JSON.parse(readFileSync(join(FIXTURES, name, "hand-in-25.json")));
    const handIns = Array.from({ length: STUDENTS }, (_, student) => join(folder, `${student}.json`));
    handIns.forEach((path, student) => writeFileSync(path, JSON.stringify({ ...work, student: `s${student}` })));
    const files = [join(FIXTURES, name, "lab.json"), ...handIns];
    const what = `${STUDENTS} hand-ins of ${JSON.parse(readFileSync(files[0])).tasks.length} tasks`;
    yield [`grading ${what}, in the terminal`, inTerminal("grade", ...files)];
    const texts = files.map((path) => readFileSync(path, "utf8"));
    yield [`grading ${what}, on the page`, await lab.inPage((page) => onPage(page, texts))];
  }
  rmSync(folder, { recursive: true });
  yield [`a Moodle bank of ${STUDENTS} variants, in the terminal`, inTerminal("sheet", "--variants", `${STUDENTS}`, "--format", "moodle")];
}

async function onPage(page, [lab, ...texts]) {
  await page.evaluate((lab) => (localStorage["joinscope.labs"] = JSON.stringify(JSON.parse(lab))), lab);
  await reload(page);
  await prepare(page, "Labs");
  await page.evaluate(watchForFreezes);
  let time;
  const freeze = await freezeOf(page, async () => {
    const started = performance.now();
    await page.evaluate((texts) => {
      const dataTransfer = new DataTransfer();
      texts.forEach((text, at) => dataTransfer.items.add(new File([text], `${at}.json`)));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, texts);
    await page.waitForSelector(".gradebook", { timeout: 60_000 });
    time = performance.now() - started;
  });
  return `${ms(time)}, with a longest freeze of ${ms(freeze)}`;
}
