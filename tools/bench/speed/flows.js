// The work that every contender does. Each step has a target by role and name, and a selector for the bare script.

const form = (page, loads) => ({
  cases: 40,
  script: page === "/report" ? "../../../fixtures/report-app/app.py" : "pages.py",
  valuesOf: (number) => ({
    month: ["August", "October", "December"][number % 3],
    title: `Report ${number}`,
    recipient: `team${number}@example.com`,
    notes: `Notes for case ${number}`,
  }),
  steps: ({ month, title, recipient, notes }) => [
    { goto: page },
    { select: { role: "combobox", name: "Month" }, value: month, css: "#month" },
    { fill: { role: "textbox", name: "Report title" }, value: title, css: "#title" },
    { fill: { role: "textbox", name: "Recipient" }, value: recipient, css: "#recipient" },
    { fill: { role: "textbox", name: "Notes" }, value: notes, css: "#notes" },
    { click: { role: "button", name: "Submit report" }, css: "button", loads },
  ],
  success: "Report saved",
  truth: ["month", "title", "recipient", "notes"].map((key) => ({
    file: "latest.json",
    json: `/${key}`,
    equals: `{{${key}}}`,
  })),
});

/** A title that no earlier round has used, since the real apps are not reset. */
const titled = (number) => ({ title: `Case ${number} of ${crypto.randomUUID().slice(0, 8)}` });

const { GITEA_URL, GITEA_PASSWORD, GITEA_DATABASE } = process.env;
export const DJANGO_PASSWORD = "plum-tree-9";

/** A flow has a `script` that serves its app, once for each worker, or else the `url` of one that all share. */
export const FLOWS = {
  form: form("/report", true),
  cold: { ...form("/report", true), cases: 1 },
  react: form("/react", false),
  django: {
    cases: 20,
    url: () => process.env.DJANGO_URL,
    login: {
      steps: [
        { goto: "/admin/login/?next=/admin/" },
        { fill: { role: "textbox", name: "Username:" }, value: "admin", css: "#id_username" },
        { fill: { role: "textbox", name: "Password:" }, value: DJANGO_PASSWORD, css: "#id_password" },
        { click: { role: "button", name: "Log in" }, css: "[type=submit]", loads: true },
      ],
      success: "Site administration",
    },
    valuesOf: titled,
    steps: ({ title }) => [
      { goto: "/admin/" },
      { click: { role: "link", name: "Groups" }, css: ".model-group th a", loads: true },
      { click: { role: "link", name: "Add group" }, css: ".object-tools .addlink", loads: true },
      { fill: { role: "textbox", name: "Name:" }, value: title, css: "#id_name" },
      { click: { role: "button", name: "Save" }, css: "[name=_save]", loads: true },
    ],
    success: "was added successfully",
    get truth() {
      const sqlite = process.env.DJANGO_DATABASE;
      return [{ sqlite, query: "select 1 from auth_group where name = {{title}}", count: 1 }];
    },
  },
  gitea: {
    cases: 20,
    url: () => GITEA_URL,
    login: {
      steps: [
        { goto: "/user/login" },
        { fill: { role: "textbox", name: "Username or Email Address *" }, value: "ann", css: "#user_name" },
        { fill: { role: "textbox", name: "Password" }, value: GITEA_PASSWORD, css: "#password" },
        { click: { role: "button", name: "Sign In" }, css: "form .primary.button", loads: true },
      ],
      success: "Repositories",
    },
    valuesOf: titled,
    steps: ({ title }) => [
      { goto: "/ann/speed/issues" },
      { click: { role: "link", name: "New Issue" }, css: ".issue-list-new", loads: true },
      { fill: { role: "textbox", name: "Title" }, value: title, css: "#issue_title" },
      { fill: { role: "textbox", name: "Leave a comment" }, value: "It would help.", css: "textarea[name=content]" },
      { click: { role: "button", name: "Create Issue" }, css: "#new-issue .primary.button", loads: true },
    ],
    success: "Close Issue",
    truth: [{ postgres: GITEA_DATABASE, query: "select 1 from issue where name = {{title}}", count: 1 }],
  },
};
