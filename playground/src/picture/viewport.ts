// The canvas. A worker draws each picture; until the next has come, the last one is moved and scaled.

import { darkTheme, find, reducedMotion } from "../dom";
import type { Recording } from "../engine/runner";
import type { Camera, Moment, Pointer, Spot } from "../protocol";
import { coalesced } from "./coalesced";

/** The disc glides about two thirds of its way in this time. */
const GLIDE_MS = 130;
const FRAME_MS = 16;
/** The least and the most units of the picture in a pixel. */
const CLOSEST = 0.02;
const FURTHEST = 100_000;
const MOST_DENSITY = 2;

interface Frame {
  moment: Moment;
  size: Spot;
}

export interface Subject {
  recording: Recording;
  moment: number;
}

export class Viewport {
  readonly canvas = find("picture", HTMLCanvasElement);
  onFrame: (moment: Moment, subject: Subject) => void = () => undefined;

  private subject: Subject | undefined;
  private frame: Frame | undefined;
  /** Without one, the library fits the world. */
  private chosen: Camera | null = null;
  private outline: Spot[] = [];
  private readonly refresh = coalesced(() => this.askForFrame());
  private isRepaintDue = false;
  private askedAt = 0;

  constructor() {
    new ResizeObserver(() => this.refresh()).observe(this.canvas);
    darkTheme.addEventListener("change", () => this.refresh());
  }

  show(subject: Subject): void {
    this.subject = subject;
    this.refresh();
  }

  dim(isDimmed: boolean): void {
    this.canvas.classList.toggle("stale", isDimmed);
  }

  fit(): void {
    this.chosen = null;
    this.refresh();
  }

  /** By so many CSS pixels. */
  pan(by: Spot): void {
    const camera = this.camera();
    if (!camera) return;
    const { centre, pixel } = camera;
    this.look({ centre: { x: centre.x - by.x * pixel, y: centre.y - by.y * pixel }, pixel });
  }

  /** What lies `about` a point of the canvas stays there. */
  zoom(factor: number, about = this.middle()): void {
    const camera = this.camera();
    if (!camera) return;
    const pixel = Math.max(
      CLOSEST,
      Math.min(camera.pixel / factor, Math.max(FURTHEST, camera.pixel)),
    );
    const [fixed, middle] = [this.spotAt(about, camera), this.middle()];
    const x = fixed.x - (about.x - middle.x) * pixel;
    const y = fixed.y - (about.y - middle.y) * pixel;
    this.look({ centre: { x, y }, pixel });
  }

  pointerAt(point: Spot): Pointer | undefined {
    const camera = this.camera();
    if (!camera || !this.subject || !this.frame) return undefined;
    const { bearing } = this.frame.moment.picture;
    return { moment: this.subject.moment, bearing, spot: this.spotAt(point, camera) };
  }

  highlight(outline: Spot[]): void {
    this.outline = outline;
    this.repaintSoon();
  }

  private camera(): Camera | undefined {
    return this.chosen ?? this.frame?.moment.picture.camera;
  }

  private size(): Spot {
    return { x: this.canvas.clientWidth, y: this.canvas.clientHeight };
  }

  private middle(): Spot {
    const { x, y } = this.size();
    return { x: x / 2, y: y / 2 };
  }

  private spotAt(point: Spot, { centre, pixel }: Camera): Spot {
    const middle = this.middle();
    return {
      x: centre.x + (point.x - middle.x) * pixel,
      y: centre.y + (point.y - middle.y) * pixel,
    };
  }

  private look(camera: Camera): void {
    this.chosen = camera;
    this.repaintSoon();
    this.refresh();
  }

  private async askForFrame(): Promise<void> {
    if (!this.subject) return;
    const [subject, size] = [this.subject, this.size()];
    const moment = await subject.recording.channel.ask("moment", {
      moment: subject.moment,
      density: density(),
      window: {
        size,
        camera: this.chosen,
        isDark: darkTheme.matches,
        bearing: this.frame?.moment.picture.bearing ?? null,
        glide: this.glide(),
      },
    });
    if (moment) this.take({ moment, size }, subject);
  }

  private glide(): number {
    const now = performance.now();
    const passed = this.frame?.moment.picture.isGliding ? now - this.askedAt : FRAME_MS;
    this.askedAt = now;
    return reducedMotion.matches ? 1 : 1 - Math.exp(-passed / GLIDE_MS);
  }

  private take(frame: Frame, subject: Subject): void {
    const { world, picture } = frame.moment;
    if (this.chosen && world !== this.frame?.moment.world) {
      picture.bitmap.close();
      this.fit();
      return;
    }
    this.frame?.moment.picture.bitmap.close();
    this.frame = frame;
    this.repaintSoon();
    this.onFrame(frame.moment, subject);
    if (picture.isGliding) requestAnimationFrame(() => this.refresh());
  }

  private repaintSoon(): void {
    if (this.isRepaintDue) return;
    this.isRepaintDue = true;
    requestAnimationFrame(() => {
      this.isRepaintDue = false;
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
    const place = ({ x, y }: Spot): [number, number] => [
      width / 2 + (x - camera.centre.x) * scale,
      height / 2 + (y - camera.centre.y) * scale,
    ];
    const { bitmap, camera: drawn } = this.frame.moment.picture;
    const [x, y] = place(drawn.centre);
    const stretch = (scale * drawn.pixel * this.frame.size.x) / bitmap.width;
    const [wide, high] = [bitmap.width * stretch, bitmap.height * stretch];
    context.imageSmoothingEnabled = false;
    context.drawImage(bitmap, Math.round(x - wide / 2), Math.round(y - high / 2), wide, high);

    context.beginPath();
    for (const corner of this.outline) context.lineTo(...place(corner));
    context.closePath();
    context.lineWidth = 2 * density();
    context.strokeStyle = darkTheme.matches ? "#e8eaee" : "#1f2937";
    context.stroke();
  }
}

function density(): number {
  return Math.min(devicePixelRatio, MOST_DENSITY);
}
