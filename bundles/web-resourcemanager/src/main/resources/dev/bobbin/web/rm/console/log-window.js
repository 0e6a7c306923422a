// The part of a log that is in the browser. Text is only added and dropped at its ends, so a selection in it stays.
import {h} from './dom.js';

const PART = 64 << 10;
const BEFORE_POSITION = 8 << 10;
const MOST_BYTES = 2 << 20;

/** @param {(start: number, bytes: number) => Promise<LogPart>} read a negative start counts from the end */
export function logWindow(read) {
  const element = h('pre.log', {tabindex: 0, 'aria-label': 'The log'});
  /** @type {{start: number, end: number, text: HTMLElement}[]} */
  let parts = [];
  let size = 0;

  const extent = () => ({start: parts[0]?.start ?? 0, end: parts.at(-1)?.end ?? 0, size});
  const isFull = () => extent().end - extent().start > MOST_BYTES;
  const hasSelection = () => !getSelection()?.isCollapsed && Boolean(getSelection()?.containsNode(element, true));
  const isAtBottom = () => element.scrollTop + element.clientHeight >= element.scrollHeight - 2;

  /** @param {LogPart} part */
  function drawn({start, end, text, size: whole}) {
    size = whole;
    return {start, end, text: h('span', text)};
  }

  /** @param {LogPart[]} next */
  function replace(...next) {
    parts = next.map(drawn);
    element.replaceChildren(...parts.map(part => part.text));
  }

  async function later() {
    const part = drawn(await read(extent().end, PART));
    if (part.end > part.start) {
      parts.push(part);
      element.append(part.text);
    }
    while (isFull()) {
      parts.shift()?.text.remove();
    }
  }

  async function toEnd() {
    replace(await read(-PART, PART));
    element.scrollTop = element.scrollHeight;
  }

  return {
    element,
    extent,
    later,
    toEnd,

    async earlier() {
      const {start} = extent();
      if (start > 0) {
        const part = drawn(await read(Math.max(0, start - PART), Math.min(start, PART)));
        const below = element.scrollHeight - element.scrollTop;
        parts.unshift(part);
        element.prepend(part.text);
        element.scrollTop = element.scrollHeight - below - element.clientHeight / 2;
      }
      while (isFull()) {
        parts.pop()?.text.remove();
      }
    },

    /** @type {(position: number, marked: string) => Promise<void>} the text is marked if it is there */
    async goTo(position, marked) {
      const here = await read(position, PART);
      const before = Math.min(here.start, BEFORE_POSITION);
      replace(...(before > 0 ? [await read(here.start - before, before), here] : [here]));
      const {text} = parts[parts.length - 1];
      const length = here.text.toLowerCase().startsWith(marked.toLowerCase()) ? marked.length : 0;
      const mark = h('mark', here.text.slice(0, length));
      text.replaceChildren(mark, here.text.slice(length));
      element.scrollTop = mark.offsetTop - element.clientHeight / 3;
    },

    /** Takes in what has been written since, for a reader who is at the end. What is selected is never dropped for that. */
    async follow() {
      const isAtEnd = isAtBottom();
      const hasRoom = extent().end - extent().start + PART <= MOST_BYTES;
      if (hasRoom || (isAtEnd && !hasSelection())) {
        await later();
      }
      // It has been truncated or rotated, so what is shown is no longer in it.
      if (size < extent().end) {
        await toEnd();
      } else if (isAtEnd && !hasSelection()) {
        if (size - extent().end > PART) {
          await toEnd();
        }
        element.scrollTop = element.scrollHeight;
      }
    },
  };
}
