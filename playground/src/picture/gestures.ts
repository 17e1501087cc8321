// What the mouse, fingers and keys do on the picture.

import { onClick } from "../dom";
import type { Spot } from "../protocol";
import type { Viewport } from "./viewport";

const ZOOM_STEP = 1.5;
/** A click may slip by so many pixels. */
const SLIP = 3;
const KEY_PANS: Record<string, Spot> = {
  ArrowUp: { x: 0, y: 60 },
  ArrowDown: { x: 0, y: -60 },
  ArrowLeft: { x: 60, y: 0 },
  ArrowRight: { x: -60, y: 0 },
};

export interface Tools {
  /** With nothing, the pointer has left. */
  point(at?: Spot): void;
  /** Gives what follows the drag, unless that is to pan. */
  beginStroke(at: Spot): ((to: Spot) => void) | undefined;
  doubleClick(at: Spot): void;
  /** Says whether it has taken the key. */
  steer(key: string): boolean;
  undo(): void;
}

function pointOf({ offsetX, offsetY }: MouseEvent): Spot {
  return { x: offsetX, y: offsetY };
}

function distance(a: Spot, b: Spot): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function followPointers(viewport: Viewport, tools: Tools): void {
  const { canvas } = viewport;
  const held = new Map<number, Spot>();
  let stroke: ((to: Spot) => void) | undefined;
  let isPanning = false;
  /** Where a finger has come down that may yet be joined by another, and so has drawn nothing. */
  let touch: Spot | undefined;
  const commitTouch = () => {
    if (touch) stroke = tools.beginStroke(touch);
    touch = undefined;
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointOf(event));
    isPanning = false;
    stroke = undefined;
    touch = held.size === 1 && event.button === 0 ? pointOf(event) : undefined;
    if (event.pointerType !== "touch") commitTouch();
    tools.point(pointOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [held.get(event.pointerId), pointOf(event)];
    if (touch && distance(touch, to) > SLIP) commitTouch();
    if (!from || stroke) {
      stroke?.(to);
      tools.point(to);
      return;
    }
    isPanning ||= distance(from, to) > SLIP;
    if (!isPanning) return;
    tools.point();
    held.set(event.pointerId, to);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    if (other)
      viewport.zoom(Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1), other);
    viewport.pan({ x: (to.x - from.x) / held.size, y: (to.y - from.y) / held.size });
  });
  canvas.addEventListener("pointerup", commitTouch);
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => {
    held.delete(pointerId);
    stroke = touch = undefined;
  });
  canvas.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType !== "touch") tools.point();
  });
  canvas.addEventListener("dblclick", (event) => tools.doubleClick(pointOf(event)));
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes with Ctrl, and in smaller steps.
    viewport.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), pointOf(event));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

function obeyKey(
  viewport: Viewport,
  tools: Tools,
  { key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent,
): boolean {
  const isUndo = ctrlKey || metaKey ? key === "z" : key === "Backspace";
  const pan = KEY_PANS[key];
  if (isUndo) tools.undo();
  else if (ctrlKey || metaKey || altKey) return false;
  else if (!shiftKey && tools.steer(key)) return true;
  else if (pan && document.activeElement === viewport.canvas) viewport.pan(pan);
  else if (key === "+" || key === "=") viewport.zoom(ZOOM_STEP);
  else if (key === "-") viewport.zoom(1 / ZOOM_STEP);
  else if (key === "0") viewport.fit();
  else return false;
  return true;
}

export function followGestures(viewport: Viewport, tools: Tools): void {
  followPointers(viewport, tools);
  onClick("zoom-in", () => viewport.zoom(ZOOM_STEP));
  onClick("zoom-out", () => viewport.zoom(1 / ZOOM_STEP));
  onClick("fit", () => viewport.fit());
  // The picture has the keys that nothing else has a use for.
  addEventListener("keydown", (event) => {
    const owners = "input, textarea, select, dialog, .desk, #moment";
    const isTaken = event.target instanceof Element && event.target.closest(owners);
    if (!isTaken && obeyKey(viewport, tools, event)) event.preventDefault();
  });
}
