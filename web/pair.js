import {address, call, changed, pairAddress, routeAddress, termLink} from './api.js';
import {bridgeDrawing, timeline} from './charts.js';
import {changer, yearSlider} from './controls.js';
import {counted, grouped, html, notice, outsideLink, percent, refill, tile, times, waiting} from './dom.js';
import {loadMarks, pairActions} from './marks.js';
import {typedEvidence} from './statements.js';

/** @param {Api.Paper} paper */
function marked(paper) {
  const characters = Array.from(paper.sentence);
  const cuts = [0, ...paper.marks.flat()];
  return cuts.map((from, k) => {
    const text = characters.slice(from, cuts[k + 1]).join('');
    return k % 2 ? html('mark', {}, text) : text;
  });
}

/** @param {Api.Paper} paper */
export function citation(paper) {
  const roles = [paper.therapy && 'therapy', paper.harm && 'harm'].filter(Boolean).join(' and ');
  const type =
      ['trial', 'review', ''].includes(paper.study_type) ? paper.study_type : `${paper.study_type} study`;
  const labels = [type, paper.effect, paper.through.length > 0 && `on ${paper.through.join(' and ')}`];
  const isTitle = paper.sentence === paper.title;
  return html(
      'li', {}, paper.sentence ? marked(paper) : paper.title,
      html(
          'div', {class: 'soft'}, String(paper.year),
          paper.url &&
              [
                ' \u00b7 ',
                outsideLink(
                    paper.url, paper.pmid ? `PMID ${paper.pmid}` : paper.doi || paper.url.replace(/.*\//, ''))
              ],
          labels.flatMap((label) => label ? [' ', html('span', {class: 'tag'}, label)] : []),
          roles && [' \u00b7 ', html('b', {}, `indexed as ${roles}`)],
          paper.sentence && paper.title && !isTitle && ` \u00b7 ${paper.title}`));
}

/**
 * @param {string|HTMLElement} label
 * @param {Api.Evidence} evidence
 */
function side(label, evidence) {
  return html(
      'div', {}, html('p', {}, label, html('span', {class: 'soft'}, ` ${evidence.summary}`)),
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
  actions.prepend(
      pairActions(pair, study), outsideLink(pair.pubmed, 'Search PubMed'),
      html(
          'a', {
            id: 'export-graphml',
            download: true,
            href: routeAddress('explain', changed(query, {format: 'graphml'}))
          },
          'GraphML for Cytoscape'));
  const shown = (pair.paths || pair.bridges).length;
  const noun = relation ? 'path' : 'bridge';
  refill(
      body, pair.warnings.map(notice),
      !pair.linked &&
          html(
              'div', {class: 'tiles'},
              tile(percent(pair.probability), `probability of a ${relation ? 'report' : 'link'}`, 'new'),
              tile(times(pair.surprise), 'what popularity predicts'),
              tile(grouped(pair.all_bridges), pair.all_bridges === 1 ? noun : `${noun}s`)),
      html('p', {}, pair.summary.join(' ')), relation && typedEvidence(pair, study),
      pair.together &&
          html('div', {class: 'together'}, html('h2', {}, 'Their papers together'), side('', pair.together)),
      html(
          'div', {class: 'columns'},
          !relation &&
              html(
                  'div', {},
                  html('h2', {}, `The most specific ${shown} of ${counted(pair.all_bridges, 'bridge')}`),
                  bridgeDrawing(pair)),
          html('div', {}, html('h2', {}, 'Papers a year'), timeline(pair))),
      pair.near_misses.length > 0 &&
          html(
              'div', {id: 'near-misses'}, html('h2', {}, 'Near misses'),
              html(
                  'div', {class: 'columns'},
                  pair.near_misses.map((miss) => side(html('b', {}, miss.label), miss)))),
      html(
          'div', {class: 'columns'}, termSummary(pair.a), termSummary(pair.b),
          pair.drivers.length > 0 &&
              html(
                  'div', {}, html('h3', {}, 'What drove the score'),
                  html(
                      'p', {class: 'soft'},
                      `Factors on the odds of ${
                          relation ? 'the pair without that evidence' : 'an ordinary unlinked pair'}`),
                  html(
                      'table', {},
                      pair.drivers.map(
                          ({name, factor}) =>
                              html('tr', {}, html('td', {}, name), html('td', {}, times(factor))))))),
      pair.bridges.length > 0 && html('h2', {}, 'The papers behind each bridge'),
      pair.bridges.map(
          (bridge) => html(
              'section', {class: 'bridge'},
              html(
                  'h3', {}, termLink(bridge.term),
                  html('span', {class: 'soft'}, ` ${counted(bridge.papers, 'paper')}`)),
              html(
                  'div', {class: 'columns'},
                  [{name: pair.term_a, evidence: bridge.with_a}, {name: pair.term_b, evidence: bridge.with_b}]
                      .map(
                          ({name, evidence}) => evidence &&
                              side(html('a', {href: pairAddress(name, bridge.term, query)}, `with ${name}`),
                                   evidence))))),
      html(
          'div', {class: 'row'},
          shown < Math.min(pair.all_bridges, 100) &&
              html(
                  'button', {click: () => change({bridges: String(Math.min(100, shown + 10))})},
                  `More ${noun}s`),
          !query.has('papers') && html('button', {click: () => change({papers: '20'})}, 'More papers')));
}
