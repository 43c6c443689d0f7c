// A trace's film strip, its steps and the details of one. The widget and the saved file both show this.

import { h, place, toolbar } from "./link.js";

/**
 * @typedef {{picture?: number, width: number, height: number, box?: number[] | null, note: string | null}} PageView
 * @typedef {{group: string, after: number, text: string, failed: boolean, details: Record<string, string>}} StepEvent
 * @typedef {object} TraceStep
 * @property {number} step
 * @property {number} offset
 * @property {number} duration
 * @property {string} actor
 * @property {string} action
 * @property {string} outcome
 * @property {string | null} tab
 * @property {string | null} target
 * @property {string | null} url_before
 * @property {string | null} url
 * @property {string | null} error
 * @property {Record<string, unknown>} arguments
 * @property {string[]} words
 * @property {string[]} later_words
 * @property {PageView} before
 * @property {PageView} after
 * @property {StepEvent[]} events
 * @property {Record<string, number>} counts
 * @typedef {{title: string, error: string | null, began: string, dropped: string[], steps: TraceStep[]}} TraceData
 * @typedef {(index: number) => Promise<string>} PictureUrl
 */

const EVENT_GROUPS = { console: "Console", requests: "Requests", reports: "Device reports" };

/** @param {number} seconds */
const timeInWords = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`);

/** @param {TraceStep} step */
const stepName = (step) => `${step.action} ${step.target ?? ""}`.trim();

/** Where a step began and, if that differs, where it led. @param {TraceStep} step */
const addressesOf = (step) => [...new Set([step.url_before, step.url])].filter(Boolean).join(" → ");

/** A target is described as code already. @param {[string, unknown]} argument */
const argumentInWords = ([name, value]) => `${name}=${name === "target" ? value : JSON.stringify(value)}`;

export class TraceViewer {
  /** @param {TraceData} trace @param {PictureUrl} pictureUrl */
  constructor(trace, pictureUrl) {
    this.steps = trace.steps;
    this.pictureUrl = pictureUrl;
    this.chosen = 0;
    this.thumbnails = this.steps.map((step, at) => this.thumbnail(step, at));
    this.rows = this.steps.map((step, at) => this.row(step, at));
    this.strip = h("div", { class: "bl-film", role: "group", "aria-label": "Film strip" }, ...this.thumbnails);
    this.list = h("div", { class: "bl-steps", role: "listbox", "aria-label": "Steps" }, ...this.rows);
    this.detail = h("section", { class: "bl-step-detail", "aria-label": "Chosen step" });
    for (const each of [this.strip, this.list]) each.addEventListener("keydown", (event) => this.onKey(event));

    const count = `${this.steps.length} ${this.steps.length === 1 ? "step" : "steps"}`;
    this.element = h(
      "div",
      {},
      toolbar(h("b", { class: "bl-grow" }, trace.title), h("small", {}, `${count} · ${trace.began}`)),
      ...(trace.error ? [h("p", { class: "bl-trace-error" }, trace.error)] : []),
      ...trace.dropped.map((each) => h("p", { class: "bl-trace-note" }, each)),
      ...(this.steps.length
        ? [this.strip, h("div", { class: "bl-trace-body" }, this.list, this.detail)]
        : [h("p", { class: "bl-trace-note" }, "No call was made.")]),
    );
    this.inSight = new IntersectionObserver((entries) => this.loadThumbnails(entries), { rootMargin: "200px" });
    for (const each of this.thumbnails) this.inSight.observe(each);
  }

  /** Chooses the last step that failed, or else the first step. Call it once the element is in the page. */
  begin() {
    const failed = this.steps.findLastIndex((step) => step.error);
    if (this.steps.length) this.choose(Math.max(failed, 0));
  }

  /** @param {number} at */
  choose(at) {
    this.chosen = at;
    this.rows.forEach((row, index) => {
      row.ariaSelected = String(index === at);
      row.tabIndex = index === at ? 0 : -1;
      this.thumbnails[index].ariaCurrent = String(index === at);
    });
    // scrollIntoView would move the notebook too.
    const [row, thumbnail] = [this.rows[at], this.thumbnails[at]];
    const lowest = row.offsetTop + row.offsetHeight - this.list.clientHeight;
    this.list.scrollTop = Math.min(row.offsetTop, Math.max(this.list.scrollTop, lowest));
    const leftmost = thumbnail.offsetLeft + thumbnail.offsetWidth - this.strip.clientWidth;
    this.strip.scrollLeft = Math.min(thumbnail.offsetLeft, Math.max(this.strip.scrollLeft, leftmost));
    this.detail.replaceChildren(...this.detailsOf(this.steps[at]));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const [previous, next, last] = [this.chosen - 1, this.chosen + 1, this.steps.length - 1];
    const wanted = { ArrowUp: previous, ArrowLeft: previous, ArrowDown: next, ArrowRight: next, Home: 0, End: last };
    const at = wanted[/** @type {keyof typeof wanted} */ (event.key)];
    if (at === undefined) return;
    event.preventDefault();
    this.choose(Math.min(last, Math.max(0, at)));
    this.rows[this.chosen].focus({ preventScroll: true });
  }

  /** @param {TraceStep} step @param {number} at */
  thumbnail(step, at) {
    const looks = { type: "button", tabindex: "-1", title: stepName(step), "data-outcome": step.outcome };
    const onclick = () => this.choose(at);
    return h("button", { ...looks, "aria-label": `Step ${step.step}`, onclick }, h("span", {}, String(step.step)));
  }

  /** @param {IntersectionObserverEntry[]} entries */
  loadThumbnails(entries) {
    for (const { target } of entries.filter((each) => each.isIntersecting)) {
      this.inSight.unobserve(target);
      const { picture } = this.steps[this.thumbnails.indexOf(/** @type {HTMLButtonElement} */ (target))].after;
      if (picture !== undefined) target.prepend(this.image(picture, ""));
    }
  }

  /** @param {TraceStep} step @param {number} at */
  row(step, at) {
    return h(
      "div",
      { role: "option", title: stepName(step), "data-outcome": step.outcome, onclick: () => this.choose(at) },
      h("small", {}, `${step.step} `),
      h("span", { class: "bl-grow" }, h("b", {}, step.action), ` ${step.target ?? ""} `),
      h("small", {}, step.error ? step.outcome : timeInWords(step.duration)),
    );
  }

  /** @param {number} index @param {string} alt */
  image(index, alt) {
    const image = h("img", { alt });
    this.pictureUrl(index).then((url) => image.setAttribute("src", url));
    return image;
  }

  /** @param {TraceStep} step */
  detailsOf(step) {
    const facts = [step.actor, step.tab, `at ${timeInWords(step.offset)}`, `took ${timeInWords(step.duration)}`];
    const given = Object.entries(step.arguments).filter(([, value]) => value !== null && value !== false);
    const quote = (/** @type {string} */ words) => h("blockquote", {}, h("small", {}, "The agent: "), words);
    return [
      h("b", {}, `${step.step}. ${stepName(step)}`),
      h("small", {}, [...facts, addressesOf(step)].filter(Boolean).join(" · ")),
      ...step.words.map(quote),
      ...(step.error ? [h("p", { class: "bl-trace-error" }, step.error)] : []),
      h("div", { class: "bl-before-after" }, this.figure("Before", step.before), this.figure("After", step.after)),
      h("code", {}, given.map(argumentInWords).join(", ")),
      ...Object.entries(EVENT_GROUPS).flatMap(([group, heading]) => eventList(step, group, heading)),
      ...step.later_words.map(quote),
    ];
  }

  /** A click on a picture gives it the whole width. @param {string} name @param {PageView} view */
  figure(name, view) {
    const [figure, notes] = [h("figure", {}, h("figcaption", {}, name)), [view.note]];
    if (view.picture !== undefined) {
      const onclick = () => figure.classList.toggle("bl-enlarged");
      const picture = h("div", { class: "bl-picture", onclick }, this.image(view.picture, name));
      picture.style.aspectRatio = `${view.width} / ${view.height}`;
      if (view.box) {
        const [x, y, width, height] = view.box;
        const outline = h("div", { class: "bl-target", role: "img", "aria-label": "Target" });
        place(outline, view.box, view);
        if (x < view.width && y < view.height && x + width > 0 && y + height > 0) picture.append(outline);
        else notes.push("The target was outside the view.");
      }
      figure.append(picture);
    }
    figure.append(h("small", {}, notes.filter(Boolean).join(" ")));
    return figure;
  }
}

/** @param {TraceStep} step @param {string} group @param {string} heading */
function eventList(step, group, heading) {
  const [events, count] = [step.events.filter((each) => each.group === group), step.counts[group]];
  if (!count) return [];
  const shown = events.length < count ? `${events.length} of ${count}` : count;
  return [
    h("div", { role: "group", "aria-label": heading }, h("b", {}, `${heading} (${shown})`), ...events.map(eventRow)),
  ];
}

/** @param {StepEvent} event */
function eventRow({ after, text, failed, details }) {
  const line = [h("small", {}, `+${timeInWords(after)} `), h("code", { "data-outcome": failed && "error" }, text)];
  const parts = Object.entries(details).flatMap(([name, value]) => [h("small", {}, name), h("pre", {}, value)]);
  if (!parts.length) return h("div", { class: "bl-event" }, ...line);
  return h("details", { class: "bl-event" }, h("summary", {}, ...line), ...parts);
}
