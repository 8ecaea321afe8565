// foreshore.wasm under Node: one context, and the copying of bytes to and from its memory.
import { readFile } from "node:fs/promises";
import { WASI } from "node:wasi";

// foreshore_set, whose members take four bytes each here.
const PUBLIC_KEY_BYTES_AT = 8;
const SECRET_KEY_BYTES_AT = 12;
const CURVE_BYTES_AT = 16;
const SEED_BYTES = 32;
const SHARED_SECRET_BYTES = 32;

/** The C API. The module gets no files, arguments or environment. */
export async function load(path) {
  const wasi = new WASI({ version: "preview1" });
  const imports = { wasi_snapshot_preview1: wasi.wasiImport };
  const { instance } = await WebAssembly.instantiate(await readFile(path), imports);
  wasi.initialize(instance);
  return instance.exports;
}

export class Context {
  #c;
  #ctx;

  /** Without names, the default set on the fastest back end. */
  constructor(c, set, backend) {
    this.#c = c;
    const names = [set, backend].map((name) => {
      if (name?.includes("\0")) throw new RangeError("a name cannot hold a NUL");
      return name === undefined ? null : Buffer.from(`${name}\0`);
    });
    const [pointer] = this.#call(c.foreshore_ctx_new, [4], [...names, null]);
    this.#ctx = pointer.readUInt32LE();
    const description = c.foreshore_ctx_set(this.#ctx);
    const member = (at) => this.#memory().readUInt32LE(description + at);
    this.set = this.#text(member(0));
    this.backend = this.#text(c.foreshore_ctx_backend(this.#ctx));
    this.publicKeyBytes = member(PUBLIC_KEY_BYTES_AT);
    this.secretKeyBytes = member(SECRET_KEY_BYTES_AT);
    this.curveBytes = member(CURVE_BYTES_AT);
  }

  /** From 32 secret bytes, or else from the host's random source. */
  keypair(seed) {
    const sizes = [this.publicKeyBytes, this.secretKeyBytes];
    const [publicKey, secretKey] =
      seed === undefined
        ? this.#use("keypair", sizes, [])
        : this.#use("keypair_from_seed", sizes, [sized(seed, SEED_BYTES, "a seed")]);
    return { publicKey, secretKey };
  }

  derive(publicKey, secretKey) {
    return this.#exchange("derive", SHARED_SECRET_BYTES, publicKey, secretKey);
  }

  deriveRaw(publicKey, secretKey) {
    return this.#exchange("derive_raw", this.curveBytes, publicKey, secretKey);
  }

  close() {
    this.#c.foreshore_ctx_free(this.#ctx);
    this.#ctx = 0;
  }

  #exchange(name, size, publicKey, secretKey) {
    const keys = [
      sized(publicKey, this.publicKeyBytes, "a public key"),
      sized(secretKey, this.secretKeyBytes, "a secret key"),
    ];
    return this.#use(name, [size], keys)[0];
  }

  #use(name, outputSizes, inputs) {
    const withContext = (...rest) => this.#c[`foreshore_${name}`](this.#ctx, ...rest);
    return this.#call(withContext, outputSizes, inputs);
  }

  // Calls f(outputs..., inputs...), and returns copies of the outputs.
  #call(f, outputSizes, inputs) {
    const blocks = [];
    const place = (bytes) => {
      if (bytes === null) return 0;
      const at = this.#c.malloc(bytes.length) >>> 0;
      if (!at) throw new Error("out of memory");
      blocks.push([at, bytes.length]);
      this.#memory().set(bytes, at);
      return at;
    };
    try {
      const outputs = outputSizes.map((size) => Buffer.alloc(size));
      const status = f(...[...outputs, ...inputs].map(place));
      if (status !== 0) {
        throw Object.assign(new Error(this.#text(this.#c.foreshore_strerror(status))), { status });
      }
      outputs.forEach((output, i) => this.#memory().copy(output, 0, blocks[i][0]));
      return outputs;
    } finally {
      for (const [at, size] of blocks) {
        this.#c.foreshore_wipe(at, size);
        this.#c.free(at);
      }
    }
  }

  // Never kept: any call may grow the memory, which detaches older views.
  #memory() {
    return Buffer.from(this.#c.memory.buffer);
  }

  #text(at) {
    const memory = this.#memory();
    return memory.toString("utf8", at, memory.indexOf(0, at));
  }
}

// The C API takes lengths on trust.
function sized(bytes, size, what) {
  if (!(bytes instanceof Uint8Array) || bytes.length !== size) {
    throw new TypeError(`${what} is a Uint8Array of ${size} bytes`);
  }
  return bytes;
}
