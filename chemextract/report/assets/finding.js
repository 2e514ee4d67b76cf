"use strict";
// What every page does: search, score sliders, and long lists shown a part at a time.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => Array.from(within.querySelectorAll(selector));
const readData = (name) => JSON.parse($(`script#${name}`).textContent);
const WORDS = readData("wording");
const numeral = new Intl.NumberFormat("en").format;
const say = (key, numbers) => WORDS[key].replace(/{(\w+)}/g, (_, name) => numeral(numbers[name]));

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

// Case, width, the kind of hyphen and the kind of kana make no difference to a search.
function fold(text) {
  if (!/[^\x00-\x7f]/.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\u00ad\u200b-\u200f]|(?<=[\u3040-\u9fff])\n/g, "")
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));
}

const searchTerms = () => fold($("#search").value).split(/\s+/).filter(Boolean);
const holdsAll = (folded, terms) => terms.every((term) => folded.includes(term));

function highlightTerms(elements) {
  if (!CSS.highlights) return;
  const terms = searchTerms();
  const found = new Highlight();
  for (const element of terms.length ? elements : []) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && found.size < 5000) {
      const node = walker.currentNode;
      const folded = fold(node.data);
      // Where folding changes the length, places in the folded text are not places in the node.
      const text = folded.length === node.length ? folded : node.data;
      for (const term of terms) {
        for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length)) {
          const range = { startContainer: node, startOffset: at, endContainer: node };
          found.add(new StaticRange({ ...range, endOffset: at + term.length }));
        }
      }
    }
  }
  CSS.highlights.set("search", found);
}

// Calls `update` when a filter changes, at most once a frame.
function watchFilters(update) {
  let waiting = false;
  $(".bar").addEventListener("input", ({ target }) => {
    if (target.type === "range") target.previousElementSibling.value = (+target.value).toFixed(2);
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      update();
    });
  });
}

// Hands `show` the items of a list a batch at a time, as the reader nears the end of `container`.
class Pager {
  constructor(container, batch, show) {
    Object.assign(this, { container, batch, show, items: [], first: 0, shown: 0 });
    this.button = $(":scope > .more", container);
    const more = () => this.showUpTo(this.shown + batch);
    this.button.addEventListener("click", more);
    new IntersectionObserver((seen) => seen.at(-1).isIntersecting && more()).observe(this.button);
    addEventListener("beforeprint", () => this.showUpTo(Infinity));
  }

  get visible() {
    return this.items.slice(this.first, this.shown);
  }

  reset(items, first = 0) {
    this.items = items;
    this.first = this.shown = first;
    $(":scope > .nothing", this.container).hidden = items.length > 0;
    this.showUpTo(first + this.batch);
  }

  showUpTo(count) {
    const batch = this.items.slice(this.shown, count);
    this.shown += batch.length;
    this.button.hidden = this.shown === this.items.length;
    this.show(batch);
  }
}
