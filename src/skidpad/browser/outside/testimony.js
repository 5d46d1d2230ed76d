// Describes what `witness.js` saw an agent do by script, for the watcher.
(() => {
  let lastClicked = null;

  function isCovered(element) {
    const [modals, lineage] = [skidpad.queryAll(":modal"), [...skidpad.lineage(element)]];
    return skidpad.isCovered(element) || (modals.length > 0 && !modals.some((modal) => lineage.includes(modal)));
  }

  function actionOf(did, detail, element) {
    if (did === "navigate") return { kind: "navigate", to: detail };
    if (did === "keydown") return ["Enter", "Escape"].includes(detail) ? { kind: "key", keys: detail } : null;
    if (did === "click" || did === "submit") {
      // A click on a label is followed by one on its control.
      const control = skidpad.controlOf(element) ?? element;
      if (lastClicked?.control === control && lastClicked.element !== element) return null;
      lastClicked = { control, element };
      setTimeout(() => {
        lastClicked = null;
      });
      return { kind: "click" };
    }
    if (element.localName === "select") return { kind: "select", option: element.selectedOptions[0]?.label ?? "" };
    if (element.type === "file") {
      return element.files.length ? { kind: "upload", files: Array.from(element.files, (file) => file.name) } : null;
    }
    return skidpad.isTextField(element) ? { kind: "type", text: element.value ?? element.innerText } : null;
  }

  function onDid(event) {
    event.stopImmediatePropagation();
    const [, did, detail] = event.detail.match(/^(\w+) (.*)$/s);
    const element = event.composedPath()[0];
    const action = actionOf(did, detail, element);
    if (!action) return;
    const touched = element === window ? {} : { hit: skidpad.describe(element), covered: isCovered(element) };
    skidpadReport(JSON.stringify({ action, ...touched }, (_, value) => value?.toWellFormed?.() ?? value));
  }

  const listen = () => addEventListener("skidpad-did", onDid, true);
  listen();
  new MutationObserver(listen).observe(document, { childList: true });
})();
