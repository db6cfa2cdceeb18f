// The functions of `src/natives/`. They keep no state between calls.

type Bytes = Uint8Array<ArrayBuffer>;

export type HashName = 'md5' | 'sha1' | 'sha224' | 'sha256' | 'sha384' | 'sha512' | 'sha512-224' | 'sha512-256';

export interface UrlParts {
  href: string;
  origin: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  hash: string;
}

export function encodeUtf8(text: string): Bytes;
export function utf8Length(text: string): number;
/** Malformed bytes become U+FFFD. */
export function decodeUtf8(bytes: Uint8Array): string;
export function decodeLatin1(bytes: Uint8Array): string;
/** The Encoding Standard's encoding for a label, or null. */
export function findEncoding(label: string): { name: string; singleByte: boolean } | null;
/** Keeps a byte order mark. Null when `fatal` and the bytes are malformed. */
export function decodeText(input: { encoding: string; bytes: Uint8Array; fatal: boolean }): string | null;

/** Null when the input or the base is not a URL. */
export function parseUrl(input: { input: string; base?: string }): UrlParts | null;
/** The URL after one of the standard's setters, which ignore a value that does not fit. */
export function updateUrl(input: { href: string; part: string; value: string }): UrlParts;
export function percentDecode(text: string): Bytes;
export function domainToAscii(domain: string): string;
export function domainToUnicode(domain: string): string;

// The rest need the `crypto` capability.

/** The hash's state after `bytes`. An empty `state` starts a new hash. */
export function hashUpdate(input: { name: HashName; state: Uint8Array; bytes: Uint8Array }): Bytes;
export function hashDigest(input: { name: HashName; state: Uint8Array }): Bytes;
export function pbkdf2(input: {
  name: HashName;
  password: Uint8Array;
  salt: Uint8Array;
  rounds: number;
  length: number;
}): Bytes;
/** Whole blocks only, with no padding. */
export function aesCbc(input: { key: Uint8Array; iv: Uint8Array; blocks: Uint8Array; encrypt: boolean }): Bytes;
/** Encrypts or decrypts the bytes that stand at `offset` in a message. */
export function aesGcm(input: { key: Uint8Array; iv: Uint8Array; bytes: Uint8Array; offset: number }): Bytes;
export function aesGcmTag(input: {
  key: Uint8Array;
  iv: Uint8Array;
  associated: Uint8Array;
  ciphertext: Uint8Array;
}): Bytes;
export function timingSafeEqual(input: { left: Uint8Array; right: Uint8Array }): boolean;
/** At most 65,536 bytes. */
export function randomBytes(length: number): Bytes;
export function randomUuid(): string;
