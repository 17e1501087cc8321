// The messages between the page and its workers. The Rust side of this protocol is in `src/page`.

export type PaneName = "script" | "input";

/** Lines count from 1, and columns in UTF-16 units from 0. */
export interface PanePosition {
  line: number;
  column: number;
}

export interface PaneRange {
  pane: PaneName;
  from: PanePosition;
  to: PanePosition;
}

export interface Job {
  script: string;
  input: string;
  line: number;
  entries?: string[];
  isStopped?: boolean;
}

export type OutputItem =
  | { kind: "printed" | "remark"; text: string }
  | { kind: "report"; severity: "error" | "warning"; text: string; places: PaneRange[] }
  | { kind: "download"; name: string; text: string };

/** A command of the world, and the arrow key that is bound to it. */
export interface SteeringChoice {
  text: string;
  meaning: string | null;
  key: string | null;
}

export interface Summary {
  moments: number;
  omission: string;
  world: string;
  /** Null unless the script is a world file. */
  choices: SteeringChoice[] | null;
}

export interface Vec2 {
  x: number;
  y: number;
}

export interface Camera {
  centre: Vec2;
  /** The size of a CSS pixel in the units of the picture. */
  pixel: number;
}

/** The position of the hyperbolic disc. It is opaque to the page, which only sends it back. */
export type DiscPosition = object;

export interface View {
  size: Vec2;
  camera: Camera | null;
  isDark: boolean;
  bearing: DiscPosition | null;
  glide: number;
}

interface Style {
  fill: string;
  stroke: string;
  width: number;
}

export type Figure =
  | (Style & { shape: "path"; pieces: string[]; dash: number | null })
  | (Style & { shape: "disc"; centre: Vec2; radius: number })
  | { shape: "texts"; fill: string; texts: { spot: Vec2; size: number; text: string }[] };

export interface Raster {
  corner: Vec2;
  pitch: number;
  columns: number;
  rows: number;
  colours: [sign: string, colour: string][];
  dots: string;
}

export interface Drawing {
  camera: Camera;
  raster: Raster | null;
  figures: Figure[];
}

export interface Brush {
  label: string;
  isWall: boolean;
  isUnique: boolean;
}

export type NamedValue = [name: string, value: string];

interface MomentWith<Content> {
  world: string;
  action: string;
  picture: Content & {
    camera: Camera;
    bearing: DiscPosition | null;
    isGliding: boolean;
    caption: string;
  };
  /** Null unless the map is editable. */
  brushes: Brush[] | null;
  facts: NamedValue[];
  variables: NamedValue[];
  statement: PaneRange | null;
  command: PaneRange | null;
}

/**
 * A moment as the library returns it. The worker paints its figures and sends the page a `Moment`.
 */
export type DrawnMoment = MomentWith<Drawing>;
export type Moment = MomentWith<{ bitmap: ImageBitmap }>;

export interface Pointer {
  moment: number;
  bearing: DiscPosition | null;
  spot: Vec2;
}

export interface TextEdit {
  place: PaneRange;
  text: string;
}

/**
 * The parameter and reply types of each request. A worker that has no recording replies with null.
 */
export interface Requests {
  /** The reply says whether the script compiled and ran. */
  answer: [Job, boolean];
  record: [Job, Summary | null];
  moment: [{ moment: number; window: View; density: number }, Moment | null];
  svg: [{ moment: number }, string | null];
  point: [Pointer, { text: string; outline: Vec2[] } | null];
  paint: [{ pointers: Pointer[]; brush: Brush }, TextEdit[] | null];
  steer: [{ route: string; choice: number }, string | null];
  lead: [Pointer, string | null];
  enter: [{ entry: string }, Summary | "unfinished" | null];
  complete: [{ before: string; after: string }, { typed: number; words: string[] } | null];
  language: [{ message: unknown }, unknown[]];
  decode: [{ file: File }, { text: string } | { report: string }];
}

export type RequestName = keyof Requests;
export type WorkerRequest = { [T in RequestName]: { ask: T } & Requests[T][0] }[RequestName];

/** The first message is the module. Requests are answered in order. */
export type ToWorker = WebAssembly.Module | WorkerRequest;
export type FromWorker = { items: OutputItem[] } | { reply: unknown } | { crash: string };
