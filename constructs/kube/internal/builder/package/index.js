// The Node half of package builder, which says what it is for.
"use strict";

/** @typedef {import("cdktf").TerraformResource} Resource */
/** @typedef {new (scope: import("constructs").Construct, id: string, config: object) => Resource} Binding */

const { TerraformResource } = require("cdktf");
/** @type {Record<string, Record<string, Binding>>} */
// @ts-expect-error: jsii installs the bindings beside this package.
const bindings = require("paddock-kubernetes");

// A synth makes much short-lived garbage, and on a large machine V8 lets the heap reach four times what is live.
require("node:v8").setFlagsFromString("--heap-growing-percent=50");

/** @type {Resource[]} */
const made = [];
/** @type {WeakSet<Resource>} */
const ours = new WeakSet();

class Builder {
  /**
   * @param {import("constructs").Construct} scope
   * @param {string} request
   * @param {import("cdktf").ITerraformDependable[]} [dependsOn]
   * @returns {number}
   */
  static create(scope, request, dependsOn) {
    /** @type {{module: string, id: string, logicalId: string, config: object, overrides?: {path: string, value: unknown}[]}} */
    const { module, id, logicalId, config, overrides = [] } = JSON.parse(request);
    const Binding = bindings[module][module[0].toUpperCase() + module.slice(1)];
    const resource = withoutStackTraces(() => new Binding(scope, id, { ...config, dependsOn }));
    resource.overrideLogicalId(logicalId);
    for (const { path, value } of overrides) {
      resource.addOverride(path, value);
    }
    ours.add(resource);
    return made.push(resource) - 1;
  }

  /**
   * @param {number} handle
   * @returns {Resource}
   */
  static binding(handle) {
    return made[handle];
  }

  /** @param {string} request */
  static order(request) {
    /** @type {Record<string, string[]>} */
    const addressesByHandle = JSON.parse(request);
    for (const [handle, addresses] of Object.entries(addressesByHandle)) {
      const resource = made[Number(handle)];
      resource.dependsOn = [...addresses, ...(resource.dependsOn ?? [])];
    }
  }

  /**
   * @param {import("cdktf").TerraformStack} stack
   * @param {string} request
   */
  static addOverride(stack, request) {
    /** @type {{path: string, value: unknown}} */
    const { path, value } = JSON.parse(request);
    stack.addOverride(path, value);
  }

  /**
   * @param {import("cdktf").TerraformStack} stack
   * @returns {string}
   */
  static others(stack) {
    /** @type {Record<string, string>} */
    const paths = {};
    for (const found of stack.node.findAll()) {
      if (TerraformResource.isTerraformResource(found) && !ours.has(found)) {
        paths[`${found.terraformResourceType}.${found.friendlyUniqueId}`] = found.node.path;
      }
    }
    return JSON.stringify(paths);
  }
}

/**
 * CDKTF keeps a stack trace for every nested block of a binding. They take a third of the time to make it
 * and much of its memory, and show nothing but jsii.
 *
 * @template T
 * @param {() => T} work
 * @returns {T}
 */
function withoutStackTraces(work) {
  const capture = Error.captureStackTrace;
  Error.captureStackTrace = () => {};
  try {
    return work();
  } finally {
    Error.captureStackTrace = capture;
  }
}

exports.Builder = Builder;
