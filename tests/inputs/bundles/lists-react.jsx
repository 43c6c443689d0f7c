import * as Headless from "@headlessui/react";
import * as Mantine from "@mantine/core";
import * as Mui from "@mui/material";
import * as Antd from "antd";
import { useCombobox, useSelect } from "downshift";
import { Select as Radix } from "radix-ui";
import { useEffect, useState } from "react";
import * as Aria from "react-aria-components";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";
import AsyncSelect from "react-select/async";

const asOption = (name) => ({ label: name, value: name });
const options = COUNTRIES.map(asOption);
const matching = (query) => COUNTRIES.filter((name) => name.toLowerCase().includes(query.toLowerCase()));
const popup = { background: "white", border: "1px solid gray", maxHeight: 240, overflow: "auto", width: 240 };

const antd = (props) => (value, set) => (
  <Antd.Form layout="vertical">
    <Antd.Form.Item label="Country" htmlFor="country">
      <Antd.Select id="country" placeholder="Choose" mode={IS_MULTIPLE ? "multiple" : undefined} {...{ options, value }} onChange={set} {...props} />
    </Antd.Form.Item>
  </Antd.Form>
);

const muiSelect = (props) => (value, set) => (
  <Mui.FormControl fullWidth>
    <Mui.InputLabel id="label">Country</Mui.InputLabel>
    <Mui.Select labelId="label" label="Country" multiple={IS_MULTIPLE} value={value} onChange={(event) => set(event.target.value)} {...props}>
      {COUNTRIES.map((name) => <Mui.MenuItem key={name} value={name}>{name}</Mui.MenuItem>)}
    </Mui.Select>
    <Mui.FormHelperText>Where you live</Mui.FormHelperText>
  </Mui.FormControl>
);

const muiAutocomplete = (props, variant) => (value, set) => (
  <Mui.Autocomplete options={COUNTRIES} multiple={IS_MULTIPLE} value={value} onChange={(_, chosen) => set(chosen)}
    renderInput={(input) => <Mui.TextField {...input} label="Country" variant={variant} />} {...props} />
);

const mantine = (Component, props) => (value, set) => (
  <Mantine.MantineProvider>
    <link rel="stylesheet" href="/node_modules/@mantine/core/styles.css" />
    <Component label="Country" description="Where you live" placeholder="Choose" data={COUNTRIES} value={value} onChange={set} {...props} />
  </Mantine.MantineProvider>
);

const reactSelect = (Component, props) => (value, set) => (
  <>
    <label htmlFor="country">Country</label>
    <Component inputId="country" isMulti={IS_MULTIPLE} value={IS_MULTIPLE ? value.map(asOption) : value && asOption(value)}
      onChange={(chosen) => set(IS_MULTIPLE ? chosen.map((each) => each.value) : chosen?.value)} {...props} />
  </>
);

const headlessListbox = (value, set) => (
  <Headless.Field>
    <Headless.Label>Country</Headless.Label>
    <Headless.Listbox value={value} onChange={set} multiple={IS_MULTIPLE}>
      <Headless.ListboxButton>{[value].flat().join(", ") || "Choose"}</Headless.ListboxButton>
      <Headless.ListboxOptions anchor="bottom" style={popup}>
        {COUNTRIES.map((name) => <Headless.ListboxOption key={name} value={name}>{name}</Headless.ListboxOption>)}
      </Headless.ListboxOptions>
    </Headless.Listbox>
  </Headless.Field>
);

function useHeadlessCombobox(value, set) {
  const [query, setQuery] = useState("");
  return (
    <Headless.Field>
      <Headless.Label>Country</Headless.Label>
      <Headless.Combobox value={value} onChange={set} onClose={() => setQuery("")}>
        <Headless.ComboboxInput onChange={(event) => setQuery(event.target.value)} />
        <Headless.ComboboxButton>▾</Headless.ComboboxButton>
        <Headless.ComboboxOptions anchor="bottom" style={popup}>
          {matching(query).map((name) => <Headless.ComboboxOption key={name} value={name}>{name}</Headless.ComboboxOption>)}
        </Headless.ComboboxOptions>
      </Headless.Combobox>
    </Headless.Field>
  );
}

const ariaOptions = (
  <Aria.Popover>
    <Aria.ListBox style={popup}>
      {COUNTRIES.map((name) => <Aria.ListBoxItem key={name} id={name}>{name}</Aria.ListBoxItem>)}
    </Aria.ListBox>
  </Aria.Popover>
);

