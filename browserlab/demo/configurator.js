// The demo configurator. It is plain WebHID, and knows nothing of browserlab.

const [READ_SETTINGS, SET_BRIGHTNESS, SET_COLOUR] = [1, 2, 3];
const [status, brightness, colour, dial] = ["status", "brightness", "colour", "dial"].map((id) =>
  document.getElementById(id),
);
const settings = document.querySelector("fieldset");
let [pad, awaitingReply, latest] = [null, null, Promise.resolve()];

/** One command at a time, each answered with all settings. @param {...number} bytes */
function command(...bytes) {
  const exchange = async () => {
    const reply = new Promise((resolve, reject) => {
      awaitingReply = resolve;
      setTimeout(() => reject(new Error("The pad does not answer.")), 3000);
    });
    await pad.sendReport(
      2,
      Uint8Array.from({ length: 8 }, (_, at) => bytes[at] ?? 0),
    );
    const [, level, ...rest] = await reply;
    const hex = `#${rest
      .slice(0, 3)
      .map((each) => each.toString(16).padStart(2, "0"))
      .join("")}`;
    document.body.style.setProperty("--light", `color-mix(in srgb, ${hex} ${level}%, transparent)`);
    status.textContent = `${pad.productName} ${pad.version}: brightness ${level}%, colour ${hex}.`;
    return { level, hex };
  };
  latest = latest.then(exchange).catch((error) => {
    status.textContent = error.message;
  });
  return latest;
}

/** @param {{reportId: number, data: DataView}} event */
function hear({ reportId, data }) {
  if (reportId === 1) return awaitingReply?.(new Uint8Array(data.buffer));
  for (const [at, key] of document.querySelectorAll(".key:not(#dial)").entries())
    key.classList.toggle("down", (data.getUint8(0) >> at) & 1);
  dial.textContent = Number(dial.textContent) + data.getInt8(1);
}

async function use(device) {
  if (device?.vendorId !== 0x1209 || device === pad) return;
  pad = device;
  await pad.open();
  pad.addEventListener("inputreport", hear);
  const version = await pad.receiveFeatureReport(3);
  pad.version = `${version.getUint8(1)}.${version.getUint8(2)}`;
  const now = await command(READ_SETTINGS);
  if (now) [brightness.value, colour.value, settings.disabled] = [now.level, now.hex, false];
}

document.getElementById("connect").addEventListener("click", async () => {
  const [device] = await navigator.hid.requestDevice({ filters: [{ vendorId: 0x1209, usagePage: 0xff00 }] });
  if (!(device || pad)) status.textContent = "No pad was chosen.";
  await use(device);
});
brightness.addEventListener("input", () => command(SET_BRIGHTNESS, Number(brightness.value)));
colour.addEventListener("input", () =>
  command(SET_COLOUR, ...colour.value.match(/\w\w/g).map((each) => Number.parseInt(each, 16))),
);
navigator.hid.addEventListener("connect", ({ device }) => use(device));
navigator.hid.addEventListener("disconnect", ({ device }) => {
  if (device === pad) [pad, settings.disabled, status.textContent] = [null, true, "The pad was unplugged."];
});
await use((await navigator.hid.getDevices())[0]);
