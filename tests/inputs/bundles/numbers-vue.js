import "element-plus/dist/index.css";
import "quasar/dist/quasar.css";
import "vuetify/dist/vuetify.css";
import Aura from "@primeuix/themes/aura";
import { ElInputNumber, ElSlider } from "element-plus";
import { NInputNumber, NSlider } from "naive-ui";
import PrimeVue from "primevue/config";
import PrimeNumber from "primevue/inputnumber";
import PrimeSlider from "primevue/slider";
import { QSlider, Quasar } from "quasar";
import { createApp, h, reactive } from "vue";
import { createVuetify } from "vuetify";
import { VNumberInput, VSlider } from "vuetify/components";

const limits = { min: 0, max: 100 };
const CONTROLS = {
  element_number: [ElInputNumber, limits],
  element_slider: [ElSlider, {}],
  naive_number: [NInputNumber, limits, "value"],
  naive_slider: [NSlider, {}, "value"],
  prime_number: [PrimeNumber, limits],
  prime_euros: [PrimeNumber, { mode: "currency", currency: "EUR", locale: "de-DE" }],
  prime_slider: [PrimeSlider, {}],
  quasar_slider: [QSlider, limits],
  vuetify_number: [VNumberInput, limits],
  vuetify_slider: [VSlider, { step: 1 }],
};
const values = reactive(Object.fromEntries(Object.keys(CONTROLS).map(name => [name, 20])));

function draw([name, [component, options, model = "modelValue"]]) {
  const bound = { [model]: values[name], [`onUpdate:${model}`]: next => (values[name] = next) };
  return h("div", { id: name, style: "margin: 24px" }, h(component, { ...options, ...bound }));
}

createApp(() => Object.entries(CONTROLS).map(draw))
  .use(Quasar)
  .use(createVuetify())
  .use(PrimeVue, { theme: { preset: Aura } })
  .mount("#app");
window.held = name => values[name];
window.ready = true;
