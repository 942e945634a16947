// Runs ruff's WebAssembly build on the given files, and fails if any file has a finding or is not formatted.
// With --fix as the first argument, it formats the files.
const fs = require("node:fs");
const { Workspace, PositionEncoding } = require("@astral-sh/ruff-wasm-nodejs");

const settings = {
  "line-length": 120,
  "target-version": "py39",
  lint: { select: ["E", "F", "W", "B", "UP", "SIM", "RUF"] },
};
const ruff = new Workspace(settings, PositionEncoding.Utf16);
const fix = process.argv[2] === "--fix";

function report(finding) {
  console.error(finding);
  process.exitCode = 1;
}

for (const file of process.argv.slice(fix ? 3 : 2)) {
  if (fix) {
    fs.writeFileSync(file, ruff.format(fs.readFileSync(file, "utf8")));
  }
  const source = fs.readFileSync(file, "utf8");
  ruff.check(source).forEach((found) => report(`${file}:${found.start_location.row}: ${found.code} ${found.message}`));
  if (ruff.format(source) !== source) {
    report(`${file} is not formatted. Run .ci/ruff.js with --fix.`);
  }
}
