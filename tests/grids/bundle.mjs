// Builds every module in bundles/ into node_modules/.bundles/. Run it in the folder that holds node_modules.
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const packages = resolve("node_modules");
const sources = fileURLToPath(new URL("bundles", import.meta.url));
const esbuild = createRequire(resolve("package.json"))("esbuild");

// Some style sheets import a web font, which the tests cannot reach.
const withoutWebFonts = {
  name: "without-web-fonts",
  setup(build) {
    build.onResolve({ filter: /^https:\/\/fonts\./ }, ({ path }) => ({ path, namespace: "web-font" }));
    build.onLoad({ filter: /./, namespace: "web-font" }, () => ({ contents: "", loader: "css" }));
  },
};

await esbuild.build({
  entryPoints: readdirSync(sources).map(name => join(sources, name)),
  outdir: join(packages, ".bundles"),
  nodePaths: [packages],
  bundle: true,
  minify: true,
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
  plugins: [withoutWebFonts],
  logLevel: "warning",
});
