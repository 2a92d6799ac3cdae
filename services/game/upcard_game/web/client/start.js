// In the oldest syntax there is, so that a browser which cannot run the client is told so.
/* eslint-disable no-var */
var isRecent = window.CSS && CSS.supports("selector(:has(&))") && window.Intl && Intl.Segmenter;
var added = document.createElement(isRecent ? "script" : "p");
if (isRecent) {
  added.setAttribute("type", "module");
  added.setAttribute("src", "/web/client/main.js");
} else {
  added.className = "notice";
  added.textContent =
    "This browser is too old for the tables. They need Chrome or Edge 112, Safari 16.5, Firefox 125, or anything newer.";
}
document.body.appendChild(added);
