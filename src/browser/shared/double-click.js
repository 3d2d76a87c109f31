// The first click of a double click often changes the screen. The second would then repeat the
// request, or press whatever has taken the button's place.

/** Ignores the second click on every button and link, unless it has the class `repeatable`. */
export function ignoreDoubleClicks() {
  /** @type {Element | null} */
  let firstControl = null;

  /** @param {MouseEvent} event */
  function filter(event) {
    const control = /** @type {Element} */ (event.target).closest('button, a, summary');
    // `detail` counts the quick clicks at one place. It is 0 for the keyboard.
    if (event.detail <= 1) {
      firstControl = control;
    } else if (control && !(control === firstControl && control.matches('.repeatable'))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener('click', filter, { capture: true });
}
