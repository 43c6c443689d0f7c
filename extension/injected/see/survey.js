// What a trace must know of a page to hide its secrets in a picture, and to outline a step's target.

/** @param {Element} element */
function surveyedBox(element) {
  const { x, y, width, height } = rectOf(element);
  return width && height ? [x, y, width, height] : null;
}

/** A secret field's value stays in the page. @param {HTMLInputElement | HTMLTextAreaElement} field @param {boolean} withText */
function surveyField(field, withText) {
  const [secret, filled] = [isSecretField(field), field.value !== ""];
  if (!secret && !(withText && filled)) return [];
  const drawsDots =
    field.type === "password" || getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none";
  const box = surveyedBox(field);
  if (!box || (drawsDots && !filled)) return [];
  return [{ box, secret, readable: filled && !drawsDots, value: secret ? "" : field.value.toWellFormed() }];
}

/** @param {Document | ShadowRoot} root */
function surveyedText(root) {
  // biome-ignore lint/performance/useDomNodeTextContent: only text that is drawn can be read in a picture.
  const shown = [...root.childNodes].map((each) => (each instanceof HTMLElement ? each.innerText : each.textContent));
  return shown.join("\n");
}

/** @param {{target: number | null, withText: boolean}} request The text is needed only while a secret is known. */
function surveyForTrace({ target, withText }) {
  const [roots, element] = [[document, ...shadowRootsIn(document, true)], elementOf(target)];
  const fields = roots
    .flatMap((root) => [...root.querySelectorAll("input, textarea")])
    .filter((each) => each instanceof HTMLInputElement || each instanceof HTMLTextAreaElement);
  const { width, height } = describeScreen();
  return {
    size: [width, height],
    fields: fields.flatMap((field) => surveyField(field, withText)),
    text: withText ? roots.map(surveyedText).join("\n").toWellFormed() : "",
    target: element && surveyedBox(element),
  };
}
