// Spends its time in one function.
function scramble(/** @type {number} */ rounds) {
  let value = 1;
  for (let i = 0; i < rounds; i++) value = (Math.imul(value, 31) + i) | 0;
  return value;
}

const { process } = /** @type {any} */ (globalThis);
let sum = 0;
while (process.cpuUsage().user < 700000) sum += scramble(1000000);
console.log(process.pid, sum);
