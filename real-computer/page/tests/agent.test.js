import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { call, find, levelsOf, look, page, sent, show, useBrowser } from "./browser.js";

const buttonNames = async () => (await find({ roles: ["button"] })).map((button) => button.name);

describe("the agent", () => {
  useBrowser();

  describe("roles", () => {
    const ROLES = {
      "<a href=/>x</a>": "link",
      "<input type=password>": "textbox",
      "<input type=file>": "button",
      "<input list=l>": "combobox",
      "<select multiple></select>": "listbox",
      "<div contenteditable>x</div>": "textbox",
      "<div role='unknown tab'>x</div>": "tab",
      "<button role=none>x</button>": "button",
      "<section aria-label=A>x</section>": "region",
      "<section>x</section>": undefined,
      "<a>x</a>": undefined,
    };
    for (const [html, role] of Object.entries(ROLES)) {
      it(`of ${html}`, async () => {
        await show(html);
        const [element] = await find({});
        assert.equal(element?.role, role);
      });
    }
  });

  describe("names", () => {
    it("come from the markup in the standard's order", async () => {
      await show(`<style>.next::after { content: " page" }</style><p id=by>Referenced</p>
        <button aria-labelledby=by aria-label=No>No</button> <button aria-label=Stated>No</button>
        <button><img alt=Pictured> <span hidden>No</span></button> <button title=Titled></button>
        <button class=next>Next</button> <input type=submit>`);
      assert.deepEqual(await buttonNames(), ["Referenced", "Stated", "Pictured", "Titled", "Next page", "Submit"]);
    });

    it("are also given without a style's letter case and without a badge", async () => {
      await show(`<button style="text-transform: uppercase">Inbox <span class=badge>3</span></button>`);
      const [button] = await find({ roles: ["button"] });
      assert.deepEqual([button.name, button.unstyled_name, button.unbadged_name], ["INBOX 3", "Inbox 3", "INBOX"]);
    });

    it("are not taken from a text nearby, which is a fact of its own", async () => {
      await show("<div><span>City</span> <input></div>");
      const [field] = await find({ roles: ["textbox"], near: true });
      assert.deepEqual([field.name, field.near], ["", "City"]);
    });
  });

  describe("visibility", () => {
    it("leaves out what a person cannot perceive", async () => {
      await show(`<button>Shown</button> <button hidden>A</button> <button style="visibility: hidden">B</button>
        <div inert><button>C</button></div> <div style="height: 0; overflow: hidden"><button>D</button></div>
        <button style="position: fixed; left: 100vw">E</button> <details><button>F</button></details>
        <div style="margin-top: 3000px"><button>Far down</button></div>`);
      assert.deepEqual(await buttonNames(), ["Shown", "Far down"]);
    });

    it("leaves out what is behind a modal dialog", async () => {
      await show(`<button>Behind</button><dialog id=d><button>Inside</button></dialog><script>d.showModal()</script>`);
      assert.deepEqual(await buttonNames(), ["Inside"]);
    });

    it("reaches into open shadow roots", async () => {
      await show("<div><template shadowrootmode=open><button><slot></slot></button></template>Slotted</div>");
      assert.deepEqual(await buttonNames(), ["Slotted"]);
    });
  });

  describe("texts", () => {
    it("come with the characters on both sides, across elements", async () => {
      await show("<p><b>Un</b>paid.</p>");
      const { occurrences } = await look({ texts: ["paid"] });
      assert.deepEqual(occurrences[0][0], { before: "Un", after: "." });
    });

    it("do not count where they are hidden, faded or typed", async () => {
      await show(`<p hidden>Saved</p><p style="opacity: 0">Saved</p><textarea>Saved</textarea>`);
      assert.deepEqual((await look({ texts: ["Saved"] })).occurrences, [[]]);
    });
  });

  describe("layout", () => {
    it("reports the surroundings of a text, and leaves it to the engine whose button is in them", async () => {
      await show("<div><div class=card>Ann</div><div class=card>Bob <button>Delete</button></div></div>");
      const [scope, buttons] = await levelsOf({ text: "Ann" }, { roles: ["button"] });
      const [ann, bob] = scope.layouts[0].root.parts;
      assert.deepEqual([ann.shows, ann.class, bob.class], ["Ann", "card", "card"]);
      assert.ok(ann.rect.bottom <= bob.rect.top);
      assert.equal(bob.parts.find((part) => part.wanted).handle, buttons.elements[0].handle);
    });
  });

  describe("the guard", () => {
    const COUNTING = "<script>clicks = 0; addEventListener('click', () => (clicks += 1))</script>";
    async function prepareClick(html) {
      await show(html + COUNTING);
      const [{ handle }] = await find({ roles: ["button"], name: "Save" });
      return call("preparePointer", { handle, purpose: "click", already_pressed: false });
    }
    const countClicks = () => page.evaluate(() => window.clicks);

    it("lets a click reach its element", async () => {
      const { ready } = await prepareClick("<button>Save</button>");
      await page.mouse.click(ready.x, ready.y);
      assert.equal(await countClicks(), 1);
      assert.deepEqual(await call("endGuard"), {
        landed: true,
        presses: 1,
        stopped: false,
        released: true,
        reacted: false,
      });
      assert.ok((await sent()).includes("clicked"));
    });

    it("stops a click whose element has become another", async () => {
      const { ready } = await prepareClick("<button>Save</button>");
      await page.evaluate(() => (document.querySelector("button").textContent = "Delete"));
      await page.mouse.click(ready.x, ready.y);
      assert.equal(await countClicks(), 0);
      assert.deepEqual(await call("endGuard"), {
        landed: false,
        presses: 0,
        stopped: true,
        released: false,
        reacted: false,
      });
    });

    it("stops keys once the focus has moved on", async () => {
      await show("<input aria-label=Name><input id=other>");
      const [{ handle }] = await find({ roles: ["textbox"], name: "Name" });
      await call("prepareFill", { handle, value: "Ann" });
      await page.focus("#other");
      await page.keyboard.type("Ann");
      assert.equal(await page.inputValue("#other"), "");
    });

    it("reports obstacles as data", async () => {
      const cover = `<div role=dialog aria-label=Cookies style="position: fixed; inset: 0"></div>`;
      const covered = { role: "dialog", tag: "div", label: "Cookies" };
      assert.deepEqual(await prepareClick(`<button>Save</button>${cover}`), { blocked: { covered } });
      const passedThrough = await prepareClick(`<button style="pointer-events: none">Save</button>`);
      assert.deepEqual(passedThrough, { blocked: "ignores_pointer" });
    });
  });

  describe("code that runs with a frame", () => {
    const FADE = "<style>@keyframes fade { to { color: red } } .on { animation: fade 100ms }</style>";
    const pages = {
      "a promise": `<p></p><script>start = (p) => p.animate({ color: "red" }, 100).finished.then(done)</script>`,
      "a handler of an animation": `<p></p><script>start = (p) => (p.animate({}, 100).onfinish = done)</script>`,
      "a listener": `<p></p><script>start = (p) => (p.addEventListener("animationend", done), p.className = "on")</script>`,
      "a handler": `<p></p><script>start = (p) => (p.onanimationend = done, p.className = "on")</script>`,
      "a handler in the markup": `<p onanimationend="done()"></p><script>start = (p) => (p.className = "on")</script>`,
    };

    /** Starts the animation, and looks until the page is quiet. Says whether it has heard of the end by then. */
    async function isDoneOnceQuiet() {
      window.start(document.querySelector("p"));
      const look = { queries: [], handles: [], texts: ["Done"], watched: [], thorough: true };
      for (;;) {
        const { seen } = await window.teachreplay("takeLook", { look, base: 0, outer: [] });
        if (seen.status.quietFor > 0) return seen.occurrences[0].length > 0;
      }
    }

    for (const [what, html] of Object.entries(pages)) {
      it(`has run before the page is quiet: ${what}`, async () => {
        await show(`${FADE}<script>done = () => document.body.append("Done")</script>${html}`);
        assert.equal(await page.evaluate(isDoneOnceQuiet), true);
      });
    }
  });

  describe("the recorder", () => {
    it("reports each gesture, even one that does nothing, with the control that it was on", async () => {
      await show("<p>Plain</p><input aria-label=Name><button><b>Save</b></button>");
      await call("startRecording");
      await page.click("p");
      await page.click("input");
      await page.keyboard.type("A");
      await page.click("b");
      const recorded = (await sent()).flatMap((message) => message.recorded ?? []);
      const elements = recorded.flatMap((entry) => entry.described?.element ?? []);
      const roleOf = (handle) => elements.find((element) => element.handle === handle).role;
      const kindOf = (kind) => (typeof kind === "string" ? kind : Object.keys(kind)[0]);
      const gestures = recorded.flatMap((entry) => entry.did ?? []);
      assert.deepEqual(
        gestures.map(({ kind, element }) => `${kindOf(kind)} ${roleOf(element)}`),
        ["click paragraph", "click textbox", "edit textbox", "click button"],
      );
    });
  });
});
