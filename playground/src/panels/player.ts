// The timeline's controls: the slider, the steps, and playback at a steady speed.

import { find, onClick } from "../dom";
import { hasPicture, lastMoment } from "../engine/state";
import type { PageEngine, State } from "../page-engine";

/** Unless the user has chosen a speed, playback takes about this many seconds. */
const SECONDS = 8;
/** The limits of that speed. Any faster, the eye cannot follow cells that change all over a map. */
const MIN_SPEED = 4;
const MAX_SPEED = 1000;
/** A tab that was hidden, or a window that was refilled, resumes where it was. */
const MAX_FRAME_MS = 250;

export class Player {
  private readonly slider = find("timeline", HTMLInputElement);
  /** Its value is the base-10 logarithm of the changes per second. */
  private readonly speed = find("speed", HTMLInputElement);
  private isSpeedChosen = false;
  private isAnimating = false;

  constructor(private readonly engine: PageEngine) {
    const { navigator } = engine;
    onClick("play", () => (engine.state.isPlaying ? navigator.pause() : navigator.play()));
    onClick("earlier", () => navigator.step(false));
    onClick("later", () => navigator.step(true));
    onClick("back-over", () => navigator.stepOver(false));
    onClick("step-over", () => navigator.stepOver(true));
    addEventListener("keydown", (event) => {
      const step = { F6: "stepOver", F7: "step" } as const;
      if (
        (event.key !== "F6" && event.key !== "F7") ||
        event.ctrlKey ||
        event.altKey ||
        event.metaKey
      )
        return;
      event.preventDefault();
      void navigator[step[event.key]](!event.shiftKey);
    });
    this.slider.addEventListener("input", () => navigator.jump(this.slider.valueAsNumber));
    this.speed.addEventListener("input", () => {
      this.isSpeedChosen = true;
      this.describeSpeed();
    });
    engine.subscribe((state, before) => this.render(state, before));
  }

  private render(state: State, before: State): void {
    const { recording, moment, shown, isPlaying } = state;
    if (recording && recording.job !== before.recording?.job) this.isSpeedChosen &&= !isPlaying;
    if (recording && recording !== before.recording) {
      const { moments, visualMoments } = recording.summary.outline;
      const speed = (hasPicture(recording) ? visualMoments : moments) / SECONDS;
      this.slider.max = String(lastMoment(recording));
      if (!this.isSpeedChosen)
        this.speed.valueAsNumber = Math.log10(Math.min(Math.max(speed, MIN_SPEED), MAX_SPEED));
      this.describeSpeed();
    }
    if (!recording) {
      Object.assign(this.slider, { max: "0", ariaValueText: null });
      find("position", HTMLElement).textContent = "";
    }
    this.slider.valueAsNumber = moment;
    if (shown && shown !== before.shown) {
      const [last, { action }] = [lastMoment(shown.recording), shown.view.inspection];
      const position = [shown.moment, last]
        .map((number) => number.toLocaleString("en"))
        .join(" / ");
      find("position", HTMLElement).textContent =
        shown.recording.extent === "preview" ? "preview" : `${position} ${action}`;
      this.slider.ariaValueText =
        shown.recording.extent === "preview" ? "preview" : `${shown.moment} of ${last}, ${action}`;
    }
    if (isPlaying !== before.isPlaying) {
      const button = find("play", HTMLButtonElement);
      button.ariaLabel = button.title = isPlaying ? "Pause" : "Play";
      button.querySelector("use")?.setAttribute("href", isPlaying ? "#icon-pause" : "#icon-play");
      if (!this.isAnimating) void this.animate();
    }
  }

  private async animate(): Promise<void> {
    this.isAnimating = true;
    let [due, before] = [0, performance.now()];
    while (this.engine.state.isPlaying) {
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      due += (Math.min(now - before, MAX_FRAME_MS) / 1000) * 10 ** this.speed.valueAsNumber;
      before = now;
      if (due >= 1) await this.engine.navigator.advance(Math.floor(due));
      due %= 1;
    }
    this.isAnimating = false;
  }

  private describeSpeed(): void {
    const speed = Math.round(
      Number((10 ** this.speed.valueAsNumber).toPrecision(2)),
    ).toLocaleString("en");
    const { recording } = this.engine.state;
    const unit = !recording || hasPicture(recording) ? "changes of the picture" : "statements";
    this.speed.ariaValueText = this.speed.title = `${speed} ${unit} a second`;
    find("speed-text", HTMLElement).textContent = `${speed}/s`;
  }
}
