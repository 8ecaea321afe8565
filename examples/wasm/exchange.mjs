// Alice and Bob agree on a secret. Usage: node exchange.mjs FORESHORE.WASM [SET [BACK_END]]
import { Context, load } from "./foreshore.mjs";

const [path = "build/foreshore.wasm", set, backend] = process.argv.slice(2);
const nike = new Context(await load(path), set, backend);
console.log(`${nike.set} on the ${nike.backend} back end`);

const alice = nike.keypair();
const bob = nike.keypair();
const hers = nike.derive(bob.publicKey, alice.secretKey);
const his = nike.derive(alice.publicKey, bob.secretKey);
console.log(`Alice derives ${hers.toString("hex")}`);
console.log(`Bob derives   ${his.toString("hex")}`);
process.exitCode = hers.equals(his) ? 0 : 1;

for (const secret of [alice.secretKey, bob.secretKey, hers, his]) secret.fill(0);
nike.close();
