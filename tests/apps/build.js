// Usage: node build.js src/NAME.jsx... Each entry becomes the page dist/NAME.html, which has a #root element.
import { writeFileSync } from "node:fs";
import { parse } from "node:path";
import { build } from "esbuild";

const entryPoints = process.argv.slice(2);

const { metafile } = await build({
  entryPoints,
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "safari17",
  jsx: "automatic",
  // This build of Vue compiles templates in the page, so an app needs no .vue file.
  alias: { vue: "vue/dist/vue.esm-bundler.js" },
});

for (const { name } of entryPoints.map(parse)) {
  const styles = `dist/${name}.css` in metafile.outputs ? `<link rel="stylesheet" href="${name}.css">` : "";
  writeFileSync(
    `dist/${name}.html`,
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>${name}</title>${styles}
<div id="root"></div><script type="module" src="${name}.js"></script>`,
  );
}
