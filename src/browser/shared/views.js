// A view is one screen. The parts of index.html name the views that show them, in `data-views`.

import { find } from './dom.js';

/**
 * Shows the parts of this view and hides the others. Does nothing if it is shown already.
 * @param {string} view
 */
export function showView(view) {
  if (view === document.body.dataset.view) return;
  document.body.dataset.view = view;
  for (const part of document.querySelectorAll('[data-views]')) {
    part.toggleAttribute('hidden', !part.matches(`[data-views~=${view}]`));
  }
  scrollToTop();
}

export function scrollToTop() {
  // Which of the two scrolls depends on the screen's width.
  find('main').scrollTo(0, 0);
  window.scrollTo(0, 0);
}
