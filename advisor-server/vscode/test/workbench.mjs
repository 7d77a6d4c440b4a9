// A real VS Code with the packed extension: code-server on loopback, shown in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "remote.autoForwardPorts": false,
  "telemetry.telemetryLevel": "off",
};

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server has ended");
}

/** Opens `folder`/project. All that the editor keeps goes into `folder`. */
export async function openWorkbench({ folder, vsix, browserPath, settings }) {
  const env = { ...process.env, XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder, EXTENSIONS_GALLERY: "{}" };
  function save(scope, values) {
    mkdirSync(`${folder}/code-server/${scope}`, { recursive: true });
    writeFileSync(`${folder}/code-server/${scope}/settings.json`, JSON.stringify(values));
  }
  save("User", QUIET);
  save("Machine", settings);
  const extensions = `--extensions-dir=${folder}/extensions`;
  execFileSync("code-server", [extensions, "--install-extension", vsix], { env });
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath: browserPath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const options =
    "--bind-addr=127.0.0.1:0 --auth=none --disable-telemetry --disable-update-check --disable-workspace-trust";
  const server = spawn("code-server", [extensions, ...options.split(" ")], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
  page.setDefaultTimeout(60_000);

  async function pick(keys, text, choice) {
    await page.keyboard.press(keys);
    await page.locator(".quick-input-box input").pressSequentially(text);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: choice }).first().click();
  }

  return {
    page,
    configure: (values) => save("Machine", values),
    async load() {
      await page.goto(`${await addressOf(server)}?folder=${folder}/project`);
      await page.locator(".explorer-item").first().waitFor();
    },
    open: (file) => pick("Control+p", file, file),
    command: (title) => pick("F1", title, title),
    tables: page.frameLocator("iframe.webview").frameLocator("#active-frame"),
    item: (view, text) => page.locator(".pane", { hasText: view }).locator(".monaco-list-row", { hasText: text }),
    async close() {
      await browser.close();
      process.kill(-server.pid);
      await once(server, "exit");
    },
  };
}
