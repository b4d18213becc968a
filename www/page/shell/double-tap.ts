/** A control that vanishes at a tap leaves another under the finger, which the rest of a double tap must not press. */

/** The usual limit of a double click, and a fingertip. */
const DOUBLE_TAP = { ms: 500, px: 30 };

/** The latest tap, unless a key has pressed something since, and the latest that is not to be repeated. */
let latest: MouseEvent | undefined;
let guarded: MouseEvent | undefined;

/** Call it while handling a tap. Taps in the same place that follow at once are then ignored. */
export function ignoreRepeatedTap(): void {
  guarded = latest;
}

function filter(click: MouseEvent): void {
  latest = click.detail > 0 ? click : undefined;
  if (!latest || !guarded || click.timeStamp - guarded.timeStamp > DOUBLE_TAP.ms) return;
  if (Math.hypot(click.clientX - guarded.clientX, click.clientY - guarded.clientY) > DOUBLE_TAP.px) return;
  // Someone who taps a count down quickly may go on for several taps.
  guarded = click;
  click.preventDefault();
  click.stopPropagation();
}

document.addEventListener("click", filter, { capture: true });
