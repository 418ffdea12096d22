/** Full screen in which Escape still reaches the game. */

/** Where the browser would take Escape for itself, the element fills the window instead. */
export async function toggleFullscreen(element: HTMLElement): Promise<void> {
  if (element.matches(":fullscreen")) return document.exitFullscreen();
  const hasNoKeys = matchMedia("(pointer: coarse)").matches;
  const keepsEscape = navigator.keyboard?.lock !== undefined && window === window.top;
  if (document.fullscreenEnabled && (keepsEscape || hasNoKeys) && !element.hasAttribute("filled")) {
    await element.requestFullscreen();
    if (keepsEscape) await navigator.keyboard?.lock?.(["Escape"]).catch(() => undefined);
  } else {
    element.toggleAttribute("filled");
  }
}
