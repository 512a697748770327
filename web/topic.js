import {address} from './api.js';
import {changer, termChips} from './controls.js';
import {html, refill} from './dom.js';
import {searchBox} from './search.js';

/** These views keep to the chosen topic's field. */
export const TOPICAL_PATHS = ['/', '/changes', '/trends', '/map', '/record'];

/**
 * The topic's terms, each with a button that removes it, and a box that adds one.
 * @param {string} path
 * @param {URLSearchParams} query
 */
export function topicBar(path, query) {
  const topic = query.getAll('within');
  const change = changer(`#${path}`, query);
  return html(
      'div', {id: 'topic', class: 'row'}, html('b', {}, 'Topic'),
      termChips(topic, (rest) => change({within: rest})),
      searchBox(
          topic.length ? 'Add a term to the topic' : 'Keep to the field of a term',
          (name) => change({within: Array.from(new Set([...topic, name]))}), 'topic-search'));
}

/**
 * Lets the links of the header keep the topic, and marks the current one.
 * @param {string} path
 * @param {URLSearchParams} query
 */
export function pointNavigation(path, query) {
  const topic = new URLSearchParams(query.getAll('within').map((term) => ['within', term]));
  document.querySelectorAll('nav a[href^="#"]').forEach((link) => {
    const own = String(link.getAttribute('href')).slice(1).split('?')[0];
    if (TOPICAL_PATHS.includes(own)) link.setAttribute('href', address(`#${own}`, topic));
    own === path ? link.setAttribute('aria-current', 'page') : link.removeAttribute('aria-current');
  });
}

/** @type {import('./app.js').View} */
export async function askForTopic(root) {
  refill(
      root, html('h1', {}, 'Choose a topic'),
      html(
          'p', {class: 'intro'},
          'This study is too large for one list. Name a disease, drug or gene above, and Forelink ',
          'forecasts the pairs of its field from all the papers. The first visit to a topic takes up to a minute.'));
}
