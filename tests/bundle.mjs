// usage: node bundle.mjs SOURCE OUTPUT_FOLDER, in the folder that holds node_modules.
import { createRequire } from "node:module";
import { resolve } from "node:path";

const packages = resolve("node_modules");
const [source, outdir] = process.argv.slice(2);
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
  entryPoints: [source],
  outdir,
  nodePaths: [packages],
  bundle: true,
  minify: true,
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
  loader: { ".png": "dataurl", ".gif": "dataurl", ".svg": "dataurl", ".woff": "empty", ".woff2": "empty", ".ttf": "empty", ".eot": "empty" },
  plugins: [withoutWebFonts],
  logLevel: "warning",
});
