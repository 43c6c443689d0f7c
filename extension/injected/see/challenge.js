// The signs of a CAPTCHA or another check for robots. The kernel judges them.

const CHALLENGE_WIDGETS = {
  recaptcha: ".g-recaptcha:not(button, input, [data-size=invisible])",
  hcaptcha: ".h-captcha:not(button, input, [data-size=invisible])",
  turnstile: ".cf-turnstile:not([data-appearance=interaction-only], [data-size=invisible])",
  cloudflare:
    "#challenge-running, #cf-challenge-running, #challenge-stage, #challenge-error-text, .cf-browser-verification, form#challenge-form, #cf-error-details .cf-captcha-container",
};
const CHALLENGE_ANSWERS = {
  recaptcha: "g-recaptcha-response",
  hcaptcha: "h-captcha-response",
  turnstile: "cf-turnstile-response",
};

/** The brands whose widget is shown, and those whose check has been passed. */
function challengeSigns() {
  const widgets = [...document.querySelectorAll(Object.values(CHALLENGE_WIDGETS).join())].filter(isShown);
  const shown = Object.entries(CHALLENGE_WIDGETS).filter(([, css]) => widgets.some((each) => matchesCss(each, css)));
  const passed = Object.entries(CHALLENGE_ANSWERS).filter(([, name]) =>
    [...document.getElementsByName(name)].some((field) => /** @type {HTMLInputElement} */ (field).value),
  );
  return { shown: shown.map(([brand]) => brand), passed: passed.map(([brand]) => brand) };
}
