import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';

/** The path in the environment variable, or else the first of `names` that is on PATH. */
export function findProgram(variable, names) {
  const folders = process.env.PATH.split(path.delimiter);
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  return process.env[variable] ?? found ?? assert.fail(`Put ${names[0]} on PATH, or set ${variable}.`);
}
