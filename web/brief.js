import {marked, paperLink, typeOf} from './citations.js';
import {html, percent} from './dom.js';

/** @param {Api.Exhibit} paper */
function exhibit(paper) {
  const type = typeOf(paper);
  const claim = [
    html('b', {}, paper.claim), ' ', type && html('span', {class: 'tag'}, type),
    html('span', {class: 'soft'}, ` ${paper.year} `), paperLink(paper)
  ];
  const quote = html('blockquote', {title: paper.title}, paper.sentence ? marked(paper) : paper.title);
  if (!paper.sentence && !paper.title) return html('li', {}, claim);
  return html('li', {}, html('details', {open: paper.quoted}, html('summary', {}, claim), quote));
}

/**
 * What a reader needs in order to decide on a pair.
 * @param {Api.Explanation} pair
 */
export function briefCard({brief, probability, relation}) {
  const odds = probability !== null &&
      ` Chance of a first ${relation ? 'report' : 'shared paper'}: ${percent(probability)}.`;
  return html(
      'section', {id: 'brief', class: 'card'}, html('p', {id: 'hypothesis'}, brief.hypothesis),
      html(
          'p', {id: 'novelty'},
          html('span', {class: brief.novelty.startsWith('New') ? 'good' : ''}, brief.novelty), odds),
      brief.evidence.length > 0 && [html('h2', {}, 'Evidence'), html('ul', {}, brief.evidence.map(exhibit))],
      brief.objection &&
          html(
              'div', {id: 'against', class: brief.objection.startsWith('Against') ? 'contested' : 'soft'},
              brief.objection, html('ul', {}, brief.against.map(exhibit))));
}
