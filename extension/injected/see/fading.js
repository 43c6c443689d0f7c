// What is transparent only for the moment.

/** The opacity at which an animation will end, if it is one of opacity that is under way. @param {Animation} animation */
function fadeTarget({ playState, effect, playbackRate, timeline }) {
  if (playState !== "running" || !(effect instanceof KeyframeEffect) || !(timeline instanceof DocumentTimeline))
    return null;
  const frames = effect.getKeyframes().filter((frame) => "opacity" in frame);
  if (!frames.length || effect.getComputedTiming().endTime === Infinity) return null;
  const isReversed = playbackRate < 0 !== (effect.getTiming().direction === "reverse");
  return Number(frames.at(isReversed ? 0 : -1)?.opacity);
}

/** @param {Element} element */
function isFadingIn(element) {
  return Element.prototype.getAnimations.call(element).some(fadeTarget);
}

/** Resolves once the fades that end within that many milliseconds have, and what they set off is drawn. @param {number} limit */
async function afterFades(limit) {
  await nextFrame();
  const brief = document.getAnimations().filter((each) => {
    const left = Number(each.effect?.getComputedTiming().endTime) - Number(each.currentTime);
    return fadeTarget(each) !== null && left < limit;
  });
  if (!brief.length) return;
  await Promise.allSettled(brief.map((each) => each.finished));
  await nextFrame();
}
