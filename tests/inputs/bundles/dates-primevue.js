import Aura from "@primeuix/themes/aura";
import PrimeVue from "primevue/config";
import DatePicker from "primevue/datepicker";
import { createApp, h, reactive } from "vue";

const setups = {
  Plain: {},
  Typed: { dateFormat: "dd/mm/yy", placeholder: "dd/mm/yyyy", showIcon: true },
  Locked: { manualInput: false },
  Timed: { showTime: true, hourFormat: "12" },
};
const model = reactive({});

function field([label, setup]) {
  held[label] = () => iso(model[label]);
  const binding = { modelValue: model[label], "onUpdate:modelValue": (value) => (model[label] = value) };
  return [h("label", { for: label }, label), h(DatePicker, { inputId: label, ...setup, ...binding })];
}

createApp(() => Object.entries(setups).flatMap(field))
  .use(PrimeVue, { theme: { preset: Aura } })
  .mount("main");
window.ready = true;
