// Generated from `src/page/protocol.rs`. To update it: INSTA_UPDATE=always cargo test --lib protocol

/**
 * A moment, as a statement and the number of its moments that came before.
 */
export type Anchor = { statement: PaneRange, count: number, };

export type AnimationRequest = { job: Job, outline: Outline, };

export type AnswerResult = {
/**
 * Null for a world file, which does a run for each line of its input.
 */
end: RunEnd | null,
/**
 * If this is set, the worker now has a recording of just the final picture.
 */
preview: Summary | null,
/**
 * For a world file, the first line of the input whose walk has not ended.
 */
steerableLine: number | null, };

export type ArrowKey = "ArrowUp" | "ArrowRight" | "ArrowDown" | "ArrowLeft";

export type Brush = { label: string, isWall: boolean,
/**
 * Whether the script names the label and at most one cell has it, as with a start or a
 * goal. Drawing then moves it.
 */
isUnique: boolean, };

export type Camera = { centre: Vec2,
/**
 * The size of a pixel in page units.
 */
pixel: number, };

/**
 * Names a cell in any run of the script. It is a string because the page only passes it back, and
 * would round a large coordinate.
 */
export type CellKey = string;

/**
 * One of the world's commands, as the page offers it.
 */
export type CommandChoice = { text: string, meaning: string | null, key: ArrowKey | null, };

export type CompletionRequest = {
/**
 * The text on each side of the cursor.
 */
before: string, after: string, frame: FrameId, };

export type Completions = {
/**
 * How many UTF-16 units of the word have been typed.
 */
typed: number, words: Array<string>, };

/**
 * The position and rotation of one cell in the unit disc, which determine those of all the others.
 */
export type DiscPosition = { cell: number, centre: Vec2, turns: number, };

/**
 * Why the moments of the script end.
 */
export type Ending = "finished" | "failed" | "stopped" | "tooLong";

export type Entry = { text: string, frame: FrameId,
/**
 * Whether it continues the last entry of the run, and so takes its place.
 */
replacesLast: boolean, };

export type EntryPair = { previous: string, next: string, };

export type EntryResult = { "kind": "unfinished" } | { "kind": "inThePast" } | { "kind": "done", summary: Summary,
/**
 * Whether the last entry of the run would do the same after any other route.
 */
isIndependent: boolean, };

export type Evaluation = { job: Job, outline: Outline, entry: Entry, };

export type Extension = { "kind": "route", route: string, } | { "kind": "refused", reason: string, };

export type Figure = { "shape": "path", class: string,
/**
 * SVG path data.
 */
pieces: Array<string>, fill: string, stroke: string, width: number, dash: number | null, } | { "shape": "disc", class: string, centre: Vec2, radius: number, fill: string, stroke: string, width: number, } | { "shape": "texts", class: string, size: number, fill: string, texts: Array<TextItem>, };

/**
 * A frame of the call stack at a moment.
 */
export type FrameId = { moment: number,
/**
 * Null for the running frame.
 */
depth: number | null, };

export type Inspection = { action: string,
/**
 * What to highlight in the editors.
 */
statement: PaneRange | null, command: PaneRange | null,
/**
 * The depth of the chosen frame.
 */
depth: number,
/**
 * Innermost first. This and the variables are empty if the moment's frames are not recorded.
 */
stack: Array<StackFrame>, variables: Array<ValueRow>, facts: Array<ValueRow>, };

export type Job = { script: string, input: string,
/**
 * For a world file, the line of the input to record, from 1.
 */
line: number,
/**
 * The entries made in the console after the run.
 */
entries: Array<string>, };

export type Lead = { pointer: Pointer,
/**
 * Whether to write a console entry, rather than extend the line of the input.
 */
isForConsole: boolean, };

export type MapView = {
/**
 * Differs between two maps unless the same zoom suits both.
 */
identity: string, version: string, picture: ViewportPicture, palette: Palette,
/**
 * Describes the selected cell, if this world has it.
 */
selected: string | null, };

