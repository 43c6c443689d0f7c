// Each page fills `held` with a function for each label, which asks the component for its value.
const held = {};

/** A date as ISO text on the local clock, with the time unless it is midnight. */
function iso(date) {
  if (!date) return null;
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60000).toISOString();
  return local.slice(0, 16).replace("T00:00", "");
}

function addField(label, attributes = "") {
  const html = `<label for="${label}">${label}</label><input id="${label}" ${attributes}>`;
  document.querySelector("main").insertAdjacentHTML("beforeend", html);
  return document.getElementById(label);
}
