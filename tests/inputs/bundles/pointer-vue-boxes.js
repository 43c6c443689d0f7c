import "element-plus/dist/index.css";
import "quasar/dist/quasar.css";
import "vuetify/dist/vuetify.css";
import Aura from "@primeuix/themes/aura";
import { ElCheckbox, ElFormItem, ElRadio, ElSwitch } from "element-plus";
import { NCheckbox, NRadio, NSwitch } from "naive-ui";
import PrimeCheckbox from "primevue/checkbox";
import PrimeVue from "primevue/config";
import PrimeSwitch from "primevue/toggleswitch";
import { QCheckbox, QRadio, QToggle, Quasar } from "quasar";
import { createApp, h, reactive } from "vue";
import { createVuetify } from "vuetify";
import { VCheckbox, VSwitch } from "vuetify/components";

const values = reactive({});

function bound(name, model = "modelValue") {
  function set(next) {
    values[name] = next;
    if (window.refuses) fetch("/slow?ms=200").then(() => (values[name] = !next));
  }
  return { [model]: values[name] ?? false, [`onUpdate:${model}`]: set };
}
const labelled = (component, options) => name => h(component, { label: name, ...options, ...bound(name) });
const prime = (component, options) => name => [
  h(component, { inputId: `${name}_box`, ...options, ...bound(name) }),
  h("label", { for: `${name}_box` }, name),
];
const CONTROLS = {
  element_checkbox: labelled(ElCheckbox),
  element_radio: labelled(ElRadio, { value: true }),
  element_switch: name => h(ElFormItem, { label: name }, () => h(ElSwitch, bound(name))),
  naive_checkbox: name => h(NCheckbox, bound(name, "checked"), () => name),
  naive_radio: name => h(NRadio, bound(name, "checked"), () => name),
  naive_switch: name => [h(NSwitch, bound(name, "value")), h("span", name)],
  prime_checkbox: prime(PrimeCheckbox, { binary: true }),
  prime_switch: prime(PrimeSwitch),
  quasar_checkbox: labelled(QCheckbox, { name: "agreed" }),
  quasar_radio: labelled(QRadio, { val: true }),
  quasar_switch: labelled(QToggle),
  vuetify_checkbox: labelled(VCheckbox, { hideDetails: true }),
  vuetify_switch: labelled(VSwitch, { hideDetails: true }),
};

createApp(() => Object.entries(CONTROLS).map(([name, draw]) => h("div", { id: name, style: "margin: 8px" }, draw(name))))
  .use(Quasar)
  .use(createVuetify())
  .use(PrimeVue, { theme: { preset: Aura } })
  .mount("#app");
window.held = name => values[name] ?? false;
window.ready = true;
