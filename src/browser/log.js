// A scrolling list of lines that follows the newest one, unless someone is reading older ones.

const MAX_LINES = 400;
const NEAR_THE_END_PIXELS = 24;

/**
 * @param {HTMLElement} log
 * @param {number} [height]
 */
export function isAtEnd(log, height = log.clientHeight) {
  return log.scrollHeight - log.scrollTop - height < NEAR_THE_END_PIXELS;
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
 * A banner that makes the log shorter must not be taken for someone scrolling up.
 * @param {HTMLElement} log
 */
export function followThroughResizes(log) {
  let oldHeight = 0;
  new ResizeObserver(() => {
    if (isAtEnd(log, oldHeight)) scrollToEnd(log);
    oldHeight = log.clientHeight;
  }).observe(log);
}
