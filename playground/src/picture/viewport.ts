// The picture's canvas and camera. A worker draws each frame. Until the next one arrives, the
// previous frame is moved and scaled.

import { darkTheme, find, reducedMotion } from "../dom";
import type { ViewSurface } from "../engine/viewer";
import type { Camera, PaintedView, Pointer, Vec2 } from "../protocol";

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
/** A smaller cell is marked by a ring of this radius instead of its outline. */
const MIN_OUTLINE_PIXELS = 5;

type MapView = NonNullable<PaintedView["map"]>;

interface Frame extends MapView {
  moment: number;
  size: Vec2;
}

export class Viewport {
  readonly canvas = find("picture", HTMLCanvasElement);

  private frame: Frame | undefined;
  /**
   * The camera after the user has panned or zoomed. If null, the library fits the world to the
   * canvas.
   */
  private userCamera: Camera | null = null;
  /** What the latest request asked for, and when. */
  private requested = { camera: this.userCamera, size: { x: 0, y: 0 }, at: 0 };
  private outline: Vec2[] = [];
  private isRepaintPending = false;

  /** `refresh` asks for a new frame. */
  constructor(private readonly refresh: () => void) {
    new ResizeObserver(refresh).observe(this.canvas);
    darkTheme.addEventListener("change", refresh);
  }

  /** Describes the next frame that is wanted. */
  request(): ReturnType<ViewSurface["viewport"]> {
    const [picture, now] = [this.frame?.picture, performance.now()];
    const passed = picture?.isGliding ? now - this.requested.at : FRAME_MS;
    const { camera, size } = (this.requested = {
      camera: this.userCamera,
      size: this.size(),
      at: now,
    });
    const viewport = {
      size,
      camera,
      walker: picture?.walker ?? null,
      isDark: darkTheme.matches,
      bearing: picture?.bearing ?? null,
      glide: reducedMotion.matches ? 1 : 1 - Math.exp(-passed / GLIDE_MS),
    };
    return { viewport, density: density() };
  }

  /** Shows the reply to the latest request. */
  show(map: MapView, moment: number): void {
    const { picture } = map;
    if (picture === this.frame?.picture) {
      this.frame.moment = moment;
      return;
    }
    if (this.requested.camera && map.identity !== this.frame?.identity) {
      picture.bitmap.close();
      this.fit();
      return;
    }
    // The library moves the camera when it follows the walker.
    if (this.userCamera && this.userCamera === this.requested.camera)
      this.userCamera = picture.camera;
    this.frame?.picture.bitmap.close();
    this.frame = { ...map, moment, size: this.requested.size };
    this.repaintSoon();
    if (picture.isGliding) requestAnimationFrame(this.refresh);
  }

  clear(): void {
    this.frame?.picture.bitmap.close();
    this.frame = undefined;
    this.canvas.width = 0;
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
    if (!camera || !this.frame) return undefined;
    const { bearing } = this.frame.picture;
    return { moment: this.frame.moment, bearing, spot: this.toPicture(point, camera) };
  }

  highlight(outline: Vec2[]): void {
    this.outline = outline;
    this.repaintSoon();
  }

  private camera(): Camera | undefined {
    return this.userCamera ?? this.frame?.picture.camera;
  }

  private size(): Vec2 {
    return { x: this.canvas.clientWidth, y: this.canvas.clientHeight };
  }

  middle(): Vec2 {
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
    const { bitmap, camera: drawn } = this.frame.picture;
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

    const stroke = (outlines: Vec2[][], width: number, colour: string) => {
      context.beginPath();
      for (const outline of outlines) {
        const corners = outline.map(toCanvas);
        const [x = 0, y = 0] = corners[0] ?? [];
        const radius = MIN_OUTLINE_PIXELS * density();
        if (corners.length > 0 && corners.every(([u, v]) => Math.hypot(u - x, v - y) < radius)) {
          context.moveTo(x + radius, y);
          context.arc(x, y, radius, 0, 2 * Math.PI);
        } else {
          corners.forEach((corner, index) => context[index === 0 ? "moveTo" : "lineTo"](...corner));
        }
        context.closePath();
      }
      Object.assign(context, {
        lineWidth: width * density(),
        strokeStyle: colour,
        lineJoin: "round",
      });
      context.stroke();
    };
    const { outlines } = this.frame.picture;
    stroke(outlines, 5, darkTheme.matches ? "#16191e" : "#ffffff");
    stroke(outlines, 2.5, darkTheme.matches ? "#f0abfc" : "#a21caf");
    stroke([this.outline], 2, darkTheme.matches ? "#e8eaee" : "#1f2937");
  }
}

function density(): number {
  return Math.min(devicePixelRatio, MAX_DENSITY);
}
