// Judges a report against a case of `tests/cases`, as `tests/cases.rs` does.

import assert from "node:assert/strict";

/** Cells compare by how they are written, so 7 and "7" are the same cell. */
const asWritten = (item) => JSON.stringify(item, (_, value) => (typeof value === "number" ? String(value) : value));

export function assertContains(actual, expected, path = "report") {
  if (expected?.$unordered) {
    assert.deepEqual(actual.map(asWritten).sort(), expected.$unordered.map(asWritten).sort(), path);
  } else if (typeof expected === "object" && expected !== null) {
    if (Array.isArray(expected)) assert.equal(actual.length, expected.length, `${path}.length`);
    for (const [name, part] of Object.entries(expected)) assertContains(actual[name], part, `${path}.${name}`);
  } else {
    assert.equal(actual, expected, `${path}: expected ${expected}, got ${actual}`);
  }
}
