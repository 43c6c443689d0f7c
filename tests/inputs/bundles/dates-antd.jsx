import { DatePicker, Form, TimePicker } from "antd";
import dayjs from "dayjs";
import { createRoot } from "react-dom/client";

const controls = {
  Plain: <DatePicker />,
  Locked: <DatePicker inputReadOnly format="DD/MM/YYYY" />,
  Timed: <DatePicker showTime />,
  Clock: <TimePicker />,
  Limited: <DatePicker placeholder="YYYY-MM-DD" minDate={dayjs("2026-03-10")} />,
  Monthly: <DatePicker picker="month" />,
};

function App() {
  const [form] = Form.useForm();
  for (const label of Object.keys(controls)) {
    const [from, to] = { Clock: [11], Monthly: [0, 7] }[label] ?? [];
    held[label] = () => iso(form.getFieldValue(label)?.toDate())?.slice(from, to);
  }
  window.ready = true;
  return (
    <Form form={form}>
      {Object.entries(controls).map(([label, control]) => (
        <Form.Item key={label} label={label} name={label}>{control}</Form.Item>
      ))}
    </Form>
  );
}
createRoot(document.querySelector("main")).render(<App />);
