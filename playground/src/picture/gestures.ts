// Mouse, touch and keyboard handling for the picture.

import { onClick } from "../dom";
import type { Vec2 } from "../protocol";
import { isEmbedded } from "../work/address";
import type { Viewport } from "./viewport";

const ZOOM_STEP = 1.5;
/** A pointer that moves by no more than this many pixels still counts as a click. */
const CLICK_TOLERANCE = 3;
const KEY_PANS: Record<string, Vec2> = {
  ArrowUp: { x: 0, y: 60 },
  ArrowDown: { x: 0, y: -60 },
  ArrowLeft: { x: 60, y: 0 },
  ArrowRight: { x: -60, y: 0 },
};

export interface GestureHandlers {
  /** Reports the position of the pointer, or undefined when it leaves the picture. */
  point(at?: Vec2): void;
  /** Returns the handler for the moves of a drag, or undefined if the drag should pan. */
  beginStroke(at: Vec2): ((to: Vec2) => void) | undefined;
  select(at: Vec2): void;
  deselect(): void;
  searchCell(isForward: boolean): void;
  doubleClick(at: Vec2): void;
  /** Returns whether the key was handled. */
  steer(key: string): boolean;
  undo(): void;
  redo(): void;
}

function pointOf({ offsetX, offsetY }: MouseEvent): Vec2 {
  return { x: offsetX, y: offsetY };
}

function distance(a: Vec2, b: Vec2): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function bindPointers(viewport: Viewport, handlers: GestureHandlers): void {
  const { canvas } = viewport;
  const pressed = new Map<number, Vec2>();
  let stroke: ((to: Vec2) => void) | undefined;
  let isPanning = false;
  /**
   * The position of a first touch. It draws nothing yet, because a second finger may turn it into a
   * pinch.
   */
  let pendingTouch: Vec2 | undefined;
  const commitTouch = () => {
    if (pendingTouch) stroke = handlers.beginStroke(pendingTouch);
    pendingTouch = undefined;
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    isPanning = false;
    stroke = undefined;
    pendingTouch = pressed.size === 1 && event.button === 0 ? pointOf(event) : undefined;
    if (event.pointerType !== "touch") commitTouch();
    handlers.point(pointOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    if (pendingTouch && distance(pendingTouch, to) > CLICK_TOLERANCE) commitTouch();
    if (!from || stroke) {
      stroke?.(to);
      handlers.point(to);
      return;
    }
    isPanning ||= distance(from, to) > CLICK_TOLERANCE;
    if (!isPanning) return;
    handlers.point();
    pressed.set(event.pointerId, to);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other)
      viewport.zoom(Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1), other);
    viewport.pan({ x: (to.x - from.x) / pressed.size, y: (to.y - from.y) / pressed.size });
  });
  canvas.addEventListener("pointerup", (event) => {
    commitTouch();
    const isClick = pressed.size === 1 && event.button === 0 && !isPanning && !stroke;
    if (isClick) handlers.select(pointOf(event));
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => {
    pressed.delete(pointerId);
    stroke = pendingTouch = undefined;
  });
  canvas.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType !== "touch") handlers.point();
  });
  // A browser also reports a double click whose first click was on something that has since gone.
  let firstTarget: EventTarget | null = null;
  addEventListener("mousedown", ({ detail, target }) => {
    if (detail === 1) firstTarget = target;
  });
  canvas.addEventListener("dblclick", (event) => {
    if (firstTarget === canvas) handlers.doubleClick(pointOf(event));
  });
  const wheel = (event: WheelEvent) => {
    // The wheel scrolls the page that this one is inside.
    if (isEmbedded && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
    // Browsers report a touchpad pinch as wheel events with Ctrl and smaller deltas.
    viewport.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), pointOf(event));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

function handleKey(
  viewport: Viewport,
  handlers: GestureHandlers,
  { key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent,
): boolean {
  const isUndo = ctrlKey || metaKey ? key.toLowerCase() === "z" : key === "Backspace";
  const pan = KEY_PANS[key];
  if ((isUndo && shiftKey) || (ctrlKey && key === "y")) handlers.redo();
  else if (isUndo) handlers.undo();
  else if (ctrlKey || metaKey || altKey) return false;
  else if (!shiftKey && handlers.steer(key)) return true;
  else if (pan && document.activeElement === viewport.canvas) viewport.pan(pan);
  else if (key === "+" || key === "=") viewport.zoom(ZOOM_STEP);
  else if (key === "-") viewport.zoom(1 / ZOOM_STEP);
  else if (key === "Enter" && document.activeElement === viewport.canvas)
    handlers.select(viewport.middle());
  else if (key === "Escape") handlers.deselect();
  else if (key === "[" || key === "]") handlers.searchCell(key === "]");
  else if (key === "0") viewport.fit();
  else return false;
  return true;
}

export function bindGestures(viewport: Viewport, handlers: GestureHandlers): void {
  bindPointers(viewport, handlers);
  onClick("zoom-in", () => viewport.zoom(ZOOM_STEP));
  onClick("zoom-out", () => viewport.zoom(1 / ZOOM_STEP));
  onClick("fit", () => viewport.fit());
  // The picture handles any key that is not typed into another control.
  addEventListener("keydown", (event) => {
    const owners = "input, textarea, select, dialog, #notice, .editors, .splitter, #moment";
    const isTaken = event.target instanceof Element && event.target.closest(owners);
    if (!isTaken && handleKey(viewport, handlers, event)) event.preventDefault();
  });
}
