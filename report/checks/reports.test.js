// Opens the HTML report in Chromium, and validates the SARIF and Stryker reports against their schemas.
// MUTATE, CHROMIUM and SARIF_SCHEMA name the two programs and the schema; .ci/reports sets them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Ajv } from "ajv";
import formats from "ajv-formats";
import { HtmlValidate } from "html-validate";
import { schema as strykerSchema } from "mutation-testing-report-schema";
import { chromium } from "playwright-core";

const SAMPLE = fileURLToPath(new URL("../tests/data/run", import.meta.url));
const HOSTILE = `"><script>document.title="obeyed"</script><img src="x.png"> | \` {0}`;

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "mutate-reports-"));
const browser = await chromium.launch({ executablePath: setting("CHROMIUM") });
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/** @param {string} name */
function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set`);
}

/** @param {string} out @param {string} format */
function report(out, format) {
  const args = ["report", "--out", out, "--format", format];
  return execFileSync(setting("MUTATE"), args, {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

/** A copy of the sample, with its results changed.
 * @param {(results: any) => void} change */
function changedRun(change) {
  const out = fs.mkdtempSync(path.join(scratch, "run-"));
  fs.cpSync(SAMPLE, out, { recursive: true });
  const file = path.join(out, "results.json");
  const results = JSON.parse(fs.readFileSync(file, "utf8"));
  change(results);
  fs.writeFileSync(file, JSON.stringify(results));
  return out;
}

/** Makes an audit, with markup wherever a user's text can land. @param {any} results */
function withMarkup(results) {
  for (const mutant of results.mutants) {
    mutant.file = mutant.function = mutant.description = HOSTILE;
    mutant.reached_by = [HOSTILE];
    mutant.change = mutant.verdict === "missed" ? "new-gap" : undefined;
  }
  const accepted = { as: "known", reason: HOSTILE };
  const lost = { ...results.mutants[0], id: "0123456789ab", accepted };
  Object.assign(results.run, {
    warnings: [HOSTILE],
    replay_args: [HOSTILE],
    lost_requirements: [{ id: HOSTILE, verdict: null }],
    audit: {
      base: HOSTILE,
      merge_base: "1",
      unaffected: false,
      lost_sites: [lost],
    },
  });
}

/** The report, opened offline, with whatever it then asked for or complained of.
 * @param {string} out @param {import("playwright-core").BrowserContextOptions} options */
async function open(out, options = {}) {
  const file = path.join(scratch, "report.html");
  fs.writeFileSync(file, report(out, "html"));
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ offline: true, ...options });
  /** @type {string[]} */
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on(
    "request",
    (request) => request.url() === url || troubles.push(request.url()),
  );
  await page.goto(url);
  return {
    page,
    troubles,
    shown: () => page.textContent("#shown"),
    selected: () => page.locator(".mutant[open]").getAttribute("id"),
  };
}

test("the filters, the search and the matrix choose mutants", async () => {
  const { page, troubles, shown } = await open(SAMPLE);
  assert.notEqual(await shown(), "7 of 7", "it opens on what needs action");
  await page.selectOption("#status", "");
  assert.equal(await shown(), "7 of 7");
  await page.fill("#search", "Join_Covers interval.rs");
  assert.equal(await shown(), "1 of 7");
  await page.click('button[data-operator="join-drop"][data-verdict="Missed"]');
  assert.equal(await shown(), "2 of 7");
  assert.deepEqual(troubles, []);
});

test("a link opens a mutant on its line, although a filter hid it", async () => {
  const { page } = await open(SAMPLE);
  await page.selectOption("#verdict", "Detected");
  await page.click('#overview a[href="#m-6b86b273ff34"]');
  const detail = page.locator("#detail");
  assert.match(
    await detail.locator("del").innerText(),
    /hi: self.hi.max\(other.hi\)/,
  );
  assert.match(await detail.locator("ins").innerText(), /hi: self.hi,/);
  assert.match(
    await detail.innerText(),
    /mutate --mutant 6b86b273ff34 -- --lib 'two words'/,
  );
  assert.match(await detail.innerText(), /mutate accept 6b86b273ff34/);
  assert.equal(await page.locator(".touched").getAttribute("data-n"), "4");
});

test("keys move to the next and the previous mutant, round the end", async () => {
  const { page, selected } = await open(SAMPLE);
  await page.selectOption("#status", "");
  const visited = [];
  for (const key of "jjjjjjjjk") {
    await page.keyboard.press(key);
    visited.push(await selected());
  }
  assert.equal(new Set(visited).size, 7);
  assert.deepEqual(visited.slice(7), [visited[0], visited[6]]);
});

test("of 10,000 mutants, only the open file's rows are in the document", async () => {
  const out = changedRun((results) => {
    results.mutants = Array.from({ length: 10_000 }, (_, number) => ({
      ...results.mutants[number % 7],
      id: number.toString(16).padStart(12, "0"),
      file: `src/part${number % 100}.rs`,
    }));
  });
  const { page, troubles, shown } = await open(out);
  await page.selectOption("#status", "");
  assert.equal(await shown(), "10000 of 10000");
  await page.keyboard.press("j");
  assert.equal(await page.locator(".mutant").count(), 100);
  assert.deepEqual(troubles, []);
});

test("the page reads without its script, and fits a phone", async () => {
  const viewport = { width: 380, height: 700 };
  const { page } = await open(SAMPLE, { javaScriptEnabled: false, viewport });
  await page.click("#m-ef2d127de37b summary");
  assert.equal(await page.locator(".mutant:visible").count(), 7);
  assert.equal(await page.isVisible("#filters"), false);
  assert.equal(
    await page.evaluate("document.documentElement.scrollWidth"),
    380,
  );
});

test("users' markup stays text in the page", async () => {
  const { page, troubles } = await open(changedRun(withMarkup));
  assert.equal(await page.title(), "Mutation audit");
  await page.keyboard.press("j");
  assert.equal(await page.locator("script, img").count(), 1);
  assert.equal(await page.textContent("#detail .fault"), HOSTILE);
  assert.deepEqual(troubles, []);
});

test("the page is valid HTML", async () => {
  const validator = new HtmlValidate({ extends: ["html-validate:standard"] });
  for (const out of [SAMPLE, changedRun(withMarkup)]) {
    const { results } = await validator.validateString(report(out, "html"));
    assert.deepEqual(
      results.flatMap((result) => result.messages),
      [],
    );
  }
});

test("the SARIF log meets the published schema", () => {
  const ajv = new Ajv({ strict: false, unicodeRegExp: false });
  formats.default(ajv);
  const validate = ajv.compile(
    JSON.parse(fs.readFileSync(setting("SARIF_SCHEMA"), "utf8")),
  );
  for (const out of [SAMPLE, changedRun(withMarkup)]) {
    const log = JSON.parse(report(out, "sarif"));
    const [result] = log.runs[0].results;
    assert.ok(validate(log), JSON.stringify(validate.errors));
    result.level = "no such level";
    assert.ok(!validate(log), "the schema refuses nothing");
  }
});

test("the Stryker report meets the published schema", () => {
  const ajv = new Ajv({ strict: false });
  formats.default(ajv);
  const validate = ajv.compile(strykerSchema);
  const files = JSON.parse(report(SAMPLE, "stryker"));
  const [file] = Object.values(files.files);
  assert.ok(validate(files), JSON.stringify(validate.errors));
  file.mutants[0].status = "no such status";
  assert.ok(!validate(files), "the schema refuses nothing");
});
