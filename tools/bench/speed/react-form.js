/* global React, ReactDOM */
const h = React.createElement;

function Form() {
  const [report, setReport] = React.useState({ month: "", title: "", recipient: "", notes: "" });
  const [saved, setSaved] = React.useState(false);
  const field = (tag, name, label, ...children) => {
    const onChange = (event) => setReport({ ...report, [name]: event.target.value });
    return h(
      "p",
      null,
      h("label", { htmlFor: name }, label),
      h(tag, { id: name, value: report[name], onChange }, ...children),
    );
  };
  const onSubmit = async (event) => {
    event.preventDefault();
    await fetch("/report", { method: "POST", body: new URLSearchParams(report) });
    setSaved(true);
  };
  return h(
    "form",
    { onSubmit },
    field(
      "select",
      "month",
      "Month",
      ...["", "August", "October", "December"].map((month) => h("option", null, month)),
    ),
    field("input", "title", "Report title"),
    field("input", "recipient", "Recipient"),
    field("textarea", "notes", "Notes"),
    h("button", null, "Submit report"),
    saved && h("p", { role: "status" }, "Report saved"),
  );
}

ReactDOM.createRoot(document.getElementById("root")).render(h(Form));
