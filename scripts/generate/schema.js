// Cuts the provider's schema down to what Paddock uses.
"use strict";

/**
 * @typedef {object} Block A block in the format of `terraform providers schema -json`.
 * @property {Record<string, object>} [attributes]
 * @property {Record<string, {block: Block}>} [block_types]
 *
 * @typedef {{block: Block}} Schema
 * @typedef {{provider: Schema, resource_schemas: Record<string, Schema>}} ProviderSchema
 */

/** The resource types that get a Go package. */
const BOUND = [
  "kubernetes_cluster_role_binding_v1",
  "kubernetes_cluster_role_v1",
  "kubernetes_config_map_v1",
  "kubernetes_cron_job_v1",
  "kubernetes_daemon_set_v1",
  "kubernetes_deployment_v1",
  "kubernetes_horizontal_pod_autoscaler_v2",
  "kubernetes_ingress_class_v1",
  "kubernetes_ingress_v1",
  "kubernetes_job_v1",
  "kubernetes_limit_range_v1",
  "kubernetes_namespace_v1",
  "kubernetes_network_policy_v1",
  "kubernetes_persistent_volume_claim_v1",
  "kubernetes_pod_disruption_budget_v1",
  "kubernetes_resource_quota_v1",
  "kubernetes_role_binding_v1",
  "kubernetes_role_v1",
  "kubernetes_secret_v1",
  "kubernetes_service_account_v1",
  "kubernetes_service_v1",
  "kubernetes_stateful_set_v1",
];

/** The resource types that Paddock reads but never writes. */
const READ_ONLY = [
  "kubernetes_horizontal_pod_autoscaler_v1",
  "kubernetes_ingress",
  "kubernetes_pod_v1",
  "kubernetes_replication_controller_v1",
];

/**
 * The block that holds each workload's pod template. With the templates the
 * bindings would be seven times the size, so constructs set them by override.
 * @type {Record<string, string[]>}
 */
const TEMPLATE_PARENT = {
  kubernetes_cron_job_v1: ["spec", "job_template", "spec"],
  kubernetes_daemon_set_v1: ["spec"],
  kubernetes_deployment_v1: ["spec"],
  kubernetes_job_v1: ["spec"],
  kubernetes_stateful_set_v1: ["spec"],
};

/**
 * Copies a value with its keys sorted and its documentation left out. Documentation
 * is always a string, and an attribute that is named "description" never is.
 * @param {any} value
 * @returns {any}
 */
function undocumented(value) {
  if (Array.isArray(value)) {
    // An array is a type expression, whose keys are all attribute names.
    return structuredClone(value);
  }
  if (value === null || typeof value !== "object") {
    return value;
  }
  const keys = Object.keys(value).filter(
    (key) => !(["description", "description_kind"].includes(key) && typeof value[key] === "string"),
  );
  return Object.fromEntries(keys.sort().map((key) => [key, undocumented(value[key])]));
}

/**
 * @param {ProviderSchema} provider
 * @param {string} type
 * @returns {Schema}
 */
function resource(provider, type) {
  if (!provider.resource_schemas[type]) {
    throw new Error(`the provider has no resource ${type}`);
  }
  return undocumented(provider.resource_schemas[type]);
}

/**
 * Returns the whole block of every resource type that internal/tfblock converts.
 * @param {ProviderSchema} provider
 * @returns {[type: string, block: Block][]}
 */
function convertedBlocks(provider) {
  return [...BOUND, ...READ_ONLY].map((type) => [type, resource(provider, type).block]);
}

/**
 * Returns the part of the schema that bindings are generated from.
 * @param {ProviderSchema} provider
 * @returns {ProviderSchema}
 */
function boundSchema(provider) {
  const resources = Object.fromEntries(BOUND.map((type) => [type, resource(provider, type)]));
  for (const [type, path] of Object.entries(TEMPLATE_PARENT)) {
    let blocks = resources[type].block.block_types;
    for (const name of path) {
      blocks = blocks?.[name]?.block.block_types;
    }
    if (!blocks?.template) {
      throw new Error(`${type} has no template under ${path.join(".")}`);
    }
    delete blocks.template;
  }
  return { provider: undocumented(provider.provider), resource_schemas: resources };
}

module.exports = { boundSchema, convertedBlocks };
