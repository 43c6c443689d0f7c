import { NDatePicker, NTimePicker } from "naive-ui";
import { createApp, h } from "vue";

function field(label, control, setup) {
  const onUpdateValue = (value) => {
    held[label] = () => iso(value && new Date(value))?.slice(control === NTimePicker ? 11 : 0);
  };
  return h("p", h(control, { id: label, onUpdateValue, ...setup }));
}

createApp(() => [
  field("plain", NDatePicker),
  field("timed", NDatePicker, { type: "datetime" }),
  field("clock", NTimePicker),
]).mount("main");
window.ready = true;
