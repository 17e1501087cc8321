// The messages between the page and its workers: the library's requests, and what a worker adds.

import type * as Library from "./protocol.generated";

export type * from "./protocol.generated";

export type Report = Library.OutputItem & { kind: "report" };

/** A picture after the worker has painted its figures. */
export type PaintedPicture = Omit<Library.ViewportPicture, "raster" | "figures"> & {
  bitmap: ImageBitmap;
};

export interface PaintedView {
  inspection: Library.Inspection;
  map: (Omit<Library.MapView, "picture"> & { picture: PaintedPicture }) | null;
}

/** The parameter and the reply of each request. */
export interface Requests extends Omit<Library.Requests, "view"> {
  /** `density` is the number of device pixels in a CSS pixel. */
  view: [{ request: Library.ViewRequest; density: number }, PaintedView | null];
  decode: [File, { text: string } | { report: string }];
}

export type RequestName = keyof Requests;
export type Params<Name extends RequestName> = Requests[Name][0];
export type Reply<Name extends RequestName> = Requests[Name][1];
export type WorkerRequest = {
  [Name in RequestName]: { name: Name; params: Params<Name> };
}[RequestName];

/** The first message is the module. Requests are answered in order. */
export type ToWorker = WebAssembly.Module | WorkerRequest;
export type FromWorker = { update: Library.Update } | { reply: unknown } | { crash: string };
