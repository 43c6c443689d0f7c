import { parseDate } from "@internationalized/date";
import { DateField, DateInput, DateSegment, I18nProvider, Label, TimeField } from "react-aria-components";
import { createRoot } from "react-dom/client";

function Field({ as: Control = DateField, label, locale = "en-US", ...props }) {
  const keep = (value) => {
    held[label] = () => value?.toString().replace(/(?<=\d\d:\d\d):00$/, "");
  };
  return (
    <I18nProvider locale={locale}>
      <Control onChange={keep} {...props}>
        <Label>{label}</Label>
        <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput>
      </Control>
    </I18nProvider>
  );
}

createRoot(document.querySelector("main")).render(
  <>
    <Field label="Plain" />
    <Field label="German" locale="de-DE" defaultValue={parseDate("2026-02-15")} />
    <Field label="Timed" granularity="minute" />
    <Field label="Clock" as={TimeField} />
    <Field label="Limited" minValue={parseDate("2026-03-10")} />
  </>,
);
requestAnimationFrame(() => (window.ready = true));