function useDownshiftSelect(value, set) {
  const list = useSelect({ items: COUNTRIES, selectedItem: value, onSelectedItemChange: (change) => set(change.selectedItem) });
  return (
    <div>
      <label {...list.getLabelProps()}>Country</label>
      <div {...list.getToggleButtonProps()} style={{ display: "flex", justifyContent: "space-between", width: 240 }}>
        <span>{value}</span>
        <span>{list.isOpen ? "↑" : "↓"}</span>
      </div>
      <ul {...list.getMenuProps()} style={{ ...popup, position: "absolute" }} hidden={!list.isOpen}>
        {list.isOpen && COUNTRIES.map((item, index) => <li key={item} {...list.getItemProps({ item, index })}>{item}</li>)}
      </ul>
    </div>
  );
}

function useDownshiftCombobox(value, set) {
  const [items, setItems] = useState(COUNTRIES);
  const list = useCombobox({
    items,
    selectedItem: value,
    onSelectedItemChange: (change) => set(change.selectedItem),
    onInputValueChange: (change) => setItems(matching(change.inputValue)),
  });
  return (
    <div>
      <label {...list.getLabelProps()}>Country</label>
      <div><input {...list.getInputProps()} /><button type="button" {...list.getToggleButtonProps()}>↓</button></div>
      <ul {...list.getMenuProps()} style={{ ...popup, position: "absolute" }} hidden={!list.isOpen}>
        {list.isOpen && items.map((item, index) => <li key={item} {...list.getItemProps({ item, index })}>{item}</li>)}
      </ul>
    </div>
  );
}

function useDialog(Dialog, draw, value, set) {
  const [open, setOpen] = useState(true);
  const close = () => setOpen(false);
  return <Dialog open={open} onClose={close} onCancel={close}><div style={{ padding: 24, width: 400 }}>{draw(value, set)}</div></Dialog>;
}

const SETUPS = {
  antd: antd({ allowClear: true }),
  antd_multiple: antd({}),
  antd_multiple_overflow: antd({ maxTagCount: 1 }),
  antd_multiple_dialog: (...state) => useDialog(Antd.Modal, antd({}), ...state),
  mui: muiSelect({}),
  mui_multiple: muiSelect({}),
  mui_multiple_chips: muiSelect({ renderValue: (names) => names.map((name) => <Mui.Chip key={name} label={name} />) }),
  mui_multiple_dialog: (...state) => useDialog(Mui.Dialog, muiSelect({}), ...state),
  mui_autocomplete: muiAutocomplete({}),
  mui_autocomplete_multiple: muiAutocomplete({}, "standard"),
  mui_autocomplete_multiple_overflow: muiAutocomplete({ limitTags: 1 }, "filled"),
  mantine: mantine(Mantine.Select),
  mantine_search: mantine(Mantine.Select, { searchable: true, clearable: true, limit: 20 }),
  mantine_multiple: mantine(Mantine.MultiSelect),
  react_select: reactSelect(ReactSelect, { options, isClearable: true }),
  react_select_plain: reactSelect(ReactSelect, { options, isSearchable: false }),
  react_select_multiple: reactSelect(ReactSelect, { options }),
  react_select_multiple_server: reactSelect(AsyncSelect, { loadOptions: async (query) => (await searchCountries(query)).map(asOption) }),
  headless: headlessListbox,
  headless_multiple: headlessListbox,
  headless_combobox: useHeadlessCombobox,
  downshift: useDownshiftSelect,
  downshift_combobox: useDownshiftCombobox,
  aria: (value, set) => (
    <Aria.Select selectedKey={value} onSelectionChange={set}>
      <Aria.Label>Country</Aria.Label>
      <Aria.Button><Aria.SelectValue /><span aria-hidden="true">▼</span></Aria.Button>
      {ariaOptions}
    </Aria.Select>
  ),
  aria_combobox: (value, set) => (
    <Aria.ComboBox selectedKey={value} onSelectionChange={set}>
      <Aria.Label>Country</Aria.Label>
      <div><Aria.Input /><Aria.Button>▼</Aria.Button></div>
      {ariaOptions}
    </Aria.ComboBox>
  ),
  radix: (value, set) => (
    <form>
      <label htmlFor="country">Country</label>
      <Radix.Root value={value} onValueChange={set}>
        <Radix.Trigger id="country"><Radix.Value placeholder="Choose" /><Radix.Icon /></Radix.Trigger>
        <Radix.Portal>
          <Radix.Content style={{ background: "white" }}>
            <Radix.Viewport>
              {COUNTRIES.map((name) => <Radix.Item key={name} value={name}><Radix.ItemText>{name}</Radix.ItemText></Radix.Item>)}
            </Radix.Viewport>
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
    </form>
  ),
};

function App() {
  const [value, setValue] = useState(INITIAL);
  useEffect(() => {
    window.held = () => value;
    window.ready = true;
  });
  return SETUPS[SETUP](value, setValue);
}

createRoot(document.getElementById("app")).render(<App />);
