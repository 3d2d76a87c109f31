// Makes a scrolling log follow its newest line, unless someone is reading older ones.

const NEAR_THE_END_PIXELS = 24;

/** @param {HTMLElement} log */
export function isAtEnd(log) {
  return log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END_PIXELS;
}

/** @param {HTMLElement} log */
export function scrollToEnd(log) {
  log.scrollTop = log.scrollHeight;
}

/**
 * Changes a log's lines, and stays at its end if it was there.
 * @param {HTMLElement} log
 * @param {() => void} change
 */
export function followThrough(log, change) {
  const wasAtEnd = isAtEnd(log);
  const changes = new MutationObserver(() => {});
  changes.observe(log, { childList: true, subtree: true });
  change();
  if (wasAtEnd && changes.takeRecords().length > 0) scrollToEnd(log);
  changes.disconnect();
}

/**
 * A banner or a turned phone moves the log's end, which must not count as scrolling up.
 * @param {HTMLElement} log
 */
export function followThroughResizes(log) {
  const size = () => `${log.clientWidth} ${log.clientHeight}`;
  let knownSize = '';
  let isFollowing = true;
  log.addEventListener('scroll', () => {
    if (size() === knownSize) isFollowing = isAtEnd(log);
  });
  new ResizeObserver(() => {
    knownSize = size();
    if (isFollowing) scrollToEnd(log);
  }).observe(log);
}

/**
 * Gives CSS the height of a bar that sticks to the screen, so that scrolling can allow for it.
 * @param {HTMLElement} bar
 * @param {string} property
 */
export function publishHeight(bar, property) {
  const publish = () => document.documentElement.style.setProperty(property, `${bar.offsetHeight}px`);
  new ResizeObserver(publish).observe(bar);
}
