// Paints the figures that the Rust library has laid out. It contains no geometry of worlds.

import type { Figure, Raster, Vec2, ViewportPicture } from "../protocol";

const FONT = '"DejaVu Sans", Verdana, sans-serif';

type Context = OffscreenCanvasRenderingContext2D;

function contextOf(width: number, height: number): Context {
  const canvas = new OffscreenCanvas(Math.max(1, width), Math.max(1, height));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser has no canvas for a worker");
  return context;
}

/** `size` is in CSS pixels, each of which is `density` pixels wide. */
export function paint(
  { camera, raster, figures }: Pick<ViewportPicture, "camera" | "raster" | "figures">,
  size: Vec2,
  density: number,
): ImageBitmap {
  const context = contextOf(Math.round(size.x * density), Math.round(size.y * density));
  const scale = density / camera.pixel;
  context.translate(context.canvas.width / 2, context.canvas.height / 2);
  context.scale(scale, scale);
  context.translate(-camera.centre.x, -camera.centre.y);
  context.lineCap = context.lineJoin = "round";
  context.textAlign = "center";
  if (raster) paintRaster(context, raster);
  for (const figure of figures) {
    if (figure.shape === "texts") paintTexts(context, figure);
    else paintShape(context, figure);
  }
  return context.canvas.transferToImageBitmap();
}

function paintRaster(
  context: Context,
  { corner, pitch, columns, rows, colours, dots }: Raster,
): void {
  const palette = new Uint32Array(128);
  const bytes = new DataView(palette.buffer);
  for (const [code, colour] of colours) {
    bytes.setUint32(4 * code.charCodeAt(0), parseInt(`${colour.slice(1)}ff`, 16));
  }
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let dot = 0; dot < pixels.length; dot++) pixels[dot] = palette[dots.charCodeAt(dot)] ?? 0;
  const source = contextOf(columns, rows);
  source.putImageData(image, 0, 0);
  // Smooth the raster only if its dots are under two pixels wide. Larger dots keep sharp edges.
  context.imageSmoothingEnabled = pitch * context.getTransform().a < 2;
  context.drawImage(source.canvas, corner.x, corner.y, columns * pitch, rows * pitch);
}

function paintShape(context: Context, figure: Figure & { shape: "path" | "disc" }): void {
  let paths = [new Path2D()];
  if (figure.shape === "path") paths = figure.pieces.map((data) => new Path2D(data));
  else paths[0]?.arc(figure.centre.x, figure.centre.y, figure.radius, 0, 2 * Math.PI);
  context.setLineDash(figure.shape === "path" && figure.dash ? [figure.dash] : []);
  context.lineWidth = figure.width;
  for (const path of paths) {
    if (figure.fill !== "none") {
      context.fillStyle = figure.fill;
      context.fill(path);
    }
    if (figure.stroke !== "none") {
      context.strokeStyle = figure.stroke;
      context.stroke(path);
    }
  }
}

/** Text is drawn in pixel coordinates, because browsers round font sizes and enforce a minimum. */
function paintTexts(context: Context, { fill, texts }: Figure & { shape: "texts" }): void {
  const { a: scale, e: left, f: top } = context.getTransform();
  context.save();
  context.resetTransform();
  context.fillStyle = fill;
  let fontSize = 0;
  for (const { spot, size, text } of texts) {
    if (size !== fontSize) context.font = `${size * scale}px ${FONT}`;
    fontSize = size;
    context.fillText(text, left + spot.x * scale, top + spot.y * scale);
  }
  context.restore();
}
