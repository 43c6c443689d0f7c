// Controls that hold a number and are no text field: a slider that the page draws, and a date or time in parts.

/** @param {number} id */
function examineStepper(id) {
  const stepper = elementOf(id);
  if (!stepper) return { problem: "gone" };
  if (isDisabled(stepper)) return { problem: "disabled" };
  if (attr(stepper, "aria-readonly") === "true") return { problem: "readonly" };
  const [now, min, max] = ["now", "min", "max"].map((end) =>
    Number.parseFloat(attr(stepper, `aria-value${end}`) ?? ""),
  );
  const [shown, name] = [oneLine(shownText(stepper)), nameOf(stepper, roleOf(stepper))];
  const stated = Object.entries({ now, min, max }).map(([key, value]) => [key, Number.isFinite(value) ? value : null]);
  return { ...Object.fromEntries(stated), id, name, shown, focused: isWithin(deepActiveElement(), stepper) };
}

/** The stepper after a key: at once if it differs from `before`, else when it has had some frames to change. @param {{id: number, before: number | null}} request */
async function stepperAfterKey({ id, before }) {
  await nextTask();
  const unchanged = () => before !== null && Reflect.get(examineStepper(id), "now") === before;
  for (let frame = 0; frame < 20 && unchanged(); frame++) await nextFrame();
  return examineStepper(id);
}
