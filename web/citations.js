import {html, outsideLink} from './dom.js';

/** @param {{sentence: string, marks: number[][]}} quoted */
export function marked({sentence, marks}) {
  const characters = Array.from(sentence);
  const cuts = [0, ...marks.flat()];
  return cuts.map((from, k) => {
    const text = characters.slice(from, cuts[k + 1]).join('');
    return k % 2 ? html('mark', {}, text) : text;
  });
}

/** @param {Api.Paper} paper */
export function typeOf({study_type: type}) {
  return ['trial', 'review', ''].includes(type) ? type : `${type} study`;
}

/** @param {Api.Paper} paper */
export function paperLink({url, pmid, doi}) {
  return url && outsideLink(url, pmid ? `PMID ${pmid}` : doi || url.replace(/.*\//, ''));
}

/** @param {Api.Paper} paper */
export function citation(paper) {
  const roles = [paper.therapy && 'therapy', paper.harm && 'harm'].filter(Boolean).join(' and ');
  const labels = [
    typeOf(paper), paper.effect && `${paper.actor}: ${paper.effect}`,
    paper.through.length > 0 && `on ${paper.through.join(' and ')}`
  ];
  const isTitle = paper.sentence === paper.title;
  return html(
      'li', {}, paper.sentence ? marked(paper) : paper.title,
      html(
          'div', {class: 'soft'}, String(paper.year), paper.url && [' \u00b7 ', paperLink(paper)],
          labels.flatMap((label) => label ? [' ', html('span', {class: 'tag'}, label)] : []),
          roles && [' \u00b7 ', html('b', {}, `indexed as ${roles}`)],
          paper.sentence && paper.title && !isTitle && ` \u00b7 ${paper.title}`));
}
