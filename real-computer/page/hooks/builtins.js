// The hooks share their world with the page, which may replace any built-in. They run first, and keep the originals.
// For the same reason, code that runs later loops by index: `for…of` and array methods would call what the page put there.

const { apply, construct, defineProperty } = Reflect;
export const { getOwnPropertyDescriptor } = Reflect;
export const keysOf = Object.keys;
const NativeProxy = Proxy;
const NativeUrl = URL;

/** @type {(method: Function | undefined) => (self: unknown, ...args: unknown[]) => any} */
const detach =
  (method) =>
  (self, ...args) =>
    apply(/** @type {Function} */ (method), self, args);

export const page = /** @type {Record<string, any>} */ (/** @type {unknown} */ (window));
export const listen = detach(EventTarget.prototype.addEventListener);
export const dispatch = detach(EventTarget.prototype.dispatchEvent);
export const pathOf = detach(Event.prototype.composedPath);
export const rootOf = detach(Node.prototype.getRootNode);
export const then = detach(Promise.prototype.then);
export const sourceOf = detach(Function.prototype.toString);
export const matches = detach(RegExp.prototype.exec);
export const weakGet = detach(WeakMap.prototype.get);
export const weakSet = detach(WeakMap.prototype.set);
export const post = detach(MessagePort.prototype.postMessage);
export const observe = detach(MutationObserver.prototype.observe);
export const takeRecords = detach(MutationObserver.prototype.takeRecords);
export const now = performance.now.bind(performance);
export const { parse, stringify } = JSON;
export const NativeEvent = CustomEvent;
export const NativeChannel = MessageChannel;

/** An address as the browser requests it, if it is one. @param {string} address */
export const wholeAddress = (address) =>
  NativeUrl.canParse(address, document.baseURI) ? new NativeUrl(address, document.baseURI).href : undefined;

/** The getter that a property has now, as a function of its owner.
 * @type {(owner: object, name: string) => (self: unknown) => any}
 */
export const getterOf = (owner, name) => detach(getOwnPropertyDescriptor(owner, name)?.get);

/**
 * Routes calls of a method through `handler`. The page still sees a native function of the same name.
 * @param {any} owner
 * @param {string} name
 * @param {(call: () => any, self: any, args: any[]) => any} handler
 */
export function hookMethod(owner, name, handler) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = new NativeProxy(owner[name], {
    apply: (native, self, args) => handler(() => apply(native, self, args), self, args),
  });
}

/** Has `note` run before each call of some methods. @type {(owner: any, names: string[], note: () => void) => void} */
export function beforeCalls(owner, names, note) {
  for (const name of names) {
    hookMethod(owner, name, (call) => {
      note();
      return call();
    });
  }
}

/** Has `note` run before each get or set of some properties.
 * @type {(owner: object, names: string[], half: "get" | "set", note: () => void) => void}
 */
export function beforeAccess(owner, names, half, note) {
  for (const name of names) {
    hookProperty(owner, name, half, (call) => {
      note();
      return call();
    });
  }
}

/**
 * Tells `created` of each new instance of a class.
 * @param {string} name
 * @param {(instance: any) => void} created
 */
export function hookClass(name, created) {
  if (typeof page[name] !== "function") return;
  page[name] = new NativeProxy(page[name], {
    construct(native, args, target) {
      const instance = construct(native, args, target);
      created(instance);
      return instance;
    },
  });
  page[name].prototype.constructor = page[name];
}

/**
 * Routes the getter or setter of a property through `handler`.
 * @param {object} owner
 * @param {string} name
 * @param {"get" | "set"} half
 * @param {(call: () => any, self: any) => any} handler
 */
export function hookProperty(owner, name, half, handler) {
  const descriptor = getOwnPropertyDescriptor(owner, name);
  if (!descriptor?.[half]) return;
  hookMethod(descriptor, half, handler);
  defineProperty(owner, name, descriptor);
}

/** @type {(callback: Function, self: unknown, args: unknown[]) => unknown} */
export const invoke = apply;
