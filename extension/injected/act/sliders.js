// Sliders: which element is the handle, where its track lies, and the numbers that the page shows for it.

const STATED_SLIDERS = "[role=slider], input[type=range]";
const LARGEST_HANDLE = 48;
const SMALLEST_HANDLE = 6;
/** How many ancestors are searched for a slider's track, and then for its number. */
const SLIDER_DEPTH = 4;

/** Whether a person can see and point at an input. Components keep theirs clipped or transparent. @param {Element} input */
function isPlainlyVisible(input) {
  const { width, height } = rectOf(input);
  const { clip, clipPath, opacity } = getComputedStyle(input);
  const isClipped = clip !== "auto" || clipPath !== "none" || rectOf(parentOf(input) ?? input).width <= 2;
  return isShown(input) && width > 4 && height > 4 && opacity !== "0" && !isClipped;
}

/** The long, thin box that a handle moves along. @param {Element} handle */
function sliderTrackOf(handle) {
  return lineageOf(handle)
    .slice(0, SLIDER_DEPTH + 1)
    .find((each) => {
      const { width, height } = rectOf(each);
      const [length, breadth] = [Math.max(width, height), Math.min(width, height)];
      // The filled part of a track, and a box that carries the handle, change with the value.
      const followsValue = /(^|;)\s*(transform:|(width|height):\s*(?!100%)[\d.]+%)/.test(attr(each, "style") ?? "");
      return length > LARGEST_HANDLE && length > 2 * breadth && !followsValue;
    });
}

/** A small box without text that a script has placed along a track. @param {Element} element */
function looksLikeHandle(element) {
  const { width, height } = rectOf(element);
  const isSmall = Math.min(width, height) >= SMALLEST_HANDLE && Math.max(width, height) <= LARGEST_HANDLE;
  if (!isSmall || !isShown(element) || getComputedStyle(element).position === "static") return false;
  const isPlaced = /(^|;)\s*(left|right|top|bottom|inset[\w-]*|transform|translate)\s*:/.test(
    attr(element, "style") ?? "",
  );
  const takesPointer =
    attr(element, "tabindex") === "0" || /pointer|grab|resize|move/.test(getComputedStyle(element).cursor);
  return (
    (isPlaced || takesPointer) &&
    (takesPointer || !shownText(element)) &&
    !matchesCss(element, "input, button, a[href]:not([href='#']), svg, img") &&
    !!sliderTrackOf(element)
  );
}

/** @param {Element} holder */
function handlesWithin(holder) {
  /** @param {(element: Element) => boolean} test */
  const matching = (test) => (test(holder) ? [holder] : findWithin(holder, test));
  const stated = matching((each) => matchesCss(each, STATED_SLIDERS) && isShown(each));
  const { width, height } = rectOf(holder);
  return stated.length || Math.min(width, height) > 3 * LARGEST_HANDLE ? stated : matching(looksLikeHandle);
}

/** The handle of the one slider that a target means, unless it is the browser's own. @param {Element} target @param {Element | null} field */
function sliderHandleOf(target, field) {
  if (field && isPlainlyVisible(field)) return null;
  if (field && matchesCss(field, "input[type=range]") && isShown(field)) return field;
  // A component draws its slider beside the input that it has put out of sight.
  const beside = field === target ? [target.previousElementSibling, target.nextElementSibling] : [];
  for (const holder of [target, ...beside]) {
    const handles = holder ? handlesWithin(holder) : [];
    if (handles.length === 1) return handles[0];
  }
  return null;
}

/** What `examineField` says of a slider. @param {Element} handle */
function describeSlider(handle) {
  const value = attr(handle, "aria-valuenow") ?? (handle instanceof HTMLInputElement ? handle.value : null);
  return { id: idOf(handle), type: "slider", secret: false, hints: [], maxLength: null, ...(value && { value }) };
}

