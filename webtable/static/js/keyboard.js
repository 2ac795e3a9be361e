// Which of our keys a key press means, whatever the keyboard's layout.

/** @type {Record<string, string>} */
const PUNCTUATION = { Comma: ",", Slash: "?" };

/**
 * A Latin letter means itself. Under another script, a key means what it has on a US keyboard.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code, keyCode, shiftKey }) {
  if (/^[a-z,?]$/i.test(key)) return key.toUpperCase();
  if (/^Digit\d$/.test(code) && !shiftKey) return code.slice(-1); // French digits need Shift
  // Only keyCode tells Greek's ";", which is its Q, from Dvorak's, which is no letter.
  if (keyCode >= 65 && keyCode <= 90) return String.fromCharCode(keyCode);
  if (!/^[^\p{ASCII}\p{Script=Latin}]+$/u.test(key)) return key;
  return /^Key[A-Z]$/.test(code) ? code.slice(-1) : (PUNCTUATION[code] ?? key);
}
