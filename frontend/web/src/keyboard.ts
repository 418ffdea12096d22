/** The keyboard: the desktop's hotkeys, a replay's keys, and the game's. */

import type { Player } from "./player";

const SKIP_SECONDS = 5;

/** Without these a player could not leave the page, or its game. */
function isTheBrowsers({ key, metaKey, ctrlKey, altKey }: KeyboardEvent): boolean {
  const isWithCtrl =
    ctrlKey && !altKey && ["r", "l", "+", "=", "-", "0"].includes(key.toLowerCase());
  return metaKey || isWithCtrl || ["Tab", "F11", "F12"].includes(key);
}

function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.matches("input, textarea, select, :read-write");
}

export function listenToKeys(player: Player, target: HTMLElement | Document, signal: AbortSignal) {
  const withAlt: Record<string, () => unknown> = {
    KeyR: () => player.session?.setRewinding(true),
    KeyS: () => player.attempt(player.saveState()),
    KeyL: () => player.attempt(player.loadState()),
    KeyC: () => player.attempt(player.loadState("last")),
    KeyF: () => player.togglePause(),
  };
  const inReplay: Record<string, () => unknown> = {
    " ": () => player.togglePause(),
    ArrowLeft: () => player.seek(player.time - SKIP_SECONDS),
    ArrowRight: () => player.seek(player.time + SKIP_SECONDS),
    PageUp: () => player.session?.skipBoard(false),
    PageDown: () => player.session?.skipBoard(true),
    Home: () => player.seek(0),
    End: () => player.seek(player.recorded?.length ?? 0),
    Enter: () => player.attempt(player.takeOver()),
  };

  const press = (event: KeyboardEvent): boolean => {
    const { session } = player;
    const hotkey = event.altKey && !event.ctrlKey ? withAlt[event.code] : undefined;
    const action = hotkey ?? (session?.isReplay ? inReplay[event.key] : undefined);
    if (action && (!event.repeat || event.key.startsWith("Arrow"))) action();
    if (action || !session) return action !== undefined;
    if (event.key === "F9") session.isTurbo = true;
    return event.key === "F9" || session.keyDown(event.key, event.code, event.repeat);
  };
  const release = ({ code }: KeyboardEvent) => {
    const { session } = player;
    session?.keyUp(code);
    if (code === "KeyR") session?.setRewinding(false);
    if (code === "F9" && session) session.isTurbo = false;
  };
  const onKey = (event: Event) => {
    if (!(event instanceof KeyboardEvent)) return;
    // macOS tells of no other release while Command is down.
    if (event.key === "Meta") player.session?.releaseAll();
    // AltGr, which types a character, comes as Ctrl and Alt.
    const counts = !event.getModifierState("AltGraph");
    player.session?.setModifiers(event.shiftKey, event.ctrlKey && counts, event.altKey && counts);
    if (event.type === "keyup") release(event);
    else if (!isTheBrowsers(event) && !isTyping(event) && press(event)) event.preventDefault();
  };
  const letGo = () => player.session?.releaseAll();
  target.addEventListener("keydown", onKey, { signal });
  target.addEventListener("keyup", onKey, { signal });
  target.addEventListener("blur", letGo, { signal });
  window.addEventListener("blur", letGo, { signal });
}
