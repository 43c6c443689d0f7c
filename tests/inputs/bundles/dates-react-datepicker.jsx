import "react-datepicker/dist/react-datepicker.css";
import { useState } from "react";
import DatePicker from "react-datepicker";
import { createRoot } from "react-dom/client";

function Field({ label, first = null, ...props }) {
  const [date, setDate] = useState(first);
  held[label] = () => iso(date);
  return (
    <>
      <label htmlFor={label}>{label}</label>
      <DatePicker id={label} selected={date} onChange={setDate} {...props} />
    </>
  );
}

createRoot(document.querySelector("main")).render(
  <>
    <Field label="Plain" />
    <Field label="Typed" dateFormat="dd/MM/yyyy" placeholderText="dd/mm/yyyy" />
    <Field label="Misleading" placeholderText="dd/mm/yyyy" />
    <Field label="Timed" showTimeSelect dateFormat="MMMM d, yyyy h:mm aa" />
    <Field label="Limited" first={new Date(2026, 3, 20)} minDate={new Date(2026, 2, 10)} />
  </>,
);
requestAnimationFrame(() => (window.ready = true));
