// Builds the views' contents from the answers of the real server.
import { buildSync } from "esbuild";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import test from "node:test";
import { pathToFileURL } from "node:url";
import rpc from "vscode-jsonrpc/node.js";
import { EXTENSION, makeProject, SERVER, SOURCES } from "./project.mjs";

const contents = ["aliases", "calls", "tables", "totals"].map((name) => `export * from "./${name}";`).join("");
const [bundle] = buildSync({
  stdin: { contents, resolveDir: `${EXTENSION}/src/models` },
  bundle: true,
  format: "esm",
  write: false,
}).outputFiles;
const models = await import(`data:text/javascript,${encodeURIComponent(bundle.text)}`);

/** The text of the project at a location. */
function textAt({ uri, range: { start } }) {
  return SOURCES[decodeURIComponent(uri.split("/").pop())].split("\n")[start.line].slice(start.character);
}

function outline(branches) {
  return branches.map(({ label, children }) => (children ? `${label} [${outline(children())}]` : label)).join(", ");
}

test("views", async (t) => {
  const uri = pathToFileURL(`${makeProject(t)}/project/<i>step.c`).href;
  const server = spawn(SERVER, { stdio: ["pipe", "pipe", "inherit"] });
  const connection = rpc.createMessageConnection(server.stdout, server.stdin);
  const ask = (method, position) => connection.sendRequest(method, { textDocument: { uri }, position });
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { uri, languageId: "c", version: 1, text: SOURCES["<i>step.c"] },
  });

  await t.test("tables", async () => {
    const findings = await ask("heddle/loops");
    const [loops, functions] = models.tablesOf(findings, uri);
    const texts = (row) => row.cells.map(({ text }) => text);
    assert.deepEqual(texts(loops.rows[0]).slice(0, 4), ["4", "step", "sequential", ""]);
    assert.deepEqual(texts(loops.rows[1]).slice(0, 4), ["6", "step", "parallel", "threads"]);
    assert.equal(texts(loops.rows[1]).at(-1), "`reduction(sum:total)` `private(j)`");
    assert.equal(loops.rows.map(({ depth, lines }) => `${depth}:${lines.join("-")}`).join(), "0:4-5,0:6-8,1:7-8");
    assert.match(textAt(loops.rows[0].location), /^for \(int i = 1/);
    assert.match(textAt(loops.rows[0].cells.at(-1).location), /^weights\[i - 1\]/);
    assert.deepEqual(texts(functions.rows[0]).slice(0, 4), ["2", "step", "3", "2"]);
    for (const { rows, columns } of [loops, functions]) assert.equal(rows[0].cells.length, columns.length);
    assert.equal(models.coverageText(findings.loops), "2 of 3 loops in parallel nests");
  });

  await t.test("times", async () => {
    const findings = await ask("heddle/loops");
    assert.equal(models.tablesOf(findings, uri).length, 2);
    findings.loops[0].time = { rank: 3, share: 0.1, seconds: 1, own_seconds: 1 };
    findings.loops[1].time = { rank: 1, share: 0.8, seconds: 8, own_seconds: 2 };
    const { rows, columns } = models.tablesOf(findings, uri)[2];
    const texts = rows.map(({ cells }) => cells.slice(0, 4).map(({ text }) => text));
    assert.equal(texts.join(" "), "1,80.0%,20.0%,6 3,10.0%,10.0%,4");
    assert.equal(rows[0].cells.length, columns.length);
  });

  await t.test("call graph", async () => {
    const { functions } = await ask("heddle/callGraph");
    const trees = models.calleeTrees(functions);
    assert.equal(outline(trees), "main [step, even [odd [even]], (other calls) [printf, puts]]");
    const [step] = trees[0].children();
    assert.match(textAt(step.location), /step\(double \*to/);
    assert.match(textAt(step.callSite), /^step\(u \+ count/);
    assert.equal(outline(models.callerTrees(functions, uri)), "step [main]");
    const cycle = functions.filter(({ name }) => name === "even" || name === "odd");
    assert.match(outline(models.calleeTrees(cycle)), /^(even \[odd \[even|odd \[even \[odd)\]\]$/);
  });

  await t.test("alias tree", async () => {
    const { aliases } = await ask("heddle/aliasTree", { line: 7, character: 0 });
    const trees = models.aliasTrees(aliases);
    assert.equal(outline(trees), "weights, total, may overlap [to, from]");
    assert.deepEqual(
      trees.map(({ hue }) => hue),
      [undefined, undefined, "yellow"],
    );
    assert.match(textAt(trees[0].location), /^weights\[i - 1\]/);
  });

  await t.test("totals", async () => {
    const project = await ask("heddle/totals");
    assert.equal(models.totalsText(project.totals), "4 loops, 4 functions, 2 files");
    assert.match(outline(models.totalsTrees(project)), /^2 parallel \[<i>step.c\], 2 sequential .* io \[main.c\]/);
  });

  server.kill();
  await once(server, "exit");
  connection.dispose();
});
