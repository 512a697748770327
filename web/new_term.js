import {call, changed, download, pairAddress, termLink} from './api.js';
import {changer, termChips} from './controls.js';
import {html, notice, outsideLink, percent, refill, waiting} from './dom.js';
import {searchBox} from './search.js';

/**
 * @param {URLSearchParams} query
 * @param {import('./api.js').Study} study
 */
function newTermForm(query, study) {
  const related = query.getAll('like');
  const name = html('input', {id: 'new-term', required: true, value: query.get('new_term')});
  const description = html(
      'textarea', {id: 'description', rows: 3, placeholder: 'A statin that lowers LDL cholesterol'},
      query.get('description'));
  const kind = html(
      'select', {id: 'types'}, html('option', {value: ''}, 'any'),
      study.kinds.map((each) => html('option', {selected: each === query.get('types')}, each)));
  /** @param {string[]} like */
  const ask = (like) => changer('#/new-term', query)(
      {new_term: name.value.trim(), description: description.value.trim(), types: kind.value, like});
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    ask(related);
  }
  return [
    html(
        'form', {id: 'new-term-form', submit},
        html(
            'div', {class: 'row'}, html('label', {}, 'Name', name),
            html('label', {hidden: study.kinds.length < 2}, 'Kind of partner', kind)),
        html('label', {}, 'What it is', description)),
    html(
        'div', {class: 'row'}, termChips(related, ask),
        searchBox('Add a related term, if you know one', (term) => ask([...related, term])),
        html(
            'button', {id: 'place', class: 'primary', type: 'submit', form: 'new-term-form'},
            'Forecast its partners')),
  ];
}

/**
 * A similar term leads to its papers with the partner.
 * @param {Api.Hypothesis} row
 */
function partnerRow(row) {
  const lenders = row.bridges.flatMap(
      (term, k) => [k > 0 && '; ', html('a', {class: 'lender', href: pairAddress(term, row.term_b)}, term)]);
  return html(
      'tr', {}, html('td', {class: 'soft'}, String(row.rank)),
      html('td', {}, termLink(row.term_b), html('div', {class: 'soft'}, outsideLink(row.pubmed, 'PubMed'))),
      html('td', {}, percent(row.probability)), html('td', {}, lenders));
}

/** @type {import('./app.js').View} */
export async function showNewTerm(root, query, study) {
  const results = html('div');
  refill(
      root, html('h1', {}, 'A term that no paper has yet'),
      html(
          'p', {class: 'intro'},
          'Describe it, or name related terms. It borrows the links of the terms that it resembles.'),
      newTermForm(query, study), results);
  if (!query.has('new_term')) return;
  refill(results, waiting('Looking for similar terms'));
  const asked = changed(query, {top: '50'});
  /** @type {Api.Forecast} */
  const forecast = await call('hypotheses', asked);
  const headings = ['#', 'Partner', 'Probability', 'Similar terms that are linked to it'];
  refill(
      results, forecast.warnings.map(notice), forecast.new_terms.map((line) => html('p', {}, line)),
      html('div', {class: 'row'}, download('hypotheses', asked, 'csv', 'Export CSV')),
      html(
          'div', {class: 'scroll'},
          html(
              'table', {},
              html('thead', {}, html('tr', {}, headings.map((label) => html('th', {scope: 'col'}, label)))),
              html('tbody', {}, forecast.hypotheses.map(partnerRow)))),
      html('p', {class: 'soft'}, forecast.meaning.join(' ')));
}
