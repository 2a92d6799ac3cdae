/** @import { Pace } from "../contract.js" */
import { options, profile, watchOptions } from "./options.js";

const TURBO_MOTION_SHARE = 0.25;
const TURBO_PAUSE_SHARE = 0.7;

const isTurbo = () => options.turbo && profile.turbo;
const motionShare = () => (isTurbo() ? TURBO_MOTION_SHARE : 1);

// Style sheets multiply their durations by this, so that they keep step with the waits.
watchOptions(() => document.documentElement.style.setProperty("--tempo", String(motionShare())));

/**
 * Never ends once `signal` is aborted, so whatever was playing on a screen stops with it.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => setTimeout(() => signal?.aborted || resolve(), ms));
}

/**
 * @param {AbortSignal} signal
 * @returns {Pace}
 */
export function createPace(signal) {
  return {
    motion: (ms) => sleep(ms * motionShare(), signal),
    pause: (ms) => sleep(ms * (isTurbo() ? TURBO_PAUSE_SHARE : 1), signal),
  };
}
