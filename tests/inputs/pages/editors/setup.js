// Each page starts its editor with `start`, and gives what the library itself holds as `held()`.
const query = new URLSearchParams(location.search);
window.setup = query.get("setup") ?? "usual";
const longText = Array.from({ length: 2000 }, (_, index) => `\tline_${index} = ${index}`).join("\n");
window.start = query.has("long") ? longText : "old words";

/** The lines of the paragraphs that a rich text editor would save. */
window.linesOfMarkup = (markup) => {
  const broken = markup.replace(/>\n</g, "><").replace(/(<br[^>]*>)?<\/(p|div)>|<br[^>]*>/g, "\n");
  const text = new DOMParser().parseFromString(`<pre>.${broken}</pre>`, "text/html").body.textContent.slice(1);
  return text.replace(/\n$/, "").replace(/^\u00a0$/gm, "").replaceAll("\u00a0", " ");
};
