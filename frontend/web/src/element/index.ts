/** `<zztbox-player>`: a {@link Player} with its controls. */

import { fitted } from "../display";
import { listenToKeys } from "../keyboard";
import { ATTRIBUTES, fromAttributes } from "../options";
import { Player } from "../player";
import { toggleFullscreen } from "./fullscreen";
import { wireNotes } from "./notes";
import { part, setText } from "./parts";
import style from "./style.css";
import template from "./template.html";
import { wireTools } from "./tools";
import { wireTouch } from "./touch";
import { wireTransport } from "./transport";

export class PlayerElement extends HTMLElement {
  static readonly observedAttributes = ATTRIBUTES;
  /** The one that gamepads play. */
  static #inUse?: PlayerElement;

  readonly #root = this.attachShadow({ mode: "open" });
  #player?: Player;
  #connection?: AbortController;
  #isStale = false;

  /** A new one is made each time that the element is put in a page. */
  get player(): Player {
    if (!this.#player) throw new Error("The element is not in a page");
    return this.#player;
  }

  override focus(options?: FocusOptions): void {
    this.#root.getElementById("stage")?.focus(options);
  }

  connectedCallback(): void {
    if (this.#player) return;
    const [root, sheet] = [this.#root, new CSSStyleSheet()];
    sheet.replaceSync(style);
    root.adoptedStyleSheets = [sheet];
    root.innerHTML = template;
    this.#connection = new AbortController();
    this.#player = new Player(fitted(part(root, "canvas", HTMLCanvasElement)));
    this.#wire(this.#player, this.#connection.signal);
    if (this.autofocus) this.focus({ preventScroll: true });
    this.attributeChangedCallback();
  }

  disconnectedCallback(): void {
    // One that is only being moved plays on.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#connection?.abort();
      this.#player?.close();
      this.#player = undefined;
    });
  }

  /** Several changes at once open the game once. */
  attributeChangedCallback(): void {
    if (this.#isStale) return;
    this.#isStale = true;
    queueMicrotask(() => {
      this.#isStale = false;
      const open = async () => this.player.open(fromAttributes(this));
      if (this.hasAttribute("game") || this.hasAttribute("engine")) this.#player?.attempt(open());
    });
  }

  #wire(player: Player, signal: AbortSignal): void {
    const root = this.#root;
    const [stage, text] = [part(root, "#stage", HTMLElement), part(root, "#text", HTMLElement)];
    const invitation = part(root, "#invitation", HTMLElement);
    const updateTransport = wireTransport(root, player);
    for (const wire of [wireNotes, wireTools, wireTouch]) wire(root, player);
    invitation.hidden = false;
    player.addEventListener("frame", () => {
      invitation.hidden = true;
      this.toggleAttribute("playing", !player.recorded);
      setText(text, player.text);
      updateTransport();
    });

    const fullscreen = () => player.attempt(toggleFullscreen(this));
    part(root, "#fullscreen", HTMLElement).onclick = fullscreen;
    stage.onkeydown = (event) => {
      if (!event.altKey || event.key !== "Enter") return;
      event.stopImmediatePropagation();
      fullscreen();
    };
    listenToKeys(player, stage, signal);
    stage.tabIndex = 0;
    stage.onfocus = () => {
      PlayerElement.#inUse = this;
    };
    player.isInUse = () => {
      if (!PlayerElement.#inUse?.isConnected) PlayerElement.#inUse = this;
      return PlayerElement.#inUse === this;
    };
    // After a click, keys are for the game again. One made by a key leaves the focus alone.
    const refocus = (event: Event) => {
      const isButton = event.target instanceof HTMLButtonElement;
      if (isButton && (event as MouseEvent).detail > 0) this.focus({ preventScroll: true });
    };
    root.addEventListener("click", refocus, { signal });

    this.addEventListener("dragover", (event) => event.preventDefault(), { signal });
    const drop = (event: DragEvent) => {
      event.preventDefault();
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length > 0) player.attempt(player.add(files));
      this.focus();
    };
    this.addEventListener("drop", drop, { signal });
  }
}
