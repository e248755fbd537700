// A page with one button, and the ways in which it can react.

import { create, data, identities, say, settings, sleep, write } from "./app.js";

/** @type {Record<string, () => unknown>} */
const reactions = {
  nothing() {},
  async ask() {
    for (const question of settings.questions) {
      if (settings.ms) await sleep(settings.ms);
      if (confirm(`Do you want to ${question}?`)) {
        data[question] = "yes";
        await write();
      }
    }
    say("Done");
  },
  async announce() {
    say("Working");
    await sleep(settings.ms);
    /** @type {string[]} */
    const pieces = settings.pieces;
    const spans = pieces.map((piece) => create("span", {}, piece));
    document.body.append(create("p", { style: settings.style }, ...spans));
  },
  submit() {
    const form = create("form", { method: "post", action: `result?status=${settings.status}&ms=${settings.ms}` });
    document.body.append(form);
    form.submit();
  },
  send() {
    if (settings.undo) {
      data.save = "yes";
      write();
    }
    data.save = settings.undo ? "undone" : "yes";
    write(settings.sender, settings.ms);
  },
};

const save = create("button", { onclick: reactions[settings.reaction] }, "Save");
identities.set(save, "save");
document.body.append(save);
