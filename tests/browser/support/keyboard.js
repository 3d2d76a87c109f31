import assert from 'node:assert/strict';

export const hasFocus = (page, selector) =>
  page.evaluate((wanted) => document.activeElement.matches(wanted), selector);

export async function tabTo(page, selector) {
  for (let presses = 0; !(await hasFocus(page, selector)); presses += 1) {
    assert.ok(presses < 40, `Tab never reaches ${selector}`);
    await page.keyboard.press('Tab');
  }
}
