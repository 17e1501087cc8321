// The timeline's controls, which select the current moment and the playback speed.

import { find, onClick } from "../dom";
import type { Summary } from "../protocol";

/**
 * Unless the user has chosen a speed, playback takes about this many seconds, or less for a short
 * run.
 */
const SECONDS = 8;
const MIN_SPEED = 4;

export class Player {
  moment = 0;
  onMove: () => void = () => undefined;

  private readonly slider = find("timeline", HTMLInputElement);
  /** Its value is the base-10 logarithm of the moments per second. */
  private readonly speed = find("speed", HTMLInputElement);
  private last = 0;
  private isSpeedChosen = false;
  private animation: number | undefined;

  constructor() {
    onClick("play", () => (this.animation === undefined ? this.play() : this.pause()));
    onClick("earlier", () => this.seek(this.moment - 1));
    onClick("later", () => this.seek(this.moment + 1));
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    this.speed.addEventListener("input", () => {
      this.isSpeedChosen = true;
      this.describeSpeed();
    });
  }

  /** Shows the end of a new recording, or plays it from the beginning. */
  load({ moments, omission }: Summary, autoplay: boolean): void {
    this.last = moments - 1;
    this.slider.max = String(this.last);
    Object.assign(find("omission", HTMLElement), { textContent: omission, hidden: !omission });
    if (!this.isSpeedChosen || autoplay) {
      this.speed.valueAsNumber = Math.log10(Math.max(moments / SECONDS, MIN_SPEED));
      this.isSpeedChosen = false;
      this.describeSpeed();
    }
    if (autoplay) this.play(0);
    else this.seek(this.last);
  }

  /** Shows the number and the action of the moment whose picture has just arrived. */
  describe(moment: number, action: string): void {
    const [at, last] = [moment, this.last].map((number) => number.toLocaleString("en"));
    find("position", HTMLElement).textContent = `${at ?? ""} / ${last ?? ""} ${action}`;
    this.slider.ariaValueText = `${moment} of ${this.last}, ${action}`;
  }

  pause(): void {
    if (this.animation !== undefined) cancelAnimationFrame(this.animation);
    this.animation = undefined;
    this.label("Play", "play");
  }

  private play(from = this.moment < this.last ? this.moment : 0): void {
    this.seek(from);
    this.label("Pause", "pause");
    let exact = from;
    let before: number | undefined;
    const advance = (now: number) => {
      // The elapsed time is capped, so that a tab that was hidden resumes where it was.
      exact += (Math.min(now - (before ?? now), 250) / 1000) * 10 ** this.speed.valueAsNumber;
      before = now;
      if (Math.floor(exact) !== this.moment) this.moveTo(Math.floor(exact));
      if (this.moment < this.last) this.animation = requestAnimationFrame(advance);
      else this.pause();
    };
    this.animation = requestAnimationFrame(advance);
  }

  private seek(moment: number): void {
    this.pause();
    this.moveTo(moment);
  }

  private moveTo(moment: number): void {
    this.moment = Math.max(0, Math.min(moment, this.last));
    this.slider.valueAsNumber = this.moment;
    this.onMove();
  }

  private label(name: string, icon: string): void {
    const button = find("play", HTMLButtonElement);
    button.ariaLabel = button.title = name;
    button.querySelector("use")?.setAttribute("href", `#icon-${icon}`);
  }

  private describeSpeed(): void {
    const speed = Number((10 ** this.speed.valueAsNumber).toPrecision(2));
    this.speed.ariaValueText = this.speed.title = `${speed.toLocaleString("en")} moments a second`;
  }
}
