// The desktop program, to hold the page against. `web/test` builds it, and names it in GANAS_BINARY.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** An empty folder to run it in, with no display. */
export function desktopFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), "ganas-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const options = { cwd: folder, env: {}, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  return {
    run: (line) => execFileSync(process.env.GANAS_BINARY, line.split(" "), options),
    read: (name) => readFileSync(path.join(folder, name), "utf8"),
    write: (name, content) => writeFileSync(path.join(folder, name), content),
  };
}

/** A zip as another program than ours makes it, from texts by path. */
export function zipOf(files) {
  const script = `
import io, json, sys, zipfile
out = io.BytesIO()
with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
    for name, text in json.load(sys.stdin).items():
        archive.writestr(name, text)
sys.stdout.buffer.write(out.getvalue())`;
  return execFileSync("python3", ["-c", script], { input: JSON.stringify(files) });
}