/** The texts with a number in them, and the values of fields and ARIA attributes, around a slider, the nearest first. @param {Element} handle */
function numbersAround(handle) {
  /** @type {Map<number, string>} */
  const texts = new Map();
  for (const around of lineageOf(sliderTrackOf(handle) ?? handle).slice(0, SLIDER_DEPTH)) {
    const elements = queryWithin(around, "*");
    if (elements.length > 500) break;
    for (const each of [around, ...elements]) {
      const own = childrenOf(each).map((child) => (child instanceof Text && isShown(each) ? child.data : ""));
      const shown = each instanceof HTMLInputElement && !isSecretField(each) ? each.value : oneLine(own.join(""));
      const text = attr(each, "aria-valuetext") ?? attr(each, "aria-valuenow") ?? shown;
      if (/\d/.test(text) && text.length < 60) texts.set(idOf(each), text);
    }
  }
  return [...texts];
}

/** The one handle of a slider that has its role on the whole track. @param {Element} slider */
function handleOnTrack(slider) {
  if (sliderTrackOf(slider) !== slider) return null;
  const parts = findWithin(slider, looksLikeHandle);
  const handles = parts.filter((part) => !parts.some((other) => other !== part && isWithin(part, other)));
  return handles.length === 1 ? handles[0] : null;
}

/** @param {number} id */
function examineSlider(id) {
  const handle = elementOf(id);
  if (!handle) return { problem: "gone" };
  if (isDisabled(handle)) return { problem: "disabled" };
  if (attr(handle, "aria-readonly") === "true") return { problem: "readonly" };
  /** @param {string} ariaName @param {string | undefined} native */
  const numberOf = (ariaName, native) => {
    const number = Number.parseFloat(attr(handle, ariaName) ?? native ?? "");
    return Number.isFinite(number) ? number : null;
  };
  const input = handle instanceof HTMLInputElement ? handle : null;
  const now = numberOf("aria-valuenow", input?.value);
  // The box that a person takes hold of, around an input that is clipped away.
  const box = lineageOf(handle).find((each) => !(each instanceof HTMLInputElement) && rectOf(each).width > 4) ?? handle;
  const grip = (now === null && handleOnTrack(box)) || box;
  const track = sliderTrackOf(grip);
  const [gripBox, trackBox] = [rectOf(grip), rectOf(track ?? grip)];
  const isUpright = trackBox.height > trackBox.width;
  return {
    now,
    min: numberOf("aria-valuemin", input ? input.min || "0" : undefined),
    max: numberOf("aria-valuemax", input ? input.max || "100" : undefined),
    text: attr(handle, "aria-valuetext"),
    numbers: now === null ? numbersAround(handle) : [],
    grip: idOf(grip),
    isUpright,
    // In pixels from the middle of the grip, along the track.
    ends: track && track !== grip ? endsOfTrack(gripBox, trackBox, isUpright) : null,
  };
}

/** @param {DOMRect} grip @param {DOMRect} track @param {boolean} isUpright */
function endsOfTrack(grip, track, isUpright) {
  const middle = isUpright ? grip.top + grip.height / 2 : grip.left + grip.width / 2;
  return isUpright ? [track.top - middle, track.bottom - middle] : [track.left - middle, track.right - middle];
}

/** Gives the keyboard to the handle, or to the part of its slider that takes it. False if none does. @param {number} id */
function focusSlider(id) {
  const handle = elementOf(id);
  if (!handle) return false;
  /** @param {Element} each */
  const takesKeys = (each) =>
    each instanceof HTMLElement && each.tabIndex >= 0 && !matchesCss(each, "input:not([type=range])");
  const parts = [handle, ...findWithin(handle, takesKeys), ...findWithin(sliderTrackOf(handle) ?? handle, takesKeys)];
  const part = parts.find(takesKeys);
  if (part instanceof HTMLElement) part.focus();
  return deepActiveElement() === part;
}
