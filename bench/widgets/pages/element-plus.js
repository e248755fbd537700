import "element-plus/dist/index.css";
import {
  ElButton,
  ElDatePicker,
  ElForm,
  ElFormItem,
  ElOption,
  ElSelect,
  ElSelectV2,
  ElSlider,
  ElSwitch,
  ElTree,
  ElUpload,
} from "element-plus";
import { createApp, h, ref } from "vue";
import { COUNTRIES, LABELS, show } from "./page.js";

const PEOPLE = ["Ann Leeds", "Ann Lee", "Anna Berg", "Bo Chen"];
const SEARCH_DELAY_MS = 400;

function mount(root, label, render) {
  createApp({ render: () => h(ElForm, () => h(ElFormItem, { label }, render)) }).mount(root);
}

/** A labelled component that is bound to a model, as `v-model` would bind it. */
function field(label, initial, render) {
  return (root) => {
    const model = ref(initial);
    const update = (value) => (model.value = value);
    mount(root, label, () => render({ modelValue: model.value, "onUpdate:modelValue": update }));
    return () => model.value;
  };
}

function options(labels) {
  return labels.map((label) => h(ElOption, { key: label, label, value: label }));
}

const found = ref([]);
const loading = ref(false);

function search(query) {
  if (!query) {
    found.value = [];
    return;
  }
  loading.value = true;
  setTimeout(() => {
    found.value = PEOPLE.filter((person) => person.toLowerCase().includes(query.toLowerCase()));
    loading.value = false;
  }, SEARCH_DELAY_MS);
}

const rooms = Array.from({ length: 300 }, (_, index) => ({ value: index + 1, label: `Room ${index + 1}` }));

function tree(root) {
  const component = ref();
  const data = [
    { label: "Billing", children: [{ label: "Invoices" }, { label: "Refunds" }] },
    { label: "People", children: [{ label: "Profiles" }, { label: "Salaries" }] },
  ];
  mount(root, "Permissions", () =>
    h(ElTree, { ref: component, data, nodeKey: "label", showCheckbox: true, defaultExpandAll: true }),
  );
  return () => component.value.getCheckedKeys();
}

function upload(root) {
  const files = ref([]);
  const update = (list) => (files.value = list);
  const button = () => h(ElButton, () => "Choose a file");
  mount(root, "Attachment", () =>
    h(ElUpload, { autoUpload: false, fileList: files.value, "onUpdate:fileList": update }, button),
  );
  return () => files.value.map(({ name, size }) => ({ name, size }));
}

show({
  select: field("Country", "", (model) => h(ElSelect, model, () => options(COUNTRIES))),
  filterable: field("Country", "Austria", (model) =>
    h(ElSelect, { ...model, filterable: true }, () => options(COUNTRIES)),
  ),
  remote: field("Owner", "", (model) =>
    h(ElSelect, { ...model, filterable: true, remote: true, remoteMethod: search, loading: loading.value }, () =>
      options(found.value),
    ),
  ),
  virtual: field("Room", undefined, (model) => h(ElSelectV2, { ...model, options: rooms })),
  multiple: field("Labels", ["Bug"], (model) => h(ElSelect, { ...model, multiple: true }, () => options(LABELS))),
  date: field("Due date", "", (model) => h(ElDatePicker, { ...model, valueFormat: "YYYY-MM-DD" })),
  range: field("Stay", null, (model) =>
    h(ElDatePicker, {
      ...model,
      type: "daterange",
      valueFormat: "YYYY-MM-DD",
      startPlaceholder: "Start date",
      endPlaceholder: "End date",
    }),
  ),
  slider: field("Volume", 20, (model) => h(ElSlider, model)),
  switch: field("Notifications", false, (model) => h(ElSwitch, model)),
  tree,
  upload,
});
