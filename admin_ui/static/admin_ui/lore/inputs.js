// Pickers suggest while one types, and date boxes echo what they understood. Both work in rows added later.
(() => {
  if (window.loreInputs) return;
  window.loreInputs = true;

  const PAUSE_MS = 120;
  const timers = new WeakMap();

  // Answers can overtake each other, so one is used only if the box still holds its question.
  function ask(input, address, use) {
    clearTimeout(timers.get(input));
    timers.set(input, setTimeout(async () => {
      const url = new URL(address, location.href);
      const world = input.form?.querySelector("[name=_world], [name=world]")?.value
        ?? new URLSearchParams(location.search).get("world");
      const question = input.value;
      if (world) url.searchParams.set("world", world);
      url.searchParams.set("q", question.slice(0, 500));
      const answer = await fetch(url, { headers: { Accept: "application/json" } })
        .then((response) => (response.ok ? response.json() : null))
        .catch(() => null);
      if (answer && input.value === question) use(answer);
    }, PAUSE_MS));
  }

  function echo(input) {
    const output = input.parentElement.querySelector("output");
    if (!input.value.trim()) return output.replaceChildren();
    ask(input, input.parentElement.dataset.echo, ({ understood, ok }) => {
      output.textContent = understood;
      output.classList.toggle("is-unread", !ok);
    });
  }

  function suggest(input) {
    ask(input, input.parentElement.dataset.suggest, ({ results }) => {
      close(input);
      if (document.activeElement !== input || !results.length) return;
      const list = Object.assign(document.createElement("ul"), { id: `${input.name}-options`, role: "listbox" });
      list.append(...results.map((result, index) => option(input, result, `${list.id}-${index}`)));
      input.after(list);
      input.setAttribute("aria-controls", list.id);
      input.ariaExpanded = "true";
      // Enter takes the best match, but never makes something new by accident.
      if (input.value && !results[0].id.startsWith("+")) mark(input, list.firstChild);
    });
  }

  function option(input, { id, text, hint }, elementId) {
    const item = Object.assign(document.createElement("li"), { id: elementId, role: "option", textContent: text });
    item.append(" ", Object.assign(document.createElement("small"), { textContent: hint }));
    item.addEventListener("mousedown", (event) => event.preventDefault());
    item.addEventListener("click", () => {
      input.value = text;
      chosen(input).value = id;
      close(input);
      input.dispatchEvent(new Event("change", { bubbles: true }));
    });
    return item;
  }

  const chosen = (input) => input.parentElement.querySelector("[type=hidden]");

  function close(input) {
    input.parentElement.querySelector("ul")?.remove();
    input.ariaExpanded = "false";
    input.removeAttribute("aria-activedescendant");
  }

  function mark(input, item) {
    for (const other of item.parentElement.children) other.ariaSelected = String(other === item);
    input.setAttribute("aria-activedescendant", item.id);
    item.scrollIntoView({ block: "nearest" });
  }

  function steer(input, event) {
    const list = input.parentElement.querySelector("ul");
    const marked = list?.querySelector("[aria-selected=true]");
    if (event.key === "ArrowDown") list ? mark(input, marked?.nextSibling ?? list.firstChild) : suggest(input);
    else if (!list) return;
    else if (event.key === "ArrowUp") mark(input, marked?.previousSibling ?? list.lastChild);
    else if (event.key === "Enter") marked ? marked.click() : close(input);
    else if (event.key === "Escape") close(input);
    else return;
    event.preventDefault();
  }

  function on(type, selector, handle) {
    document.addEventListener(type, (event) => event.target.matches?.(selector) && handle(event.target, event));
  }

  const PICKER = ".lore-picker > input";
  const DATE = ".lore-date > input";
  on("input", PICKER, (input) => {
    chosen(input).value = "";
    // The marked suggestion answered the words as they were.
    input.parentElement.querySelector("[aria-selected=true]")?.removeAttribute("aria-selected");
    suggest(input);
  });
  on("focusin", PICKER, (input) => input.value || suggest(input));
  on("focusout", PICKER, close);
  on("keydown", PICKER, steer);
  on("input", DATE, echo);
  on("focusin", DATE, echo);
})();
