// The page's state machine, without a browser. The workers are fakes that reply only when a test
// tells them to, so each test fixes one order of events.

import { expect, test } from "@playwright/test";
import { Engine } from "../src/engine/engine";
import type { Source } from "../src/engine/state";
import { type Ask, type WorkerPort, Workers } from "../src/engine/workers";
import type { Params, Reply, RequestName, Summary, Update } from "../src/protocol";

interface Request<Name extends RequestName = RequestName> {
  worker: FakeWorker;
  name: Name;
  params: Params<Name>;
  resolve(reply: Reply<Name> | undefined): void;
  onUpdate?: (update: Update) => void;
}

/** Lets all promises that can settle do so. */
const settle = () => new Promise(setImmediate);

class FakeWorker implements WorkerPort {
  isClosed = false;

  constructor(private readonly pending: Set<Request>) {}

  readonly ask: Ask = (name, params, onUpdate) =>
    new Promise((resolve) => {
      if (this.isClosed) resolve(undefined);
      else this.pending.add({ worker: this, name, params, resolve, onUpdate });
    });

  close(): void {
    this.isClosed = true;
    for (const request of [...this.pending].filter(({ worker }) => worker === this)) {
      this.pending.delete(request);
      request.resolve(undefined);
    }
  }
}

function source(script: string): Source {
  return { script: { text: () => script }, input: { text: () => "" }, line: 1 };
}

function summary(moments: number, start = 0, end = moments, more: Partial<Summary> = {}): Summary {
  return {
    outline: {
      moments,
      visualMoments: moments,
      scriptEnd: moments - 1,
      ending: "finished",
      endsEarly: false,
    },
    window: { start, end },
    windowWithFrames: { start, end },
    focus: null,
    entries: [],
    world: "plane",
    choices: null,
    steeringObstacle: null,
    ...more,
  };
}

const PLACE = { pane: "script", from: { line: 2, column: 0 }, to: { line: 2, column: 4 } } as const;
const VIEW: Reply<"view"> = {
  inspection: {
    action: "end",
    statement: null,
    command: null,
    depth: 0,
    stack: [],
    variables: [],
    facts: [],
  },
  map: null,
};

class Page {
  readonly output: string[] = [];
  readonly pending = new Set<Request>();
  readonly engine = new Engine<Source>(
    new Workers(
      () => new FakeWorker(this.pending),
      () => undefined,
    ),
    {
      output: {
        begin: () => this.output.splice(0),
        append: (items) => this.output.push(...items.map(({ text }) => text)),
        end: (remark) => remark && this.output.push(remark),
      },
      mapPosition: ({ from }) => ({ ...from, line: from.line + 1 }),
      chooseLine: () => undefined,
      viewport: () => ({
        viewport: {
          size: { x: 9, y: 9 },
          camera: null,
          walker: null,
          isDark: false,
          bearing: null,
          glide: 1,
        },
        density: 1,
      }),
    },
  );

  async waiting<Name extends RequestName>(name: Name): Promise<Request<Name>[]> {
    await settle();
    return [...this.pending].filter(
      (request): request is Request & Request<Name> => request.name === name,
    );
  }

  /** The one request of this name that is waiting. */
  async request<Name extends RequestName>(name: Name): Promise<Request<Name>> {
    await expect.poll(async () => (await this.waiting(name)).length, name).toBe(1);
    const [request] = await this.waiting(name);
    if (!request) throw new Error(`no ${name} is waiting`);
    return request;
  }

  async reply<Name extends RequestName>(name: Name, reply: Reply<Name>): Promise<Request<Name>> {
    const request = await this.request(name);
    this.pending.delete(request);
    request.resolve(reply);
    await settle();
    return request;
  }

  async record(script: string, recorded: Summary): Promise<void> {
    this.engine.runner.run(source(script));
    await this.reply("answer", { end: null, preview: null, steerableLine: null });
    await this.reply("survey", recorded);
    await this.reply("view", VIEW);
  }

  enter(text: string) {
    const listener = { onStart: () => undefined, onOutput: () => undefined };
    return this.engine.scheduler.enqueue(() => this.engine.entries.enter(text, listener));
  }
}

test("a run is answered, recorded and shown at its end", async () => {
  const page = new Page();
  page.engine.runner.run(source("a"));
  const answer = await page.request("answer");
  answer.onUpdate?.({ kind: "output", items: [{ kind: "remark", text: "hello" }] });
  expect([page.output, page.engine.state.activity?.kind]).toEqual([["hello"], "running"]);
  const end = { work: 7, offset: null, cut: null };
  await page.reply("answer", { end, preview: null, steerableLine: null });
  (await page.request("survey")).onUpdate?.({ kind: "progress", fraction: 0.5 });
  expect(page.engine.state.activity).toEqual({ kind: "recording", progress: 0.5 });
  expect((await page.reply("survey", summary(10))).params.end).toEqual(end);
  expect((await page.reply("view", VIEW)).worker).toBe(answer.worker);
  expect([page.engine.state.shown?.moment, page.engine.state.activity]).toEqual([9, undefined]);
});

