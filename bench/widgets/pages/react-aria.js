import "./react-aria.css";
import { createElement as h } from "react";
import * as Aria from "react-aria-components";
import { createRoot } from "react-dom/client";
import { COUNTRIES, show } from "./page.js";

/** `render` is given the change handler; the state is the last value that the library reported to it. */
function widget(render) {
  return (root) => {
    let state = null;
    const onChange = (value) => (state = value);
    createRoot(root).render(h(Aria.I18nProvider, { locale: "en-US" }, render(onChange)));
    return () => state;
  };
}

function label(text) {
  return h(Aria.Label, null, text);
}

function countries() {
  const items = COUNTRIES.map((country) => h(Aria.ListBoxItem, { key: country, id: country }, country));
  return h(Aria.Popover, null, h(Aria.ListBox, null, items));
}

function segmented(component, name) {
  const segments = h(Aria.DateInput, null, (segment) => h(Aria.DateSegment, { segment }));
  return widget((onChange) =>
    h(component, { onChange: (value) => onChange(value?.toString()) }, label(name), segments),
  );
}

function slider(handlers) {
  const track = h(Aria.SliderTrack, null, h(Aria.SliderThumb));
  return h(Aria.Slider, { ...handlers, defaultValue: 20, step: 5 }, label("Volume"), h(Aria.SliderOutput), track);
}

show({
  combobox: widget((onSelectionChange) =>
    h(Aria.ComboBox, { onSelectionChange }, label("Country"), h(Aria.Input), h(Aria.Button, null, "▼"), countries()),
  ),
  select: widget((onSelectionChange) =>
    h(Aria.Select, { onSelectionChange }, label("Country"), h(Aria.Button, null, h(Aria.SelectValue)), countries()),
  ),
  date: segmented(Aria.DateField, "Due date"),
  time: segmented(Aria.TimeField, "Start time"),
  radio: widget((onChange) => {
    const radios = ["Standard", "Express", "Pickup"].map((value) => h(Aria.Radio, { key: value, value }, value));
    return h(Aria.RadioGroup, { onChange, defaultValue: "Standard" }, label("Shipping"), radios);
  }),
  slider: widget((onChange) => slider({ onChange })),
  "slider-release": widget((onChangeEnd) => slider({ onChangeEnd })),
  number: widget((onChange) => {
    const decrease = h(Aria.Button, { slot: "decrement" }, "-");
    const increase = h(Aria.Button, { slot: "increment" }, "+");
    const group = h(Aria.Group, null, decrease, h(Aria.Input), increase);
    return h(Aria.NumberField, { onChange, defaultValue: 10 }, label("Budget"), group);
  }),
  menu: widget((onAction) => {
    const items = ["Rename", "Duplicate", "Archive"].map((id) => h(Aria.MenuItem, { key: id, id }, id));
    const menu = h(Aria.Popover, null, h(Aria.Menu, { onAction: (id) => onAction(id) }, items));
    return h(Aria.MenuTrigger, null, h(Aria.Button, null, "Actions"), menu);
  }),
});
