// Turns a provider schema into a jsii assembly, and the assembly into Go.
//
// These are the steps of `cdktf get`. They are spelled out here because its
// generateJsiiLanguage cannot leave out the run-time type checks, and packs
// sources, source maps and documentation that every synth would have to load.
"use strict";

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { ConstructsMakerProviderTarget, Language, TerraformProviderConstraint } = require("@cdktf/commons");
const { CodeMaker, TerraformProviderGenerator } = require("@cdktf/provider-generator");
const ts = require("typescript");
const { dependencies } = require("./package.json");

const PROVIDER = "registry.terraform.io/hashicorp/kubernetes";
const SOURCES = "providers/kubernetes";
const NODE_MODULES = path.resolve(require.resolve("cdktf/package.json"), "../..");

/**
 * Generates Go bindings in the empty folder `staging`, and returns the folder that holds them.
 * @param {import("./schema").ProviderSchema} schema
 * @param {string} version The provider's version.
 * @param {string} goModule The import path of the bindings' parent folder.
 * @param {string} staging
 * @returns {Promise<string>}
 */
async function generateGo(schema, version, goModule, staging) {
  const code = new CodeMaker();
  const schemas = /** @type {any} */ ({
    provider_schemas: { [PROVIDER]: schema },
    provider_versions: { [PROVIDER]: version },
  });
  const constraint = new TerraformProviderConstraint(`hashicorp/kubernetes@${version}`);
  new TerraformProviderGenerator(code, schemas).generate(new ConstructsMakerProviderTarget(constraint, Language.GO));
  await code.save(staging);

  fs.writeFileSync(path.join(staging, "package.json"), JSON.stringify(manifest(version, goModule)));
  for (const name of ["cdktf", "constructs", "@types/node"]) {
    const link = path.join(staging, "node_modules", name);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(path.join(NODE_MODULES, name), link);
  }

  // jsii warns of a missing README; shrink removes it again.
  fs.writeFileSync(path.join(staging, "README.md"), "# paddock-kubernetes\n");
  run(staging, "jsii", "--silence-warnings", "reserved-word");
  shrink(staging);
  run(staging, "jsii-pacmak", "--code-only", "--no-runtime-type-checking", "--no-npmignore");
  return path.join(staging, "dist/go/kubernetes");
}

/**
 * @param {string} version
 * @param {string} goModule
 */
function manifest(version, goModule) {
  const peers = { cdktf: dependencies.cdktf, constructs: dependencies.constructs };
  return {
    // A name of its own lets the assembly share an app with a user's own bindings.
    name: "paddock-kubernetes",
    // A major version above 1 would add a suffix to the Go import paths.
    version: "0.0.0",
    description: `Bindings for the Terraform provider hashicorp/kubernetes ${version}`,
    author: "The Paddock authors",
    license: "MPL-2.0",
    repository: { type: "git", url: `https://${path.posix.dirname(goModule)}` },
    main: `${SOURCES}/index.js`,
    types: `${SOURCES}/index.d.ts`,
    // The lazy index loads a resource's code when it is first used.
    exports: { ".": `./${SOURCES}/lazy-index.js` },
    files: [".jsii", "providers/**/*.js"],
    jsii: { outdir: "dist", targets: { go: { moduleName: goModule, packageName: "kubernetes" } } },
    dependencies: peers,
    peerDependencies: peers,
    devDependencies: peers,
  };
}

/**
 * Removes what the jsii runtime never reads from the files that go into the tarball.
 * @param {string} staging
 */
function shrink(staging) {
  const assembly = JSON.parse(fs.readFileSync(path.join(staging, ".jsii"), "utf8"));
  const unread = new Set(["docs", "locationInModule", "readme", "symbolId"]);
  const slim = JSON.stringify(assembly, (key, value) => (unread.has(key) ? undefined : value));
  fs.writeFileSync(path.join(staging, ".jsii"), slim);
  fs.rmSync(path.join(staging, "README.md"));

  const compilerOptions = { removeComments: true, target: ts.ScriptTarget.ESNext };
  for (const name of fs.readdirSync(path.join(staging, SOURCES), { recursive: true, encoding: "utf8" })) {
    const file = path.join(staging, SOURCES, name);
    if (name.endsWith(".js")) {
      fs.writeFileSync(file, ts.transpile(fs.readFileSync(file, "utf8"), compilerOptions));
    } else if (name.endsWith("README.md")) {
      fs.rmSync(file);
    }
  }
}

/**
 * @param {string} cwd
 * @param {string} tool
 * @param {string[]} args
 */
function run(cwd, tool, ...args) {
  const env = { ...process.env, JSII_SUPPRESS_UPGRADE_PROMPT: "1" };
  execFileSync(path.join(NODE_MODULES, ".bin", tool), args, { cwd, env, stdio: "inherit" });
}

module.exports = { PROVIDER, generateGo };
