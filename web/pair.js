import {address, call, changed, pairAddress, routeAddress, termLink} from './api.js';
import {briefCard} from './brief.js';
import {bridgeDrawing, timeline} from './charts.js';
import {citation} from './citations.js';
import {changer, yearSlider} from './controls.js';
import {counted, html, notice, outsideLink, percent, refill, tile, times, waiting} from './dom.js';
import {loadMarks, pairActions} from './marks.js';
import {typedEvidence} from './statements.js';

/**
 * @param {string|HTMLElement} label
 * @param {Api.Evidence} evidence
 */
function side(label, evidence) {
  return html(
      'div', {}, html('p', {}, label, html('span', {class: 'soft'}, ` ${evidence.summary}`)),
      evidence.verdict && html('p', {class: evidence.contested ? 'contested' : 'verdict'}, evidence.verdict),
      html('ul', {}, evidence.cited.map(citation)));
}

/** @param {Api.Term} term */
function termSummary(term) {
  const facts = [
    term.id, term.kinds.join(', '), counted(term.papers, 'paper'), counted(term.links, 'link')
  ].filter(Boolean);
  return html(
      'div', {}, html('h3', {}, termLink(term.name)), html('p', {class: 'soft'}, facts.join(' \u00b7 ')),
      html('p', {}, term.description),
      term.spellings.length > 0 &&
          html(
              'p', {class: 'soft'}, `Spelled: ${term.spellings.join('; ')}. `,
              html('a', {href: address('#/terms', {term: term.name})}, 'Merge or split')));
}

/**
 * A part of the page that stays folded until the reader asks for it.
 * @param {string} id
 * @param {string} label
 * @param {boolean} open
 * @param {...(import('./dom.js').Child|import('./dom.js').Child[])} children
 */
function fold(id, label, open, ...children) {
  return html('details', {id, class: 'fold', open}, html('summary', {}, label), ...children);
}

/** @param {Api.Explanation} pair */
function forecastDetails(pair) {
  const against = pair.relation ? 'the pair without that evidence' : 'an ordinary unlinked pair';
  return [
    !pair.linked &&
        html(
            'div', {class: 'tiles'},
            tile(percent(pair.probability), `probability of a ${pair.relation ? 'report' : 'link'}`, 'new'),
            tile(times(pair.surprise), 'what popularity predicts')),
    html('p', {}, pair.summary.join(' ')),
    html(
        'div', {class: 'columns'}, html('div', {}, html('h3', {}, 'Papers a year'), timeline(pair)),
        pair.drivers.length > 0 &&
            html(
                'div', {}, html('h3', {}, 'What drove the score'),
                html('p', {class: 'soft'}, `Factors on the odds of ${against}`),
                html(
                    'table', {},
                    pair.drivers.map(
                        ({name, factor}) =>
                            html('tr', {}, html('td', {}, name), html('td', {}, times(factor))))))),
    html('div', {class: 'columns'}, termSummary(pair.a), termSummary(pair.b))
  ];
}

/**
 * @param {Api.Explanation} pair
 * @param {URLSearchParams} query
 */
function bridgeDetails(pair, query) {
  const graphml = routeAddress('explain', changed(query, {format: 'graphml'}));
  return [
    html(
        'div', {class: 'columns'},
        !pair.relation &&
            html('div', {}, html('h2', {}, `The best ${pair.bridges.length}`), bridgeDrawing(pair)),
        html(
            'p', {},
            html('a', {id: 'export-graphml', download: true, href: graphml}, 'GraphML for Cytoscape'))),
    ...pair.bridges.map(
        (bridge) => html(
            'section', {class: 'bridge'},
            html(
                'h3', {}, termLink(bridge.term),
                html('span', {class: 'soft'}, ` ${counted(bridge.papers, 'paper')}`)),
            bridge.hypothesis && html('p', {class: 'verdict'}, bridge.hypothesis),
            html(
                'div', {class: 'columns'},
                [{name: pair.term_a, evidence: bridge.with_a}, {name: pair.term_b, evidence: bridge.with_b}]
                    .map(
                        ({name, evidence}) => evidence &&
                            side(html('a', {href: pairAddress(name, bridge.term, query)}, `with ${name}`),
                                 evidence)))))
  ];
}

/** @type {import('./app.js').View} */
export async function showPair(root, query, study) {
  const change = changer('#/pair', query);
  const heading = html('h1', {}, `${query.get('a')} ~ ${query.get('b')}`);
  const actions = html('div', {id: 'pair-actions', class: 'row'}, yearSlider(query, study, change));
  const body = html('div', {}, waiting('Gathering the evidence'));
  refill(root, heading, actions, body);
  /** @type {[Api.Explanation, unknown]} */
  const [pair] = await Promise.all([call('explain', query), loadMarks()]);
  const relation = pair.relation;
  const between = relation ?
      ` ${pair.linked ? 'was' : 'will be'} reported to ${study.verbs[relation] || relation} ` :
      ' ~ ';
  refill(heading, termLink(pair.term_a), between, termLink(pair.term_b));
  actions.prepend(pairActions(pair, study), outsideLink(pair.pubmed, 'Search PubMed'));
  const shown = (pair.paths || pair.bridges).length;
  const noun = relation ? 'path' : 'bridge';
  const morePapers = () =>
      !query.has('papers') && html('button', {click: () => change({papers: '20'})}, 'More papers');
  // A reader who has asked for more stays where that was.
  const wantsMore = query.has('papers') || query.has('bridges');
  refill(
      body, briefCard(pair),
      pair.warnings.length > 0 &&
          fold('warnings', counted(pair.warnings.length, 'warning'), false, pair.warnings.map(notice)),
      pair.together &&
          fold(
              'together', `${counted(pair.together.papers, 'shared paper')}`, query.has('papers'),
              html('div', {class: 'together'}, side('', pair.together)), morePapers()),
      pair.near_misses.length > 0 &&
          fold(
              'near-misses', 'Near misses', false,
              html(
                  'div', {class: 'columns'},
                  pair.near_misses.map((miss) => side(html('b', {}, miss.label), miss)))),
      fold(
          'bridges', counted(pair.all_bridges, noun), wantsMore, relation && typedEvidence(pair, study),
          bridgeDetails(pair, query),
          html(
              'div', {class: 'row'},
              shown < Math.min(pair.all_bridges, 100) &&
                  html(
                      'button', {click: () => change({bridges: String(Math.min(100, shown + 10))})},
                      `More ${noun}s`),
              morePapers())),
      fold('forecast', 'The forecast', false, forecastDetails(pair)));
}
