// Makes a rebuilt document fit to be shown: with nothing that runs or leads away, and with the trace's own copies of its
// styles, pictures and fonts. The frame's sandbox and the page's policy would stop all that too.

import { dataOf } from "../elements.js";
import { rootsOf } from "./rebuild.js";

/** These stand for `:hover` and `:focus`, which a snapshot cannot have. */
export const HOVERED = "data-traced-hover";
export const FOCUSED = "data-traced-focus";

const REMOVED = "script,noscript,base,meta,link,object,embed,source,track";
const ADDRESSES = ["src", "srcset", "srcdoc", "poster", "background", "action", "formaction", "ping"];
/** A style sheet may import itself. */
const MAX_IMPORT_DEPTH = 5;
const IMPORT_OR_URL =
  /@import\s*(?:url\(\s*)?["']?([^"')\s;]+)["']?\s*\)?|url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s"']*))\s*\)/g;
const PSEUDO_CLASSES = /(?<![\\:]):(hover|focus-within|focus-visible|focus|defined)(?![\w-])/g;
/** @type {Record<string, string>} */
const STAND_INS = {
  hover: `[${HOVERED}]`,
  focus: `[${FOCUSED}]`,
  "focus-visible": `[${FOCUSED}]:is(input,textarea)`,
  "focus-within": `:is([${FOCUSED}],:has([${FOCUSED}]))`,
  defined: ":is(*)",
};
/** Animations are shown at their end. What a canvas has drawn is not kept. */
const OWN_STYLES = `
  *, ::before, ::after {
    animation-duration: 0s !important; animation-delay: 0s !important; animation-iteration-count: 1 !important;
    transition: none !important; scroll-behavior: auto !important;
  }
  canvas { background: repeating-linear-gradient(45deg, #8882 0 8px, transparent 8px 16px); }`;

/** @type {(trace: Results.Trace, rebuilt: import("./rebuild.js").Rebuilt) => void} */
export function takeOffline(trace, { page, snapshot: { base }, history }) {
  /** @type {(css: string, from?: string) => HTMLStyleElement} */
  const styleWith = (css, from = base) =>
    Object.assign(page.createElement("style"), { textContent: offlineCss(trace, css, from) });

  for (const [at, style] of page.querySelectorAll("style:empty").entries()) {
    style.textContent = history.inserted_styles[at] ?? "";
  }
  for (const root of rootsOf(page)) {
    for (const style of root.querySelectorAll("style")) style.textContent = offlineCss(trace, style.textContent, base);
    for (const link of root.querySelectorAll("link[rel~=stylesheet i]:not([rel~=alternate i],[disabled])")) {
      const url = resolve(trace, link.getAttribute("href") ?? "", base);
      const style = styleWith(assetAt(trace, url) ?? "", url);
      style.media = link.getAttribute("media") ?? "";
      link.replaceWith(style);
    }
    for (const element of root.querySelectorAll("*")) disarm(trace, element, base);
    for (const element of root.querySelectorAll(REMOVED)) element.remove();

    const tag = root instanceof ShadowRoot ? root.host.localName : "";
    const adopted = history.adopted_styles.find((styles) => styles.tag === tag);
    const end = root instanceof ShadowRoot ? root : page.documentElement;
    end.append(styleWith(adopted?.css ?? ""), styleWith(OWN_STYLES));
  }
}

/** @type {(trace: Results.Trace, element: Element, base: string) => void} */
function disarm(trace, element, base) {
  const picture = element.matches("img,input[type=image i]") ? pictureOf(trace, element, base) : undefined;
  for (const name of element.getAttributeNames()) {
    if (name.startsWith("on") || name === "autofocus" || ADDRESSES.includes(name)) element.removeAttribute(name);
  }
  if (picture) element.setAttribute("src", picture);
  const style = element.getAttribute("style");
  if (style?.includes("url(")) element.setAttribute("style", offlineCss(trace, style, base));
}

/** The one of its addresses that the browser had loaded.
 * @type {(trace: Results.Trace, image: Element, base: string) => string | undefined}
 */
function pictureOf(trace, image, base) {
  const src = image.getAttribute("src") ?? "";
  if (src.startsWith("data:")) return src;
  const sources = image.parentElement?.localName === "picture" ? [...image.parentElement.children] : [image];
  const choices = sources.flatMap((source) => source.getAttribute("srcset")?.split(/,\s+/) ?? []);
  const addresses = [...choices.map((choice) => choice.trim().split(/\s/)[0]), src];
  return addresses.map((address) => assetAt(trace, resolve(trace, address, base))).find(Boolean);
}

/** A whole address may be none any more, once a secret is masked in it.
 * @type {(trace: Results.Trace, address: string, base: string) => string | undefined}
 */
const resolve = (trace, address, base) =>
  Object.hasOwn(trace.assets, address) ? address : URL.parse(address, base)?.href;

/** @type {(trace: Results.Trace, url: string | undefined) => string | undefined} */
function assetAt(trace, url) {
  const id = url && trace.assets[url.split("#")[0]];
  return id ? dataOf(id) : undefined;
}

/** @type {(trace: Results.Trace, css: string, base: string, depth?: number) => string} */
function offlineCss(trace, css, base, depth = 0) {
  const withStandIns = css.replace(PSEUDO_CLASSES, (_, name) => STAND_INS[name]);
  return withStandIns.replace(IMPORT_OR_URL, (whole, imported, inDoubleQuotes, inSingleQuotes, bare) => {
    const address = imported ?? inDoubleQuotes ?? inSingleQuotes ?? bare;
    if (address.startsWith("data:") || address.startsWith("#")) return whole;
    const url = resolve(trace, address, base);
    const asset = assetAt(trace, url) ?? "";
    if (!imported) return `url("${asset.startsWith("data:") ? asset : "data:,"}")`;
    const rules = url && depth < MAX_IMPORT_DEPTH ? offlineCss(trace, asset, url, depth + 1) : "";
    return `@import url("data:text/css;charset=utf-8,${encodeURIComponent(rules)}")`;
  });
}
