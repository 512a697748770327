import {html, outsideLink, percent} from './dom.js';

/**
 * As the model has it: the first six letters, or all of a word with a digit.
 * @param {string} word
 */
function stem(word) {
  const folded = word.normalize('NFKC').toLowerCase();
  return /\d/.test(folded) ? folded : Array.from(folded).slice(0, 6).join('');
}

/**
 * @param {string} text
 * @param {string[]} words
 */
function marked(text, words) {
  const stems = new Set(words.map(stem));
  return text.split(/([\p{L}\p{N}\p{M}]+)/u)
      .map((piece) => stems.has(stem(piece)) ? html('mark', {}, piece) : piece);
}

/** @param {Api.Review['paper']} paper */
export function paperView(paper) {
  if (!paper) return [html('h1', {}, 'Every paper has been screened')];
  const authors = paper.authors.length > 8 ? [...paper.authors.slice(0, 6), 'and others'] : paper.authors;
  const citation = [authors.join('; '), paper.journal[0], paper.year].filter(Boolean).join(' \u00b7 ');
  const votes =
      paper.decisions.map(({reviewer, decision, note}) => `${reviewer}: ${decision}${note && ` (${note})`}`);
  return [
    votes.length > 0 && html('p', {class: 'notice'}, `The reviewers disagree. ${votes.join('; ')}`),
    html('h1', {}, marked(paper.title || paper.id, paper.words)),
    html(
        'p', {class: 'soft'}, citation, citation && paper.url && ' \u00b7 ',
        paper.url && outsideLink(paper.url, 'Open the paper')),
    paper.abstract ? html('p', {class: 'abstract'}, marked(paper.abstract, paper.words)) :
                     html('p', {class: 'abstract soft'}, 'The record has no abstract.'),
    paper.keywords.length > 0 && html('p', {class: 'soft'}, `Keywords: ${paper.keywords.join('; ')}`),
    html(
        'p', {class: 'soft'},
        paper.probability !== null && `The model gives it a chance of ${percent(paper.probability)}. `,
        paper.words.length > 0 && `Words that raised its score: ${paper.words.join(', ')}.`),
  ];
}
