// The picture's canvas and camera. A worker draws each frame. Until the next one arrives, the
// previous frame is moved and scaled.

import { darkTheme, find, reducedMotion } from "../dom";
import type { Recording } from "../engine/runner";
import type { Camera, Moment, Pointer, Vec2 } from "../protocol";
import { coalesced } from "./coalesced";

/**
 * The time constant with which the hyperbolic disc follows the walker: it covers about two thirds
 * of the distance in this time.
 */
const GLIDE_MS = 130;
const FRAME_MS = 16;
/** The zoom limits, as the size of a pixel in picture units. */
const MIN_PIXEL_SIZE = 0.02;
const MAX_PIXEL_SIZE = 100_000;
const MAX_DENSITY = 2;

interface Frame {
  moment: Moment;
  size: Vec2;
}

export interface ViewTarget {
  recording: Recording;
  moment: number;
}

export class Viewport {
  readonly canvas = find("picture", HTMLCanvasElement);
  onFrame: (moment: Moment, target: ViewTarget) => void = () => undefined;

  private target: ViewTarget | undefined;
  private frame: Frame | undefined;
  /**
   * The camera after the user has panned or zoomed. If null, the library fits the world to the
   * canvas.
   */
  private userCamera: Camera | null = null;
  private outline: Vec2[] = [];
  private readonly refresh = coalesced(() => this.requestFrame());
  private isRepaintPending = false;
  private requestedAt = 0;

  constructor() {
    new ResizeObserver(() => this.refresh()).observe(this.canvas);
    darkTheme.addEventListener("change", () => this.refresh());
  }

  show(target: ViewTarget): void {
    this.target = target;
    this.refresh();
  }

  dim(isDimmed: boolean): void {
    this.canvas.classList.toggle("stale", isDimmed);
  }

  fit(): void {
    this.userCamera = null;
    this.refresh();
  }

  /** Pans by a vector in CSS pixels. */
  pan(by: Vec2): void {
    const camera = this.camera();
    if (!camera) return;
    const { centre, pixel } = camera;
    this.setCamera({ centre: { x: centre.x - by.x * pixel, y: centre.y - by.y * pixel }, pixel });
  }

  /** Zooms around the canvas point `about`, which stays fixed. */
  zoom(factor: number, about = this.middle()): void {
    const camera = this.camera();
    if (!camera) return;
    const pixel = Math.max(
      MIN_PIXEL_SIZE,
      Math.min(camera.pixel / factor, Math.max(MAX_PIXEL_SIZE, camera.pixel)),
    );
    const [fixed, middle] = [this.toPicture(about, camera), this.middle()];
    const x = fixed.x - (about.x - middle.x) * pixel;
    const y = fixed.y - (about.y - middle.y) * pixel;
    this.setCamera({ centre: { x, y }, pixel });
  }

  pointerAt(point: Vec2): Pointer | undefined {
    const camera = this.camera();
    if (!camera || !this.target || !this.frame) return undefined;
    const { bearing } = this.frame.moment.picture;
    return { moment: this.target.moment, bearing, spot: this.toPicture(point, camera) };
  }

  highlight(outline: Vec2[]): void {
    this.outline = outline;
    this.repaintSoon();
  }

  private camera(): Camera | undefined {
    return this.userCamera ?? this.frame?.moment.picture.camera;
  }

  private size(): Vec2 {
    return { x: this.canvas.clientWidth, y: this.canvas.clientHeight };
  }

  private middle(): Vec2 {
    const { x, y } = this.size();
    return { x: x / 2, y: y / 2 };
  }

  private toPicture(point: Vec2, { centre, pixel }: Camera): Vec2 {
    const middle = this.middle();
    return {
      x: centre.x + (point.x - middle.x) * pixel,
      y: centre.y + (point.y - middle.y) * pixel,
    };
  }

  private setCamera(camera: Camera): void {
    this.userCamera = camera;
    this.repaintSoon();
    this.refresh();
  }

  private async requestFrame(): Promise<void> {
    if (!this.target) return;
    const [target, size] = [this.target, this.size()];
    const moment = await target.recording.worker.ask("moment", {
      moment: target.moment,
      density: density(),
      window: {
        size,
        camera: this.userCamera,
        isDark: darkTheme.matches,
        bearing: this.frame?.moment.picture.bearing ?? null,
        glide: this.glide(),
      },
    });
    if (moment) this.showFrame({ moment, size }, target);
  }

  private glide(): number {
    const now = performance.now();
    const passed = this.frame?.moment.picture.isGliding ? now - this.requestedAt : FRAME_MS;
    this.requestedAt = now;
    return reducedMotion.matches ? 1 : 1 - Math.exp(-passed / GLIDE_MS);
  }

  private showFrame(frame: Frame, target: ViewTarget): void {
    const { world, picture } = frame.moment;
    if (this.userCamera && world !== this.frame?.moment.world) {
      picture.bitmap.close();
      this.fit();
      return;
    }
    this.frame?.moment.picture.bitmap.close();
    this.frame = frame;
    this.repaintSoon();
    this.onFrame(frame.moment, target);
    if (picture.isGliding) requestAnimationFrame(() => this.refresh());
  }

  private repaintSoon(): void {
    if (this.isRepaintPending) return;
    this.isRepaintPending = true;
    requestAnimationFrame(() => {
      this.isRepaintPending = false;
      this.repaint();
    });
  }

  private repaint(): void {
    const [camera, context] = [this.camera(), this.canvas.getContext("2d")];
    if (!camera || !context || !this.frame) return;
    const size = this.size();
    const [width, height] = [Math.round(size.x * density()), Math.round(size.y * density())];
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
    context.resetTransform();
    context.clearRect(0, 0, width, height);

    const scale = density() / camera.pixel;
    const toCanvas = ({ x, y }: Vec2): [number, number] => [
      width / 2 + (x - camera.centre.x) * scale,
      height / 2 + (y - camera.centre.y) * scale,
    ];
    const { bitmap, camera: drawn } = this.frame.moment.picture;
    const [x, y] = toCanvas(drawn.centre);
    const stretch = (scale * drawn.pixel * this.frame.size.x) / bitmap.width;
    const [drawnWidth, drawnHeight] = [bitmap.width * stretch, bitmap.height * stretch];
    context.imageSmoothingEnabled = false;
    context.drawImage(
      bitmap,
      Math.round(x - drawnWidth / 2),
      Math.round(y - drawnHeight / 2),
      drawnWidth,
      drawnHeight,
    );

    context.beginPath();
    for (const corner of this.outline) context.lineTo(...toCanvas(corner));
    context.closePath();
    context.lineWidth = 2 * density();
    context.strokeStyle = darkTheme.matches ? "#e8eaee" : "#1f2937";
    context.stroke();
  }
}

function density(): number {
  return Math.min(devicePixelRatio, MAX_DENSITY);
}
