// Seeded chance: PCG32, with an independent stream for each name.

const DRAW_LIMIT = 2 ** 32;
const wrap64 = (value) => BigInt.asUintN(64, value);

function splitmix64(seed) {
  let value = wrap64(seed + 0x9e3779b97f4a7c15n);
  value = wrap64((value ^ (value >> 30n)) * 0xbf58476d1ce4e5b9n);
  value = wrap64((value ^ (value >> 27n)) * 0x94d049bb133111ebn);
  return value ^ (value >> 31n);
}

class Dice {
  constructor(seed, stream) {
    const name = `${seed}::${stream}`;
    let digest = 0xcbf29ce484222325n;
    for (let index = 0; index < name.length; index++) {
      digest = wrap64((digest ^ BigInt(name.charCodeAt(index))) * 0x100000001b3n);
    }
    const state = splitmix64(digest);
    this.increment = wrap64((splitmix64(state) << 1n) | 1n);
    this.state = wrap64(this.increment + state);
    this.next();
  }

  next() {
    const old = this.state;
    this.state = wrap64(old * 6364136223846793005n + this.increment);
    const shifted = Number(BigInt.asUintN(32, ((old >> 18n) ^ old) >> 27n));
    const rotation = Number(old >> 59n);
    return ((shifted >>> rotation) | (shifted << (-rotation & 31))) >>> 0;
  }

  below(bound) {
    let output = this.next();
    while (output < DRAW_LIMIT % bound) output = this.next();
    return output % bound;
  }

  // The index of one of the weights.
  pick(weights) {
    let draw = this.below(weights.reduce((sum, weight) => sum + weight));
    return weights.findIndex((weight) => (draw -= weight) < 0);
  }
}
