// Whether an element is shown but out of use, as everything behind a modal dialog is.

import { cached, closest, elementAt, holds, roots, select, upFrom } from "./dom.js";
import { isShown } from "./visibility.js";

/** What may stand outside a modal dialog in the document, yet on top of it. */
const ABOVE_MODAL = "[role=listbox],[role=menu],[role=tooltip],[role=alert],[role=status],[role=option],:popover-open";

/** What was seen to lie on top as a control's popup. @type {WeakSet<Element>} */
export const overlays = new WeakSet();

/** A picture that is kept from screen readers is in full use all the same. @type {(element: Element) => boolean} */
const isMuteIcon = (element) =>
  element.matches(":is(svg,canvas,img,:empty)[aria-hidden=true]:not(input,textarea,iframe)");

/** Only a selector finds such an element, since it has no role or name. @type {(element: Element) => boolean} */
export const isInMuteIcon = (element) => isMuteIcon(element.closest("[aria-hidden=true]") ?? element);

/** Whether the middle of a dialog can be clicked. @param {Element} dialog */
function isOnTop(dialog) {
  const box = dialog.getBoundingClientRect();
  const hit = elementAt(box.left + box.width / 2, Math.max(box.top, 0) + Math.min(box.height, innerHeight) / 2);
  return holds(dialog, hit);
}

/** A page that hides all but its dialog from screen readers may hide the dialog too. It is in full use all the same.
 * @type {(element: Element) => boolean}
 */
const isOpenDialog = (element) =>
  element.matches("dialog,[role=dialog],[role=alertdialog]") &&
  cached("dialogs on top", () =>
    select(document, "dialog,[role=dialog],[role=alertdialog]").filter(isShown).filter(isOnTop),
  ).includes(element);

/** The modal dialog that is on top, if any. */
export const modal = () =>
  cached("modal", () => {
    const open = roots()
      .flatMap((root) => [...root.querySelectorAll("dialog:modal,[aria-modal=true]")])
      .filter((dialog) => {
        const box = dialog.getBoundingClientRect();
        const onScreen = box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
        const isHidden = dialog.closest("[aria-hidden=true]") !== null && !isOpenDialog(dialog);
        return onScreen && isShown(dialog) && !isHidden && !dialog.closest("[inert]");
      });
    return open.length > 1 ? (open.findLast(isOnTop) ?? open.at(-1)) : open[0];
  });

/** @type {(element: Element) => boolean} */
export function isInert(element) {
  const top = modal();
  let inside = !top;
  const isInOpenDialogUnder = (/** @type {Element} */ hider) =>
    closest(element, (up) => holds(hider, up) && isOpenDialog(up)) !== undefined;
  for (const up of upFrom(element)) {
    if (up.hasAttribute("inert")) return true;
    if (up.getAttribute("aria-hidden") === "true" && !isMuteIcon(up) && !isInOpenDialogUnder(up)) return true;
    if (up === top && up.matches(":modal")) return false;
    inside ||= up === top || (!top?.matches(":modal") && (up.matches(ABOVE_MODAL) || overlays.has(up)));
  }
  return !inside;
}
