// The date slider of a graph or a map, with its buttons.

const PLAY_MILLISECONDS = 15000;

// What `changes` say at a stop. Every verdict comes from the server; none is worked out here.
export const verdictAt = (changes, stop) => (stop === null ? "" : (changes.findLast(([from]) => from <= stop)?.[1] ?? ""));

// `show(stop)` draws an index of `stops`, or all times for null. `moved(text)` follows each move that
// the user makes, and `settled()` the last of a run. It returns a function that takes new `dates`.
export function openSlider(controls, dates, show, { moved, settled }) {
  const slider = controls.querySelector("[type=range]");
  const play = controls.querySelector("[data-play]");
  let stops = [];
  let timer = null;

  function set(stop) {
    show(stop);
    slider.value = stop ?? slider.max;
    slider.classList.toggle("is-idle", stop === null);
    slider.setAttribute("aria-valuetext", stops[stop] ?? "All times");
  }

  function move(stop) {
    set(stop);
    moved(stops[stop] ?? "");
  }

  function setPlaying(isPlaying) {
    clearInterval(timer);
    timer = isPlaying ? setInterval(advance, Math.min(400, PLAY_MILLISECONDS / stops.length)) : null;
    play.setAttribute("aria-pressed", isPlaying);
    play.firstElementChild.textContent = isPlaying ? "pause" : "play_arrow";
  }

  function settle() {
    if (play) setPlaying(false);
    settled?.();
  }

  function advance() {
    if (slider.value === slider.max || !slider.isConnected) settle();
    else move(slider.valueAsNumber + 1);
  }

  play?.addEventListener("click", () => {
    if (timer) return settle();
    if (slider.value === slider.max) move(0);
    setPlaying(true);
  });
  slider.addEventListener("input", () => move(slider.valueAsNumber));
  slider.addEventListener("change", settle);
  controls.querySelector("[data-all-times]").addEventListener("click", () => {
    move(null);
    settle();
  });
  const reset = (given) => {
    ({ stops } = given);
    slider.max = stops.length - 1;
    set(given.chosen);
  };
  reset(dates);
  return reset;
}
