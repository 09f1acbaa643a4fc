// One file, so that the suites share each browser and its page: starting those takes longer than the tests do.

import { describe } from 'vitest';
import { testDrawing } from './library/drawing.js';
import { testEntry } from './library/entry.js';
import { testFiles } from './library/files.js';
import { describeBrowsers } from './library/page.js';
import { testPainting } from './library/painting.js';
import { testVideo } from './library/video.js';
import { testVideoFrames } from './library/video-frames.js';

describeBrowsers('in Chromium', (browser) => {
  describe('the entry', () => testEntry(browser));
  describe('draw', () => testDrawing(browser));
  describe('files and other sources', () => testFiles(browser));
  testPainting(browser);
  describe('video', () => testVideo(browser));
  describe('VideoFrames', () => testVideoFrames(browser));
});
