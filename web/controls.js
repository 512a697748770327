import {address, changed} from './api.js';
import {html, refill} from './dom.js';
import {searchBox} from './search.js';

const FILTERS = {
  'check-tags': 'check tags',
  generic: 'generic terms',
  hubs: 'hubs',
  synonyms: 'near-synonyms',
  ancestors: 'ancestors',
  siblings: 'siblings',
  classes: 'a drug\u2019s class',
  repeats: 'over three rows a term',
  implied: 'links of narrower terms',
  thin: 'terms with under three papers',
  crowd: 'over five rows a story',
  background: 'links of the background',
  field: 'terms outside a fetched topic\u2019s field',
  pubmed: 'links that PubMed has',
  hopeless: 'pairs too common to ask about',
};
let showsMore = false;

/** @typedef {(changes: Record<string, string|string[]>) => void} Change */

/**
 * @param {string} path
 * @param {URLSearchParams} query
 * @returns {Change}
 */
export function changer(path, query) {
  return (changes) => {
    location.hash = address(path, changed(query, changes));
  };
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string[][]} options Values and their words.
 * @param {string} current
 * @param {(value: string) => void} take
 */
export function menu(id, label, options, current, take) {
  const all = options.some(([value]) => value === current) ? options : [...options, [current, current]];
  return html(
      'label', {}, label,
      html(
          'select', {id, change: (event) => take(event.target.value)},
          all.map(([value, words]) => html('option', {value, selected: value === current}, words))));
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} checked
 * @param {(on: boolean) => void} take
 */
function tick(id, label, checked, take) {
  return html(
      'label', {},
      html('input', {id, type: 'checkbox', checked, change: (event) => take(event.target.checked)}), label);
}

/**
 * @param {URLSearchParams} query
 * @param {import('./api.js').Study} study
 * @param {Change} change
 */
export function yearSlider(query, study, change) {
  const model = /** @type {Api.Model} */ (study.model);
  const usual = parseInt(model.until);
  const year = parseInt(query.get('as_of') || model.until);
  const years = model.horizon.endsWith('m') ? 0 : parseInt(model.horizon);
  const last = Math.max(year, usual, parseInt(study.default_until || model.until));
  const min = Math.min(year, Math.max(Number(study.first_year) + years, last - 30));
  const shown = html('output', {for: 'year'
  }, String(year));
  let timer = 0;
  // Each year trains a model, so the arrow keys are given time to settle.
  const input = html('input', {
    id: 'year',
    type: 'range',
    min,
    max: last,
    value: year,
    input: (event) => refill(shown, event.target.value),
    change: ({target: slider}) => {
      clearTimeout(timer);
      const latest = usual === last && Number(slider.value) === usual;
      timer = window.setTimeout(() => slider.isConnected && change({as_of: latest ? '' : slider.value}), 400);
    },
  });
  return html('label', {hidden: min >= last}, 'As of', input, shown);
}

/**
 * @param {URLSearchParams} query
 * @param {Change} change
 */
function moreOptions(query, change) {
  const kept = (query.get('keep') || '').split(',').filter(Boolean);
  /**
   * @param {string} name
   * @param {boolean} on
   */
  const setFilter = (name, on) =>
      change({keep: (on ? kept.filter((each) => each !== name) : [...kept, name]).join(',')});
  const counts = [['', 'as trained'], ['1', '1'], ['2', '2'], ['3', '3'], ['5', '5']];
  const details = html(
      'details', {open: showsMore}, html('summary', {}, 'More options'),
      html(
          'div', {class: 'row'}, 'Leave out:',
          Object.entries(FILTERS).map(
              ([name, label]) =>
                  tick(`filter-${name}`, label, !kept.includes(name), (on) => setFilter(name, on)))),
      html(
          'div', {class: 'row'},
          !query.has('relation') &&
              menu(
                  'min-papers', 'Papers that make a link', counts, query.get('min_papers') || '',
                  (value) => change({min_papers: value})),
          html(
              'label', {}, 'Only these candidates',
              html(
                  'textarea', {
                    id: 'candidates',
                    rows: 2,
                    placeholder: 'A name on each line',
                    change: (event) => change({candidate: event.target.value.split('\n')}),
                  },
                  query.getAll('candidate').join('\n')))));
  details.addEventListener('toggle', () => {
    showsMore = details.open;
  });
  return details;
}

