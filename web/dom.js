/** @typedef {Node|string|null|undefined|false} Child */
/** @typedef {Record<string, string|number|boolean|null|((event: any) => unknown)>} Attributes */

/**
 * Strings become text nodes, so nothing from a paper is ever read as markup.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event of its name.
 * @param {(Child|Child[])[]} children
 * @returns {E}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (value !== null && value !== false) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child|Child[])} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child|Child[])} children
 */
export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {...(Child|Child[])} children
 */
export function refill(element, ...children) {
  element.replaceChildren();
  filled(element, {}, children);
}

/**
 * @param {string} url
 * @param {string} text
 */
export function outsideLink(url, text) {
  return html('a', {href: url, target: '_blank', rel: 'noreferrer'}, text);
}

/**
 * A message of the program, or an error's, as a sentence of the page.
 * @param {unknown} problem
 */
export function sentence(problem) {
  const text = problem instanceof Error ? problem.message : String(problem);
  return text.replace(/^[a-z]+[ ;]/, (word) => word[0].toUpperCase() + word.slice(1));
}

/** @param {unknown} problem */
export function notice(problem) { return html('p', {class: 'notice', role: 'alert'}, sentence(problem)); }

/** @param {number|null} share From 0 to 1. */
export function meter(share) {
  const filling = html('span');
  filling.style.width = `${100 * Math.max(0, share || 0)}%`;
  return html('span', {class: 'meter'}, filling);
}

/**
 * A large figure with the words that follow it.
 * @param {string} figure
 * @param {string} words
 * @param {string} tone A class that colors the figure.
 */
export function tile(figure, words, tone = '') {
  return html('div', {class: `tile ${tone}`}, html('b', {}, figure), ' ', words);
}

/** @param {string} text */
export function waiting(text) { return html('p', {class: 'soft', role: 'status'}, text, html('progress')); }

/** @param {number} number */
export function grouped(number) { return number.toLocaleString('en-US'); }

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) { return `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`; }

/** @param {number|null} share */
export function percent(share) {
  return `${(100 * Number(share)).toLocaleString('en-US', {maximumSignificantDigits: 2})}%`;
}

/** @param {number|null} factor */
export function times(factor) {
  return `${Number(factor).toLocaleString('en-US', {maximumSignificantDigits: 2})}\u00d7`;
}
