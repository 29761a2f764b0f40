// wiki-assist: opens an article, or the text in the edit box, in the app. It never saves. <nowiki>
mw.loader.using(["mediawiki.util", "jquery.textSelection"]).then(function () {
  const app = new URL(APP_ADDRESS);
  const label = "Images and captions";
  const patienceMilliseconds = 6000;
  const title = mw.config.get("wgPageName");
  const articleUrl = location.origin + mw.util.getUrl(title);
  const boxText = () => $("#wpTextbox1").textSelection("getContents");
  let appWindow, timer, warning;

  function say(text, type) {
    return mw.notify(text, { tag: "wiki-assist", title: "wiki-assist", type: type, autoHide: type === "success" });
  }

  function tell(message) {
    appWindow.postMessage(Object.assign({ wikiAssist: 1 }, message), app.origin);
  }

  // A window may be opened on this machine's own address, where browsers forbid a fetch.
  function openApp(query) {
    appWindow = window.open(app.href + "?" + new URLSearchParams(query));
    clearTimeout(timer);
    if (!appWindow) return say("Allow this site to open a new tab, then try again.", "warn");
    timer = setTimeout(function () {
      warning = say("The app has not answered at " + app.href + ". If it is not running, start it with the " +
        "command wiki-assist, or with python run.py in its folder, and try again.", "warn");
    }, patienceMilliseconds);
  }

  function putInBox(change) {
    if (boxText() !== change.base) return tell({ type: "refused" });
    $("#wpTextbox1").textSelection("setContents", change.text).trigger("input");
    const summary = $("#wpSummary");
    const earlier = (summary.val() || "").trim();
    const joint = !earlier ? "" : earlier.endsWith("*/") ? " " : "; ";
    summary.val(earlier + joint + change.summary).trigger("change");
    if (summary.length) say("Your changes are in the edit box. Nothing is saved until you publish.", "success");
    else say("Your changes are in the editor. Use this summary: " + change.summary, "info");
    tell({ type: "done" });
  }

  window.addEventListener("message", function (event) {
    if (event.origin !== app.origin || event.source !== appWindow || !(event.data && event.data.wikiAssist)) return;
    clearTimeout(timer);
    if (warning) warning.then((shown) => shown.close());
    warning = null;
    if (event.data.type === "ask" && $("#wpTextbox1").length) tell({ type: "text", title: title, text: boxText() });
    if (event.data.type === "change") putInBox(event.data);
  });

  function addLink(onClick) {
    $("#t-wiki-assist").remove();
    $(mw.util.addPortletLink("p-tb", app.href, label, "t-wiki-assist")).on("click", function (event) {
      event.preventDefault();
      onClick();
    });
  }

  if (mw.config.get("wgPageContentModel") !== "wikitext" || mw.config.get("wgNamespaceNumber") < 0) return;
  const sendBox = () => openApp({ mode: "edit-box" });
  if ($("#wpTextbox1").length) addLink(sendBox);
  else if (mw.config.get("wgArticleId")) addLink(() => openApp({ article: articleUrl }));
  mw.hook("ve.wikitextInteractive").add(() => addLink(sendBox));
  mw.hook("wikiEditor.toolbarReady").add(function (box) {
    const tool = { label: label, type: "button", oouiIcon: "imageGallery", action: { type: "callback", execute: sendBox } };
    box.wikiEditor("addToToolbar", { section: "main", group: "insert", tools: { wikiAssist: tool } });
  });
});
// </nowiki>
