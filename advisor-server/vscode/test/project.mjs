// A small project for the tests, and the tools that they look for.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

export const EXTENSION = fileURLToPath(new URL("..", import.meta.url));
export const SERVER = resolve(process.env.HEDDLE_BIN ?? `${EXTENSION}/../../build/bin`, "heddle-advisor");

export const SOURCES = {
  "main.c": `#include <stdio.h>
void step(double *to, double *from, int n);
double u[1000], v[1000];
static int odd(int n);
static int even(int n) { return !n || odd(n - 1); }
static int odd(int n) { return n && even(n - 1); }
int main(int count, char **words)
{
    for (int t = 0; t < 9; t++) {
        step(u + count, u, 900);
        printf("%g %d\\n", u[t], even(t));
    }
    return puts(*words);
}
`,
  "<i>step.c": `double weights[1000], total;
void step(double *to, double *from, int n)
{
    /* 漢𝛼 */ for (int i = 1; i < 1000; i++)
        weights[i] = weights[i - 1] / 2;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            total += from[i] * from[j];
    *to = total;
}
`,
};

/** Returns a folder that has the project in `project`, and lasts as long as the test. */
export function makeProject(test) {
  const folder = realpathSync(mkdtempSync(`${tmpdir()}/heddle-vscode-`));
  test.after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  const directory = `${folder}/project`;
  mkdirSync(directory);
  for (const [file, text] of Object.entries(SOURCES)) writeFileSync(`${directory}/${file}`, text);
  const commands = Object.keys(SOURCES).map((file) => ({ directory, file, arguments: ["cc", "-c", file] }));
  writeFileSync(`${directory}/compile_commands.json`, JSON.stringify(commands));
  return folder;
}

export function findProgram(name) {
  return process.env.PATH.split(":")
    .map((folder) => `${folder}/${name}`)
    .find(existsSync);
}
