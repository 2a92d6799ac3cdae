/** Shows a simulation's HTML report inside the page. */
import { el } from "/web/kit/dom.js";

const STYLE = /<style>(.*?)<\/style>/s;

/**
 * The frame runs no script. It inherits this page's policy, as a `blob:` document would, and that
 * forbids a style element. It allows a style sheet built by this script, so the styles go that way.
 * @param {string} page
 */
export function reportFrame(page) {
  const frame = el("iframe", { class: "report", title: "Report", sandbox: "allow-same-origin" });
  frame.srcdoc = page.replace(STYLE, "");
  frame.addEventListener("load", () => {
    const inner = /** @type {typeof globalThis | null} */ (frame.contentWindow);
    if (!inner) return;
    const sheet = new inner.CSSStyleSheet();
    sheet.replaceSync(STYLE.exec(page)?.[1] ?? "");
    inner.document.adoptedStyleSheets = [sheet];
    const root = inner.document.documentElement;
    const fit = () => requestAnimationFrame(() => (frame.height = String(root.offsetHeight + 1)));
    new ResizeObserver(fit).observe(root);
  });
  return frame;
}
