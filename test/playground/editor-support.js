import { expect } from 'vitest';
import { fromPixels } from '../reference/image.js';
import { paint } from '../support/images.js';
import { Playground, pngOf, pressAtOnce, recipeText } from './support.js';

/** Red is x and green is y, so the screen itself says which pixel lies under a pointer. */
const MAP_PIXELS = paint(240, 160, (x, y) => [x / 255, y / 255, 0.4, 1]);
const MAP_FILE = await pngOf(MAP_PIXELS);
export const MAP = fromPixels(MAP_PIXELS);

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export function shifted({ x, y }, across, down) {
  return { x: x + across, y: y + down };
}

export function expectNear(values, expected, slack) {
  const errors = expected.map((it, i) => Math.abs(values[i] - it));
  expect(Math.max(...errors), `${values} against ${expected}`).toBeLessThanOrEqual(slack);
}

/** The Edit tab, as a hand works it. */
export class Editor extends Playground {
  constructor(page) {
    super(page);
    this.viewer = this.tab.getByRole('group', { name: 'Picture' });
    this.tool = this.tab.getByRole('group', { name: 'Tool' });
  }

  /** Shows the map, fitted, with these steps and no others. */
  async start(steps) {
    await this.page.keyboard.press('Escape');
    await pressAtOnce(this.page.locator('button:has-text("Clear")'));
    await this.drop({ 'map.png': MAP_FILE, 'recipe.json': recipeText(steps) });
    await this.tab.getByTitle('map.png').waitFor();
    await this.page.waitForFunction(
      (count) => document.querySelector('.steps').children.length === count,
      steps.length,
    );
    await pressAtOnce(this.page.locator('.edit button:has(:text-is("Fit"))'));
    await this.settled();
  }

  async press(name, within) {
    await this.button(name, within).click();
    await this.settled();
  }

  handle(name) {
    return this.button(name, this.viewer);
  }

  /** What the boxes of a step show, with those of the steps inside it. */
  numbersOf(name) {
    return this.step(name)
      .getByRole('spinbutton')
      .evaluateAll((boxes) => boxes.map((it) => it.valueAsNumber));
  }

  /** The red, green, blue and alpha that are drawn at a point of the page. */
  async colorAt(point) {
    await this.settled();
    return this.tab.getByRole('img', { name: 'After' }).evaluate((canvas, { x, y }) => {
      const { left, top } = canvas.getBoundingClientRect();
      const [column, row] = [x - left, y - top].map((it) => Math.floor(it * devicePixelRatio));
      return [...canvas.getContext('2d').getImageData(column, row, 1, 1).data];
    }, point);
  }

  /** `meanwhile` runs half-way, with the button held. */
  async drag(from, to, meanwhile) {
    const { mouse } = this.page;
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move((from.x + to.x) / 2, (from.y + to.y) / 2);
    await meanwhile?.();
    await mouse.move(to.x, to.y);
    await mouse.up();
  }

  /** Each finger is a pair of points, from and to. They land one after the other. */
  async touch(...fingers) {
    this.devTools ??= await this.page.context().newCDPSession(this.page);
    const send = (type, touchPoints) => this.devTools.send('Input.dispatchTouchEvent', { type, touchPoints });
    const at = (share) =>
      fingers.map(([from, to], id) => ({ id, ...shifted(from, share * (to.x - from.x), share * (to.y - from.y)) }));
    for (const i of fingers.keys()) await send('touchStart', at(0).slice(0, i + 1));
    for (const share of [0.5, 1]) await send('touchMove', at(share));
    await send('touchEnd', []);
  }
}
