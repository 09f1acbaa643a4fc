// What SVG must do on each platform.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { expectKilnError } from '../../support/expectations.js';
import { folderWith } from '../../support/folders.js';
import { inkOf, pixelAt } from '../../support/ink.js';

const XMLNS = 'xmlns="http://www.w3.org/2000/svg"';
const XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"';
/** In a picture of 8 by 4, the second quarter. */
const BAR = '<rect x="2" width="2" height="4" fill="#00f"/>';
export const svgOf = (attributes, content = BAR) => `<svg ${XMLNS} ${attributes}>${content}</svg>`;
export const PLAIN = svgOf('width="8" height="4"');

const sizeOf = ({ width, height }) => [width, height];
const redPng = () =>
  sharp({ create: { width: 8, height: 4, channels: 3, background: 'red' } })
    .png()
    .toBuffer();

/** Files that would each show if they were reached, in a folder and on a loopback server that notes its requests. */
export async function bait() {
  const files = {
    'red.png': await redPng(),
    'red.svg': svgOf(
      'width="8" height="4"',
      '<rect id="red" width="8" height="4" fill="red"/><pattern id="paint" width="1" height="1"><use href="#red"/></pattern>',
    ),
    'red.css': 'rect { fill: red !important }',
    'red.txt': `<rect ${XMLNS} width="8" height="4" fill="red"/>`,
    'red.dtd': '<!ATTLIST rect stroke CDATA "red">',
  };
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end(files[request.url.slice(1)]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const folder = folderWith(files);
  const bases = ['', join(folder, '/'), `${pathToFileURL(folder)}/`, `http://127.0.0.1:${server.address().port}/`];
  return { folder, requests, documents: bases.flatMap(documentsReaching) };
}

function documentsReaching(base) {
  const document = (content, prolog = '') => prolog + svgOf(`${XLINK} width="8" height="4"`, content + BAR);
  const include = 'xmlns:xi="http://www.w3.org/2001/XInclude"';
  const nested = btoa(document(`<image href="${base}red.png" width="8" height="4"/>`));
  return [
    document(`
      <image href="data:image/svg+xml;base64,${nested}" width="8" height="4"/>
      <image href="${base}red.png" width="8" height="4"/><image xlink:href="${base}red.svg" width="8" height="4"/>
      <use href="${base}red.svg#red"/><rect width="8" height="4" fill="url(${base}red.svg#paint) none"/>
      <filter id="f"><feImage href="${base}red.png"/></filter><rect width="8" height="4" filter="url(#f)"/>
      <style>@import url(${base}red.css); @font-face { font-family: a; src: url(${base}red.ttf) }</style>
      <text font-family="a" y="-9">a</text><script>fetch('${base}red.txt')</script>`),
    document('', `<?xml-stylesheet type="text/css" href="${base}red.css"?>`),
    document(`<xi:include ${include} href="${base}red.svg"><xi:fallback/></xi:include>`),
    document(`<style><xi:include ${include} href="${base}red.css" parse="text"><xi:fallback/></xi:include></style>`),
    document('&red;', `<!DOCTYPE svg [<!ENTITY red SYSTEM "${base}red.txt">]>`),
    document('', `<!DOCTYPE svg SYSTEM "${base}red.dtd" [<!ENTITY % more SYSTEM "${base}red.dtd">%more;]>`),
  ];
}

/** Opening may fail, as a renderer sees fit, but a picture must have none of the bait's red. */
export async function expectNoBait(opening) {
  const pixels = await opening.catch((error) => void expect(error.code).toBe('damaged-file'));
  if (!pixels) return;
  expect(pixelAt(pixels, 2, 1)).toEqual([0, 0, 255, 255]);
  expect(pixels.data.some((level, i) => i % 4 === 0 && level > 200 && pixels.data[i + 1] < 50)).toBe(false);
}

/** `open(bytes, options)` gives pixels. */
export function testSvg(open) {
  const draw = (content, svg = true) => open(Buffer.from(content), { svg });

  test('it is refused unless it is asked for, and the message says how', async () => {
    for (const bytes of [Buffer.from(PLAIN), Buffer.from(`\ufeff${PLAIN}`, 'utf16le')]) {
      for (const options of [undefined, { svg: false }])
        await expectKilnError(() => open(bytes, options), 'unsupported-format', 'is SVG', 'the svg option');
    }
    await expectKilnError(() => open(gzipSync(PLAIN)), 'unsupported-format');
  });

  test('it is drawn at the size that is wanted, with sharp edges', async () => {
    const wide = await draw(PLAIN, { width: 404 });
    expect([...sizeOf(wide), inkOf(wide)]).toEqual([404, 202, { left: 101, top: 0, right: 202, bottom: 202 }]);
    expect([...pixelAt(wide, 100, 9), ...pixelAt(wide, 101, 9)]).toEqual([0, 0, 0, 0, 0, 0, 255, 255]);
    for (const height of [1, 3, 7, 33]) expect(sizeOf(await draw(PLAIN, { height }))).toEqual([2 * height, height]);
    const square = await draw(PLAIN, { width: 40, height: 40 });
    expect([...sizeOf(square), inkOf(square)]).toEqual([40, 40, { left: 10, top: 10, right: 20, bottom: 30 }]);
  });

  test('other pictures open as ever', async () => {
    expect(sizeOf(await draw(await redPng(), { width: 100 }))).toEqual([8, 4]);
  });

  const titled = svgOf('width="8" height="4"', `<g id="é">${BAR}</g>`);
  test.each([
    ['a byte-order mark', `\ufeff${PLAIN}`],
    ['UTF-16', Buffer.from(`\ufeff<?xml version="1.0" encoding="UTF-16"?>\r\n${titled}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${titled}`, 'utf16le').swap16()],
    ['Latin-1', Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${titled}`, 'latin1')],
    ['a declaration that is late and wrong', `\n <?xml version="1.0" encoding="utf-16"?>${titled}`],
    ['gzip', gzipSync(PLAIN)],
    ['a long comment', `<!-- ${'licence '.repeat(900)} <svg width="1"> -->\n${PLAIN}`],
    [
      'a document type with entities',
      `<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [\n<!-- it's -->\n<!ENTITY ns "http://www.w3.org/2000/svg">\n<!ENTITY a "]>">\n]>\n${PLAIN.replace(XMLNS, 'xmlns="&ns;"')}`,
    ],
    ['no namespace', `<svg width='8'\nheight = '4px'><defs><g id="a">${BAR}</g></defs><use xlink:href="#a"/></svg>`],
    ['only a viewBox', svgOf('viewBox="0,0 8,4"')],
    ['shares', svgOf('width="100%" height="100%" viewBox="0 0 8 4"')],
    ['one side', svgOf('height="3pt" viewBox="0 0 80 40"', `<g transform="scale(10)">${BAR}</g>`)],
    ['a size in its style', svgOf('viewBox="0 0 8 4" style="width: 3px; height: 100%"')],
    ['inches inside', svgOf('width="8" height="4"', '<rect x="2" width="1.5pt" height="1in" fill="#00f"/>')],
  ])('one with %s is as a plain one', async (_, content) => {
    for (const svg of [true, { width: 24 }]) expect(await draw(content, svg)).toEqual(await draw(PLAIN, svg));
  });

  test('an inch is 96 pixels', async () => {
    expect(sizeOf(await draw(svgOf('width="25.4mm" height="0.5in" viewBox="0 0 8 4"')))).toEqual([96, 48]);
    expect(sizeOf(await draw(svgOf('')))).toEqual([300, 150]);
  });

  test('a picture inside it is drawn, and HTML inside it does no harm', async () => {
    const image = `<image width="8" height="4" href="data:image/png;base64,${(await redPng()).toString('base64')}"/>`;
    const html = '<foreignObject width="1" height="1"><p xmlns="http://www.w3.org/1999/xhtml"/></foreignObject>';
    expect(pixelAt(await draw(svgOf('width="8" height="4"', image + html)), 5, 2)).toEqual([255, 0, 0, 255]);
  });

  test('it reaches no file and no address', async () => {
    const { requests, documents } = await bait();
    for (const document of documents) await expectNoBait(draw(document));
    // One with plain links is no error.
    expect(pixelAt(await draw(gzipSync(documents.at(-6))), 2, 1)).toEqual([0, 0, 255, 255]);
    expect(requests).toEqual([]);
  });

  test('one that is too large, damaged or something else is refused', async () => {
    await expectKilnError(() => draw(svgOf('width="1e5" height="1e5"')), 'too-large', '100000×100000', 'maxPixels');
    await expectKilnError(() => draw(PLAIN, { width: 40_000, height: 1 }), 'too-large', 'at most 32767');
    await expectKilnError(() => draw(svgOf('width="0" height="4"')), 'damaged-file', 'a size over 0');
    for (const content of [PLAIN.slice(0, -9), '<svg', gzipSync(PLAIN).subarray(0, 40)])
      await expectKilnError(() => draw(content), 'damaged-file', 'the data is damaged or cut off');
    await expectKilnError(() => draw(`<html>${PLAIN}</html>`), 'unsupported-format', 'nor an SVG');
  });
}
