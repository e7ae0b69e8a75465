// What several tests do on the first map, where Red's curve for healing is on the plot.

export const HEAL_CURVE = "curves/heal_late.curve.ron";
export const UNSAVED = "unsaved: heal_late.curve.ron";

/** Lifts the curve's last key, so that Red goes for medkits at full health. */
export async function makeRedAlwaysHeal(tab) {
  await tab.dragKey("key 4", 0.99, 0.9);
  await tab.see(UNSAVED);
}

/** Lowers the curve's first key, which is another edit to the same file. */
export async function lowerFirstKey(tab) {
  await tab.dragKey("key 1", 0.01, 0.6);
  await tab.see(UNSAVED);
}
