// Imports a package as an H5P server does, and prints its metadata and content.
// The server knows H5P.Blanks 1.14 by name only: the real library is not on npm.
const fs = require("node:fs");
const path = require("node:path");
const h5p = require("@lumieducation/h5p-server");

async function main(file, directory) {
  const library = path.join(directory, "libraries", "H5P.Blanks-1.14");
  const manifest = { title: "Blanks", machineName: "H5P.Blanks", majorVersion: 1, minorVersion: 14, patchVersion: 0 };
  fs.mkdirSync(library, { recursive: true });
  fs.writeFileSync(path.join(library, "library.json"), JSON.stringify({ ...manifest, runnable: 1 }));
  fs.writeFileSync(path.join(library, "semantics.json"), "[]");
  const directories = ["libraries", "temporary", "content"].map((name) => path.join(directory, name));
  const editor = h5p.fs(new h5p.H5PConfig(), ...directories);
  const user = { id: "1", name: "teacher", type: "local", email: "" };
  const { metadata, parameters } = await editor.uploadPackage(file, user);
  console.log(JSON.stringify({ metadata, parameters }));
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.message, error.errors ?? "");
  process.exit(1);
});
