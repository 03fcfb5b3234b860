// Rebuilds generated/kubernetes and internal/tfblock/schema from the provider's
// own schema. Run it with `make generate`, which supplies the tools.
"use strict";

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { PROVIDER, generateGo } = require("./assembly");
const { mergePackages } = require("./merge");
const { boundSchema, convertedBlocks } = require("./schema");

const PROVIDER_VERSION = "2.37.1";
const GO_MODULE = "github.com/paddock-cdk/paddock/generated";
const ROOT = path.resolve(__dirname, "../..");

/**
 * Asks the provider for its schema.
 * @param {string} cwd An empty folder.
 * @returns {import("./schema").ProviderSchema}
 */
function readSchema(cwd) {
  const config = { terraform: { required_providers: { kubernetes: { source: PROVIDER, version: PROVIDER_VERSION } } } };
  fs.writeFileSync(path.join(cwd, "main.tf.json"), JSON.stringify(config));
  execFileSync("terraform", ["init", "-input=false"], { cwd });
  const output = execFileSync("terraform", ["providers", "schema", "-json"], { cwd, maxBuffer: Infinity });
  return JSON.parse(output.toString()).provider_schemas[PROVIDER];
}

/**
 * @param {string} folder
 * @returns {string} The folder, now present and empty.
 */
function emptied(folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

async function main() {
  // The tarball records file modes.
  process.umask(0o022);
  const temp = fs.mkdtempSync(path.join(os.tmpdir(), "paddock-generate-"));
  try {
    const schema = readSchema(emptied(path.join(temp, "schema")));
    const blocks = convertedBlocks(schema);
    const go = await generateGo(boundSchema(schema), PROVIDER_VERSION, GO_MODULE, emptied(path.join(temp, "assembly")));

    mergePackages(go, emptied(path.join(ROOT, "generated/kubernetes")));
    const schemas = emptied(path.join(ROOT, "internal/tfblock/schema"));
    for (const [type, block] of blocks) {
      fs.writeFileSync(path.join(schemas, `${type}.json`), `${JSON.stringify(block)}\n`);
    }
  } finally {
    fs.rmSync(temp, { recursive: true, force: true });
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