test("a preview is on display while another worker records", async () => {
  const page = new Page();
  page.engine.runner.run(source("a"));
  const answer = await page.reply("answer", {
    end: null,
    preview: summary(1),
    steerableLine: null,
  });
  expect((await page.reply("view", VIEW)).worker).toBe(answer.worker);
  expect((await page.reply("survey", summary(10))).worker).not.toBe(answer.worker);
  expect(page.engine.state).toMatchObject({ moment: 9, recording: { extent: "whole" } });
});

test("a run that does not finish is terminated, and only the latest edit runs", async () => {
  const page = new Page();
  for (const script of ["a", "b", "c"]) page.engine.runner.run(source(script));
  const first = await page.request("answer");
  await expect.poll(() => first.worker.isClosed).toBe(true);
  expect((await page.request("answer")).params.script).toBe("c");
});

test("a reply about a recording that has been replaced is discarded", async () => {
  const page = new Page();
  await page.record("a", summary(10));
  page.engine.navigator.jump(3);
  page.engine.runner.run(source("b"), { opening: "end" });
  await page.reply("answer", { end: null, preview: null, steerableLine: null });
  await page.reply("survey", summary(20));
  const { shown } = page.engine.state;
  expect((await page.reply("view", VIEW)).params.request.moment).toBe(3);
  expect(page.engine.state.shown).toBe(shown);
  await page.reply("view", VIEW);
  expect(page.engine.state.shown).toMatchObject({
    moment: 19,
    recording: { job: { script: "b" } },
  });
});

test("dragging the slider keeps one view in flight", async () => {
  const page = new Page();
  await page.record("a", summary(10));
  for (const moment of [1, 2, 3, 4]) {
    page.engine.navigator.jump(moment);
    await settle();
  }
  const views = [await page.reply("view", VIEW), await page.reply("view", VIEW)];
  expect(views.map(({ params }) => params.request.moment)).toEqual([1, 4]);
  expect(page.pending.size).toBe(0);
});

test("steps wait for each other, and a jump discards them", async () => {
  const page = new Page();
  const { navigator } = page.engine;
  await page.record("a", summary(10));
  const steps = [navigator.step(false), navigator.step(false), navigator.step(false)];
  await page.reply("seek", { kind: "found", moment: 8 });
  expect((await page.request("seek")).params.from).toBe(8);
  navigator.jump(2);
  await page.reply("seek", { kind: "found", moment: 7 });
  expect(await Promise.all(steps)).toEqual(["found", "cancelled", "cancelled"]);
  expect(page.engine.state.moment).toBe(2);
});

test("leaving the window refills it in the background, and Stop goes back", async () => {
  const page = new Page();
  const { navigator, runner } = page.engine;
  await page.record("a", summary(9_000_000, 8_990_000));
  navigator.jump(30_000);
  const refill = await page.reply("refill", summary(9_000_000, 25_000, 35_000, { focus: 30_000 }));
  expect((await page.reply("view", VIEW)).worker).toBe(refill.worker);

  navigator.jump(5);
  const stopped = await page.request("refill");
  runner.stop();
  expect(await page.waiting("refill")).toEqual([]);
  expect([stopped.worker.isClosed, refill.worker.isClosed]).toEqual([true, false]);
  expect(page.engine.state).toMatchObject({ moment: 30_000, activity: undefined });
});

test("the window is refilled ahead of need, once, and a far jump supersedes that", async () => {
  const page = new Page();
  await page.record("a", summary(9_000_000, 8_990_000));
  expect(await page.waiting("refill")).toEqual([]);
  for (const moment of [8_991_000, 8_990_500, 8_989_900]) page.engine.navigator.jump(moment);
  const ahead = await page.request("refill");
  expect(ahead.params.focus).toBe(8_991_000);
  page.engine.navigator.jump(7);
  await expect.poll(() => ahead.worker.isClosed).toBe(true);
  expect((await page.request("refill")).params.focus).toBe(7);
});

test("the rest of a short run is recorded after its tail, unless it is edited first", async () => {
  const [quiet, edited] = [new Page(), new Page()];
  edited.engine.subscribe(({ recording, source }) => {
    if (recording && source) edited.engine.runner.edit();
  });
  await edited.record("a", summary(90_000, 80_000));
  await quiet.record("a", summary(90_000, 80_000));
  expect((await quiet.request("refill")).params.focus).toBe(89_999);
  expect(await edited.waiting("refill")).toEqual([]);
});

test("a refill that fails is not tried again until the user moves", async () => {
  const page = new Page();
  await page.record("a", summary(9_000_000, 8_990_000));
  page.engine.navigator.jump(5);
  await page.reply("refill", null);
  expect([await page.waiting("refill"), page.engine.state.activity]).toEqual([[], undefined]);
  page.engine.navigator.jump(6);
  expect((await page.request("refill")).params.focus).toBe(6);
});

