import "./page.css";

export const COUNTRIES = ["Austria", "Guinea-Bissau", "Guinea", "Nigeria", "Niger", "Norway", "Portugal"];
export const LABELS = ["Bug", "Design", "Docs", "Feature", "Urgent"];

/**
 * Shows the widget that the address names. `widgets` maps each name to a function that mounts the widget in an
 * element and returns a reader of the library's own state. Save posts what that reader gives.
 */
export function show(widgets) {
  const name = location.pathname.split("/").at(-1);
  const readState = widgets[name](document.querySelector("#widget"));
  document.querySelector("#save").addEventListener("click", async () => {
    await fetch("/save", { method: "POST", body: JSON.stringify(readState() ?? null) });
    document.querySelector("#status").textContent = "Saved";
  });
}
