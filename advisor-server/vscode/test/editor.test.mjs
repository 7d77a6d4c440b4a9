// Packs the extension. Where code-server and Chromium are on the PATH, it then uses it as a person would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import { EXTENSION, findProgram, makeProject, SERVER } from "./project.mjs";
import { openWorkbench } from "./workbench.mjs";

async function use(workbench) {
  const { page, tables, item } = workbench;
  const status = (text) => page.locator(".statusbar-item", { hasText: text }).first().waitFor();
  const row = (text) => tables.locator("tbody tr", { hasText: text }).first();
  const lines = () => tables.locator("tbody td:first-child").allTextContents();
  await workbench.load();

  await workbench.open("<i>step.c");
  await page.locator(".notification-toast", { hasText: 'cannot find "/no/[such] (command:server)"' }).waitFor();
  await workbench.command("Notifications: Clear All Notifications");
  workbench.configure({ "heddle.path": SERVER });
  await status("Heddle 2/3");

  await page.locator(".codelens-decoration a", { hasText: "sequential" }).click();
  await tables.locator("tr.current", { hasText: "sequential" }).waitFor();
  assert.equal(await tables.locator("#summary").textContent(), "<i>step.c: 2 of 3 loops in parallel nests");
  await tables.getByRole("button", { name: "Verdict" }).click();
  assert.deepEqual(await lines(), ["6", "7", "4"]);
  await tables.locator("input").fill("SEQ");
  assert.deepEqual(await lines(), ["4"]);
  await tables.locator("input").fill("");

  await row("sequential").locator("td:last-child button").click();
  await status("Ln 5, Col 22");
  await page.keyboard.type("@");
  await tables.locator("#alert", { hasText: "Not up to date" }).waitFor();
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("i;");
  await status("Heddle 3/3");
  await row("sequential").waitFor({ state: "detached" });

  await workbench.command("Heddle: Show Alias Tree");
  await item("Alias Tree", /^to/).last().click();
  await status("Ln 9,");
  await item("Call Graph", /^odd|^even/)
    .first()
    .click();
  await tables.locator("#summary", { hasText: "main.c" }).waitFor();
  await status("Ln 5,");
  await item("Call Graph", /^step/).hover();
  await item("Call Graph", /^step/).getByLabel("Go to the Call").click();
  await status("Ln 10, Col 9");
  await workbench.command("Heddle: Show Callers");
  await item("Call Graph", /recursive/)
    .first()
    .waitFor();

  await workbench.command("Heddle: Analyse the Whole Project");
  await item("Project Totals", "3 parallel").waitFor();
}

test("extension", async (t) => {
  const folder = makeProject(t);
  const vsix = `${folder}/heddle.vsix`;
  const listing = execFileSync("npm", ["run", "package", "--", "--out", vsix], { cwd: EXTENSION, encoding: "utf8" });
  for (const file of ["extension.js", "table.js", "table.css", "LICENSES.txt"]) assert.ok(listing.includes(file), file);

  const browserPath = findProgram("chromium");
  const skip = !(browserPath && findProgram("code-server")) && "it needs code-server and Chromium";
  await t.test("in VS Code", { skip }, async () => {
    const workbench = await openWorkbench({
      folder,
      vsix,
      browserPath,
      settings: { "heddle.path": "/no/[such](command:server)" },
    });
    await use(workbench).finally(workbench.close);
  });
});
