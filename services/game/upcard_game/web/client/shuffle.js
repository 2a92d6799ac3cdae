/** The fair shuffle, recomputed from its seeds as `docs/fairness.md` specifies it. */
/** @import { Proof } from "/web/contract.js" */
import { DECK } from "/web/kit/card.js";

const WORD_RANGE = 2 ** 32;

/** Browsers offer these hashes only over HTTPS and on localhost. */
export const canCheck = () => Boolean(crypto.subtle);

/** @param {string} serverSeed In hex. */
export async function commitmentOf(serverSeed) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytesOf(serverSeed)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The cards that the seeds give, as many from each shoe as the proof says were dealt.
 * @param {Proof} proof
 */
export async function redeal(proof) {
  const stream = words(proof.server_seed, proof.client_seed);
  const forced = [...(proof.forced_deck ?? [])];
  const shoes = [];
  for (const { without, cards } of proof.dealt ?? []) {
    const shoe = Array.from({ length: proof.decks }, () => DECK).flat();
    for (const card of without) shoe.splice(shoe.indexOf(card), 1);
    const dealt = shoe.slice(0, cards.length);
    for (const place of dealt.keys()) {
      const next = forced.shift();
      const from = next
        ? shoe.indexOf(next, place)
        : place + (await below(shoe.length - place, stream));
      [shoe[place], shoe[from]] = [shoe[from], shoe[place]];
      dealt[place] = shoe[place];
    }
    shoes.push(dealt);
  }
  return shoes;
}

/**
 * @param {string} serverSeed
 * @param {string} clientSeed
 * @returns {AsyncGenerator<number, never>}
 */
async function* words(serverSeed, clientSeed) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytesOf(serverSeed), algorithm, false, ["sign"]);
  for (let number = 0; ; number++) {
    const text = new TextEncoder().encode(`${clientSeed}:${number}`);
    const block = new DataView(await crypto.subtle.sign("HMAC", key, text));
    for (let at = 0; at < block.byteLength; at += 4) yield block.getUint32(at);
  }
}

/**
 * @param {number} bound
 * @param {AsyncGenerator<number, never>} stream
 */
async function below(bound, stream) {
  for (;;) {
    const { value } = await stream.next();
    if (value < WORD_RANGE - (WORD_RANGE % bound)) return value % bound;
  }
}

/** @param {string} hex */
function bytesOf(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}
