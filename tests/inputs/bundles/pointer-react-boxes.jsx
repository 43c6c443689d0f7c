import "@blueprintjs/core/lib/css/blueprint.css";
import "@mantine/core/styles.css";
import * as Blueprint from "@blueprintjs/core";
import * as Headless from "@headlessui/react";
import * as Mantine from "@mantine/core";
import * as Mui from "@mui/material";
import * as Antd from "antd";
import * as Radix from "radix-ui";
import { useState } from "react";
import * as Aria from "react-aria-components";
import { createRoot } from "react-dom/client";

const box = { display: "inline-block", width: 20, height: 20, border: "1px solid" };
const native = (on, set) => ({ checked: on, onChange: event => set(event.target.checked) });
const mui = Control => (name, on, set) => <Mui.FormControlLabel label={name} control={<Control {...native(on, set)} />} />;
const labelled = Control => (name, on, set) => <Control label={name} {...native(on, set)} />;
const aria = Control => (name, on, set) => <Control isSelected={on} onChange={set}><span style={box} />{name}</Control>;
const radix = Control => (name, on, set) => (
  <form><Control id={`${name}_box`} style={box} checked={on} onCheckedChange={set} /><label htmlFor={`${name}_box`}>{name}</label></form>
);
const headless = Control => (name, on, set) => (
  <Headless.Field><Control style={box} name={name} checked={on} onChange={set} /><Headless.Label>{name}</Headless.Label></Headless.Field>
);
const CONTROLS = {
  antd_checkbox: (name, on, set) => <Antd.Checkbox {...native(on, set)}>{name}</Antd.Checkbox>,
  antd_radio: (name, on, set) => <Antd.Radio.Button {...native(on, set)}>{name}</Antd.Radio.Button>,
  antd_switch: (name, on, set) => <Antd.Form.Item label={name} htmlFor="toggle"><Antd.Switch id="toggle" checked={on} onChange={set} /></Antd.Form.Item>,
  mui_checkbox: mui(Mui.Checkbox),
  mui_radio: mui(Mui.Radio),
  mui_switch: mui(Mui.Switch),
  mantine_checkbox: labelled(Mantine.Checkbox),
  mantine_radio: labelled(Mantine.Radio),
  mantine_switch: labelled(Mantine.Switch),
  mantine_chip: (name, on, set) => <Mantine.Chip checked={on} onChange={set}>{name}</Mantine.Chip>,
  blueprint_checkbox: labelled(Blueprint.Checkbox),
  blueprint_switch: labelled(Blueprint.Switch),
  aria_checkbox: aria(Aria.Checkbox),
  aria_switch: aria(Aria.Switch),
  radix_checkbox: radix(Radix.Checkbox.Root),
  radix_switch: radix(Radix.Switch.Root),
  headless_checkbox: headless(Headless.Checkbox),
  headless_switch: headless(Headless.Switch),
};
const values = {};

function Control({ name }) {
  const [on, setOn] = useState(false);
  values[name] = on;
  function set(next) {
    setOn(next);
    if (window.refuses) fetch("/slow?ms=200").then(() => setOn(!next));
  }
  return <div id={name} style={{ margin: 8 }}>{CONTROLS[name](name, on, set)}</div>;
}

createRoot(document.getElementById("app")).render(
  <Mantine.MantineProvider>{Object.keys(CONTROLS).map(name => <Control key={name} name={name} />)}</Mantine.MantineProvider>,
);
window.held = name => values[name];
window.ready = true;
