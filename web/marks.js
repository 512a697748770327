import {call, reload} from './api.js';
import {html} from './dom.js';
import {complain, toast} from './toast.js';

/** @typedef {import('./api.js').Pair} Pair */

/** @type {Api.Mark[]} */
let marks = [];
/** @type {Map<Element, () => void>} */
const watchers = new Map();

/** @param {Api.Mark[]} rows */
function take(rows) {
  marks = rows;
  for (const [element, redraw] of watchers) element.isConnected ? redraw() : watchers.delete(element);
}

/** Reads the marks again, since another program may have changed them. */
export async function loadMarks() { take(await call('marks')); }

export function markedPairs() { return marks; }

/**
 * Draws now, and again whenever a mark changes, for as long as the element is on the page.
 * @param {Element} element
 * @param {() => void} redraw
 */
export function watchMarks(element, redraw) {
  watchers.set(element, redraw);
  redraw();
}

/**
 * Returns a mark that holds for the pair: one for its relation, or else one for all, which has no direction.
 * @param {Pair} pair
 * @param {string[]} names
 */
function find({term_a: a, term_b: b, relation}, ...names) {
  const named = marks.filter(({mark}) => names.includes(mark));
  const fits = (/** @type {Pair} */ {term_a: x, term_b: y}) => x === a && y === b;
  return named.find((each) => each.relation && each.relation === relation && fits(each)) ||
      named.find(
          (each) => !each.relation && (fits(each) || fits({term_a: each.term_b, term_b: each.term_a})));
}

/**
 * The parameters that name a pair to the server.
 * @param {Pair} pair
 */
export function pairQuery({term_a: a, term_b: b, relation}) { return {a, b, relation: relation || ''}; }

/**
 * @param {Pair} pair
 * @param {string} as
 * @param {boolean} on
 * @param {string} note
 */
async function setMark(pair, as, on, note = '') {
  take(await call('marks', {...pairQuery(pair), as}, on ? {method: 'PUT', body: note} : {method: 'DELETE'}));
}

const DONE = new Map([
  ['shortlisted', ['is on your shortlist', 'is off your shortlist']],
  ['known', ['is marked as already known', 'is no longer marked as known']],
  ['dismissed', ['is dismissed', 'is no longer dismissed']],
]);

/**
 * Sets a mark for the pair's relation, or changes the one that holds for it. Undoing that also restores a
 * note, or the mark that it replaced.
 * @param {Pair} pair
 * @param {string} as
 */
export async function toggleMark(pair, as) {
  const old = as === 'shortlisted' ? find(pair, as) : find(pair, 'dismissed', 'known');
  const on = !old || old.mark !== as;
  const marked = old || pair;
  await setMark(marked, as, on);
  toast(
      `${pair.term_a} ~ ${pair.term_b} ${(DONE.get(as) || [])[on ? 0 : 1]}${
          marked.relation ? `, for the relation ${marked.relation}` : ''}.`,
      () => old ? setMark(old, old.mark, true, old.note) : setMark(pair, as, false));
}

/**
 * @param {string} a
 * @param {string} b
 */
async function merge(a, b) {
  const {number} =
      await call('concepts/merge', new URLSearchParams([['term', a], ['term', b]]), {method: 'POST'});
  toast(
      `${b} is now a spelling of ${a}. The model is trained again.`,
      () => call('concepts/decisions', {number}, {method: 'DELETE'}).then(reload));
  location.hash.startsWith('#/pair') ? location.assign('#/') : reload();
}

/**
 * The buttons that shortlist a pair, set it aside, or make its terms one.
 * @param {Pair} pair
 * @param {import('./api.js').Study} study
 */
export function pairActions(pair, study) {
  const {term_a: a, term_b: b} = pair;
  const buttons =
      [
        ['shortlisted', '', 'Shortlist', 's'], ['known', 'Known', 'Already known', 'a'],
        ['dismissed', 'Dismiss', 'Dismiss', 'd']
      ]
          .map(
              ([as, text, title, key]) => html(
                  'button', {
                    class: text ? 'mark' : 'plain star',
                    'data-mark': as,
                    'data-key': key,
                    title: `${title} (${key.toUpperCase()})`,
                    'aria-label': `${title}: ${a} with ${b}`,
                    click: () => toggleMark(pair, as).catch(complain),
                  },
                  text));
  const same = study.terms_from !== 'given' &&
      html('button', {
                 class: 'mark same',
                 title: 'These are the same term',
                 'aria-label': `Same term: ${a} and ${b}`,
                 click: () => merge(a, b).catch(complain),
               },
           'Same term');
  const group = html('span', {class: 'actions'}, buttons, same);
  watchMarks(group, () => {
    for (const button of buttons)
      button.setAttribute('aria-pressed', String(Boolean(find(pair, button.dataset.mark || ''))));
    buttons[0].textContent = find(pair, 'shortlisted') ? '\u2605' : '\u2606';
  });
  return group;
}