/**
 * A button for each term, which removes it.
 * @param {string[]} terms
 * @param {(rest: string[]) => void} take
 */
export function termChips(terms, take) {
  return terms.map((term) => {
    const click = () => take(terms.filter((other) => other !== term));
    return html('button', {class: 'chip', 'aria-label': `Remove ${term}`, click}, `${term} \u00d7`);
  });
}

/**
 * The query's terms, each with a button that removes it, and a box that adds one.
 * @param {URLSearchParams} query
 * @param {Change} change
 * @param {string} prompt
 */
export function termChooser(query, change, prompt) {
  const terms = query.getAll('term');
  return html(
      'div', {class: 'row'}, termChips(terms, (rest) => change({term: rest, subtypes: ''})),
      searchBox(
          terms.length ? 'Add a term to the group' : prompt,
          (name) => change({term: Array.from(new Set([...terms, name]))})));
}

/**
 * @param {URLSearchParams} query
 * @param {import('./api.js').Study} study
 * @param {Change} change
 */
export function kindMenu(query, study, change) {
  const kinds = study.kinds.map((kind) => [kind, kind]);
  if (!query.has('term') && study.kinds.includes('disease')) {
    kinds.unshift(...['drug', 'gene']
                      .filter((kind) => study.kinds.includes(kind))
                      .map((kind) => [`${kind},disease`, `${kind} and disease`]));
  }
  return study.kinds.length > 1 &&
      menu('types', 'Kind', [['', 'any'], ...kinds], query.get('types') || '', (types) => change({types}));
}

/**
 * Chooses what is forecast: a first shared paper, a rising pair, or one of the study's relations.
 * @param {URLSearchParams} query
 * @param {import('./api.js').Study} study
 * @param {Change} change
 * @param {boolean} offersRising
 */
export function relationMenu(query, study, change, offersRising = true) {
  const relations = [...study.trainable_relations].sort((a, b) => study.relations[b] - study.relations[a]);
  const options = [
    ['', 'a first shared paper'],
    ...(offersRising ? [['rising', 'rising pairs, with one or two papers']] : []),
    ...relations.map((name) => [`:${name}`, `will be reported to ${study.verbs[name]}`])
  ];
  const current = query.has('relation') ? `:${query.get('relation')}` : query.has('rising') ? 'rising' : '';
  return options.length > 1 &&
      menu('relation', 'Forecast', options, current, (value) => change({
                                                       relation: value.startsWith(':') ? value.slice(1) : '',
                                                       rising: value === 'rising' ? '1' : '',
                                                       min_papers: ''
                                                     }));
}

/**
 * @param {URLSearchParams} query
 * @param {import('./api.js').Study} study
 */
export function queryControls(query, study) {
  const change = changer('#/', query);
  const orders = [['', 'likeliest'], ['surprise', 'most surprising']];
  const sizes = [['20', '20'], ['', '50'], ['200', '200'], ['1000', '1,000']];
  const setSubtypes = (/** @type {boolean} */ on) => change({subtypes: on ? '1' : ''});
  return [
    termChooser(query, change, 'Search for a disease, drug, gene or other term'),
    html(
        'div', {class: 'row'}, relationMenu(query, study, change), kindMenu(query, study, change),
        menu('sort', 'Show the', orders, query.get('sort') || '', (sort) => change({sort})),
        menu('top', 'Rows', sizes, query.get('top') || '', (top) => change({top})),
        yearSlider(query, study, change),
        query.has('term') && tick('subtypes', 'with subtypes', query.has('subtypes'), setSubtypes)),
    moreOptions(query, change),
  ];
}
