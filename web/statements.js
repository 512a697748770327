import {termLink} from './api.js';
import {marked} from './citations.js';
import {counted, html, outsideLink} from './dom.js';

/** @param {Api.Source} source */
function sourceLine(source) {
  const label = source.source ? `${source.year}, ${source.source}` : String(source.year);
  return html(
      'div', {},
      html('span', {class: 'soft'}, source.url ? outsideLink(source.url, label) : label, ` ${source.title}`),
      source.sentence && source.sentence !== source.title && html('blockquote', {}, marked(source)));
}

/**
 * @param {Api.Stated[]} statements
 * @param {import('./api.js').Study} study
 */
export function statementList(statements, study) {
  return html(
      'ul', {class: 'statements'},
      statements.map(
          (each) => html(
              'li', {}, each.contrary && [html('b', {class: 'tag contrary'}, 'contrary'), ' '],
              termLink(each.subject), ` was reported to ${study.verbs[each.relation] || each.relation} `,
              termLink(each.object),
              html('span', {class: 'soft'}, `, in ${counted(each.statements, 'source')}`),
              each.sources.map(sourceLine))));
}

/**
 * The evidence for a forecast of a relation: what has been stated of the pair, and the paths between its
 * terms.
 * @param {{statements?: Api.Stated[], paths?: Api.Path[], all_bridges: number}} pair
 * @param {import('./api.js').Study} study
 */
export function typedEvidence({statements = [], paths = [], all_bridges: all}, study) {
  return html(
      'div', {id: 'typed'},
      statements.length > 0 &&
          [html('h2', {}, 'Stated of these two terms'), statementList(statements, study)],
      html(
          'h2', {},
          all ? `The strongest ${paths.length} of ${counted(all, 'path')}` :
                'No similar term has this relation with either of the two'),
      paths.map(
          (path) => html(
              'section', {class: 'bridge'}, html('h3', {}, `${path.summary}.`),
              html(
                  'div', {class: 'columns'}, statementList(path.steps, study),
                  path.shared_steps.length > 0 &&
                      html(
                          'details', {}, html('summary', {}, 'What they share, for example'),
                          statementList(path.shared_steps, study))))));
}
