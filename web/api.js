import {html} from './dom.js';

/**
 * The types under `Api` are made from the program's columns, by scripts/write_page_types.py.
 * @typedef {Api.Study & {name: string, kinds: string[], model: Api.Model|null, problem: string|null,
 *     may_ask: boolean, notes: string[], verbs: Record<string, string>, trainable_relations: string[]}} Study
 * @typedef {{term_a: string, term_b: string, relation?: string|null}} Pair
 * @typedef {URLSearchParams|Record<string, string>} Query
 */

/**
 * @param {string} path
 * @param {Query} query
 */
export function address(path, query = {}) {
  const text = new URLSearchParams(query).toString();
  return text ? `${path}?${text}` : path;
}

/**
 * The address of one of the server's routes. It has the token, if the page was opened with one.
 * @param {string} route
 * @param {Query} query
 */
export function routeAddress(route, query = {}) {
  const token = new URLSearchParams(location.search).getAll('token');
  return address(`api/${route}`, changed(new URLSearchParams(query), {token}));
}

/** Hands that token on to the links between the two pages. */
export function keepToken() {
  document.querySelectorAll('a[data-page]').forEach((link) => {
    /** @type {HTMLAnchorElement} */ (link).search = location.search;
  });
}

/**
 * A copy with some parameters replaced; an empty value removes one.
 * @param {URLSearchParams} query
 * @param {Record<string, string|string[]>} changes
 */
export function changed(query, changes) {
  const copy = new URLSearchParams(query);
  for (const [name, values] of Object.entries(changes)) {
    copy.delete(name);
    for (const value of [values].flat().filter(Boolean)) copy.append(name, value);
  }
  return copy;
}

/**
 * The address of a pair's view, with the choice of model that the query has.
 * @param {string} a
 * @param {string} b
 * @param {Query} query
 */
export function pairAddress(a, b, query = {}) {
  const given = new URLSearchParams(query);
  const choice =
      ['as_of', 'min_papers', 'relation', 'rising', 'within'].map((name) => [name, given.getAll(name)]);
  return address('#/pair', changed(new URLSearchParams({a, b}), Object.fromEntries(choice)));
}

/** @param {string} term */
export function termAddress(term) { return address('#/term', {term}); }

/**
 * A link to the term's profile.
 * @param {string} term
 */
export function termLink(term) { return html('a', {href: termAddress(term)}, term); }

/**
 * A button that saves a route's answer as a file.
 * @param {string} route
 * @param {URLSearchParams} query
 * @param {string} format
 * @param {string} label
 */
export function download(route, query, format, label) {
  const href = routeAddress(route, changed(query, {format}));
  return html('a', {id: `export-${format}`, class: 'button', download: `${route}.${format}`, href}, label);
}

/** Draws the current view again, from what the study holds now. */
export function reload() {
  return new Promise((done) => dispatchEvent(new CustomEvent('reload', {detail: done})));
}

/**
 * @param {string} route
 * @param {Query} query
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
export async function call(route, query = {}, options = {}) {
  const response = await fetch(routeAddress(route, query), options).catch(() => {
    throw new Error('Forelink does not answer. Start it again with the same command, and reload this page.');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}
