// A key presses the button that names it in `data-key`. In a field it takes Alt as well.
const isMac = /Mac/.test(navigator.platform);

function onKey(event) {
  if (event.isComposing) return;
  const target = event.target;
  const inField = target.matches("input, textarea, select");
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") passages.hide();
  if (event.key === "Escape" && inField) return byId("panel").focus({ preventScroll: true });
  if (event.key.startsWith("Arrow") && target.closest("#wa-open, #wa-images ul")) return moveInList(event);
  const control = controlFor(event, inField);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input, textarea")) control.focus();
  else if (!event.repeat || canRepeat(control)) press(control, !inField && event.key !== "Enter" && "browses" in control.dataset);
}

// The keys also work where a narrow window hides the button that lists them.
const isUsable = (control) => control.checkVisibility() || control.matches(".wa-wide-only");

function controlFor(event, inField) {
  const find = (key, state = ":enabled") =>
    [...document.querySelectorAll(`[data-key~="${CSS.escape(key)}"]${state}`)].find(isUsable);
  if (event.key === "Enter") {
    // The change that would enable the button may still be on its way, so the server decides.
    if (event.ctrlKey || event.metaKey) return find("r", "");
    const accepts = event.target.matches("#wa-caption, #wa-alt, #wa-panel, body") && !event.shiftKey;
    return accepts && !event.repeat && find("Enter");
  }
  // On a Mac, Option alone types characters; elsewhere Ctrl+Alt is AltGr, which does too.
  if (event.altKey && event.ctrlKey === isMac) return find(event.code.replace(/^(Key|Digit)/, "").toLowerCase());
  if (event.altKey || event.ctrlKey || event.metaKey) return null;
  return !inField || (event.key === "?" && !event.target.value) ? find(event.key) : null;
}

function moveInList(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...event.target.closest("#wa-open, ul").querySelectorAll("input, #wa-titles button, .wa-item")];
  if (!step) return;
  event.preventDefault();
  stops[stops.indexOf(event.target) + step]?.focus();
}
