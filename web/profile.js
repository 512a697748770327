import {address, call, pairAddress, termAddress, termLink} from './api.js';
import {yearBars} from './charts.js';
import {checkHeading} from './check.js';
import {counted, grouped, html, meter, notice, percent, refill, tile, waiting} from './dom.js';
import {askForLeads, leadTable} from './leads.js';
import {searchBox} from './search.js';
import {statementList} from './statements.js';

const ROWS = 10;

/**
 * Each count leads to the papers that the two terms share.
 * @param {string} title
 * @param {string} name
 * @param {Api.Partner[]} partners
 * @param {(partner: Api.Partner) => import('./dom.js').Child} detail
 */
function partnerList(title, name, partners, detail) {
  const rows = partners.map(
      (each) => html(
          'tr', {}, html('td', {}, termLink(each.term)), html('td', {class: 'soft number'}, detail(each)),
          html(
              'td', {class: 'number aside'},
              html('a', {href: pairAddress(name, each.term)}, counted(each.papers, 'paper')))));
  return partners.length > 0 &&
      html('section', {}, html('h2', {}, title), html('table', {class: 'partners'}, rows));
}

/** @param {Api.Profile} term */
function overview(term) {
  const last = parseInt(term.model.until);
  const years = Object.keys(term.papers_by_year).map(Number);
  const recent =
      years.filter((year) => year > last - 3).reduce((sum, year) => sum + term.papers_by_year[year], 0);
  const others = term.spellings.filter((spelling) => spelling !== term.name);
  return html(
      'div', {class: 'columns'},
      html(
          'div', {},
          html(
              'div', {class: 'tags soft'},
              [...term.kinds, term.id].filter(Boolean).map((word) => html('span', {class: 'tag'}, word))),
          html('p', {}, term.description),
          others.length > 0 && html('p', {class: 'soft'}, `Also spelled: ${others.join('; ')}.`),
          html(
              'div', {class: 'tiles'},
              tile(grouped(term.papers), `${term.papers === 1 ? 'paper' : 'papers'} since ${years[0]}`),
              tile(percent(recent / term.papers), `from ${last - 2} on`),
              tile(grouped(term.links), term.links === 1 ? 'partner' : 'partners'))),
      yearBars(term.papers_by_year, last));
}

/** @type {import('./app.js').View} */
export async function showProfile(root, query, study) {
  const heading = html('h1', {}, query.get('term'));
  const links = html(
      'div', {class: 'row'}, searchBox('Open another term', (name) => location.assign(termAddress(name))));
  const body = html('div', {}, waiting('Gathering its papers'));
  refill(root, heading, links, body);
  const asked = new URLSearchParams({term: query.get('term') || '', top: String(ROWS)});
  /** @type {[Api.Profile, Api.Forecast]} */
  const [term, forecast] = await Promise.all([call('term', asked), askForLeads(asked)]);
  refill(heading, term.name);
  for (const [path, label] of [
           ['#/changes', 'What changed'], ['#/map', 'On the map'], ['#/terms', 'Merge or split']]) {
    links.append(html('a', {class: 'button', href: address(path, {term: term.name})}, label));
  }
  const leads = html('div');
  /** @param {Api.Forecast} list */
  const showLeads = (list, isFirst = false) => refill(
      leads, checkHeading(list, asked, study, showLeads, isFirst),
      leadTable(list, asked, query, study).table);
  showLeads(forecast, true);
  const most = Math.max(...term.strongest_partners.map(({papers}) => papers));
  refill(
      body, forecast.warnings.map(notice), overview(term),
      html(
          'div', {class: 'columns'},
          partnerList(
              'Strongest partners', term.name, term.strongest_partners, ({papers}) => meter(papers / most)),
          partnerList(
              'Newest partners', term.name, term.newest_partners, (each) => `since ${each.first_year}`)),
      term.statements.length > 0 && [html('h2', {}, 'Statements'), statementList(term.statements, study)],
      term.similar_terms.length > 0 &&
          [
            html('h2', {}, 'Terms with similar partners'),
            html(
                'div', {id: 'similar', class: 'tags'},
                term.similar_terms.map(
                    (each) => html('a', {class: 'chip', href: termAddress(each.term)}, each.term)))
          ],
      html('h2', {}, 'Best leads'), leads,
      html('p', {}, html('a', {href: address('#/', {term: term.name})}, 'More leads, with filters')));
}
