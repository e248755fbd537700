import "choices.js/public/assets/styles/choices.css";
import Choices from "choices.js";
import { COUNTRIES, LABELS, show } from "./page.js";

function widget({ label, values, chosen, multiple }) {
  return (root) => {
    root.innerHTML = `<label id="label" for="field">${label}</label><select id="field"></select>`;
    const select = root.querySelector("select");
    select.multiple = multiple;
    for (const value of values) {
      select.add(new Option(value, value, value === chosen, value === chosen));
    }
    const choices = new Choices(select, { labelId: "label", removeItemButton: multiple });
    return () => choices.getValue(true);
  };
}

show({
  single: widget({ label: "Country", values: COUNTRIES, chosen: "Austria", multiple: false }),
  multiple: widget({ label: "Labels", values: LABELS, multiple: true }),
  preset: widget({ label: "Labels", values: LABELS, chosen: "Bug", multiple: true }),
});
