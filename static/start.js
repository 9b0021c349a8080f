// The start screen, and the language and theme of the whole page. This script is part of `index.html`, so it runs
// before the first paint and needs no WebAssembly.
//
// The root element's `data-screen` and `lang` say what to show. This script sets them until the program has started,
// and the program sets them afterwards.
(() => {
  const root = document.documentElement;
  const holder = document.getElementById("start");
  if (!holder) return;

  /**
   * A sandboxed frame and some privacy settings refuse all access to the storage.
   * @param {(storage: Storage) => string | null | void} use
   */
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  /** @param {string} key */
  const recall = (key) => withStorage((storage) => storage.getItem(`joinscope.${key}`));

  /** @param {string} key @param {string} value */
  const remember = (key, value) => withStorage((storage) => storage.setItem(`joinscope.${key}`, value));

  function followAddress() {
    if (window.joinscope) return;
    const parameters = new URLSearchParams(location.hash.slice(1));
    const tags = [parameters.get("lang"), recall("language"), ...navigator.languages];
    const languages = tags.map((tag) => tag?.split("-")[0].toLowerCase());
    root.lang = languages.find((language) => document.getElementById(`start-${language}`)) ?? "en";
    const namesNothing = [...parameters.keys()].every((name) => name === "lang" || name === "book");
    root.dataset.screen = namesNothing || parameters.get("open") === "prepare" ? "start" : "page";
  }

  function switchTheme() {
    const theme = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = theme === "dark" ? "light" : "dark";
    remember("theme", root.dataset.theme);
  }

  /** @returns {{lesson?: string, step?: number, done: string[]}} */
  function progress() {
    const stored = withStorage((storage) => JSON.parse(storage.getItem("joinscope.progress")));
    return { ...stored, done: Array.isArray(stored?.done) ? stored.done : [] };
  }

  /**
   * Marks the finished lessons, and points each track's button at the lesson to do next.
   * @param {HTMLElement} screen
   */
  function showProgress(screen) {
    const { lesson: lastId, step, done } = progress();
    const lessons = [...screen.querySelectorAll(".lesson")];
    const last = lessons.find((lesson) => lesson.dataset.id === lastId);
    const isDone = (lesson) => done.includes(lesson.dataset.id);
    for (const lesson of lessons) {
      lesson.toggleAttribute("data-done", isDone(lesson));
      lesson.setAttribute("aria-current", lesson === last);
    }
    for (const card of screen.querySelectorAll(".track-card")) {
      const mains = [...card.querySelectorAll(".unit > .lesson")];
      const place = mains.findIndex((main) => main.parentElement.contains(last ?? null));
      const isUnfinished = place >= 0 && !isDone(last);
      const next = isUnfinished ? last : [...mains.slice(place + 1), ...mains].find((main) => !isDone(main));
      const begin = card.querySelector(".begin");
      const hasBegun = next && (place >= 0 || mains.some(isDone));
      begin.href = (next ?? mains[0]).hash + (isUnfinished && step > 0 ? `&step=${Number(step)}` : "");
      begin.textContent = hasBegun ? `${begin.dataset.resume}: ${next.lastChild.textContent}` : begin.dataset.start;
      begin.classList.toggle("primary", !last || place >= 0);
      // On a phone the student's track may be far down, so its button is repeated at the top.
      if (place >= 0) {
        const { href, textContent } = begin;
        Object.assign(screen.querySelector(".resume"), { href, textContent, hidden: !hasBegun });
      }
    }
  }

  /**
   * A search ignores case and punctuation, and takes American spellings such as "optimizer".
   * @param {string} text
   */
  const wordsOf = (text) => text.normalize().toLowerCase().replaceAll("iz", "is").match(/[\p{L}\p{N}]+/gu) ?? [];

  /** @param {HTMLElement} screen @param {string} query */
  function search(screen, query) {
    const words = wordsOf(query);
    const score = (lesson) => {
      const own = wordsOf(lesson.dataset.text);
      return words.filter((word) => own.some((ownWord) => ownWord.startsWith(word.replace(/(...)s$/, "$1")))).length;
    };
    // If no lesson has every word, the lessons with the most words are shown, as long as they have at least half.
    const best = Math.max(...[...screen.querySelectorAll(".lesson")].map(score));
    const matches = (lesson) => words.length === 0 || (score(lesson) === best && 2 * best >= words.length);
    screen.toggleAttribute("data-searching", words.length > 0);
    for (const group of screen.querySelectorAll(".tracks, .track-card, li")) {
      group.hidden = ![...group.querySelectorAll(".lesson")].some(matches);
    }
    for (const main of screen.querySelectorAll(".unit > .lesson")) main.toggleAttribute("data-context", !matches(main));
    screen.querySelector(".nothing-found").hidden = !screen.querySelector(".tracks").hidden;
  }

  /** @param {HTMLButtonElement} button */
  function press(button) {
    if (button.dataset.language) {
      remember("language", button.dataset.language);
      location.replace(`#lang=${button.dataset.language}`);
    } else if (button.matches(".more, .all")) {
      const isOpen = button.getAttribute("aria-expanded") === "true";
      const others = button.matches(".all") ? button.parentElement.querySelectorAll(".more") : [];
      for (const each of [button, ...others]) each.setAttribute("aria-expanded", !isOpen);
    }
  }

  /** The screen is kept while a lesson is open, so that a search and the open lists are still there after Back. */
  let screen;

  function draw() {
    if (root.dataset.screen !== "start") {
      if (holder.firstChild) scrollTo(0, 0);
      return holder.replaceChildren();
    }
    if (screen?.lang !== root.lang) {
      screen = document.importNode(document.getElementById(`start-${root.lang}`).content.firstElementChild, true);
    }
    showProgress(screen);
    if (holder.firstChild !== screen) holder.replaceChildren(screen);
  }

  const theme = recall("theme");
  if (theme) root.dataset.theme = theme;
  followAddress();
  draw();

  new MutationObserver(draw).observe(root, { attributeFilter: ["data-screen", "lang"] });
  addEventListener("hashchange", followAddress);
  addEventListener("storage", draw);
  holder.addEventListener("input", ({ target }) => search(holder.firstChild, target.value));
  holder.addEventListener("click", ({ target }) => target.closest("button") && press(target.closest("button")));
  // The program's menu has a theme button too, and removes it while the click is still on its way up.
  addEventListener("click", ({ target }) => target.closest?.("[data-switches-theme]") && switchTheme(), true);
})();
