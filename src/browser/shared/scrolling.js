// A scrolling list of lines that follows the newest one, unless someone is reading older ones.

const MAX_LINES = 400;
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
 * @param {HTMLElement} log
 * @param {HTMLElement} line
 */
export function appendLine(log, line) {
  const wasAtEnd = isAtEnd(log);
  log.append(line);
  if (log.childElementCount > MAX_LINES) log.firstElementChild?.remove();
  if (wasAtEnd) scrollToEnd(log);
}

/**
 * A banner or a turned phone moves the log's end, which must not pass for someone scrolling up.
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