export type MomentView = { inspection: Inspection,
/**
 * Null if no picture is wanted, or if the page has it.
 */
map: MapView | null, };

/**
 * What printed the lines of some text.
 */
export type Origin = { "kind": "script", firstLine: number, } | { "kind": "routes", inputLines: Array<number>, };

/**
 * What a survey finds out about a run, and each later replay needs.
 */
export type Outline = { moments: number,
/**
 * How many of them change the picture.
 */
visualMoments: number,
/**
 * The script's last moment. Those of console entries come after it.
 */
scriptEnd: number, ending: Ending,
/**
 * Whether a limit ended the replay well before the cut that it was to reach.
 */
endsEarly: boolean, };

export type OutputItem = { "kind": "printed", text: string, origin: Origin, } | { "kind": "remark", text: string, } | { "kind": "report", isError: boolean, text: string, places: Array<PaneRange>, } | { "kind": "download", name: string, text: string, };

export type Painting = { edits: Array<TextEdit>,
/**
 * The label that a unique one now covers. It comes back when that moves on.
 */
covered: string | null, };

export type Palette = { "kind": "brushes", brushes: Array<Brush>, isBlank: boolean, } | { "kind": "refused", reason: string, };

export type PaneName = "script" | "input";

export type PanePosition = {
/**
 * Counted from 1.
 */
line: number,
/**
 * In UTF-16 units, from 0.
 */
column: number, };

export type PaneRange = { pane: PaneName, from: PanePosition, to: PanePosition, };

export type PointedCell = { key: CellKey, text: string, outline: Array<Vec2>, };

/**
 * A point in the picture of a moment.
 */
export type Pointer = { moment: number, bearing: DiscPosition | null, spot: Vec2, };

export type Raster = {
/**
 * The top left corner.
 */
corner: Vec2,
/**
 * The width of a dot.
 */
pitch: number, columns: number, rows: number,
/**
 * Each colour, with the character that encodes it in `dots`.
 */
colours: Array<[string, string]>,
/**
 * One character for each dot, row by row.
 */
dots: string, };

export type Refill = { job: Job, outline: Outline, focus: number, };

/**
 * The parameter and the reply of each request.
 */
export type Requests = {
/**
 * Runs a script for its output. The reply is null if it does not compile.
 */
answer: [Job, AnswerResult | null],
/**
 * Counts the moments of a run, and records the last ones.
 */
survey: [Survey, Summary | null],
/**
 * Records one earlier moment of the statement at which a long run was cut short.
 */
sample: [Survey, Summary | null],
/**
 * Records the moments around a given one.
 */
refill: [Refill, Summary | null],
/**
 * Finds a moment for which `seek` replied `outside`.
 */
search: [Search, number | null],
/**
 * Runs a console entry on a copy of the state at a moment. The result is sent as output.
 */
evaluate: [Evaluation, boolean],
/**
 * The animated SVG of the whole run, or null if it is too large.
 */
animation: [AnimationRequest, string | null], view: [ViewRequest, MomentView | null], svg: [number, string | null], point: [Pointer, PointedCell | null], seek: [Seek, SeekResult | null],
/**
 * Describes a moment in terms that still apply after an edit.
 */
anchor: [number, Anchor | null], paint: [Stroke, Painting | null],
/**
 * Extends a route by one command.
 */
steer: [Steer, Extension | null],
/**
 * Extends the recorded route to a cell.
 */
lead: [Lead, Extension | null], enter: [Entry, EntryResult | null],
/**
 * Whether the next entry starts with an `else` or a `{` that belongs to the previous one.
 */
continues: [EntryPair, boolean | null], complete: [CompletionRequest, Completions | null],
/**
 * Passes one message to the language server, and returns those that it sends.
 */
language: [string, Array<string>], };

/**
 * How far the first run of a script got.
 */
export type RunEnd = { work: number,
/**
 * The byte of the script that was running, if the run was cut short there.
 */
offset: number | null,
/**
 * Set if Stop or a limit cut the run short, which a replay must imitate.
 */
cut: Ending | null, };