test("a search that leaves the window runs again, and wraps around", async () => {
  const page = new Page();
  await page.record("a", summary(9_000_000, 8_990_000));
  const target = { kind: "line", line: 1 } as const;
  const outcome = page.engine.navigator.search(target, true);
  await page.reply("seek", { kind: "missing" });
  const seek = { target, from: null, isForward: true };
  expect((await page.reply("seek", { kind: "outside", seek })).params).toEqual(seek);
  await page.reply("search", 12);
  expect([await outcome, (await page.request("refill")).params.focus]).toEqual(["wrapped", 12]);
});

test("Stop records the run up to where it was last heard from", async () => {
  const page = new Page();
  const end = { work: 999, offset: 4, cut: "stopped" } as const;
  page.engine.runner.run(source("a"));
  (await page.request("answer")).onUpdate?.({ kind: "position", end, running: PLACE });
  page.engine.runner.stop();
  expect([page.output, page.engine.state.stoppedAt?.place]).toEqual([["Stopped."], PLACE]);
  await page.reply("sample", summary(5, 4));
  expect(page.engine.state).toMatchObject({ moment: 4, recording: { extent: "preview" } });
  expect((await page.reply("survey", summary(10))).params.end).toEqual(end);
  expect(page.engine.state).toMatchObject({ moment: 9, stoppedAt: undefined });
});

test("stopping a recording records the beginning, and stopping that gives up", async () => {
  for (const stops of [1, 2]) {
    const page = new Page();
    page.engine.runner.run(source("a"));
    await page.reply("answer", {
      end: { work: 4e8, offset: null, cut: null },
      preview: null,
      steerableLine: null,
    });
    for (let stop = 0; stop < stops; stop++) page.engine.runner.stop();
    const surveys = await page.waiting("survey");
    expect(surveys.map(({ params }) => params.end?.work)).toEqual(stops === 1 ? [1_000_000] : []);
    expect(page.engine.state.activity?.kind).toBe(stops === 1 ? "recording" : undefined);
  }
});

test("the moment is kept through edits, even if one of them fails early", async () => {
  const page = new Page();
  await page.record("a", summary(100));
  page.engine.navigator.jump(40);
  for (const [moments, found, expected] of [
    [2, { kind: "missing" }, 1],
    [150, { kind: "found", moment: 60 }, 60],
  ] as const) {
    page.engine.runner.edit();
    if (moments === 2) await page.reply("anchor", { statement: PLACE, count: 7 });
    page.engine.runner.run(source("b"));
    await page.reply("answer", { end: null, preview: null, steerableLine: null });
    await page.reply("survey", summary(moments));
    const { params } = await page.reply("seek", found);
    expect(params.target).toEqual({ kind: "anchor", position: { line: 3, column: 0 }, count: 7 });
    expect(page.engine.state.moment).toBe(expected);
  }
});

test("an entry cancels a refill, which would lose it, and is part of the next", async () => {
  const page = new Page();
  await page.record("a", summary(90_000, 89_999));
  const stale = await page.request("refill");
  const outcome = page.enter("n += 1");
  await page.reply("enter", {
    kind: "done",
    summary: summary(90_002, 90_001, 90_002, { entries: ["n += 1"] }),
    isIndependent: true,
  });
  expect([await outcome, stale.worker.isClosed, page.engine.state.moment]).toEqual([
    "done",
    true,
    90_001,
  ]);
  expect((await page.request("refill")).params.job.entries).toEqual(["n += 1"]);
});

test("an entry at a past moment leaves the display alone", async () => {
  const page = new Page();
  await page.record("a", summary(10));
  page.engine.navigator.jump(4);
  page.engine.viewer.chooseFrame(1);
  const { recording } = page.engine.state;
  const outcome = page.enter("n");
  const asked = await page.reply("enter", { kind: "inThePast" });
  const evaluated = await page.reply("evaluate", true);
  expect(evaluated.params.entry).toMatchObject({ text: "n", frame: { moment: 4, depth: 1 } });
  expect(evaluated.worker).not.toBe(asked.worker);
  expect([await outcome, page.engine.state.recording === recording]).toEqual(["done", true]);
});

test("a stopped entry loses its worker, and the next one waits for a new recording", async () => {
  const page = new Page();
  await page.record("a", summary(10));
  const [first, second] = [page.enter("while true {}"), page.enter("n")];
  await page.request("enter");
  page.engine.runner.stop();
  expect([await first, await page.waiting("enter")]).toEqual(["stopped", []]);
  const refill = await page.reply("refill", summary(10));
  expect((await page.reply("enter", { kind: "unfinished" })).worker).toBe(refill.worker);
  expect(await second).toBe("unfinished");
});

test("playback needs no variables, but pausing does", async () => {
  const page = new Page();
  const { navigator } = page.engine;
  await page.record("a", summary(1000, 0, 1000, { windowWithFrames: { start: 900, end: 1000 } }));
  navigator.play();
  const played = navigator.advance(5);
  expect((await page.reply("seek", { kind: "found", moment: 30 })).params.target).toEqual({
    kind: "changes",
    count: 5,
  });
  await played;
  expect([page.engine.state.moment, await page.waiting("refill")]).toEqual([30, []]);
  navigator.pause();
  expect((await page.request("refill")).params.focus).toBe(30);
});
