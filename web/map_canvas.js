import {counted, html} from './dom.js';

/** @typedef {{a: Api.MapPoint, b: Api.MapPoint}} Arc */

const MARGIN = 18;
const MOST_LABELS = 45;

/** Draws the terms and the forecast links, and lets the pointer and the keys move about. */
export class MapCanvas {
  /**
   * @param {Api.MapPoint[]} points
   * @param {(point: Api.MapPoint) => void} choose
   */
  constructor(points, choose) {
    this.points = points.slice().sort((p, q) => q.papers - p.papers);
    /** @type {Arc[]} */
    this.arcs = [];
    /** @type {Arc|null} */
    this.stressed = null;
    /** @type {Api.MapPoint|null} */
    this.hovered = null;
    this.colorOf = (/** @type {Api.MapPoint} */ point) => point.region;
    this.view = {x: 0.5, y: 0.5, zoom: 1};
    this.size = {width: 1, height: 1};
    this.isDue = false;
    this.element = html('canvas', {
      id: 'map',
      tabindex: 0,
      role: 'img',
      'aria-label': `A map of ${
          counted(
              points.length,
              'term')}. The arrows move it, and plus and minus zoom. The list beside it has the forecast links.`,
    });
    this.listen(choose);
    new ResizeObserver(() => this.redraw()).observe(this.element);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.redraw());
  }

  /** @param {(point: Api.MapPoint) => void} choose */
  listen(choose) {
    const canvas = this.element;
    let dragged = 0;
    canvas.addEventListener('pointerdown', (event) => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', (event) => {
      if (event.buttons) {
        dragged += Math.hypot(event.movementX, event.movementY);
        return this.pan(-event.movementX, -event.movementY);
      }
      const point = this.pointAt(event);
      if (point !== this.hovered) this.redraw();
      this.hovered = point;
      canvas.style.cursor = point ? 'pointer' : '';
    });
    canvas.addEventListener('click', (event) => {
      const point = this.pointAt(event);
      if (point && dragged < 5) choose(point);
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.zoomBy(2 ** (-Math.sign(event.deltaY) / 3), event.offsetX, event.offsetY);
    });
    canvas.addEventListener('keydown', (event) => {
      const step =
          new Map([
            ['ArrowLeft', [-60, 0]], ['ArrowRight', [60, 0]], ['ArrowUp', [0, -60]], ['ArrowDown', [0, 60]]
          ]).get(event.key);
      if (event.ctrlKey || event.metaKey || !(step || ['+', '=', '-'].includes(event.key))) return;
      event.preventDefault();
      step ? this.pan(step[0], step[1]) : this.zoomBy(event.key === '-' ? 1 / 1.5 : 1.5);
    });
  }

  /** The pixels across the whole map, in each direction. */
  span() {
    return [this.size.width, this.size.height].map((pixels) => (pixels - 2 * MARGIN) * this.view.zoom);
  }

  /** @param {Api.MapPoint} point */
  placeOf(point) {
    const {view, size} = this;
    return [
      size.width / 2 + (point.x - view.x) * (size.width - 2 * MARGIN) * view.zoom,
      size.height / 2 + (point.y - view.y) * (size.height - 2 * MARGIN) * view.zoom
    ];
  }

  /**
   * A larger dot wins from farther away.
   * @param {MouseEvent} event
   */
  pointAt({offsetX, offsetY}) {
    /** @type {Api.MapPoint|null} */
    let best = null;
    let least = 8;
    for (const point of this.points) {
      const [x, y] = this.placeOf(point);
      const gap = Math.hypot(x - offsetX, y - offsetY) - this.radiusOf(point);
      if (gap < least) [best, least] = [point, gap];
    }
    return best;
  }

  /** @param {Api.MapPoint} point */
  radiusOf(point) {
    const large = this.points[Math.floor(this.points.length / 200)].papers;
    const usual = Math.min(3, 0.9 * Math.sqrt(this.size.width * this.size.height / 40 / this.points.length));
    return Math.max(0.7, usual) * (1 + 3 * Math.sqrt(Math.min(1, point.papers / large))) * this.view.zoom **
        0.35;
  }

  /**
   * @param {number} across
   * @param {number} down
   */
  pan(across, down) {
    const [width, height] = this.span();
    this.view.x = Math.max(0, Math.min(1, this.view.x + across / width));
    this.view.y = Math.max(0, Math.min(1, this.view.y + down / height));
    this.redraw();
  }

  /**
   * The place under the given pixel stays there.
   * @param {number} factor
   */
  zoomBy(factor, x = this.size.width / 2, y = this.size.height / 2) {
    const zoom = Math.max(1, Math.min(60, this.view.zoom * factor));
    const grown = zoom / this.view.zoom - 1;
    this.view.zoom = zoom;
    this.pan((x - this.size.width / 2) * grown, (y - this.size.height / 2) * grown);
  }

  /**
   * Shows these points, or without any the whole map.
   * @param {Api.MapPoint[]} points
   */
  frame(points) {
    const ranges = [points.map(({x}) => x), points.map(({y}) => y)].map(
        (all) => points.length ? [Math.min(...all), Math.max(...all)] : [0, 1]);
    const [x, y] = ranges.map(([low, high]) => (low + high) / 2);
    this.view = {
      x,
      y,
      zoom: Math.max(1, Math.min(10, 0.8 / Math.max(...ranges.map(([low, high]) => high - low))))
    };
    this.redraw();
  }

  redraw() {
    if (!this.isDue) requestAnimationFrame(() => this.draw());
    this.isDue = true;
  }

  draw() {
    this.isDue = false;
    const canvas = this.element;
    const pen = canvas.getContext('2d');
    if (!pen || !canvas.clientWidth) return;
    this.size = {width: canvas.clientWidth, height: canvas.clientHeight};
    [canvas.width, canvas.height] = [this.size.width * devicePixelRatio, this.size.height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const color = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    const inside = this.points.filter((point) => {
      const [x, y] = this.placeOf(point);
      return x > 0 && y > 0 && x < this.size.width && y < this.size.height;
    });
    const palette = Array.from({length: 10}, (_, k) => color(`region-${k}`));
    pen.globalAlpha = 0.55;
    for (const point of inside) this.dot(pen, point, this.radiusOf(point), palette[this.colorOf(point)]);
    pen.globalAlpha = 1;
    for (const arc of this.arcs) this.drawArc(pen, arc, color(arc === this.stressed ? 'ink' : 'series-1'));
    const ends = (this.stressed ? [this.stressed, ...this.arcs] : this.arcs).flatMap(({a, b}) => [a, b]);
    pen.strokeStyle = color('paper');
    const first = [...(this.hovered ? [this.hovered] : []), ...ends.slice(0, 40)];
    this.drawLabels(
        pen, new Set([...first, ...inside.slice(0, 600).filter(({generic}) => !generic)]),
        (point) => color(first.includes(point) ? 'ink' : 'soft'));
    canvas.dataset.drawn = String(this.arcs.length);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Api.MapPoint} point
   * @param {number} radius
   * @param {string} color
   */
  dot(pen, point, radius, color) {
    const [x, y] = this.placeOf(point);
    pen.fillStyle = color;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }

  /**
   * It bows enough to be seen even between neighbors.
   * @param {CanvasRenderingContext2D} pen
   * @param {Arc} arc
   * @param {string} color
   */
  drawArc(pen, arc, color) {
    const [[x, y], [u, v]] = [this.placeOf(arc.a), this.placeOf(arc.b)];
    const bow = 0.2 + 10 / Math.max(1, Math.hypot(u - x, v - y));
    Object.assign(pen, {strokeStyle: color, lineWidth: arc === this.stressed ? 3 : 1.5});
    pen.beginPath();
    pen.moveTo(x, y);
    pen.quadraticCurveTo((x + u) / 2 + bow * (v - y), (y + v) / 2 - bow * (u - x), u, v);
    pen.stroke();
    for (const end of [arc.a, arc.b]) this.dot(pen, end, 2.8, color);
  }

  /**
   * Writes the names in order, and skips each that would cover another.
   * @param {CanvasRenderingContext2D} pen
   * @param {Set<Api.MapPoint>} points
   * @param {(point: Api.MapPoint) => string} colorOf
   */
  drawLabels(pen, points, colorOf) {
    Object.assign(pen, {font: '600 12px system-ui, sans-serif', lineWidth: 3.5, lineJoin: 'round'});
    /** @type {number[][]} */
    const taken = [];
    for (const point of points) {
      const name = point.term.length > 32 ? `${point.term.slice(0, 31)}\u2026` : point.term;
      const text = point === this.hovered ? `${point.term} \u00b7 ${counted(point.papers, 'paper')}` : name;
      const width = pen.measureText(text).width;
      const [middle, level] = this.placeOf(point);
      if (middle < 0 || level < 0 || middle > this.size.width || level > this.size.height) continue;
      const [x, y] =
          [Math.max(4, Math.min(this.size.width - width - 4, middle - width / 2)), Math.max(14, level - 7)];
      if (taken.some(
              ([left, right, line]) => x < right + 10 && x + width > left - 10 && Math.abs(y - line) < 18))
        continue;
      pen.fillStyle = colorOf(point);
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
      if (taken.push([x, x + width, y]) >= MOST_LABELS * Math.min(1, this.size.width / 800)) break;
    }
  }
}
