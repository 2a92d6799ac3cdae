/**
 * Makes a group of buttons one stop for Tab, with the arrow keys moving inside it.
 * @param {HTMLElement} group
 * @param {number} columns
 */
export function rove(group, columns) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  const members = () => [...group.querySelectorAll("button")];
  group.addEventListener("keydown", (event) => {
    if (!(event.key in steps)) return;
    event.preventDefault();
    const from = members().findIndex((member) => member === event.target);
    members()[from + steps[event.key]]?.focus();
  });
  group.addEventListener("focusin", (event) => {
    for (const member of members()) member.tabIndex = member === event.target ? 0 : -1;
  });
}
