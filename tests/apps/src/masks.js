import IMask from "imask";

const MASKS = {
  Phone: { mask: "+{1} (000) 000-0000" },
  Card: { mask: "0000 0000 0000 0000", lazy: false },
  Amount: { mask: Number, thousandsSeparator: ",", radix: ".", scale: 2 },
};
window.masks = {};

for (const [name, options] of Object.entries(MASKS)) {
  const input = Object.assign(document.createElement("input"), { ariaLabel: name });
  document.getElementById("root").append(input);
  window.masks[name] = IMask(input, options);
}
