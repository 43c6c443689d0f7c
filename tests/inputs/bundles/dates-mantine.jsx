import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import { MantineProvider } from "@mantine/core";
import { DateInput, DatePickerInput, DateTimePicker, TimePicker } from "@mantine/dates";
import { createRoot } from "react-dom/client";

function Field({ as: Picker, label, ...props }) {
  const keep = (value) => {
    held[label] = () => value?.replace(" ", "T").replace(/(?<=\d\d:\d\d):00$/, "");
  };
  return <Picker label={label} onChange={keep} {...props} />;
}

createRoot(document.querySelector("main")).render(
  <MantineProvider>
    <Field label="Plain" as={DateInput} />
    <Field label="Filled" as={DateInput} defaultValue="2026-01-15" />
    <Field label="Button" as={DatePickerInput} placeholder="Pick date" />
    <Field label="Timed" as={DateTimePicker} />
    <Field label="Clock" as={TimePicker} format="12h" />
    <Field label="Limited" as={DateInput} defaultValue="2026-04-01" minDate="2026-03-10" />
  </MantineProvider>,
);
requestAnimationFrame(() => (window.ready = true));
