/** Finding the parts of the template. */

export function part<T extends Element>(root: ShadowRoot, selector: string, kind: new () => T): T {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The template has no ${selector}`);
  return found;
}

/** Only if it differs, since a screen reader starts again at each change. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Calls `held` with the pointer while it is down, even outside the element, and then with nothing. */
export function onHold(element: HTMLElement, held: (pointer?: PointerEvent) => void): void {
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    held(event);
  };
  element.onpointermove = (event) => element.hasPointerCapture(event.pointerId) && held(event);
  element.onlostpointercapture = () => held();
  for (const type of ["mousedown", "contextmenu"]) {
    element.addEventListener(type, (event) => event.preventDefault());
  }
}
