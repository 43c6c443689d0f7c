import { DatePicker, DateTimePicker, LocalizationProvider, TimePicker } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import dayjs from "dayjs";
import { createRoot } from "react-dom/client";

function Field({ as: Picker = DatePicker, label, ...props }) {
  const keep = (value) => {
    held[label] = () => iso(value?.toDate())?.slice(Picker === TimePicker ? 11 : 0);
    };
  return <p><Picker label={label} onChange={keep} {...props} /></p>;
}

createRoot(document.querySelector("main")).render(
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <Field label="Plain" />
    <Field label="Worded" format="DD MMMM YYYY" defaultValue={dayjs("2026-02-15")} />
    <Field label="Timed" as={DateTimePicker} />
    <Field label="Clock" as={TimePicker} />
    <Field label="Limited" minDate={dayjs("2026-03-10")} />
  </LocalizationProvider>,
);
requestAnimationFrame(() => (window.ready = true));