export type Search = { job: Job, outline: Outline, seek: Seek, };

export type Seek = { target: Target,
/**
 * The search starts beside this moment, or else at one end of the run.
 */
from: number | null, isForward: boolean, };

export type SeekResult = { "kind": "found", moment: number, } | { "kind": "missing" } | { "kind": "outside", seek: Seek, };

export type StackFrame = { depth: number, title: string,
/**
 * Null in a built-in world or a console entry.
 */
statement: PaneRange | null, };

export type Steer = { route: string,
/**
 * The index of a command among the choices.
 */
choice: number, };

/**
 * Part of a drag with a brush.
 */
export type Stroke = { pointers: Array<Pointer>, brush: Brush,
/**
 * From the reply to the previous stroke of the drag.
 */
covered: string | null, };

export type Summary = { outline: Outline,
/**
 * The moments that can be shown, and those of them that have a call stack and variables.
 */
window: { start: number, end: number, }, windowWithFrames: { start: number, end: number, },
/**
 * The moment that the window was recorded for, if any.
 */
focus: number | null,
/**
 * The console entries that are part of the run.
 */
entries: Array<string>, world: string,
/**
 * Null unless the script is a world file.
 */
choices: Array<CommandChoice> | null,
/**
 * Why the walk cannot be steered.
 */
steeringObstacle: string | null, };

export type Survey = { job: Job, end: RunEnd | null,
/**
 * Whether to record the whole run if it fits. Recording only its tail is faster.
 */
isFromStart: boolean, };

export type Target = { "kind": "step" } | { "kind": "over", depth: number | null, } | { "kind": "changes", count: number, } | { "kind": "line", line: number, } | { "kind": "cell", cell: CellKey, } | { "kind": "output", line: number, } | { "kind": "anchor", position: PanePosition, count: number, };

export type TextEdit = { place: PaneRange, text: string, };

export type TextItem = {
/**
 * The centre of the text's baseline.
 */
spot: Vec2, size: number, text: string, };

export type Update = { "kind": "output", items: Array<OutputItem>, } | { "kind": "position", end: RunEnd, running: PaneRange | null, } | { "kind": "progress", fraction: number | null, };

export type ValueRow = {
/**
 * The same value has the same id at every moment.
 */
id: string,
/**
 * How many rows this one is nested in.
 */
level: number, name: string, text: string, length: string | null, isChanged: boolean,
/**
 * Null if it cannot be unfolded.
 */
isUnfolded: boolean | null,
/**
 * Set for a cell and for a walker.
 */
cell: CellKey | null, };

/**
 * A point or a vector on the page. `y` increases downwards.
 */
export type Vec2 = { x: number, y: number, };

export type ViewRequest = { moment: number,
/**
 * The depth of the chosen frame. Null chooses the running one.
 */
depth: number | null,
/**
 * The ids of the values that are unfolded, and of the one whose cells are outlined.
 */
unfolded: Array<string>, marked: string | null,
/**
 * Another cell to outline.
 */
selected: CellKey | null,
/**
 * Null if no picture is wanted.
 */
viewport: Viewport | null,
/**
 * The version of the map that the page has from this recording. It is not drawn again.
 */
knownVersion: string | null, };

export type Viewport = {
/**
 * In pixels.
 */
size: Vec2,
/**
 * `None` fits the world to the viewport.
 */
camera: Camera | null,
/**
 * Where the walker was in the previous picture. If it has moved, the camera follows it.
 */
walker: Vec2 | null, isDark: boolean,
/**
 * The position of the hyperbolic disc in the previous picture. `glide` is the fraction by
 * which it moves towards the walker.
 */
bearing: DiscPosition | null, glide: number, };

export type ViewportPicture = { camera: Camera,
/**
 * Drawn under the figures.
 */
raster: Raster | null, figures: Array<Figure>, bearing: DiscPosition | null, isGliding: boolean, caption: string, walker: Vec2,
/**
 * The outline of each cell that was asked for, if it is laid out.
 */
outlines: Array<Array<Vec2>>, };
