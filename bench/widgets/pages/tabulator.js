import "tabulator-tables/dist/css/tabulator.css";
import { TabulatorFull as Tabulator } from "tabulator-tables";
import { show } from "./page.js";

const PRODUCTS = ["Anvil", "Bolt", "Chisel", "Drill", "File"];

function grid(root, options) {
  return new Tabulator(root, {
    layout: "fitColumns",
    data: PRODUCTS.map((name, index) => ({ name, stock: 10 * (index + 1) })),
    columns: [
      { title: "Product", field: "name" },
      { title: "Stock", field: "stock" },
    ],
    ...options,
  });
}

function names(rows) {
  return rows.map((row) => row.name);
}

show({
  edit(root) {
    const columns = [
      { title: "Product", field: "name" },
      { title: "Stock", field: "stock", editor: "number" },
    ];
    const table = grid(root, { columns });
    return () => table.getData().map((row) => row.stock);
  },
  virtual(root) {
    const data = Array.from({ length: 500 }, (_, index) => ({ name: `Part ${index + 1}`, stock: 0 }));
    const table = grid(root, { data, height: 300, selectableRows: 1 });
    return () => names(table.getSelectedData());
  },
  range(root) {
    const table = grid(root, { selectableRows: true, selectableRowsRangeMode: "click" });
    return () => names(table.getSelectedData()).sort();
  },
  menu(root) {
    const table = grid(root, { rowContextMenu: [{ label: "Delete row", action: (_, row) => row.delete() }] });
    return () => names(table.getData());
  },
  drag(root) {
    const table = grid(root, { movableRows: true });
    return () => names(table.getData());
  },
});
