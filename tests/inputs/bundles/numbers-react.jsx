import "@blueprintjs/core/lib/css/blueprint.css";
import "@mantine/core/styles.css";
import "rc-slider/assets/index.css";
import * as Blueprint from "@blueprintjs/core";
import * as Mantine from "@mantine/core";
import MuiSlider from "@mui/material/Slider";
import * as Antd from "antd";
import { Slider as Radix } from "radix-ui";
import RcSlider from "rc-slider";
import { useEffect, useState } from "react";
import * as Aria from "react-aria-components";
import { createRoot } from "react-dom/client";
import { NumericFormat } from "react-number-format";

const SIZES = [1, 2, 4, 8, 16];
const thumb = { display: "block", width: 16, height: 16, background: "teal", top: 8 };

const CONTROLS = {
  antd_number: (value, set) => <Antd.InputNumber min={0} max={100} value={value} onChange={set} />,
  antd_slider: (value, set) => <Antd.Slider value={value} onChange={set} />,
  mantine_number: (value, set) => <Mantine.NumberInput min={0} max={100} value={value} onChange={set} />,
  mantine_slider: (value, set) => <Mantine.Slider value={value} onChange={set} />,
  mui_slider: (value, set) => <MuiSlider value={value} onChange={(_, next) => set(next)} />,
  mui_long: (value, set) => <MuiSlider max={100000} value={value} onChange={(_, next) => set(next)} />,
  mui_sizes: (value, set) => (
    <MuiSlider max={4} scale={index => SIZES[index]} getAriaValueText={String} onChange={(_, index) => set(SIZES[index])} />
  ),
  rc_slider: (value, set) => <RcSlider value={value} onChange={set} />,
  blueprint_number: (value, set) => <Blueprint.NumericInput min={0} max={100} clampValueOnBlur defaultValue={20} onValueChange={set} />,
  blueprint_slider: (value, set) => <Blueprint.Slider max={100} labelStepSize={50} value={value} onChange={set} />,
  radix_slider: (value, set) => (
    <Radix.Root value={[value]} onValueChange={([next]) => set(next)} style={{ position: "relative", display: "flex", height: 20 }}>
      <Radix.Track style={{ flexGrow: 1, background: "silver" }} />
      <Radix.Thumb style={thumb} />
    </Radix.Root>
  ),
  aria_slider: (value, set) => (
    <Aria.Slider aria-label="Level" defaultValue={20} onChangeEnd={set}>
      <Aria.SliderTrack style={{ height: 16, background: "silver" }}>
        <Aria.SliderThumb style={thumb} />
      </Aria.SliderTrack>
    </Aria.Slider>
  ),
  aria_number: (value, set) => (
    <Aria.NumberField aria-label="Count" minValue={0} maxValue={100} value={value} onChange={set}>
      <Aria.Input />
    </Aria.NumberField>
  ),
  aria_euros: (value, set) => (
    <Aria.I18nProvider locale="de-DE">
      <Aria.NumberField aria-label="Preis" formatOptions={{ style: "currency", currency: "EUR" }} value={value} onChange={set}>
        <Aria.Input />
      </Aria.NumberField>
    </Aria.I18nProvider>
  ),
  format_dollars: (value, set) => (
    <NumericFormat prefix="$" thousandSeparator decimalScale={2} fixedDecimalScale value={value} onValueChange={next => set(next.floatValue)} />
  ),
  format_euros: (value, set) => (
    <NumericFormat suffix=" €" thousandSeparator="." decimalSeparator="," value={value} onValueChange={next => set(next.floatValue)} />
  ),
};

function App() {
  const [values, setValues] = useState(() => Object.fromEntries(Object.keys(CONTROLS).map(name => [name, 20])));
  useEffect(() => {
    window.held = name => values[name];
    window.ready = true;
  });
  return (
    <Mantine.MantineProvider>
      {Object.entries(CONTROLS).map(([name, draw]) => (
        <div id={name} key={name} style={{ margin: 24 }}>
          {draw(values[name], next => setValues(before => ({ ...before, [name]: next })))}
        </div>
      ))}
    </Mantine.MantineProvider>
  );
}

createRoot(document.getElementById("app")).render(<App />);
