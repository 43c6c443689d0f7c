import Aura from "@primeuix/themes/aura";
import { ElFormItem, ElOption, ElSelect, ElSelectV2 } from "element-plus";
import { NFormItem, NSelect } from "naive-ui";
import PrimeAutoComplete from "primevue/autocomplete";
import PrimeVue from "primevue/config";
import PrimeMultiSelect from "primevue/multiselect";
import PrimeSelect from "primevue/select";
import { QSelect, Quasar } from "quasar";
import { createApp, h, ref } from "vue";
import { createVuetify } from "vuetify";
import { VAutocomplete, VSelect } from "vuetify/components";
import { aliases, mdi } from "vuetify/iconsets/mdi-svg";

const STYLES = { element: "element-plus/dist/index.css", quasar: "quasar/dist/quasar.css", vuetify: "vuetify/dist/vuetify.css" };
const value = ref(INITIAL);
const found = ref([]);
const options = COUNTRIES.map((name) => ({ label: name, value: name }));
const model = (name = "modelValue") => ({ [name]: value.value, [`onUpdate:${name}`]: (chosen) => (value.value = chosen) });
const multiple = IS_MULTIPLE;

const inElementForm = (draw) => h(ElFormItem, { label: "Country" }, draw);
const element = (props) => () =>
  inElementForm(() => h(ElSelect, { ...model(), multiple, ...props }, () => options.map((option) => h(ElOption, option))));
const naive = (props) => () => h(NFormItem, { label: "Country" }, () => h(NSelect, { ...model("value"), options, multiple, ...props }));
const prime = (component, props) => () => [
  h("label", { for: "country" }, "Country"),
  h(component, { ...model(), inputId: "country", placeholder: "Choose", fluid: true, ...props }),
];
const quasar = (props) => () => h(QSelect, { ...model(), label: "Country", options: COUNTRIES, multiple, ...props });
const vuetify = (component, props) => () => h(component, { ...model(), label: "Country", items: COUNTRIES, multiple, ...props });

const SETUPS = {
  element: element({ clearable: true }),
  element_search: element({ filterable: true }),
  element_multiple: element({}),
  element_multiple_overflow: element({ collapseTags: true }),
  element_virtual: () => inElementForm(() => h(ElSelectV2, { ...model(), options })),
  naive: naive({ clearable: true }),
  naive_search: naive({ filterable: true }),
  naive_multiple: naive({}),
  naive_multiple_overflow: naive({ maxTagCount: 1, filterable: true }),
  prime: prime(PrimeSelect, { options: COUNTRIES, showClear: true }),
  prime_multiple: prime(PrimeMultiSelect, { options: COUNTRIES, filter: true }),
  prime_multiple_summary: prime(PrimeMultiSelect, { options: COUNTRIES, maxSelectedLabels: 1 }),
  prime_multiple_chips: prime(PrimeMultiSelect, { options: COUNTRIES, display: "chip" }),
  prime_server: () =>
    prime(PrimeAutoComplete, {
      suggestions: found.value,
      forceSelection: true,
      onComplete: async ({ query }) => (found.value = await searchCountries(query)),
    })(),
  quasar: quasar({ clearable: true }),
  quasar_multiple: quasar({ outlined: true }),
  quasar_multiple_chips: quasar({ filled: true, useChips: true }),
  vuetify: vuetify(VSelect, { clearable: true }),
  vuetify_multiple: vuetify(VSelect, { variant: "outlined" }),
  vuetify_search: vuetify(VAutocomplete, {}),
  vuetify_multiple_chips: vuetify(VAutocomplete, { chips: true, closableChips: true }),
};

function start() {
  const app = createApp({ render: SETUPS[SETUP] });
  if (SETUP.startsWith("prime")) app.use(PrimeVue, { theme: { preset: Aura } });
  if (SETUP.startsWith("quasar")) app.use(Quasar);
  if (SETUP.startsWith("vuetify")) app.use(createVuetify({ icons: { aliases, sets: { mdi } } }));
  app.mount("#app");
  window.held = () => JSON.parse(JSON.stringify(value.value ?? null));
  window.ready = true;
}

const style = STYLES[SETUP.split("_")[0]];
if (style) document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: `/node_modules/${style}`, onload: start }));
else start();
