// Bundles the extension and its table into dist/, with the licences of Heddle and of the packages that go in.
import { buildSync } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const common = { bundle: true, minify: true, target: "es2022", outdir: "dist", metafile: true };
buildSync({ ...common, entryPoints: ["src/webview/table.ts"] });
const { metafile } = buildSync({
  ...common,
  entryPoints: ["src/extension.ts"],
  platform: "node",
  external: ["vscode"],
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/[^/]+/) ?? []));
const licences = ["../..", ...packages].map((folder) => {
  const file = readdirSync(folder).find((name) => /^license/i.test(name));
  return `${folder.split("node_modules/").slice(1).pop() ?? "Heddle"}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("dist/LICENSES.txt", licences.join("\n\n"));
